package steiner

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/puzzled/puzzled/internal/search"
)

// instance is a problem in the plainest form, for the naive solvers.
type instance struct {
	terminal []bool
	edges    []edge
}

func (in instance) String() string { return fmt.Sprint(in.having(true), in.edges) }

// having returns the terminals, or the other vertices.
func (in instance) having(terminal bool) (vertices []int32) {
	for v, is := range in.terminal {
		if is == terminal {
			vertices = append(vertices, int32(v))
		}
	}
	return vertices
}

// optimum returns the least cost of a tree, by whichever naive solver is quicker.
func (in instance) optimum() int {
	if others := len(in.having(false)); others <= 10 || others < len(in.having(true)) {
		return in.trySubsets()
	}
	return in.dreyfusWagner()
}

// trySubsets spans the terminals with each set of the other vertices.
func (in instance) trySubsets() int {
	others, best := in.having(false), endless
	in.edges = slices.SortedFunc(slices.Values(in.edges), func(a, b edge) int { return int(a.cost - b.cost) })
	for subset := range 1 << len(others) {
		inside := slices.Clone(in.terminal)
		for i, v := range others {
			inside[v] = subset>>i&1 == 1
		}
		best = min(best, spanningCost(in.edges, inside))
	}
	return best
}

// spanningCost is Kruskal's algorithm on sorted edges.
func spanningCost(edges []edge, inside []bool) int {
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
		if u, v := root(int(e.u)), root(int(e.v)); inside[e.u] && inside[e.v] && u != v {
			part[u] = v
			parts--
			cost += int(e.cost)
		}
	}
	if parts > 1 {
		return endless
	}
	return cost
}

// dreyfusWagner finds the least cost of joining each set of terminals to each vertex.
func (in instance) dreyfusWagner() int {
	terminals := in.having(true)
	cost := make([][]int, 1<<(len(terminals)-1))
	cost[0] = make([]int, len(in.terminal))
	for set := 1; set < len(cost); set++ {
		row := slices.Repeat([]int{endless}, len(in.terminal))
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
			for _, e := range in.edges {
				if near := min(row[e.u], row[e.v]) + int(e.cost); near < max(row[e.u], row[e.v]) {
					row[e.u], row[e.v], changed = min(row[e.u], near), min(row[e.v], near), true
				}
			}
		}
		cost[set] = row
	}
	return cost[len(cost)-1][terminals[0]]
}

func (in instance) graph(w *worker) *graph {
	return newGraph(w, in.terminal, slices.Values(in.edges))
}

// lattice is a grid with few terminals or few other vertices. Its costs are all 1,
// or nearly, so that it is full of ties.
func lattice(random *rand.Rand) instance {
	rows, cols, dearest := 2+random.Int32N(6), 3+random.Int32N(5), 1+random.Int32N(3)
	in := instance{terminal: make([]bool, rows*cols)}
	terminals := min(2+random.IntN(6), len(in.terminal))
	if len(in.terminal) <= 20 && random.IntN(2) == 0 {
		terminals = len(in.terminal) / 2
	}
	for _, v := range random.Perm(len(in.terminal))[:terminals] {
		in.terminal[v] = true
	}
	for v := range rows * cols {
		if v%cols > 0 {
			in.edges = append(in.edges, edge{u: v - 1, v: v, cost: 1 + random.Int32N(dearest)})
		}
		if v >= cols && (v%cols == 0 || random.IntN(8) > 0) {
			in.edges = append(in.edges, edge{u: v - cols, v: v, cost: 1 + random.Int32N(dearest)})
		}
	}
	return in
}

// tangle is a random tree with more edges thrown in, some of them parallel.
func tangle(random *rand.Rand) instance {
	size, dearest := 3+random.Int32N(14), 1+random.Int32N(5)
	in := instance{terminal: make([]bool, size)}
	for v := range size {
		in.terminal[v] = v == 0 || v == size-1 || random.IntN(3) == 0
		for extra := random.IntN(3); v > 0 && extra >= 0; extra-- {
			in.edges = append(in.edges, edge{u: random.Int32N(v), v: v, cost: 1 + random.Int32N(dearest)})
		}
	}
	return in
}

// cover has vertices that each touch three or four terminals, and dear edges along
// the terminals. Its linear programme often falls short of the optimum.
func cover(random *rand.Rand) instance {
	terminals, others := 6+random.IntN(8), 5+random.IntN(5)
	in := instance{terminal: make([]bool, terminals+others)}
	for v := range int32(len(in.terminal)) {
		if in.terminal[v] = int(v) < terminals; !in.terminal[v] {
			for _, t := range random.Perm(terminals)[:3+random.IntN(2)] {
				in.edges = append(in.edges, edge{u: int32(t), v: v, cost: 1})
			}
		} else if v > 0 {
			in.edges = append(in.edges, edge{u: random.Int32N(v), v: v, cost: 2 + random.Int32N(4)/3})
		}
	}
	return in
}

// wheel has a centre with more edges than a hub needs.
func wheel(random *rand.Rand) instance {
	const spokes = hubDegree + 4
	in := instance{terminal: make([]bool, spokes+1)}
	in.terminal[spokes] = random.IntN(2) == 0
	for _, v := range random.Perm(spokes)[:5] {
		in.terminal[v] = true
	}
	for v := range int32(spokes) {
		in.edges = append(in.edges,
			edge{u: v, v: spokes, cost: 2 + random.Int32N(6)},
			edge{u: v, v: (v + 1) % spokes, cost: 1})
	}
	return in
}

// sample is a small problem with its optimum.
type sample struct {
	instance
	optimum int
}

var samples []sample

// trials shrinks a number of random trials for a short run.
func trials(full int) int {
	if testing.Short() {
		return full / 5
	}
	return full
}

// eachSample checks something on every sample, with a fresh worker.
func eachSample(t *testing.T, check func(w *worker, s sample) error) {
	t.Helper()
	someSamples(t, 1, check)
}

// someSamples is for a check that is too slow for more than one sample in so many.
func someSamples(t *testing.T, oneIn int, check func(w *worker, s sample) error) {
	t.Helper()
	if samples == nil {
		families := []func(*rand.Rand) instance{lattice, tangle, cover, lattice, tangle, cover, wheel}
		for seed := range trials(2100) {
			in := families[seed%len(families)](rand.New(rand.NewPCG(uint64(seed), 1)))
			samples = append(samples, sample{in, in.optimum()})
		}
	}
	for seed, s := range samples[:len(samples)/oneIn] {
		var err error
		fault := catchContradiction(func() { err = check(testWorker(t.Context(), uint64(seed), search.DefaultMemory), s) })
		if err = errors.Join(err, fault); err != nil {
			t.Fatalf("sample %d, optimum %d: %v\n%v", seed, s.optimum, err, s.instance)
		}
	}
}

func testWorker(ctx context.Context, seed uint64, memory int64) *worker {
	var free atomic.Int64
	free.Store(memory)
	return newWorker(search.NewMeter(ctx), seed, &free)
}

// checkTree checks all that the tree type promises.
func checkTree(g *graph, t tree) error {
	parent, children, cost := map[int32]int32{}, map[int32]int{}, 0
	for _, a := range t.arcs {
		if _, twice := parent[g.head(a)]; twice || g.head(a) == g.terminals[0] {
			return fmt.Errorf("vertex %d has a parent too many", g.head(a))
		}
		parent[g.head(a)] = g.arcs[a].tail
		children[g.arcs[a].tail]++
		cost += int(g.arcs[a].cost)
	}
	for v := range g.size() {
		if _, inside := parent[v]; !inside && !g.terminal[v] {
			continue
		}
		if !g.terminal[v] && children[v] == 0 {
			return fmt.Errorf("vertex %d is a needless leaf", v)
		}
		for u, steps := v, 0; u != g.terminals[0]; steps++ {
			var ok bool
			if u, ok = parent[u]; !ok || steps > len(t.arcs) {
				return fmt.Errorf("vertex %d does not reach the root", v)
			}
		}
	}
	if cost != t.cost {
		return fmt.Errorf("the tree costs %d, and says %d", cost, t.cost)
	}
	return nil
}

// clique has an edge of cost 1 between any two vertices, which are all terminals.
func clique(size int32) instance {
	in := instance{terminal: filled(size, true)}
	for v := range size {
		for u := range v {
			in.edges = append(in.edges, edge{u: u, v: v, cost: 1})
		}
	}
	return in
}

// without returns a graph's instance, less the edges that have both their arcs dropped.
func without(g *graph, dropped []bool) instance {
	in := instance{terminal: g.terminal}
	for i, a := range g.arcs {
		if int32(i) < a.twin && (dropped == nil || !dropped[i] || !dropped[a.twin]) {
			in.edges = append(in.edges, edge{u: g.head(int32(i)), v: a.tail, cost: a.cost})
		}
	}
	return in
}
