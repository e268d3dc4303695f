package stress

import (
	"context"
	"errors"
	"iter"
	"time"
)

// mostAhead is how many results may wait, for each job, behind one that is slow.
const mostAhead = 4

// inOrder works on several items at a time, until hear wants no more. Results are heard in
// the items' order, so a program fails on the same input however its runs interleave.
func inOrder[T, R any](ctx context.Context, jobs int, items iter.Seq[T], work func(context.Context, T) (R, error), hear func(R) (more bool)) error {
	type outcome struct {
		index  int
		result R
		err    error
	}
	outcomes, waiting := make(chan outcome), map[int]outcome{}
	started, heard, running := 0, 0, 0
	ctx, cancel := context.WithCancel(ctx)
	next, stop := iter.Pull(items)
	defer func() {
		stop()
		for cancel(); running > 0; running-- {
			<-outcomes
		}
	}()
	for {
		for ; running < jobs && started-heard < jobs*mostAhead && ctx.Err() == nil; started, running = started+1, running+1 {
			item, ok := next()
			if !ok {
				break
			}
			go func(index int) {
				result, err := work(ctx, item)
				outcomes <- outcome{index, result, err}
			}(started)
		}
		if running == 0 {
			return ctx.Err()
		}
		done := <-outcomes
		running, waiting[done.index] = running-1, done
		for first, ok := waiting[heard]; ok; first, ok = waiting[heard] {
			delete(waiting, heard)
			if heard++; first.err != nil || !hear(first.result) {
				return first.err
			}
		}
	}
}

var errSpent = errors.New("the time for this step is spent")

// within gives a step some time, and reports whether that was enough. To run out is no error.
func within(ctx context.Context, allowed time.Duration, step func(context.Context) error) (finished bool, err error) {
	if allowed <= 0 {
		return false, nil
	}
	// A deadline would go on to the service, which would cut its searches short to meet it.
	timed, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(allowed, func() { stop(errSpent) }).Stop()
	if err = step(timed); errors.Is(context.Cause(timed), errSpent) {
		return false, nil
	}
	return err == nil, err
}

// indices yields the numbers from one up to another, until some time has passed. The first
// always comes.
func indices(from, to int, allowed time.Duration) iter.Seq[int] {
	return func(yield func(int) bool) {
		began := time.Now()
		for i := from; i < to && (i == from || time.Since(began) < allowed) && yield(i); {
			i++
		}
	}
}
