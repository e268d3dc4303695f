package steiner

import "math"

// Lengths are counted in grains, and a few more at random break their ties.
const (
	grain  = 256
	jitter = 16
)

// growTree is the shortest-path heuristic of Takahashi and Matsuyama. From root it
// adds the path to the nearest terminal, again and again, by the given length of
// each arc. One run of Dijkstra's algorithm serves throughout: a vertex that joins
// the tree goes back into the queue at distance 0.
func growTree(w *worker, g *graph, root int32, length func(a int32) float32) tree {
	distance := filled(g.size(), int64(math.MaxInt64))
	entry := make([]int32, g.size())
	inside := make([]bool, g.size())
	salt := w.random.Int32()
	var queue heap
	distance[root], inside[root] = 0, true
	queue.push(0, root)
	for missing := len(g.terminals) - 1; missing > 0; {
		if len(queue) == 0 {
			contradict("no tree connects the terminals")
		}
		key, v := queue.pop()
		if key > distance[v] {
			continue
		}
		w.spend(heapWork + visitWork*g.degree(v))
		if g.terminal[v] && !inside[v] {
			for ; !inside[v]; v = g.arcs[entry[v]].tail {
				distance[v], inside[v] = 0, true
				queue.push(0, v)
				if g.terminal[v] {
					missing--
				}
			}
			continue
		}
		for _, a := range g.at(v) {
			if key >= distance[a.tail] {
				continue
			}
			if next := key + int64(grain*length(a.twin)) + 1 + int64(Hash(a.twin^salt)%jitter); next < distance[a.tail] {
				distance[a.tail], entry[a.tail] = next, a.twin
				queue.push(next, a.tail)
			}
		}
	}
	return g.span(w, inside)
}

// plainTree grows a tree by the true costs.
func plainTree(w *worker, g *graph) tree {
	return growTree(w, g, g.anyTerminal(w), func(a int32) float32 { return float32(g.arcs[a].cost) })
}
