package steiner

import (
	"iter"
	"math"
)

// none stands for no vertex, arc or link.
const none = -1

// endless is more than any tree costs.
const endless = math.MaxInt32

// unreached is more than any distance, and small enough for a few to be added up.
const unreached = math.MaxInt32 / 4

// hubDegree is the degree past which a vertex is not searched through. A large
// region may have edges by the hundred thousand, and be touched by every edit.
const hubDegree = 48

// graph is a Steiner problem with positive edge costs. It never changes.
//
// An edge is stored as an arc at each of its ends. Where direction matters, an
// arc enters the vertex at which it is stored.
type graph struct {
	first     []int32 // the arcs of v are first[v] up to first[v+1]
	arcs      []arc
	terminal  []bool
	terminals []int32
}

type arc struct {
	tail int32 // the vertex at the other end; head gives the one at this end
	twin int32 // the same edge's arc at its tail
	cost int32
}

// edge is an edge on its way into a graph or a reducer.
type edge struct {
	u, v int32
	cost int32
	via  int32 // the vertices that it stands for; see ropes
}

// graphBytes returns what a graph holds, with a tree of it.
func graphBytes(vertices, edges int) int {
	const ownBytes, edgeBytes, vertexBytes = 256, 24, 12
	return ownBytes + edgeBytes*edges + vertexBytes*vertices
}

// newGraph builds a graph, going through edges twice. It keeps terminal.
func newGraph(w *worker, terminal []bool, edges iter.Seq[edge]) *graph {
	g := allocate(w, terminal, edges)
	for e := range edges {
		w.spend(editWork)
		g.place(e)
	}
	return g
}

// newTaggedGraph is newGraph, and also returns the via of each arc.
func newTaggedGraph(w *worker, terminal []bool, edges iter.Seq[edge]) (g *graph, via []int32) {
	g = allocate(w, terminal, edges)
	via = make([]int32, len(g.arcs))
	for e := range edges {
		w.spend(editWork)
		a, b := g.place(e)
		via[a], via[b] = e.via, e.via
	}
	return g, via
}

// allocate returns a graph with room for the edges. Until they are all placed, first has
// the end of each vertex's room.
func allocate(w *worker, terminal []bool, edges iter.Seq[edge]) *graph {
	g := &graph{first: make([]int32, len(terminal)+1), terminal: terminal}
	for e := range edges {
		w.spend(visitWork)
		g.first[e.u]++
		g.first[e.v]++
	}
	for v, is := range terminal {
		g.first[v+1] += g.first[v]
		if is {
			g.terminals = append(g.terminals, int32(v))
		}
	}
	g.arcs = make([]arc, g.first[len(terminal)])
	w.spend(len(g.arcs))
	return g
}

func (g *graph) place(e edge) (a, b int32) {
	g.first[e.u]--
	g.first[e.v]--
	a, b = g.first[e.u], g.first[e.v]
	g.arcs[a] = arc{tail: e.v, twin: b, cost: e.cost}
	g.arcs[b] = arc{tail: e.u, twin: a, cost: e.cost}
	return a, b
}

func (g *graph) size() int32 { return int32(len(g.terminal)) }

// head returns the vertex at which arc a is stored.
func (g *graph) head(a int32) int32 { return g.arcs[g.arcs[a].twin].tail }

// at returns the arcs stored at v.
func (g *graph) at(v int32) iter.Seq2[int32, arc] {
	return func(yield func(int32, arc) bool) {
		first := g.first[v]
		for i, a := range g.arcs[first:g.first[v+1]] {
			if !yield(first+int32(i), a) {
				return
			}
		}
	}
}

func (g *graph) degree(v int32) int { return int(g.first[v+1] - g.first[v]) }

func (g *graph) anyTerminal(w *worker) int32 { return g.terminals[w.random.IntN(len(g.terminals))] }
