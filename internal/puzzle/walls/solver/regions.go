package solver

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
)

// Regions returns the region of each cell, row by row, and how many there are.
// Any other cell has 0. Regions are numbered from 1, in the order of their first cells.
func (g *Grid) Regions() (ids []int32, count int) {
	ids = make([]int32, len(g.cells))
	runs := g.joinRuns(ids, &isOpen)
	// A run's parent is an earlier run, which has its region's number by now.
	for run := 1; run < len(runs); run++ {
		if parent := runs[run]; int(parent) == run {
			count++
			runs[run] = int32(count)
		} else {
			runs[run] = runs[parent]
		}
	}
	for i, run := range ids {
		ids[i] = runs[run]
	}
	return ids, count
}

// joinRuns numbers from 1 the horizontal runs of cells that can be crossed, and unites
// those that touch. It writes each cell's run to all.
func (g *Grid) joinRuns(all []int32, crossable *[256]bool) container.UnionFind {
	runs := make(container.UnionFind, 1, 1+g.rows*((g.cols+1)/2))
	reach := 0 // how far to either side a cell touches the row above
	if g.moves == SidesAndCorners {
		reach = 1
	}
	var above []int32
	for row := range g.rows {
		ids := all[row*g.cols:][:g.cols]
		var run, joined int32
		for col, cell := range g.cells[row*g.cols:][:g.cols] {
			if !crossable[cell] {
				ids[col], run = 0, 0
				continue
			}
			if run == 0 {
				run, joined = int32(len(runs)), 0
				runs = append(runs, run)
			}
			ids[col] = run
			for near := max(col-reach, 0); near < min(col+reach+1, len(above)); near++ {
				if above[near] != 0 && above[near] != joined {
					joined = above[near]
					runs.Unite(run, joined)
				}
			}
		}
		above = ids
	}
	return runs
}

var (
	isOpen     = [256]bool{Open: true}
	isNotSolid = [256]bool{Open: true, Wall: true}
)

// LeastBreaks returns a quick lower bound on the breaks.
func (g *Grid) LeastBreaks() int {
	_, count := g.Regions()
	return countingBound(count)
}
