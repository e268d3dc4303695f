package reduce

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// The degree tests look at one vertex and its neighbours. Each edit queues the
// vertices that it touches, so one deletion can unravel a whole dead end.

// applyDegreeTests applies the degree tests and the nearest-vertex test until no touched
// vertex is left.
func (r *Reducer) applyDegreeTests() {
	for len(r.pending) > 0 {
		batch := r.pending
		r.pending = nil
		for _, v := range batch {
			r.queued[v] = false
			r.w.Spend(work.Scan)
			if r.degree[v] == 0 || r.degree[v] > graph.HubDegree {
				continue
			}
			r.dropParallels(v)
			if r.terminal[v] {
				r.contractNearest(v)
			} else {
				r.dropLowDegree(v)
			}
		}
	}
}

// dropParallels keeps only a cheapest edge from v to each neighbour. A tree has
// at most one of them, and may as well have that one.
func (r *Reducer) dropParallels(v int32) {
	r.w.Spend(work.Visit * int(r.degree[v]))
	r.seen.Clear()
	for i, h := range r.at(v) {
		if r.seen.Has(h.to) {
			if h.cost >= r.halves[r.note[h.to]].cost {
				r.deleteEdge(i)
				continue
			}
			r.deleteEdge(r.note[h.to])
		}
		r.seen.Add(h.to)
		r.note[h.to] = i
	}
}

// dropLowDegree removes v, which is no terminal, if it has under three neighbours. It
// is never a leaf of an optimal tree, so a tree has both its edges or neither.
func (r *Reducer) dropLowDegree(v int32) {
	var buffer [3]int32
	switch r.degree[v] {
	case 1:
		r.deleteEdge(r.star(v, buffer[:0])[0])
	case 2:
		r.bypass(v, r.star(v, buffer[:0]))
	}
}

// star appends the half-edges at v.
func (r *Reducer) star(v int32, halves []int32) []int32 {
	for h := range r.at(v) {
		halves = append(halves, h)
	}
	return halves
}
