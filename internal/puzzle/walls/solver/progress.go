package solver

import (
	"context"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/search"
)

// standing is the best answer and bound at one moment. A copy never changes.
type standing struct {
	grid      *Grid
	maxBreaks int
	breaks    container.Set
	cells     []int32 // of the members of breaks, or nil if those are cells
	count     int
	bound     int
}

// broken returns the cells that are broken.
func (s standing) broken() container.Set {
	cells := container.NewSet(len(s.grid.cells))
	for member := range s.breaks.All() {
		if s.cells != nil {
			member = s.cells[member]
		}
		cells.Add(member)
	}
	return cells
}

func (s standing) result() (Result, error) {
	breaks := make([]Position, 0, s.count)
	cols := int32(s.grid.cols)
	for cell := range s.broken().All() {
		breaks = append(breaks, Position{Row: cell/cols + 1, Col: cell%cols + 1})
	}
	return s.grid.verdict(breaks, s.bound, s.maxBreaks)
}

// progress keeps the best of what the engines report, and stops them once there
// is nothing more to learn.
type progress struct {
	standing
	vertexCells []int32 // the cell of each of the engine's vertices
	feed        *search.Feed[Result]
	stop        context.CancelFunc
}

// Answer implements steiner.Reporter.
func (p *progress) Answer(vertices container.Set) { p.take(vertices, p.vertexCells) }

// take keeps a copy of an answer, if it is the best so far.
func (p *progress) take(breaks container.Set, cells []int32) {
	if count := breaks.Len(); count < p.count {
		p.breaks, p.cells, p.count = slices.Clone(breaks), cells, count
		p.publish()
	}
}

// Bound implements steiner.Reporter.
func (p *progress) Bound(bound int) {
	if bound > p.bound {
		p.bound = bound
		p.publish()
	}
}

func (p *progress) publish() {
	snapshot := p.standing
	p.feed.Offer(snapshot.result)
	if p.bound >= p.count || p.bound > p.maxBreaks {
		p.stop()
	}
}
