package steiner

// voronoi is the terminals' Voronoi diagram: a shortest path from every vertex to its
// nearest terminal. It also has the bridges between those paths that make a minimum
// spanning tree of the terminals, as in Mehlhorn's construction.
type voronoi struct {
	terminals []int32
	base      []int32 // each vertex's nearest terminal, or none
	distance  []int32 // to that terminal
	onTree    []bool  // for each arc: it lies on a path of the spanning tree
	links     []Link  // shortest first: one fewer than the terminals, if they are connected

	// Kruskal's forest. Paths are not compressed, so the length at which two terminals
	// were joined can be read back. It and the links know a terminal by its index.
	index  []int32 // of each vertex that is a terminal
	parent []int32
	joined []int32 // the length at which a terminal got its parent
}

func newVoronoi(w *worker, g *graph) *voronoi {
	const vertexBytes, terminalBytes = 12, 20
	const queueBytes = 12 // for each vertex: the way home, and the two queues
	w.claim(vertexBytes*int(g.size()) + terminalBytes*len(g.terminals) + len(g.arcs))
	defer w.release(w.held)
	w.claim(queueBytes * int(g.size()))
	count := int32(len(g.terminals))
	d := &voronoi{
		terminals: g.terminals,
		base:      filled(g.size(), int32(none)),
		distance:  filled(g.size(), int32(unreached)),
		onTree:    make([]bool, len(g.arcs)),
		links:     make([]Link, 0, count),
		index:     make([]int32, g.size()),
		parent:    filled(count, int32(-1)),
		joined:    filled(count, int32(unreached)),
	}
	d.span(w, g, d.divide(w, g))
	return d
}

// divide gives each vertex to its nearest terminal, and returns the arc by which
// it gets there.
func (d *voronoi) divide(w *worker, g *graph) (home []int32) {
	home = filled(g.size(), int32(none))
	var levels buckets[int32]
	for i, t := range g.terminals {
		d.base[t], d.distance[t], d.index[t] = t, 0, int32(i)
		levels.add(0, t)
	}
	for distance, v := range levels.drain() {
		if distance > d.distance[v] {
			continue
		}
		w.spend(visitWork * (1 + g.degree(v)))
		for _, a := range g.at(v) {
			if next := distance + a.cost; next < d.distance[a.tail] {
				d.base[a.tail], d.distance[a.tail], home[a.tail] = d.base[v], next, a.twin
				levels.add(next, a.tail)
			}
		}
	}
	return home
}

// span runs Kruskal's algorithm over the edges between two terminals' vertices.
// Among equals it takes last the edges that join two terminals directly. Those are
// of no other use, so the tests delete them, and the problem tends to fall apart.
func (d *voronoi) span(w *worker, g *graph, home []int32) {
	var bridges buckets[int32]
	for u := range g.size() {
		w.spend(scanWork * (1 + g.degree(u)))
		for i, a := range g.at(u) {
			if v := a.tail; u < v && d.base[u] != d.base[v] {
				key := 2 * (d.distance[u] + a.cost + d.distance[v])
				if g.terminal[u] && g.terminal[v] {
					key++
				}
				bridges.add(key, i)
			}
		}
	}
	for key, a := range bridges.drain() {
		w.spend(mapWork)
		ends := [2]int32{g.head(a), g.arcs[a].tail}
		s, t := d.root(d.index[d.base[ends[0]]]), d.root(d.index[d.base[ends[1]]])
		if s == t {
			continue
		}
		d.unite(s, t, key/2)
		d.onTree[a], d.onTree[g.arcs[a].twin] = true, true
		for _, v := range ends {
			for step := home[v]; step != none && !d.onTree[step]; step = home[g.arcs[step].tail] {
				d.onTree[step], d.onTree[g.arcs[step].twin] = true, true
			}
		}
	}
}

// root returns the root of a terminal's set. A root's parent is minus the size of its set.
func (d *voronoi) root(t int32) int32 {
	for d.parent[t] >= 0 {
		t = d.parent[t]
	}
	return t
}

// unite joins the sets of two roots by a link.
func (d *voronoi) unite(s, t, length int32) {
	if d.parent[s] > d.parent[t] {
		s, t = t, s
	}
	d.links = append(d.links, Link{s, t, length})
	d.parent[s] += d.parent[t]
	d.parent[t], d.joined[t] = s, length
}

// longestLink returns the length of the spanning tree's longest link, or 0 if it has none.
func (d *voronoi) longestLink() int32 {
	if len(d.links) == 0 {
		return 0
	}
	return d.links[len(d.links)-1].Length
}

// bottleneck returns the longest link on the spanning tree's path between two
// terminals, or unreached if there is no path.
func (d *voronoi) bottleneck(s, t int32) int32 {
	longest := int32(0)
	for s, t = d.index[s], d.index[t]; s != t; {
		if d.joined[s] > d.joined[t] {
			s, t = t, s
		}
		longest = d.joined[s]
		if longest == unreached {
			break
		}
		s = d.parent[s]
	}
	return longest
}
