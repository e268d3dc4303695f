package reduce

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// The special distance test of edges, and the like test of vertices of degree 3, rest on
// detours. The special distance between two vertices is the least width of one.
//
// A detour is a walk cut into legs at its terminals, and its width is its longest
// leg. Take an edge or a vertex out of a tree, and a detour between two of the parts
// has a leg that joins two parts again, because every terminal is in one of them.
//
// Ties count as wins, which is safe only if a detour really exists and avoids the
// edge under test. So the tests edit one at a time, search the graph as it is
// now, and never delete an edge of the terminals' spanning tree.

// ballLimit is the most vertices that the search from one end visits.
const ballLimit = 24

// ball is the vertices near one end of a detour.
type ball []reach

type reach struct{ vertex, distance int32 }

// specialDistances finds narrow detours in a reducer.
type specialDistances struct {
	*Reducer
	*graph.Voronoi
	spanning []bool // for each half-edge: it is on the spanning tree
	balls    [3]ball
}

func newSpecialDistances(r *Reducer) *specialDistances {
	g, halves := r.snapshot()
	s := &specialDistances{Reducer: r, Voronoi: graph.NewVoronoi(r.w, g), spanning: make([]bool, len(r.halves))}
	for a, h := range halves {
		s.spanning[h], s.spanning[r.halves[h].twin] = s.OnTree[a], s.OnTree[a]
	}
	return s
}

// applySpecialDistanceTests applies both tests once to all of the graph.
func (r *Reducer) applySpecialDistanceTests() {
	defer r.w.Release(r.w.Held)
	s := newSpecialDistances(r)
	for i, h := range r.halves {
		r.w.Spend(1)
		if h.cost != 0 && int32(i) < h.twin {
			s.testEdge(int32(i))
		}
	}
	for v := range r.size() {
		r.w.Spend(1)
		if r.degree[v] == 3 && !r.terminal[v] {
			s.testVertex(v)
		}
	}
}

// testEdge deletes an edge that costs no less than a detour is wide. A tree with
// that edge can swap it for a leg of the detour.
func (s *specialDistances) testEdge(e int32) {
	h := s.halves[e]
	u, v := s.from(e), h.to
	// A detour with one leg has at least two edges; any other needs terminals in reach.
	if s.spanning[e] || h.cost == 1 && max(s.Distance[u], s.Distance[v]) > 1 {
		return
	}
	s.balls[0] = s.search(s.balls[0], u, v, h.cost)
	s.balls[1] = s.search(s.balls[1], v, u, h.cost)
	if s.between(s.balls[0], s.balls[1]) <= h.cost {
		s.deleteEdge(e)
	}
}

// testVertex bypasses a vertex of degree 3 if two detours can connect its
// neighbours for no more than its three edges cost. A tree with all three can swap
// them for two legs. Those do not need all three again: they would share an edge,
// and so beat an optimal tree. Hence some optimal tree only passes through v.
func (s *specialDistances) testVertex(v int32) {
	var buffer [3]int32
	star := s.star(v, buffer[:0])
	a, b, c := s.halves[star[0]], s.halves[star[1]], s.halves[star[2]]
	if a.to == b.to || b.to == c.to || a.to == c.to {
		return
	}
	total := a.cost + b.cost + c.cost
	for i, h := range [3]halfEdge{a, b, c} {
		s.balls[i] = s.search(s.balls[i], h.to, v, total-1)
	}
	ab := min(a.cost+b.cost, s.between(s.balls[0], s.balls[1]))
	bc := min(b.cost+c.cost, s.between(s.balls[1], s.balls[2]))
	ac := min(a.cost+c.cost, s.between(s.balls[0], s.balls[2]))
	if ab+bc+ac-max(ab, bc, ac) > total {
		return
	}
	// The new edge between two neighbours is made of a half-edge of each of their old edges.
	// So where the spanning tree passed through v, both half-edges of its new edge are marked.
	s.bypass(v, star)
	// The detours that made v needless often do the same for one of its new edges.
	for _, h := range [...]int32{star[0], star[1], star[2], a.twin, b.twin, c.twin} {
		if s.halves[h].cost != 0 && h < s.halves[h].twin {
			s.testEdge(h)
		}
	}
}

// search returns vertices within radius of from, by paths that avoid one vertex
// and stop at terminals. Each distance is that of a real path, if not the shortest.
func (s *specialDistances) search(b ball, from, avoid, radius int32) ball {
	b = append(b[:0], reach{from, 0})
	s.seen.Clear()
	s.seen.Add(from)
	s.note[from] = 0
	for next := 0; next < len(b); next++ {
		at := b[next]
		if s.terminal[at.vertex] || at.distance == radius || s.degree[at.vertex] > graph.HubDegree {
			continue
		}
		s.w.Spend(work.Visit * int(s.degree[at.vertex]))
		for _, h := range s.at(at.vertex) {
			switch distance := at.distance + h.cost; {
			case distance > radius || h.to == avoid:
			case s.seen.Has(h.to):
				known := &b[s.note[h.to]]
				known.distance = min(known.distance, distance)
			case len(b) < ballLimit:
				s.seen.Add(h.to)
				s.note[h.to] = int32(len(b))
				b = append(b, reach{h.to, distance})
			}
		}
	}
	return b
}

// between returns the width of the narrowest detour that it finds between the
// centres of two balls: where they meet, or along the spanning tree.
func (s *specialDistances) between(from, to ball) int32 {
	s.w.Spend(len(from) * len(to))
	best := int32(graph.Unreached)
	for _, x := range from {
		for _, y := range to {
			if s.terminal[x.vertex] && s.terminal[y.vertex] {
				if ends := max(x.distance, y.distance); ends < best {
					best = min(best, max(ends, s.Bottleneck(x.vertex, y.vertex)))
				}
			} else if x.vertex == y.vertex {
				best = min(best, x.distance+y.distance)
			}
		}
	}
	return best
}
