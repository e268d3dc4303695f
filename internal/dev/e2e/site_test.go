package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
)

// site is the example back end, running on code that stock protoc has just generated.
type site struct {
	t    *testing.T
	base string
}

// startSite takes the variables of its environment, as "NAME=value".
func startSite(t *testing.T, settings ...string) site {
	python := testbed.Tool(t, cmp.Or(os.Getenv("PUZZLED_TEST_PYTHON"), "python3"))
	if out, err := exec.Command(python, "-c", "import grpc, google.protobuf").CombinedOutput(); err != nil {
		testbed.Lack(t, "grpcio and protobuf for "+python+": "+string(out))
	}
	stubs := t.TempDir()
	protos, _ := filepath.Glob(testbed.Root("proto", "puzzled", "v1", "*.proto"))
	generate := exec.CommandContext(testbed.Context(t), testbed.Tool(t, "protoc"), append(protos, "-I", testbed.Root("proto"),
		"--plugin=protoc-gen-grpc="+testbed.Tool(t, "grpc_python_plugin"), "--python_out", stubs, "--grpc_out", stubs)...)
	if out, err := generate.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	app := exec.Command(python, "-B", testbed.Root("examples", "site", "app.py"))
	app.Env = append([]string{"PATH=" + os.Getenv("PATH"), "PYTHONPATH=" + stubs, "PORT=0"}, settings...)
	return site{t, "http://" + testbed.Start(t, app).Await(t, `serving on (\S+)\n`)[1]}
}

func (s site) open(verb, path, body string, status int) io.ReadCloser {
	s.t.Helper()
	request, _ := http.NewRequestWithContext(testbed.Context(s.t), verb, s.base+path, strings.NewReader(body))
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { reply.Body.Close() })
	if reply.StatusCode != status {
		text, _ := io.ReadAll(reply.Body)
		s.t.Fatalf("%s %s: got %s, want %d\n%s", verb, path, reply.Status, status, text)
	}
	return reply.Body
}

type siteReply struct {
	Title, Statement, Working, Error string
	Tests                            []string
	Accepted                         bool
	WrongCases                       []int `json:"wrong_cases"`
}

func (s site) ask(verb, path, body string, status int) (reply siteReply) {
	s.t.Helper()
	if err := json.NewDecoder(s.open(verb, path, body, status)).Decode(&reply); err != nil {
		s.t.Fatal(err)
	}
	return reply
}

func TestTheExampleSite(t *testing.T) {
	t.Parallel()
	d := testbed.StartDaemon(t, "--token-file="+write(t, "tokens", "sesame\n"), "--log-level=debug")
	s := startSite(t, "PUZZLE_ADDR="+d.Addr, "PUZZLE_TOKEN=sesame")

	posed := s.ask(http.MethodGet, "/darts?language=ko", "", http.StatusOK)
	if posed.Title != "다트 게임" || !strings.Contains(posed.Statement, "1S2D*3T") || !slices.Contains(posed.Tests, "sample-1") {
		t.Errorf("posed %+v", posed)
	}

	if input, _ := io.ReadAll(s.open(http.MethodGet, "/pancakes/sample-1", "", http.StatusOK)); string(input) != "4\n--+-\n++\n-++\n+-+--+\n" {
		t.Errorf("got the input %q", input)
	}
	const right = "\ufeffCase #1: 3\r\nCase #2: 0\r\nCase #3: 1\r\nCase #4: 4\r\n"
	if got := s.ask(http.MethodPost, "/pancakes/sample-1", right, http.StatusOK); !got.Accepted {
		t.Errorf("a right output got %+v", got)
	}
	got := s.ask(http.MethodPost, "/pancakes/sample-1", strings.Replace(right, "#3: 1", "#3: 2", 1), http.StatusOK)
	if got.Accepted || !slices.Equal(got.WrongCases, []int{3}) || !strings.Contains(got.Working, "-++") {
		t.Errorf("a wrong output got %+v", got)
	}

	game, _ := io.ReadAll(s.open(http.MethodGet, "/pinball/sample-1/game", "", http.StatusOK))
	events := strings.Split(strings.TrimSpace(string(game)), "\n\n")
	if len(events) != 6 || !strings.HasPrefix(events[0], `data: {"header"`) || !strings.HasPrefix(events[5], `data: {"summary": {"escaped": 3`) {
		t.Errorf("relayed %s", game)
	}

	for _, path := range []string{"/", "/chess", "/darts?language=fr", "/darts/nosuch", "/pinball/nosuch/game"} {
		if s.ask(http.MethodGet, path, "", http.StatusNotFound).Error == "" {
			t.Errorf("%s does not say what is missing", path)
		}
	}
	s.ask(http.MethodPost, "/darts/sample-1", "\xff", http.StatusBadRequest)
	s.ask(http.MethodGet, "/pinball/sample-1/game?tick_ms=1001", "", http.StatusBadRequest)

	// With no seed it draws one, and so does not use the public set.
	if slices.Contains(posed.Tests, "001-plain") || !slices.Contains(posed.Tests, "001-secret") {
		t.Errorf("posed the tests %q", posed.Tests)
	}

	// A visitor who leaves cancels the game, and a service that dies ends one with an error.
	const long = "/pinball/sample-3/game?tick_ms=1000"
	s.open(http.MethodGet, long, "", http.StatusOK).Close()
	d.Await(t, `SimulatePinball.*Canceled|Canceled.*SimulatePinball`)
	watched := bufio.NewReader(s.open(http.MethodGet, long, "", http.StatusOK))
	if err := d.Process.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if rest, _ := io.ReadAll(watched); !strings.Contains(string(rest), `data: {"error"`) {
		t.Errorf("a broken game ended with %s", rest)
	}
	s.ask(http.MethodGet, "/darts", "", http.StatusServiceUnavailable)
}

func (s site) text(verb, path, body string, status int) string {
	s.t.Helper()
	text, _ := io.ReadAll(s.open(verb, path, body, status))
	return string(text)
}

func TestTheExampleSiteTellsNothingOfASecretTestButTheVerdict(t *testing.T) {
	t.Parallel()
	d := testbed.StartDaemon(t, "--log-level=debug")
	s := startSite(t, "PUZZLE_ADDR="+d.Addr, "PUZZLE_SEED=18446744073709551615")
	service, refusals := dial(t, d.Addr), map[string]bool{}
	for _, name := range []string{"sheep", "pinball"} {
		set, err := service.GetTests(testbed.Context(t), &pb.GetTestsRequest{Puzzle: name, Seed: new(uint64(math.MaxUint64))})
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range set.GetTests()[len(set.GetTests())-3:] {
			path, right := "/"+name+"/"+test.GetName(), test.GetOutput()
			if got := s.text(http.MethodGet, path, "", http.StatusOK); got != test.GetInput() {
				t.Errorf("%s is not the seed's test: %q", path, got)
			}
			if got := s.ask(http.MethodPost, path, right, http.StatusOK); !got.Accepted {
				t.Errorf("%s: a right output got %+v", path, got)
			}
			for _, wrong := range []string{"", "?", "99", "Case #1: 1", right + "1", strings.TrimSpace(right) + "0"} {
				refusals[s.text(http.MethodPost, path, wrong, http.StatusOK)] = true
			}
			if name == "pinball" {
				s.ask(http.MethodGet, path+"/game", "", http.StatusForbidden)
			}
		}
	}
	if got := slices.Collect(maps.Keys(refusals)); len(got) != 1 || !strings.Contains(got[0], `"accepted": false`) {
		t.Errorf("wrong outputs can be told apart: %q", got)
	}
	if strings.Contains(d.Log.String(), "18446744073709551615") {
		t.Error("the service logged the seed")
	}
}

// 0.0.0.0 is no loopback address, but a call to it reaches the daemon on 127.0.0.1.
func TestTheExampleSiteSendsNoTokenInClearBeyondLoopback(t *testing.T) {
	t.Parallel()
	tokens, id := "--token-file="+write(t, "tokens", "sesame\n"), testbed.NewIdentity(t)
	beyond := func(d *testbed.Daemon) string {
		return "PUZZLE_ADDR=" + strings.Replace(d.Addr, "127.0.0.1", "0.0.0.0", 1)
	}
	plain, secure := beyond(testbed.StartDaemon(t, tokens)), beyond(testbed.StartDaemon(t, tokens, "--tls-cert="+id.CertFile, "--tls-key="+id.KeyFile))
	startSite(t, plain, "PUZZLE_TOKEN=sesame").ask(http.MethodGet, "/darts", "", http.StatusServiceUnavailable)
	startSite(t, plain, "PUZZLE_TOKEN=sesame", "PUZZLE_PLAINTEXT_TOKEN=1").ask(http.MethodGet, "/darts", "", http.StatusOK)
	startSite(t, secure, "PUZZLE_TOKEN=sesame", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH="+id.CertFile).ask(http.MethodGet, "/darts", "", http.StatusOK)
}
