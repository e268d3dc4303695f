package solver

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
)

// checkJoinable refuses a grid whose open cells would not be joined with every wall broken.
func (g *Grid) checkJoinable() error {
	const mostNamed = 4
	if !g.hasSolid {
		return nil
	}
	runOf := make([]int32, len(g.cells))
	runs := g.joinRuns(runOf, &isNotSolid)
	seen, parts := container.NewSet(len(runs)), 0
	var places []string
	for cell, kind := range g.cells {
		if kind != Open || seen.Has(runs.Find(runOf[cell])) {
			continue
		}
		seen.Add(runs.Find(runOf[cell]))
		if parts++; parts <= mostNamed {
			places = append(places, fmt.Sprintf("row %d, column %d", cell/g.cols+1, cell%g.cols+1))
		}
	}
	if parts < 2 {
		return nil
	}
	last := len(places) - 1
	return input.Errorf(input.NoAnswer, "rows", "solid cells cut the open ones into %d parts that no digging can join: %s and %s cannot reach each other",
		parts, strings.Join(places[:last], "; "), places[last])
}

// withoutSolid returns the box around the open cells if that holds no solid cell, as
// when only a border is solid, and otherwise g. Some best answer lies in the box, since
// moving each cell of an answer to the nearest one in the box keeps neighbours together.
func (g *Grid) withoutSolid() *Grid {
	first, last := bytes.IndexByte(g.cells, Open), bytes.LastIndexByte(g.cells, Open)
	if !g.hasSolid || first < 0 {
		return g
	}
	rows := slices.Collect(slices.Chunk(g.cells, g.cols))[first/g.cols : last/g.cols+1]
	left, right := g.cols, 0
	for _, row := range rows {
		if at := bytes.IndexByte(row, Open); at >= 0 {
			left, right = min(left, at), max(right, bytes.LastIndexByte(row, Open)+1)
		}
	}
	box := &Grid{rows: len(rows), cols: right - left, moves: g.moves, origin: Position{int32(first / g.cols), int32(left)}}
	box.cells = make([]byte, 0, box.rows*box.cols)
	for _, row := range rows {
		if bytes.IndexByte(row[left:right], Solid) >= 0 {
			return g
		}
		box.cells = append(box.cells, row[left:right]...)
	}
	return box
}
