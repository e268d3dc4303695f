package stress

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
)

// moreSeeds is how many more inputs are drawn for a smaller failure, where none can be shrunk.
const moreSeeds = 200

// shrink moves to a smaller failing input for as long as it finds one.
func (h *Hunt) shrink(ctx context.Context) error {
	r := &h.report
	if h.anatomy == nil {
		longest := len(r.Failure.Input)
		return h.tryDrawn(ctx, indices(h.drawn, h.drawn+moreSeeds, h.ShrinkTime), func(input string) bool { return len(input) < longest }, func(trial *Trial) bool {
			if trial.failed() && len(trial.Input) < len(r.Failure.Input) {
				r.Failure = trial
			}
			return true
		})
	}
	for from := 0; ; {
		before, places := r.Failure, map[string]int{}
		err := h.tryEach(ctx, func(yield func(string) bool) {
			h.smaller(before, from, func(place int, input string) bool {
				if _, again := places[input]; again || h.trialOf(input) != nil {
					return true
				}
				places[input] = place
				return yield(input)
			})
		}, func(trial *Trial) bool {
			if trial.failed() {
				r.Failure = trial
			}
			return !trial.failed()
		})
		if from = places[r.Failure.Input]; err != nil || r.Failure == before {
			return err
		}
		if len(h.anatomy.Cases(r.Failure.Input)) < len(h.anatomy.Cases(before.Input)) {
			from = 0 // more cases may go
		}
	}
}

// smaller yields the inputs that are a step smaller, with their places in the problem's
// order. A wrong case alone comes first, and then as many copies of the shortest case. The
// rest start from the place of the last step that worked and wrap round, since those before
// it have mostly just passed.
func (h *Hunt) smaller(failure *Trial, from int, yield func(place int, input string) bool) {
	cases := h.anatomy.Cases(failure.Input)
	if n := failure.Verdict.Case; n > 0 && len(cases) > 1 && !yield(0, h.anatomy.Join(cases[n-1])) {
		return
	}
	if copies := h.anatomy.Join(slices.Repeat([]Case{shortest(cases)}, len(cases))...); len(copies) < len(failure.Input) && !yield(0, copies) {
		return
	}
	for _, wrapped := range []bool{false, true} {
		place := -1
		for input := range h.anatomy.Smaller(failure.Input) {
			if place++; wrapped && place == from {
				return
			}
			if (wrapped || place >= from) && !yield(place, input) {
				return
			}
		}
	}
}

func shortest(cases []Case) Case {
	return slices.MinFunc(cases, func(a, b Case) int { return len(a.String()) - len(b.String()) })
}

// confirm gives a failure that timed out in haste the whole time-out, while the hunt goes on.
// The function that it returns waits for that, and goes back to the failure as it was found
// if this one is none after all.
func (h *Hunt) confirm(ctx context.Context, patient runner, found *Trial) (wait func()) {
	r, hasty := &h.report, h.report.Failure
	if !hasty.TimedOut || hasty == found {
		return func() {}
	}
	var trial *Trial
	var running sync.WaitGroup
	running.Go(func() { trial, _ = h.try(ctx, patient, hasty.Input) }) // with no trial, it is not confirmed
	return func() {
		if running.Wait(); trial != nil && trial.failed() {
			r.Failure = trial
		} else {
			r.Failure, r.Shrunk, r.Nearest, r.Others = found, false, nil, nil
		}
	}
}

// findNearest looks for an input one step from the failure that the program gets right.
func (h *Hunt) findNearest(ctx context.Context) error {
	var near []string
	cases := h.anatomy.Cases(h.report.Failure.Input)
	for i := 0; i < len(cases) && len(cases) > 1; i++ {
		near = append(near, h.anatomy.Join(slices.Delete(slices.Clone(cases), i, i+1)...))
	}
	for i := 0; i < len(cases) && len(cases) <= 2; i++ {
		for _, c := range cases[i].Near() {
			near = append(near, h.anatomy.Join(slices.Replace(slices.Clone(cases), i, i+1, c)...))
		}
	}
	hear := func(trial *Trial) bool {
		if trial != nil && trial.passed() {
			h.report.Nearest = trial
			if at := slices.Index(near, trial.Input); len(cases) > 1 && at < len(cases) {
				h.report.Dropped = at + 1
			}
		}
		return h.report.Nearest == nil
	}
	// Shrinking has most often run one already.
	if slices.ContainsFunc(near, func(input string) bool { return !hear(h.trialOf(input)) }) {
		return nil
	}
	return h.tryEach(ctx, slices.Values(slices.DeleteFunc(slices.Clone(near), func(input string) bool { return h.trialOf(input) != nil })), hear)
}

// otherFailures returns a few more of the shortest inputs that failed. Where one case is enough
// to fail, those that were wrong among others count too.
func (h *Hunt) otherFailures() (others []string) {
	first := h.report.Failure
	alone := h.anatomy != nil && len(h.anatomy.Cases(first.Input)) == 1
	for _, trial := range h.where(func(trial *Trial) bool { return trial.failed() && !trial.TimedOut }) {
		others = append(others, trial.Input)
		if alone && trial.answered() && !h.spills {
			cases := h.anatomy.Cases(trial.Input)
			others = others[:len(others)-1]
			for _, n := range trial.Verdict.WrongCases {
				others = append(others, h.anatomy.Join(cases[n-1]))
			}
		}
	}
	slices.SortFunc(others, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	others = slices.DeleteFunc(slices.Compact(others), func(input string) bool { return input == first.Input })
	return others[:min(len(others), shownOthers)]
}

// onlyTogether reports whether the failure is a wrong answer to one of two cases, each of
// which has passed alone.
func (h *Hunt) onlyTogether() bool {
	cases := h.anatomy.Cases(h.report.Failure.Input)
	return len(cases) == 2 && h.report.Failure.answered() && !slices.ContainsFunc(cases, func(c Case) bool {
		alone := h.trialOf(h.anatomy.Join(c))
		return alone == nil || !alone.passed()
	})
}
