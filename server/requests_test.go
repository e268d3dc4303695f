package server

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/http2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding/gzip"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve"
)

const (
	wallsPath = pb.WallsService_ConnectRegions_FullMethodName
	batchPath = pb.BatchService_SolveBatch_FullMethodName
	claimed   = "puzzled_memory_claimed_bytes"
)

// form is one way to send a protobuf request.
type form struct {
	name, contentType, encodingHeader string
	prefixed, web                     bool
}

var forms = []form{
	{"gRPC", "application/grpc", "Grpc-Encoding", true, false},
	{"gRPC-Web", "application/grpc-web+proto", "Grpc-Encoding", true, true},
	{"Connect", "application/proto", "Content-Encoding", false, true},
}

func (f form) body(message []byte, compressed bool) []byte {
	if compressed {
		message = testbed.Gzip(message)
	}
	if f.prefixed {
		return testbed.Prefixed(message, compressed)
	}
	return message
}

// refusal sends a body, and returns the reason for which it failed, or "" if it did not.
// A failure of our own must have an ID, and a log line below the level of an error.
func (r *rig) refusal(f form, path string, body io.Reader, headers ...string) string {
	t := r.t
	t.Helper()
	addr := r.addr
	if f.web {
		addr = r.httpAddr
	}
	caller := testbed.H2C(t)
	reply, err := testbed.Post(testbed.Context(t), caller, "http://"+addr+path, body, append(headers, "Content-Type", f.contentType)...)
	if err != nil {
		t.Fatalf("%s: %v", f.name, err)
	}
	_, _ = io.Copy(io.Discard, reply.Body)
	reply.Body.Close()
	field := func(name string) string { return cmp.Or(reply.Header.Get(name), reply.Trailer.Get(name)) }
	id := field(serve.RequestIDHeader)
	if id == "" && field(serve.ReasonTrailer) == "" && !strings.Contains(r.log.String(), "level=ERROR") {
		return "the library's " + cmp.Or(field("Grpc-Status"), reply.Status)
	}
	testbed.Eventually(t, "the call is logged", func() bool { return id == "" || strings.Contains(r.log.String(), "request_id="+id) })
	if id == "" || strings.Contains(r.log.String(), "level=ERROR") {
		t.Errorf("%s: the ID is %q, and the log is:\n%s", f.name, id, r.log)
	}
	return strings.TrimPrefix(field(serve.ReasonTrailer), "ERROR_REASON_")
}

func nested(field protowire.Number, message []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), message)
}

func TestABadRequestIsRefusedLikeAnyOther(t *testing.T) {
	r := start(t, func(c *Config) { c.Limits.MaxRequestSize = 1 << 20 })
	empties := func(count int) []byte { return bytes.Repeat(nested(1, nil), count) }
	game, _ := proto.Marshal(aGame)
	for _, test := range []struct {
		name, path string
		message    []byte
		want       string
	}{
		{"a good one", dartsPath, game, ""},
		{"an empty one", pb.JudgeService_ListPuzzles_FullMethodName, nil, ""},
		{"too large", dartsPath, nested(1, make([]byte, 1<<20)), "REQUEST_TOO_LARGE"},
		{"no protobuf", dartsPath, []byte("\xff\xff"), "MALFORMED_INPUT"},
		{"cut short", dartsPath, nested(1, make([]byte, 1000))[:500], "MALFORMED_INPUT"},
		{"too many rows", wallsPath, bytes.Repeat(nested(1, []byte(".")), 300_000), "INPUT_TOO_LARGE"},
		{"too many cases", batchPath, empties(10_001), "INPUT_TOO_LARGE"},
		{"a board in many parts", pb.PinballService_SolvePinball_FullMethodName, bytes.Repeat(nested(1, empties(10)), 2000), "INPUT_TOO_LARGE"},
		{"no UTF-8", dartsPath, nested(1, []byte("1S2D3T\xff")), "MALFORMED_INPUT"},
		{"no UTF-8 in a case", batchPath, nested(1, nested(4, nested(1, []byte("\xc3")))), "MALFORMED_INPUT"},
		{"a case that fails alone", batchPath, nested(1, nested(4, empties(20_000))), ""},
		{"a long name for health", healthpb.Health_Check_FullMethodName, nested(1, make([]byte, 5000)), "REQUEST_TOO_LARGE"},
		{"no such name for health", healthpb.Health_Check_FullMethodName, nested(1, []byte("x")), "UNKNOWN_NAME"},
	} {
		for _, f := range forms {
			for encoding, compressed := range map[string]bool{"identity": false, "gzip": true} {
				if got := r.refusal(f, test.path, bytes.NewReader(f.body(test.message, compressed)), f.encodingHeader, encoding); got != test.want {
					t.Errorf("%s, by %s in %s: got %q, want %q", test.name, f.name, encoding, got, test.want)
				}
			}
		}
	}
	if got := r.metric(`grpc_server_handled_total{grpc_code="ResourceExhausted",grpc_method="ScoreDarts",grpc_service="puzzled.v1.DartsService",grpc_type="unary"}`); got != 6 {
		t.Errorf("%g calls were counted as too large", got)
	}

	grpcForm, whole := forms[0], testbed.Prefixed(game, false)
	for _, test := range []struct {
		path string
		body []byte
		want string
	}{
		{dartsPath, nil, "the library's 13"},
		{dartsPath, whole[:7], "the library's 13"},
		{dartsPath, append(whole, whole...), "the library's 13"},
		{dartsPath, testbed.Prefixed(game, true), "the library's 13"},
		{dartsPath, testbed.Prefix(1<<30, false), "the library's 8"},
		{"/puzzled.v1.DartsService/Nothing", whole, "UNIMPLEMENTED"},
		{healthpb.Health_Watch_FullMethodName, testbed.Prefixed(nested(1, make([]byte, 5000)), false), "REQUEST_TOO_LARGE"},
		{reflectionpb.ServerReflection_ServerReflectionInfo_FullMethodName, testbed.Prefixed(nested(1, make([]byte, 5000)), false), "REQUEST_TOO_LARGE"},
	} {
		if got := r.refusal(grpcForm, test.path, bytes.NewReader(test.body), "Grpc-Encoding", "gzip"); got != test.want {
			t.Errorf("%s %q: got %q, want %q", test.path, test.body, got, test.want)
		}
	}

	if r.metric(`grpc_server_started_total{grpc_method="Nothing"`) != 0 {
		t.Error("a made-up method has a series")
	}

	json := form{name: "JSON", contentType: "application/json", web: true}
	for body, want := range map[string]string{
		`{"rows": [` + strings.Repeat(`".",`, 200_000) + `"."]}`: "INPUT_TOO_LARGE",
		`{"rows": ["` + strings.Repeat(`,[\"`, 30_000) + `"]}`:   "MALFORMED_INPUT", // as a row, and not as a list
		strings.Repeat(`{"rows": [`, 50_000):                     "MALFORMED_INPUT",
		`]]"\`:                                                   "MALFORMED_INPUT",
	} {
		if got := r.refusal(json, wallsPath, strings.NewReader(body)); got != want {
			t.Errorf("%.30s: got %q, want %q", body, got, want)
		}
	}
	r.awaitMetric(claimed, 0)
}

func TestARequestOfMillionsOfEmptyItemsIsNotDecoded(t *testing.T) {
	r := start(t)
	json := form{name: "JSON", contentType: "application/json", encodingHeader: "Content-Encoding", web: true}
	for f, message := range map[form][]byte{
		forms[0]: bytes.Repeat(nested(1, nested(4, nil)), 1<<20),
		json:     []byte(`{"cases": [` + strings.Repeat(`{"walls":{}},`, 1<<20) + `{}]}`),
	} {
		r.refusal(f, batchPath, bytes.NewReader(f.body(message, true)), f.encodingHeader, "gzip")
	}
	if got := strings.Count(r.log.String(), "too many rows and other items"); got != 2 {
		t.Errorf("the log is:\n%s", r.log)
	}
}

func TestEditMapTakesEveryCellOfTheLargestMap(t *testing.T) {
	r := start(t)
	req := &pb.EditMapRequest{Text: strings.Repeat(strings.Repeat("#", 1024)+"\n", 1024)}
	for cell := range int32(1 << 20) {
		req.Dig = append(req.Dig, &pb.Position{Row: new(cell/1024 + 1), Col: new(cell%1024 + 1)})
	}
	if reply, err := r.EditMap(testbed.Context(t), req); strings.Count(reply.GetText(), ".") != 1<<20 {
		t.Errorf("by gRPC: %v", err)
	}
	req.Dig = req.Dig[:20_000]
	if _, body := post(t, http.DefaultClient, "http://"+r.httpAddr+pb.WallsService_EditMap_FullMethodName, protojson.Format(req)); strings.Count(body, ".") != 20_000 {
		t.Errorf("by JSON: %.200s", body)
	}
}

// The body never ends, so a server that waited for it could not answer.
func TestACallIsDecidedOnBeforeItsBodyIsRead(t *testing.T) {
	r := start(t, withTokens, oneCall, func(c *Config) { c.Limits.StallTimeout, c.Limits.HTTPReadTimeout = time.Hour, time.Hour })
	if _, err := r.dial(client.WithToken("first-secret")).ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Fatal(err)
	}
	for _, f := range forms {
		for token, want := range map[string]string{"none": "UNAUTHENTICATED", "first-secret": "RATE_LIMITED"} {
			if got := r.refusal(f, wallsPath, testbed.Unfinished(testbed.Prefix(1000, false)), "Authorization", "Bearer "+token); got != want {
				t.Errorf("%s: got %q, want %q", f.name, got, want)
			}
		}
	}
}

func TestAnUploadThatStopsIsCut(t *testing.T) {
	r := start(t, func(c *Config) { c.Limits.StallTimeout, c.Limits.HTTPReadTimeout = 100*time.Millisecond, time.Hour })
	game, _ := proto.Marshal(aGame)
	for _, f := range forms {
		for name, sent := range map[string][]byte{
			"nothing": nil, "a part": f.body(make([]byte, 4<<20), false)[:1<<20], "all but its end": f.body(game, false),
		} {
			if got := r.refusal(f, dartsPath, testbed.Unfinished(sent)); got != "READER_STALLED" {
				t.Errorf("%s, having sent %s: got %q", f.name, name, got)
			}
		}
	}
	r.awaitMetric(claimed, 0)
}

// trickle gives a few bytes at a time, and sleeps between them.
type trickle struct{ io.Reader }

func (r trickle) Read(into []byte) (int, error) {
	time.Sleep(25 * time.Millisecond)
	return r.Reader.Read(into[:min(len(into), 4<<10)])
}

func TestASlowUploadThatGoesOnIsNotCut(t *testing.T) {
	r := start(t, func(c *Config) { c.Limits.StallTimeout, c.Limits.HTTPReadTimeout = time.Second, time.Second })
	stack, _ := proto.Marshal(&pb.FlipPancakesRequest{Stack: strings.Repeat("+", 1e6)})
	for _, f := range forms {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			own := *r
			own.t = t
			body := f.body(stack, false) // whose start comes at once, and whose end takes 1.5 s
			slowing := io.MultiReader(bytes.NewReader(body[:750_000]), trickle{bytes.NewReader(body[750_000:])})
			if got := own.refusal(f, pb.PancakesService_FlipPancakes_FullMethodName, slowing); got != "" {
				t.Errorf("got %q", got)
			}
		})
	}
}

// leaveRepliesUnread asks for large replies until one is refused, and reads none.
func (r *rig) leaveRepliesUnread(f form) {
	t := r.t
	req, _ := proto.Marshal(&pb.GenerateInputRequest{Puzzle: "pancakes", Size: new(int32(999_999)), Cases: new(int32(4))})
	c, url := testbed.H2C(t), "http://"+map[bool]string{false: r.addr, true: r.httpAddr}[f.web]+pb.JudgeService_GenerateInput_FullMethodName
	for range 100 {
		reply, err := testbed.Post(testbed.Context(t), c, url, bytes.NewReader(f.body(req, false)), "Content-Type", f.contentType)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { reply.Body.Close() })
		if reply.Header.Get(serve.ReasonTrailer) == "ERROR_REASON_SERVER_BUSY" {
			return
		}
	}
	t.Fatal("no call was refused")
}

func TestRepliesThatNobodyReadsAreBoundedAndThenDropped(t *testing.T) {
	for _, f := range []form{forms[0], forms[2]} {
		t.Run(f.name, func(t *testing.T) {
			r := start(t, func(c *Config) { c.Limits.StallTimeout, c.Limits.DrainTimeout = time.Hour, 100*time.Millisecond })
			r.leaveRepliesUnread(f)
			if held := r.metric(claimed); held < 100<<20 || held > 112<<20 {
				t.Errorf("%g bytes are held", held)
			}
			if _, err := r.ScoreDarts(testbed.Context(t), aGame); err != nil {
				t.Errorf("a small call of the same caller's: %v", err)
			}

			r = start(t, func(c *Config) {
				c.Limits.StallTimeout, c.Limits.DrainTimeout = 50*time.Millisecond, 100*time.Millisecond
			})
			tall, _ := proto.Marshal(&pb.FlipPancakesRequest{Stack: strings.Repeat("+-", 500_000), Explain: true})
			c, url := testbed.H2C(t), "http://"+map[bool]string{false: r.addr, true: r.httpAddr}[f.web]+pb.PancakesService_FlipPancakes_FullMethodName
			var calls sync.WaitGroup
			for range 6 {
				calls.Go(func() {
					if reply, err := testbed.Post(testbed.Context(t), c, url, bytes.NewReader(f.body(tall, false)), "Content-Type", f.contentType); err == nil {
						t.Cleanup(func() { reply.Body.Close() })
					}
				})
			}
			calls.Wait()
			testbed.Eventually(t, "all but a few replies are dropped", func() bool { return r.metric(claimed) <= 8<<20 })
		})
	}
}

func TestFramesThatNobodyReadsAreCounted(t *testing.T) {
	r := start(t, func(c *Config) { c.Limits.DrainTimeout = 100 * time.Millisecond })
	gone := r.dial()
	if _, err := pb.NewPinballServiceClient(gone.Conn()).SimulatePinball(testbed.Context(t), &pb.SimulatePinballRequest{Board: crowded}); err != nil {
		t.Fatal(err)
	}
	testbed.Eventually(t, "they are counted", func() bool { return r.metric(claimed) > 48<<10 })
	gone.Close()
	r.awaitMetric(claimed, 0)
}

// The heap is the process's, so this test fills it for the server.
func TestAFullHeapRefusesOnlyThoseWhoHoldMuch(t *testing.T) {
	r := start(t, func(c *Config) { c.Limits.PoolMemory, c.Limits.StreamMemory = 1, 1<<20 })
	defer runtime.KeepAlive(make([]byte, r.server.limits.heapLimit()))
	for range 40 {
		_, _ = reflectionpb.NewServerReflectionClient(r.Conn()).ServerReflectionInfo(testbed.Context(t))
	}
	testbed.Eventually(t, "a call is refused", func() bool {
		_, err := r.ScoreDarts(testbed.Context(t), aGame)
		return err != nil && strings.Contains(err.Error(), "its memory is full")
	})
	if _, err := r.dialAsAnother().ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Errorf("another caller: %v", err)
	}
}

// None of the calls sends its request, so each would keep a goroutine.
func TestAFloodWithoutATokenShutsNobodyOut(t *testing.T) {
	r := start(t, withTokens, func(c *Config) { c.Limits.DrainTimeout = 200 * time.Millisecond })
	before := runtime.NumGoroutine()
	conn, err := net.Dial("tcp", r.addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	go func() { _, _ = conn.Write(testbed.Burst(6000, healthpb.Health_Check_FullMethodName, "wrong")) }()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	for frames, refused := http2.NewFramer(nil, conn), 0; refused < 5000; {
		frame, err := frames.ReadFrame()
		if err != nil {
			t.Fatal(err)
		}
		if frame.Header().Type == http2.FrameHeaders {
			refused++
		}
	}
	if held := runtime.NumGoroutine() - before; held > 700 {
		t.Errorf("%d goroutines are held", held)
	}
	if _, err := healthpb.NewHealthClient(r.dialAsAnother().Conn()).Check(testbed.Context(t), &healthpb.HealthCheckRequest{}); err != nil {
		t.Errorf("a probe from elsewhere: %v", err)
	}
	if _, err := r.dial(client.WithToken("first-secret")).ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Errorf("a caller with a token, from the same address: %v", err)
	}
}

// None of these ends, and each would have a turn before the other connection's call.
func TestUploadsThatNeverEndHoldUpNoOtherConnection(t *testing.T) {
	r := start(t, func(c *Config) { c.Limits.StallTimeout, c.Limits.DrainTimeout = time.Hour, 100*time.Millisecond })
	conn, err := net.Dial("tcp", r.addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	go io.Copy(io.Discard, conn) //nolint:errcheck // it ends with the connection
	before := runtime.NumGoroutine()
	_, _ = conn.Write(testbed.Burst(2000, dartsPath, "")) // whose turns take two minutes in all
	testbed.Eventually(t, "they wait", func() bool { return runtime.NumGoroutine() > before+1500 })
	if _, err := r.ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Error(err)
	}
}

func TestAnIdleUploadIsNotChargedForItsConnectionsOtherCalls(t *testing.T) {
	r := start(t, func(c *Config) { c.Limits.DrainTimeout = 100 * time.Millisecond })
	if _, err := r.Conn().NewStream(testbed.Context(t), &grpc.StreamDesc{}, dartsPath); err != nil {
		t.Fatal(err)
	}
	for range 30 {
		if _, err := r.FlipPancakes(testbed.Context(t), &pb.FlipPancakesRequest{Stack: strings.Repeat("+", 1e6)}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Millisecond)
	}
	if held := r.metric(claimed); held > 4<<20 {
		t.Errorf("%g bytes are held", held)
	}
}

func TestALoneCallersBurstOfLargeTextsIsServed(t *testing.T) {
	r, ctx := start(t), testbed.Context(t)
	req := &pb.SolveTextRequest{Puzzle: "pancakes", Text: "50000\n" + strings.Repeat(strings.Repeat("+-", 50)+"\n", 50_000), TimeLimit: seconds(60)}
	var calls sync.WaitGroup
	for range 18 {
		calls.Go(func() {
			if _, err := r.SolveText(ctx, req); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
}

func TestMemoryComesBackHoweverACallEnds(t *testing.T) {
	r := start(t)
	tall := &pb.FlipPancakesRequest{Stack: strings.Repeat("+-", 200_000), Explain: true}
	for i := range 60 {
		ctx, cancel := context.WithTimeout(testbed.Context(t), time.Duration(i*i)*10*time.Microsecond)
		_, _ = r.FlipPancakes(ctx, tall, grpc.UseCompressor([]string{gzip.Name, "identity"}[i%2]))
		cancel()
		for _, err := range r.Frames(testbed.Context(t), &pb.SimulatePinballRequest{Board: crowded}) {
			if err != nil {
				t.Fatal(err)
			}
			break
		}
	}
	gone := r.dial()
	if _, err := pb.NewPinballServiceClient(gone.Conn()).SimulatePinball(testbed.Context(t), &pb.SimulatePinballRequest{Board: testbed.Straight(60)}); err != nil {
		t.Fatal(err)
	}
	r.awaitMetric(`grpc_server_started_total{grpc_method="SimulatePinball"`, 61)
	gone.Close()
	testbed.Eventually(t, "nothing is held", func() bool { runtime.GC(); return r.metric(claimed) == 0 })
}

func TestErrorsAndRepliesOverHTTPHideNothingFromATerminal(t *testing.T) {
	r := start(t)
	for path, body := range map[string]string{
		dartsPath: "{\"ga\u009b2J\u202eme\": 1}",
		pb.JudgeService_CheckOutput_FullMethodName: "{\"puzzle\": \"darts\", \"input\": \"1S1S1S\", \"output\": \"\u009b2J\u202e\U000e0041\"}",
	} {
		if _, got := post(t, http.DefaultClient, "http://"+r.httpAddr+path, body); strings.ContainsAny(got, "\u009b\u202e\U000e0041") || !strings.Contains(got, `u202e`) {
			t.Errorf("%s: got %q", path, got)
		}
	}
}
