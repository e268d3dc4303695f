package stress

import (
	"context"
	"iter"

	"github.com/puzzled/puzzled/internal/feature"
)

// Problem has inputs, and knows their right answers. Its methods may be called at once.
type Problem interface {
	// Input returns one of an endless series of inputs, counted from 0.
	Input(ctx context.Context, index int) (string, error)
	// Tests is how many of the first inputs a program must pass before it is said to.
	Tests() int
	// Answer returns the right output, and whether that is proven.
	Answer(ctx context.Context, input string) (output string, proven bool, err error)
	Judge(ctx context.Context, input, output string) (Verdict, error)
}

// Outcome is how a program did on an input.
type Outcome int

// The outcomes. The zero value says nothing for or against the program.
const (
	Unknown Outcome = iota
	Right
	// Wrong is an answer in the right form, and Malformed any other output that is not right.
	Wrong
	Malformed
)

// Verdict is a problem's word on an output.
type Verdict struct {
	Outcome Outcome
	Message string
	// Case is the first case at fault, from 1, with what was Expected and Given for it.
	// WrongCases are all of them. A problem with no Anatomy leaves these empty.
	Case            int
	Expected, Given string
	WrongCases      []int
}

// Anatomy is what a Problem also has if it knows the structure of its inputs. It takes one to
// shrink an input, and to say when a program fails.
type Anatomy interface {
	// Cases and Join take an input apart, and put one together.
	Cases(input string) []Case
	Join(cases ...Case) string
	// Counted reports whether an input holds many cases, after a line that counts them.
	Counted() bool
	// Smaller yields valid inputs that are a step smaller, boldest first.
	Smaller(input string) iter.Seq[string]
	// Given returns what an output answers to each of so many cases, or "" where it cannot tell.
	Given(output string, cases int) []string
	// Kinds are the cases among which a condition is looked for: all of them, then any simpler sort.
	Kinds() []Kind
	// Causes returns the known mistakes that would give all these outputs, and not by chance.
	Causes(ctx context.Context, trials []*Trial) []string
}

// Case is one part of an input.
type Case interface {
	String() string
	// Near returns the valid cases that are one step from it, those of its own size first.
	Near() []Case
}

// Kind is a sort of case.
type Kind struct {
	// Name is what they are called, as "boards with no wildcards".
	Name string
	// Into returns one of them that is like the given case.
	Into func(Case) Case
	// Describe returns the same features of each in the same order, and none for any other case.
	Describe func(Case) feature.List
}
