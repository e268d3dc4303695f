// Package task decides when a search may run, and when it must stop. A handler checks its
// request and makes a Task. Work that follows from its size just runs. A search gets a
// glance at once, and if that proves nothing it waits for the pool, against the clock.
package task

import (
	"context"
	"errors"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/puzzled/puzzled/internal/search"
)

// MaxReply is the largest reply, which is what a gRPC client accepts by default.
const MaxReply = 4 << 20

// The ways in which a task is refused or cut short, besides Busy.
var (
	ErrDraining      = errors.New("this replica is stopping; try another")
	ErrOutOfTime     = errors.New("too little time was left to start")
	ErrReplyTooLarge = errors.New("the reply would pass 4 MiB; ask for less")
)

// Busy refuses a call for want of room. It holds what there is no room in.
type Busy string

func (b Busy) Error() string { return "the server is busy: " + string(b) }

// Task is a request that has been checked but not yet solved.
type Task[R any] struct {
	// Puzzle, if set, is the name under which its status is counted.
	Puzzle string
	// Search is zero unless the task's time does not follow from its size.
	Search Search
	// TimeLimit is nil for the default.
	TimeLimit *durationpb.Duration
	// Solve may be called again with more time, if it gave no proof.
	Solve func(context.Context, search.Budget) (R, search.Status, error)
	// LeastReply, if set, returns a size in bytes that the reply is sure to reach. It
	// takes far less time than Solve.
	LeastReply func() int
	// Err is the fault in the request. If it is set, nothing else need be.
	Err error
}

// Search is the size of a search: its cells, and the most memory that its solver would use.
type Search struct {
	Cells  int
	Memory int64
}

// Direct returns a task that needs neither a clock nor a budget.
func Direct[R any](err error, solve func() R) Task[R] {
	return Task[R]{Err: err, Solve: func(context.Context, search.Budget) (R, search.Status, error) { return solve(), search.Optimal, nil }}
}

// Then returns a task that converts the outcome of t, still inside the pool.
func Then[R, S any](t Task[R], convert func(R) S) Task[S] {
	solve := t.Solve
	return Task[S]{t.Puzzle, t.Search, t.TimeLimit, func(ctx context.Context, budget search.Budget) (none S, _ search.Status, _ error) {
		outcome, status, err := solve(ctx, budget)
		if err != nil {
			return none, status, err
		}
		return convert(outcome), status, nil
	}, t.LeastReply, t.Err}
}

// Caller is whoever the limits count as one.
type Caller struct {
	Name string
	// Stranger is true if the server requires a token, and this caller has shown none.
	// Strangers have shares apart, so that a crowd of them shuts out nobody else.
	Stranger bool
}

type callerKey struct{}

// WithCaller returns a context whose searches and games are the caller's.
func WithCaller(ctx context.Context, by *Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, by)
}

func callerOf(ctx context.Context) Caller {
	if by, ok := ctx.Value(callerKey{}).(*Caller); ok {
		return *by
	}
	return Caller{}
}
