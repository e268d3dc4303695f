package heuristic

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Neighbourhood is the problem of redoing a tree near one place. The tree's edges with an
// end outside the neighbourhood stay, and each part that they form is one terminal.
type Neighbourhood struct {
	*graph.Graph
	Source []int32    // each vertex's number in the whole graph
	Start  graph.Tree // what the tree does within the neighbourhood now
}

// surroundings returns about size vertices around centre, and gives each its place in that
// list. All others have none.
func surroundings(w *work.Worker, g *graph.Graph, centre int32, size int) (members, place []int32) {
	place = container.Filled(g.Size(), int32(graph.None))
	members, place[centre] = []int32{centre}, 0
	for next := 0; next < len(members) && len(members) < size; next++ {
		v := members[next]
		// The neighbours of a hub lie far and wide, so it lets only some of them in.
		arcs := g.Arcs[g.First[v]:g.First[v+1]]
		if len(arcs) > graph.HubDegree {
			arcs = arcs[w.Random.IntN(len(arcs)-graph.HubDegree):][:graph.HubDegree]
		}
		w.Spend(work.Visit * len(arcs))
		for _, a := range arcs {
			if place[a.Tail] == graph.None {
				place[a.Tail] = int32(len(members))
				members = append(members, a.Tail)
			}
		}
	}
	return members, place
}

// NewNeighbourhood cuts a neighbourhood of about size vertices around centre, which is in t. It
// returns nil if there is nothing to connect there.
func NewNeighbourhood(w *work.Worker, g *graph.Graph, t graph.Tree, centre int32, size int) *Neighbourhood {
	members, place := surroundings(w, g, centre, size)
	parts := container.NewUnionFind(g.Size())
	stays := slices.Clone(g.Terminal)
	for _, a := range t.Arcs {
		w.Spend(work.Edit)
		if u, v := g.Arcs[a].Tail, g.Head(a); place[u] == graph.None || place[v] == graph.None {
			parts.Unite(u, v)
			stays[u], stays[v] = true, true
		}
	}
	inTree := g.Vertices(w, t)
	var source []int32
	var terminal, inside []bool
	local := map[int32]int32{} // for the root of each part that stays
	for _, v := range members {
		w.Spend(work.Map)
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
	sub := graph.New(w, terminal, func(yield func(graph.Edge) bool) {
		for _, v := range members {
			w.Spend(g.Degree(v))
			for _, a := range g.At(v) {
				if place[v] < place[a.Tail] && !yield(graph.Edge{U: place[v], V: place[a.Tail], Cost: a.Cost}) {
					return
				}
			}
		}
	})
	return &Neighbourhood{Graph: sub, Source: source, Start: sub.Span(w, inside)}
}

// Splice returns whole with its vertices in the neighbourhood replaced by those of t. If
// whole has changed since the neighbourhood was cut, that may be worse or not connected.
func (near *Neighbourhood) Splice(w *work.Worker, g *graph.Graph, whole, t graph.Tree) graph.Tree {
	inside := g.Vertices(w, whole)
	for v, is := range near.Vertices(w, t) {
		inside[near.Source[v]] = is
	}
	return g.Span(w, inside)
}
