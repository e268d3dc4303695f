// Package heuristic finds good trees, and proves nothing. It grows them from shortest paths,
// exchanges their key paths, and cuts out neighbourhoods in which to redo them.
package heuristic

import (
	"math"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Lengths are counted in grains, and a few more at random break their ties.
const (
	grain  = 256
	jitter = 16
)

// GrowTree is the shortest-path heuristic of Takahashi and Matsuyama. From root it
// adds the path to the nearest terminal, again and again, by the given length of
// each arc. One run of Dijkstra's algorithm serves throughout: a vertex that joins
// the tree goes back into the queue at distance 0.
func GrowTree(w *work.Worker, g *graph.Graph, root int32, length func(a int32) float32) graph.Tree {
	distance := container.Filled(g.Size(), int64(math.MaxInt64))
	entry := make([]int32, g.Size())
	inside := make([]bool, g.Size())
	salt := w.Random.Int32()
	var queue container.Heap
	distance[root], inside[root] = 0, true
	queue.Push(0, root)
	for missing := len(g.Terminals) - 1; missing > 0; {
		if len(queue) == 0 {
			work.Contradict("no tree connects the terminals")
		}
		key, v := queue.Pop()
		if key > distance[v] {
			continue
		}
		w.Spend(work.Heap + work.Visit*g.Degree(v))
		if g.Terminal[v] && !inside[v] {
			for ; !inside[v]; v = g.Arcs[entry[v]].Tail {
				distance[v], inside[v] = 0, true
				queue.Push(0, v)
				if g.Terminal[v] {
					missing--
				}
			}
			continue
		}
		for _, a := range g.At(v) {
			if key >= distance[a.Tail] {
				continue
			}
			if next := key + int64(grain*length(a.Twin)) + 1 + int64(container.Hash(a.Twin^salt)%jitter); next < distance[a.Tail] {
				distance[a.Tail], entry[a.Tail] = next, a.Twin
				queue.Push(next, a.Tail)
			}
		}
	}
	return g.Span(w, inside)
}

// PlainTree grows a tree by the true costs.
func PlainTree(w *work.Worker, g *graph.Graph) graph.Tree {
	return GrowTree(w, g, g.AnyTerminal(w), func(a int32) float32 { return float32(g.Arcs[a].Cost) })
}
