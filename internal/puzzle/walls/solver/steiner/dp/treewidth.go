// Package dp solves a graph by dynamic programming over its separators: over a tree
// decomposition (treewidth.go), or over a frontier that moves across it (frontier.go).
package dp

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// What the reductions leave is often a string of small knots: a graph of small
// treewidth. Dynamic programming over a tree decomposition solves it exactly. It takes
// the vertices out one at a time, and sums up all that is gone in tables over the few
// vertices that it touched. A table gives, for each way of connecting its vertices
// through what is gone, the least cost.
//
// Each edge starts as a table over its two ends. To take a vertex out, join all the
// tables that have it into one over its bag, which is the vertex and its neighbours.
// Then forget the vertex: drop the entries in which that cuts a terminal off for good,
// and merge those that now look alike. Nothing that is gone touches the rest of the
// graph except through a table's vertices, so of two entries with one partition only the
// cheaper can matter. When just the root is left, the cheapest entry is the optimum.
//
// The tables need no bound and no tree to start from. But one may have an entry for
// every partition of its bag, and a join takes the product of two tables' sizes. So
// they are tried within a budget of work, and only if every bag is small.

// table has the cheapest way to make each partition on some vertices.
type table struct {
	vertices []int32
	entries  []entry
}

type entry struct {
	partition partition
	cost      int32
	edges     int32 // a rope of arcs
}

// elimination is one run of the dynamic programme.
type elimination struct {
	*graph.Graph
	w     *work.Worker
	ropes graph.Ropes
	index map[partition]int32 // into the entries being built
}

// entryBytes covers an entry, its rope and its place in the index.
const entryBytes = 64

// eliminationOrder takes out a vertex with the fewest neighbours, and connects
// those, until only root is left. It returns each vertex's bag in that order: its
// neighbours then, and last itself. It returns nil if a bag passes maxBag.
func eliminationOrder(w *work.Worker, g *graph.Graph, root int32) (bags [][]int32) {
	neighbours := make([][]int32, g.Size())
	var queue container.Heap
	for v := range g.Size() {
		w.Spend(work.Heap + work.Edit*g.Degree(v))
		for _, a := range g.At(v) {
			neighbours[v] = append(neighbours[v], a.Tail)
		}
		slices.Sort(neighbours[v])
		neighbours[v] = slices.Compact(neighbours[v])
		queue.Push(int64(len(neighbours[v])), v)
	}
	for len(queue) > 0 {
		degree, v := queue.Pop()
		around := neighbours[v]
		if v == root || int(degree) != len(around) {
			continue
		}
		if len(around) >= maxBag {
			return nil
		}
		for _, u := range around {
			w.Spend(work.Heap + len(around)*len(neighbours[u]))
			list := slices.DeleteFunc(neighbours[u], func(x int32) bool { return x == v })
			for _, x := range around {
				if x != u && !slices.Contains(list, x) {
					list = append(list, x)
				}
			}
			neighbours[u] = list
			queue.Push(int64(len(list)), u)
		}
		bags, neighbours[v] = append(bags, append(around, v)), nil
	}
	return bags
}

// SolveByTreeDecomposition returns an optimal tree of g, which is connected, and the least cost
// in the last table. It gives up if the tables would be too wide.
func SolveByTreeDecomposition(w *work.Worker, g *graph.Graph) (best graph.Tree, least int) {
	const arcBytes, vertexBytes = 16, 160 // the lists of neighbours, the bags and the waiting tables
	w.Claim(arcBytes*len(g.Arcs) + vertexBytes*int(g.Size()))
	root := slices.MaxFunc(g.Terminals, func(s, t int32) int { return g.Degree(s) - g.Degree(t) })
	bags := eliminationOrder(w, g, root)
	if bags == nil {
		w.GiveUp()
	}
	turn := container.Filled(g.Size(), int32(len(bags)))
	for i, bag := range bags {
		turn[bag[len(bag)-1]] = int32(i)
	}
	e := elimination{Graph: g, w: w, index: map[partition]int32{}}
	// A table waits for the first of its vertices to be taken out.
	waiting := make([][]table, len(bags)+1)
	for i, bag := range bags {
		v := bag[len(bag)-1]
		tables := waiting[i]
		slices.SortFunc(tables, func(a, b table) int { return len(a.entries) - len(b.entries) })
		for j, a := range g.At(v) {
			if turn[a.Tail] > turn[v] {
				tables = append(tables, e.edgeTable(j))
			}
		}
		t := e.forgetLast(e.joinAll(bag, tables))
		next := turn[root]
		for _, u := range t.vertices {
			next = min(next, turn[u])
		}
		waiting[i], waiting[next] = nil, append(waiting[next], t)
	}
	last := e.joinAll([]int32{root}, waiting[turn[root]])
	cheapest := slices.MinFunc(last.entries, func(a, b entry) int { return int(a.cost - b.cost) })
	inside := slices.Clone(g.Terminal)
	for _, a := range e.ropes.Expand(nil, cheapest.edges) {
		inside[g.Head(a)], inside[g.Arcs[a].Tail] = true, true
	}
	return g.Span(w, inside), int(cheapest.cost)
}

// edgeTable returns the choice of having an edge or not.
func (e *elimination) edgeTable(a int32) table {
	joined := allApart.unpack()
	joined.unite(0, 1)
	return table{
		vertices: []int32{e.Head(a), e.Arcs[a].Tail},
		entries:  []entry{{allApart, 0, graph.None}, {joined.pack(), e.Arcs[a].Cost, e.ropes.Join(a, graph.None, graph.None)}},
	}
}

// joinAll combines tables whose vertices are all in bag.
func (e *elimination) joinAll(bag []int32, tables []table) table {
	start := allApart.unpack()
	for i, v := range bag {
		if e.Terminal[v] {
			start.owing |= 1 << i
		}
	}
	whole := table{vertices: bag, entries: []entry{{start.pack(), 0, graph.None}}}
	for _, t := range tables {
		whole.entries = e.join(whole, t)
	}
	return whole
}

// join combines each entry of whole with each of part. It leaves out those that
// close a cycle, which no optimal tree has.
func (e *elimination) join(whole, part table) []entry {
	var place [maxBag]uint8
	for i, v := range part.vertices {
		place[i] = uint8(slices.Index(whole.vertices, v))
	}
	clear(e.index)
	var entries []entry
	var partEdges []int32 // of each entry; its edges field has those from whole until the end
	for _, x := range whole.entries {
		e.w.Spend((work.Edit + work.Map) * len(part.entries))
		base := x.partition.unpack()
		for _, y := range part.entries {
			c, acyclic := base.with(y.partition, place[:len(part.vertices)])
			if !acyclic {
				continue
			}
			at, better := e.keep(&entries, entry{c.pack(), x.cost + y.cost, x.edges})
			switch {
			case at == len(partEdges):
				partEdges = append(partEdges, y.edges)
			case better:
				partEdges[at] = y.edges
			}
		}
	}
	for i := range entries {
		entries[i].edges = e.ropes.Join(graph.None, entries[i].edges, partEdges[i])
	}
	return entries
}

// keep adds an entry unless its partition has one as cheap, and returns the partition's place.
func (e *elimination) keep(entries *[]entry, candidate entry) (at int, better bool) {
	i, known := e.index[candidate.partition]
	if !known {
		e.w.Claim(entryBytes)
		e.index[candidate.partition] = int32(len(*entries))
		*entries = append(*entries, candidate)
		return len(*entries) - 1, true
	}
	better = candidate.cost < (*entries)[i].cost
	if better {
		(*entries)[i] = candidate
	}
	return int(i), better
}

// forgetLast takes the last vertex out of a table. It leads its class only if it is
// alone there, and then an entry that owes a terminal can never pay.
func (e *elimination) forgetLast(t table) table {
	last := len(t.vertices) - 1
	rest := table{vertices: t.vertices[:last]}
	clear(e.index)
	for _, x := range t.entries {
		e.w.Spend(work.Map)
		if c := x.partition.unpack(); c.owing>>last&1 == 0 {
			c.leader[last] = uint8(last)
			e.keep(&rest.entries, entry{c.pack(), x.cost, x.edges})
		}
	}
	return rest
}
