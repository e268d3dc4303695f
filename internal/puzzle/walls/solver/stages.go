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
	// longTunnel is the mean tunnel from which the full Steiner trees take longer to list than
	// the grid takes to rotate. Under shortTunnel, rotating loses more than seams do.
	longTunnel  = 12
	shortTunnel = 4
	// Under longTunnel, a grid with diagonal steps is tried for quickWork, and quickCellWork for
	// each cell, before it is relaxed. That is enough, unless it is large and its regions tiny.
	quickWork     = 500_000_000
	quickCellWork = 400
)

// tunnel returns the mean length of the first answer's tunnels.
func (s *solving) tunnel() int { return s.tree.breaks.Len() / len(s.tree.links) }

// run betters the first answer. Relaxing solid cells is quick and often a proof, so it comes
// first. Relaxing diagonal steps is slower, and is a proof only if forks are few.
func (s *solving) run(ctx context.Context) error {
	if s.tree == nil { // there is nothing to join, or no time
		return nil
	}
	relaxed := s.relaxer()
	if relaxed == nil {
		return s.prove(ctx)
	}
	if s.grid.moves == SidesAndCorners && s.tunnel() < longTunnel {
		if err := s.try(ctx, quickWork+quickCellWork*int64(len(s.grid.cells))); err != nil {
			return err
		}
	}
	if ctx.Err() == nil {
		if err := s.relax(ctx, relaxed); err != nil {
			return err
		}
	}
	return s.prove(ctx)
}

// relaxer returns the relaxation that suits the grid, or nil.
func (s *solving) relaxer() relaxer {
	g := s.grid
	switch {
	case g.plain():
		return nil
	case g.moves == Sides:
		return s.relaxSolid
	}
	tiles, rotatable := g.tiles(min(max(tileTunnels*s.tunnel(), minTileSide), maxTileSide)), g.rotatable(s.budget.Memory)
	switch {
	case len(tiles) > 1 && (s.tunnel() < shortTunnel || !rotatable):
		return func(ctx context.Context) (relaxation, error) { return s.relaxSeams(ctx, tiles) }
	case rotatable:
		return s.relaxCorners
	}
	return nil
}

// try is proveWithin, but gives up on a graph that cannot be reduced, which has no proof in reach.
func (s *solving) try(ctx context.Context, work int64) error {
	ctx, stop := search.WithWork(ctx, work)
	defer stop()
	problem := s.problem(ctx)
	problem.MustReduce = true
	return s.solve(ctx, problem)
}

func (s *solving) proveWithin(ctx context.Context, work int64) error {
	ctx, stop := search.WithWork(ctx, work)
	defer stop()
	return s.prove(ctx)
}

// prove runs the Steiner engine, unless ctx has ended.
func (s *solving) prove(ctx context.Context) error { return s.solve(ctx, s.problem(ctx)) }

// problem returns the grid's graph, which has no edges if ctx has ended.
func (s *solving) problem(ctx context.Context) (problem steiner.Problem) {
	if ctx.Err() != nil {
		return problem
	}
	s.budget.Run(ctx, func(meter *search.Meter) {
		if s.ids == nil {
			s.ids, _ = s.grid.Regions()
		}
		if useful := s.grid.usefulSteps(meter, s.ids, s.tree, s.budget.Memory); !meter.Stopped() {
			problem, s.vertexCells = s.grid.problem(s.ids, useful)
			s.ids = nil
		}
	})
	return problem
}

func (s *solving) solve(ctx context.Context, problem steiner.Problem) error {
	if problem.Edges == nil {
		return nil
	}
	return steiner.Solve(ctx, s.budget, problem, s.progress)
}
