// Package search holds what the two anytime solvers share: how a search ends,
// what it may spend, and how it reports progress.
//
// A search's time is its context. When the context ends, the search does not
// fail: it answers with the best that it has.
package search

import (
	"context"
	"errors"
)

// Status says how much of a search's answer is proven.
type Status int

// The ways in which a search ends.
const (
	Optimal    Status = iota + 1 // the answer meets its bound
	Feasible                     // the answer is valid, and a better one may exist
	Infeasible                   // no answer is within the caller's cap
	Undecided                    // no answer within the cap was found, nor ruled out
)

// Proven reports whether more time could change nothing.
func (s Status) Proven() bool { return s == Optimal || s == Infeasible }

// Stop says why a search ended with no proof. Whoever ends a search's context for one of
// these reasons gives it as the cause.
type Stop string

// The reasons. A search that is proven has none.
const (
	OutOfTime   Stop = "its time ran out"
	OutOfMemory Stop = "it could do no more in its memory"
	MadeRoom    Stop = "it made room for another caller"
	Draining    Stop = "the server is draining"
)

func (s Stop) Error() string { return string(s) }

// Stopped returns the reason for a search that has just ended under ctx. Short of a proof, only
// a lack of memory ends one before its context does.
func Stopped(ctx context.Context, budget Budget, status Status) Stop {
	switch given, ok := errors.AsType[Stop](context.Cause(ctx)); {
	case status.Proven():
		return ""
	case ok:
		return given
	case ctx.Err() != nil:
		return OutOfTime
	case budget.Squeezed:
		return MadeRoom
	}
	return OutOfMemory
}

// ErrUnsound marks an answer that failed its own replay, or a bound that an answer
// contradicts. It is a bug in an engine, and is reported in place of that answer.
var ErrUnsound = errors.New("the search's answer failed its own check")
