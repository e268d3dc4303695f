package e2e

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
)

func replace(t *testing.T, path, with string) {
	t.Helper()
	data, err := os.ReadFile(with)
	if err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTokensAreReadAgain(t *testing.T) {
	t.Parallel()
	tokens := write(t, "tokens", "old\n")
	d := testbed.StartDaemon(t, "--token-file="+tokens)
	accepted := func() (names string) {
		for _, token := range []string{"old", "new"} {
			if _, err := dial(t, d.Addr, client.WithToken(token)).ScoreDarts(testbed.Context(t), aGame); err == nil {
				names += token
			}
		}
		return names
	}
	replace(t, tokens, write(t, "next", "new\n"))
	if d.Await(t, "reloaded the tokens"); accepted() != "new" {
		t.Errorf("after a change, %q is accepted", accepted())
	}
	for broken, cause := range map[string]string{"# none\n": "holds no token", "two words\n": "token 1 must be"} {
		replace(t, tokens, write(t, "next", broken))
		if d.Await(t, "old ones are kept.*"+cause); accepted() != "new" {
			t.Errorf("after %q, %q is accepted", broken, accepted())
		}
	}
	replace(t, tokens, write(t, "next", "old\nnew\n"))
	d.Await(t, "(?s)(reloaded the tokens.*){2}")
	if err := d.Process.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	if d.Await(t, "(?s)(reloaded the tokens.*){3}"); accepted() != "oldnew" {
		t.Errorf("after a hang-up, %q is accepted", accepted())
	}
}

func TestASickLogHarmsNobody(t *testing.T) {
	t.Parallel()
	for _, readerLeaves := range []bool{false, true} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer reader.Close()
		addr, httpAddr, tokens := freeAddr(t), freeAddr(t), write(t, "tokens", "old\n")
		cmd := exec.CommandContext(testbed.Context(t), testbed.Program(t, "puzzled"), "--addr="+addr, "--http-addr="+httpAddr, "--token-file="+tokens)
		if cmd.Stderr = writer; cmd.Start() != nil || writer.Close() != nil {
			t.Fatal("it did not start")
		}
		if _, err := bufio.NewReader(reader).ReadString('\n'); err != nil || readerLeaves && reader.Close() != nil {
			t.Fatal(err)
		}
		c := dial(t, addr, client.WithToken("old"))
		for range 3500 { // whose lines are more than the pipe and the queue hold
			if _, err := c.ScoreDarts(testbed.Context(t), &pb.ScoreDartsRequest{}); status.Code(err) != codes.InvalidArgument {
				t.Fatal(err)
			}
		}
		replace(t, tokens, write(t, "next", "new\n"))
		testbed.Eventually(t, "the old token is refused", func() bool {
			_, err := c.ScoreDarts(testbed.Context(t), aGame)
			return status.Code(err) == codes.Unauthenticated
		})
		req, _ := http.NewRequestWithContext(testbed.Context(t), http.MethodGet, "http://"+httpAddr+"/metrics", nil)
		req.Header.Set("Authorization", "Bearer new")
		reply, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		metrics, _ := io.ReadAll(reply.Body)
		if reply.Body.Close(); !regexp.MustCompile(`\npuzzled_log_lines_dropped_total [1-9]`).Match(metrics) {
			t.Error("no line was counted as dropped")
		}
		if err := errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait()); err != nil {
			t.Errorf("on SIGTERM: %v", err)
		}
	}
}

// The address is one that is kept for documentation, and the command ends before it would be dialled.
func TestTheCommandLineSendsNoTokenInClear(t *testing.T) {
	t.Parallel()
	tokens := write(t, "tokens", "sesame name=me allow=BatchService\n")
	if _, err := puzzle(t, "list", "--addr=192.0.2.1:1", "--token-file="+tokens); err == nil || !strings.Contains(err.Error(), "--plaintext-token") {
		t.Errorf("got %v", err)
	}
	d := testbed.StartDaemon(t, "--token-file="+tokens)
	if got, err := puzzle(t, "solve", "darts", "1S2D*3T", "--addr="+d.Addr+","+d.Addr, "--token-file="+tokens); got != "37\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTheCommandLineSaysWhatWouldHelp(t *testing.T) {
	t.Parallel()
	grid, d := write(t, "grid", strings.Join(testbed.HardWalls(t).GetRows(), "\n")), testbed.StartDaemon(t, "--search-memory=1KiB")
	for _, command := range [][]string{{"dig", grid}, {"solve", "walls", grid, "--max-breaks=none"}} {
		for flag, want := range map[string]string{"--addr=" + d.Addr: "--search-memory", "--time-limit=1ms": "a longer --time-limit"} {
			if _, err := puzzle(t, append(command, flag)...); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s %s: got %v", command[0], flag, err)
			}
		}
	}
}

func TestCertificatesAreReadAgain(t *testing.T) {
	t.Parallel()
	live, first, second := testbed.NewIdentity(t), testbed.NewIdentity(t), testbed.NewIdentity(t)
	install := func(id testbed.Identity) {
		replace(t, live.CertFile, id.CertFile)
		replace(t, live.KeyFile, id.KeyFile)
	}
	install(first)
	d := testbed.StartDaemon(t, "--tls-cert="+live.CertFile, "--tls-key="+live.KeyFile, "--tls-client-ca="+live.CertFile)
	// ports counts those that both show the one identity and accept the other.
	ports := func(shown, caller testbed.Identity) (count int) {
		config := &tls.Config{RootCAs: shown.Authority, Certificates: caller.Certificates}
		if _, err := dial(t, d.Addr, client.WithTLS(config), client.WithAttempts(1)).ScoreDarts(testbed.Context(t), aGame); err == nil {
			count++
		}
		web := &http.Client{Transport: &http.Transport{TLSClientConfig: config.Clone(), ForceAttemptHTTP2: true}, Timeout: time.Minute}
		if reply, err := web.Get("https://" + d.HTTPAddr + "/healthz"); err == nil && reply.Body.Close() == nil && reply.ProtoMajor == 2 {
			count++
		}
		return count
	}
	replace(t, live.KeyFile, second.KeyFile)
	if d.Await(t, "old ones are kept"); ports(first, first) != 2 {
		t.Error("a key without its certificate was taken")
	}
	install(second)
	if d.Await(t, "reloaded the certificates"); ports(second, second) != 2 || ports(first, second)+ports(second, first) != 0 {
		t.Error("the new certificates are not the only ones in use")
	}
}

func TestRunningOutOfFileDescriptorsIsLoggedAndOutlived(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("sh", "-c", `ulimit -n 32 && exec "$0" --addr=127.0.0.1:0 --http-addr=`, testbed.Program(t, "puzzled"))
	p := testbed.Start(t, cmd)
	addr := p.Await(t, `msg=serving .* addr=(\S+)\n`)[1]
	var conns []net.Conn
	for range 40 {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			t.Fatal(err)
		}
		conns = append(conns, conn)
	}
	p.Await(t, "out of file descriptors")
	for _, conn := range conns {
		conn.Close()
	}
	if _, err := dial(t, addr).ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Error(err)
	}
}

func TestAnOTELVariableThatCannotBeUsedIsWarnedOf(t *testing.T) {
	t.Parallel()
	endpoint := "OTEL_EXPORTER_OTLP_ENDPOINT=http://" + testbed.Listen(t).Addr().String()
	for _, test := range []struct {
		setting       string
		warns, traces bool
	}{
		{"OTEL_TRACES_EXPORTER=NONE", false, false},
		{"OTEL_SDK_DISABLED=TRUE", false, false},
		{"OTEL_TRACES_EXPORTER= OTLP ", false, true},
		{"OTEL_TRACES_EXPORTER=zipkin", true, true},
		{"OTEL_EXPORTER_OTLP_PROTOCOL=HTTP/Protobuf", false, true},
		{"OTEL_EXPORTER_OTLP_PROTOCOL=http/json", true, true},
		{"OTEL_EXPORTER_OTLP_HEADERS=a=b,", true, true},
		{"OTEL_RESOURCE_ATTRIBUTES=a=b,", true, true},
		{"OTEL_TRACES_SAMPLER=sometimes", true, true},
		{"OTEL_PROPAGATORS=smoke", true, true},
	} {
		d := testbed.StartDaemon(t, endpoint, test.setting, "--log-level=debug")
		if _, err := dial(t, d.Addr).ScoreDarts(testbed.Context(t), aGame); err != nil {
			t.Fatal(err)
		}
		d.Await(t, "finished call")
		if log := d.Log.String(); strings.Contains(log, "level=WARN") != test.warns || strings.Contains(log, "trace_id=") != test.traces || strings.Contains(log, "ERROR") {
			t.Errorf("%s:\n%s", test.setting, log)
		}
	}
}

func TestThePropagatorsAreThoseNamed(t *testing.T) {
	t.Parallel()
	d := testbed.StartDaemon(t, "OTEL_EXPORTER_OTLP_ENDPOINT=http://"+testbed.Listen(t).Addr().String(), "OTEL_PROPAGATORS=B3, baggage")
	for i, addr := range []string{d.Addr, d.HTTPAddr} {
		trace := strings.Repeat(strconv.Itoa(i+1), 32)
		reply, err := testbed.Post(testbed.Context(t), testbed.H2C(t), "http://"+addr+pb.DartsService_ScoreDarts_FullMethodName, bytes.NewReader(testbed.Prefix(0, false)),
			"Content-Type", grpcType, "B3", trace+"-"+trace[:16]+"-1", "Traceparent", "00-"+strings.Repeat("a", 32)+"-"+trace[:16]+"-01")
		if err != nil || reply.Body.Close() != nil {
			t.Fatal(err)
		}
		d.Await(t, "trace_id="+trace)
	}
}

// The test's own program links gzip, so only a program without the exporters can tell.
func TestTheServerBringsItsOwnGzip(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(testbed.Context(t), "go", "list", "-deps", "./server")
	cmd.Dir = testbed.Root()
	if deps, err := cmd.Output(); !bytes.Contains(deps, []byte("grpc/encoding/gzip\n")) {
		t.Errorf("package server does not register gzip; %v", err)
	}
}

func TestRPCPrintsNothingThatATerminalWouldObey(t *testing.T) {
	t.Parallel()
	got, err := puzzle(t, "rpc", "judge", "check-output", "--puzzle", "darts", "--input", "1S1S1S", "--output", "\u009b2J\u202e")
	if err != nil || !strings.Contains(got, `"given":"\u009b2J\u202e"`) {
		t.Errorf("got %q, %v", got, err)
	}
}
