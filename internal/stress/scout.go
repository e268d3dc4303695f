package stress

import (
	"context"
	"slices"
	"time"
)

// fewRuns is how many it takes to meet most bugs. A hunt that has made fewer may overrun.
const fewRuns = 100

// slow returns a channel that tells when a run of the hunt has taken far longer than usual.
// It is nil where runs have no grace, since scouting could then push one past its time-out.
func (h *Hunt) slow() <-chan time.Time {
	if h.stage != Hunting || h.Grace == 0 || len(h.tried) == 0 {
		return nil
	}
	return time.After(h.quickTimeout())
}

// scout tries the inputs that the hunt has yet to come to, for as long as more says, and gives
// up on the slow ones. It returns the trials that it finished, and the last of them if it failed.
// A brute force would otherwise spend the whole hunt on the first large input.
func (h *Hunt) scout(ctx context.Context, deadline time.Time, jobs int, more func() bool) (finished []*Trial, failure *Trial) {
	ahead := Hunt{
		Service: h.Service, Puzzle: h.Puzzle, Program: h.Program, Inputs: h.Inputs, Judging: h.Judging,
		Jobs: jobs, Progress: func(Stage, int, *Trial) {}, inputs: h.inputs, givesUp: true,
	}
	ahead.Program.Timeout, ahead.inputs.next = h.quickTimeout(), max(h.inputs.next, h.scouted)
	if left := h.Runs - ahead.inputs.next; left > 0 {
		// The hunt meets any error for itself.
		_ = ahead.tryEach(ctx, deadline, first(left, ahead.generated(ctx)), func(trial *Trial) bool { return ahead.untilFailure(trial) && more() })
	}
	h.scouted = ahead.inputs.next
	return slices.DeleteFunc(ahead.tried, func(trial *Trial) bool { return trial.givenUp }), ahead.failure
}

// overrun scouts on past the end of a hunt that has made few runs, and reports whether it did.
// To miss a failure is worse than to have less time to explain it.
func (h *Hunt) overrun(ctx context.Context) bool {
	left := fewRuns - len(h.tried)
	if h.Overrun == 0 || left <= 0 {
		return false
	}
	finished, failure := h.scout(ctx, h.due.Add(h.Overrun-reportTime), h.Jobs, func() bool { left--; return left > 0 })
	h.tried, h.failure = append(h.tried, finished...), failure
	return true
}
