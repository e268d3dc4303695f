package stress

import (
	"context"
	"errors"
	"iter"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

// mostAhead is how many inputs may wait for each job.
const mostAhead = 4

// tryEach is tryUntil, but at the deadline it also ends the runs that have begun.
func (h *Hunt) tryEach(ctx context.Context, deadline time.Time, inputs iter.Seq[[]*pb.Case], hear func(*Trial) (more bool)) error {
	timed, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(time.Until(deadline), func() { stop(context.DeadlineExceeded) }).Stop()
	err := h.tryUntil(timed, deadline, inputs, hear)
	if errors.Is(context.Cause(timed), context.DeadlineExceeded) {
		return ctx.Err()
	}
	return err
}

// tryUntil runs the program on each input, several at a time, until hear wants no
// more or the deadline passes. Trials are heard in the inputs' order, so the same
// program fails on the same input however the runs interleave, unless a scout finds one first.
func (h *Hunt) tryUntil(ctx context.Context, deadline time.Time, inputs iter.Seq[[]*pb.Case], hear func(*Trial) (more bool)) error {
	type outcome struct {
		trial *Trial
		err   error
	}
	var queue []chan outcome
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for _, done := range queue {
			if unheard := (<-done).trial; unheard != nil {
				unheard.late.end()
			}
		}
	}()
	try := h.try
	if h.stage == Hunting && h.Grace > 0 {
		try = h.tryWithGrace
	}

	// While explaining, nearly every trial is heard, so the other jobs may get ahead of a slow one.
	ahead, busy := h.Jobs, make(chan struct{}, h.Jobs)
	if h.stage == Explaining && h.Jobs > 1 {
		ahead *= mostAhead
	}

	next, stop := iter.Pull(inputs)
	defer stop()
	for {
		for len(queue) < ahead && time.Now().Before(deadline) {
			cases, ok := next()
			if !ok {
				break
			}
			done := make(chan outcome, 1)
			queue = append(queue, done)
			go func() {
				busy <- struct{}{}
				trial, err := try(ctx, cases, h.Puzzle.Input(cases...))
				<-busy
				done <- outcome{trial, err}
			}()
		}
		if len(queue) == 0 {
			return nil
		}
		var first outcome
		select {
		case first = <-queue[0]:
			queue = queue[1:]
		case <-h.slow():
			if _, first.trial = h.scout(ctx, deadline, 1, func() bool { return len(queue[0]) == 0 }); first.trial == nil {
				first, queue = <-queue[0], queue[1:]
			}
		}
		if first.err != nil {
			return first.err
		}
		h.tried = append(h.tried, first.trial)
		more := hear(first.trial)
		if h.Progress(h.stage, len(h.tried), h.failure); !more {
			return nil
		}
	}
}

// try runs the program on a text that holds those cases, and judges it.
func (h *Hunt) try(ctx context.Context, cases []*pb.Case, text string) (trial *Trial, err error) {
	trial = &Trial{Cases: cases, Input: text}
	if trial.Run, err = h.Program.Run(ctx, trial.Input); err != nil || trial.Fault != "" {
		trial.givenUp = trial.TimedOut && h.givesUp
		return trial, err
	}
	trial.Verdict, err = h.judge(ctx, trial.Input, trial.Output)
	return trial, err
}

func (h *Hunt) judge(ctx context.Context, input, output string) (*pb.CheckOutputResponse, error) {
	req := proto.CloneOf(h.Judging)
	req.Input, req.Output, req.VerdictOnly = input, strings.ToValidUTF8(output, "\ufffd"), true
	return h.Service.CheckOutput(ctx, req)
}
