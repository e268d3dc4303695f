package served

import (
	"context"
	"iter"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/feature"
	"github.com/puzzled/puzzled/internal/stress"
)

var _ stress.Anatomy = (*Problem)(nil)

// oneCase is a stress.Case.
type oneCase struct {
	of      *Problem
	message *pb.Case
}

func (c oneCase) String() string { return c.of.Puzzle.WriteCase(c.message) }

func (c oneCase) Near() (near []stress.Case) {
	if c.of.Puzzle.Diagnosis.Near == nil {
		return nil
	}
	for _, other := range c.of.Puzzle.Diagnosis.Near(c.message) {
		if !c.of.disputed(other) {
			near = append(near, oneCase{c.of, other})
		}
	}
	return near
}

func messageOf(c stress.Case) *pb.Case { return c.(oneCase).message }

// Cases implements stress.Anatomy.
func (p *Problem) Cases(input string) (cases []stress.Case) {
	for _, message := range p.read(input) {
		cases = append(cases, oneCase{p, message})
	}
	return cases
}

// Join implements stress.Anatomy.
func (p *Problem) Join(cases ...stress.Case) string {
	messages := make([]*pb.Case, len(cases))
	for i, c := range cases {
		messages[i] = messageOf(c)
	}
	return p.Puzzle.Input(messages...)
}

// Counted implements stress.Anatomy.
func (p *Problem) Counted() bool { return p.Puzzle.Numbered }

// Smaller implements stress.Anatomy.
func (p *Problem) Smaller(input string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for cases := range contest.Smaller(p.read(input), p.Puzzle.Diagnosis.Shrink) {
			if !p.disputed(cases...) && !yield(p.Puzzle.Input(cases...)) {
				return
			}
		}
	}
}

// Given implements stress.Anatomy.
func (p *Problem) Given(output string, cases int) []string {
	given, _ := p.Puzzle.Given(output, cases)
	return given
}

// Kinds implements stress.Anatomy.
func (p *Problem) Kinds() (kinds []stress.Kind) {
	add := func(name string, into func(*pb.Case) *pb.Case, describe func(*pb.Case) feature.List) {
		kinds = append(kinds, stress.Kind{
			Name:     name,
			Into:     func(c stress.Case) stress.Case { return oneCase{p, into(messageOf(c))} },
			Describe: func(c stress.Case) feature.List { return describe(messageOf(c)) },
		})
	}
	if d := p.Puzzle.Diagnosis; d.Describe != nil {
		if add("cases", func(c *pb.Case) *pb.Case { return c }, d.Describe); d.Simple != nil {
			add(d.Simple.Name, d.Simple.Into, d.Simple.Describe)
		}
	}
	return kinds
}

// Causes implements stress.Anatomy.
func (p *Problem) Causes(ctx context.Context, trials []*stress.Trial) []string {
	suspects := p.Puzzle.Suspects()
	// The failures come first, as the likeliest to rule all out.
	for _, right := range []bool{false, true} {
		for _, trial := range trials {
			if (trial.Verdict.Outcome == stress.Right) == right {
				suspects.Observe(ctx, p.read(trial.Input), trial.Output, trial.Verdict.WrongCases)
			}
		}
	}
	return suspects.Causes()
}
