package graph

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Tree connects the terminals of a graph, and has no other leaves. Its arcs lead
// away from the graph's first terminal. It never changes.
type Tree struct {
	Arcs []int32
	Cost int
}

// Vertices says which vertices t has.
func (g *Graph) Vertices(w *work.Worker, t Tree) []bool {
	inside := slices.Clone(g.Terminal)
	for _, a := range t.Arcs {
		w.Spend(work.Visit)
		inside[g.Arcs[a].Tail] = true
	}
	return inside
}

// Span returns a minimum spanning tree of the inside vertices, less any branches
// without a terminal. Its cost is endless if they do not connect the terminals.
func (g *Graph) Span(w *work.Worker, inside []bool) Tree {
	entry := container.Filled(g.Size(), int32(None))
	done := make([]bool, g.Size())
	var order []int32
	var queue container.Heap
	queue.Push(0, g.Terminals[0])
	for len(queue) > 0 {
		_, v := queue.Pop()
		if done[v] {
			continue
		}
		w.Spend(work.Heap + g.Degree(v))
		done[v] = true
		order = append(order, v)
		for _, a := range g.At(v) {
			if u := a.Tail; inside[u] && !done[u] && (entry[u] == None || a.Cost < g.Arcs[entry[u]].Cost) {
				entry[u] = a.Twin
				queue.Push(int64(a.Cost), u)
			}
		}
	}
	if slices.ContainsFunc(g.Terminals, func(t int32) bool { return !done[t] }) {
		return Tree{Cost: Endless}
	}
	t := Tree{Arcs: make([]int32, 0, len(order))}
	needed := make([]bool, g.Size())
	for i := len(order) - 1; i > 0; i-- {
		w.Spend(work.Visit)
		if v := order[i]; needed[v] || g.Terminal[v] {
			a := g.Arcs[entry[v]]
			needed[a.Tail] = true
			t.Arcs = append(t.Arcs, entry[v])
			t.Cost += int(a.Cost)
		}
	}
	return t
}
