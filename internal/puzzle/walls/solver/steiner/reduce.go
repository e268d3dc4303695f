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
	return &reduction{blocks: []*block{{graph: g, source: NewForest(g.size())}}}
}

func (r *reduction) bytes() int {
	bytes := indexBytes * cap(r.fixed)
	for _, b := range r.blocks {
		bytes += b.bytes()
	}
	if len(r.blocks) > 0 {
		bytes += trailBytes * int(r.blocks[0].trails.links.size) // which they all share
	}
	return bytes
}

// Each kind of test is repeated while it removes this share of the edges, as a
// divisor. The census removes all that the bottleneck tests would, only at more cost.
// One that has run out of work would take as long again, so it must yield more.
const (
	bottleneckYield = 4
	censusYield     = 16
	unfinishedYield = 4
)

// thin applies the tests that take about linear time, until they yield little.
func (d *draft) thin() {
	d.settle()
	for yielding := true; yielding && d.edges > 0; {
		before := d.edges
		d.dropBottlenecks()
		d.contractLinks()
		d.settle()
		yielding = before-d.edges > before/bottleneckYield
	}
}

// sift takes a census of a draft that has been thinned, with so much work for each
// edge, and thins it again while that pays.
func (d *draft) sift(effort int64) {
	for d.edges > 0 {
		before := d.edges
		finished := d.takeCensus(effort * int64(d.edges))
		d.settle()
		if gone := before - d.edges; gone <= before/censusYield || !finished && gone <= before/unfinishedYield {
			return
		}
		d.thin()
	}
}

// takeCensus deletes the edges that are in no useful FST, as far as the given work and the
// memory allow, and reports whether they were enough.
func (d *draft) takeCensus(work int64) (finished bool) {
	if work == 0 {
		return false
	}
	g, halves := d.snapshot()
	useless, finished := uselessArcs(d.w, g, work, nil)
	for a, h := range halves {
		d.w.spend(scanWork)
		if useless[a] && d.halves[h].cost != 0 {
			d.deleteEdge(h)
		}
	}
	return finished
}

// reduce applies every test that needs no bound, and splits the draft. It returns nil
// if no tree exists.
func (d *draft) reduce(effort int64) *reduction {
	d.thin()
	d.sift(effort)
	return d.finish()
}

// finish turns the draft into its blocks, or returns nil if no tree exists.
func (d *draft) finish() *reduction {
	blocks, connected := d.split()
	if !connected {
		return nil
	}
	slices.SortStableFunc(blocks, func(a, b *block) int { return len(a.arcs) - len(b.arcs) })
	r := &reduction{fixed: d.fixed, fixedCost: d.fixedCost, blocks: blocks}
	// The draft is done with, and the blocks take its place.
	d.w.release(d.held)
	d.w.claim(r.bytes())
	return r
}

// draftOf returns g without the edges that have both their arcs dropped.
func draftOf(w *worker, g *graph, dropped []bool) *draft {
	kept := func(i int, a arc) bool { return int32(i) < a.twin && (!dropped[i] || !dropped[a.twin]) }
	edges := 0
	for i, a := range g.arcs {
		w.spend(1)
		if kept(i, a) {
			edges++
		}
	}
	d := newDraft(w, slices.Clone(g.terminal), edges)
	for i, a := range g.arcs {
		if kept(i, a) {
			d.addEdge(g.near(int32(i)), a.far, a.cost)
		}
	}
	return d
}

// preview returns the vertices of a quick tree of the problem that d began as.
func (d *draft) preview() Set {
	blocks, _ := d.split()
	vertices := NewSet(int(d.size()))
	for _, v := range d.fixed {
		vertices.Add(v)
	}
	for _, b := range blocks {
		for _, v := range b.lift(d.w, plainTree(d.w, b.graph)) {
			vertices.Add(v)
		}
	}
	return vertices
}
