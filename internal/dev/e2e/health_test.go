package e2e

import (
	"fmt"
	"net"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzled/puzzled/internal/dev/testbed"
)

// healthCheck runs the image's health command, which has only variables to go by.
func healthCheck(t *testing.T, addr string, variables ...string) (output string, status int) {
	t.Helper()
	cmd := exec.CommandContext(testbed.Context(t), testbed.Program(t, "puzzled"), "--health-check")
	cmd.Env = append([]string{"PUZZLED_ADDR=" + addr}, variables...)
	out, _ := cmd.CombinedOutput() // the status tells
	return string(out), cmd.ProcessState.ExitCode()
}

func TestTheHealthCheckFollowsADaemonsLife(t *testing.T) {
	t.Parallel()
	id, callers := testbed.NewIdentity(t), testbed.NewIdentity(t)
	cert, key := "PUZZLED_TLS_CERT="+id.CertFile, "PUZZLED_TLS_KEY="+id.KeyFile
	for name, c := range map[string]struct {
		variables []string
		seesDrain bool
	}{
		"plain":               {nil, true},
		"tokens":              {[]string{"PUZZLED_TOKEN_FILE=" + write(t, "tokens", "a-token-for-this-test\n")}, true},
		"TLS":                 {[]string{cert, key}, true},
		"client certificates": {[]string{cert, key, "PUZZLED_TLS_CLIENT_CA=" + callers.CertFile}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := testbed.StartDaemon(t, append([]string{"--drain-delay=1m", "--drain-timeout=2m"}, c.variables...)...)
			_, port, _ := net.SplitHostPort(d.Addr)
			for _, addr := range []string{d.Addr, ":" + port, "0.0.0.0:" + port} {
				if out, status := healthCheck(t, addr, c.variables...); status != 0 || out != "" {
					t.Errorf("serving at %s: exit status %d, %s", addr, status, out)
				}
			}
			if log := d.Log.String(); strings.Count(log, "\n") != 1 {
				t.Errorf("the checks were logged:\n%s", log)
			}

			if c.seesDrain {
				_ = d.Process.Process.Signal(syscall.SIGTERM) // the wait below tells
				testbed.Eventually(t, "the check sees the drain", func() bool {
					out, status := healthCheck(t, d.Addr, c.variables...)
					return status == 1 && strings.Contains(out, "NOT_SERVING")
				})
			}
			_ = d.Process.Process.Kill()
			d.ExitCode(t)
			if out, status := healthCheck(t, d.Addr, c.variables...); status != 1 || !strings.Contains(out, d.Addr) {
				t.Errorf("dead: exit status %d, %s", status, out)
			}
		})
	}
}

func TestTheHealthCheckGivesUpOnAPortThatIsOpenButSilent(t *testing.T) {
	t.Parallel()
	if out, status := healthCheck(t, testbed.Listen(t).Addr().String()); status != 1 || !strings.Contains(out, "deadline") {
		t.Errorf("exit status %d, %s", status, out)
	}
}

func TestNoVariableTurnsTheDaemonIntoAHealthCheck(t *testing.T) {
	t.Parallel()
	d := testbed.StartDaemon(t, "PUZZLED_HEALTH_CHECK=true")
	if _, err := dial(t, d.Addr).ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Error(err)
	}
}

func TestTheVersionIsAMetric(t *testing.T) {
	t.Parallel()
	out, err := exec.CommandContext(testbed.Context(t), testbed.Program(t, "puzzled"), "--version").Output()
	if err != nil {
		t.Fatal(err)
	}
	series := fmt.Sprintf("puzzled_build_info{version=%q}", strings.TrimSpace(strings.TrimPrefix(string(out), "puzzled version")))
	if got := testbed.Metric(t, testbed.StartDaemon(t).HTTPAddr, series); got != 1 {
		t.Errorf("%s is %v", series, got)
	}
}
