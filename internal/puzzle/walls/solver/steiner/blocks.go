package steiner

// A cut vertex with terminals on both sides is in every tree, and then the sides
// are problems of their own. A side without a terminal is in no optimal tree.

// block is a part of a reduced problem that no single vertex cuts.
type block struct {
	*graph
	source []int32 // each vertex's number in the problem that was reduced
	via    []int32 // each arc's trail, or nil if none has one
	trails trails
}

// bytes returns what a block holds, with a tree of it.
func (b *block) bytes() int {
	const ownBytes, vertexBytes = 256, 8 // its source, and a lifted tree
	return ownBytes + graphBytes(int(b.size()), len(b.arcs)/2) + vertexBytes*int(b.size()) + indexBytes*len(b.via)
}

// lift returns the vertices of the source problem that a tree of b stands for,
// besides those that are terminals in b.
func (b *block) lift(w *worker, t tree) []int32 {
	vertices := make([]int32, 0, t.cost)
	for _, a := range t.arcs {
		w.spend(editWork)
		if v := b.near(a); !b.terminal[v] {
			vertices = append(vertices, b.source[v])
		}
		if b.via != nil {
			vertices = b.trails.expand(vertices, b.via[a])
		}
	}
	return vertices
}

// split divides the draft into its blocks, or reports that no tree exists.
func (d *draft) split() (blocks []*block, connected bool) {
	members, connected := d.findBlocks()
	if !connected {
		return nil, false
	}
	for _, vertices := range members {
		blocks = append(blocks, d.extract(vertices))
	}
	return blocks, true
}

// findBlocks returns the vertices of each block that a tree needs, and makes
// terminals of the cut vertices between them. It is Hopcroft and Tarjan's
// depth-first search, from a terminal. The last vertex of a block is the one by
// which the search entered it.
func (d *draft) findBlocks() (blocks [][]int32, connected bool) {
	root, terminals := int32(none), 0
	for v, is := range d.terminal {
		if is {
			root = int32(v)
			terminals++
		}
	}
	type frame struct {
		vertex, next int32
		low          int32 // the earliest visit that the subtree has an edge to
		needed       bool  // the subtree has a terminal
	}
	visit := make([]int32, d.size())
	path := make([]frame, 0, d.size())
	open := make([]int32, 0, d.size()) // visited, and in no block yet
	clock := int32(0)
	enter := func(v int32) {
		clock++
		visit[v] = clock
		path = append(path, frame{vertex: v, next: d.first[v], low: clock, needed: d.terminal[v]})
		open = append(open, v)
		if d.terminal[v] {
			terminals--
		}
	}
	enter(root)
	for {
		d.w.spend(editWork)
		top := &path[len(path)-1]
		if top.next != none {
			h := d.halves[top.next]
			top.next = h.next
			switch {
			case h.cost == 0:
			case visit[h.far] == 0:
				enter(h.far)
			default:
				top.low = min(top.low, visit[h.far])
			}
			continue
		}
		path = path[:len(path)-1]
		if len(path) == 0 {
			return blocks, terminals == 0
		}
		parent := &path[len(path)-1]
		parent.low, parent.needed = min(parent.low, top.low), parent.needed || top.needed
		if top.low < visit[parent.vertex] {
			continue
		}
		start := len(open) - 1
		for open[start] != top.vertex {
			start--
		}
		if top.needed {
			d.require(parent.vertex)
			blocks = append(blocks, append(open[start:len(open):len(open)], parent.vertex))
		}
		open = open[:start]
	}
}

// extract builds the block of the given vertices.
func (d *draft) extract(vertices []int32) *block {
	// The last vertex may be in many blocks, so its list is never read. The rest
	// keep their order, which keeps neighbours near each other in memory.
	last := int32(len(vertices) - 1)
	d.seen.clear()
	for _, v := range vertices[:last] {
		d.seen.add(v)
	}
	d.seen.sort(vertices[:last])
	d.seen.add(vertices[last])
	terminal := make([]bool, len(vertices))
	for i, v := range vertices {
		d.w.spend(visitWork)
		d.note[v], terminal[i] = int32(i), d.terminal[v]
	}
	g, via := newTaggedGraph(d.w, terminal, func(yield func(edge) bool) {
		for i, v := range vertices[:last] {
			for h, end := range d.at(v) {
				e := edge{u: int32(i), v: d.note[end.far], cost: end.cost, via: d.via[h]}
				if d.seen.has(end.far) && e.u < e.v && !yield(e) {
					return
				}
			}
		}
	})
	return &block{graph: g, source: vertices, via: via, trails: d.trails}
}
