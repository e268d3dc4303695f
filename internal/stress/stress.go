// Package stress hunts for an input that a program gets wrong, and then says when it fails
// and on which line. It knows no puzzle: inputs and verdicts come from a Problem.
package stress

import (
	"context"
	"sync"
	"time"

	"github.com/puzzled/puzzled/internal/stress/program"
	"github.com/puzzled/puzzled/internal/stress/source"
)

// shownOthers is how many more failing inputs stand in for a condition.
const shownOthers = 3

// Hunt is one search for a failing input.
type Hunt struct {
	Problem Problem
	Program program.Program
	// Source is what Program was built from, if that is known. Other builds of it go in Dir.
	Source *source.Built
	Dir    string
	Limits
	// Progress hears how many steps of a stage are done, and how many there are if that is known.
	Progress func(stage Stage, done, of int)

	anatomy Anatomy
	runner  runner
	stage   Stage
	// drawn is the index of the first input that has not been used.
	drawn   int
	tried   []*Trial
	byInput sync.Map
	// spills is set once a case that was wrong among others has passed alone.
	spills bool
	// sanitized is set once the failure is one that only a build with sanitizers shows.
	sanitized bool
	report    Report
}

// Limits bound a hunt.
type Limits struct {
	Jobs int
	// TestTime bounds the problem's tests. Runs and Duration bound the inputs after those.
	TestTime time.Duration
	Runs     int
	Duration time.Duration
	// ShrinkTime and ExplainTime bound what is done with a failure.
	ShrinkTime, ExplainTime time.Duration
	// Strict makes the program's time-out a judge's limit, which no run is excused.
	Strict bool
}

// Stage is what a hunt is doing.
type Stage string

// The stages, in order.
const (
	Hunting    Stage = "looking for a failure"
	Sanitizing Stage = "running the tests under the sanitizers"
	Shrinking  Stage = "found a failure; making it smaller"
	Explaining Stage = "found a failure; learning when it comes"
	Mending    Stage = "found a failure; trying small edits"
)

// Report is the outcome of a hunt. With no Failure and no Doubt, the program has passed.
type Report struct {
	// Runs counts the different inputs up to the first failure. Tests are those among them that
	// the problem requires, and Unjudged those whose right answer was not proven in time.
	Runs, Tests, Unjudged int
	// Doubt says why the program can be neither passed nor failed, and Stalled is the run to blame, if any.
	Doubt   string
	Stalled *Trial
	// Slowest and Memory are the most that any of those runs took.
	Slowest time.Duration
	Memory  program.Memory
	// Notes tell what else its author should know.
	Notes []string

	Failure *Trial
	// Shrunk reports that shrinking came to its end.
	Shrunk bool
	// Content says whether the answers are right, where their form is wrong.
	Content string
	// Advice says what is probably wrong with how the program is run, or with its output's form.
	Advice []string
	// Condition says when it fails. If one was sought in vain, Inexplicable is set, and Others
	// are more small inputs on which it fails.
	Condition    *Condition
	Inexplicable bool
	Others       []string
	// Nearest is a passing input one step from Failure, and Dropped the case that it lacks, if any.
	Nearest *Trial
	Dropped int
	// Causes are the known mistakes that match all of Evidence runs.
	Causes   []string
	Evidence int
	Place    Place
}

// Run hunts, and explains any failure. If ctx ends, or on an error, it reports what it has.
func (h *Hunt) Run(ctx context.Context) (Report, error) {
	h.anatomy, _ = h.Problem.(Anatomy)
	h.runner = runner{h.Program, h.starved}
	err := h.hunt(ctx)
	if err == nil && h.report.Failure != nil {
		if err = h.notRun(h.report.Failure); err != nil {
			return Report{}, err
		}
		err = h.investigate(ctx)
	}
	if ctx.Err() != nil {
		h.report.Doubt, err = "it was interrupted", nil
	}
	return h.report, err
}

// investigate finds out what it can of a failure.
func (h *Hunt) investigate(ctx context.Context) (err error) {
	r, patient := &h.report, h.runner
	if r.Failure.TimedOut || !h.Strict {
		quick := h.quickTimeout()
		if !r.Failure.TimedOut {
			quick = max(quick, quickFactor/2*r.Failure.Took)
		}
		h.runner = h.runner.impatient(quick, r.Failure.TimedOut)
	}
	found := r.Failure
	h.stage = Shrinking
	if r.Shrunk, err = within(ctx, h.ShrinkTime, h.shrink); err != nil {
		return err
	}
	confirm := h.confirm(ctx, patient, found)
	defer confirm()

	// Each step may take a share of the time that is left.
	due := time.Now().Add(h.ExplainTime)
	share := func(parts time.Duration) time.Duration { return time.Until(due) / parts }
	h.stage = Explaining
	var habits habits
	if _, err = within(ctx, share(2), func(ctx context.Context) error { return h.studyForm(ctx, &habits) }); err != nil {
		return err
	}
	if h.anatomy != nil && !habits.neverAnswers && h.ExplainTime > 0 {
		if r.Condition, err = h.explain(ctx, share(4)); err != nil {
			return err
		}
		if _, err = within(ctx, share(16), h.findNearest); err != nil {
			return err
		}
		judged := h.where(func(trial *Trial) bool { return !trial.TimedOut })
		r.Causes, r.Evidence = h.anatomy.Causes(ctx, judged), len(judged)
		r.Inexplicable, habits.onlyTogether = r.Condition == nil, h.onlyTogether() && r.Causes == nil
	}
	if r.Condition == nil && !habits.neverAnswers {
		r.Others = h.otherFailures()
	}
	r.Advice = h.advise(ctx, habits)
	if h.Source == nil {
		return nil
	}
	h.findFrame(ctx)
	if habits.neverAnswers && r.Advice != nil && !r.Failure.answered() {
		return nil
	}
	h.stage = Mending
	_, err = within(ctx, share(1), h.mend)
	return err
}
