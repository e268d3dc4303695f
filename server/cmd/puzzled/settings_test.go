package main

import (
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/server"
)

func TestAFlagOverridesTheEnvironment(t *testing.T) {
	t.Setenv("PUZZLED_POOL_QUEUE", "3")
	t.Setenv("PUZZLED_MAX_STREAMS", "5")
	t.Setenv("PUZZLED_HTTP_ADDR", "")
	s, err := parseSettings([]string{"--max-streams", "7"})
	if err != nil || s.limits.PoolQueue != 3 || s.limits.MaxStreams != 7 || s.httpAddr != "" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestOnlyAnOpenPortBeyondLoopbackIsWarnedOf(t *testing.T) {
	everywhere, loopback := &net.TCPAddr{IP: net.IPv6zero}, &net.TCPAddr{IP: net.IPv6loopback}
	if open := (&settings{}); !open.exposes(everywhere) || open.exposes(loopback) {
		t.Error("with no auth")
	}
	if (&settings{tokenFile: "tokens"}).exposes(everywhere) || (&settings{tlsClientCA: "ca.pem"}).exposes(everywhere) {
		t.Error("with auth")
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(testbed.Root(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// This also keeps a released flag from going: its line would have to go too.
func TestEveryFlagHasALineInTheDocsWithItsDefault(t *testing.T) {
	documented := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `--([a-z-]+)` \\|([^|]*)\\|").FindAllStringSubmatch(read(t, "docs", "operating.md")+read(t, "docs", "limits.md"), -1) {
		documented[row[1]] = strings.Trim(row[2], " `")
	}
	(&settings{limits: server.DefaultLimits()}).flags().VisitAll(func(f *pflag.Flag) {
		stated, ok := documented[f.Name]
		delete(documented, f.Name)
		if !ok {
			t.Errorf("--%s is not in the docs", f.Name)
		} else if !slices.Contains([]string{"", "[]", "false"}, f.DefValue) && f.Name != "pool-cores" && (f.Value.Set(stated) != nil || f.Value.String() != f.DefValue) {
			t.Errorf("--%s defaults to %s, and the docs say %q", f.Name, f.DefValue, stated)
		}
	})
	if len(documented) > 0 {
		t.Errorf("the docs have flags that do not exist: %v", documented)
	}
}
