package steiner

import "math"

// Bounds come from the dual of the bidirected cut relaxation. Direct a tree away from a
// root; then one of its arcs enters every set of vertices that has a terminal and
// lacks the root. Charge each such cut a price, and take the price off every arc
// in it. A tree costs at least all the prices plus what is left of its own arcs.

// unit is one unit of cost in a dual. Duals are exact integers, so that no
// rounding can make a bound too high.
const unit = 1 << 18

// solution is such a bound: directed away from root, a tree that uses no dropped arc
// costs at least value plus the reduced costs of its arcs, which are not negative.
type solution struct {
	root    int32
	value   int64
	reduced []int64
	dropped []bool // arcs that no tree of interest has, when directed away from root
}

func newSolution(w *worker, g *graph, root int32) *solution {
	const arcBytes, vertexBytes = 9, 16 // a reduced cost and a flag; what an ascent needs
	w.claim(arcBytes*len(g.arcs) + vertexBytes*int(g.size()))
	d := &solution{root: root, reduced: make([]int64, len(g.arcs)), dropped: make([]bool, len(g.arcs))}
	for i, a := range g.arcs {
		w.spend(1)
		d.reduced[i] = int64(a.cost) * unit
	}
	for i := range g.at(root) {
		d.dropped[i] = true
	}
	return d
}

func (d *solution) bound() int { return roundUp(d.value) }

// roundUp turns a bound in a dual's units into a cost, as every tree's cost is whole.
func roundUp(value int64) int { return int((value + unit - 1) / unit) }

// eliminate drops the arcs that no tree cheaper than cutoff has. A tree with an arc
// also has a path from the root to it, and a path on from it to a terminal. The
// three share no arc, so their reduced costs all add to the bound.
func (d *solution) eliminate(w *worker, g *graph, cutoff int) {
	room := int64(cutoff-1)*unit - d.value
	if room > maxKey {
		return // too poor a bound to drop much, and distances might not fit a heap
	}
	before := d.distances(w, g, []int32{d.root}, true, room)
	after := d.distances(w, g, g.terminals, false, room)
	for v := range g.size() {
		w.spend(scanWork * g.degree(v))
		for i, a := range g.at(v) {
			if before[a.tail]+d.reduced[i]+after[v] > room {
				d.dropped[i] = true
			}
		}
	}
}

// distances returns each vertex's distance by reduced costs, from the nearest
// source or to it. Any distance past limit is given as far more.
func (d *solution) distances(w *worker, g *graph, sources []int32, outward bool, limit int64) []int64 {
	distance := filled(g.size(), int64(math.MaxInt64/4))
	var queue heap
	var level []int32 // at the present distance: most arcs are free, and skip the heap
	for _, v := range sources {
		distance[v] = 0
	}
	level = append(level, sources...)
	for len(level) > 0 || len(queue) > 0 {
		if len(level) == 0 {
			w.spend(heapWork)
			key, v := queue.pop()
			if key == distance[v] {
				level = append(level, v)
			}
			continue
		}
		v := level[len(level)-1]
		level = level[:len(level)-1]
		w.spend(visitWork * g.degree(v))
		for i, a := range g.at(v) {
			if outward {
				i = a.twin
			}
			next := distance[v] + d.reduced[i]
			if d.dropped[i] || next > limit || next >= distance[a.tail] {
				continue
			}
			distance[a.tail] = next
			if next == distance[v] {
				level = append(level, a.tail)
			} else {
				queue.push(next, a.tail)
			}
		}
	}
	return distance
}

// tree grows a tree that prefers the arcs that the dual has paid for.
func (d *solution) tree(w *worker, g *graph) tree {
	return growTree(w, g, d.root, func(a int32) float32 {
		const unpaid = 16 // the weight of a reduced cost against a true one
		return float32(g.arcs[a].cost) + unpaid*float32(d.reduced[a])/unit
	})
}
