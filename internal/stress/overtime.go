package stress

import (
	"context"
	"time"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

// A program that is right but slow cannot be told from one that hangs, except by waiting,
// and waiting would leave no time to explain a hang. So a run that passes its time-out is
// taken for a failure, but is left running meanwhile. If it ends after all, what was learnt
// from that failure is dropped, and the hunt goes on.

// overtime is a run that goes on past its time-out.
type overtime struct {
	// ended is closed once trial and err are set.
	ended chan struct{}
	trial *Trial
	err   error
	stop  context.CancelFunc
}

// tryWithGrace is try for the hunt itself. At the time-out it returns a trial that has
// timed out, whose run goes on for the grace or, if that is sooner, until the report is due.
func (h *Hunt) tryWithGrace(ctx context.Context, cases []*pb.Case, text string) (*Trial, error) {
	soft, patient := h.Program.Timeout, Hunt{Service: h.Service, Program: h.Program, Judging: h.Judging}
	patient.Program.Timeout = max(soft, min(h.longest, time.Until(h.due).Truncate(time.Second)))
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	late := &overtime{ended: make(chan struct{}), stop: stop}
	go func() {
		defer close(late.ended)
		defer stop()
		late.trial, late.err = patient.try(running, cases, text)
	}()
	select {
	case <-late.ended:
		return late.trial, late.err
	case <-ctx.Done():
		late.end()
		return nil, ctx.Err()
	case <-time.After(soft):
		return &Trial{Cases: cases, Input: text, late: late, Run: Run{Fault: timedOut(soft).Error(), TimedOut: true, Took: soft}}, nil
	}
}

// end stops the run, if there is one, and waits for it.
func (o *overtime) end() {
	if o != nil {
		o.stop()
		<-o.ended
	}
}

// investigateMeanwhile investigates a failure whose run is in overtime, and reports whether
// that run never ended. If it did, the hunt is left as if it had waited for it.
func (h *Hunt) investigateMeanwhile(ctx context.Context, report *Report) (hangs bool, err error) {
	suspect, before, reported := h.failure, *h, *report
	late := suspect.late
	defer context.AfterFunc(ctx, late.stop)()
	meanwhile, drop := context.WithCancel(ctx)
	defer drop()
	go func() {
		if <-late.ended; late.err == nil && !late.trial.TimedOut {
			drop()
		}
	}()
	if err = h.investigate(meanwhile, report); err != nil && meanwhile.Err() == nil {
		late.end()
		return true, err
	}
	switch <-late.ended; {
	case late.err != nil:
		return true, late.err
	case late.trial.TimedOut:
		*suspect = *late.trial
		return true, nil
	}
	*h, *report, *suspect = before, reported, *late.trial
	h.dropFailure()
	h.Program.Timeout = min(h.longest, 2*suspect.Took.Truncate(time.Millisecond))
	h.untilFailure(suspect)
	return false, nil
}
