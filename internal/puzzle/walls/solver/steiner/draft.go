package steiner

import "iter"

// draft is a Steiner problem that is being reduced. Every edit keeps this true:
// an optimal tree of the draft, with the fixed vertices and those that its edges
// stand for, is an optimal tree of the problem that the draft began as.
type draft struct {
	w        *worker
	held     int64   // what w held before the draft
	first    []int32 // each vertex's list of halves
	halves   []half
	via      []int32 // the trail of each half's edge
	degree   []int32
	terminal []bool
	edges    int

	trails    trails
	fixed     []int32 // vertices of the source that the tree has, besides its terminals
	fixedCost int

	pending []int32 // vertices that have changed since the degree tests saw them
	queued  []bool
	seen    marks   // scratch for the tests
	note    []int32 // scratch too: a value for each vertex in seen
}

// half is one end of an edge. A deleted half has cost 0, and leaves its list when
// the list is next read.
type half struct{ far, twin, cost, next int32 }

// What a draft holds at its peak, which is while it is copied into a graph.
const (
	draftEdgeBytes   = 76
	draftVertexBytes = 32
)

// newDraft returns a draft without edges, and room for so many. It keeps terminal.
func newDraft(w *worker, terminal []bool, edges int) *draft {
	size, held := int32(len(terminal)), w.held
	w.claim(draftEdgeBytes*edges + draftVertexBytes*len(terminal))
	d := &draft{
		held:     held,
		w:        w,
		first:    filled(size, int32(none)),
		via:      make([]int32, 0, 2*edges),
		degree:   make([]int32, size),
		terminal: terminal,
		queued:   make([]bool, size),
		seen:     newMarks(size),
		note:     make([]int32, size),
	}
	d.pending = make([]int32, 0, size)
	for v := range size {
		d.touch(v)
	}
	w.spend(edges + len(terminal)) // clearing so much memory takes time too
	d.halves = make([]half, 0, 2*edges)
	return d
}

func (d *draft) size() int32 { return int32(len(d.first)) }

func (d *draft) addEdge(u, v, cost int32) {
	d.w.spend(editWork)
	h := int32(len(d.halves))
	d.halves = append(d.halves, half{far: v, twin: h + 1, cost: cost}, half{far: u, twin: h, cost: cost})
	d.via = append(d.via, none, none)
	d.attach(h, u)
	d.attach(h+1, v)
	d.edges++
}

// attach puts a half that is in no list into that of v.
func (d *draft) attach(h, v int32) {
	d.halves[h].next, d.first[v] = d.first[v], h
	d.degree[v]++
}

// at returns the halves at v. The caller may delete edges as it goes.
func (d *draft) at(v int32) iter.Seq2[int32, half] {
	return func(yield func(int32, half) bool) {
		for link := &d.first[v]; *link != none; {
			h := &d.halves[*link]
			if h.cost == 0 {
				*link = h.next
				continue
			}
			if !yield(*link, *h) {
				return
			}
			link = &h.next
		}
	}
}

// snapshot returns the draft as a graph with the same vertices, and a half of each arc's edge.
// The graph shares the draft's terminals, so it is good only until those change.
func (d *draft) snapshot() (g *graph, halves []int32) {
	return newTaggedGraph(d.w, d.terminal, func(yield func(edge) bool) {
		d.w.spend(len(d.halves))
		for i, h := range d.halves {
			if h.cost != 0 && int32(i) < h.twin && !yield(edge{u: d.halves[h.twin].far, v: h.far, cost: h.cost, via: int32(i)}) {
				return
			}
		}
	})
}

// near returns the vertex at which half h is.
func (d *draft) near(h int32) int32 { return d.halves[d.halves[h].twin].far }

func (d *draft) touch(v int32) {
	if !d.queued[v] {
		d.queued[v] = true
		d.pending = append(d.pending, v)
	}
}

func (d *draft) deleteEdge(h int32) {
	for _, end := range [2]int32{h, d.halves[h].twin} {
		d.halves[end].cost = 0
		d.degree[d.halves[end].far]--
		d.touch(d.halves[end].far)
	}
	d.edges--
}

// require makes v a terminal.
func (d *draft) require(v int32) {
	if !d.terminal[v] {
		d.terminal[v] = true
		d.fixed = append(d.fixed, v)
	}
}

// exclude deletes the edges of v.
func (d *draft) exclude(v int32) {
	for h := range d.at(v) {
		d.deleteEdge(h)
	}
}

// contract takes an edge into the tree, and merges its ends into one terminal.
func (d *draft) contract(h int32) {
	keep, drop := d.near(h), d.halves[h].far
	if d.degree[keep] < d.degree[drop] {
		keep, drop = drop, keep
	}
	d.require(keep)
	d.require(drop)
	d.fixedCost += int(d.halves[h].cost)
	d.fixed = d.trails.expand(d.fixed, d.via[h])
	d.w.spend(editWork * int(d.degree[drop]))
	for next := d.first[drop]; next != none; {
		i, moved := next, d.halves[next]
		next = moved.next
		switch {
		case moved.cost == 0:
		case moved.far == keep:
			d.deleteEdge(i)
		default:
			d.halves[moved.twin].far = keep
			d.attach(i, keep)
			d.touch(moved.far)
		}
	}
	d.first[drop], d.degree[drop], d.terminal[drop] = none, 0, false
}

// bypass removes a vertex of degree 2 or 3 that is no terminal, given its halves.
// Each pair of its neighbours, which must differ, gets an edge for the path through v.
// The two halves of a neighbour's old edge become its halves of its new ones.
func (d *draft) bypass(v int32, star []int32) {
	var old [3]half
	var via [3]int32
	for i, h := range star {
		old[i] = d.halves[h]
		via[i] = d.via[h]
		d.deleteEdge(h)
	}
	d.first[v] = none
	// A neighbour's first new edge takes over its dead half, which is still in its
	// list. A second one takes the half that was at v.
	var used [3]bool
	halfAt := func(i int) int32 {
		if used[i] {
			d.attach(star[i], old[i].far)
			return star[i]
		}
		used[i] = true
		d.degree[old[i].far]++
		return old[i].twin
	}
	for j := range star {
		for i := range j {
			a, b, cost := halfAt(i), halfAt(j), old[i].cost+old[j].cost
			d.halves[a] = half{far: old[j].far, twin: b, cost: cost, next: d.halves[a].next}
			d.halves[b] = half{far: old[i].far, twin: a, cost: cost, next: d.halves[b].next}
			d.via[a] = d.trails.join(v, via[i], via[j])
			d.via[b] = d.via[a]
			d.edges++
		}
	}
}
