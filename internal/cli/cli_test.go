package cli_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/puzzled/puzzled/internal/cli"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/server"
)

var update = flag.Bool("update", false, "rewrite the transcripts' expected output")
var thorough = flag.Bool("thorough", false, "also run the transcripts that are slow, or whose toolchains are seldom installed")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"puzzle": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

// The transcripts pin the flags, the output and the exit statuses.
func TestTranscripts(t *testing.T) {
	cache, _ := exec.Command("go", "env", "GOCACHE").Output() // with no go, its transcript is skipped
	goCache := strings.TrimSpace(string(cache))
	learnerDir := t.TempDir()
	// A version manager's stand-in for Python takes longer to start than most of these runs.
	if python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output(); err == nil {
		_ = os.Symlink(string(python), filepath.Join(learnerDir, "python3"))
	}
	if err := testbed.Build(learnerDir, "./internal/dev/learner/cmd/learner"); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Deadline:      time.Now().Add(5 * time.Minute),
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", testbed.Root("examples"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("PUZZLE_DIR", filepath.SplitList(env.Getenv("PATH"))[0])
			env.Setenv("PATH", learnerDir+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("GOCACHE", goCache)
			env.Setenv("HOME", os.Getenv("HOME")) // where version managers keep toolchains
			env.Values[scriptKey{}] = env.T()
			closed := testbed.Listen(t)
			env.Setenv("CLOSED", closed.Addr().String())
			return closed.Close()
		},
		Condition: func(name string) (bool, error) {
			if name != "thorough" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return *thorough, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			"needs": func(ts *testscript.TestScript, _ bool, tools []string) {
				for _, tool := range tools {
					testbed.Tool(scriptTest{t, ts}, tool)
				}
			},
			"serve": func(ts *testscript.TestScript, _ bool, tokens []string) {
				s, err := server.New(server.Config{Tokens: tokens})
				ts.Check(err)
				ts.Defer(s.Shutdown)
				grpcPort, httpPort := testbed.Listen(t), testbed.Listen(t)
				go func() { _ = s.Serve(grpcPort) }()
				go func() { _ = s.ServeWeb(httpPort) }()
				ts.Setenv("ADDR", grpcPort.Addr().String())
				ts.Setenv("VIEWER", "http://"+httpPort.Addr().String())
			},
		},
	})
}

// scriptTest lets the test bed skip or fail one transcript.
type scriptTest struct {
	testing.TB
	script *testscript.TestScript
}

func (s scriptTest) Fatal(args ...any) { s.script.Fatalf("%v", args) }

func (s scriptTest) Skipf(format string, args ...any) {
	s.script.Value(scriptKey{}).(testscript.T).Skip(fmt.Sprintf(format, args...))
}

type scriptKey struct{}

// exits runs a command that must end with the given status: exits 2 puzzle solve.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(*exec.ExitError) //nolint:errorlint // Exec returns it as it is
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
