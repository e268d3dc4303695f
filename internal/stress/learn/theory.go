package learn

import (
	"slices"

	"github.com/puzzled/puzzled/internal/feature"
)

// Counts says how a condition did on some inputs.
type Counts struct {
	// Inside counts those of which it holds, and Failed those among them that failed.
	// Outside counts the others, which all passed.
	Inside, Failed, Outside int
}

// mostlyFails reports whether the program fails on at least four in five where the condition
// holds. With fewer, one that merely leaves out the trivial inputs would often do.
func (c Counts) mostlyFails() bool { return 5*c.Failed >= 4*c.Inside }

// tellsMostPasses reports whether the condition accounts for at least four in five of the
// passes. Where nearly every input fails, any condition mostly fails.
func (c Counts) tellsMostPasses() bool { return c.Outside >= 4*(c.Inside-c.Failed) }

// Claim is a condition that no failure has yet fallen outside of.
type Claim struct {
	*Condition
	// Fresh counts only the inputs that were run after it was made.
	Fresh Counts
}

func (c *Counts) add(condition *Condition, s Sample) {
	switch {
	case condition.Holds(s.Values) && s.Failed:
		c.Inside, c.Failed = c.Inside+1, c.Failed+1
	case condition.Holds(s.Values):
		c.Inside++
	case !condition.MayHold(s.Values):
		c.Outside++
	}
}

// Theory is the samples so far, and the claims that have survived them.
type Theory struct {
	Features feature.List
	Samples  []Sample
	// claims runs from the oldest to the latest.
	claims []Claim
	// before counts the samples that came before any claim.
	before int
}

// Observe adds a sample, which may refute claims.
func (t *Theory) Observe(s Sample) {
	t.Samples = append(t.Samples, s)
	t.claims = slices.DeleteFunc(t.claims, func(c Claim) bool { return s.Failed && !c.MayHold(s.Values) })
	for i := range t.claims {
		t.claims[i].Fresh.add(t.claims[i].Condition, s)
	}
}

// Revise learns from all the samples, and returns the claim to test next.
func (t *Theory) Revise() Claim {
	if t.before == 0 {
		t.before = len(t.Samples)
	}
	next := Claim{Condition: Learn(t.Features, t.Samples)}
	if i := slices.IndexFunc(t.claims, func(c Claim) bool { return next.Narrows(c.Condition) }); i >= 0 {
		next.Fresh = t.claims[i].Fresh
		t.claims = slices.Delete(t.claims, i, i+1)
	}
	t.claims = append(t.claims, next)
	return next
}

// Count returns how a condition does on all the samples.
func (t *Theory) Count(c *Condition) (all Counts) {
	for _, s := range t.Samples {
		all.add(c, s)
	}
	return all
}

// Survived reports whether a claim separates the failures well, and has done so on at
// least so many fresh inputs on each side.
func (t *Theory) Survived(c Claim, least Counts) bool {
	all := t.Count(c.Condition)
	exact := all.Failed == all.Inside
	if c.Tests() == 0 {
		return 10*all.Failed >= 9*all.Inside && c.Fresh.Inside >= least.Inside+least.Outside
	}
	// One that is not the whole story is likelier to be a near miss, so it must stand more.
	near := !c.Either() && all.mostlyFails() && all.tellsMostPasses() && c.Fresh.mostlyFails() && 2*c.Fresh.Inside >= 3*least.Inside
	return c.Fresh.Inside >= least.Inside && c.Fresh.Outside >= least.Outside && (exact || near)
}

// Clean reports whether a claim is short, and the program has failed wherever it holds.
func (t *Theory) Clean(c Claim) bool {
	all := t.Count(c.Condition)
	return all.Failed == all.Inside && c.Tests() <= mostEach
}

// Best returns the latest claim that has survived.
// The last resort is the claim with no tests, which survives if nine in ten samples failed.
func (t *Theory) Best(least Counts) (Claim, bool) {
	for _, c := range slices.Backward(t.claims) {
		if c.Tests() > 0 && t.Survived(c, least) {
			return c, true
		}
	}
	always := Claim{Condition: &Condition{[]clause{nil}}}
	always.Fresh.Inside = len(t.Samples) - t.before
	return always, t.Survived(always, least)
}
