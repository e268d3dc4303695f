// Package steinertest gives the engine's tests small problems, and naive solvers that share
// nothing with the engine.
package steinertest

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
	"github.com/puzzled/puzzled/internal/search"
)

// Instance is a problem in the plainest form, for the naive solvers.
type Instance struct {
	Terminal []bool
	Edges    []graph.Edge
}

func (in Instance) String() string { return fmt.Sprint(in.Having(true), in.Edges) }

// Having returns the terminals, or the other vertices.
func (in Instance) Having(terminal bool) (vertices []int32) {
	for v, is := range in.Terminal {
		if is == terminal {
			vertices = append(vertices, int32(v))
		}
	}
	return vertices
}

// Optimum returns the least cost of a tree, by whichever naive solver is quicker.
func (in Instance) Optimum() int {
	if others := len(in.Having(false)); others <= 10 || others < len(in.Having(true)) {
		return in.trySubsets()
	}
	return in.dreyfusWagner()
}

// trySubsets spans the terminals with each set of the other vertices.
func (in Instance) trySubsets() int {
	others, best := in.Having(false), graph.Endless
	in.Edges = slices.SortedFunc(slices.Values(in.Edges), func(a, b graph.Edge) int { return int(a.Cost - b.Cost) })
	for subset := range 1 << len(others) {
		inside := slices.Clone(in.Terminal)
		for i, v := range others {
			inside[v] = subset>>i&1 == 1
		}
		best = min(best, SpanningCost(in.Edges, inside))
	}
	return best
}

// SpanningCost is Kruskal's algorithm on sorted edges.
func SpanningCost(edges []graph.Edge, inside []bool) int {
	part, parts, cost := make([]int, len(inside)), 0, 0
	for v, is := range inside {
		if part[v] = v; is {
			parts++
		}
	}
	root := func(v int) int {
		for part[v] != v {
			v = part[v]
		}
		return v
	}
	for _, e := range edges {
		if u, v := root(int(e.U)), root(int(e.V)); inside[e.U] && inside[e.V] && u != v {
			part[u] = v
			parts--
			cost += int(e.Cost)
		}
	}
	if parts > 1 {
		return graph.Endless
	}
	return cost
}

// dreyfusWagner finds the least cost of joining each set of terminals to each vertex.
func (in Instance) dreyfusWagner() int {
	terminals := in.Having(true)
	cost := make([][]int, 1<<(len(terminals)-1))
	cost[0] = make([]int, len(in.Terminal))
	for set := 1; set < len(cost); set++ {
		row := slices.Repeat([]int{graph.Endless}, len(in.Terminal))
		if set&(set-1) == 0 {
			row[terminals[1+bits.TrailingZeros(uint(set))]] = 0
		}
		for part := (set - 1) & set; part > set^part; part = (part - 1) & set {
			for v := range row {
				row[v] = min(row[v], cost[part][v]+cost[set^part][v])
			}
		}
		for changed := true; changed; {
			changed = false
			for _, e := range in.Edges {
				if near := min(row[e.U], row[e.V]) + int(e.Cost); near < max(row[e.U], row[e.V]) {
					row[e.U], row[e.V], changed = min(row[e.U], near), min(row[e.V], near), true
				}
			}
		}
		cost[set] = row
	}
	return cost[len(cost)-1][terminals[0]]
}

// Graph returns the instance as the engine holds it.
func (in Instance) Graph(w *work.Worker) *graph.Graph {
	return graph.New(w, in.Terminal, slices.Values(in.Edges))
}

// Lattice is a grid with few terminals or few other vertices. Its costs are all 1,
// or nearly, so that it is full of ties.
func Lattice(random *rand.Rand) Instance {
	rows, cols, dearest := 2+random.Int32N(6), 3+random.Int32N(5), 1+random.Int32N(3)
	in := Instance{Terminal: make([]bool, rows*cols)}
	terminals := min(2+random.IntN(6), len(in.Terminal))
	if len(in.Terminal) <= 20 && random.IntN(2) == 0 {
		terminals = len(in.Terminal) / 2
	}
	for _, v := range random.Perm(len(in.Terminal))[:terminals] {
		in.Terminal[v] = true
	}
	for v := range rows * cols {
		if v%cols > 0 {
			in.Edges = append(in.Edges, graph.Edge{U: v - 1, V: v, Cost: 1 + random.Int32N(dearest)})
		}
		if v >= cols && (v%cols == 0 || random.IntN(8) > 0) {
			in.Edges = append(in.Edges, graph.Edge{U: v - cols, V: v, Cost: 1 + random.Int32N(dearest)})
		}
	}
	return in
}

// Kings returns a grid with steps through corners too, all of cost 1, and so many terminals.
// Some vertices have no edges, and some may be cut off, but never a terminal.
func Kings(random *rand.Rand, rows, cols int32, terminals int) Instance {
	in := Instance{Terminal: make([]bool, rows*cols)}
	solid, oneIn := make([]bool, rows*cols), 3+random.IntN(20)
	parts := container.NewUnionFind(rows * cols)
	for v := range rows * cols {
		solid[v] = v > 0 && random.IntN(oneIn) == 0
		for _, u := range []int32{v - cols - 1, v - cols, v - cols + 1, v - 1} {
			if apart := u%cols - v%cols; u >= 0 && apart*apart <= 1 && !solid[u] && !solid[v] {
				in.Edges = append(in.Edges, graph.Edge{U: u, V: v, Cost: 1})
				parts.Unite(u, v)
			}
		}
	}
	first := in.Edges[random.IntN(len(in.Edges))]
	in.Terminal[first.U] = true
	for _, v := range random.Perm(len(solid)) {
		if terminals > 1 && !in.Terminal[v] && parts.Find(int32(v)) == parts.Find(first.U) {
			in.Terminal[v] = true
			terminals--
		}
	}
	return in
}

// Tangle is a random tree with more edges thrown in, some of them parallel.
func Tangle(random *rand.Rand) Instance {
	size, dearest := 3+random.Int32N(14), 1+random.Int32N(5)
	in := Instance{Terminal: make([]bool, size)}
	for v := range size {
		in.Terminal[v] = v == 0 || v == size-1 || random.IntN(3) == 0
		for extra := random.IntN(3); v > 0 && extra >= 0; extra-- {
			in.Edges = append(in.Edges, graph.Edge{U: random.Int32N(v), V: v, Cost: 1 + random.Int32N(dearest)})
		}
	}
	return in
}

// Cover has vertices that each touch three or four terminals, and dear edges along
// the terminals. Its linear programme often falls short of the optimum.
func Cover(random *rand.Rand) Instance {
	terminals, others := 6+random.IntN(8), 5+random.IntN(5)
	in := Instance{Terminal: make([]bool, terminals+others)}
	for v := range int32(len(in.Terminal)) {
		if in.Terminal[v] = int(v) < terminals; !in.Terminal[v] {
			for _, t := range random.Perm(terminals)[:3+random.IntN(2)] {
				in.Edges = append(in.Edges, graph.Edge{U: int32(t), V: v, Cost: 1})
			}
		} else if v > 0 {
			in.Edges = append(in.Edges, graph.Edge{U: random.Int32N(v), V: v, Cost: 2 + random.Int32N(4)/3})
		}
	}
	return in
}

// wheel has a centre with more edges than a hub needs.
func wheel(random *rand.Rand) Instance {
	const spokes = graph.HubDegree + 4
	in := Instance{Terminal: make([]bool, spokes+1)}
	in.Terminal[spokes] = random.IntN(2) == 0
	for _, v := range random.Perm(spokes)[:5] {
		in.Terminal[v] = true
	}
	for v := range int32(spokes) {
		in.Edges = append(in.Edges,
			graph.Edge{U: v, V: spokes, Cost: 2 + random.Int32N(6)},
			graph.Edge{U: v, V: (v + 1) % spokes, Cost: 1})
	}
	return in
}

// Sample is a small problem with its optimum.
type Sample struct {
	Instance
	Optimum int
}

// Samples is all of them, once a test has asked for one.
var Samples []Sample

// Trials shrinks a number of random trials for a short run.
func Trials(full int) int {
	if testing.Short() {
		return full / 5
	}
	return full
}

// EachSample checks something on every sample, with a fresh worker.
func EachSample(t *testing.T, check func(w *work.Worker, s Sample) error) {
	t.Helper()
	SomeSamples(t, 1, check)
}

// SomeSamples is for a check that is too slow for more than one sample in so many.
func SomeSamples(t *testing.T, oneIn int, check func(w *work.Worker, s Sample) error) {
	t.Helper()
	if Samples == nil {
		families := []func(*rand.Rand) Instance{Lattice, Tangle, Cover, Lattice, Tangle, Cover, wheel}
		for seed := range Trials(1680) {
			in := families[seed%len(families)](rand.New(rand.NewPCG(uint64(seed), 1)))
			Samples = append(Samples, Sample{in, in.Optimum()})
		}
	}
	for seed, s := range Samples[:len(Samples)/oneIn] {
		var err error
		fault := work.Catch(func() { err = check(NewWorker(t.Context(), uint64(seed), search.DefaultMemory), s) })
		if err = errors.Join(err, fault); err != nil {
			t.Fatalf("sample %d, optimum %d: %v\n%v", seed, s.Optimum, err, s.Instance)
		}
	}
}

// NewWorker returns a worker with so much memory to itself.
func NewWorker(ctx context.Context, seed uint64, memory int64) *work.Worker {
	var free atomic.Int64
	free.Store(memory)
	return work.New(search.NewMeter(ctx), seed, &free)
}

// CheckTree checks all that the tree type promises.
func CheckTree(g *graph.Graph, t graph.Tree) error {
	parent, children, cost := map[int32]int32{}, map[int32]int{}, 0
	for _, a := range t.Arcs {
		if _, twice := parent[g.Head(a)]; twice || g.Head(a) == g.Terminals[0] {
			return fmt.Errorf("vertex %d has a parent too many", g.Head(a))
		}
		parent[g.Head(a)] = g.Arcs[a].Tail
		children[g.Arcs[a].Tail]++
		cost += int(g.Arcs[a].Cost)
	}
	for v := range g.Size() {
		if _, inside := parent[v]; !inside && !g.Terminal[v] {
			continue
		}
		if !g.Terminal[v] && children[v] == 0 {
			return fmt.Errorf("vertex %d is a needless leaf", v)
		}
		for u, steps := v, 0; u != g.Terminals[0]; steps++ {
			var ok bool
			if u, ok = parent[u]; !ok || steps > len(t.Arcs) {
				return fmt.Errorf("vertex %d does not reach the root", v)
			}
		}
	}
	if cost != t.Cost {
		return fmt.Errorf("the tree costs %d, and says %d", cost, t.Cost)
	}
	return nil
}

// Clique has an edge of cost 1 between any two vertices, which are all terminals.
func Clique(size int32) Instance {
	in := Instance{Terminal: container.Filled(size, true)}
	for v := range size {
		for u := range v {
			in.Edges = append(in.Edges, graph.Edge{U: u, V: v, Cost: 1})
		}
	}
	return in
}

// Without returns a graph's instance, less the edges that have both their arcs dropped.
func Without(g *graph.Graph, dropped []bool) Instance {
	in := Instance{Terminal: g.Terminal}
	for i, a := range g.Arcs {
		if int32(i) < a.Twin && (dropped == nil || !dropped[i] || !dropped[a.Twin]) {
			in.Edges = append(in.Edges, graph.Edge{U: g.Head(int32(i)), V: a.Tail, Cost: a.Cost})
		}
	}
	return in
}
