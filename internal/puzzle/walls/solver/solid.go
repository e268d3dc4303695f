package solver

import (
	"bytes"
	"fmt"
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
	if !g.hasSolid || bytes.IndexByte(g.cells, Open) < 0 {
		return g
	}
	at := g.openBox()
	box := &Grid{rows: at.rows(), cols: at.cols(), moves: g.moves, origin: Position{int32(at.top), int32(at.left)}}
	box.cells = make([]byte, 0, box.rows*box.cols)
	for row := at.top; row < at.bottom; row++ {
		cells := g.cells[row*g.cols:][at.left:at.right]
		if bytes.IndexByte(cells, Solid) >= 0 {
			return g
		}
		box.cells = append(box.cells, cells...)
	}
	return box
}

// rectangle is some cells of a grid, counted from 0. It ends before bottom and right.
type rectangle struct{ top, left, bottom, right int }

func (r rectangle) rows() int { return r.bottom - r.top }
func (r rectangle) cols() int { return r.right - r.left }

// openBox returns the least rectangle that holds the open cells, of which there must be one.
func (g *Grid) openBox() rectangle {
	box := rectangle{top: g.rows, left: g.cols}
	for row := range g.rows {
		cells := g.cells[row*g.cols:][:g.cols]
		if first := bytes.IndexByte(cells, Open); first >= 0 {
			box = rectangle{min(box.top, row), min(box.left, first), row + 1, max(box.right, bytes.LastIndexByte(cells, Open)+1)}
		}
	}
	return box
}
