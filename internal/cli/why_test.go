package cli_test

import (
	"iter"
	"slices"
	"strings"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/dev/learner"
	"github.com/puzzled/puzzled/internal/dev/puzzletest"
	"github.com/puzzled/puzzled/internal/feature"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// A whole hunt starts hundreds of processes, so the transcripts make few. These tests call
// the learner's other bugs within the process.

// smallCases yields the edge cases, and some random ones on which the learner is quick.
func smallCases(t *testing.T, p *puzzle.Puzzle) iter.Seq[*pb.Case] {
	t.Helper()
	_, edges := puzzletest.Generate(t, p, `{"style":"edge"}`, uint64(len(p.Generator.Edges)))
	_, random := puzzletest.Generate(t, p, map[string]string{"darts": `{}`, "walls": `{"size":4}`, "pinball": `{"size":3}`}[p.Name], 60)
	return slices.Values(slices.DeleteFunc(slices.Concat(edges, random), func(c *pb.Case) bool { return p.Diagnosis.Disputed != nil && p.Diagnosis.Disputed(c) }))
}

func answerOf(p *puzzle.Puzzle, bug string, c *pb.Case) string {
	var out strings.Builder
	learner.Act(p.Name, bug, strings.NewReader(p.Input(c)), &out)
	return out.String()
}

func TestAKnownMistakeMatchesTheLearnersBug(t *testing.T) {
	for _, test := range []struct{ puzzle, bug, cause string }{
		{"darts", "star", "lets a * double its own throw but not the one before"},
		{"walls", "diagonal", "joins cells that touch only at a corner"},
		{"walls", "up", ""},
		{"pinball", "swap", `swaps the mirrors / and \`},
		{"pinball", "trade", "destroys balls that only trade cells"},
		{"pinball", "empty", "never leaves a wildcard empty"},
	} {
		p, _ := catalog.Named(test.puzzle)
		suspects := p.Suspects()
		for c := range smallCases(t, p) {
			suspects.Observe(t.Context(), []*pb.Case{c}, answerOf(p, test.bug, c), nil)
		}
		if got := strings.Join(suspects.Left(), ", or "); got != test.cause {
			t.Errorf("%s %s: got %q, want %q", test.puzzle, test.bug, got, test.cause)
		}
	}
}

func TestAFeatureHoldsJustWhereTheLearnerFails(t *testing.T) {
	for _, test := range []struct{ puzzle, bug, says string }{
		{"walls", "up", "the answer would differ if no step led up"},
		{"pinball", "empty", "a wildcard must be left empty"},
	} {
		p, _ := catalog.Named(test.puzzle)
		failures := 0
		for c := range smallCases(t, p) {
			features := p.Diagnosis.Describe(c)
			holds := features[slices.IndexFunc(features, func(f feature.Feature) bool { return f.Says == test.says })].Value
			if fails := answerOf(p, test.bug, c) != answerOf(p, "", c); fails != (holds == 1) {
				t.Errorf("%s %s: on %q, failing is %v", test.puzzle, test.bug, p.Input(c), fails)
			}
			failures += holds
		}
		if failures == 0 {
			t.Errorf("%s %s: it never failed", test.puzzle, test.bug)
		}
	}
}
