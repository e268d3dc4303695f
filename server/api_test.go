package server

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

const (
	smallBoard = `{"rows": ["03", "10"], "launch": "11000100"}`
	corners    = `[".####", "#####", "#####", "#####", "####."]`
	cornerText = `".####\n#####\n#####\n#####\n####."`
)

func pastTheCap(least int) string {
	return fmt.Sprintf(`{"output": "-1\n", "proven": true, "notes": ["-1 means more breaks than the cap, which is the contest's 6 unless max_breaks is set; it takes at least %d, and no_cap lifts the cap"]}`, least)
}

func TestAnswers(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, test := range []struct{ method, request, want string }{
		{"ScoreDarts", `{"game": "0S0S0S"}`, `{"score": 0}`},
		{"ScoreDarts", `{"game": "2D#3S*0T", "explain": true}`, `{"score": -2, "throws": [
			{"text": "2D#", "number": 2, "power": 2, "base": 4, "multipliers": [-1, 2], "points": -8},
			{"text": "3S*", "number": 3, "power": 1, "base": 3, "multipliers": [2], "points": 6},
			{"text": "0T", "number": 0, "power": 3, "base": 0, "points": 0}]}`},
		{"CountSheep", `{"n": 0, "explain": true}`, `{"insomnia": true}`},
		{"CountSheep", `{"big_n": "125000000000000000000"}`, `{"lastNumber": "9000000000000000000000"}`},
		{"CountSheep", `{"n": 1234567890, "explain": true}`,
			`{"lastNumber": "1234567890", "steps": [{"multiple": 1, "number": "1234567890", "newDigits": "0123456789"}]}`},
		{"FlipPancakes", `{"stack": "+"}`, `{"flipCount": 0}`},
		{"FlipPancakes", `{"stack": "--+-", "explain": true}`, `{"flipCount": 3, "flips": [2, 3, 4]}`},
		{"ConnectRegions", `{"rows": [".#."], "explain": true}`, `{"status": "SEARCH_STATUS_OPTIMAL", "breakCount": 1, "lowerBound": 1,
			"breaks": [{"row": 1, "col": 2}], "regionCount": 2, "regions": [{"ids": [1, 0, 2]}]}`},
		{"ConnectRegions", `{"rows": ["#"], "max_breaks": 0}`, `{"status": "SEARCH_STATUS_OPTIMAL", "breakCount": 0, "lowerBound": 0}`},
		{"ConnectRegions", `{"rows": ` + corners + `, "max_breaks": 6}`, `{"status": "SEARCH_STATUS_INFEASIBLE", "lowerBound": 7}`},
		{"SearchWalls", `{"rows": [".#....."]}`,
			`{"status": "SEARCH_STATUS_OPTIMAL", "breakCount": 1, "lowerBound": 1, "breaks": [{"row": 1, "col": 2}], "final": true}`},
		{"SolvePinball", `{"board": {"rows": ["1"], "launch": "1010"}, "time_limit": "0s"}`,
			`{"status": "SEARCH_STATUS_OPTIMAL", "escaped": 0, "upperBound": 0, "board": {"rows": ["/"], "launch": "1010"}}`},
		{"SearchPinball", `{"board": ` + smallBoard + `}`,
			`{"status": "SEARCH_STATUS_OPTIMAL", "escaped": 3, "upperBound": 3, "board": {"rows": ["./", "/."], "launch": "11000100"}, "final": true}`},
		{"SolveBatch", `{"cases": [{"pancakes": {"stack": "-"}}, {"darts": {"game": "1S2D3"}}, {"sheep": {"n": 1}}]}`, `{"results": [
			{"pancakes": {"flipCount": 1}},
			{"error": {"code": 3, "reason": "ERROR_REASON_MISSING_INPUT", "field": "game",
				"message": "game, character 6: found the end, expected S, D or T after a number from 0 to 10"}},
			{"sheep": {"lastNumber": "10"}}]}`},
		{"SolveText", `{"puzzle": "sheep", "text": "Sample Input\r\n2\r\n0\r\n1,692"}`,
			`{"output": "Case #1: INSOMNIA\nCase #2: 5076\n", "proven": true, "notes": ["line 1: skipped the title \"Sample Input\""]}`},
		{"SolveText", `{"puzzle": "walls", "text": ` + cornerText + `}`, pastTheCap(7)},
		{"SolveText", `{"puzzle": "walls", "text": ` + cornerText + `, "no_cap": true}`, `{"output": "7\n", "proven": true}`},
		{"SolveText", `{"puzzle": "walls", "text": ".#.", "max_breaks": 0}`, pastTheCap(1)},
		{"ParseText", `{"puzzle": "walls", "text": ". #"}`, `{"cases": [{"walls": {"rows": [".#"], "maxBreaks": 6}}]}`},
		{"GenerateInput", `{"puzzle": "sheep", "style": "edge", "seed": 3}`, `{"text": "1\n125\n"}`},
		{"GenerateInput", `{"puzzle": "sheep", "style": "edge", "seed": 13}`, `{"text": "1\n125\n", "notes": ["there are 10 edge cases, so seed 13 repeats seed 3"]}`},
		{"CheckOutput", `{"puzzle": "pancakes", "input": "2\n+\n+-", "output": "Case #1: 0\nCase #2: 1"}`, `{
			"verdict": "VERDICT_WRONG_ANSWER", "message": "case 2: wrong answer: found \"1\", expected \"2\"", "caseNumber": 2, "line": 2,
			"caseInput": "1\n+-\n", "expected": "Case #2: 2", "given": "Case #2: 1", "working": {"pancakes": {"flipCount": 2, "flips": [1, 2]}},
			"caseCount": 2, "wrongCases": [2], "workingText": "top first       +-\nflip the top 1  --\nflip the top 2  ++\n",
			"notes": ["this output does not tell the cause; puzzle stress runs the program on many inputs, and looks for the line at fault"]}`},
		{"CheckOutput", `{"puzzle": "sheep", "input": "1 0", "output": "case #1:  insomnia"}`, `{"verdict": "VERDICT_ACCEPTED", "message": "accepted: 1 case", "caseCount": 1}`},
		{"CheckOutput", `{"puzzle": "sheep", "input": "1 1", "output": "Case #1:  10", "exact": true, "verdict_only": true}`, `{
			"verdict": "VERDICT_MALFORMED_LINE", "message": "case 1: malformed line: found \"Case #1:  10\", expected \"Case #1: 10\"", "caseNumber": 1, "line": 1,
			"caseInput": "1\n1\n", "expected": "Case #1: 10", "given": "Case #1:  10", "caseCount": 1, "wrongCases": [1]}`},
	} {
		m := method(test.method)
		replies, err := invoke(testbed.Context(t), r.Client, m, fromJSON(t, m.Input(), test.request))
		if err != nil || !proto.Equal(replies[len(replies)-1], fromJSON(t, m.Output(), test.want)) {
			t.Errorf("%s %s: got %v, %v", test.method, test.request, replies, err)
		}
	}
}

func TestBadInputNamesItsFieldAndReason(t *testing.T) {
	t.Parallel()
	r := start(t)
	wild := `{"rows": ["???", "???", "???"], "launch": "111111111111"}`
	huge := `{"rows": [` + strings.Repeat(`"`+strings.Repeat(".", 257)+`",`, 256) + `"` + strings.Repeat(".", 257) + `"], "launch": "` + strings.Repeat("0", 4*257) + `"}`
	for _, test := range []struct{ method, request, field, reason string }{
		{"ScoreDarts", `{"game": "` + strings.Repeat(`\u001b`, 50_000) + `"}`, "game", "MALFORMED_INPUT"},
		{"CountSheep", `{}`, "n", "MISSING_INPUT"},
		{"CountSheep", `{"n": -1}`, "n", "OUT_OF_RANGE"},
		{"FlipPancakes", `{"stack": "` + strings.Repeat("+", 1_000_001) + `"}`, "stack", "INPUT_TOO_LARGE"},
		{"ConnectRegions", `{"rows": ["..", "."]}`, "rows[1]", "BAD_SHAPE"},
		{"ConnectRegions", `{"rows": ["."], "max_breaks": -1}`, "max_breaks", "OUT_OF_RANGE"},
		{"SearchWalls", `{"rows": ["."], "time_limit": "-1s"}`, "time_limit", "OUT_OF_RANGE"},
		{"SearchWalls", `{}`, "rows", "MISSING_INPUT"},
		{"SolvePinball", `{}`, "board.rows", "MISSING_INPUT"},
		{"SearchPinball", `{"board": {"rows": ["0"], "launch": "0020"}}`, "board.launch", "MALFORMED_INPUT"},
		{"SimulatePinball", `{"board": ` + smallBoard + `, "from_tick": -1}`, "from_tick", "OUT_OF_RANGE"},
		{"SimulatePinball", `{"board": ` + smallBoard + `, "tick_interval": "3601s"}`, "tick_interval", "OUT_OF_RANGE"},
		{"SimulatePinball", `{"board": ` + smallBoard + `, "time_limit": "-1s"}`, "time_limit", "OUT_OF_RANGE"},
		{"SimulatePinball", `{"board": ` + wild + `, "from_tick": 1}`, "from_tick", "OUT_OF_RANGE"},
		{"SimulatePinball", `{"board": ` + smallBoard + `, "played_rows": ["..", ".."]}`, "played_rows", "MALFORMED_INPUT"},
		{"SimulatePinball", `{"board": ` + smallBoard + `, "played_rows": [".?", "/."]}`, "played_rows", "MALFORMED_INPUT"},
		{"SharePinball", `{"board": ` + huge + `}`, "board.rows", "INPUT_TOO_LARGE"},
		{"SharePinball", `{"board": ` + smallBoard + `, "tick_interval": "0s"}`, "tick_interval", "OUT_OF_RANGE"},
		{"SharePinball", `{"board": ` + smallBoard + `, "start_time": "1969-01-01T00:00:00Z"}`, "start_time", "OUT_OF_RANGE"},
		{"SharePinball", `{"board": ` + smallBoard + `, "played_rows": ["..", ".."]}`, "played_rows", "MALFORMED_INPUT"},
		{"SharePinball", `{"board": ` + smallBoard + `, "played_rows": [".?", "/."]}`, "played_rows", "MALFORMED_INPUT"},
		{"WatchPinball", `{"token": "AQABgNDq"}`, "token", "BAD_TOKEN"},
		{"SolveBatch", `{"cases": [` + strings.Repeat(`{},`, maxCases) + `{}]}`, "cases", "INPUT_TOO_LARGE"},
		{"SolveText", `{"puzzle": "` + strings.Repeat("x", 50_000) + `"}`, "puzzle", "UNKNOWN_NAME"},
		{"SolveText", `{"puzzle": "walls", "text": ".", "max_breaks": 1, "no_cap": true}`, "no_cap", "OUT_OF_RANGE"},
		{"ParseText", `{"puzzle": "walls", "text": "999999999"}`, "text", "INPUT_TOO_LARGE"},
		{"GetTests", `{}`, "puzzle", "UNKNOWN_NAME"},
		{"GetPackage", `{"puzzle": "darts", "format": "legacy"}`, "format", "UNKNOWN_NAME"},
		{"GetPackage", `{"puzzle": "../darts"}`, "puzzle", "UNKNOWN_NAME"},
		{"ValidateInput", `{"puzzle": "chess", "text": "1\n"}`, "puzzle", "UNKNOWN_NAME"},
		{"GetPuzzle", `{"puzzle": "chess"}`, "puzzle", "UNKNOWN_NAME"},
		{"GetPuzzle", `{"puzzle": "darts", "language": "../en"}`, "language", "UNKNOWN_NAME"},
		{"GetPuzzle", `{"puzzle": "darts", "language": "kok"}`, "language", "UNKNOWN_NAME"},
		{"GenerateInput", `{"puzzle": "walls", "style": "maze"}`, "style", "UNKNOWN_NAME"},
		{"GenerateInput", `{"puzzle": "sheep", "style": "extreme", "cases": 100000}`, "cases", "INPUT_TOO_LARGE"},
		{"CheckOutput", `{"puzzle": "sheep", "input": "2\n1", "output": "x"}`, "input", "BAD_SHAPE"},
	} {
		m := method(test.method)
		_, err := invoke(testbed.Context(t), r.Client, m, fromJSON(t, m.Input(), test.request))
		failure := status.Convert(err)
		var field, reason string
		for _, detail := range failure.Details() {
			switch detail := detail.(type) {
			case *errdetails.BadRequest:
				field = detail.GetFieldViolations()[0].GetField()
			case *errdetails.ErrorInfo:
				reason = detail.GetReason()
			}
		}
		if failure.Code() != codes.InvalidArgument || field != test.field || reason != "ERROR_REASON_"+test.reason ||
			proto.Size(failure.Proto()) > 1000 || strings.Contains(failure.Message(), "\x1b") {
			t.Errorf("%s %.80s: got %v, field %q and %s", test.method, test.request, err, field, reason)
		}
	}
}

func TestEveryMethodsCommentHoldsAWorkingRequest(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, m := range schema.Methods() {
		_, req := testbed.Example(t, m)
		if replies, err := invoke(testbed.Context(t), r.Client, m, req); err != nil || len(replies) == 0 || proto.Size(replies[0]) == 0 {
			t.Errorf("%s: got %v, %v", m.Name(), replies, err)
		}
	}
}

func TestEveryListedExampleIsSolved(t *testing.T) {
	t.Parallel()
	r := start(t)
	list, err := r.ListPuzzles(testbed.Context(t), &pb.ListPuzzlesRequest{})
	if err != nil || len(list.GetPuzzles()) == 0 {
		t.Fatal(list, err)
	}
	for _, p := range list.GetPuzzles() {
		if reply, err := r.SolveText(testbed.Context(t), &pb.SolveTextRequest{Puzzle: p.GetName(), Text: p.GetExample()}); err != nil || !reply.GetProven() {
			t.Errorf("%s: got %v, %v", p.GetName(), reply, err)
		}
	}
}

func TestReflectionServesCommentsAndLinkedTypes(t *testing.T) {
	t.Parallel()
	stream, err := reflectionpb.NewServerReflectionClient(start(t).Conn()).ServerReflectionInfo(testbed.Context(t))
	if err != nil {
		t.Fatal(err)
	}
	for symbol, want := range map[string]string{
		"puzzled.v1.DartsService": "Scores one game.", "grpc.health.v1.Health": "Check", "google.rpc.BadRequest": "FieldViolation",
	} {
		_ = stream.Send(&reflectionpb.ServerReflectionRequest{
			MessageRequest: &reflectionpb.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: symbol},
		})
		reply, err := stream.Recv()
		if files := reply.GetFileDescriptorResponse().GetFileDescriptorProto(); len(files) == 0 || !strings.Contains(string(files[0]), want) {
			t.Errorf("%s: no %q; %v", symbol, want, err)
		}
	}
}

func TestTheLargestInputsFitADefaultClient(t *testing.T) {
	t.Parallel()
	r := start(t)
	flips, err := r.FlipPancakes(testbed.Context(t), &pb.FlipPancakesRequest{Stack: strings.Repeat("+-", 500_000), Explain: true})
	if err != nil || len(flips.GetFlips()) != 1_000_000 {
		t.Errorf("pancakes: %v", err)
	}
	steps, err := r.CountSheep(testbed.Context(t), &pb.CountSheepRequest{Start: &pb.CountSheepRequest_BigN{BigN: "125" + strings.Repeat("0", 9997)}, Explain: true})
	if err != nil || len(steps.GetSteps()) != 72 {
		t.Errorf("sheep: %v", err)
	}
	if testing.Short() {
		return
	}
	for _, style := range []string{"checker", "knight"} {
		grid := testbed.Generate(t, &pb.GenerateInputRequest{Puzzle: "walls", Style: style, Size: new(int32(1000))}).GetWalls()
		grid.TimeLimit = seconds(0.1)
		if reply, err := r.ConnectRegions(testbed.Context(t), grid); err != nil || int(reply.GetBreakCount()) != len(reply.GetBreaks()) || reply.GetLowerBound() == 0 {
			t.Errorf("walls, %s: %v", style, err)
		}
	}
	everyCellWild := &pb.SimulatePinballRequest{Board: testbed.Board(t, 1, 1000, 1_000_000), TimeLimit: seconds(0.1)}
	for m, err := range r.SimulatePinball(testbed.Context(t), everyCellWild) {
		if err != nil || len(m.GetHeader().GetGivenRows()) != 1000 {
			t.Errorf("pinball: %v", err)
		}
		break
	}
}

func TestRepliesThatWouldNotFit(t *testing.T) {
	t.Parallel()
	r := start(t)
	tall := &pb.Case{Puzzle: &pb.Case_Pancakes{Pancakes: &pb.FlipPancakesRequest{Stack: strings.Repeat("+-", 500_000), Explain: true}}}
	req := &pb.SolveBatchRequest{Cases: []*pb.Case{tall, tall, {Puzzle: &pb.Case_Darts{Darts: aGame}}}}
	for len(req.Cases) < maxCases {
		req.Cases = append(req.Cases, &pb.Case{}) // errors, which must fit too
	}
	reply, err := pb.NewBatchServiceClient(r.Conn()).SolveBatch(testbed.Context(t), req)
	if err != nil {
		t.Fatal(err)
	}
	if got := reply.GetResults(); got[0].GetPancakes() == nil || got[2].GetDarts().GetScore() != 37 ||
		got[1].GetError().GetReason() != pb.ErrorReason_ERROR_REASON_REPLY_TOO_LARGE {
		t.Errorf("got %v and %v", got[1].GetError(), got[2])
	}
	_, err = r.ParseText(testbed.Context(t), &pb.ParseTextRequest{Puzzle: "pancakes", Text: "5\n" + strings.Repeat(strings.Repeat("+", 1e6)+"\n", 5)})
	wantFailure(t, err, codes.ResourceExhausted, "REPLY_TOO_LARGE")
}
