package reduce

import (
	"iter"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Reducer is a Steiner problem that is being reduced. Every edit keeps this true:
// an optimal tree of what is left, with the fixed vertices and those that its edges
// stand for, is an optimal tree of the problem that it began as.
type Reducer struct {
	w        *work.Worker
	Held     int64   // what w held before the reducer
	first    []int32 // each vertex's list of half-edges
	halves   []halfEdge
	via      []int32 // the rope of each half-edge's edge
	degree   []int32
	terminal []bool
	Edges    int

	ancestors graph.Ropes
	Fixed     []int32 // vertices of the source that the tree has, besides its terminals
	fixedCost int

	pending []int32 // vertices that have changed since the degree tests saw them
	queued  []bool
	seen    container.Marks // scratch for the tests
	note    []int32         // scratch too: a value for each vertex in seen
}

// halfEdge is one end of an edge. A deleted half-edge has cost 0, and leaves its list when
// the list is next read.
type halfEdge struct{ to, twin, cost, next int32 }

// What a reducer holds at its peak, which is while it is copied into a graph.
const (
	reducerEdgeBytes   = 76
	reducerVertexBytes = 32
)

// New returns a reducer without edges, and room for so many. It keeps terminal.
func New(w *work.Worker, terminal []bool, edges int) *Reducer {
	size, held := int32(len(terminal)), w.Held
	w.Claim(reducerEdgeBytes*edges + reducerVertexBytes*len(terminal))
	r := &Reducer{
		Held:     held,
		w:        w,
		first:    container.Filled(size, int32(graph.None)),
		via:      make([]int32, 0, 2*edges),
		degree:   make([]int32, size),
		terminal: terminal,
		queued:   make([]bool, size),
		seen:     container.NewMarks(size),
		note:     make([]int32, size),
	}
	r.pending = make([]int32, 0, size)
	for v := range size {
		r.touch(v)
	}
	w.Spend(edges + len(terminal)) // clearing so much memory takes time too
	r.halves = make([]halfEdge, 0, 2*edges)
	return r
}

func (r *Reducer) size() int32 { return int32(len(r.first)) }

// AddEdge adds an edge that stands for no vertex.
func (r *Reducer) AddEdge(u, v, cost int32) {
	r.w.Spend(work.Edit)
	h := int32(len(r.halves))
	r.halves = append(r.halves, halfEdge{to: v, twin: h + 1, cost: cost}, halfEdge{to: u, twin: h, cost: cost})
	r.via = append(r.via, graph.None, graph.None)
	r.attach(h, u)
	r.attach(h+1, v)
	r.Edges++
}

// attach puts a half-edge that is in no list into that of v.
func (r *Reducer) attach(h, v int32) {
	r.halves[h].next, r.first[v] = r.first[v], h
	r.degree[v]++
}

// at returns the half-edges at v. The caller may delete edges as it goes.
func (r *Reducer) at(v int32) iter.Seq2[int32, halfEdge] {
	return func(yield func(int32, halfEdge) bool) {
		for link := &r.first[v]; *link != graph.None; {
			h := &r.halves[*link]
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

// snapshot returns the reducer as a graph with the same vertices, and a half-edge of each
// arc's edge. The graph shares the reducer's terminals, so it is good only until those
// change.
func (r *Reducer) snapshot() (g *graph.Graph, halves []int32) {
	return graph.NewTagged(r.w, r.terminal, func(yield func(graph.Edge) bool) {
		r.w.Spend(len(r.halves))
		for i, h := range r.halves {
			if h.cost != 0 && int32(i) < h.twin && !yield(graph.Edge{U: r.halves[h.twin].to, V: h.to, Cost: h.cost, Via: int32(i)}) {
				return
			}
		}
	})
}

// from returns the vertex at which half-edge h is.
func (r *Reducer) from(h int32) int32 { return r.halves[r.halves[h].twin].to }

func (r *Reducer) touch(v int32) {
	if !r.queued[v] {
		r.queued[v] = true
		r.pending = append(r.pending, v)
	}
}

func (r *Reducer) deleteEdge(h int32) {
	for _, end := range [2]int32{h, r.halves[h].twin} {
		r.halves[end].cost = 0
		r.degree[r.halves[end].to]--
		r.touch(r.halves[end].to)
	}
	r.Edges--
}

// Require makes v a terminal.
func (r *Reducer) Require(v int32) {
	if !r.terminal[v] {
		r.terminal[v] = true
		r.Fixed = append(r.Fixed, v)
	}
}

// Exclude deletes the edges of v.
func (r *Reducer) Exclude(v int32) {
	for h := range r.at(v) {
		r.deleteEdge(h)
	}
}

// contract takes an edge into the tree, and merges its ends into one terminal.
func (r *Reducer) contract(h int32) {
	keep, drop := r.from(h), r.halves[h].to
	if r.degree[keep] < r.degree[drop] {
		keep, drop = drop, keep
	}
	r.Require(keep)
	r.Require(drop)
	r.fixedCost += int(r.halves[h].cost)
	r.Fixed = r.ancestors.Expand(r.Fixed, r.via[h])
	r.w.Spend(work.Edit * int(r.degree[drop]))
	for next := r.first[drop]; next != graph.None; {
		i, moved := next, r.halves[next]
		next = moved.next
		switch {
		case moved.cost == 0:
		case moved.to == keep:
			r.deleteEdge(i)
		default:
			r.halves[moved.twin].to = keep
			r.attach(i, keep)
			r.touch(moved.to)
		}
	}
	r.first[drop], r.degree[drop], r.terminal[drop] = graph.None, 0, false
}

// bypass removes a vertex of degree 2 or 3 that is no terminal, given its half-edges.
// Each pair of its neighbours, which must differ, gets an edge for the path through v.
// The two half-edges of a neighbour's old edge become its half-edges of its new ones.
func (r *Reducer) bypass(v int32, star []int32) {
	var old [3]halfEdge
	var via [3]int32
	for i, h := range star {
		old[i] = r.halves[h]
		via[i] = r.via[h]
		r.deleteEdge(h)
	}
	r.first[v] = graph.None
	// A neighbour's first new edge takes over its dead half-edge, which is still in its
	// list. A second one takes the half-edge that was at v.
	var used [3]bool
	halfAt := func(i int) int32 {
		if used[i] {
			r.attach(star[i], old[i].to)
			return star[i]
		}
		used[i] = true
		r.degree[old[i].to]++
		return old[i].twin
	}
	for j := range star {
		for i := range j {
			a, b, cost := halfAt(i), halfAt(j), old[i].cost+old[j].cost
			r.halves[a] = halfEdge{to: old[j].to, twin: b, cost: cost, next: r.halves[a].next}
			r.halves[b] = halfEdge{to: old[i].to, twin: a, cost: cost, next: r.halves[b].next}
			r.via[a] = r.ancestors.Join(v, via[i], via[j])
			r.via[b] = r.via[a]
			r.Edges++
		}
	}
}
