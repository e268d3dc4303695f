package steiner

import (
	"cmp"
	"slices"
)

// stage is all that a frontier search needs to know as it takes one vertex. Each vertex of the
// frontier has a slot, which is its bit in a mask.
type stage struct {
	vertex     int32
	bit        uint64
	terminal   bool
	root       bool
	back       []backEdge // cheapest first
	leaving    uint64     // the slots whose vertices have no neighbour to come
	futureCost            // for the frontier that is left
}

// backEdge leads from the vertex that is being taken to one of the frontier.
type backEdge struct {
	bit  uint64
	cost int32
	// forced says that no later edge is cheaper. A tree with both ends that joins them
	// by way of a later edge can swap that for this one, as Kruskal's algorithm would.
	forced bool
}

// plan returns the stages of a frontier search in the given order.
func plan(w *worker, g *graph, o order, p *prices) []stage {
	const stageBytes, edgeBytes, setBytes = 192, 16, 32 // with what the estimator needs
	w.claim(stageBytes*int(g.size()) + edgeBytes*len(g.arcs) + setBytes*len(p.sets))
	turn, waiting := make([]int32, g.size()), make([]int32, g.size())
	for i, v := range o.vertices {
		turn[v], waiting[v] = int32(i), int32(g.degree(v))
	}
	f := newEstimator(w, g, p, turn)
	stages := make([]stage, len(o.vertices))
	slot, frontier := make([]uint8, g.size()), filled(int32(o.width), int32(none))
	for i, v := range o.vertices {
		slot[v] = uint8(slices.Index(frontier, none))
		frontier[slot[v]] = v
		s := stage{vertex: v, bit: 1 << slot[v], terminal: g.terminal[v], root: v == p.root}
		for j, a := range g.at(v) {
			waiting[a.tail]--
			if turn[a.tail] < turn[v] && (!p.dropped[j] || !p.dropped[a.twin]) {
				s.back = append(s.back, backEdge{bit: 1 << slot[a.tail], cost: a.cost})
			}
		}
		slices.SortFunc(s.back, func(a, b backEdge) int { return cmp.Compare(a.cost, b.cost) })
		for j, u := range frontier {
			if u != none && waiting[u] == 0 {
				s.leaving, frontier[j] = s.leaving|1<<j, none
			}
		}
		s.futureCost = f.after(v, slot, frontier)
		stages[i] = s
	}
	// The last vertex stays, so that every class has to have joined it. Nothing is ahead.
	last := &stages[len(stages)-1]
	last.leaving &^= last.bit

	cheapest := int32(unreached)
	for _, s := range slices.Backward(stages) {
		for j, e := range slices.Backward(s.back) {
			cheapest = min(cheapest, e.cost)
			s.back[j].forced = e.cost == cheapest
		}
	}
	return stages
}
