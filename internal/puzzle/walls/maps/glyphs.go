package maps

import (
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
)

// readGlyphs reads a grid with one character to a cell.
func readGlyphs(s *sheet) error {
	lines, err := s.lines()
	if err != nil {
		return err
	}
	s.drawn, s.spell = true, spellGlyph
	for i := range lines {
		if err := s.addGlyphs(&lines[i]); err != nil {
			return err
		}
	}
	if lines, err = s.frame(lines); err != nil {
		return err
	}
	s.dropStrayBlanks(lines)
	for _, l := range lines {
		if tab := slices.IndexFunc(l.cells, func(c cell) bool { return s.nameOf(c) == "\t" }); tab >= 0 {
			return s.errorAt(int(l.cells[tab].from), input.Malformed, "found a tab, which may stand for any number of cells; use blanks, or put a tab between all the cells")
		}
		s.rows = append(s.rows, l.cells)
	}
	if s.Format == "" && s.isSokoban() {
		s.takeAsSokoban()
	}
	return nil
}

func (s *sheet) addGlyphs(l *line) (err error) {
	for p := range eachGlyph(l.text) {
		if l.cells, err = s.add(l.cells, l.offset+p.from, l.offset+p.to, p.name); err != nil {
			return err
		}
	}
	return nil
}

func spellGlyph(name string) string {
	if !isGlyph(name) || name == "\t" {
		return ""
	}
	return name
}

// dropStrayBlanks leaves out the blanks that an editor left after the rows, if the map has
// no others, does not need them to be a rectangle, and has a wall and a floor without them.
func (s *sheet) dropStrayBlanks(lines []line) {
	if s.Margin == marginCells || strings.Contains(s.Wall+s.Open+s.Solid, blank) || len(lines) < 2 {
		return
	}
	var trimmed [][]cell
	held, dropped, evenBefore, evenAfter := map[int32]bool{}, false, true, true
	for _, l := range lines {
		cells := s.trimEnd(l.cells)
		for _, c := range cells {
			held[c.id] = true
		}
		trimmed, dropped = append(trimmed, cells), dropped || len(cells) < len(l.cells)
		evenBefore, evenAfter = evenBefore && len(l.cells) == len(lines[0].cells), evenAfter && len(cells) == len(trimmed[0])
	}
	if id, ok := s.ids[blank]; !dropped || ok && held[id] || len(held) < 2 || evenBefore && !evenAfter {
		return
	}
	for i := range lines {
		lines[i].cells = trimmed[i]
	}
	s.note("the blanks after the rows are no cells, since the map has no others")
}

func (s *sheet) isBlank(c cell) bool { return s.nameOf(c) == blank || s.nameOf(c) == "\t" }

func (s *sheet) trimEnd(cells []cell) []cell {
	for len(cells) > 0 && s.isBlank(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	return cells
}
