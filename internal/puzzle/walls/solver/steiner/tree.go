package steiner

import "slices"

// tree connects the terminals of a graph, and has no other leaves. Its arcs lead
// away from the graph's first terminal. It never changes.
type tree struct {
	arcs []int32
	cost int
}

// vertices says which vertices t has.
func (g *graph) vertices(w *worker, t tree) []bool {
	inside := slices.Clone(g.terminal)
	for _, a := range t.arcs {
		w.spend(visitWork)
		inside[g.arcs[a].tail] = true
	}
	return inside
}

// span returns a minimum spanning tree of the inside vertices, less any branches
// without a terminal. Its cost is endless if they do not connect the terminals.
func (g *graph) span(w *worker, inside []bool) tree {
	entry := filled(g.size(), int32(none))
	done := make([]bool, g.size())
	var order []int32
	var queue heap
	queue.push(0, g.terminals[0])
	for len(queue) > 0 {
		_, v := queue.pop()
		if done[v] {
			continue
		}
		w.spend(heapWork + g.degree(v))
		done[v] = true
		order = append(order, v)
		for _, a := range g.at(v) {
			if u := a.tail; inside[u] && !done[u] && (entry[u] == none || a.cost < g.arcs[entry[u]].cost) {
				entry[u] = a.twin
				queue.push(int64(a.cost), u)
			}
		}
	}
	if slices.ContainsFunc(g.terminals, func(t int32) bool { return !done[t] }) {
		return tree{cost: endless}
	}
	t := tree{arcs: make([]int32, 0, len(order))}
	needed := make([]bool, g.size())
	for i := len(order) - 1; i > 0; i-- {
		w.spend(visitWork)
		if v := order[i]; needed[v] || g.terminal[v] {
			a := g.arcs[entry[v]]
			needed[a.tail] = true
			t.arcs = append(t.arcs, entry[v])
			t.cost += int(a.cost)
		}
	}
	return t
}
