package server

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

func TestOpenAPIDescribesEveryRouteAsItIsServed(t *testing.T) {
	t.Parallel()
	r := start(t, func(c *Config) { c.Tokens = []string{"owner"} })
	type content map[string]struct{ Example json.RawMessage }
	var described struct {
		Paths map[string]map[string]struct {
			Summary     string
			RequestBody struct{ Content content }
			Responses   map[string]struct{ Content content }
		}
	}
	reply, body := post(t, http.DefaultClient, "http://"+r.httpAddr+"/openapi.json", "")
	if err := json.Unmarshal([]byte(body), &described); err != nil || reply.Header.Get("Content-Type") != "application/json" {
		t.Fatalf("got %v, %v", reply, err)
	}
	for _, m := range schema.Methods() {
		if described.Paths[schema.Path(m)]["post"].Summary == "" {
			t.Errorf("%s is not described", m.Name())
		}
	}
	for path, verbs := range described.Paths {
		for verb, operation := range verbs {
			request := string(operation.RequestBody.Content["application/json"].Example)
			if verb == "post" && request == "" {
				request = "{}"
			}
			reply, body := post(t, http.DefaultClient, "http://"+r.httpAddr+path, request, "Authorization", "Bearer owner")
			kind, _, _ := strings.Cut(reply.Header.Get("Content-Type"), ";")
			if _, promised := operation.Responses["200"].Content[kind]; reply.StatusCode != http.StatusOK || !promised {
				t.Errorf("%s %s: got %d as %s: %.100s", verb, path, reply.StatusCode, kind, body)
			}
		}
	}
}

func TestARequestThatReachesNoMethodIsToldWhatToSend(t *testing.T) {
	t.Parallel()
	url := "http://" + start(t).httpAddr
	stream, advised := schema.Path(method("SimulatePinball")), regexp.MustCompile(`curl --json '(.*)' HOST(\S+)$`)
	for _, test := range []struct {
		verb, path, contentType string
		status                  int
		want                    string
	}{
		{"GET", dartsPath, "", 405, `found the verb "GET", expected POST`},
		{"PUT", stream, "application/json", 405, `found the verb "PUT", expected POST`},
		{"OPTIONS", "/grpc.health.v1.Health/Check", "", 405, "expected POST"},
		{"POST", dartsPath, "", 415, `found the content type "", expected application/json`},
		{"POST", dartsPath, "application/x-www-form-urlencoded", 415, "expected application/json"},
		{"POST", dartsPath, "application/connect+json", 415, "expected application/json"},
		{"POST", stream, "text/plain", 415, "expected application/json"},
		{"POST", stream, "application/proto", 415, "expected application/json"},
		{"POST", "/puzzled.v1.DartsService/Score", "application/json", 404, "POST JSON to " + dartsPath + ","},
		{"GET", "/puzzled.v1.DartsService/", "", 404, "POST JSON to " + dartsPath + ","},
		{"POST", "/puzzled.v1.SheepService/scoredarts", "application/json", 404, "POST JSON to " + dartsPath + ","},
		{"GET", "/DartsService/ScoreDarts", "", 404, "POST JSON to " + dartsPath + ","},
		{"POST", "/solve", "application/json", 404, dartsPath + " or "},
		{"POST", "/openapi.json", "application/json", 405, "only GET"},
	} {
		req, _ := http.NewRequestWithContext(testbed.Context(t), test.verb, url+test.path, strings.NewReader("{}"))
		req.Header.Set("Content-Type", test.contentType)
		reply, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		var failure struct{ Code, Message string }
		err = json.NewDecoder(reply.Body).Decode(&failure)
		reply.Body.Close()
		if err != nil || reply.StatusCode != test.status || failure.Code == "" || !strings.Contains(failure.Message, test.want) ||
			reply.Header.Get("Content-Type") != "application/json" || reply.Header.Get(serve.ReasonTrailer) == "" ||
			(reply.Header.Get("Allow") != "") != (test.status == http.StatusMethodNotAllowed) {
			t.Errorf("%s %s as %q: got %d %v %+v, %v", test.verb, test.path, test.contentType, reply.StatusCode, reply.Header, failure, err)
		}
		if call := advised.FindStringSubmatch(failure.Message); call != nil {
			if reply, body := post(t, http.DefaultClient, url+call[2], call[1]); reply.StatusCode != http.StatusOK {
				t.Errorf("the advice %q gets %s", failure.Message, body)
			}
		}
	}
}
