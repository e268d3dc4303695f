package task

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/puzzled/puzzled/internal/input"
)

const (
	defaultTimeLimit = 10 * time.Second

	// A task stops this long before its call's deadline, and more by its size.
	replyMargin = 100 * time.Millisecond
	// marginPerCell covers a search's last replay and its reply, on a busy machine.
	marginPerCell = 300 * time.Nanosecond
)

// Allowed returns the time that a request's time_limit gives it: the default if it
// is unset or 0, and never more than the ceiling.
func (r *Runner) Allowed(limit *durationpb.Duration) (time.Duration, error) {
	asked, err := timeLimit(limit, defaultTimeLimit)
	return min(asked, r.limits.MaxTimeLimit), err
}

// timeLimit returns a request's time_limit, or the fallback if it is unset or 0.
func timeLimit(limit *durationpb.Duration, fallback time.Duration) (time.Duration, error) {
	if limit.AsDuration() == 0 {
		return fallback, nil
	}
	if !limit.IsValid() || limit.AsDuration() < 0 {
		return 0, input.Errorf(input.OutOfRange, "time_limit", "found %v, expected a duration of 0 or more", limit.AsDuration())
	}
	return limit.AsDuration(), nil
}

// Left returns what is left of a time, as a time_limit. That is never 0, which means the default.
func Left(left time.Duration) *durationpb.Duration { return durationpb.New(max(1, left)) }

// beforeDeadline shortens a task's time so that its reply meets the call's deadline.
func beforeDeadline(ctx context.Context, cells int, limit time.Duration) (time.Duration, error) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return limit, nil
	}
	left, reply := time.Until(deadline), time.Duration(cells)*marginPerCell
	if left < reply/2 {
		return 0, ErrOutOfTime
	}
	return min(limit, left-min(replyMargin+reply, left/2+reply/4)), nil
}
