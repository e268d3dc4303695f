package steiner

import "slices"

// neighbourhood is the problem of redoing a tree near one place. The tree's edges with an
// end outside the neighbourhood stay, and each part that they form is one terminal.
type neighbourhood struct {
	*graph
	source []int32 // each vertex's number in the whole graph
	start  tree    // what the tree does within the neighbourhood now
}

// surroundings returns about size vertices around centre, and gives each its place in that
// list. All others have none.
func surroundings(w *worker, g *graph, centre int32, size int) (members, place []int32) {
	place = filled(g.size(), int32(none))
	members, place[centre] = []int32{centre}, 0
	for next := 0; next < len(members) && len(members) < size; next++ {
		v := members[next]
		// The neighbours of a hub lie far and wide, so it lets only some of them in.
		arcs := g.arcs[g.first[v]:g.first[v+1]]
		if len(arcs) > hubDegree {
			arcs = arcs[w.random.IntN(len(arcs)-hubDegree):][:hubDegree]
		}
		w.spend(visitWork * len(arcs))
		for _, a := range arcs {
			if place[a.tail] == none {
				place[a.tail] = int32(len(members))
				members = append(members, a.tail)
			}
		}
	}
	return members, place
}

// newNeighbourhood cuts a neighbourhood of about size vertices around centre, which is in t. It
// returns nil if there is nothing to connect there.
func newNeighbourhood(w *worker, g *graph, t tree, centre int32, size int) *neighbourhood {
	members, place := surroundings(w, g, centre, size)
	parts := NewUnionFind(g.size())
	stays := slices.Clone(g.terminal)
	for _, a := range t.arcs {
		w.spend(editWork)
		if u, v := g.arcs[a].tail, g.head(a); place[u] == none || place[v] == none {
			parts.Unite(u, v)
			stays[u], stays[v] = true, true
		}
	}
	inTree := g.vertices(w, t)
	var source []int32
	var terminal, inside []bool
	local := map[int32]int32{} // for the root of each part that stays
	for _, v := range members {
		w.spend(mapWork)
		place[v] = int32(len(source))
		if stays[v] {
			part := parts.Find(v)
			if first, known := local[part]; known {
				place[v] = first
				continue
			}
			local[part] = place[v]
		}
		source, terminal, inside = append(source, v), append(terminal, stays[v]), append(inside, inTree[v])
	}
	if len(local) < 2 {
		return nil
	}
	sub := newGraph(w, terminal, func(yield func(edge) bool) {
		for _, v := range members {
			w.spend(g.degree(v))
			for _, a := range g.at(v) {
				if place[v] < place[a.tail] && !yield(edge{u: place[v], v: place[a.tail], cost: a.cost}) {
					return
				}
			}
		}
	})
	return &neighbourhood{graph: sub, source: source, start: sub.span(w, inside)}
}

// splice returns whole with its vertices in the neighbourhood replaced by those of t. If
// whole has changed since the neighbourhood was cut, that may be worse or not connected.
func (near *neighbourhood) splice(w *worker, g *graph, whole, t tree) tree {
	inside := g.vertices(w, whole)
	for v, is := range near.vertices(w, t) {
		inside[near.source[v]] = is
	}
	return g.span(w, inside)
}
