package task

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/puzzled/puzzled/internal/search"
)

const (
	// progressGap is the least time between two messages of a search.
	progressGap = 20 * time.Millisecond
	// progressShare keeps reporting on a large board to a tenth of a core.
	progressShare = 10
)

// Stream runs the search that feeding returns, and sends what it offers to its feed and then
// its outcome. Sending has a goroutine of its own, so a slow reader neither slows the
// search nor keeps its place in the pool.
func Stream[R, M any](ctx context.Context, r *Runner, feeding func(*search.Feed[R]) Task[R],
	convert func(result R, final bool) M, send func(M) error,
) error {
	feed := search.NewFeed[R]()
	report := func(result R, final bool) error { return send(convert(result, final)) }
	underWay, ended := context.WithCancel(ctx)
	defer ended()
	reported := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack()) // it must cost one call, not the process
			}
			ended()
			reported <- err
		}()
		err = relay(underWay, feed, report)
	}()
	result, err := run(underWay, r, feeding(feed), feeding(nil))
	ended()
	if relayErr := <-reported; relayErr != nil {
		return relayErr
	}
	if err != nil {
		return err
	}
	return report(result, true)
}

// relay reports the feed's latest snapshot, again and again, until ctx ends.
func relay[R any](ctx context.Context, feed *search.Feed[R], report func(R, bool) error) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case snapshot := <-feed.Snapshots():
			began := time.Now()
			result, err := snapshot()
			built := time.Since(began)
			if err == nil {
				err = report(result, false)
			}
			// A better answer may fit, and there may be room for a later one.
			if _, noRoom := errors.AsType[Busy](err); err != nil && !noRoom && !errors.Is(err, ErrReplyTooLarge) {
				return err
			}
			_ = SleepUntil(ctx, time.Now().Add(max(progressGap, progressShare*built))) // ctx is looked at above
		}
	}
}

// SleepUntil waits for a moment, or for ctx to end.
func SleepUntil(ctx context.Context, moment time.Time) error {
	if wait := time.Until(moment); wait > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return ctx.Err()
}
