package maps

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// maxNamed is the longest that a part of a legend may be.
const maxNamed = 16 << 10

type legendPart struct {
	field, text string
	kind        byte
}

func (o Options) legend() []legendPart {
	return []legendPart{{"wall", o.Wall, solver.Wall}, {"open", o.Open, solver.Open}, {"solid", o.Solid, solver.Solid}}
}

// split returns the values that a part of a legend names. Where cells hold numbers or words,
// so does the legend, and only glyphs that could be neither may be run together.
func (s *sheet) split(text string) (names []string) {
	if !s.whole {
		return glyphsOf(text)
	}
	for word := range strings.SplitSeq(text, ",") {
		name := wholeName(strings.TrimSpace(word))
		if _, held := s.ids[name]; !held && !isValue(name) && !isWordy(name, "") {
			names = append(names, glyphsOf(word)...)
		} else if word != "" {
			names = append(names, name)
		}
	}
	if _, held := s.ids[","]; held && s.namesSeparator(",") {
		names = append(names, ",")
	}
	return names
}

// mentioned returns the values that the legend or the format gives a meaning.
func (s *sheet) mentioned() map[string]bool {
	names := map[string]bool{}
	for _, name := range slices.Concat(s.split(s.Wall), s.split(s.Open), s.split(s.Solid), s.usual.walls, s.usual.open) {
		names[name] = true
	}
	return names
}

// readLegend gives each value its kind.
func (m *Map) readLegend() error {
	s := m.sheet
	counts := m.count()
	holds := func(name string) bool { id, ok := s.ids[name]; return ok && counts[id] > 0 }
	glyphsOnly := !slices.ContainsFunc(s.values, func(v value) bool { return !isGlyph(v.name) && holds(v.name) })
	m.named = map[string]byte{}
	by := map[string]string{}
	for _, part := range s.legend() {
		field, names := s.name(part.field), s.split(part.text)
		if glyphs := glyphsOf(part.text); s.whole && len(names) == 1 && !holds(names[0]) && isRun(part.text) &&
			slices.ContainsFunc(glyphs, holds) && (glyphsOnly || part.kind != solver.Solid) {
			return input.Errorf(input.Malformed, field, "found %s, which may be one value or %d; write %s for those, or %s for the one",
				quote(part.text), len(glyphs), quote(strings.Join(glyphs, ",")), quote(part.text+","))
		}
		for _, name := range names {
			// A comma between glyphs may be meant only to set them apart.
			if other := by[name]; other != "" && other != field && (name != "," || holds(name)) {
				return input.Errorf(input.OutOfRange, field, "found %s, which %s names too", input.Quote(name), other)
			}
			m.named[name], by[name] = part.kind, field
		}
		if part.text != "" && !slices.ContainsFunc(names, holds) {
			s.note("the map has nothing that %s names", field)
		}
	}
	if err := m.readFloor(); err != nil {
		return err
	}
	unknown := false
	for id, v := range s.values {
		m.kinds = append(m.kinds, m.kindOf(v.name))
		unknown = unknown || m.kinds[id] == 0 && counts[id] > 0 && v.name != blank // which may be all margin
	}
	if unknown {
		return m.needsLegend(counts)
	}
	return m.checkUnnamed(counts)
}

// isRun reports whether a text is two or more letters or digits, and nothing else.
func isRun(text string) bool {
	return len(glyphsOf(text)) > 1 && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// readFloor checks the floor that the user chose, which is open from then on.
func (m *Map) readFloor() error {
	s := m.sheet
	if s.Floor == "" {
		return nil
	}
	if m.floor = strings.Join(glyphsOf(s.Floor), ""); s.whole {
		m.floor = wholeName(s.Floor)
	}
	if _, fits := m.textOf(m.floor); !fits || strings.ContainsFunc(s.Floor, isUnseen) {
		return input.Errorf(input.Malformed, s.name("floor"), "found %s, expected what one cell of this map could hold", input.Quote(s.Floor))
	}
	isUsual := slices.Contains(s.usual.walls, m.floor) || slices.Contains(s.usual.solid, m.floor)
	if (m.named[m.floor] != 0 || isUsual) && m.kindOf(m.floor) != solver.Open {
		return input.Errorf(input.OutOfRange, s.name("floor"), "found %s, which is not open in this map", input.Quote(s.Floor))
	}
	m.named[m.floor] = solver.Open
	return nil
}

// kindOf returns the kind of cell that a value stands for, or 0 if nothing says.
func (m *Map) kindOf(name string) byte {
	s := m.sheet
	usualWall := slices.Contains(s.usual.walls, name)
	switch {
	case m.named[name] != 0:
		return m.named[name]
	case slices.Contains(s.usual.solid, name), usualWall && s.usual.binding && s.Wall != "":
		return solver.Solid
	case s.Wall != "":
		return solver.Open
	case usualWall || s.Open != "" && s.Solid == "":
		return solver.Wall
	case slices.Contains(s.usual.open, name) || s.Solid != "":
		return solver.Open
	}
	return 0
}

// count returns how many cells of the map hold each value.
func (m *Map) count() []int {
	counts := make([]int, len(m.sheet.values))
	for _, id := range m.ids {
		if id != outside {
			counts[id]++
		}
	}
	return counts
}

// applyLegend gives each cell its kind, and settles what a dug and a filled cell become.
func (m *Map) applyLegend() error {
	counts := m.count()
	m.grid = make([]byte, len(m.ids))
	for i, id := range m.ids {
		if m.grid[i] = solver.Solid; id != outside {
			m.grid[i] = m.kinds[id]
		}
		if m.grid[i] == 0 {
			return m.needsLegend(counts)
		}
	}
	m.floor, m.wall = cmp.Or(m.floor, m.typical(solver.Open, m.sheet.Open, counts)), m.typical(solver.Wall, m.sheet.Wall, counts)
	return nil
}

// typical returns the commonest value of a kind. If the map has none, it is the first that the
// legend or the format names. A Sokoban level's goals and boxes are never its typical floor.
func (m *Map) typical(kind byte, named string, counts []int) (name string) {
	s, most := m.sheet, 0
	for id, v := range s.values {
		count := counts[id]
		if count > 0 && slices.Contains(s.usual.blanks, v.name) && slices.Contains(s.usual.open, v.name) {
			count += len(m.ids)
		}
		if m.kinds[id] == kind && count > most {
			name, most = v.name, count
		}
	}
	spare := slices.DeleteFunc(slices.Concat(s.split(named), s.usual.open, s.usual.walls), func(name string) bool { return m.kindOf(name) != kind })
	return cmp.Or(name, cmp.Or(spare...))
}

// textOf returns how a cell holds a value, and whether it can.
func (m *Map) textOf(name string) (string, bool) {
	if id, held := m.sheet.ids[name]; held && slices.Contains(m.ids, id) {
		return m.sheet.values[id].text, true
	}
	text := m.sheet.spell(name)
	return text, name != "" && text != ""
}
