// Package hwang finds the few steps of a grid that a best answer may need.
//
// It relies on the geometry of the plane: every wall may be broken, all at one cost,
// and steps go through shared sides only. Where any of that fails, so does this
// package, and package fst must list the same trees by slower means.
//
// Cut an answer at its regions and it falls into full Steiner trees (FSTs).
// Fix a best answer that has as many as possible. Each of
// its FSTs is a shortest rectilinear tree on the open cells at its leaves, and
// no tree as short on those cells touches another open cell, or it would fall apart
// there into more FSTs. Hwang's theorem says that such a tree can be redrawn,
// at the same length, as a straight trunk from one leaf with legs on alternate sides
// and one of three ends. A leg leaves the trunk at a fork, or Steiner point:
//
//	   o     o            o     o            o
//	   |     |            |     |            |
//	o--+--+--+--o      o--+--+--+--.      o--+--.
//	      |                  |     |            +--o
//	      o                  o     o            o
//	  straight              bent             forked
//
// So the search walks from each open cell along each line of walls, and carries the
// partial trees that pass some tests (trunk.go). Few do, so the cost is a small
// multiple of the cells. One cheapest FST for each set of regions is kept
// (harvest.go). Those and the regions' spanning tree, whose links serve for the
// FSTs of two regions, hold a best answer.
//
// GeoSteiner, by Warme, Winter and Zachariasen, lists such trees for points in the plane.
package hwang

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/search"
)

// Grid is a rectangle of walls and at least two regions.
type Grid struct {
	Rows, Cols int
	// Regions has the region of each cell, from 1, row by row. A wall has 0.
	Regions []int32
	// Links is a minimum spanning tree of the steps between regions, shortest link
	// first. It numbers the regions from 0.
	Links []graph.Link
}

// Steps is a set of steps between neighbouring cells. Each is known by the earlier
// of its two cells.
type Steps struct{ Across, Down container.Set }

// NewSteps returns an empty set for a grid of so many cells.
func NewSteps(cells int) Steps {
	return Steps{Across: container.NewSet(cells), Down: container.NewSet(cells)}
}

// Limits bounds a search. It gives up when it would pass one.
type Limits struct {
	// Bytes is the most memory that it may hold.
	Bytes int64
	// Work is the most that it may spend of a Meter's units.
	Work int64
}

// FSTs returns steps that, with any drawing of the grid's links, hold a best
// answer. It reports false if it gave up or the meter stopped it.
func FSTs(meter *search.Meter, g Grid, limits Limits) (steps Steps, complete bool) {
	a := &allowance{meter: meter, Limits: limits}
	a.Bytes -= int64(planeBytes*len(g.Regions) + graph.BottlenecksBytes(len(g.Links)+1))
	if a.spent() {
		return Steps{}, false
	}
	p := newPlane(a, g)
	t := trunk{plane: p, harvest: newHarvest(p)}
	whole := a.Limits
	for root, ahead := range p.runs() {
		t.walk(root, ahead)
		a.keepPace(whole, float64(root.row+1)/float64(g.Rows))
	}
	if a.spent() {
		return Steps{}, false
	}
	return t.harvest.steps()
}

// allowance is what is left of a search's limits. Once it is spent, every loop ends
// early, and a list that was not complete by then is not used.
type allowance struct {
	Limits
	meter   *search.Meter
	stopped bool
}

// The work of looking at one cell, and of testing one partial tree against one region.
const (
	cellWork = 2
	testWork = 8
)

func (a *allowance) spend(work int) {
	a.Work -= int64(work)
	a.stopped = a.meter.Spend(work)
}

// headStart is the share of its limits by which a search may run ahead of its progress.
const headStart = 1.0 / 8

// keepPace gives up early on a search that is set to pass the limits that it had, when
// it has come a share of the way.
func (a *allowance) keepPace(had Limits, share float64) {
	due := 1 - share - headStart
	if float64(a.Bytes) < due*float64(had.Bytes) || float64(a.Work) < due*float64(had.Work) {
		a.giveUp()
	}
}

func (a *allowance) giveUp()     { a.Work = -1 }
func (a *allowance) spent() bool { return a.stopped || a.Work < 0 || a.Bytes < 0 }
