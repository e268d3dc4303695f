package steiner

import "slices"

// reduction is what is left of a problem after the tests. Optimal trees of the
// blocks, with the fixed vertices, make an optimal tree of the problem.
type reduction struct {
	fixed     []int32
	fixedCost int
	blocks    []*block // smallest first
}

// unreduced returns a graph as the one block of a reduction that has changed nothing.
func unreduced(g *graph) *reduction {
	return &reduction{blocks: []*block{{graph: g, source: NewUnionFind(g.size())}}}
}

func (r *reduction) bytes() int {
	bytes := indexBytes * cap(r.fixed)
	for _, b := range r.blocks {
		bytes += b.bytes()
	}
	if len(r.blocks) > 0 {
		bytes += ropeBytes * int(r.blocks[0].ancestors.nodes.size) // which they all share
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

// reduceQuickly applies the tests that take about linear time, until they yield little.
func (r *reducer) reduceQuickly() {
	r.applyDegreeTests()
	for yielding := true; yielding && r.edges > 0; {
		before := r.edges
		r.applySpecialDistanceTests()
		r.contractLinks()
		r.applyDegreeTests()
		yielding = before-r.edges > before/quickYield
	}
}

// reduceByFSTs lists the FSTs of a graph that has had the quick tests, with so much work for
// each edge, and starts over while that pays.
func (r *reducer) reduceByFSTs(effort int64) {
	for r.edges > 0 {
		before := r.edges
		finished := r.keepFSTs(effort * int64(r.edges))
		r.applyDegreeTests()
		if gone := before - r.edges; gone <= before/fstYield || !finished && gone <= before/unfinishedYield {
			return
		}
		r.reduceQuickly()
	}
}

// keepFSTs deletes the edges that are in no useful FST, as far as the given work and the
// memory allow, and reports whether they were enough.
func (r *reducer) keepFSTs(work int64) (finished bool) {
	if work == 0 {
		return false
	}
	g, halves := r.snapshot()
	useless, finished := uselessArcs(r.w, g, work, nil)
	for a, h := range halves {
		r.w.spend(scanWork)
		if useless[a] && r.halves[h].cost != 0 {
			r.deleteEdge(h)
		}
	}
	return finished
}

// reduce applies every test that needs no bound, and splits the graph. It returns nil
// if no tree exists.
func (r *reducer) reduce(effort int64) *reduction {
	r.reduceQuickly()
	r.reduceByFSTs(effort)
	return r.finish()
}

// finish turns what is left into its blocks, or returns nil if no tree exists.
func (r *reducer) finish() *reduction {
	blocks, connected := r.split()
	if !connected {
		return nil
	}
	slices.SortStableFunc(blocks, func(a, b *block) int { return len(a.arcs) - len(b.arcs) })
	reduced := &reduction{fixed: r.fixed, fixedCost: r.fixedCost, blocks: blocks}
	// The reducer is done with, and the blocks take its place.
	r.w.release(r.held)
	r.w.claim(reduced.bytes())
	return reduced
}

// reducerOf returns g without the edges that have both their arcs dropped.
func reducerOf(w *worker, g *graph, dropped []bool) *reducer {
	kept := func(i int, a arc) bool { return int32(i) < a.twin && (!dropped[i] || !dropped[a.twin]) }
	edges := 0
	for i, a := range g.arcs {
		w.spend(1)
		if kept(i, a) {
			edges++
		}
	}
	r := newReducer(w, slices.Clone(g.terminal), edges)
	for i, a := range g.arcs {
		if kept(i, a) {
			r.addEdge(g.head(int32(i)), a.tail, a.cost)
		}
	}
	return r
}

// preview returns the vertices of a quick tree of the problem that d began as.
func (r *reducer) preview() Set {
	blocks, _ := r.split()
	vertices := NewSet(int(r.size()))
	for _, v := range r.fixed {
		vertices.Add(v)
	}
	for _, b := range blocks {
		for _, v := range b.lift(r.w, plainTree(r.w, b.graph)) {
			vertices.Add(v)
		}
	}
	return vertices
}
