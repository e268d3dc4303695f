package hwang

import (
	"iter"
	"math"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
)

// point is a cell's place, from 0, or the difference of two.
type point struct{ row, col int32 }

// heading is one of the four directions, clockwise from east.
type heading uint8

var unitSteps = [4]point{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}

func (h heading) right() heading { return (h + 1) % 4 }
func (h heading) back() heading  { return (h + 2) % 4 }
func (h heading) left() heading  { return (h + 3) % 4 }

func (p point) moved(h heading, steps int32) point {
	return point{p.row + steps*unitSteps[h].row, p.col + steps*unitSteps[h].col}
}

// plane answers in constant time what the tests ask about a grid.
type plane struct {
	*allowance
	graph.Bottlenecks
	rows, cols int32
	cells      []cell
	opened     []int32 // the open cells above and to the left of each corner between cells
}

type cell struct {
	rank  int32  // of a nearest region
	depth uint16 // the steps to that region: 0 for an open cell
	// For a wall, reach is the steps to the first open cell on each heading, or 0 if
	// there is none. For an open cell it is the longest leg that may arrive so.
	reach [4]uint16
}

// planeBytes is what a plane holds for each cell.
const planeBytes = 20

func newPlane(a *allowance, g Grid) *plane {
	p := &plane{
		allowance: a, Bottlenecks: graph.NewBottlenecks(g.Links), rows: int32(g.Rows), cols: int32(g.Cols),
		cells: make([]cell, len(g.Regions)), opened: make([]int32, (g.Rows+1)*(g.Cols+1)),
	}
	for row := 0; row < g.Rows && !a.spent(); row++ {
		a.spend(cellWork * g.Cols)
		above, below := p.opened[row*(g.Cols+1)+1:], p.opened[(row+1)*(g.Cols+1)+1:]
		inRow := int32(0)
		for col, region := range g.Regions[row*g.Cols:][:g.Cols] {
			c := cell{depth: math.MaxUint16 - 1}
			if region != 0 {
				c = cell{rank: p.Rank[region-1]}
				inRow++
			}
			p.cells[row*g.Cols+col], below[col] = c, above[col]+inRow
		}
	}
	p.spread(0, 1)
	p.spread(len(p.cells)-1, -1)
	for root, ahead := range p.runs() {
		p.measure(root, ahead)
	}
	return p
}

// spread passes each cell's nearest region on to the cells after it, in reading
// order or against it. A pass each way finds every distance.
func (p *plane) spread(at, step int) {
	take := func(c, from *cell) {
		if from.depth+1 < c.depth {
			c.rank, c.depth = from.rank, from.depth+1
		}
	}
	for row := int32(0); row < p.rows && !p.spent(); row++ {
		p.spend(cellWork * int(p.cols))
		for col := range p.cols {
			if col > 0 {
				take(&p.cells[at], &p.cells[at-step])
			}
			if row > 0 {
				take(&p.cells[at], &p.cells[at-step*int(p.cols)])
			}
			at += step
		}
	}
}

func (p *plane) index(q point) int32 { return q.row*p.cols + q.col }
func (p *plane) at(q point) *cell    { return &p.cells[p.index(q)] }

func (p *plane) isWall(q point) bool {
	return uint32(q.row) < uint32(p.rows) && uint32(q.col) < uint32(p.cols) && p.at(q).depth > 0
}

// runs returns each open cell with each heading on which it has a wall, until the
// allowance is spent.
func (p *plane) runs() iter.Seq2[point, heading] {
	return func(yield func(point, heading) bool) {
		for row := range p.rows {
			p.spend(cellWork * int(p.cols))
			for col := range p.cols {
				root := point{row, col}
				if p.at(root).depth > 0 {
					continue
				}
				for h := range heading(len(unitSteps)) {
					if p.spent() || p.isWall(root.moved(h, 1)) && !yield(root, h) {
						return
					}
				}
			}
		}
	}
}

// measure fills in the reach back to root of the walls ahead of it, and finds how
// long a leg to root may be.
//
// A leg loses to a region that is nearer to its far end, if the bottleneck distance between the
// two regions is no more than the leg. Take the leg out. If the other region is in
// root's part, the path from it to the far end is shorter. If not, a link joins the
// parts for no more, and makes one more FST.
func (p *plane) measure(root point, ahead heading) {
	own, back := p.at(root), ahead.back()
	length := int32(1)
	for q := root.moved(ahead, 1); p.isWall(q); q = q.moved(ahead, 1) {
		c := p.at(q)
		c.reach[back] = uint16(length)
		if int32(own.reach[back]) == length-1 && p.clearBeside(root, ahead, length) &&
			(int32(c.depth) >= length || p.Bottleneck(c.rank, own.rank) > length) {
			own.reach[back]++
		}
		length++
	}
	p.spend(cellWork * int(length))
}

// leg returns the length of the leg from a wall on a heading, and the rank of the
// region that it meets. The length is 0 if no FST may have that leg.
func (p *plane) leg(from point, h heading) (length, rank int32) {
	length = int32(p.at(from).reach[h])
	end := p.at(from.moved(h, length))
	if length > int32(end.reach[h]) {
		return 0, 0
	}
	return length, end.rank
}

// clearBeside is the empty diamond test of a straight stretch without a fork. An
// open cell that is nearer to both its ends than they are to each other could
// replace it, whichever part that cell is in.
func (p *plane) clearBeside(from point, h heading, length int32) bool {
	return int32(p.at(from.moved(h, length/2)).depth) >= length/2
}

// openIn counts the open cells of the rectangle with two opposite corners.
func (p *plane) openIn(a, b point) int32 {
	top, bottom := min(a.row, b.row)*(p.cols+1), (max(a.row, b.row)+1)*(p.cols+1)
	left, right := min(a.col, b.col), max(a.col, b.col)+1
	return p.opened[bottom+right] - p.opened[bottom+left] - p.opened[top+right] + p.opened[top+left]
}

// clearBetween is the empty rectangle test of two stretches that leave a fork at a
// right angle. It looks at the cells that lie at most so far along each. An open
// cell there could be joined to one stretch in place of the other, or, if it hangs
// from the fork's third edge, to both in place of that edge.
func (p *plane) clearBetween(fork point, h heading, along int32, side heading, out int32) bool {
	return along < 1 || out < 1 || p.openIn(fork.moved(h, 1).moved(side, 1), fork.moved(h, along).moved(side, out)) == 0
}
