package stress

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/puzzled/puzzled/internal/stress/program"
)

// Once a failure is known, waiting out every slow run would leave time for few others. So runs
// are then stopped at quickFactor times what a run usually takes, or at leastTimeout.
const (
	quickFactor  = 6
	leastTimeout = 200 * time.Millisecond
)

// Trial is one run and its verdict, which is empty if the run had a fault.
type Trial struct {
	Input string
	program.Run
	Verdict Verdict
	// excused marks a fault that says nothing against the program.
	excused bool
}

func (t *Trial) passed() bool { return t.Verdict.Outcome == Right }

func (t *Trial) failed() bool { return t.Verdict.Outcome >= Wrong || t.Fault != "" && !t.excused }

func (t *Trial) crashed() bool { return t.Fault != "" && !t.TimedOut }

// answered reports whether the output is in the right form, up to any wrong answer.
func (t *Trial) answered() bool { return t.Fault == "" && t.Verdict.Outcome != Malformed }

// runner is a program, and which of its faults are to be excused.
type runner struct {
	program.Program
	excuses func(*Trial) bool
}

// impatient returns the runner with a shorter time-out, which is no fault unless blamed is set.
func (r runner) impatient(timeout time.Duration, blamed bool) runner {
	excuses := r.excuses
	r.Timeout, r.excuses = min(r.Timeout, timeout), func(t *Trial) bool { return t.TimedOut && !blamed || !t.TimedOut && excuses(t) }
	return r
}

// try runs a program on an input, and judges it.
func (h *Hunt) try(ctx context.Context, r runner, input string) (trial *Trial, err error) {
	trial = &Trial{Input: input}
	if trial.Run, err = r.Run(ctx, input); err != nil {
		return nil, err
	}
	if trial.Fault == "" {
		trial.Verdict, err = h.Problem.Judge(ctx, input, trial.Output)
		return trial, err
	}
	// No program is blamed for an input that has no answer.
	_, _, err = h.Problem.Answer(ctx, input)
	trial.excused = r.excuses(trial)
	return trial, err
}

// tryEach tries the program on each input, and keeps the trials.
func (h *Hunt) tryEach(ctx context.Context, inputs iter.Seq[string], hear func(*Trial) (more bool)) error {
	r := h.runner
	return inOrder(ctx, h.Jobs, inputs, func(ctx context.Context, input string) (*Trial, error) { return h.try(ctx, r, input) }, h.keeping(hear))
}

// tryDrawn does the same for the problem's inputs of some indices. It passes over those that
// are not wanted, and those that have been tried.
func (h *Hunt) tryDrawn(ctx context.Context, indices iter.Seq[int], wanted func(input string) bool, hear func(*Trial) (more bool)) error {
	type drawn struct {
		index int
		trial *Trial
	}
	r, keep := h.runner, h.keeping(hear)
	return inOrder(ctx, h.Jobs, indices, func(ctx context.Context, index int) (d drawn, err error) {
		input, err := h.Problem.Input(ctx, index)
		if d.index = index; err == nil && h.trialOf(input) == nil && wanted(input) {
			d.trial, err = h.try(ctx, r, input)
		}
		return d, err
	}, func(d drawn) bool {
		h.drawn = max(h.drawn, d.index+1)
		return d.trial == nil || h.trialOf(d.trial.Input) != nil || keep(d.trial)
	})
}

func anyInput(string) bool { return true }

func (h *Hunt) keeping(hear func(*Trial) bool) func(*Trial) bool {
	return func(trial *Trial) bool {
		h.tried = append(h.tried, trial)
		h.byInput.Store(trial.Input, trial)
		h.Progress(h.stage, len(h.tried), 0)
		return hear(trial)
	}
}

// trialOf returns the program's trial on an input, or nil.
func (h *Hunt) trialOf(input string) *Trial {
	trial, _ := h.byInput.Load(input)
	known, _ := trial.(*Trial)
	return known
}

// where returns the trials of some sort, in a slice of their own.
func (h *Hunt) where(holds func(*Trial) bool) []*Trial {
	return slices.DeleteFunc(slices.Clone(h.tried), func(trial *Trial) bool { return !holds(trial) })
}

func shortestFirst(trials []*Trial) []*Trial {
	slices.SortStableFunc(trials, func(a, b *Trial) int { return len(a.Input) - len(b.Input) })
	return trials
}

func (h *Hunt) quickTimeout() time.Duration {
	var took []time.Duration
	for _, trial := range h.where(func(trial *Trial) bool { return !trial.TimedOut }) {
		took = append(took, trial.Took)
	}
	if slices.Sort(took); len(took) == 0 {
		return quickFactor * leastTimeout
	}
	return max(leastTimeout, quickFactor*took[len(took)/2])
}
