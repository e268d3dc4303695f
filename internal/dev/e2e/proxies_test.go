package e2e

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve"
)

// startHAProxy runs the configuration that the project ships.
func startHAProxy(t *testing.T, replicas ...*testbed.Daemon) string {
	return startHAProxyFrom(t, testbed.Root("deploy", "haproxy.cfg"), nil, replicas...)
}

func startHAProxyFrom(t *testing.T, config string, env []string, replicas ...*testbed.Daemon) string {
	listener := testbed.Listen(t).(*net.TCPListener)
	socket, err := listener.File()
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	cmd := exec.Command(testbed.Tool(t, "haproxy"), "-db", "-f", config)
	cmd.ExtraFiles, cmd.Env = []*os.File{socket}, append([]string{"LISTEN=fd@3"}, env...)
	for i := range 3 {
		d := replicas[i%len(replicas)]
		_, httpPort, _ := net.SplitHostPort(d.HTTPAddr)
		cmd.Env = append(cmd.Env, fmt.Sprintf("REPLICA%d=%s", i+1, d.Addr), fmt.Sprintf("HEALTH%d=%s", i+1, httpPort))
	}
	haproxy := testbed.Start(t, cmd)
	t.Cleanup(func() { t.Log(haproxy.Log.String()) })
	return listener.Addr().String()
}

func TestHAProxyFollowsAReplicasName(t *testing.T) {
	t.Parallel()
	var current atomic.Pointer[netip.Addr]
	current.Store(new(netip.MustParseAddr("127.0.0.2"))) // where no replica is
	shipped, err := os.ReadFile(testbed.Root("deploy", "haproxy.cfg"))
	if err != nil {
		t.Fatal(err)
	}
	// Only the test's own name server may be asked.
	config := strings.NewReplacer("parse-resolv-conf", "nameserver own "+testbed.ServeDNS(t, &current), "libc,none", "none").Replace(string(shipped))
	named := *testbed.StartDaemon(t)
	named.Addr = strings.Replace(named.Addr, "127.0.0.1", "replica.test", 1)
	c := dial(t, startHAProxyFrom(t, write(t, "haproxy.cfg", config), nil, &named), client.WithAttempts(1))
	answers := func() bool { _, err := c.ScoreDarts(testbed.Context(t), aGame); return err == nil }
	if answers() {
		t.Fatal("a replica answered at an address where there is none")
	}
	current.Store(new(netip.MustParseAddr("127.0.0.1")))
	testbed.Eventually(t, "the replica is found", answers)
}

// freeAddr returns an address on which nothing listens now.
func freeAddr(t *testing.T) string {
	listener := testbed.Listen(t)
	defer listener.Close()
	return listener.Addr().String()
}

// startNginx runs a whole configuration, with its files in a folder of the test's, and waits for an address.
func startNginx(t *testing.T, config, addr string) {
	own := "http { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		own += kind + "_temp_path " + kind + ";\n"
	}
	config = "daemon off; master_process off; pid nginx.pid;\n" + strings.Replace(config, "http {", own, 1)
	testbed.Start(t, exec.Command(testbed.Tool(t, "nginx"), "-p", t.TempDir(), "-e", "stderr", "-c", write(t, "nginx.conf", config)))
	testbed.Eventually(t, "nginx listens", func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	})
}

// shippedNginx runs the configuration that the project ships, on other ports, and returns a client
// of each. It does not retry, so that a test sees what nginx does.
func shippedNginx(t *testing.T, d *testbed.Daemon) (c *client.Client, web *http.Client, site string) {
	config, err := os.ReadFile(testbed.Root("deploy", "nginx.conf"))
	if err != nil {
		t.Fatal(err)
	}
	id, grpcAddr, httpAddr := testbed.NewIdentity(t), freeAddr(t), freeAddr(t)
	startNginx(t, strings.NewReplacer(
		"127.0.0.1:50051", d.Addr, "127.0.0.2:50051", d.Addr, "127.0.0.1:50080", d.HTTPAddr, "127.0.0.2:50080", d.HTTPAddr,
		"listen 8443", "listen "+grpcAddr, "listen 8080", "listen "+httpAddr, "puzzled.crt", id.CertFile, "puzzled.key", id.KeyFile,
	).Replace(string(config)), httpAddr)
	trust := &tls.Config{RootCAs: id.Authority}
	web = &http.Client{Transport: &http.Transport{TLSClientConfig: trust.Clone()}, Timeout: time.Minute}
	return dial(t, grpcAddr, client.WithTLS(trust), client.WithAttempts(1)), web, "https://" + httpAddr
}

func TestOneCallersBadLuckBehindNginxHarmsNoOther(t *testing.T) {
	t.Parallel()
	c, _, _ := shippedNginx(t, testbed.StartDaemon(t))
	for range 12 {
		ctx, cancel := context.WithTimeout(testbed.Context(t), 50*time.Millisecond)
		if _, err := frames(ctx, c, &pb.SimulatePinballRequest{Board: testbed.Straight(4), TickInterval: durationpb.New(time.Hour)}); err == nil {
			t.Error("a game with a tick of an hour ended")
		}
		cancel()
	}
	var tiles []string
	for i := range 45 {
		tiles = append(tiles, fmt.Sprint(strings.Repeat("벽", 50), i))
	}
	_, err := c.DigMap(metadata.AppendToOutgoingContext(testbed.Context(t), serve.RequestIDHeader, strings.Repeat("x", 128)), &pb.DigMapRequest{Text: strings.Join(tiles, ",")})
	if status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), "what cannot be dug") {
		t.Errorf("a long failure: %v", err)
	}
	if _, err := c.ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Error(err)
	}
}

func TestHAProxyCarriesATokenByTLSOnBothSides(t *testing.T) {
	t.Parallel()
	front, back := testbed.NewIdentity(t), testbed.NewIdentity(t)
	d := testbed.StartDaemon(t, "--tls-cert="+back.CertFile, "--tls-key="+back.KeyFile, "--token-file="+write(t, "tokens", "sesame\n"))
	replace(t, front.CertFile+".key", front.KeyFile) // where HAProxy looks for it
	addr := startHAProxyFrom(t, testbed.Root("deploy", "haproxy.cfg"), []string{"CERT=" + front.CertFile, "REPLICA_CA=" + back.CertFile}, d)
	c := dial(t, addr, client.WithTLS(&tls.Config{RootCAs: front.Authority}), client.WithToken("sesame"), client.WithAttempts(1))
	for range 15 { // which outlasts a health check of each replica
		if _, err := c.ScoreDarts(testbed.Context(t), aGame); err != nil {
			t.Fatal(err)
		}
		time.Sleep(100 * time.Millisecond)
	}

	// A replica that is slow for a moment, as one is under a burst, is not taken for dead.
	if err := d.Process.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	time.Sleep(2500 * time.Millisecond)
	time.AfterFunc(100*time.Millisecond, func() { _ = d.Process.Process.Signal(syscall.SIGCONT) })
	if _, err := c.ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Errorf("after a pause: %v", err)
	}
}

// A game with a tick of an hour never ends, so each must begin while all the others are open.
func TestManyGamesOnOneConnectionThroughEachProxy(t *testing.T) {
	t.Parallel()
	d := testbed.StartDaemon(t)
	for name, start := range map[string]func(*testing.T) *client.Client{
		"haproxy": func(t *testing.T) *client.Client { return dial(t, startHAProxy(t, d)) },
		"nginx":   func(t *testing.T) *client.Client { c, _, _ := shippedNginx(t, d); return c },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, games := testbed.Context(t), pb.NewPinballServiceClient(start(t).Conn())
			for i := range 1000 {
				game, err := games.SimulatePinball(ctx, &pb.SimulatePinballRequest{Board: testbed.Straight(4), TickInterval: durationpb.New(time.Hour)}, grpc.WaitForReady(true))
				if err == nil {
					_, err = game.Recv()
				}
				if err != nil {
					t.Fatalf("game %d: %v", i+1, err)
				}
			}
		})
	}
}

// firstFrame reads a JSON stream that never ends, which a proxy therefore must not hold back.
func firstFrame(t *testing.T, web *http.Client, base string) {
	reply, err := testbed.Post(testbed.Context(t), web, base+pb.PinballService_SimulatePinball_FullMethodName,
		strings.NewReader(`{"board": {"rows": ["."], "launch": "1000"}, "tick_interval": "3600s"}`), "Content-Type", "application/json")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	for lines := bufio.NewScanner(reply.Body); lines.Scan(); {
		if strings.Contains(lines.Text(), `"frame"`) {
			return
		}
	}
	t.Errorf("no frame came: %s", reply.Status)
}

func TestAStockNginxPassesStreamsAndTheSDKsBatches(t *testing.T) {
	t.Parallel()
	d, grpcAddr, httpAddr := testbed.StartDaemon(t), freeAddr(t), freeAddr(t)
	startNginx(t, fmt.Sprintf("events {}\nhttp { server { listen %s http2; location / { grpc_pass %s; } }\nserver { listen %s; location / { proxy_pass http://%s; } } }\n",
		grpcAddr, d.Addr, httpAddr, d.HTTPAddr), httpAddr)
	firstFrame(t, http.DefaultClient, "http://"+httpAddr)

	stack := &pb.Case{Puzzle: &pb.Case_Pancakes{Pancakes: &pb.FlipPancakesRequest{Stack: strings.Repeat("+", 120)}}}
	reply, err := dial(t, grpcAddr).SolveBatch(testbed.Context(t), &pb.SolveBatchRequest{Cases: slices.Repeat([]*pb.Case{stack}, 20_000)})
	if len(reply.GetResults()) != 20_000 {
		t.Error(err)
	}
}

func TestTheShippedNginxServesTheViewerUnderAPrefix(t *testing.T) {
	t.Parallel()
	c, web, site := shippedNginx(t, testbed.StartDaemon(t))
	firstFrame(t, web, site+"/puzzled")
	for path, want := range map[string]int{"/puzzled": 200, "/puzzled/js/main.js": 200, "/puzzled/healthz": 200, "/puzzled/metrics": 404} {
		if reply, err := web.Get(site + path); err != nil || reply.Body.Close() != nil || reply.StatusCode != want {
			t.Errorf("%s: %v, %v", path, reply, err)
		}
	}
	stacks := "3\n" + strings.Repeat(strings.Repeat("+", 1_000_000)+"\n", 3)
	if reply, err := c.SolveText(testbed.Context(t), &pb.SolveTextRequest{Puzzle: "pancakes", Text: stacks}); !reply.GetProven() {
		t.Errorf("a large request: %v", err)
	}
	var trailer metadata.MD
	if _, err := c.ScoreDarts(testbed.Context(t), &pb.ScoreDartsRequest{}, grpc.Trailer(&trailer)); len(trailer.Get(serve.ReasonTrailer)) != 1 {
		t.Errorf("a failure: %v, %v", err, trailer)
	}
}
