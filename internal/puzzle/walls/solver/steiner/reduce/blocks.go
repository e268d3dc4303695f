package reduce

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// A cut vertex with terminals on both sides is in every tree, and then the sides
// are problems of their own. A side without a terminal is in no optimal tree.

// Block is a part of a reduced problem that no single vertex cuts.
type Block struct {
	*graph.Graph
	source    []int32 // each vertex's number in the problem that was reduced
	via       []int32 // each arc's rope, or nil if none has one
	ancestors graph.Ropes
}

// bytes returns what a block holds, with a tree of it.
func (b *Block) bytes() int {
	const ownBytes, vertexBytes = 256, 8 // its source, and a lifted tree
	return ownBytes + graph.Bytes(int(b.Size()), len(b.Arcs)/2) + vertexBytes*int(b.Size()) + work.IndexBytes*len(b.via)
}

// Lift returns the vertices of the source problem that a tree of b stands for,
// besides those that are terminals in b.
func (b *Block) Lift(w *work.Worker, t graph.Tree) []int32 {
	vertices := make([]int32, 0, t.Cost)
	for _, a := range t.Arcs {
		w.Spend(work.Edit)
		if v := b.Head(a); !b.Terminal[v] {
			vertices = append(vertices, b.source[v])
		}
		if b.via != nil {
			vertices = b.ancestors.Expand(vertices, b.via[a])
		}
	}
	return vertices
}

// Split divides the graph into its blocks, or reports that no tree exists.
func (r *Reducer) Split() (blocks []*Block, connected bool) {
	members, connected := r.findBlocks()
	if !connected {
		return nil, false
	}
	for _, vertices := range members {
		blocks = append(blocks, r.extract(vertices))
	}
	return blocks, true
}

// findBlocks returns the vertices of each block that a tree needs, and makes
// terminals of the cut vertices between them. It is Hopcroft and Tarjan's
// depth-first search, from a terminal. The last vertex of a block is the one by
// which the search entered it.
func (r *Reducer) findBlocks() (blocks [][]int32, connected bool) {
	root, terminals := int32(graph.None), 0
	for v, is := range r.terminal {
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
	visit := make([]int32, r.size())
	path := make([]frame, 0, r.size())
	open := make([]int32, 0, r.size()) // visited, and in no block yet
	clock := int32(0)
	enter := func(v int32) {
		clock++
		visit[v] = clock
		path = append(path, frame{vertex: v, next: r.first[v], low: clock, needed: r.terminal[v]})
		open = append(open, v)
		if r.terminal[v] {
			terminals--
		}
	}
	enter(root)
	for {
		r.w.Spend(work.Edit)
		top := &path[len(path)-1]
		if top.next != graph.None {
			h := r.halves[top.next]
			top.next = h.next
			switch {
			case h.cost == 0:
			case visit[h.to] == 0:
				enter(h.to)
			default:
				top.low = min(top.low, visit[h.to])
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
			r.Require(parent.vertex)
			blocks = append(blocks, append(open[start:len(open):len(open)], parent.vertex))
		}
		open = open[:start]
	}
}

// extract builds the block of the given vertices.
func (r *Reducer) extract(vertices []int32) *Block {
	// The last vertex may be in many blocks, so its list is never read. The rest
	// keep their order, which keeps neighbours near each other in memory.
	last := int32(len(vertices) - 1)
	r.seen.Clear()
	for _, v := range vertices[:last] {
		r.seen.Add(v)
	}
	r.seen.Sort(vertices[:last])
	r.seen.Add(vertices[last])
	terminal := make([]bool, len(vertices))
	for i, v := range vertices {
		r.w.Spend(work.Visit)
		r.note[v], terminal[i] = int32(i), r.terminal[v]
	}
	g, via := graph.NewTagged(r.w, terminal, func(yield func(graph.Edge) bool) {
		for i, v := range vertices[:last] {
			for h, end := range r.at(v) {
				e := graph.Edge{U: int32(i), V: r.note[end.to], Cost: end.cost, Via: r.via[h]}
				if r.seen.Has(end.to) && e.U < e.V && !yield(e) {
					return
				}
			}
		}
	})
	return &Block{Graph: g, source: vertices, via: via, ancestors: r.ancestors}
}
