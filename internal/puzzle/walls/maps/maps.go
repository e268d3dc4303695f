// Package maps reads a map file for what it is, or refuses it, and writes the same file
// back with some cells changed.
//
// formats.go tells which format a file has. That format's reader fills a sheet, which is
// the cells' values and the places where they are written. The legend then says what each
// value stands for. Writing replaces those places alone, and reads the result back.
package maps

import (
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// Options says how a map is read. The zero value takes only # and . , or a format's own glyphs.
type Options struct {
	// Name is the file's name, if it has one. Format overrules it, and the file's first bytes.
	Name, Format string
	// Layer is the Tiled layer or the JSON key that holds the map.
	Layer string
	// Lines, such as "4-9", is the lines of a text that are the map's rows.
	Lines string
	// Margin says what the blanks that reach the edge are: "outside", "cells", or "" to tell by the map.
	Margin string
	// Wall, Open and Solid are the legend. Each lists glyphs, or values with commas between.
	Wall, Open, Solid string
	// Floor is what a dug cell becomes, or "" for the commonest open value.
	Floor string
	// KeepBorder makes the outermost walls solid.
	KeepBorder bool
	// Diagonal makes neighbours of cells that share only a corner.
	Diagonal bool
	// FillBelow turns the regions of fewer cells than this into wall.
	FillBelow int
	// AsFlags makes messages name these as a command line does, and not as a request does.
	AsFlags bool
}

// name returns an option's name as the user writes it.
func (o Options) name(field string) string {
	if o.AsFlags {
		return "--" + strings.ReplaceAll(field, "_", "-")
	}
	return field
}

// outside stands for the value of a cell that is no part of the map.
const outside = -1

// Map is a map that has been read.
type Map struct {
	// Rows is the grid as the typed calls take it: # for a wall, . for open, @ for solid.
	// The regions that FillBelow fills are walls here.
	Rows []string
	// Notes tell of anything that was skipped or decided.
	Notes []string
	// FilledCells and FilledRegions count what FillBelow fills.
	FilledCells, FilledRegions int

	sheet *sheet
	width int
	// ids holds each cell's value, and grid its kind as in Rows, both in reading order.
	ids  []int32
	grid []byte
	// kinds holds the kind of each value, and named that of each value in the legend.
	kinds []byte
	named map[string]byte
	// floor is what a dug cell becomes, and wall what a filled one does. Either may be "".
	floor, wall string
}

// Read reads a map, or returns an *input.Error.
func Read(text string, options Options) (*Map, error) {
	s, err := readSheet(text, options)
	if err != nil {
		return nil, err
	}
	m := &Map{sheet: s}
	for _, step := range []func() error{m.layOut, m.readLegend, m.findMargin, m.applyLegend, m.fillPockets} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if options.KeepBorder {
		m.keepBorder()
	}
	m.Rows, m.Notes = m.rowsOf(m.grid), s.notes
	return m, nil
}

// layOut puts the sheet's cells in rows of one width.
func (m *Map) layOut() error {
	s := m.sheet
	for _, row := range s.rows {
		m.width = max(m.width, len(row))
	}
	if err := checkSize(len(s.rows), m.width); err != nil {
		return err
	}
	m.ids = slices.Repeat([]int32{outside}, len(s.rows)*m.width)
	short, first := 0, 0
	for r, row := range slices.Backward(s.rows) {
		for c, cell := range row {
			m.ids[r*m.width+c] = cell.id
		}
		if len(row) < m.width {
			short, first = short+1, r+1
		}
	}
	if short > 0 {
		s.note("%d of the %d rows, the first being row %d, have fewer than %d cells; the missing cells are outside the map, and are neither dug nor walked on",
			short, len(s.rows), first, m.width)
	}
	return nil
}

func checkSize(rows, cols int) error {
	return input.Rename(solver.CheckSize(rows, cols), func(string) string { return textField })
}

// keepBorder makes solid the walls that touch the outside, at a side or a corner.
func (m *Map) keepBorder() {
	for i, kind := range m.grid {
		if kind != solver.Wall {
			continue
		}
		outermost := i < m.width || i >= len(m.grid)-m.width || i%m.width == 0 || i%m.width == m.width-1
		for near := i - m.width; !outermost && near <= i+m.width; near += m.width {
			outermost = slices.Contains(m.ids[near-1:near+2], outside)
		}
		if outermost {
			m.grid[i] = solver.Solid
		}
	}
}

func (m *Map) rowsOf(grid []byte) (rows []string) {
	for row := range slices.Chunk(grid, m.width) {
		rows = append(rows, string(row))
	}
	return rows
}

// offsetOf returns where a cell is written.
func (m *Map) offsetOf(i int) int { return int(m.sheet.rows[i/m.width][i%m.width].from) }

func (m *Map) index(at solver.Position) int { return int(at.Row-1)*m.width + int(at.Col-1) }
