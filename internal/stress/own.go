package stress

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/stress/program"
)

const (
	// ownTests is how many of a generator's inputs stand in for a test set.
	ownTests = 100
	// tolerance is the error, absolute or relative, that judges usually allow a fraction.
	tolerance = 1e-6
)

// Own is a learner's own problem: a generator, which takes a seed as its argument, and a
// reference, which is trusted to be right.
type Own struct {
	Generator, Reference Helper
	// FirstSeed is that of the first input.
	FirstSeed uint64
	// Exact wants the reference's lines, and not only its words.
	Exact bool
	// Only, if set, takes the place of every input.
	Only string

	// inputs are by their seeds, and answers by their inputs.
	inputs, answers sync.Map
}

// Helper is a generator or a reference.
type Helper struct {
	Name string
	program.Program
}

// HelperError is the failure of a generator or a reference, which says nothing of the program
// under test.
type HelperError struct {
	// Summary says who failed, how, and on what.
	Summary, Input, Stderr string
}

func (e *HelperError) Error() string { return e.Summary }

// Tests implements Problem.
func (o *Own) Tests() int {
	if o.Only != "" {
		return 1
	}
	return ownTests
}

// Input implements Problem.
func (o *Own) Input(ctx context.Context, index int) (string, error) {
	if o.Only != "" {
		return o.Only, nil
	}
	seed := strconv.FormatUint(o.FirstSeed+uint64(index), 10)
	generator := o.Generator
	generator.Args = append(slices.Clip(generator.Args), seed)
	return remember(&o.inputs, seed, func() (string, error) {
		text, err := generator.output(ctx, "generator", "on seed "+seed, "")
		if err == nil && strings.TrimSpace(text) == "" {
			err = &HelperError{Summary: fmt.Sprintf("the generator %s printed nothing on seed %s", generator.Name, seed)}
		}
		return text, err
	})
}

// Answer implements Problem.
func (o *Own) Answer(ctx context.Context, text string) (string, bool, error) {
	answer, err := remember(&o.answers, text, func() (string, error) { return o.Reference.output(ctx, "reference", "on an input", text) })
	return answer, err == nil, err
}

func remember(known *sync.Map, key string, find func() (string, error)) (string, error) {
	if value, ok := known.Load(key); ok {
		return value.(string), nil
	}
	found, err := find()
	if err != nil {
		return "", err
	}
	value, _ := known.LoadOrStore(key, found)
	return value.(string), nil
}

func (h Helper) output(ctx context.Context, role, on, text string) (string, error) {
	run, err := h.Run(ctx, text)
	switch {
	case err != nil:
		return "", fmt.Errorf("the %s %s: %w", role, h.Name, err)
	case run.Fault != "":
		return "", &HelperError{fmt.Sprintf("the %s %s %s %s", role, h.Name, run.Fault, on), text, run.Stderr}
	}
	return run.Output, nil
}

// Judge implements Problem.
func (o *Own) Judge(ctx context.Context, text, output string) (Verdict, error) {
	answer, _, err := o.Answer(ctx, text)
	if err != nil {
		return Verdict{}, err
	}
	inFractions := sync.OnceValue(func() bool { return o.answersInFractions(ctx) })
	unit, split, same := "word", strings.Fields, func(a, b string) bool { return sameWord(a, b, inFractions) }
	if o.Exact {
		unit, split, same = "line", trimmedLines, func(a, b string) bool { return a == b }
	}
	given, wanted := split(output), split(answer)
	quote := func(parts []string, i int) string {
		if i >= len(parts) {
			return "the end of the output"
		}
		return input.Quote(parts[i])
	}
	for i := range max(len(given), len(wanted)) {
		if i >= len(given) || i >= len(wanted) || !same(given[i], wanted[i]) {
			return Verdict{Outcome: Wrong, Message: fmt.Sprintf("wrong answer: %s %d: found %s, expected %s", unit, i+1, quote(given, i), quote(wanted, i))}, nil
		}
	}
	return Verdict{Outcome: Right}, nil
}

// sameWord allows for rounding where the answer is a fraction. A reference may print one that
// is whole as 4, so its other answers tell whether 4.0 is right.
func sameWord(given, wanted string, inFractions func() bool) bool {
	a, givenErr := strconv.ParseFloat(given, 64)
	b, wantedErr := strconv.ParseFloat(wanted, 64)
	near := givenErr == nil && wantedErr == nil && math.Abs(a-b) <= tolerance*max(1, math.Abs(b))
	return given == wanted || near && (fraction().MatchString(wanted) || fraction().MatchString(given) && inFractions())
}

var fraction = lazy.Compile(`\d\.\d|\de[-+]\d`)

func (o *Own) answersInFractions(ctx context.Context) bool {
	for index := range o.Tests() {
		text, err := o.Input(ctx, index)
		if err == nil {
			text, _, err = o.Answer(ctx, text)
		}
		if err != nil || fraction().MatchString(text) {
			return err == nil
		}
	}
	return false
}

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimRight(text, " \t\r\n")) {
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	return lines
}
