package graph

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Voronoi is the terminals' Voronoi diagram: a shortest path from every vertex to its
// nearest terminal. It also has the bridges between those paths that make a minimum
// spanning tree of the terminals, as in Mehlhorn's construction.
type Voronoi struct {
	Terminals []int32
	Base      []int32 // each vertex's nearest terminal, or none
	Distance  []int32 // to that terminal
	OnTree    []bool  // for each arc: it lies on a path of the spanning tree
	Links     []Link  // shortest first: one fewer than the terminals, if they are connected

	// Kruskal's forest. Paths are not compressed, so the length at which two terminals
	// were joined can be read back. It and the links know a terminal by its index.
	index  []int32 // of each vertex that is a terminal
	parent []int32
	joined []int32 // the length at which a terminal got its parent
}

// NewVoronoi returns the diagram of a graph, in linear time.
func NewVoronoi(w *work.Worker, g *Graph) *Voronoi {
	const vertexBytes, terminalBytes = 12, 20
	const queueBytes = 12 // for each vertex: the way home, and the two queues
	w.Claim(vertexBytes*int(g.Size()) + terminalBytes*len(g.Terminals) + len(g.Arcs))
	defer w.Release(w.Held)
	w.Claim(queueBytes * int(g.Size()))
	count := int32(len(g.Terminals))
	d := &Voronoi{
		Terminals: g.Terminals,
		Base:      container.Filled(g.Size(), int32(None)),
		Distance:  container.Filled(g.Size(), int32(Unreached)),
		OnTree:    make([]bool, len(g.Arcs)),
		Links:     make([]Link, 0, count),
		index:     make([]int32, g.Size()),
		parent:    container.Filled(count, int32(-1)),
		joined:    container.Filled(count, int32(Unreached)),
	}
	d.span(w, g, d.divide(w, g))
	return d
}

// divide gives each vertex to its nearest terminal, and returns the arc by which
// it gets there.
func (d *Voronoi) divide(w *work.Worker, g *Graph) (home []int32) {
	home = container.Filled(g.Size(), int32(None))
	var levels container.Buckets[int32]
	for i, t := range g.Terminals {
		d.Base[t], d.Distance[t], d.index[t] = t, 0, int32(i)
		levels.Add(0, t)
	}
	for distance, v := range levels.Drain() {
		if distance > d.Distance[v] {
			continue
		}
		w.Spend(work.Visit * (1 + g.Degree(v)))
		for _, a := range g.At(v) {
			if next := distance + a.Cost; next < d.Distance[a.Tail] {
				d.Base[a.Tail], d.Distance[a.Tail], home[a.Tail] = d.Base[v], next, a.Twin
				levels.Add(next, a.Tail)
			}
		}
	}
	return home
}

// span runs Kruskal's algorithm over the edges between two terminals' vertices.
// Among equals it takes last the edges that join two terminals directly. Those are
// of no other use, so the tests delete them, and the problem tends to fall apart.
func (d *Voronoi) span(w *work.Worker, g *Graph, home []int32) {
	var bridges container.Buckets[int32]
	for u := range g.Size() {
		w.Spend(work.Scan * (1 + g.Degree(u)))
		for i, a := range g.At(u) {
			if v := a.Tail; u < v && d.Base[u] != d.Base[v] {
				key := 2 * (d.Distance[u] + a.Cost + d.Distance[v])
				if g.Terminal[u] && g.Terminal[v] {
					key++
				}
				bridges.Add(key, i)
			}
		}
	}
	for key, a := range bridges.Drain() {
		w.Spend(work.Map)
		ends := [2]int32{g.Head(a), g.Arcs[a].Tail}
		s, t := d.root(d.index[d.Base[ends[0]]]), d.root(d.index[d.Base[ends[1]]])
		if s == t {
			continue
		}
		d.unite(s, t, key/2)
		d.OnTree[a], d.OnTree[g.Arcs[a].Twin] = true, true
		for _, v := range ends {
			for step := home[v]; step != None && !d.OnTree[step]; step = home[g.Arcs[step].Tail] {
				d.OnTree[step], d.OnTree[g.Arcs[step].Twin] = true, true
			}
		}
	}
}

// root returns the root of a terminal's set. A root's parent is minus the size of its set.
func (d *Voronoi) root(t int32) int32 {
	for d.parent[t] >= 0 {
		t = d.parent[t]
	}
	return t
}

// unite joins the sets of two roots by a link.
func (d *Voronoi) unite(s, t, length int32) {
	if d.parent[s] > d.parent[t] {
		s, t = t, s
	}
	d.Links = append(d.Links, Link{s, t, length})
	d.parent[s] += d.parent[t]
	d.parent[t], d.joined[t] = s, length
}

// LongestLink returns the length of the spanning tree's longest link, or 0 if it has none.
func (d *Voronoi) LongestLink() int32 {
	if len(d.Links) == 0 {
		return 0
	}
	return d.Links[len(d.Links)-1].Length
}

// Bottleneck returns the longest link on the spanning tree's path between two
// terminals, or unreached if there is no path.
func (d *Voronoi) Bottleneck(s, t int32) int32 {
	longest := int32(0)
	for s, t = d.index[s], d.index[t]; s != t; {
		if d.joined[s] > d.joined[t] {
			s, t = t, s
		}
		longest = d.joined[s]
		if longest == Unreached {
			break
		}
		s = d.parent[s]
	}
	return longest
}
