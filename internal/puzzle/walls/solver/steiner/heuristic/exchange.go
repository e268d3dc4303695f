package heuristic

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Exchanger improves a tree by key path exchanges. Each move is to add a short path
// between two of its vertices, and remove the costliest key path of the cycle that
// this closes. A key path runs between key vertices, which are terminals and forks.
//
// With unit costs most moves change nothing in cost. Taking them anyway slides
// forks around until a gain appears. A move reads only its cycle, so it costs the
// same in a graph of any size.
type Exchanger struct {
	*graph.Graph
	w      *work.Worker
	up     []int32 // the arc from each vertex's parent; none at the root
	links  []int32 // each vertex's degree in the tree
	cost   int
	radius float64 // of a typical search for a path

	// The search for a path.
	queue    container.Heap
	reached  container.Marks
	distance []int32
	entry    []int32

	climbed container.Marks
}

// climbLimit is the most steps from each end of a path in search of their common
// ancestor. It bounds the cost of a move.
const climbLimit = 256

// NewExchanger returns an exchanger for the trees of g.
func NewExchanger(w *work.Worker, g *graph.Graph) *Exchanger {
	return &Exchanger{
		Graph: g, w: w,
		up: make([]int32, g.Size()), links: make([]int32, g.Size()),
		reached: container.NewMarks(g.Size()), distance: make([]int32, g.Size()), entry: make([]int32, g.Size()),
		climbed: container.NewMarks(g.Size()),
	}
}

// Improve returns t after so many laps over it, none of which makes it worse.
func (x *Exchanger) Improve(t graph.Tree, laps int) graph.Tree {
	clear(x.links)
	x.up[x.Terminals[0]] = graph.None
	for _, a := range t.Arcs {
		x.w.Spend(work.Visit)
		x.hang(x.Head(a), a)
	}
	x.cost = t.Cost
	x.radius = float64(t.Cost) / float64(2*len(x.Terminals))
	for range laps {
		for v := range x.Size() {
			x.w.Spend(1)
			for i, a := range x.At(v) {
				if x.links[v] == 0 {
					break
				}
				if x.up[v] != i && (x.links[a.Tail] == 0 || x.up[a.Tail] != a.Twin) {
					x.move(v, a)
				}
			}
		}
	}
	better := graph.Tree{Arcs: make([]int32, 0, len(t.Arcs)), Cost: x.cost}
	for v, a := range x.up {
		if x.links[v] > 0 && a != graph.None {
			better.Arcs = append(better.Arcs, a)
		}
	}
	return better
}

// hang makes a the arc from the parent of v, as a new edge of the tree.
func (x *Exchanger) hang(v, a int32) {
	x.up[v] = a
	x.links[v]++
	x.links[x.Arcs[a].Tail]++
}

func (x *Exchanger) parent(v int32) int32 { return x.Arcs[x.up[v]].Tail }

// move tries the paths that leave the tree at from by the given arc, shortest
// first and out to a random radius, and takes the first that makes the tree no worse.
func (x *Exchanger) move(from int32, first graph.Arc) {
	radius := first.Cost + 1 + int32(x.radius*x.w.Random.ExpFloat64())
	const tieBits = 8
	x.reached.Clear()
	x.reached.Add(from)
	x.distance[from] = 0
	x.reached.Add(first.Tail)
	x.distance[first.Tail], x.entry[first.Tail] = first.Cost, first.Twin
	x.queue = x.queue[:0]
	x.queue.Push(int64(first.Cost)<<tieBits, first.Tail)
	for len(x.queue) > 0 {
		key, v := x.queue.Pop()
		length := int32(key >> tieBits)
		x.w.Spend(work.Heap)
		switch {
		case length > x.distance[v]:
		case x.links[v] > 0:
			if path, found := x.dearestKeyPath(from, v, length); found {
				x.exchange(from, v, path)
				x.cost += int(length)
				return
			}
		default:
			x.w.Spend(work.Scan * x.Degree(v))
			for _, a := range x.At(v) {
				if next := length + a.Cost; next <= radius && (!x.reached.Has(a.Tail) || next < x.distance[a.Tail]) {
					x.reached.Add(a.Tail)
					x.distance[a.Tail], x.entry[a.Tail] = next, a.Twin
					x.queue.Push(int64(next)<<tieBits|int64(x.w.Random.Uint32()>>(32-tieBits)), a.Tail)
				}
			}
		}
	}
}

// keyPath is a key path on a cycle: it climbs from low to high, on the way up from end.
type keyPath struct {
	end, low, high int32
	cost           int32
}

// dearestKeyPath returns one of the costliest key paths between from and to, at
// random, if it costs at least least.
func (x *Exchanger) dearestKeyPath(from, to, least int32) (best keyPath, found bool) {
	top := x.ancestor(from, to)
	if top == graph.None {
		return keyPath{}, false
	}
	best, ties := keyPath{cost: least}, 0
	for _, end := range [2]int32{from, to} {
		path := keyPath{end: end, low: end}
		for v := end; v != top; {
			a := x.Arcs[x.up[v]]
			v, path.cost = a.Tail, path.cost+a.Cost
			if v != top && x.links[v] == 2 && !x.Terminal[v] {
				continue
			}
			path.high = v
			if path.cost > best.cost {
				best, ties = path, 1
			} else if path.cost == best.cost {
				ties++
				if x.w.Random.IntN(ties) == 0 {
					best = path
				}
			}
			path.low, path.cost = v, 0
		}
	}
	return best, ties > 0
}

// exchange puts the path that was found between from and to in place of a key path.
func (x *Exchanger) exchange(from, to int32, old keyPath) {
	x.cut(old)
	for v := to; v != from; v = x.Arcs[x.entry[v]].Tail {
		if a := x.Arcs[x.entry[v]]; old.end == to {
			x.hang(v, x.entry[v])
		} else {
			x.hang(a.Tail, a.Twin)
		}
	}
}

// cut removes a key path, and turns the subtree below it so that its end is on top.
func (x *Exchanger) cut(path keyPath) {
	for v := path.low; v != path.high; v = x.parent(v) {
		x.links[v]--
		x.links[x.parent(v)]--
	}
	x.cost -= int(path.cost)
	for v, a := path.end, x.up[path.end]; v != path.low; {
		v = x.Arcs[a].Tail
		a, x.up[v] = x.up[v], x.Arcs[a].Twin
	}
}

// ancestor returns the lowest common ancestor of two vertices of the tree, or none
// if it is too far up.
func (x *Exchanger) ancestor(u, v int32) int32 {
	x.climbed.Clear()
	x.climbed.Add(u)
	x.climbed.Add(v)
	for step := range 2 * climbLimit {
		if x.up[u] != graph.None {
			u = x.parent(u)
			if x.climbed.Has(u) {
				x.w.Spend(work.Visit * step)
				return u
			}
			x.climbed.Add(u)
		}
		u, v = v, u
	}
	x.w.Spend(work.Visit * climbLimit)
	return graph.None
}
