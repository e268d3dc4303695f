package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/share"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

func TestEveryReplyWithAStatusHasAStopReason(t *testing.T) {
	t.Parallel()
	var check func(m protoreflect.MessageDescriptor)
	check = func(m protoreflect.MessageDescriptor) {
		for i := range m.Fields().Len() {
			if field := m.Fields().Get(i); field.Message() != nil {
				check(field.Message())
			} else if field.Enum() != nil && field.Enum().Name() == "SearchStatus" && m.Fields().ByName("stop_reason") == nil {
				t.Errorf("%s has none", m.Name())
			}
		}
	}
	for _, m := range schema.Methods() {
		check(m.Output())
	}
}

func TestEachWayToSearchSaysWhyItStopped(t *testing.T) {
	t.Parallel()
	rows := testbed.HardWalls(t).GetRows()
	grid, text, board := `["`+strings.Join(rows, `", "`)+`"]`, strings.Join(rows, `\n`), protojson.Format(testbed.HardBoard(t, 100))
	for want, limit := range map[string]func(*Config){
		"STOP_REASON_TIME_LIMIT":   func(c *Config) { c.Limits.MaxTimeLimit = time.Millisecond },
		"STOP_REASON_MEMORY_LIMIT": func(c *Config) { c.Limits.SearchMemory = 1 },
	} {
		r := start(t, limit)
		for name, request := range map[string]string{
			"ConnectRegions":  `{"rows": ` + grid + `}`,
			"SearchWalls":     `{"rows": ` + grid + `}`,
			"DigMap":          `{"text": "` + text + `"}`,
			"SolvePinball":    `{"board": ` + board + `}`,
			"SearchPinball":   `{"board": ` + board + `}`,
			"SimulatePinball": `{"board": ` + board + `}`,
			"SharePinball":    `{"board": ` + board + `}`,
			"SolveBatch":      `{"cases": [{"walls": {"rows": ` + grid + `}}]}`,
			"SolveText":       `{"puzzle": "walls", "no_cap": true, "text": "` + text + `"}`,
			"CheckOutput":     `{"puzzle": "walls", "no_cap": true, "verdict_only": true, "input": "` + text + `"}`,
		} {
			m := method(name)
			replies, err := invoke(testbed.Context(t), r.Client, m, fromJSON(t, m.Input(), request))
			if got := fmt.Sprint(replies); err != nil || strings.Count(got, want) != 1 || strings.Count(got, "STOP_REASON") != 1 {
				t.Errorf("%s: got %v, and %s %d times", name, err, want, strings.Count(got, want))
			}
		}
	}
}

func TestASearchSaysThatItMadeRoomOrWasDrained(t *testing.T) {
	t.Parallel()
	r := start(t, func(c *Config) { c.Limits.PoolMemory, c.Limits.SearchMemory = 80<<20, 40<<20 })
	first, second := r.occupy(testbed.Context(t), running), r.occupy(testbed.Context(t), running)
	other := testbed.HardWalls(t)
	other.TimeLimit = seconds(3600)
	newcomer, ctx := r.dialAsAnother(), testbed.Context(t)
	go newcomer.ConnectRegions(ctx, other) //nolint:errcheck // only its coming matters
	if got := testbed.Receive(t, "the newer search", second); got.reply.GetStopReason() != pb.StopReason_STOP_REASON_MADE_ROOM {
		t.Errorf("got %v, %v", got.reply.GetStopReason(), got.err)
	}
	r.server.Shutdown()
	if got := testbed.Receive(t, "the older search", first); got.reply.GetStopReason() != pb.StopReason_STOP_REASON_DRAINING {
		t.Errorf("got %v, %v", got.reply.GetStopReason(), got.err)
	}
}

func TestASearchThatOtherCallersLeftShortOfMemorySaysThatItMadeRoom(t *testing.T) {
	t.Parallel()
	r := start(t, func(c *Config) { c.Limits.PoolMemory, c.Limits.SearchMemory = 52<<20, 40<<20 })
	r.occupy(testbed.Context(t), running)
	cave := testbed.Generate(t, &pb.GenerateInputRequest{Puzzle: "walls", Style: "cave", Size: new(int32(600))}).GetWalls()
	large := &pb.ConnectRegionsRequest{Rows: cave.GetRows(), Diagonal: true, TimeLimit: seconds(20)}
	if reply, err := r.dialAsAnother().ConnectRegions(testbed.Context(t), large); reply.GetStopReason() != pb.StopReason_STOP_REASON_MADE_ROOM {
		t.Errorf("got %v, %v", reply.GetStopReason(), err)
	}
}

// With no time at all, none of these would be proven.
func TestATimeLimitOfZeroIsTheDefault(t *testing.T) {
	t.Parallel()
	r := start(t)
	rows := testbed.Generate(t, &pb.GenerateInputRequest{Puzzle: "walls", Style: "cave", Size: new(int32(100))}).GetWalls().GetRows()
	grid, text, board := `["`+strings.Join(rows, `", "`)+`"]`, strings.Join(rows, `\n`), protojson.Format(testbed.Board(t, 1, 11, 8))
	for name, request := range map[string]string{
		"ConnectRegions":  `"rows": ` + grid,
		"DigMap":          `"text": "` + text + `"`,
		"SimulatePinball": `"board": ` + board,
		"SolveBatch":      `"cases": [{"walls": {"time_limit": "0s", "rows": ` + grid + `}}]`,
		"SolveText":       `"puzzle": "walls", "no_cap": true, "text": "` + text + `"`,
	} {
		m := method(name)
		replies, err := invoke(testbed.Context(t), r.Client, m, fromJSON(t, m.Input(), `{"time_limit": "0s", `+request+`}`))
		if err != nil || strings.Contains(fmt.Sprint(replies), "STOP_REASON") {
			t.Errorf("%s: got %.200v, %v", name, fmt.Sprint(replies), err)
		}
	}
	batch := &pb.SolveBatchRequest{Cases: []*pb.Case{{Puzzle: &pb.Case_Walls{Walls: &pb.ConnectRegionsRequest{Rows: rows}}}}, TimeLimit: seconds(0)}
	if reply, err := r.SolveBatch(testbed.Context(t), batch); err != nil || reply.GetResults()[0].GetWalls().GetStatus() != pb.SearchStatus_SEARCH_STATUS_OPTIMAL {
		t.Errorf("through the SDK: %v", err)
	}
}

func TestATimeLimitStopsNoCaseThatIsNoSearch(t *testing.T) {
	t.Parallel()
	r := start(t, func(c *Config) { c.Limits.MaxTimeLimit = time.Nanosecond })
	text := "100\n" + strings.Repeat("125"+strings.Repeat("0", 9997)+"\n", 100)
	solved, err := r.SolveText(testbed.Context(t), &pb.SolveTextRequest{Puzzle: "sheep", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	if checked, err := r.CheckOutput(testbed.Context(t), &pb.CheckOutputRequest{Puzzle: "sheep", Input: text, Output: solved.GetOutput()}); checked.GetVerdict() != pb.Verdict_VERDICT_ACCEPTED {
		t.Errorf("got %v, %v", checked.GetMessage(), err)
	}
}

func TestRepliesSayWhatTheCapDidAndWhatWasLeftOut(t *testing.T) {
	t.Parallel()
	r, ctx := start(t), testbed.Context(t)
	const far = ".#########."
	if solved, err := r.SolveText(ctx, &pb.SolveTextRequest{Puzzle: "walls", Text: far}); solved.GetOutput() != "-1\n" || !strings.Contains(fmt.Sprint(solved.GetNotes()), "no_cap") {
		t.Errorf("got %v, %v", solved, err)
	}
	for _, test := range []struct {
		puzzle, input, output string
		want                  []string
	}{
		{"walls", ".#.", "0", nil},
		{"pancakes", "1\n" + strings.Repeat("+-", 50_000), "Case #1: 7", []string{"working_text"}},
		{"sheep", "8 1 2 3 4 5 6 7 99999999999", "Case #1: 0 Case #2: 0 Case #3: 0 Case #4: 0 Case #5: 0 Case #6: 0 Case #7: 0 Case #8: 0", nil},
		{"sheep", "8 99999999999 1 2 3 4 5 6 7", "Case #1: 0 Case #2: 0 Case #3: 0 Case #4: 0 Case #5: 0 Case #6: 0 Case #7: 0 Case #8: 0", []string{"likely_cause"}},
	} {
		checked, err := r.CheckOutput(ctx, &pb.CheckOutputRequest{Puzzle: test.puzzle, Input: test.input, Output: test.output})
		if err != nil || !slices.Equal(checked.GetLeftOut(), test.want) || strings.Count(fmt.Sprint(checked.GetNotes()), "left out") != len(test.want) {
			t.Errorf("%.20q: got %v and %v, %v", test.input, checked.GetLeftOut(), checked.GetNotes(), err)
		}
	}
	checker := testbed.Generate(t, &pb.GenerateInputRequest{Puzzle: "walls", Style: "checker", Size: new(int32(1000))}).GetWalls().GetRows()
	wide := strings.NewReplacer("#", "█", ".", "░").Replace(strings.Join(checker, "\n"))
	dug, err := r.DigMap(ctx, &pb.DigMapRequest{Text: wide, Wall: "█", TimeLimit: seconds(1e-9)})
	if err != nil || dug.GetBreaks() != nil || !slices.Equal(dug.GetLeftOut(), []string{"breaks"}) {
		t.Errorf("got %d breaks and %v, %v", len(dug.GetBreaks()), dug.GetLeftOut(), err)
	}
}

// Whatever number is given for a grid, some mistake is likely to match it.
func TestACauseTakesMoreThanChance(t *testing.T) {
	t.Parallel()
	r, ctx := start(t), testbed.Context(t)
	cause := func(puzzle, input, output string) string {
		checked, err := r.CheckOutput(ctx, &pb.CheckOutputRequest{Puzzle: puzzle, Input: input, Output: output})
		if advised := strings.Contains(fmt.Sprint(checked.GetNotes()), "puzzle stress"); err != nil || advised != (checked.GetLikelyCause() == "") {
			t.Errorf("%q: got %v, %v", input, checked, err)
		}
		return checked.GetLikelyCause()
	}
	for _, test := range []struct{ puzzle, input, output, want string }{
		{"pinball", "2\n00\n00\n10000001", "2", ""},
		{"walls", "#.#\n.#.\n#.#", "3", ""},
		{"darts", strings.Repeat("10S1S1S\n", 9), strings.Repeat("2\n", 9), ""},
		{"darts", "10S1S0S 10S2S0S 10S3S0S 10S4S0S 10S5S0S 10S6S0S 10S7S0S", "1 2 3 4 5 6 7", ""},
		{"darts", "10S1S0S 10S2S0S 10S3S0S 10S4S0S 10S5S0S 10S6S0S 10S7S0S 10S8S0S", "1 2 3 4 5 6 7 8", "The answers are those of a program that reads 10 as two digits."},
	} {
		if got := cause(test.puzzle, strings.ReplaceAll(test.input, " ", "\n"), test.output); got != test.want {
			t.Errorf("%q: got %q, want %q", test.input, got, test.want)
		}
	}
}

func TestAWatchClaimsNothingOnATokensWord(t *testing.T) {
	t.Parallel()
	r := start(t)
	// header shares a board with its wildcards left empty, edits the token's bound, and watches.
	header := func(board *pb.Board, bound func(escaped int) int) (*pb.GameHeader, int) {
		played := strings.Split(strings.ReplaceAll(strings.Join(board.GetRows(), "\n"), "?", "."), "\n")
		shared, err := r.SharePinball(testbed.Context(t), &pb.SharePinballRequest{Board: board, PlayedRows: played})
		game, parseErr := share.Parse(shared.GetToken())
		if err != nil || parseErr != nil || shared.GetEscaped() == shared.GetUpperBound() {
			t.Fatal(shared, err, parseErr)
		}
		game.UpperBound = bound(int(shared.GetEscaped()))
		for m, err := range r.WatchPinball(testbed.Context(t), &pb.WatchPinballRequest{Token: game.Token()}) {
			if err != nil {
				t.Fatal(err)
			}
			return m.GetHeader(), int(shared.GetUpperBound())
		}
		return nil, 0
	}
	small, large := &pb.Board{Rows: []string{".?", "/."}, Launch: "11000100"}, testbed.Board(t, 1, 12, 30)
	for _, board := range []*pb.Board{small, large} {
		for _, bound := range []func(int) int{func(escaped int) int { return escaped }, func(int) int { return 0 }} {
			got, best := header(board, bound)
			if got.GetStatus() != pb.SearchStatus_SEARCH_STATUS_FEASIBLE || int(got.GetUpperBound()) < best || board == small && got.GetUpperBound() != 3 {
				t.Errorf("where %d can escape: got %v and a bound of %d", best, got.GetStatus(), got.GetUpperBound())
			}
		}
	}
	_, best := header(large, func(int) int { return 0 })
	if got, _ := header(large, func(int) int { return best }); int(got.GetClaimedBound()) != best {
		t.Errorf("an honest token's bound of %d came as %v", best, got.ClaimedBound)
	}
}
