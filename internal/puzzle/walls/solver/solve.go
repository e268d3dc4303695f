package solver

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"github.com/puzzled/puzzled/internal/search"
)

// NoCap is the MaxBreaks that allows any number of breaks.
const NoCap = -1

// Options says what a search may do.
type Options struct {
	// MaxBreaks is the most walls that an answer may break, or NoCap.
	MaxBreaks int
	// Budget bounds the search's cores and memory.
	Budget search.Budget
	// Feed, unless nil, is offered each better answer or bound past contest size.
	Feed *search.Feed[Result]
}

// Result is an answer, and how much of it is proven.
type Result struct {
	Status search.Status
	// Breaks are the walls to break, in reading order. They are nil if Status is
	// Infeasible or Undecided.
	Breaks []Position
	// LowerBound is a number of breaks that every answer needs.
	LowerBound int
	// Stop is why the search ended, if it has, and with no proof.
	Stop search.Stop
}

// Solve looks for the fewest breaks that connect g, until it has a proof or ctx
// ends. Either way it answers: its only error wraps search.ErrUnsound. A grid of
// contest size is always solved exactly, and always with the same breaks.
func Solve(ctx context.Context, g *Grid, opts Options) (Result, error) {
	maxBreaks := opts.MaxBreaks
	if maxBreaks < 0 {
		maxBreaks = math.MaxInt
	}
	if g = g.withoutSolid(); g.ContestSize() {
		breaks, bound := solveContest(g, maxBreaks)
		return g.verdict(breaks, bound, maxBreaks)
	}
	result, err := g.search(ctx, maxBreaks, opts)
	result.Stop = search.Stopped(ctx, opts.Budget, result.Status)
	return result, err
}

// search gets a first answer in linear time, and has the Steiner engine better it.
func (g *Grid) search(ctx context.Context, maxBreaks int, opts Options) (Result, error) {
	budget := opts.Budget
	budget.Memory = max(1, min(budget.Bytes(), g.Memory())-ownBytes*int64(len(g.cells)))
	ctx, s := g.begin(ctx, Options{MaxBreaks: maxBreaks, Budget: budget, Feed: opts.Feed})
	defer s.stop()
	if err := s.run(ctx); err != nil {
		return Result{}, err
	}
	return s.result()
}

// Bytes for each cell: what a search holds outside the engine, and what it allows
// the engine, whose longest stage grows much faster than the grid.
const (
	ownBytes    = 16
	engineBytes = 12 << 10
	// wholeGraphBytes is for each wall of a grid that is not plain, whose whole graph reaches
	// the engine. The largest such grids can use more than the default budget.
	wholeGraphBytes = 768
)

// Memory returns the most live heap, in bytes, that a search of g uses. It is a
// limit that the search keeps to, and most grids need far less.
func (g *Grid) Memory() int64 {
	if g.ContestSize() {
		return 1 << 10
	}
	most := int64(search.DefaultMemory)
	if !g.plain() {
		most = max(most, wholeGraphBytes*int64(bytes.Count(g.cells, []byte{Wall})))
	}
	return min(most, 4<<20+(ownBytes+engineBytes)*int64(len(g.cells)))
}

// verdict replays breaks, and says what they and bound prove. Breaks are nil if no
// answer is known.
func (g *Grid) verdict(breaks []Position, bound, maxBreaks int) (Result, error) {
	switch {
	case breaks != nil && len(breaks) < bound:
		return Result{}, fmt.Errorf("%w: %d breaks beat the bound of %d", search.ErrUnsound, len(breaks), bound)
	case bound > maxBreaks:
		return Result{Status: search.Infeasible, LowerBound: bound}, nil
	case len(breaks) > maxBreaks:
		return Result{Status: search.Undecided, LowerBound: bound}, nil
	}
	if err := g.replay(breaks); err != nil {
		return Result{}, err
	}
	for i := range breaks {
		breaks[i].Row, breaks[i].Col = breaks[i].Row+g.origin.Row, breaks[i].Col+g.origin.Col
	}
	result := Result{Status: search.Feasible, Breaks: breaks, LowerBound: bound}
	if len(breaks) == bound {
		result.Status = search.Optimal
	}
	return result, nil
}
