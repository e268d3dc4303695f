package server

import (
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// testSeeds are the sets that are tried, by the name of their digest.
var testSeeds = map[string]*uint64{"tests": nil, "tests-seed-0": new(uint64(0)), "tests-seed-max": new(uint64(math.MaxUint64))}

func eachTestSet(t *testing.T, check func(t *testing.T, r *rig, p *puzzle.Puzzle, tests []*pb.Test)) {
	r := start(t)
	for _, p := range catalog.Puzzles {
		for name, seed := range testSeeds {
			t.Run(p.Name+"/"+name, func(t *testing.T) { check(t, r, p, testSet(t, r, p, seed)) })
		}
	}
}

func testSet(t *testing.T, r *rig, p *puzzle.Puzzle, seed *uint64) []*pb.Test {
	t.Helper()
	reply, err := r.GetTests(testbed.Context(t), &pb.GetTestsRequest{Puzzle: p.Name, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return reply.GetTests()
}

// Judges keep these tests and the verdicts that they gave, so a golden digest never changes.
func TestGoldenTestSets(t *testing.T) {
	t.Parallel()
	eachTestSet(t, func(t *testing.T, _ *rig, p *puzzle.Puzzle, tests []*pb.Test) {
		digest := sha256.New()
		for _, test := range tests {
			fmt.Fprintf(digest, "%q %v %q %q\n", test.GetName(), test.GetSample(), test.GetInput(), test.GetOutput())
		}
		want, _ := os.ReadFile(testbed.Root("internal", "puzzle", p.Name, "testdata", path.Base(t.Name())+".sha256"))
		if got := fmt.Sprintf("%x\n", digest.Sum(nil)); got != string(want) {
			t.Errorf("got the digest %s", got)
		}
	})
}

// Only a test that is alone of its kind, such as N = 0, may be in two sets.
func TestASeededSetIsItsOwn(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, p := range catalog.Puzzles {
		samples, own := len(p.Posing.Statement.Samples), testSet(t, r, p, new(uint64(1)))
		for _, seed := range []*uint64{nil, new(uint64(2))} {
			other, inputs, answers := testSet(t, r, p, seed), 0, 0
			for i, test := range own[samples:] {
				if slices.ContainsFunc(other, func(o *pb.Test) bool { return o.GetInput() == test.GetInput() }) {
					inputs++
				}
				if other[samples+i].GetOutput() == test.GetOutput() {
					answers++
				}
				if want := fmt.Sprintf("%03d-secret", i+1); test.GetName() != want {
					t.Errorf("%s: got the name %s, want %s", p.Name, test.GetName(), want)
				}
			}
			if secret := len(own) - samples; 4*inputs > secret || 2*answers > secret {
				t.Errorf("%s: of %d tests, %d are in another set, and %d have the answer of its test in that place", p.Name, secret, inputs, answers)
			}
		}
	}
}

func TestEveryTestIsValidAndRightAndSaysWhyItIsThere(t *testing.T) {
	t.Parallel()
	fileName := regexp.MustCompile(`^[a-z0-9][a-z0-9-]+$`)
	eachTestSet(t, func(t *testing.T, r *rig, p *puzzle.Puzzle, tests []*pb.Test) {
		seen, outputs := map[string]bool{}, map[string]int{}
		for i, test := range tests {
			if seen[test.GetName()] || seen[test.GetInput()] || !fileName.MatchString(test.GetName()) || !strings.HasPrefix(test.GetPurpose(), "Catches ") ||
				test.GetSample() != (i < len(p.Posing.Statement.Samples)) {
				t.Errorf("test %d: got %v", i, test)
			}
			seen[test.GetName()], seen[test.GetInput()] = true, true
			outputs[test.GetOutput()]++
			if verdict, err := r.ValidateInput(testbed.Context(t), &pb.ValidateInputRequest{Puzzle: p.Name, Text: test.GetInput()}); !verdict.GetValid() {
				t.Errorf("%s: got %v, %v", test.GetName(), verdict, err)
			}
			verdict, err := r.CheckOutput(testbed.Context(t), &pb.CheckOutputRequest{Puzzle: p.Name, Input: test.GetInput(), Output: test.GetOutput(), Exact: true})
			if verdict.GetVerdict() != pb.Verdict_VERDICT_ACCEPTED {
				t.Errorf("%s: got %v, %v", test.GetName(), verdict, err)
			}
		}
		for output, count := range outputs {
			if 5*count > len(tests) {
				t.Errorf("%d of %d tests have the answer %q", count, len(tests), output)
			}
		}
	})
}

func TestTheTestSetsReachEveryLimit(t *testing.T) {
	t.Parallel()
	eachTestSet(t, func(t *testing.T, _ *rig, p *puzzle.Puzzle, tests []*pb.Test) {
		values := make([][]int, len(p.Posing.Limits))
		for _, test := range tests {
			doc, _ := p.Read(test.GetInput(), contest.Options{})
			values[0] = append(values[0], len(doc.Cases))
			for i, limit := range p.Posing.Limits {
				for j := 0; j < len(doc.Cases) && limit.Of != nil; j++ {
					values[i] = append(values[i], limit.Of(doc.Cases[j]))
				}
			}
		}
		for i, limit := range p.Posing.Limits {
			if values[i] != nil && (slices.Min(values[i]) != limit.Min || slices.Max(values[i]) != limit.Max) {
				t.Errorf("%s goes from %d to %d", limit.Name, slices.Min(values[i]), slices.Max(values[i]))
			}
		}
	})
}

// What is left of a mistake with a parameter is the values for which it is no mistake.
func TestTheTestSetsFailEveryKnownMistake(t *testing.T) {
	t.Parallel()
	harmless := map[string][]string{
		"walls": {"caps the breaks at 6"},
		"pinball": {
			"stops the game after between 167 and 200 ticks",
			"stops the game after between 83 and 200 ticks, and counts the balls that are left as escaped",
		},
	}
	eachTestSet(t, func(t *testing.T, _ *rig, p *puzzle.Puzzle, tests []*pb.Test) {
		suspects := p.Suspects()
		for _, test := range tests {
			doc, _ := p.Read(test.GetInput(), contest.Options{})
			suspects.Observe(t.Context(), doc.Cases, test.GetOutput(), nil)
		}
		if got := suspects.Left(); !slices.Equal(got, harmless[p.Name]) {
			t.Errorf("these pass: %q", got)
		}
	})
}

func TestValidationWantsTheExactFormAndTheContestsLimits(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, test := range []struct{ puzzle, text, message, limit string }{
		{"darts", "10T*10T*10T*\n", "valid: 1 case", ""},
		{"darts", "", "line 1, column 1: found the end of the text", ""},
		{"darts", "1S2D*3T", "line 1, column 8: found the end of the text, expected a line feed", ""},
		{"darts", "1S2D*3T\r\n", "line 1, column 8: found a carriage return, expected a line feed", ""},
		{"darts", "\ufeff1S2D*3T\n", "line 1, column 1: found a byte order mark, expected '1'", ""},
		{"darts", "1s2D*3T\n", "line 1, column 2: found 's', expected 'S'", ""},
		{"darts", "1S2D＊3T\n", "line 1, column 5: found '＊' (U+FF0A), expected '*'", ""},
		{"darts", "1S2D*3T\n1S2D*3T\n", "line 2, column 1: found 2 cases, expected at most 1", "cases"},
		{"sheep", "Sample Input\n1\n5\n", "line 1, column 1: found 'S', expected '1'", ""},
		{"sheep", "2\n5 6\n", "line 2, column 2: found a blank, expected a line feed", ""},
		{"sheep", "1\n05\n", "line 2, column 1: found '0', expected '5'", ""},
		{"sheep", "1\n5\n\n", "line 3, column 1: found a line feed, expected the end of the text", ""},
		{"sheep", "2\n1000000\n1000001\n", "line 3, column 1: N is 1000001, expected 0 to 1000000", "n"},
		{"sheep", "1\n" + strings.Repeat("9", 30) + "\n", "line 2, column 1: N is far too large", "n"},
		{"sheep", "101\n" + strings.Repeat("1\n", 101), "line 1, column 1: found 101 cases, expected at most 100", "cases"},
		{"pancakes", "1\n" + strings.Repeat("+", 101) + "\n", "line 2, column 1: the number of pancakes in a stack is 101", "pancakes"},
		{"walls", "1 2\n..\n", "line 1, column 1: found a grid of 1 x 2, expected a square", ""},
		{"walls", "2 2\n..\n..\n", "line 1, column 2: found a blank, expected a line feed", ""},
		{"walls", "1\n#\n", "line 1, column 1: the number of open cells is 0, expected 1 to 25", "open_cells"},
		{"walls", "6\n" + strings.Repeat("......\n", 6), "line 1, column 1: N is 6, expected 1 to 5", "n"},
		{"pinball", "1\n/\n1 0 0 0\n", "line 2, column 1: found '/', expected '1'", ""},
		{"pinball", "1\n1\n1 0 0\t0\n", "line 3, column 6: found a tab, expected a blank", ""},
		{"pinball", "3\n3 3 3\n3 3 3\n0 0 0\n1" + strings.Repeat(" 0", 11) + "\n", "line 1, column 1: the number of wildcards is 6", "wildcards"},
	} {
		got, err := r.ValidateInput(testbed.Context(t), &pb.ValidateInputRequest{Puzzle: test.puzzle, Text: test.text})
		if err != nil || !strings.HasPrefix(got.GetMessage(), test.message) || got.GetLimit() != test.limit ||
			got.GetValid() == strings.HasPrefix(test.message, fmt.Sprintf("line %d, column %d:", got.GetLine(), got.GetColumn())) {
			t.Errorf("%s %.40q: got %v, %v", test.puzzle, test.text, got, err)
		}
	}
}
