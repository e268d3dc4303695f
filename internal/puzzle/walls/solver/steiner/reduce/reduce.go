// Package reduce makes a Steiner problem smaller, by tests that each keep an optimal tree,
// and splits what is left into blocks that can be solved apart.
package reduce

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/fst"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Reduction is what is left of a problem after the tests. Optimal trees of the
// blocks, with the fixed vertices, make an optimal tree of the problem.
type Reduction struct {
	Fixed     []int32
	FixedCost int
	Blocks    []*Block // smallest first
}

// Unreduced returns a graph as the one block of a reduction that has changed nothing.
func Unreduced(g *graph.Graph) *Reduction {
	return &Reduction{Blocks: []*Block{{Graph: g, source: container.NewUnionFind(g.Size())}}}
}

// Bytes returns what the reduction holds, with a tree of each block.
func (r *Reduction) Bytes() int {
	bytes := work.IndexBytes * cap(r.Fixed)
	for _, b := range r.Blocks {
		bytes += b.bytes()
	}
	if len(r.Blocks) > 0 {
		bytes += graph.RopeBytes * int(r.Blocks[0].ancestors.Nodes.Len) // which they all share
	}
	return bytes
}

// Each kind of test is repeated while it removes this share of the edges, as a
// divisor. Listing FSTs removes all that the special distance tests would, only at more cost.
// One that has run out of work would take as long again, so it must yield more.
const (
	quickYield      = 4
	fstYield        = 16
	unfinishedYield = 4
)

// ReduceQuickly applies the tests that take about linear time, until they yield little.
func (r *Reducer) ReduceQuickly() {
	r.applyDegreeTests()
	for yielding := true; yielding && r.Edges > 0; {
		before := r.Edges
		r.applySpecialDistanceTests()
		r.contractLinks()
		r.applyDegreeTests()
		yielding = before-r.Edges > before/quickYield
	}
}

// ReduceByFSTs lists the FSTs of a graph that has had the quick tests, with so much work for
// each edge, and starts over while that pays.
func (r *Reducer) ReduceByFSTs(effort int64) {
	for r.Edges > 0 {
		before := r.Edges
		finished := r.keepFSTs(effort * int64(r.Edges))
		r.applyDegreeTests()
		if gone := before - r.Edges; gone <= before/fstYield || !finished && gone <= before/unfinishedYield {
			return
		}
		r.ReduceQuickly()
	}
}

// keepFSTs deletes the edges that are in no useful FST, as far as the given work and the
// memory allow, and reports whether they were enough.
func (r *Reducer) keepFSTs(limit int64) (finished bool) {
	if limit == 0 {
		return false
	}
	g, halves := r.snapshot()
	useless, finished := fst.UselessArcs(r.w, g, limit, nil)
	for a, h := range halves {
		r.w.Spend(work.Scan)
		if useless[a] && r.halves[h].cost != 0 {
			r.deleteEdge(h)
		}
	}
	return finished
}

// Reduce applies every test that needs no bound, and splits the graph. It returns nil
// if no tree exists.
func (r *Reducer) Reduce(effort int64) *Reduction {
	r.ReduceQuickly()
	r.ReduceByFSTs(effort)
	return r.Finish()
}

// Finish turns what is left into its blocks, or returns nil if no tree exists.
func (r *Reducer) Finish() *Reduction {
	blocks, connected := r.Split()
	if !connected {
		return nil
	}
	slices.SortStableFunc(blocks, func(a, b *Block) int { return len(a.Arcs) - len(b.Arcs) })
	reduced := &Reduction{Fixed: r.Fixed, FixedCost: r.fixedCost, Blocks: blocks}
	// The reducer is done with, and the blocks take its place.
	r.w.Release(r.Held)
	r.w.Claim(reduced.Bytes())
	return reduced
}

// FromGraph returns g without the edges that have both their arcs dropped.
func FromGraph(w *work.Worker, g *graph.Graph, dropped []bool) *Reducer {
	kept := func(i int, a graph.Arc) bool { return int32(i) < a.Twin && (!dropped[i] || !dropped[a.Twin]) }
	edges := 0
	for i, a := range g.Arcs {
		w.Spend(1)
		if kept(i, a) {
			edges++
		}
	}
	r := New(w, slices.Clone(g.Terminal), edges)
	for i, a := range g.Arcs {
		if kept(i, a) {
			r.AddEdge(g.Head(int32(i)), a.Tail, a.Cost)
		}
	}
	return r
}
