package solver

import (
	"context"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner"
	"github.com/puzzled/puzzled/internal/search"
)

// Past contest size a search goes through stages, each of which may better the answer or the
// bound: the first answer, perhaps a relaxation, and the Steiner engine.

// alwaysGrown is the most cells at which the first answer is so quick that it is
// finished even if time is up.
const alwaysGrown = 1 << 18

// solving is the search of one grid.
type solving struct {
	*progress
	budget search.Budget
	ids    []int32 // the region of each cell, unless a problem has written over them
	tree   *spanningTree
}

// begin starts a search, and gives it its first answer. The context that it returns ends
// when there is nothing more to learn, or on a call of stop.
func (g *Grid) begin(ctx context.Context, opts Options) (context.Context, *solving) {
	ctx, stop := context.WithCancel(ctx)
	s := &solving{budget: opts.Budget}
	s.progress = &progress{standing: standing{grid: g, maxBreaks: opts.MaxBreaks}, feed: opts.Feed, stop: stop}
	firstCtx := ctx
	if len(g.cells) <= alwaysGrown || g.hasSolid { // with solid cells there is no comb to fall back on
		firstCtx = context.WithoutCancel(ctx)
	}
	s.budget.Run(firstCtx, func(meter *search.Meter) {
		var count int
		s.ids, count = g.Regions()
		s.tree = spanRegions(meter, g, s.ids, count)
		s.breaks, s.bound = firstAnswer(g, count, s.tree)
		s.count = s.breaks.Len()
		s.publish()
	})
	return ctx, s
}

const (
	// longTunnel is the mean length of the first answer's tunnels from which the full Steiner
	// trees take longer to list than the grid takes to relax.
	longTunnel = 12
	// With shorter tunnels, a grid with diagonal steps is tried for quickWork, and quickCellWork
	// for each cell, before it is relaxed. That is enough, unless it is large and its regions tiny.
	quickWork     = 500_000_000
	quickCellWork = 400
)

// run betters the first answer. Relaxing solid cells is quick and often a proof, so it comes
// first. Relaxing diagonal steps takes four times the cells, and is a proof only if forks are few.
func (s *solving) run(ctx context.Context) error {
	if s.tree == nil { // there is nothing to join, or no time
		return nil
	}
	g := s.grid
	rotate := g.moves == SidesAndCorners && g.rotatable(s.budget.Memory)
	if rotate && s.tree.breaks.Len() < longTunnel*len(s.tree.links) {
		if err := s.proveWithin(ctx, quickWork+quickCellWork*int64(len(g.cells))); err != nil {
			return err
		}
	}
	if (rotate || g.moves == Sides && g.hasSolid) && ctx.Err() == nil {
		if err := s.relax(ctx); err != nil {
			return err
		}
	}
	return s.prove(ctx)
}

func (s *solving) proveWithin(ctx context.Context, work int64) error {
	ctx, stop := search.WithWork(ctx, work)
	defer stop()
	return s.prove(ctx)
}

// prove runs the Steiner engine, unless ctx has ended.
func (s *solving) prove(ctx context.Context) error {
	var problem steiner.Problem
	if ctx.Err() == nil {
		s.budget.Run(ctx, func(meter *search.Meter) {
			if s.ids == nil {
				s.ids, _ = s.grid.Regions()
			}
			if useful := s.grid.usefulSteps(meter, s.ids, s.tree, s.budget.Memory); !meter.Stopped() {
				problem, s.vertexCells = s.grid.problem(s.ids, useful)
				s.ids = nil
			}
		})
	}
	if problem.Edges == nil {
		return nil
	}
	return steiner.Solve(ctx, s.budget, problem, s.progress)
}
