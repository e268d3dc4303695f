package reduce

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// The nearest-vertex test finds an edge that some optimal tree has.
//
// Let P be a path of length L from terminal t to another terminal s, and e its
// first edge. Suppose that every path from t to s that avoids e has an edge of
// cost L or more. An optimal tree without e has such a path; swap that edge for
// P. The terminals stay connected at no more cost, so the result is optimal too,
// and it has e.

// floodLimit is the most half-edges that the test reads before it gives up.
const floodLimit = 64

// contractNearest contracts an edge at terminal t, if the test finds one.
func (r *Reducer) contractNearest(t int32) {
	best, target, length := int32(graph.None), int32(graph.None), int32(0)
	// Of two shortest paths, the one with the cheaper first edge is the likelier to pass.
	consider := func(h, s, cost int32) {
		if r.terminal[s] && s != t && (best == graph.None || cost < length || cost == length && r.halves[h].cost < r.halves[best].cost) {
			best, target, length = h, s, cost
		}
	}
	for i, h := range r.at(t) {
		consider(i, h.to, h.cost)
		if !r.terminal[h.to] && r.degree[h.to] <= graph.HubDegree {
			r.w.Spend(work.Scan * int(r.degree[h.to]))
			for _, onward := range r.at(h.to) {
				consider(i, onward.to, h.cost+onward.cost)
			}
		}
	}
	if best != graph.None && r.separates(best, target, length) {
		r.contract(best)
	}
}

// separates reports whether target cannot be reached from the vertex of half-edge e by
// other edges that cost less than length.
func (r *Reducer) separates(e, target, length int32) bool {
	var buffer [floodLimit + 1]int32
	reached := append(buffer[:0], r.from(e))
	r.seen.Clear()
	r.seen.Add(reached[0])
	for next, read := 0, 0; next < len(reached); next++ {
		v := reached[next]
		read += int(r.degree[v])
		if read > floodLimit {
			return false
		}
		r.w.Spend(work.Scan * int(r.degree[v]))
		for i, h := range r.at(v) {
			if i == e || h.cost >= length || r.seen.Has(h.to) {
				continue
			}
			if h.to == target {
				return false
			}
			r.seen.Add(h.to)
			reached = append(reached, h.to)
		}
	}
	return true
}

// contractLinks applies the test to every edge between two terminals, however
// large they are. Kruskal's algorithm knows which ends cheaper edges connect.
func (r *Reducer) contractLinks() {
	var edges container.Buckets[int32]
	for i, h := range r.halves {
		r.w.Spend(work.Scan)
		if h.cost != 0 && int32(i) < h.twin {
			// Among edges of one cost, links come first.
			key := 2 * h.cost
			if !r.terminal[h.to] || !r.terminal[r.from(int32(i))] {
				key++
			}
			edges.Add(key, int32(i))
		}
	}
	sets := container.NewUnionFind(r.size())
	for key, h := range edges.Drain() {
		r.w.Spend(work.Edit)
		if r.halves[h].cost == 0 {
			continue
		}
		wereApart := sets.Unite(r.from(h), r.halves[h].to)
		if wereApart && key%2 == 0 {
			r.contract(h)
		}
	}
}
