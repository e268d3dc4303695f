package stress

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/puzzled/puzzled/internal/input"
)

// The statuses with which a shell, env or the loader says that it could not start a program.
const cannotExecute, notFound = 126, 127

// hunt tries the problem's tests and then its other inputs, until one fails.
func (h *Hunt) hunt(ctx context.Context) (err error) {
	r, tests := &h.report, h.Problem.Tests()
	h.stage = Hunting
	defer h.tally()
	if err = h.firstRun(ctx); err == nil && !h.stopped() {
		err = h.tryDrawn(ctx, indices(1, tests, h.TestTime), anyInput, h.untilFault)
	}
	if r.Tests = min(tests, len(h.tried)); err == nil && !h.stopped() && h.drawn >= tests && h.Runs > 0 {
		err = h.tryDrawn(ctx, indices(h.drawn, tests+min(h.Runs, math.MaxInt-tests), h.Duration), anyInput, h.untilFault)
	}
	if last := len(h.tried) - 1; err == nil && last >= 0 && h.tried[last].TimedOut {
		err = h.lookPastTimeOut(ctx)
	}
	switch unjudged := h.where(func(trial *Trial) bool { return trial.Fault == "" && trial.Verdict.Outcome == Unknown }); {
	case err != nil || r.Failure != nil:
	case r.Stalled != nil:
		r.Doubt = fmt.Sprintf("a run %s, but had only %v of a processor, so it waits for something or the machine is busy; --timeout makes that a failure",
			r.Stalled.Fault, r.Stalled.Computed.Round(10*time.Millisecond))
	case h.drawn < tests:
		r.Doubt = fmt.Sprintf("it passed %d of the %d tests in %v, and was too slow for the rest; --test-time gives it longer", h.drawn, tests, h.TestTime)
	case len(unjudged) == len(h.tried) || len(unjudged) > 0 && slices.Contains(h.tried[:r.Tests], unjudged[0]):
		r.Doubt = input.Count(len(unjudged), "run") + " could not be judged within --time-limit"
	case len(h.tried) == 1 && h.drawn > 1 && h.anatomy == nil:
		r.Doubt = fmt.Sprintf("the generator printed one and the same input on %d seeds; it must take its seed from its argument", h.drawn)
	default:
		r.Unjudged = len(unjudged)
		h.tally()
		err = h.sanitize(ctx)
	}
	return err
}

func (h *Hunt) stopped() bool { return h.report.Failure != nil || h.report.Stalled != nil }

func (h *Hunt) untilFault(trial *Trial) (more bool) {
	if trial.failed() {
		h.report.Failure = trial
	} else if trial.TimedOut {
		h.report.Stalled = trial
	}
	return !h.stopped()
}

// starved reports whether a run that timed out had a processor for under half of that time.
func (h *Hunt) starved(trial *Trial) bool {
	return trial.TimedOut && !h.Strict && trial.Computed < h.Program.Timeout/2
}

// firstRun tries the first input alone, to learn whether the program starts and how it ends.
func (h *Hunt) firstRun(ctx context.Context) error {
	if err := h.tryDrawn(ctx, indices(0, 1, 0), anyInput, h.untilFault); err != nil {
		return err
	}
	first := h.tried[0]
	if !h.Program.Built && (first.Status == cannotExecute || first.Status == notFound) {
		h.report.Failure = nil
		return fmt.Errorf("cannot run the program, which ended with status %d:\n%s", first.Status, strings.TrimSpace(first.Stderr))
	}
	if !h.Program.Built || !first.EndedQuietly() {
		return nil
	}
	// Code Jam saw only the output, so its solutions may end as with "return 1".
	verdict, err := h.Problem.Judge(ctx, first.Input, first.Output)
	if verdict.Outcome == Right {
		first.Fault, first.Verdict, h.report.Failure, h.runner.UsualStatus = "", verdict, nil, first.Status
		h.report.Notes = append(h.report.Notes, fmt.Sprintf("it ends with exit status %d, which a judge may take for a crash; return 0 from main", first.Status))
	}
	return err
}

// lookPastTimeOut tries the tests that are left, briefly. A wrong answer on a small one tells
// more than that a brute force is slow on a large one.
func (h *Hunt) lookPastTimeOut(ctx context.Context) error {
	patient := h.runner
	defer func() { h.runner = patient }()
	h.runner = patient.impatient(h.quickTimeout(), false)
	slow := h.tried[len(h.tried)-1]
	smaller := func(input string) bool { return len(input) < len(slow.Input) }
	return h.tryDrawn(ctx, indices(h.drawn, h.Problem.Tests(), h.Duration), smaller, func(trial *Trial) bool {
		if trial.failed() {
			h.report.Failure = trial
			h.report.Notes = append(h.report.Notes, fmt.Sprintf("it also %s on an input of %d bytes", slow.Fault, len(slow.Input)))
		}
		return !trial.failed()
	})
}

// tally counts the runs of the hunt, once.
func (h *Hunt) tally() {
	r := &h.report
	if r.Runs > 0 {
		return
	}
	r.Runs = len(h.tried)
	for _, trial := range h.tried {
		if r.Slowest = max(r.Slowest, trial.Took); r.Memory.Bytes == 0 || r.Memory.AtMost && !trial.Memory.AtMost || r.Memory.AtMost == trial.Memory.AtMost && trial.Memory.Bytes > r.Memory.Bytes {
			r.Memory = trial.Memory
		}
	}
}
