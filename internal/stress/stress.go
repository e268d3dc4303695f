// Package stress hunts for an input that a program gets wrong, shrinks it, and says why
// it fails. The program runs here, on the user's machine; the service only makes inputs
// and judges outputs.
package stress

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
)

const (
	// reportTime is how long after the end of Duration a report is due. Shrinking and
	// explaining share it, with whatever time the hunt left over.
	reportTime = 5 * time.Second
	// leastExplainTime is kept for explaining, however long the user let shrinking take.
	leastExplainTime = 2 * time.Second
	// mostShrinkTime and mostExplainTime bind where Duration is long.
	mostShrinkTime, mostExplainTime = 30 * time.Second, 30 * time.Second
)

// Hunt is one search for a failing input.
type Hunt struct {
	Service *client.Client
	Puzzle  *puzzle.Puzzle
	Program Program
	// Inputs describes the random inputs; its seed is that of the first. Unless it asks
	// for a style or a shape, the edge cases come before them and extremes among them.
	Inputs *pb.GenerateInputRequest
	// Only, if set, is the one input to try. It is neither shrunk nor explained.
	Only []*pb.Case
	// Judging is the request to which each input and output is added.
	Judging *pb.CheckOutputRequest

	Jobs, Runs int
	Duration   time.Duration
	// Overrun is how long past Duration a hunt may go on while it has made few runs.
	Overrun time.Duration
	// Grace is how long a run of the hunt may go on past its time-out, so that a program
	// which is right but slow is not taken for one that hangs.
	Grace time.Duration
	// Hasty lets runs after a wrong answer or a crash be given up well before the time-out,
	// so that an input on which the program hangs does not use up the report's time.
	Hasty bool
	// ShrinkTime is nil to give shrinking its share of the time until the report is due.
	ShrinkTime *time.Duration
	// Progress hears of each run, and of the failure so far.
	Progress func(stage Stage, runs int, failure *Trial)

	// due is when the report is, and longest is the time-out with its grace.
	due     time.Time
	longest time.Duration
	// scouted is how far through the inputs the scout has got.
	scouted int
	stage   Stage
	inputs  inputs
	tried   []*Trial
	failure *Trial
	// spills is set once a case that was wrong among others has passed alone.
	spills bool
	// givesUp is set once a time-out is no longer the program's fault.
	givesUp bool
}

// Stage is what a hunt is doing.
type Stage int

// The stages, in order.
const (
	Hunting Stage = iota
	Shrinking
	Explaining
)

// Trial is one run and its verdict.
type Trial struct {
	Cases []*pb.Case
	Input string
	Run
	// Verdict is nil if the run had a fault.
	Verdict *pb.CheckOutputResponse
	// givenUp marks a run that was stopped in haste, and so says nothing.
	givenUp bool
	// late is set where it has timed out, but may yet end.
	late *overtime
}

func (t *Trial) undecided() bool {
	return t.givenUp || t.Verdict.GetVerdict() == pb.Verdict_VERDICT_UNDECIDED
}

func (t *Trial) passed() bool { return t.Verdict.GetVerdict() == pb.Verdict_VERDICT_ACCEPTED }

func (t *Trial) failed() bool { return !t.passed() && !t.undecided() }

// answered reports whether the output is in the right form, up to any wrong answer.
func (t *Trial) answered() bool {
	return !t.failed() && !t.givenUp || t.Verdict.GetVerdict() == pb.Verdict_VERDICT_WRONG_ANSWER
}

// Report is the outcome of a hunt.
type Report struct {
	// Runs counts those up to the first failure, and Undecided those among them
	// whose right answer was not proven in time.
	Runs, Undecided int
	// OutOfTime reports that time ended the hunt, after Hunted, before its runs were made.
	OutOfTime bool
	Hunted    time.Duration
	// Slowest is the time of the slowest run that passed.
	Slowest time.Duration
	// UsualStatus, if not 0, is the exit status with which the program ends when all is well.
	UsualStatus int
	// Failure is nil if none was found.
	Failure *Trial
	// Shrunk reports that shrinking came to its end.
	Shrunk bool
	// NeverAnswers reports that no output so far has been an answer to its input, so
	// the fault is likely in how the program is run.
	NeverAnswers bool
	// Unvarying reports that such a program has printed the same on every input.
	Unvarying bool
	// TripsOnLastLineEnd reports that such a program passes once its input lacks the last line end.
	TripsOnLastLineEnd bool
	// Warning is what its compiler says that would explain a crash or a time-out.
	Warning string
	// OnlyTogether reports that Failure has two cases, each of which passes alone.
	OnlyTogether bool
	// Condition says when it fails, and Nearest is a passing input one step from Failure.
	// Each is nil if none was found.
	Condition *Condition
	Nearest   *Trial
	// Hurried reports that time ended the search for a condition before it had one.
	Hurried bool
	// Impatience, if not 0, is the shorter time-out under which those two were found.
	Impatience time.Duration
	// GivenUp counts the slow runs that were left out of them.
	GivenUp int
	// Causes are the known mistakes that match all of Evidence runs.
	Causes   []string
	Evidence int
}

// Run hunts, shrinks and explains. If ctx ends it reports what it has.
func (h *Hunt) Run(ctx context.Context) (report Report, err error) {
	h.due, h.longest = time.Now().Add(h.Duration+reportTime), h.Program.Timeout+h.Grace
	for settled := false; !settled && err == nil; {
		switch err = h.hunt(ctx, &report); {
		case h.failure == nil:
			settled = true
		case h.failure.late != nil:
			settled, err = h.investigateMeanwhile(ctx, &report)
		default:
			if settled = !h.excuseStatus(ctx); settled {
				err = h.investigate(ctx, &report)
			}
		}
	}
	if h.failure != nil && h.failure.Fault != "" && h.Program.Warn != nil {
		report.Warning = h.Program.Warn(ctx)
	}
	for _, trial := range h.tried {
		if trial.givenUp {
			report.GivenUp++
		} else if trial.passed() {
			report.Slowest = max(report.Slowest, trial.Took)
		}
	}
	report.Failure, report.Evidence = h.failure, len(h.tried)-report.GivenUp
	report.UsualStatus = h.Program.usualStatus
	if err = cmp.Or(err, h.inputs.err); ctx.Err() != nil {
		err = nil
	}
	return report, err
}

// excuseStatus takes back a source file's failure on its first input if the answers are right,
// though it then ended as with "return 1", and reports whether it did. Code Jam saw only the
// output, so its solutions may do that. The same status is no crash in later runs.
func (h *Hunt) excuseStatus(ctx context.Context) bool {
	trial := h.failure
	if trial.quietStatus == 0 || !h.Program.Built || len(h.tried) != 1 {
		return false
	}
	verdict, _ := h.judge(ctx, trial.Input, trial.Output) // with no verdict, the crash stands
	if verdict.GetVerdict() != pb.Verdict_VERDICT_ACCEPTED {
		return false
	}
	trial.Fault, trial.Verdict, h.Program.usualStatus = "", verdict, trial.quietStatus
	h.dropFailure()
	return true
}

// dropFailure lets the hunt go on. Any input that was begun after the failure comes again.
func (h *Hunt) dropFailure() { h.failure, h.inputs.next = nil, len(h.tried) }

// hunt tries inputs until one fails. It goes on from any that have been tried.
func (h *Hunt) hunt(ctx context.Context, report *Report) (err error) {
	runs, inputs := h.Runs, h.screened(ctx, h.generated(ctx))
	if h.Only != nil {
		runs, inputs = 1, slices.Values([][]*pb.Case{h.Only})
	}
	if h.failure == nil && len(h.tried) < runs {
		// A run that has begun is let finish, since it may be one that never would.
		err = h.tryUntil(ctx, h.due.Add(-reportTime), first(runs-len(h.tried), inputs), h.untilFailure)
	}
	report.Hunted = h.Duration
	if err == nil && h.failure == nil && len(h.tried) < runs && h.overrun(ctx) {
		report.Hunted += (reportTime - time.Until(h.due)).Round(time.Second)
	}
	report.Undecided = 0
	report.Runs, report.OutOfTime = len(h.tried), h.failure == nil && len(h.tried) < runs && ctx.Err() == nil
	for _, trial := range h.tried {
		if trial.undecided() {
			report.Undecided++
		}
	}
	return err
}

func (h *Hunt) untilFailure(trial *Trial) (more bool) {
	if trial.failed() {
		h.failure = trial
	}
	return !trial.failed()
}

// investigate finds out all that it can of a failure before the report is due.
func (h *Hunt) investigate(ctx context.Context, report *Report) (err error) {
	if h.Only != nil {
		return nil
	}
	due := h.due
	patient, shrinkTime := h.Program.Timeout, min(time.Until(due)*2/5, mostShrinkTime)
	if h.failure.TimedOut {
		h.Program.Timeout = min(patient, h.quickTimeout())
	}
	if h.Program.Timeout < patient {
		report.Impatience, shrinkTime = h.Program.Timeout, min(shrinkTime, time.Until(due)-patient)
	}
	if h.Hasty && !h.failure.TimedOut {
		h.Program.Timeout, h.givesUp = min(patient, max(h.quickTimeout(), quickFactor/2*h.failure.Took)), true
	}
	if h.ShrinkTime != nil {
		shrinkTime = *h.ShrinkTime
	}
	h.stage = Shrinking
	steps, shrunk, err := h.shrink(ctx, time.Now().Add(shrinkTime))
	confirmed, shrunkAt := h.confirm(ctx, steps, patient), len(h.tried)

	h.stage = Explaining
	left := min(time.Until(due), mostExplainTime)
	if h.ShrinkTime != nil {
		left = max(left, leastExplainTime)
	}
	due = time.Now().Add(left)
	share := func(percent time.Duration) time.Time { return time.Now().Add(time.Until(due) / 100 * percent) }
	if err == nil {
		report.NeverAnswers, err = h.neverAnswers(ctx, share(50))
	}
	if report.NeverAnswers {
		report.Unvarying = !slices.ContainsFunc(h.tried, func(trial *Trial) bool { return trial.Output != h.failure.Output })
		report.TripsOnLastLineEnd = h.passesWithoutLastLineEnd(ctx, due)
	} else if err == nil {
		deadline := share(80)
		report.Condition, err = h.explain(ctx, deadline)
		report.Hurried = report.Condition == nil && time.Now().After(deadline)
	}
	last := h.failure
	h.failure = confirmed()
	if report.Shrunk = shrunk && h.failure.Input == last.Input; err != nil || report.NeverAnswers {
		return err
	}
	if report.Nearest, err = h.nearest(ctx, share(50)); err != nil {
		return err
	}
	report.OnlyTogether = h.onlyTogether()
	report.Causes, err = h.diagnose(ctx, due, shrunkAt)
	return err
}
