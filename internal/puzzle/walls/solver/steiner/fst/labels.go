package fst

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// labels holds the labels of all subsets. A subset's labels cover a patch of the graph,
// so they are stored by the page: a few vertices that lie close together, each in one
// slot. Whatever concerns two subsets is then worked out once for a page, not for each
// vertex, and a label takes a few bytes.
type labels struct {
	w      *work.Worker
	slot   []int32  // of each vertex; a terminal has its rank's complement, which is negative
	vertex []int32  // in each slot
	tiles  [][]tile // by page
}

const pageSize = 16

// tile is the labels of one subset on one page.
type tile struct {
	subset int32
	live   uint16 // a bit for each slot that has one
	cost   [pageSize]uint16
}

// tileRef is where a tile is.
type tileRef struct{ page, index int32 }

// newLabels fills each page by a breadth-first search. It is given the terminals' ranks.
func newLabels(w *work.Worker, g *graph.Graph, ranks []int32) labels {
	const vertexBytes = 11 // two lists, and a share of what a page has
	w.Claim(vertexBytes * int(g.Size()))
	l := labels{w: w, slot: container.Filled(g.Size(), int32(graph.Unreached)), vertex: make([]int32, 0, g.Size())}
	for i, t := range g.Terminals {
		l.slot[t] = ^ranks[i]
	}
	place := func(v int32) {
		l.slot[v], l.vertex = int32(len(l.vertex)), append(l.vertex, v)
	}
	for seed := range g.Size() {
		w.Spend(work.Scan)
		if l.slot[seed] != graph.Unreached || g.Degree(seed) == 0 {
			continue
		}
		place(seed)
		for next := len(l.vertex) - 1; next < len(l.vertex) && len(l.vertex)%pageSize != 0; next++ {
			w.Spend(work.Visit * g.Degree(l.vertex[next]))
			for _, a := range g.At(l.vertex[next]) {
				if l.slot[a.Tail] == graph.Unreached && len(l.vertex)%pageSize != 0 {
					place(a.Tail)
				}
			}
		}
	}
	l.tiles = make([][]tile, (len(l.vertex)+pageSize-1)/pageSize)
	return l
}

func (l *labels) tile(at tileRef) *tile { return &l.tiles[at.page][at.index] }

// reserve makes room in a subset for so many tiles.
func (l *labels) reserve(s *subset, tiles int) {
	const refBytes = 8
	l.w.Claim(refBytes * tiles)
	s.tiles = make([]tileRef, 0, tiles)
}

// add gives a subset a tile, on a later page than its others.
func (l *labels) add(s *subset, page int32, t tile) {
	const tileBytes = 40
	list := l.tiles[page]
	l.w.Spend(pageSize)
	if len(list) == cap(list) {
		more := 2 + len(list)/4 // memory is what limits a run, so that is little
		l.w.Claim(tileBytes * more)
		list = append(make([]tile, 0, len(list)+more), list...)
	}
	s.tiles, l.tiles[page] = append(s.tiles, tileRef{page, int32(len(list))}), append(list, t)
}

// cost returns that of a subset's label at a vertex, or unreached if it has none there.
// A lone terminal has one at itself.
func (l *labels) cost(s *subset, v int32) int32 {
	if v == s.terminal {
		return 0
	}
	slot := l.slot[v]
	i, found := slices.BinarySearchFunc(s.tiles, slot/pageSize, func(at tileRef, page int32) int { return cmp.Compare(at.page, page) })
	if slot < 0 || !found || l.tile(s.tiles[i]).live>>(slot%pageSize)&1 == 0 {
		return graph.Unreached
	}
	return int32(l.tile(s.tiles[i]).cost[slot%pageSize])
}

// vertices returns those at which a subset has labels.
func (l *labels) vertices(s *subset) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, at := range s.tiles {
			for i := range members(l.tile(at).live) {
				if !yield(l.vertex[at.page*pageSize+i]) {
					return
				}
			}
		}
	}
}

// members returns the slots of a page that a mask has.
func members(mask uint16) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for ; mask != 0; mask &= mask - 1 {
			if !yield(int32(bits.TrailingZeros16(mask)) % pageSize) {
				return
			}
		}
	}
}

// common returns the tiles that two subsets have on the same pages.
func common(x, y []tileRef) iter.Seq2[tileRef, tileRef] {
	return func(yield func(x, y tileRef) bool) {
		for len(x) > 0 && len(y) > 0 {
			if x[0].page < y[0].page {
				x = x[1:]
				continue
			}
			if x[0].page == y[0].page && !yield(x[0], y[0]) {
				return
			}
			y = y[1:]
		}
	}
}
