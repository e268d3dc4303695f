package dp

import (
	"cmp"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/dual"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Stage is all that a frontier search needs to know as it takes one vertex. Each vertex of the
// frontier has a slot, which is its bit in a mask.
type Stage struct {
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

// Plan returns the stages of a frontier search in the given order.
func Plan(w *work.Worker, g *graph.Graph, o Order, p *dual.Prices) []Stage {
	const stageBytes, edgeBytes, setBytes = 192, 16, 32 // with what the estimator needs
	w.Claim(stageBytes*int(g.Size()) + edgeBytes*len(g.Arcs) + setBytes*len(p.Sets))
	turn, waiting := make([]int32, g.Size()), make([]int32, g.Size())
	for i, v := range o.vertices {
		turn[v], waiting[v] = int32(i), int32(g.Degree(v))
	}
	f := newEstimator(w, g, p, turn)
	stages := make([]Stage, len(o.vertices))
	slot, frontier := make([]uint8, g.Size()), container.Filled(int32(o.width), int32(graph.None))
	for i, v := range o.vertices {
		slot[v] = uint8(slices.Index(frontier, graph.None))
		frontier[slot[v]] = v
		s := Stage{vertex: v, bit: 1 << slot[v], terminal: g.Terminal[v], root: v == p.Root}
		for j, a := range g.At(v) {
			waiting[a.Tail]--
			if turn[a.Tail] < turn[v] && (!p.Dropped[j] || !p.Dropped[a.Twin]) {
				s.back = append(s.back, backEdge{bit: 1 << slot[a.Tail], cost: a.Cost})
			}
		}
		slices.SortFunc(s.back, func(a, b backEdge) int { return cmp.Compare(a.cost, b.cost) })
		for j, u := range frontier {
			if u != graph.None && waiting[u] == 0 {
				s.leaving, frontier[j] = s.leaving|1<<j, graph.None
			}
		}
		s.futureCost = f.after(v, slot, frontier)
		stages[i] = s
	}
	// The last vertex stays, so that every class has to have joined it. Nothing is ahead.
	last := &stages[len(stages)-1]
	last.leaving &^= last.bit

	cheapest := int32(graph.Unreached)
	for _, s := range slices.Backward(stages) {
		for j, e := range slices.Backward(s.back) {
			cheapest = min(cheapest, e.cost)
			s.back[j].forced = e.cost == cheapest
		}
	}
	return stages
}
