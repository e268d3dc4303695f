package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/puzzled/puzzled/client"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

func TestATokenMayDoOnlyWhatItIsAllowed(t *testing.T) {
	t.Parallel()
	r := start(t, withDebug, func(c *Config) {
		c.Tokens = []string{"v-secret name=viewer allow=PinballService,JudgeService/CheckOutput", "p-secret\tallow=metrics,ServerReflection  name=prometheus", "bare-secret"}
	})
	for token, allowed := range map[string]func(path string) bool{
		"v-secret": func(path string) bool {
			return strings.Contains(path, "PinballService") || strings.HasSuffix(path, "/CheckOutput")
		},
		"p-secret":    func(path string) bool { return path == "/metrics" || path == "reflection" },
		"bare-secret": func(string) bool { return true },
	} {
		c := r.dial(client.WithToken(token))
		check := func(path string, succeeded, denied bool) {
			if succeeded != allowed(path) || denied == allowed(path) {
				t.Errorf("%s on %s: succeeded is %v, and denied is %v", token, path, succeeded, denied)
			}
		}
		byHTTP := func(path, request string) {
			reply, body := post(t, http.DefaultClient, "http://"+r.httpAddr+path, request, "Authorization", "Bearer "+token)
			check(path, reply.StatusCode == http.StatusOK, reply.StatusCode == http.StatusForbidden && strings.Contains(fmt.Sprint(reply.Header, body), "PERMISSION_DENIED"))
		}
		for _, m := range schema.Methods() {
			example, req := testbed.Example(t, m)
			_, err := invoke(testbed.Context(t), c, m, req)
			check(schema.Path(m), err == nil, status.Code(err) == codes.PermissionDenied)
			byHTTP(schema.Path(m), example)
		}
		byHTTP("/metrics", "")
		byHTTP("/debug/pprof/", "")
		stream, err := reflectionpb.NewServerReflectionClient(c.Conn()).ServerReflectionInfo(testbed.Context(t))
		if err == nil {
			_ = stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}})
			_, err = stream.Recv()
		}
		check("reflection", err == nil, status.Code(err) == codes.PermissionDenied)
	}
	if log := r.log.String(); !strings.Contains(log, `msg="refused a route" route="GET /metrics" caller=viewer `) {
		t.Error("a refusal outside the chain is not logged")
	}
	for _, name := range []string{"viewer", "prometheus", "token-3"} {
		if log := r.log.String(); !strings.Contains(log, "caller="+name+" ") || strings.Contains(log, "-secret") {
			t.Errorf("the log does not name %s, or shows a token", name)
		}
	}
}

func TestABadLineOfTokensIsRefusedWithoutBeingShown(t *testing.T) {
	t.Parallel()
	for _, lines := range [][]string{
		{"secret allow="}, {"secret allow=Pinball"}, {"secret allow=JudgeService/secret"}, {"secret allow=metrics, debug"},
		{"secret alow=metrics"}, {"secret name="}, {"name=secret allow=metrics"}, {"secret allow=metrics", "secret"},
	} {
		if _, err := New(Config{Tokens: lines}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", lines, err)
		}
	}
}

func TestAnOpenLoopbackPortAnswersOnlyItsOwnNames(t *testing.T) {
	t.Parallel()
	open, guarded := start(t, func(c *Config) { c.AllowHosts = []string{"Site.example:8080"} }), start(t, withTokens)
	own := []string{"localhost", "LOCALHOST.:1", "a.localhost:1", "127.0.0.1:1", "[::1]:1", "site.example", "site.example:1"}
	for _, host := range append(own, "evil.example", "localhost.evil.example:1", "127.0.0.1.evil.example", "a.site.example", "notlocalhost") {
		for _, path := range []string{"/", "/metrics", dartsPath} {
			for _, r := range []*rig{open, guarded} {
				req, _ := http.NewRequestWithContext(testbed.Context(t), http.MethodGet, "http://"+r.httpAddr+path, nil)
				req.Host = host
				reply, err := http.DefaultClient.Do(req)
				if err != nil {
					t.Fatal(err)
				}
				if reply.Body.Close(); (reply.StatusCode == http.StatusForbidden) != (r == open && !slices.Contains(own, host)) {
					t.Errorf("%s%s: got %s", host, path, reply.Status)
				}
			}
		}
	}
	if _, err := New(Config{AllowHosts: []string{"https://site.example/"}}); err == nil {
		t.Error("a URL was taken for a name")
	}
}

func TestAFailuresJSONHasItsReason(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, test := range []struct{ path, body, want string }{
		{dartsPath, `{"game": "1X"}`, "MALFORMED_INPUT"},
		{gamePath, `{}`, "MISSING_INPUT"},
		{gamePath, `{"board": ` + smallBoard + `, "tick_interval": "3600s"}`, "DEADLINE_EXCEEDED"},
		{dartsPath + "x", `{}`, "UNIMPLEMENTED"},
	} {
		_, body := post(t, http.DefaultClient, "http://"+r.httpAddr+test.path, test.body, "Connect-Timeout-Ms", "300")
		var got struct {
			Reason string
			Error  struct{ Reason string }
		}
		lines := strings.Split(strings.TrimSpace(body), "\n")
		if err := json.Unmarshal([]byte(lines[len(lines)-1]), &got); err != nil || got.Reason+got.Error.Reason != "ERROR_REASON_"+test.want {
			t.Errorf("%s %s: got %s", test.path, test.body, body)
		}
	}
}

func TestEveryMethodIsMarkedAsFreeOfSideEffects(t *testing.T) {
	t.Parallel()
	for _, m := range schema.Methods() {
		if m.Options().(*descriptorpb.MethodOptions).GetIdempotencyLevel() != descriptorpb.MethodOptions_NO_SIDE_EFFECTS {
			t.Errorf("%s is not", m.Name())
		}
	}
}
