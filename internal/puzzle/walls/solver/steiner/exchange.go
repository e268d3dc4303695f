package steiner

// exchanger improves a tree by key path exchanges. Each move is to add a short path
// between two of its vertices, and remove the costliest key path of the cycle that
// this closes. A key path runs between key vertices, which are terminals and forks.
//
// With unit costs most moves change nothing in cost. Taking them anyway slides
// forks around until a gain appears. A move reads only its cycle, so it costs the
// same in a graph of any size.
type exchanger struct {
	*graph
	w      *worker
	up     []int32 // the arc from each vertex's parent; none at the root
	links  []int32 // each vertex's degree in the tree
	cost   int
	radius float64 // of a typical search for a path

	// The search for a path.
	queue    heap
	reached  marks
	distance []int32
	entry    []int32

	climbed marks
}

// climbLimit is the most steps from each end of a path in search of their common
// ancestor. It bounds the cost of a move.
const climbLimit = 256

func newExchanger(w *worker, g *graph) *exchanger {
	return &exchanger{
		graph: g, w: w,
		up: make([]int32, g.size()), links: make([]int32, g.size()),
		reached: newMarks(g.size()), distance: make([]int32, g.size()), entry: make([]int32, g.size()),
		climbed: newMarks(g.size()),
	}
}

// improve returns t after so many laps over it, none of which makes it worse.
func (x *exchanger) improve(t tree, laps int) tree {
	clear(x.links)
	x.up[x.terminals[0]] = none
	for _, a := range t.arcs {
		x.w.spend(visitWork)
		x.hang(x.head(a), a)
	}
	x.cost = t.cost
	x.radius = float64(t.cost) / float64(2*len(x.terminals))
	for range laps {
		for v := range x.size() {
			x.w.spend(1)
			for i, a := range x.at(v) {
				if x.links[v] == 0 {
					break
				}
				if x.up[v] != i && (x.links[a.tail] == 0 || x.up[a.tail] != a.twin) {
					x.move(v, a)
				}
			}
		}
	}
	better := tree{arcs: make([]int32, 0, len(t.arcs)), cost: x.cost}
	for v, a := range x.up {
		if x.links[v] > 0 && a != none {
			better.arcs = append(better.arcs, a)
		}
	}
	return better
}

// hang makes a the arc from the parent of v, as a new edge of the tree.
func (x *exchanger) hang(v, a int32) {
	x.up[v] = a
	x.links[v]++
	x.links[x.arcs[a].tail]++
}

func (x *exchanger) parent(v int32) int32 { return x.arcs[x.up[v]].tail }

// move tries the paths that leave the tree at from by the given arc, shortest
// first and out to a random radius, and takes the first that makes the tree no worse.
func (x *exchanger) move(from int32, first arc) {
	radius := first.cost + 1 + int32(x.radius*x.w.random.ExpFloat64())
	const tieBits = 8
	x.reached.clear()
	x.reached.add(from)
	x.distance[from] = 0
	x.reached.add(first.tail)
	x.distance[first.tail], x.entry[first.tail] = first.cost, first.twin
	x.queue = x.queue[:0]
	x.queue.push(int64(first.cost)<<tieBits, first.tail)
	for len(x.queue) > 0 {
		key, v := x.queue.pop()
		length := int32(key >> tieBits)
		x.w.spend(heapWork)
		switch {
		case length > x.distance[v]:
		case x.links[v] > 0:
			if path, found := x.dearestKeyPath(from, v, length); found {
				x.exchange(from, v, path)
				x.cost += int(length)
				return
			}
		default:
			x.w.spend(scanWork * x.degree(v))
			for _, a := range x.at(v) {
				if next := length + a.cost; next <= radius && (!x.reached.has(a.tail) || next < x.distance[a.tail]) {
					x.reached.add(a.tail)
					x.distance[a.tail], x.entry[a.tail] = next, a.twin
					x.queue.push(int64(next)<<tieBits|int64(x.w.random.Uint32()>>(32-tieBits)), a.tail)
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
func (x *exchanger) dearestKeyPath(from, to, least int32) (best keyPath, found bool) {
	top := x.ancestor(from, to)
	if top == none {
		return keyPath{}, false
	}
	best, ties := keyPath{cost: least}, 0
	for _, end := range [2]int32{from, to} {
		path := keyPath{end: end, low: end}
		for v := end; v != top; {
			a := x.arcs[x.up[v]]
			v, path.cost = a.tail, path.cost+a.cost
			if v != top && x.links[v] == 2 && !x.terminal[v] {
				continue
			}
			path.high = v
			if path.cost > best.cost {
				best, ties = path, 1
			} else if path.cost == best.cost {
				ties++
				if x.w.random.IntN(ties) == 0 {
					best = path
				}
			}
			path.low, path.cost = v, 0
		}
	}
	return best, ties > 0
}

// exchange puts the path that was found between from and to in place of a key path.
func (x *exchanger) exchange(from, to int32, old keyPath) {
	x.cut(old)
	for v := to; v != from; v = x.arcs[x.entry[v]].tail {
		if a := x.arcs[x.entry[v]]; old.end == to {
			x.hang(v, x.entry[v])
		} else {
			x.hang(a.tail, a.twin)
		}
	}
}

// cut removes a key path, and turns the subtree below it so that its end is on top.
func (x *exchanger) cut(path keyPath) {
	for v := path.low; v != path.high; v = x.parent(v) {
		x.links[v]--
		x.links[x.parent(v)]--
	}
	x.cost -= int(path.cost)
	for v, a := path.end, x.up[path.end]; v != path.low; {
		v = x.arcs[a].tail
		a, x.up[v] = x.up[v], x.arcs[a].twin
	}
}

// ancestor returns the lowest common ancestor of two vertices of the tree, or none
// if it is too far up.
func (x *exchanger) ancestor(u, v int32) int32 {
	x.climbed.clear()
	x.climbed.add(u)
	x.climbed.add(v)
	for step := range 2 * climbLimit {
		if x.up[u] != none {
			u = x.parent(u)
			if x.climbed.has(u) {
				x.w.spend(visitWork * step)
				return u
			}
			x.climbed.add(u)
		}
		u, v = v, u
	}
	x.w.spend(visitWork * climbLimit)
	return none
}
