package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

var (
	fenced   = regexp.MustCompile("(?ms)^```(console|go)\n(.*?)^```$")
	prompt   = regexp.MustCompile(`(?m)^\$ `)
	tools    = regexp.MustCompile(`\b(grpcurl|curl)\b`)
	exits    = regexp.MustCompile(`# exits (\d+)$`)
	linkedTo = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`)
)

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(testbed.Root("docs", "*.md"))
	texts := map[string]string{}
	for _, path := range append(paths, testbed.Root("README.md"), testbed.Root("CHANGELOG.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// shell runs a command of the docs, with a daemon's ports in place of the default ones.
func shell(t *testing.T, d *testbed.Daemon, command string) (output string, status int) {
	for _, tool := range tools.FindAllString(command, -1) {
		testbed.Tool(t, tool)
	}
	cmd := exec.CommandContext(testbed.Context(t), testbed.Tool(t, "bash"), "-o", "pipefail", "-c", onPorts(d, command))
	cmd.WaitDelay = time.Second
	cmd.Dir = testbed.Root()
	cmd.Env = append(os.Environ(), "PUZZLE_ADDR=", "PATH="+filepath.Dir(testbed.Program(t, "puzzle"))+":"+os.Getenv("PATH"))
	out, _ := cmd.CombinedOutput() // the status tells
	return string(out), cmd.ProcessState.ExitCode()
}

func onPorts(d *testbed.Daemon, text string) string {
	return strings.NewReplacer("127.0.0.1:50051", d.Addr, "127.0.0.1:50080", d.HTTPAddr).Replace(text)
}

// Each command of a console block must print what follows it, where ... stands for
// anything and blanks do not count. It must exit 0, unless it ends in a comment such
// as "# exits 2". Each Go block is a program, and must print
// what its "// prints" comments say.
func TestTheDocsExamples(t *testing.T) {
	d := testbed.StartDaemon(t)
	for path, page := range pages(t) {
		for _, block := range fenced.FindAllStringSubmatch(page, -1) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				steps := prompt.Split(strings.ReplaceAll(block[2], "\\\n ", " "), -1)[1:]
				if block[1] == "go" {
					step := "go run " + write(t, "main.go", onPorts(d, block[2])) + "\n"
					for _, comment := range regexp.MustCompile(`// prints (.*\n)`).FindAllStringSubmatch(block[2], -1) {
						step += comment[1]
					}
					steps = []string{step}
				}
				for _, step := range steps {
					command, want, _ := strings.Cut(step, "\n")
					got, status := shell(t, d, command)
					wantStatus := "0"
					if stated := exits.FindStringSubmatch(command); stated != nil {
						wantStatus = stated[1]
					}
					if strconv.Itoa(status) != wantStatus {
						t.Errorf("$ %s\nexit status %d, want %s", command, status, wantStatus)
					}
					pieces := strings.Split(onPorts(d, want), "...")
					for i, piece := range pieces {
						pieces[i] = regexp.QuoteMeta(squeeze(piece))
					}
					if !regexp.MustCompile("^" + strings.Join(pieces, ".*") + "$").MatchString(squeeze(got)) {
						t.Errorf("$ %s\n%swant:\n%s", command, got, want)
					}
				}
			})
		}
	}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	for path, page := range all {
		for _, link := range linkedTo.FindAllStringSubmatch(page, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			if heading := "# " + strings.ReplaceAll(link[2], "-", " ") + "\n"; link[2] != "" && !strings.Contains(strings.ToLower(all[target]), heading) {
				t.Errorf("%s: %s has no heading %q", path, target, link[2])
			}
		}
	}
}

func TestEveryMethodsCommentWorksInGrpcurl(t *testing.T) {
	d := testbed.StartDaemon(t)
	for _, method := range schema.Methods() {
		command := regexp.MustCompile(`grpcurl .*`).FindString(schema.Comment(method))
		if got, status := shell(t, d, command); !strings.HasPrefix(got, "{") || status != 0 {
			t.Errorf("$ %s\n%s", command, got)
		}
	}
}
