package maps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// Edit returns the map's text with some cells made open and some made walls, besides those
// that FillBelow fills. They may come in any order, and one that is of its kind keeps its value.
func (m *Map) Edit(dig, fill []solver.Position) (string, error) {
	wanted := make([]byte, len(m.grid))
	for _, list := range []struct {
		field string
		cells []solver.Position
		kind  byte
	}{{"dig", dig, solver.Open}, {"fill", fill, solver.Wall}} {
		for i, at := range list.cells {
			fault := ""
			switch {
			case at.Row < 1 || int(at.Row) > len(m.Rows) || at.Col < 1 || int(at.Col) > m.width:
				fault = fmt.Sprintf("is not in this map of %d x %d", len(m.Rows), m.width)
			case m.grid[m.index(at)] == solver.Solid:
				fault = "is solid"
			case wanted[m.index(at)] != 0 && wanted[m.index(at)] != list.kind:
				fault = "is to be dug too"
			default:
				wanted[m.index(at)] = list.kind
				continue
			}
			return "", input.Errorf(input.OutOfRange, fmt.Sprintf("%s[%d]", list.field, i), "found row %d, column %d, which %s", at.Row, at.Col, fault)
		}
	}
	m.keepChanges(wanted)
	names := map[byte]string{solver.Open: m.floor, solver.Wall: m.wall}
	texts := map[byte]string{}
	for kind, name := range names {
		text, fits := m.textOf(name)
		if texts[kind] = text; !fits && slices.Contains(wanted, kind) {
			return "", input.Errorf(input.Missing, textField, "found no glyph for such a cell in the map or its legend")
		}
	}
	text := m.replace(wanted, texts)
	return text, m.readBack(text, wanted, names)
}

// keepChanges adds the filled pockets to the kinds that are wanted of the cells, and drops
// those that the file has already.
func (m *Map) keepChanges(wanted []byte) {
	for i, id := range m.ids {
		if id == outside {
			continue
		}
		if wanted[i] == 0 && m.kinds[id] == solver.Open && m.grid[i] != solver.Open {
			wanted[i] = solver.Wall
		} else if wanted[i] == m.kinds[id] {
			wanted[i] = 0
		}
	}
}

// replace returns the map's text with another text in each cell of which a kind is wanted.
func (m *Map) replace(wanted []byte, texts map[byte]string) string {
	s := m.sheet
	if !slices.ContainsFunc(wanted, func(kind byte) bool { return kind != 0 }) {
		return s.text
	}
	var out strings.Builder
	out.Grow(len(s.body))
	copied := int32(0)
	for i, kind := range wanted {
		if kind != 0 {
			c := s.rows[i/m.width][i%m.width]
			out.WriteString(s.body[copied:c.from])
			out.WriteString(texts[kind])
			copied = c.to
		}
	}
	out.WriteString(s.body[copied:])
	if s.seal != nil {
		return s.seal(out.String())
	}
	return out.String()
}

// readBack checks that a changed text is the same map but for the cells that were to change.
func (m *Map) readBack(text string, wanted []byte, names map[byte]string) error {
	before := m.sheet
	if text == before.text {
		return nil
	}
	after := newSheet(text, before.Options)
	after.separator, after.padding = before.separator, before.padding
	same := before.read(after) == nil && len(after.rows) == len(before.rows)
	// A reader may leave out the blanks at the end of a row.
	nameAt := func(s *sheet, row, col int) string {
		if col >= len(s.rows[row]) {
			return blank
		}
		return s.nameOf(s.rows[row][col])
	}
	for row := 0; same && row < len(before.rows); row++ {
		for col := range max(len(before.rows[row]), len(after.rows[row])) {
			want := nameAt(before, row, col)
			if col < m.width && wanted[row*m.width+col] != 0 {
				want = names[wanted[row*m.width+col]]
			}
			same = same && strings.TrimSpace(nameAt(after, row, col)) == strings.TrimSpace(want)
		}
	}
	if !same {
		return input.Errorf(input.Malformed, textField, "the changed file would not read back as the same map, so it is not given; try another %s", before.name("floor"))
	}
	return nil
}

// Mark draws the map with a mark on each dug cell, and also returns that mark. A file that
// does not show its map is drawn as Rows is.
func (m *Map) Mark(dug []solver.Position) (drawing, mark string) {
	if !m.sheet.drawn {
		cells := slices.Clone(m.grid)
		for _, at := range dug {
			cells[m.index(at)] = 'X'
		}
		return strings.Join(m.rowsOf(cells), "\n"), "X"
	}
	counts := m.count()
	marks := glyphsOf("X*+ox%&×")
	mark = marks[max(0, slices.IndexFunc(marks, func(mark string) bool { id, held := m.sheet.ids[mark]; return !held || counts[id] == 0 }))]
	wanted := make([]byte, len(m.grid))
	m.keepChanges(wanted)
	for _, at := range dug {
		wanted[m.index(at)] = solver.Open
	}
	wall, _ := m.textOf(m.wall)
	return m.replace(wanted, map[byte]string{solver.Open: mark, solver.Wall: wall}), mark
}
