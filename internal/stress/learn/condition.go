// Package learn finds a short condition on the features of inputs that separates the
// failing ones from the rest, and chooses the inputs that are likeliest to refute it.
//
// The loop of learning, making inputs for and against, and learning again is Alhazen's
// (Kampmann and others, 2020). In place of its decision trees this searches all short
// conditions, which read as a sentence.
package learn

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/feature"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

// Sample is the values of one input's features, and how the program did on it.
type Sample struct {
	Values []int
	Failed bool
}

// span is the numbers from low to high, both included.
type span struct{ low, high int }

var everything = span{math.MinInt, math.MaxInt}

func (s span) has(value int) bool { return s.low <= value && value <= s.high }

// test bounds one feature. The failures lie within sure, and loose reaches from there up
// to the nearest passes. No sample tells what happens in between.
type test struct {
	feature     int
	sure, loose span
}

// clause holds if all of its tests do.
type clause []test

func (c clause) sure(values []int) bool {
	return !slices.ContainsFunc(c, func(t test) bool { return !t.sure.has(values[t.feature]) })
}

func (c clause) loose(values []int) bool {
	return !slices.ContainsFunc(c, func(t test) bool { return !t.loose.has(values[t.feature]) })
}

// Condition holds if any of its clauses does. It holds of every failure that it was learnt from.
type Condition struct{ clauses []clause }

// Holds reports whether the condition holds of an input, wherever its limits really lie.
func (c *Condition) Holds(values []int) bool {
	return slices.ContainsFunc(c.clauses, func(cl clause) bool { return cl.sure(values) })
}

// MayHold is false where the condition says that the program passes.
func (c *Condition) MayHold(values []int) bool {
	return slices.ContainsFunc(c.clauses, func(cl clause) bool { return cl.loose(values) })
}

// Tests counts the comparisons in it. With none, it says that the program always fails.
func (c *Condition) Tests() int { return len(slices.Concat(c.clauses...)) }

// Either reports whether it has an "or".
func (c *Condition) Either() bool { return len(c.clauses) > 1 }

// Narrows reports whether it is an earlier condition with its limits better known.
func (c *Condition) Narrows(earlier *Condition) bool {
	return slices.EqualFunc(c.clauses, earlier.clauses, func(a, b clause) bool {
		return slices.EqualFunc(a, b, func(now, was test) bool {
			return now.feature == was.feature && now.sure.has(was.sure.low) && now.sure.has(was.sure.high) &&
				was.loose.has(now.loose.low) && was.loose.has(now.loose.high)
		})
	})
}

// OnLimit reports whether an input lies just within a limit that is not yet known exactly.
func (c *Condition) OnLimit(values []int) bool {
	return slices.ContainsFunc(slices.Concat(c.clauses...), func(t test) bool {
		return t.sure != t.loose && (values[t.feature] == t.sure.low || values[t.feature] == t.sure.high)
	})
}

// Words returns the condition in a line for each test, and a note on each limit that is not known exactly.
func (c *Condition) Words(features feature.List) (text string, notes []string) {
	if c.Tests() == 0 {
		return "always", nil
	}
	var clauses []string
	for _, cl := range c.clauses {
		var tests []string
		for _, t := range cl {
			words, note := t.words(features[t.feature])
			if tests = append(tests, words); note != "" {
				notes = append(notes, note)
			}
		}
		clauses = append(clauses, strings.Join(tests, "\n  and "))
	}
	return strings.Join(clauses, "\nor "), notes
}

var pluralAfterOne = lazy.Compile(`\b(1 (?:[a-z]+ )??[a-z]+)s\b`)

func (t test) words(f feature.Feature) (text, note string) {
	const gap = "The limit is somewhere from %d to %d."
	var amount string
	switch {
	case f.Denies != "" && t.sure.has(1):
		return f.Says, ""
	case f.Denies != "":
		return f.Denies, ""
	case t.sure == span{0, 0} && strings.Contains(f.Says, "%s "):
		amount = "no"
	case t.sure.low == t.sure.high:
		amount = fmt.Sprintf("exactly %d", t.sure.low)
	case t.sure.high == math.MaxInt:
		if amount = fmt.Sprintf("more than %d", t.loose.low-1); t.loose != t.sure {
			note = fmt.Sprintf(gap, t.loose.low-1, t.sure.low-1)
		}
	default:
		if amount = fmt.Sprintf("at most %d", t.loose.high); t.loose != t.sure {
			note = fmt.Sprintf(gap, t.sure.high, t.loose.high)
		}
	}
	return pluralAfterOne().ReplaceAllString(fmt.Sprintf(f.Says, amount), "$1"), note
}
