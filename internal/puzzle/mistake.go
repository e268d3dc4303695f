package puzzle

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
)

// PrintsWord stands for the format's Word, where a program's answer is a number.
const PrintsWord = math.MinInt

// Wrong answers are mostly small numbers close to the right one, so some mistake matches one or
// two of them by chance. It is named only if it gives manyWrong different ones, or else fewWrong
// and also tells those from the right answers among manyCases.
const fewWrong, manyWrong, manyCases = 3, 8, 100

// Mistake is one wrong way to solve a puzzle.
type Mistake struct {
	// Cause completes "a program that ...". With a parameter, it has a %s for its value.
	Cause string
	// Values are those that its parameter may take, in rising order.
	Values []int
	// Run starts a program that makes the mistake, on one input.
	Run func() Program
}

// Program takes the cases of an input in order. For each it returns a test of whether,
// with that value of the parameter, it may give that answer. It returns nil for a case
// that is too large for it, which then matches nothing.
type Program func(*pb.Case) func(value, answer int) bool

// Answers is the Run of a mistake that has one answer to each case, and no parameter.
func Answers(answer func(*pb.Case) (int, bool)) func() Program {
	return Stateless(func(c *pb.Case) func(int, int) bool {
		own, ok := answer(c)
		if !ok {
			return nil
		}
		return Only(own)
	})
}

// Stateless is the Run of a program that keeps nothing from one case to the next.
func Stateless(p Program) func() Program { return func() Program { return p } }

// Only is the test that one answer passes.
func Only(own int) func(value, answer int) bool {
	return func(_, answer int) bool { return answer == own }
}

// Between returns the numbers from low to high, both included.
func Between(low, high int) (values []int) {
	for value := low; value <= high; value++ {
		values = append(values, value)
	}
	return values
}

// Suspects is the mistakes that match all of a program's answers so far.
type Suspects struct {
	format *contest.Format
	// seen holds the text of each case, and wrong of those that were answered wrongly.
	seen, wrong map[string]bool
	// left holds each with the values that still fit; one with no parameter has a 0.
	left []Mistake
	// tooLarge is true if one was dropped only because a case was too large for it.
	tooLarge bool
}

// Suspects starts with every mistake known for the puzzle.
func (p *Puzzle) Suspects() *Suspects {
	s := &Suspects{format: &p.Format, seen: map[string]bool{}, wrong: map[string]bool{}, left: slices.Clone(p.Diagnosis.Mistakes)}
	for i, m := range s.left {
		if s.left[i].Values = slices.Clone(m.Values); m.Values == nil {
			s.left[i].Values = []int{0}
		}
	}
	return s
}

// LikelyCause returns a sentence that names the mistakes which would print all of one output,
// whose wrong cases count from 1, or nothing. Where there is nothing, it also tells why they were
// not all tried, if so.
func (p *Puzzle) LikelyCause(ctx context.Context, cases []*pb.Case, output string, wrong []int) (cause, untried string) {
	s := p.Suspects()
	if s.count(cases, wrong); s.mayBeChance() {
		return "", ""
	}
	switch s.Observe(ctx, cases, output, nil); {
	case len(s.left) > 0:
		return "The answers are those of a program that " + strings.Join(s.Causes(), ", or that ") + ".", ""
	case ctx.Err() != nil:
		return "", "there was too little time to try the known mistakes"
	case s.tooLarge:
		return "", "the input is too large for some of the known mistakes to be tried"
	}
	return "", ""
}

// Observe rules out each mistake that would not have printed this output. If ctx ends
// it rules out all, since they were not tried.
func (s *Suspects) Observe(ctx context.Context, cases []*pb.Case, output string, wrong []int) {
	s.count(cases, wrong)
	given, formed := s.format.Given(output, len(cases))
	answers := make([]int, len(cases))
	for i := 0; i < len(cases) && formed; i++ {
		var err error
		if answers[i], err = strconv.Atoi(given[i]); err != nil {
			answers[i] = PrintsWord
		}
		formed = err == nil && answers[i] != PrintsWord || strings.EqualFold(given[i], s.format.Word)
	}
	for k := range s.left {
		m := &s.left[k]
		program := m.Run()
		for i := 0; i < len(cases) && len(m.Values) > 0; i++ {
			var gives func(int, int) bool
			if formed && ctx.Err() == nil {
				gives = program(cases[i])
				s.tooLarge = s.tooLarge || gives == nil
			}
			m.Values = slices.DeleteFunc(m.Values, func(value int) bool { return gives == nil || !gives(value, answers[i]) })
		}
	}
	s.left = slices.DeleteFunc(s.left, func(m Mistake) bool { return len(m.Values) == 0 })
}

func (s *Suspects) count(cases []*pb.Case, wrong []int) {
	for i := 0; i < len(cases) && len(s.seen) < manyCases; i++ {
		s.seen[s.format.WriteCase(cases[i])] = true
	}
	for i := 0; i < len(wrong) && len(s.wrong) < manyWrong; i++ {
		s.wrong[s.format.WriteCase(cases[wrong[i]-1])] = true
	}
}

func (s *Suspects) mayBeChance() bool {
	return len(s.wrong) < manyWrong && (len(s.wrong) < fewWrong || len(s.seen) < manyCases)
}

// Causes returns those that are left, once enough wrong answers have ruled out chance.
func (s *Suspects) Causes() []string {
	if s.mayBeChance() {
		return nil
	}
	return s.Left()
}

// Left returns those that have not been ruled out.
func (s *Suspects) Left() []string {
	var causes []string
	for _, m := range s.left {
		fitted := strconv.Itoa(m.Values[0])
		if last := len(m.Values) - 1; last > 0 {
			fitted = fmt.Sprintf("between %d and %d", m.Values[0], m.Values[last])
		}
		causes = append(causes, strings.Replace(m.Cause, "%s", fitted, 1))
	}
	return slices.Compact(causes)
}
