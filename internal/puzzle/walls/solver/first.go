package solver

import (
	"math"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/search"
)

// The first answer takes linear time. All regions grow outward together, a layer
// of walls at a time, and two that meet are linked unless they are joined
// already. Links appear shortest first, so they form a minimum spanning tree of
// the distances between regions (Mehlhorn's construction).

// growth is the state of that process. Its cells have a border, so that every
// cell of the grid has all its neighbours. Solid cells are part of that border.
type growth struct {
	meter   *search.Meter
	stopped bool
	steps   []int32 // from a cell to its neighbours
	owner   []int32 // the region that reached each cell first, 0 if none has, or border
	depth   []int32 // the walls between a cell and its owner, itself included
	broken  container.Set
	groups  container.UnionFind // of regions
	apart   int                 // links still needed
	links   []graph.Link
}

const border = -1

// mostJoined is the most regions that one wall touches. That holds with steps through
// corners too: any two of its eight neighbours that follow each other are neighbours.
const mostJoined = 4

// The work of looking at a cell's neighbours, and of finding their groups too.
const (
	cellWork = 8
	joinWork = 16
)

func (w *growth) spend(work int) { w.stopped = w.meter.Spend(work) }

// spanningTree is a minimum spanning tree of the distances between regions.
type spanningTree struct {
	links  []graph.Link  // shortest first, between regions that are numbered from 0
	breaks container.Set // the walls along them
}

// firstAnswer returns breaks that connect the count regions of a grid, and a lower
// bound. It falls back on the comb if there is no tree, or if that is better.
func firstAnswer(g *Grid, count int, tree *spanningTree) (breaks container.Set, bound int) {
	if count < 2 {
		return nil, 0
	}
	if bound = countingBound(count); !g.hasSolid {
		breaks = comb(g)
	}
	if tree == nil {
		return breaks, bound
	}
	if g.hasSolid || tree.breaks.Len() <= breaks.Len() {
		breaks = tree.breaks
	}
	length := 0
	for _, link := range tree.links {
		length += int(link.Length)
	}
	return breaks, max(bound, tourBound(count, length))
}

// spanRegions returns the tree of the count regions of ids. It returns nil if there
// is nothing to join, or if the meter stops it.
func spanRegions(meter *search.Meter, g *Grid, ids []int32, count int) *spanningTree {
	if count < 2 || meter.Stopped() {
		return nil
	}
	stride := g.cols + 1
	size := (g.rows+2)*stride + 1
	steps := []int32{-int32(stride), -1, 1, int32(stride)}
	if g.moves == SidesAndCorners {
		steps = append(steps, -int32(stride)-1, -int32(stride)+1, int32(stride)-1, int32(stride)+1)
	}
	w := growth{
		meter:  meter,
		steps:  steps,
		owner:  slices.Repeat([]int32{border}, size),
		depth:  make([]int32, size),
		broken: container.NewSet(size),
		groups: container.NewUnionFind(int32(count + 1)),
		apart:  count - 1,
		links:  make([]graph.Link, 0, count-1),
	}
	for row := range g.rows {
		copy(w.owner[(row+1)*stride+1:], ids[row*g.cols:][:g.cols])
	}
	for cell := 0; g.hasSolid && cell < len(g.cells); cell++ {
		if g.cells[cell] == Solid {
			w.owner[cell+cell/g.cols+stride+1] = border
		}
	}
	w.grow(w.firstLayer())
	if w.apart > 0 {
		return nil
	}
	breaks := container.NewSet(len(ids))
	for cell := range w.broken.All() {
		breaks.Add(cell - int32(stride) - cell/int32(stride)) // less the border so far
	}
	return &spanningTree{links: w.links, breaks: breaks}
}

// countingBound holds because a break joins at most four regions into one.
func countingBound(regions int) int { return (regions + 1) / 3 }

// tourBound turns the length of the spanning tree into a bound. An answer with b
// breaks is a tree of b+regions-1 steps. A walk around it takes each step twice
// and falls into one leg for each region. Without its longest leg the walk still
// spans the regions, so it is no shorter than their minimum spanning tree.
func tourBound(regions, length int) int {
	legs := int64(regions - 1)
	steps := (int64(length)*int64(regions) + 2*legs - 1) / (2 * legs)
	return int(steps - legs)
}

// firstLayer gives an owner to each wall beside a region, and returns those
// walls. It breaks the ones that join regions, first where they join three or four.
func (w *growth) firstLayer() []int32 {
	layer := make([]int32, 0, len(w.owner))
	var shared []int32
	for cell := int32(0); int(cell) < len(w.owner) && !w.stopped; cell++ {
		w.spend(cellWork)
		if w.owner[cell] != 0 {
			continue
		}
		// Of the regions that touch the wall; 0 wraps around and is never the least.
		least, owner := uint32(math.MaxUint32), int32(0)
		for _, step := range w.steps {
			region := max(w.owner[cell+step], 0) * (1 - w.depth[cell+step])
			least, owner = min(least, uint32(region-1)), max(owner, region)
		}
		if owner == 0 {
			continue
		}
		w.owner[cell], w.depth[cell] = owner, 1
		layer = append(layer, cell)
		if int32(least+1) == owner {
			continue
		}
		groups := w.breakIfJoins(cell, 3)
		if groups == 2 {
			shared = append(shared, cell)
		}
	}
	for _, cell := range shared {
		if w.stopped {
			break
		}
		w.spend(joinWork)
		w.breakIfJoins(cell, 2)
	}
	return layer
}

// breakIfJoins returns how many groups of regions touch a wall, and breaks it if
// they are enough.
func (w *growth) breakIfJoins(cell int32, enough int) int {
	groups := make([]int32, 0, mostJoined)
	for _, step := range w.steps {
		if owner := w.owner[cell+step]; owner > 0 && w.depth[cell+step] == 0 {
			if group := w.groups.Find(owner); !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}
	if len(groups) >= enough {
		w.broken.Add(cell)
		for _, group := range groups[1:] {
			w.join(groups[0], group, 2)
		}
	}
	return len(groups)
}

// grow carries on from the first layer until all regions are joined, no wall is left
// to reach, or the meter stops it.
func (w *growth) grow(queue []int32) {
	var longer [][2]int32 // links into the next layer, which wait for those within this one
	for done := 0; done < len(queue) && w.apart > 0 && !w.meter.Stopped(); {
		layer := queue[done:]
		done = len(queue)
		for _, cell := range layer {
			owner, depth := w.owner[cell], w.depth[cell]
			for _, step := range w.steps {
				next := cell + step
				switch other := w.owner[next]; {
				case other == 0:
					w.owner[next], w.depth[next] = owner, depth+1
					queue = append(queue, next)
				case other == owner || w.depth[next] < depth:
				case w.depth[next] > depth:
					longer = append(longer, [2]int32{cell, next})
				case step > 0:
					w.link(cell, next)
				}
			}
			w.spend(cellWork)
			if w.apart == 0 || w.stopped {
				return
			}
		}
		for _, pair := range longer {
			if w.stopped {
				return
			}
			w.spend(cellWork)
			w.link(pair[0], pair[1])
		}
		longer = longer[:0]
	}
}

// link joins the owners of two neighbouring walls, unless they are joined already.
func (w *growth) link(a, b int32) {
	if w.groups.Find(w.owner[a]) != w.groups.Find(w.owner[b]) {
		w.join(w.owner[a], w.owner[b], w.depth[a]+w.depth[b]+1)
		w.digHome(a)
		w.digHome(b)
	}
}

// join records a link of so many steps between the groups of two regions.
func (w *growth) join(a, b, length int32) {
	w.groups.Unite(a, b)
	w.links = append(w.links, graph.Link{A: a - 1, B: b - 1, Length: length})
	w.apart--
}

// digHome breaks a shortest path from a wall to its owner.
func (w *growth) digHome(cell int32) {
	for w.depth[cell] > 0 && !w.broken.Has(cell) {
		w.broken.Add(cell)
		for _, step := range w.steps {
			if next := cell + step; w.owner[next] == w.owner[cell] && w.depth[next] < w.depth[cell] {
				cell = next
				break
			}
		}
	}
}
