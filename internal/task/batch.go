package task

import (
	"context"
	"math"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/puzzled/puzzled/internal/search"
)

const (
	// overtime is how long past its time a batch goes on giving searches a first answer.
	overtime = replyMargin / 4
	// firstRound is the part of its time, an eighth, that a batch spends on finding out which
	// of its searches are easy.
	firstRound = 8
)

// Collector takes the outcomes of a batch, in any order.
type Collector[R any] interface {
	// Room returns the most bytes of reply that a case can have.
	Room(index int) int
	// Collect takes a case's outcome, in place of any earlier one. Its error ends the batch.
	Collect(index int, outcome R, err error) error
	// Restate changes why a case's unproven outcome stopped, since its next attempt was cut short.
	Restate(index int, why search.Stop)
}

// Batch solves tasks: first those that are no searches, which only the call's deadline stops,
// and then the searches, under one time limit and with one place in the pool. A task whose
// reply is sure not to fit is not solved.
func Batch[R any](ctx context.Context, r *Runner, tasks []Task[R], limit *durationpb.Duration, into Collector[R]) error {
	allowed, err := r.Allowed(limit)
	if err != nil {
		return err
	}
	linear, _ := beforeDeadline(ctx, 0, math.MaxInt64) // with none left, each case says so
	began := time.Now()
	var searches []*attempts[R]
	var largest Search
	for i := range tasks {
		t, outcome := &tasks[i], *new(R)
		err := t.check(into.Room(i))
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
		case t.Search.Cells > 0:
			searches = append(searches, &attempts[R]{Task: t, index: i})
			largest = Search{max(largest.Cells, t.Search.Cells), max(largest.Memory, t.Search.Memory)}
			continue
		case time.Since(began) > linear:
			err = ErrOutOfTime
		default:
			var status search.Status
			outcome, status, err = t.Solve(ctx, search.Budget{})
			r.count(t.Puzzle, status)
		}
		if err := into.Collect(i, outcome, err); err != nil {
			return err
		}
	}
	if len(searches) == 0 {
		return nil
	}
	call, err := r.begin(ctx, largest, max(0, allowed-time.Since(began)))
	if err != nil {
		return err
	}
	defer call.end()
	return batch[R]{call, into}.search(searches)
}

// check returns the reason not to solve a task, if there is one.
func (t *Task[R]) check(room int) error {
	if t.Err != nil {
		return t.Err
	}
	if _, err := timeLimit(t.TimeLimit, 0); err != nil {
		return err
	}
	if t.LeastReply != nil && t.LeastReply() > room {
		return ErrReplyTooLarge
	}
	return nil
}

// batch is the searches of one call.
type batch[R any] struct {
	*searching
	into Collector[R]
}

// attempts is what has come of one search so far.
type attempts[R any] struct {
	*Task[R]
	index int
	// status is that of its outcome, if it has one. had is the time that this took, and spent
	// that of all its attempts.
	status     search.Status
	had, spent time.Duration
}

func (b batch[R]) search(open []*attempts[R]) (err error) {
	if !b.pool.admitIfFree(b.place) {
		if open, err = b.glanceAt(open); err != nil || len(open) == 0 {
			return err
		}
		if err := b.wait(); err != nil {
			return err
		}
	}
	// Each round shares out the time that is left. A search cannot be resumed, so it runs again
	// only for longer than before, and the first round is short.
	for part := firstRound; len(open) > 0; part = 1 {
		if len(open) == 1 {
			part = 1
		}
		var unproven []*attempts[R]
		for i, a := range open {
			again, err := b.attempt(a, len(open)-i, part)
			if err != nil {
				return err
			}
			if again {
				unproven = append(unproven, a)
			} else {
				b.count(a.Puzzle, a.status)
			}
		}
		open = unproven
	}
	return nil
}

// glanceAt proves searches outside the pool while each takes only a glance, and returns the rest.
func (b batch[R]) glanceAt(open []*attempts[R]) ([]*attempts[R], error) {
	for ; len(open) > 0; open = open[1:] {
		outcome, proven := glance(b.searching, open[0].Task)
		if !proven {
			break
		}
		if err := b.into.Collect(open[0].index, outcome, nil); err != nil {
			return nil, err
		}
	}
	return open, nil
}

// attempt gives one of so many searches a part of its share of the time that is left, or all
// of its own limit if that is within its share. It reports whether more time might better the outcome.
func (b batch[R]) attempt(a *attempts[R], searches, part int) (again bool, err error) {
	deadline, _ := b.clock.Deadline() // begin gave it one
	left, answered := time.Until(deadline), a.status != 0
	own, _ := timeLimit(a.TimeLimit, math.MaxInt64) // checked with the case
	share := left / time.Duration(searches*part)
	if own -= a.spent; own <= left/time.Duration(searches) {
		share = own
	}
	switch {
	case b.abandoned():
		return false, b.ctx.Err()
	case b.draining.Err() != nil:
		return false, ErrDraining // another replica has the time to answer them all
	case answered && share <= a.had:
		return false, nil
	case answered && b.clock.Err() != nil:
		b.into.Restate(a.index, search.Stopped(b.clock, b.place.budget, a.status))
		return false, nil
	case b.clock.Err() != nil && left > 0:
		return false, b.into.Collect(a.index, *new(R), Busy("the batch was stopped to make room for another caller"))
	case left < -overtime:
		return false, b.into.Collect(a.index, *new(R), ErrOutOfTime)
	case a.check(b.into.Room(a.index)) != nil:
		return false, b.into.Collect(a.index, *new(R), ErrReplyTooLarge)
	}
	ctx, stop := context.WithTimeout(b.clock, share)
	defer stop()
	began := time.Now()
	outcome, status, err := a.Solve(ctx, b.place.budget)
	took := time.Since(began)
	if answered && err == nil && !status.Proven() && took < a.had {
		b.into.Restate(a.index, search.Stopped(ctx, b.place.budget, status))
		return false, nil // it was stopped early, and the earlier outcome stands
	}
	a.status, a.had, a.spent = status, took, a.spent+took
	again = err == nil && !status.Proven() && ctx.Err() != nil && share < own && searches*part > 1
	return again, b.into.Collect(a.index, outcome, err)
}
