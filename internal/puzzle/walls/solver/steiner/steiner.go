// Package steiner connects the terminals of a graph through the fewest other
// vertices. That is the Steiner tree problem with a cost of 1 on every edge, as a
// tree has one vertex more than it has edges.
//
// It knows nothing of grids. The search reduces the graph and cuts it into subproblems.
// Workers then prove subproblems, or improve the trees of those that resist.
//
// This package is that search: presolve.go has the first reduction, schedule.go shares out
// the work, prove.go is the branch and bound, and improve.go the local search. The techniques
// are in the packages below it, where each file says why its own is safe:
//
//	reduce     the tests that make a graph smaller, and its blocks
//	fst        the full Steiner trees that an optimal tree may need
//	dual       lower bounds
//	dp         dynamic programming over separators
//	heuristic  good trees
//
// They stand on the packages graph, container and work.
//
// A proof tries the cheap techniques first, and reduces the graph again whenever one has ruled
// out enough edges: dynamic programming over a tree decomposition, dual ascent, the linear
// programme of the directed cuts, a beam search over frontiers, which is what closes regular
// patterns, and last a branch on one vertex. The thresholds are in tuning.go.
//
// Each technique claims its memory before it allocates, and one that does not fit is left out.
//
// Gamrath, Koch, Maher, Rehfeldt and Shinano describe the same plan in "SCIP-Jack: a solver
// for STP and variants with parallelization extensions" (2017).
package steiner

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
	"github.com/puzzled/puzzled/internal/search"
)

// MaxVertices is the most vertices of a Problem.
const MaxVertices = container.MaxItems

// Problem is a graph in which some tree connects the terminals.
type Problem struct {
	// Terminal says, for each vertex, whether it must be connected. At least one must.
	Terminal []bool
	// Edges lists the edges, and is read twice. None joins a vertex to itself.
	Edges iter.Seq2[int32, int32]
	// FSTsListed says that the caller has listed the useful full Steiner trees, or found them too
	// many, so that a long search for those would be wasted. It bears only on speed.
	FSTsListed bool
	// MustReduce ends the search if there is not the memory to reduce the graph. It is for a
	// caller that has a better use for the time than improving a tree of the whole graph.
	MustReduce bool
}

// Reporter is told of a search's progress, one call at a time. Answers and
// counts leave out the terminals.
type Reporter interface {
	// Answer receives vertices that connect the terminals. It must copy them to keep them.
	Answer(vertices container.Set)
	// Bound receives a count that every answer reaches.
	Bound(count int)
}

// A search has two workers even on one core, so that a long proof does not stop
// the tree from improving. Many more would only compete for the same few subproblems.
const (
	minWorkers = 2
	maxWorkers = 4
)

// Solve searches until it has reported an answer and a bound that are equal, or ctx
// ends, or the budget's memory allows nothing more. It may have reported nothing.
// Its error wraps search.ErrUnsound, and means that no report can be trusted.
func Solve(ctx context.Context, budget search.Budget, p Problem, report Reporter) error {
	return standard.solve(ctx, budget, p, report)
}

func (t *tuning) solve(ctx context.Context, budget search.Budget, p Problem, report Reporter) error {
	if len(p.Terminal) > MaxVertices {
		return fmt.Errorf("%w: a graph of %d vertices is past the engine's %d", search.ErrUnsound, len(p.Terminal), MaxVertices)
	}
	var free atomic.Int64
	free.Store(budget.Bytes())
	var inc *incumbent
	err := runWorkers(ctx, budget, 1, func(_ int, meter *search.Meter) {
		w := work.New(meter, 0, &free)
		var held int64
		w.Attempt(work.Unlimited, func() { inc, held = t.newIncumbent(w, p, report), w.Held })
		free.Add(-held) // the incumbent outlives the attempt
	})
	if inc == nil || len(inc.subproblems) == 0 {
		return err
	}
	// Each worker keeps what it needs to improve any subproblem, whatever a proof takes.
	// More than the fewest workers may keep only half of the memory between them.
	own := int64(turnBytes(slices.MaxFunc(inc.subproblems, func(p, q *subproblem) int { return int(p.Size() - q.Size()) })))
	count := max(minWorkers, min(int64(budget.Workers()), maxWorkers, free.Load()/(2*own)))
	if own*count > free.Load() {
		own = 0 // the first to ask has it
	}
	free.Add(-own * count)
	inc.unbound = int(count)
	pool := free.Load()
	return runWorkers(ctx, budget, int(count), func(i int, meter *search.Meter) {
		w := work.New(meter, uint64(i+1), &free)
		w.Own, w.Pool = own, pool
		inc.work(w)
	})
}

// runWorkers runs so many workers side by side. A contradiction in one stops them
// all, and is returned.
func runWorkers(ctx context.Context, budget search.Budget, count int, run func(i int, meter *search.Meter)) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	faults := make([]error, count)
	workers := make([]func(*search.Meter), count)
	for i := range workers {
		workers[i] = func(meter *search.Meter) {
			faults[i] = work.Catch(func() { run(i, meter) })
			if faults[i] != nil {
				stop()
			}
		}
	}
	budget.Run(ctx, workers...)
	return cmp.Or(faults...)
}
