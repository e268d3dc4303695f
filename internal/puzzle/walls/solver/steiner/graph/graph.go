// Package graph holds a Steiner problem, its trees, and the distances between its terminals.
package graph

import (
	"iter"
	"math"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// None stands for no vertex, arc or link.
const None = -1

// Endless is more than any tree costs.
const Endless = math.MaxInt32

// Unreached is more than any distance, and small enough for a few to be added up.
const Unreached = math.MaxInt32 / 4

// HubDegree is the degree past which a vertex is not searched through. A large
// region may have edges by the hundred thousand, and be touched by every edit.
const HubDegree = 48

// Graph is a Steiner problem with positive edge costs. It never changes.
//
// An edge is stored as an arc at each of its ends. Where direction matters, an
// arc enters the vertex at which it is stored.
type Graph struct {
	First     []int32 // the arcs of v are First[v] up to First[v+1]
	Arcs      []Arc
	Terminal  []bool
	Terminals []int32
}

// Arc is an edge as seen from one of its ends.
type Arc struct {
	Tail int32 // the vertex at the other end; Head gives the one at this end
	Twin int32 // the same edge's arc at its tail
	Cost int32
}

// Edge is an edge on its way into a graph or a reducer.
type Edge struct {
	U, V int32
	Cost int32
	Via  int32 // the vertices that it stands for; see Ropes
}

// Bytes returns what a graph holds, with a tree of it.
func Bytes(vertices, edges int) int {
	const ownBytes, edgeBytes, vertexBytes = 256, 24, 12
	return ownBytes + edgeBytes*edges + vertexBytes*vertices
}

// New builds a graph, going through edges twice. It keeps terminal.
func New(w *work.Worker, terminal []bool, edges iter.Seq[Edge]) *Graph {
	g := allocate(w, terminal, edges)
	for e := range edges {
		w.Spend(work.Edit)
		g.place(e)
	}
	return g
}

// NewTagged is New, and also returns the via of each arc.
func NewTagged(w *work.Worker, terminal []bool, edges iter.Seq[Edge]) (g *Graph, via []int32) {
	g = allocate(w, terminal, edges)
	via = make([]int32, len(g.Arcs))
	for e := range edges {
		w.Spend(work.Edit)
		a, b := g.place(e)
		via[a], via[b] = e.Via, e.Via
	}
	return g, via
}

// allocate returns a graph with room for the edges. Until they are all placed, First has
// the end of each vertex's room.
func allocate(w *work.Worker, terminal []bool, edges iter.Seq[Edge]) *Graph {
	g := &Graph{First: make([]int32, len(terminal)+1), Terminal: terminal}
	for e := range edges {
		w.Spend(work.Visit)
		g.First[e.U]++
		g.First[e.V]++
	}
	for v, is := range terminal {
		g.First[v+1] += g.First[v]
		if is {
			g.Terminals = append(g.Terminals, int32(v))
		}
	}
	g.Arcs = make([]Arc, g.First[len(terminal)])
	w.Spend(len(g.Arcs))
	return g
}

func (g *Graph) place(e Edge) (a, b int32) {
	g.First[e.U]--
	g.First[e.V]--
	a, b = g.First[e.U], g.First[e.V]
	g.Arcs[a] = Arc{Tail: e.V, Twin: b, Cost: e.Cost}
	g.Arcs[b] = Arc{Tail: e.U, Twin: a, Cost: e.Cost}
	return a, b
}

// Size returns the number of vertices.
func (g *Graph) Size() int32 { return int32(len(g.Terminal)) }

// Head returns the vertex at which arc a is stored.
func (g *Graph) Head(a int32) int32 { return g.Arcs[g.Arcs[a].Twin].Tail }

// At returns the arcs stored at v.
func (g *Graph) At(v int32) iter.Seq2[int32, Arc] {
	return func(yield func(int32, Arc) bool) {
		first := g.First[v]
		for i, a := range g.Arcs[first:g.First[v+1]] {
			if !yield(first+int32(i), a) {
				return
			}
		}
	}
}

// Degree returns the number of arcs at v.
func (g *Graph) Degree(v int32) int { return int(g.First[v+1] - g.First[v]) }

// AnyTerminal returns a terminal at random.
func (g *Graph) AnyTerminal(w *work.Worker) int32 {
	return g.Terminals[w.Random.IntN(len(g.Terminals))]
}
