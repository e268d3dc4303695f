package solver

import (
	"context"
	"fmt"

	"github.com/puzzled/puzzled/internal/search"
)

// Options adjusts a search. The zero value is ready to use.
type Options struct {
	Budget search.Budget
	// Feed, if set, is offered each better answer or bound, starting with the
	// first. A board that is solved outright offers nothing.
	Feed *search.Feed[Result]
}

// Result is an answer, its witness and a bound.
type Result struct {
	// Status is Optimal when Escaped meets UpperBound, and Feasible otherwise.
	Status search.Status
	// Escaped is how many balls escape from Board. No setting lets more than
	// UpperBound escape.
	Escaped, UpperBound int
	// Board has every wildcard set.
	Board *Board
	// Stop is why the search ended, if it has, and with no proof.
	Stop search.Stop
}

// Solve sets the wildcards so that the most balls escape. When ctx ends it
// answers with the best that it has; a contest-size board takes microseconds
// and ignores ctx. The only error wraps [search.ErrUnsound].
func Solve(ctx context.Context, b *Board, opts Options) (Result, error) {
	switch {
	case b.Wildcards() == 0:
		escaped := play(b)
		return newResult(b, escaped, escaped), nil
	case b.ContestSize():
		setting, escaped := solveContest(b)
		return replay(b, setting, escaped, escaped)
	default:
		result, err := solveLarge(ctx, b, opts, defaultTuning())
		result.Stop = search.Stopped(ctx, opts.Budget, result.Status)
		return result, err
	}
}

// solveLarge runs the annealer and the provers until they meet or ctx ends.
func solveLarge(ctx context.Context, b *Board, opts Options, tuning *tuning) (Result, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	best := newRecord(b, firstSetting(b), opts.Feed, stop)
	plan := planMemory(b, opts.Budget.Bytes(), tuning)
	if !plan.anneal || ctx.Err() != nil {
		return best.result()
	}
	var net *network
	opts.Budget.Run(ctx, func(meter *search.Meter) { net = newNetwork(b, meter) })
	if net == nil {
		return best.result()
	}
	var workers []func(*search.Meter)
	if !tuning.withoutAnnealer {
		workers = append(workers, func(meter *search.Meter) { newAnnealer(net, best, plan, tuning, meter).run() })
	}
	if plan.model > 0 {
		workers = append(workers, func(meter *search.Meter) { newPanel(net, best, plan, tuning, meter).run() })
	}
	opts.Budget.Run(ctx, workers...)
	return best.result()
}

// firstSetting alternates the two mirrors like the colours of a chessboard. Where
// wildcards are dense that closes small loops, which keeps each ball near its
// slot and away from the others.
func firstSetting(b *Board) []Cell {
	setting := make([]Cell, len(b.wild))
	for w, at := range b.wild {
		row, col := b.place(at)
		setting[w] = Slash + Cell((row+col)%2)
	}
	return setting
}

// replay checks an engine's claim against the plain rules.
func replay(b *Board, setting []Cell, escaped, bound int) (Result, error) {
	set := b.with(setting)
	if played := play(set); played != escaped || played > bound {
		return Result{}, fmt.Errorf("%w: %d balls escape, against a claim of %d and a bound of %d", search.ErrUnsound, played, escaped, bound)
	}
	return newResult(set, escaped, bound), nil
}

func newResult(set *Board, escaped, bound int) Result {
	status := search.Feasible
	if escaped == bound {
		status = search.Optimal
	}
	return Result{Status: status, Escaped: escaped, UpperBound: bound, Board: set}
}
