package stress

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
)

// Waiting out every time-out would leave time for few runs. After one, runs are stopped at
// quickFactor times what a passing run takes, or at leastTimeout.
const (
	quickFactor  = 6
	leastTimeout = 100 * time.Millisecond
)

func (h *Hunt) quickTimeout() time.Duration {
	var took []time.Duration
	for _, trial := range h.tried {
		if trial.passed() {
			took = append(took, trial.Took)
		}
	}
	if slices.Sort(took); len(took) == 0 {
		return quickFactor * leastTimeout
	}
	return max(leastTimeout, quickFactor*took[len(took)/2])
}

// shrink moves to a smaller failing input for as long as there is one, and reports whether
// it got to the end. The steps start with the failure as it was found.
func (h *Hunt) shrink(ctx context.Context, deadline time.Time) (steps []*Trial, ended bool, err error) {
	steps = []*Trial{h.failure}
	passed, heard := map[string]bool{}, 0
	for from := 0; err == nil; steps = append(steps, h.failure) {
		for _, trial := range h.tried[heard:] {
			passed[trial.Input] = !trial.failed()
		}
		heard = len(h.tried)
		before, places := h.failure, map[string]int{}
		err = h.tryEach(ctx, deadline, func(yield func([]*pb.Case) bool) {
			for place, cases := range h.smaller(before, from) {
				input := h.Puzzle.Input(cases...)
				if _, again := places[input]; again || passed[input] || h.disputed(cases) {
					continue
				}
				if places[input] = place; !yield(cases) {
					return
				}
			}
		}, h.untilFailure)
		if from = places[h.failure.Input]; h.failure == before {
			break
		}
	}
	return steps, err == nil && time.Now().Before(deadline), err
}

// smaller yields the inputs that are a step smaller, with their places in the puzzle's
// order. A wrong case alone comes first, and then as many copies of the shortest case. The
// rest start from the place of the last step that worked and wrap round, since those before
// it have mostly just passed.
func (h *Hunt) smaller(failure *Trial, from int) iter.Seq2[int, []*pb.Case] {
	return func(yield func(int, []*pb.Case) bool) {
		if n := int(failure.Verdict.GetCaseNumber()); n > 0 && len(failure.Cases) > 1 && !yield(0, failure.Cases[n-1:n]) {
			return
		}
		shortest := slices.MinFunc(failure.Cases, func(a, b *pb.Case) int { return len(h.Puzzle.WriteCase(a)) - len(h.Puzzle.WriteCase(b)) })
		if copies := slices.Repeat([]*pb.Case{shortest}, len(failure.Cases)); len(h.Puzzle.Input(copies...)) < len(failure.Input) && !yield(0, copies) {
			return
		}
		for _, wrapped := range []bool{false, true} {
			place := -1
			for cases := range contest.Smaller(failure.Cases, h.Puzzle.Diagnosis.Shrink) {
				if place++; wrapped && place == from {
					return
				}
				if (wrapped || place >= from) && !yield(place, cases) {
					return
				}
			}
		}
	}
}

// confirm tries the last step of a shrink, and one from its middle, with the whole time-out,
// while the hunt goes on with a shorter one. It returns a function that waits for the
// latest of them to fail, or else gives the first step, which is known to.
func (h *Hunt) confirm(ctx context.Context, steps []*Trial, patient time.Duration) (wait func() *Trial) {
	if len(steps) == 1 || !h.failure.TimedOut || h.Program.Timeout >= patient {
		return func() *Trial { return steps[len(steps)-1] }
	}
	inputs := [][]*pb.Case{h.failure.Cases}
	if len(steps) > 2 {
		inputs = append(inputs, steps[(len(steps)-1)/2].Cases)
	}
	aside := Hunt{Service: h.Service, Puzzle: h.Puzzle, Program: h.Program, Judging: h.Judging, Jobs: len(inputs), Progress: func(Stage, int, *Trial) {}, failure: steps[0]}
	aside.Program.Timeout = patient
	var running sync.WaitGroup
	// Where these runs cannot be made, the first step stands.
	running.Go(func() { _ = aside.tryUntil(ctx, time.Now().Add(patient), slices.Values(inputs), aside.untilFailure) })
	return func() *Trial {
		running.Wait()
		return aside.failure
	}
}

// nearest returns an input one step from the failure that the program gets right, or nil.
func (h *Hunt) nearest(ctx context.Context, deadline time.Time) (found *Trial, err error) {
	var near [][]*pb.Case
	cases := h.failure.Cases
	for i := 0; i < len(cases) && len(cases) > 1; i++ {
		near = append(near, slices.Delete(slices.Clone(cases), i, i+1))
	}
	for i := 0; i < len(cases) && h.Puzzle.Diagnosis.Near != nil; i++ {
		for _, c := range h.Puzzle.Diagnosis.Near(cases[i]) {
			near = append(near, slices.Replace(slices.Clone(cases), i, i+1, c))
		}
	}
	// Shrinking has most often run one already.
	known := map[string]*Trial{}
	for _, trial := range h.tried {
		known[trial.Input] = trial
	}
	var untried [][]*pb.Case
	for _, other := range slices.DeleteFunc(near, h.disputed) {
		if trial := known[h.Puzzle.Input(other...)]; trial == nil {
			untried = append(untried, other)
		} else if trial.passed() {
			return trial, nil
		}
	}
	err = h.tryEach(ctx, deadline, slices.Values(untried), func(trial *Trial) bool {
		if trial.passed() {
			found = trial
		}
		return found == nil
	})
	return found, err
}
