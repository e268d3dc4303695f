// Package dual gives lower bounds, and the reduced costs by which arcs are ruled out. They
// come from dual ascent (ascent.go) or from the linear programme (relaxation.go).
package dual

import (
	"math"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/heuristic"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Bounds come from the dual of the bidirected cut relaxation. Direct a tree away from a
// root; then one of its arcs enters every set of vertices that has a terminal and
// lacks the root. Charge each such cut a price, and take the price off every arc
// in it. A tree costs at least all the prices plus what is left of its own arcs.

// Unit is one unit of cost in a dual. Duals are exact integers, so that no
// rounding can make a bound too high.
const Unit = 1 << 18

// Solution is such a bound: directed away from root, a tree that uses no dropped arc
// costs at least value plus the reduced costs of its arcs, which are not negative.
type Solution struct {
	Root    int32
	Value   int64
	reduced []int64
	Dropped []bool // arcs that no tree of interest has, when directed away from root
}

// NewSolution returns the solution in which every price is 0.
func NewSolution(w *work.Worker, g *graph.Graph, root int32) *Solution {
	const arcBytes, vertexBytes = 9, 16 // a reduced cost and a flag; what an ascent needs
	w.Claim(arcBytes*len(g.Arcs) + vertexBytes*int(g.Size()))
	d := &Solution{Root: root, reduced: make([]int64, len(g.Arcs)), Dropped: make([]bool, len(g.Arcs))}
	for i, a := range g.Arcs {
		w.Spend(1)
		d.reduced[i] = int64(a.Cost) * Unit
	}
	for i := range g.At(root) {
		d.Dropped[i] = true
	}
	return d
}

// Bound returns a cost that every tree without a dropped arc reaches.
func (d *Solution) Bound() int { return RoundUp(d.Value) }

// RoundUp turns a bound in a dual's units into a cost, as every tree's cost is whole.
func RoundUp(value int64) int { return int((value + Unit - 1) / Unit) }

// Eliminate drops the arcs that no tree cheaper than cutoff has. A tree with an arc
// also has a path from the root to it, and a path on from it to a terminal. The
// three share no arc, so their reduced costs all add to the bound.
func (d *Solution) Eliminate(w *work.Worker, g *graph.Graph, cutoff int) {
	room := int64(cutoff-1)*Unit - d.Value
	if room > container.MaxKey {
		return // too poor a bound to drop much, and distances might not fit a heap
	}
	before := d.distances(w, g, []int32{d.Root}, true, room)
	after := d.distances(w, g, g.Terminals, false, room)
	for v := range g.Size() {
		w.Spend(work.Scan * g.Degree(v))
		for i, a := range g.At(v) {
			if before[a.Tail]+d.reduced[i]+after[v] > room {
				d.Dropped[i] = true
			}
		}
	}
}

// distances returns each vertex's distance by reduced costs, from the nearest
// source or to it. Any distance past limit is given as far more.
func (d *Solution) distances(w *work.Worker, g *graph.Graph, sources []int32, outward bool, limit int64) []int64 {
	distance := container.Filled(g.Size(), int64(math.MaxInt64/4))
	var queue container.Heap
	var level []int32 // at the present distance: most arcs are free, and skip the heap
	for _, v := range sources {
		distance[v] = 0
	}
	level = append(level, sources...)
	for len(level) > 0 || len(queue) > 0 {
		if len(level) == 0 {
			w.Spend(work.Heap)
			key, v := queue.Pop()
			if key == distance[v] {
				level = append(level, v)
			}
			continue
		}
		v := level[len(level)-1]
		level = level[:len(level)-1]
		w.Spend(work.Visit * g.Degree(v))
		for i, a := range g.At(v) {
			if outward {
				i = a.Twin
			}
			next := distance[v] + d.reduced[i]
			if d.Dropped[i] || next > limit || next >= distance[a.Tail] {
				continue
			}
			distance[a.Tail] = next
			if next == distance[v] {
				level = append(level, a.Tail)
			} else {
				queue.Push(next, a.Tail)
			}
		}
	}
	return distance
}

// Tree grows a tree that prefers the arcs that the dual has paid for.
func (d *Solution) Tree(w *work.Worker, g *graph.Graph) graph.Tree {
	return heuristic.GrowTree(w, g, d.Root, func(a int32) float32 {
		const unpaid = 16 // the weight of a reduced cost against a true one
		return float32(g.Arcs[a].Cost) + unpaid*float32(d.reduced[a])/Unit
	})
}
