package steiner

// backbone is the terminals' Voronoi diagram: a shortest path from every vertex to its
// nearest terminal. It also has the bridges between those paths that make a minimum
// spanning tree of the terminals, as in Mehlhorn's construction.
type backbone struct {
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

func newBackbone(w *worker, g *graph) *backbone {
	const vertexBytes, terminalBytes = 12, 20
	const queueBytes = 12 // for each vertex: the way home, and the two queues
	w.claim(vertexBytes*int(g.size()) + terminalBytes*len(g.terminals) + len(g.arcs))
	defer w.release(w.held)
	w.claim(queueBytes * int(g.size()))
	count := int32(len(g.terminals))
	b := &backbone{
		terminals: g.terminals,
		base:      filled(g.size(), int32(none)),
		distance:  filled(g.size(), int32(unreached)),
		onTree:    make([]bool, len(g.arcs)),
		links:     make([]Link, 0, count),
		index:     make([]int32, g.size()),
		parent:    filled(count, int32(-1)),
		joined:    filled(count, int32(unreached)),
	}
	b.span(w, g, b.divide(w, g))
	return b
}

// divide gives each vertex to its nearest terminal, and returns the arc by which
// it gets there.
func (b *backbone) divide(w *worker, g *graph) (home []int32) {
	home = filled(g.size(), int32(none))
	var levels buckets[int32]
	for i, t := range g.terminals {
		b.base[t], b.distance[t], b.index[t] = t, 0, int32(i)
		levels.add(0, t)
	}
	for distance, v := range levels.drain() {
		if distance > b.distance[v] {
			continue
		}
		w.spend(visitWork * (1 + g.degree(v)))
		for _, a := range g.at(v) {
			if next := distance + a.cost; next < b.distance[a.far] {
				b.base[a.far], b.distance[a.far], home[a.far] = b.base[v], next, a.twin
				levels.add(next, a.far)
			}
		}
	}
	return home
}

// span runs Kruskal's algorithm over the edges between two terminals' vertices.
// Among equals it takes last the edges that join two terminals directly. Those are
// of no other use, so the tests delete them, and the problem tends to fall apart.
func (b *backbone) span(w *worker, g *graph, home []int32) {
	var bridges buckets[int32]
	for u := range g.size() {
		w.spend(scanWork * (1 + g.degree(u)))
		for i, a := range g.at(u) {
			if v := a.far; u < v && b.base[u] != b.base[v] {
				key := 2 * (b.distance[u] + a.cost + b.distance[v])
				if g.terminal[u] && g.terminal[v] {
					key++
				}
				bridges.add(key, i)
			}
		}
	}
	for key, a := range bridges.drain() {
		w.spend(mapWork)
		ends := [2]int32{g.near(a), g.arcs[a].far}
		s, t := b.root(b.index[b.base[ends[0]]]), b.root(b.index[b.base[ends[1]]])
		if s == t {
			continue
		}
		b.unite(s, t, key/2)
		b.onTree[a], b.onTree[g.arcs[a].twin] = true, true
		for _, v := range ends {
			for step := home[v]; step != none && !b.onTree[step]; step = home[g.arcs[step].far] {
				b.onTree[step], b.onTree[g.arcs[step].twin] = true, true
			}
		}
	}
}

// root returns the root of a terminal's set. A root's parent is minus the size of its set.
func (b *backbone) root(t int32) int32 {
	for b.parent[t] >= 0 {
		t = b.parent[t]
	}
	return t
}

// unite joins the sets of two roots by a link.
func (b *backbone) unite(s, t, length int32) {
	if b.parent[s] > b.parent[t] {
		s, t = t, s
	}
	b.links = append(b.links, Link{s, t, length})
	b.parent[s] += b.parent[t]
	b.parent[t], b.joined[t] = s, length
}

// longestLink returns the length of the spanning tree's longest link, or 0 if it has none.
func (b *backbone) longestLink() int32 {
	if len(b.links) == 0 {
		return 0
	}
	return b.links[len(b.links)-1].Length
}

// bottleneck returns the longest link on the spanning tree's path between two
// terminals, or unreached if there is no path.
func (b *backbone) bottleneck(s, t int32) int32 {
	longest := int32(0)
	for s, t = b.index[s], b.index[t]; s != t; {
		if b.joined[s] > b.joined[t] {
			s, t = t, s
		}
		longest = b.joined[s]
		if longest == unreached {
			break
		}
		s = b.parent[s]
	}
	return longest
}
