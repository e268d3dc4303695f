package puzzletest

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// Aim is something that a test set must catch.
type Aim struct {
	// Name names a test that is chosen for it, and Catches completes "Catches ...".
	Name, Catches string
	// Times is how many tests should meet it, since two faults can cancel out in one.
	Times int
}

// Aims is a list of them.
type Aims []Aim

// Add adds an aim if it is met. Its sentence is made as by Sprintf.
func (a *Aims) Add(met bool, times int, name, catches string, args ...any) {
	if met {
		*a = append(*a, Aim{name, fmt.Sprintf(catches, args...), times})
	}
}

// Set is a puzzle's secret tests, as they are made.
type Set struct {
	puzzle *puzzle.Puzzle
	tests  []puzzle.Test
}

// Rebuilds checks that a recipe still gives the puzzle's tests.txt, or writes that file if
// it is empty. The search is slow, so it is made only when asked for.
func Rebuilds(t *testing.T, p *puzzle.Puzzle, recipe func(*Set)) {
	t.Helper()
	if os.Getenv("PUZZLED_TEST_REBUILD") == "" {
		t.Skip("set PUZZLED_TEST_REBUILD to make the test set again")
	}
	s := &Set{puzzle: p}
	recipe(s)
	// Small tests come first, since a judge reports the first failure.
	slices.SortStableFunc(s.tests, func(a, b puzzle.Test) int { return cmp.Compare(len(a.Input), len(b.Input)) })
	var blocks []string
	for _, test := range s.tests {
		blocks = append(blocks, test.Name+": "+test.Purpose+"\n"+test.Input)
	}
	switch text := strings.Join(blocks, "\n"); {
	case p.Posing.SecretTests == "":
		if err := os.WriteFile("tests.txt", []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	case p.Posing.SecretTests != text:
		t.Error("the recipe no longer gives tests.txt")
	}
}

func (s *Set) holds(input string) bool {
	return slices.Contains(s.puzzle.Posing.Statement.Samples, input) || slices.ContainsFunc(s.tests, func(t puzzle.Test) bool { return t.Input == input })
}

// Add adds a test, unless the set holds its input.
func (s *Set) Add(name, catches string, cases ...*pb.Case) {
	if input := s.puzzle.Input(cases...); !s.holds(input) {
		s.tests = append(s.tests, puzzle.Test{Name: name, Purpose: "Catches " + catches + ".", Input: input})
	}
}

// AddText is Add for a text that the puzzle's reader takes.
func (s *Set) AddText(name, catches, text string) {
	doc, err := s.puzzle.Read(text, contest.Options{})
	if err != nil {
		panic(err)
	}
	s.Add(name, catches, doc.Cases...)
}

type candidate struct {
	c      *pb.Case
	answer int
	aims   Aims
}

// Cover adds tests of one case each, until every aim that some of the cases meet has been
// met often enough. The rarest aim goes first, and takes
// the case that meets the most others, with a handicap for an answer that is common so far.
func (s *Set) Cover(cases []*pb.Case, study func(*pb.Case) (answer int, aims Aims)) {
	meeting, seen := map[Aim][]*candidate{}, map[string]bool{}
	var order Aims
	for _, c := range cases {
		input := s.puzzle.Input(c)
		if seen[input] || s.holds(input) {
			continue
		}
		seen[input] = true
		answer, aims := study(c)
		studied := &candidate{c, answer, aims}
		for _, aim := range studied.aims {
			if meeting[aim] = append(meeting[aim], studied); len(meeting[aim]) == 1 {
				order = append(order, aim)
			}
		}
	}
	slices.SortStableFunc(order, func(a, b Aim) int { return cmp.Compare(len(meeting[a]), len(meeting[b])) })
	met, answers, taken := map[Aim]int{}, map[int]int{}, map[*candidate]bool{}
	worth := func(c *candidate) (worth int) {
		for _, aim := range c.aims {
			if met[aim] < aim.Times {
				worth++
			}
		}
		return 100 * worth / (1 + answers[c.answer])
	}
	for _, aim := range order {
		for met[aim] < min(aim.Times, len(meeting[aim])) {
			left := slices.DeleteFunc(slices.Clone(meeting[aim]), func(c *candidate) bool { return taken[c] })
			best := slices.MaxFunc(left, func(a, b *candidate) int { return cmp.Compare(worth(a), worth(b)) })
			s.Add(aim.Name, aim.Catches, best.c)
			taken[best] = true
			answers[best.answer]++
			for _, also := range best.aims {
				met[also]++
			}
		}
	}
}
