package catalog

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
)

var (
	sheepResults = []*pb.CaseResult{
		{Result: &pb.CaseResult_Sheep{Sheep: &pb.CountSheepResponse{Outcome: &pb.CountSheepResponse_LastNumber{LastNumber: "10"}}}},
		{Result: &pb.CaseResult_Sheep{Sheep: &pb.CountSheepResponse{Outcome: &pb.CountSheepResponse_Insomnia{Insomnia: true}}}},
	}
	dartsResults = []*pb.CaseResult{
		{Result: &pb.CaseResult_Darts{Darts: &pb.ScoreDartsResponse{Score: new(int32(37))}}},
		{Result: &pb.CaseResult_Darts{Darts: &pb.ScoreDartsResponse{Score: new(int32(-4))}}},
	}
	uncapped = []*pb.Case{{Puzzle: &pb.Case_Walls{Walls: &pb.ConnectRegionsRequest{}}}}
	unproven = []*pb.CaseResult{{Result: &pb.CaseResult_Walls{Walls: &pb.ConnectRegionsResponse{
		Status: pb.SearchStatus_SEARCH_STATUS_FEASIBLE, BreakCount: new(int32(9)), LowerBound: new(int32(7)),
	}}}}
)

func TestCheckInTheStrictForm(t *testing.T) {
	results := map[string][]*pb.CaseResult{"sheep": sheepResults, "darts": dartsResults, "walls": unproven}
	for _, test := range []struct{ puzzle, output, verdict, message string }{
		{"sheep", "Case #1: 10\nCase #2: INSOMNIA\n", "ACCEPTED", "accepted: 2 cases"},
		{"sheep", "\ufeffCase #1: 10 \t\r\nCase #2: INSOMNIA\r\r\n\n", "ACCEPTED", ""},
		{"sheep", "Case #1: 11\nCase #2: 0", "WRONG_ANSWER", `case 1: wrong answer: found "11", expected "10"`},
		{"sheep", "Case #1: INSOMNIA\nCase #2: INSOMNIA", "WRONG_ANSWER", "case 1"},
		{"sheep", "Case #1: 10\nCase #2: 0", "WRONG_ANSWER", "case 2"},
		{"sheep", "", "MISSING_CASE", "case 1: missing: the output has 0 lines for 2 cases"},
		{"sheep", "Case #1: 10", "MISSING_CASE", "case 2"},
		{"sheep", "Case #2: INSOMNIA", "MISSING_CASE", "case 1: missing: line 1 answers case 2"},
		{"sheep", "Case #1: 10\nCase #2: INSOMNIA\ndone\x1b", "EXTRA_LINE", `extra line "done\x1b" after the last case`},
		{"sheep", "n=1\nCase #1: 10\nn=0\nCase #2: INSOMNIA", "EXTRA_LINE", `extra line "n=1" before it`},
		{"sheep", "Case #1: 10\n\n\nCase #2: INSOMNIA", "EXTRA_LINE", "blank line"},
		{"sheep", "Case #0: 10\nCase #1: INSOMNIA", "WRONG_CASE_NUMBER", "counted from 0"},
		{"sheep", "Case #1: 10\nCase #1: INSOMNIA", "WRONG_CASE_NUMBER", "expected 2"},
		{"sheep", "case #1: 10\ncase #2: INSOMNIA", "MISSPELT_WORD", `found "case"`},
		{"sheep", "Case #1: 10\nCase #2: INSOMNIAC", "MISSPELT_WORD", `found "INSOMNIAC", expected "INSOMNIA"`},
		{"sheep", "Case #1:10\nCase #2: INSOMNIA", "MALFORMED_LINE", `expected "Case #1: 10"`},
		{"sheep", "Case #1: 010\nCase #2: INSOMNIA", "MALFORMED_LINE", ""},
		{"sheep", "10\nINSOMNIA", "MALFORMED_LINE", ""},
		{"darts", "37\n-4", "ACCEPTED", ""},
		{"darts", "37\n4", "WRONG_ANSWER", "case 2"},
		{"darts", "-4", "MISSING_CASE", "case 1"},
		{"darts", "37.0\n-4", "MALFORMED_LINE", ""},
		{"walls", "9", "UNDECIDED", "best 9, at least 7"},
		{"walls", "8", "UNDECIDED", ""},
	} {
		got := named(test.puzzle).Check(uncapped, results[test.puzzle], test.output, contest.Strictness{Case: true, Space: true})
		if got.GetVerdict().String() != "VERDICT_"+test.verdict || !strings.Contains(got.GetMessage(), test.message) {
			t.Errorf("%s %q: got %v; want %s and %q", test.puzzle, test.output, got, test.verdict, test.message)
		}
	}
}

func TestCheckComparesWords(t *testing.T) {
	results := map[string][]*pb.CaseResult{"sheep": sheepResults, "darts": dartsResults}
	for _, test := range []struct {
		puzzle, output string
		strict         contest.Strictness
		want           string // the verdict, the line and the wrong cases
	}{
		{"sheep", "\n case  #1:\t10\n\nCASE #2:\ninsomnia", contest.Strictness{}, "ACCEPTED 0 []"},
		{"sheep", "Case #1: 10 Case #2: INSOMNIA", contest.Strictness{}, "ACCEPTED 0 []"},
		{"sheep", "Case #1:  10\nCase #2: INSOMNIA", contest.Strictness{Case: true}, "ACCEPTED 0 []"},
		{"sheep", "Case #1:  10\nCase #2: INSOMNIA", contest.Strictness{Space: true}, "MALFORMED_LINE 1 [1]"},
		{"sheep", "Case #1: 10\ncase #2: insomnia", contest.Strictness{Space: true}, "ACCEPTED 0 []"},
		{"sheep", "Case #1: 10\nCase #2: insomnia", contest.Strictness{Case: true}, "MISSPELT_WORD 2 [2]"},
		{"sheep", "Case #1: 10\nCase #2: IN\u017fOMNIA", contest.Strictness{}, "MISSPELT_WORD 2 [2]"},
		{"sheep", "\n\nCase #1:  11\nCase #2: 0", contest.Strictness{}, "WRONG_ANSWER 3 [1 2]"},
		{"sheep", "Case #1:10\nCase #2: INSOMNIA", contest.Strictness{}, "MALFORMED_LINE 1 [1]"},
		{"sheep", "Case #1: 10 sheep\nCase #2: INSOMNIA", contest.Strictness{}, "MALFORMED_LINE 1 [1]"},
		{"sheep", "Case #1:\nCase #2: INSOMNIA", contest.Strictness{}, "MALFORMED_LINE 1 [1]"},
		{"sheep", "Case #2: INSOMNIA", contest.Strictness{}, "MISSING_CASE 1 [1]"},
		{"sheep", "n=1\nCase #1: 10\nn=0\nCase #2: 5", contest.Strictness{}, "EXTRA_LINE 1 [2]"},
		{"sheep", "Case #0: 10\nCase #1: INSOMNIA", contest.Strictness{}, "WRONG_CASE_NUMBER 1 []"},
		{"sheep", "Case #0: 10\nCase #1: 5", contest.Strictness{}, "WRONG_CASE_NUMBER 1 [2]"},
		{"sheep", "Case #0: 10", contest.Strictness{}, "WRONG_CASE_NUMBER 1 [2]"},
		{"sheep", "Case #1: 10\nCase #1: INSOMNIA", contest.Strictness{}, "WRONG_CASE_NUMBER 2 []"},
		{"sheep", "Case #2: 10\nCase #3: INSOMNIA", contest.Strictness{}, "WRONG_CASE_NUMBER 1 []"},
		{"sheep", "Case #2: INSOMNIA\nCase #1: 10", contest.Strictness{}, "WRONG_CASE_NUMBER 1 []"},
		{"darts", "-4", contest.Strictness{}, "MISSING_CASE 1 [1]"},
		{"darts", "2 37 -4", contest.Strictness{}, "EXTRA_LINE 1 []"},
		{"darts", " 37 -4 ", contest.Strictness{}, "ACCEPTED 0 []"},
		{"darts", "37 -4 0", contest.Strictness{}, "EXTRA_LINE 1 []"},
		{"darts", "37.0\n4", contest.Strictness{}, "MALFORMED_LINE 1 [1 2]"},
	} {
		got := named(test.puzzle).Check(nil, results[test.puzzle], test.output, test.strict)
		if fmt.Sprint(got.GetVerdict(), got.GetLine(), got.GetWrongCases()) != "VERDICT_"+test.want || got.GetCaseCount() != 2 {
			t.Errorf("%q, %+v: got %v; want %s", test.output, test.strict, got, test.want)
		}
	}
}

func TestAnyWrongCaseCanBeAskedFor(t *testing.T) {
	results := map[string][]*pb.CaseResult{"sheep": sheepResults, "darts": dartsResults}
	for _, test := range []struct{ puzzle, output, given, message string }{
		{"sheep", "Case #1: 9\nn=0\nCase #2: 0", "Case #2: 0", `case 2: wrong answer: found "0", expected "INSOMNIA"`},
		{"sheep", "Case #0: 9\nCase #1: 0", "Case #1: 0", `case 2: wrong answer: found "0"`},
		{"sheep", "Case 1: 10\nCase 2: 0", "Case 2: 0", "case 2: malformed line"},
		{"sheep", "10\n0", "0", "case 2: malformed line"},
		{"sheep", "Case #1: 9", "", "case 2: missing"},
		{"sheep", "Case #1: 9\nCase #2: INSOMNIA", "Case #1: 9", "case 1: wrong answer"},
		{"darts", "1 2", "2", `case 2: wrong answer: found "2", expected "-4"`},
		{"darts", "x", "", "case 2: missing"},
	} {
		got := named(test.puzzle).CheckCase(nil, results[test.puzzle], test.output, contest.Strictness{}, 2)
		if got.GetGiven() != test.given || !strings.HasPrefix(got.GetMessage(), test.message) {
			t.Errorf("%q: got %v; want %q and %q", test.output, got, test.given, test.message)
		}
	}
}

func TestAnAnswerOutsideTheBoundsIsWrong(t *testing.T) {
	capped := []*pb.Case{{Puzzle: &pb.Case_Walls{Walls: &pb.ConnectRegionsRequest{MaxBreaks: new(int32(9))}}}}
	noWitness := []*pb.CaseResult{{Result: &pb.CaseResult_Walls{Walls: &pb.ConnectRegionsResponse{
		Status: pb.SearchStatus_SEARCH_STATUS_UNDECIDED, LowerBound: new(int32(7)),
	}}}}
	balls := []*pb.CaseResult{{Result: &pb.CaseResult_Pinball{Pinball: &pb.SolvePinballResponse{
		Status: pb.SearchStatus_SEARCH_STATUS_FEASIBLE, Escaped: new(int32(7)), UpperBound: new(int32(9)),
	}}}}
	for _, test := range []struct {
		puzzle    string
		results   []*pb.CaseResult
		undecided string
	}{{"walls", unproven, "7 8 9 "}, {"walls", noWitness, "-1 7 8 9 "}, {"pinball", balls, "7 8 9 "}} {
		undecided := ""
		for _, output := range []string{"", "x", "-1", "6", "7", "8", "9", "10", "8 8", "99999999999999999999"} {
			switch named(test.puzzle).Check(capped, test.results, output, contest.Strictness{}).GetVerdict() {
			case pb.Verdict_VERDICT_UNDECIDED:
				undecided += output + " "
			case pb.Verdict_VERDICT_ACCEPTED:
				t.Errorf("%s: %q is accepted with no proof", test.puzzle, output)
			}
		}
		if undecided != test.undecided {
			t.Errorf("%s: %q are undecided, want %q", test.puzzle, undecided, test.undecided)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("Case #1: 10\r\nCase #2: INSOMNIA ")
	f.Add("Case #0:\n\n\xff")
	f.Fuzz(func(t *testing.T, output string) {
		got := named("sheep").Check(nil, sheepResults, output, contest.Strictness{})
		words := strings.Join(strings.Fields(strings.TrimPrefix(output, "\ufeff")), " ")
		const right = "Case #1: 10 Case #2: INSOMNIA"
		if (got.GetVerdict() == pb.Verdict_VERDICT_ACCEPTED) != (len(words) == len(right) && strings.EqualFold(words, right)) {
			t.Errorf("got %v", got)
		}
		if !utf8.ValidString(got.GetGiven()+got.GetMessage()) || strings.ContainsAny(got.GetMessage(), "\x1b\r\n") {
			t.Errorf("unsafe: %v", got)
		}
	})
}
