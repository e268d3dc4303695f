package server

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve"
)

// envelope frames the request of a Connect stream.
func envelope(json string) string {
	return string(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(json)))) + json
}

func TestPlainJSON(t *testing.T) {
	t.Parallel()
	r := start(t, func(c *Config) { c.Limits.MaxRequestSize = 1000 })
	for _, test := range []struct {
		path, body, contentType string
		status                  int
		want                    string
	}{
		{dartsPath, `{"game": "0S0S0S"}`, "application/json", 200, `{"score":0}`},
		{dartsPath, `{"game": "0S0S0S"}`, "application/json; charset=utf-8", 200, `{"score":0}`},
		{dartsPath, `{"game": "1X"}`, "application/json", 400, "ERROR_REASON_MALFORMED_INPUT"},
		{dartsPath, `{"gaem": "0S0S0S"}`, "application/json; charset=utf-8", 400, "gaem"},
		{dartsPath, `{"game": `, "application/json", 400, "invalid_argument"},
		{dartsPath, `{"game": "` + strings.Repeat("1", 1000) + `"}`, "application/json", 429, "larger than"},
		{dartsPath, `{"game": "0S0S0S"}`, "text/plain", 415, "application/json"},
		{dartsPath, `{"game": "0S0S0S"}`, "application/x-www-form-urlencoded", 415, "curl --json"},
		{"/grpc.health.v1.Health/Check", `{}`, "application/json", 200, "SERVING"},
		{"/debug/pprof/", "", "", 404, ""},
	} {
		reply, body := post(t, http.DefaultClient, "http://"+r.httpAddr+test.path, test.body, "Content-Type", test.contentType)
		if reply.StatusCode != test.status || !strings.Contains(body, test.want) {
			t.Errorf("%s %.40s as %s: got %d %s", test.path, test.body, test.contentType, reply.StatusCode, body)
		}
	}
	if _, err := r.ScoreDarts(testbed.Context(t), &pb.ScoreDartsRequest{Game: strings.Repeat("1", 1000)}); status.Code(err) != codes.ResourceExhausted {
		t.Errorf("too large by gRPC: %v", err)
	}
}

func TestAStreamIsPlainJSONToo(t *testing.T) {
	t.Parallel()
	url := "http://" + start(t).httpAddr + pb.PinballService_SimulatePinball_FullMethodName
	reply, body := post(t, http.DefaultClient, url, `{"board": `+smallBoard+`}`)
	lines := strings.Split(strings.TrimSuffix(body, "\n"), "\n")
	var last pb.SimulatePinballResponse
	if err := protojson.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil || len(lines) != 6 || last.GetSummary().GetEscaped() != 3 {
		t.Errorf("got %d %s", reply.StatusCode, body)
	}
	for _, bad := range []string{`{}`, `{"bord": {}}`} {
		if reply, body := post(t, http.DefaultClient, url, bad); reply.StatusCode != http.StatusBadRequest || !strings.Contains(body, "invalid_argument") {
			t.Errorf("%s: got %d %s", bad, reply.StatusCode, body)
		}
	}
}

func TestConnectAndGRPCWebClients(t *testing.T) {
	t.Parallel()
	// The stream outlasts the read timeout, which must not end it.
	r := start(t, func(c *Config) { c.Limits.HTTPReadTimeout = 500 * time.Millisecond })
	for name, protocol := range map[string]connect.ClientOption{
		"connect": connect.WithClientOptions(), "connect json": connect.WithProtoJSON(), "grpc-web": connect.WithGRPCWeb(),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			darts := connect.NewClient[pb.ScoreDartsRequest, pb.ScoreDartsResponse](http.DefaultClient, "http://"+r.httpAddr+dartsPath, protocol)
			if reply, err := darts.CallUnary(testbed.Context(t), connect.NewRequest(&pb.ScoreDartsRequest{Game: "1S2D*3T"})); err != nil || reply.Msg.GetScore() != 37 {
				t.Errorf("got %v, %v", reply, err)
			}
			if _, err := darts.CallUnary(testbed.Context(t), connect.NewRequest(&pb.ScoreDartsRequest{})); connect.CodeOf(err) != connect.CodeInvalidArgument {
				t.Errorf("got %v", err)
			}
			games := connect.NewClient[pb.SimulatePinballRequest, pb.SimulatePinballResponse](
				http.DefaultClient, "http://"+r.httpAddr+pb.PinballService_SimulatePinball_FullMethodName, protocol)
			stream, err := games.CallServerStream(testbed.Context(t), connect.NewRequest(&pb.SimulatePinballRequest{
				Board: &pb.Board{Rows: []string{"."}, Launch: "1000"}, TickInterval: seconds(0.3),
			}))
			if err != nil {
				t.Fatal(err)
			}
			defer stream.Close()
			count := 0
			for stream.Receive() {
				count++
			}
			if count != 5 || stream.Err() != nil {
				t.Errorf("got %d messages and %v", count, stream.Err())
			}
		})
	}
}

func TestOnlyListedOriginsGetIn(t *testing.T) {
	t.Parallel()
	closed, open := start(t), start(t, func(c *Config) { c.CORSOrigins = []string{"https://Friend.example:443", "http://plain.example:443"} })
	for _, test := range []struct {
		r            *rig
		origin, want string
	}{{closed, "https://friend.example", ""}, {open, "https://other.example", ""}, {open, "https://friend.example", "https://friend.example"},
		{open, "http://plain.example", ""}, {open, "http://plain.example:443", "http://plain.example:443"}} {
		req, _ := http.NewRequestWithContext(testbed.Context(t), http.MethodOptions, "http://"+test.r.httpAddr+dartsPath, nil)
		req.Header.Set("Origin", test.origin)
		req.Header.Set("Access-Control-Request-Method", http.MethodPost)
		req.Header.Set("Access-Control-Request-Headers", "authorization,content-type")
		reply, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		reply.Body.Close()
		if got := reply.Header.Get("Access-Control-Allow-Origin"); got != test.want {
			t.Errorf("%s: allowed %q, want %q", test.origin, got, test.want)
		}
	}
}

func TestAStalledHTTPReaderIsCutOff(t *testing.T) {
	t.Parallel()
	r := start(t, func(c *Config) { c.Limits.StallTimeout = 200 * time.Millisecond })
	watch := r.share(&pb.SharePinballRequest{Board: crowded, TickInterval: seconds(0.001), Loop: true, StartTime: timestamppb.Now()})
	conn, err := net.Dial("tcp", r.httpAddr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	body := envelope(protojson.Format(watch))
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/connect+json\r\nContent-Length: %d\r\n\r\n%s",
		pb.PinballService_WatchPinball_FullMethodName, len(body), body)
	r.awaitMetric(`grpc_server_started_total{grpc_method="WatchPinball"`, 1)
	r.awaitMetric("puzzled_open_streams", 0)
}

// The times are a thirtieth of the default's, so this reader stands for one of a frame a second.
func TestASteadyHTTPReaderIsNotCutAndAStalledOneIsToldWhy(t *testing.T) {
	t.Parallel()
	begin := func(r *rig) *bufio.Reader {
		reply, err := testbed.Post(testbed.Context(t), http.DefaultClient, "http://"+r.httpAddr+gamePath,
			strings.NewReader(protojson.Format(&pb.SimulatePinballRequest{Board: testbed.Straight(300)})), "Content-Type", "application/json")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { reply.Body.Close() })
		return bufio.NewReader(reply.Body)
	}
	lastLine := func(lines *bufio.Reader) string {
		rest, _ := io.ReadAll(lines)
		return string(rest[bytes.LastIndexByte(bytes.TrimSpace(rest), '\n')+1:])
	}
	r := start(t, func(c *Config) { c.Limits.StallTimeout = time.Second })
	steady, stalled := begin(r), begin(r)
	for !strings.Contains(r.log.String(), "waited too long") {
		if _, err := steady.ReadString('\n'); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second / 30)
	}
	if got := lastLine(stalled); !strings.HasPrefix(got, `{"error":`) || !strings.Contains(got, "waited too long") {
		t.Errorf("the stalled reader's last line is %.200s", got)
	}
	if got := lastLine(steady); !strings.HasPrefix(got, `{"summary":`) {
		t.Errorf("the steady reader's last line is %.200s", got)
	}
}

func TestAPlainJSONStreamHeedsATimeoutAndAGzipBody(t *testing.T) {
	t.Parallel()
	url := "http://" + start(t).httpAddr + pb.PinballService_SimulatePinball_FullMethodName
	slow := `{"board": ` + smallBoard + `, "tick_interval": "3600s"}`
	reply, body := post(t, http.DefaultClient, url, string(testbed.Gzip([]byte(slow))), "Content-Encoding", "gzip", "Connect-Timeout-Ms", "500")
	if !strings.Contains(body, `"deadline_exceeded"`) || reply.Header.Get("X-Accel-Buffering") != "no" ||
		cmp.Or(reply.Trailer.Get(serve.ReasonTrailer), reply.Header.Get(serve.ReasonTrailer)) != "ERROR_REASON_DEADLINE_EXCEEDED" {
		t.Errorf("got %v, %s and %v", reply.Header, body, reply.Trailer)
	}
	for header, value := range map[string]string{"Connect-Timeout-Ms": "soon", "Content-Encoding": "br"} {
		if reply, body := post(t, http.DefaultClient, url, slow, header, value); reply.StatusCode < 400 || !strings.Contains(body, value) {
			t.Errorf("%s: got %d %s", header, reply.StatusCode, body)
		}
	}
}

// At a deadline, the timers of the HTTP port and of the gRPC server behind it race.
func TestAMissedDeadlineReadsTheSameWhicheverTimerIsFirst(t *testing.T) {
	t.Parallel()
	url := "http://" + start(t).httpAddr + gamePath
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for i := range 100 {
				_, body := post(t, http.DefaultClient, url, `{"board": `+smallBoard+`, "tick_interval": "3600s"}`, "Connect-Timeout-Ms", fmt.Sprint(1+i%10))
				if !strings.Contains(body, `"ERROR_REASON_DEADLINE_EXCEEDED"`) || !strings.Contains(body, `"context deadline exceeded"`) {
					t.Errorf("got %s", body)
					return
				}
			}
		})
	}
	callers.Wait()
}

func TestADeadlineThatPassesDuringAnUploadHasItsReason(t *testing.T) {
	t.Parallel()
	body, upload := io.Pipe()
	req, _ := http.NewRequestWithContext(testbed.Context(t), http.MethodPost, "http://"+start(t).httpAddr+dartsPath, body)
	req.Header = http.Header{"Content-Type": {"application/json"}, "Connect-Timeout-Ms": {"50"}, "Expect": {"100-continue"}}
	go func() {
		fmt.Fprint(upload, `{"game": `) // which is taken only once the server has begun to read
		time.Sleep(100 * time.Millisecond)
		fmt.Fprint(upload, `"1S2D*3T"}`)
		upload.Close()
	}()
	reply, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if got := reply.Header.Get(serve.ReasonTrailer); got != "ERROR_REASON_DEADLINE_EXCEEDED" {
		t.Errorf("got %s, with the reason %q", reply.Status, got)
	}
}

func TestGRPCWebInBase64(t *testing.T) {
	t.Parallel()
	r := start(t, func(c *Config) { c.Limits.StallTimeout = 400 * time.Millisecond })
	call := func(path string, req proto.Message) (reply *http.Response, messages []string) {
		data, _ := proto.Marshal(req)
		// A sender may pad between the prefix and the message.
		text := base64.StdEncoding.EncodeToString(testbed.Prefix(len(data), false)) + base64.StdEncoding.EncodeToString(data)
		reply, body := post(t, http.DefaultClient, "http://"+r.httpAddr+path, text, "Content-Type", "application/grpc-web-text")
		var decoded []byte
		for quantum := range slices.Chunk([]byte(body), 4) {
			var err error
			if decoded, err = base64.StdEncoding.AppendDecode(decoded, quantum); err != nil {
				t.Fatalf("%v in %q", err, body)
			}
		}
		for len(decoded) > 0 {
			end := 5 + binary.BigEndian.Uint32(decoded[1:])
			messages, decoded = append(messages, string(decoded[5:end])), decoded[end:]
		}
		if got := reply.Header.Get("Content-Type"); got != "application/grpc-web-text" {
			t.Errorf("the content type is %s", got)
		}
		return reply, messages
	}
	if _, got := call(dartsPath, aGame); len(got) != 2 || got[0] != "\x08\x25" || !strings.Contains(got[1], "grpc-status: 0") {
		t.Errorf("a game: %q", got)
	}
	if _, got := call(pb.PinballService_SimulatePinball_FullMethodName, &pb.SimulatePinballRequest{Board: crowded}); len(got) != 261 {
		t.Errorf("a stream: %d messages", len(got))
	}
	if _, got := call(gamePath, &pb.SimulatePinballRequest{Board: testbed.Straight(2), TickInterval: seconds(0.2)}); len(got) != 7 {
		t.Errorf("a stream that outlasts the stall timeout: %q", got)
	}
	if reply, _ := call(dartsPath, &pb.ScoreDartsRequest{}); reply.Header.Get("Grpc-Status") != "3" || reply.Header.Get(serve.ReasonTrailer) != "ERROR_REASON_MISSING_INPUT" {
		t.Errorf("a failure: %v", reply.Header)
	}
}
