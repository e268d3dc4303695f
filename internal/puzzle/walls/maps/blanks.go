package maps

import (
	"slices"
	"strings"
)

func (s *sheet) isBlank(c cell) bool { return s.nameOf(c) == blank || s.nameOf(c) == "\t" }

func (s *sheet) withoutBlanks(cells []cell) []cell {
	return slices.DeleteFunc(slices.Clone(cells), s.isBlank)
}

func (s *sheet) trimEnd(cells []cell) []cell {
	for len(cells) > 0 && s.isBlank(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// unpadded returns the rows less the blanks that a spreadsheet or an editor put after them, and
// counts a table's empty columns before them. Blanks that may be the floor are kept.
func (s *sheet) unpadded() (rows [][]cell, left int) {
	right, even, evenTrimmed := 0, true, true
	for _, row := range s.rows {
		rows = append(rows, s.trimEnd(row))
		right = max(right, len(s.trimEnd(row)))
		even, evenTrimmed = even && len(row) == len(s.rows[0]), evenTrimmed && len(s.trimEnd(row)) == len(rows[0])
	}
	for s.whole && left < right && !slices.ContainsFunc(rows, func(row []cell) bool { return left < len(row) && !s.isBlank(row[left]) }) {
		left++
	}
	gaps := slices.ContainsFunc(rows, func(row []cell) bool { return len(row) == 0 || slices.ContainsFunc(row[left:], s.isBlank) })
	values := s.withoutBlanks(slices.Concat(rows...))
	varied := slices.ContainsFunc(values, func(c cell) bool { return c.id != values[0].id })
	switch {
	case !s.drawn || !varied || s.Margin == marginCells || !s.whole && strings.Contains(s.Wall+s.Open+s.Solid, blank):
		return s.rows, 0
	case s.whole && gaps:
		for i, row := range s.rows {
			rows[i] = row[:min(len(row), right)]
		}
	case gaps || !s.whole && even && (!evenTrimmed || len(rows) == 1):
		return s.rows, 0
	}
	// Every spreadsheet pads its short rows, which is not worth a note.
	if left > 0 || (gaps || !s.whole) && !slices.EqualFunc(rows, s.rows, slices.Equal) {
		s.note("the blanks beside the rows are no cells; %s %s makes them cells", s.name("margin"), marginCells)
	}
	return rows, left
}
