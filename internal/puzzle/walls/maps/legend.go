package maps

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// maxNamed is the longest that a part of a legend may be.
const maxNamed = 16 << 10

// Legend says what a map's glyphs stand for. The zero value takes only # and . , or the
// glyphs of a .map file.
type Legend struct {
	// Wall, Open and Solid each list glyphs. For a table with longer values, they list
	// those with commas between.
	Wall, Open, Solid string
	// Floor is what a dug cell becomes, or "" for the commonest open glyph.
	Floor string
	// KeepBorder makes the outermost walls solid.
	KeepBorder bool
	// Prefix goes before these names in a message, as "--" does on a command line.
	Prefix string
}

func (l Legend) names(glyph string) bool { return strings.Contains(l.Wall+l.Open+l.Solid, glyph) }

// glyphs is a map's different values, in the order of their first cells.
type glyphs struct {
	ids map[string]int32
	all []glyph
	// latest is the last one added, which the next cell usually repeats.
	latest int32
}

type glyph struct {
	// value is how a legend names it, and text how the map first writes it.
	value, text string
	count       int
}

func newGlyphs() *glyphs { return &glyphs{ids: map[string]int32{}} }

func (g *glyphs) add(text, value string, inTable bool) int32 {
	if len(g.all) == 0 || g.all[g.latest].text != text {
		if inTable {
			value = plainNumber(value)
		}
		id, known := g.ids[value]
		if !known {
			id = int32(len(g.all))
			g.ids[value], g.all = id, append(g.all, glyph{value: value, text: text})
		}
		g.latest = id
	}
	g.all[g.latest].count++
	return g.latest
}

// plainNumber gives one name to 1, 1.0 and 1.000e+00, as numeric libraries write it.
func plainNumber(value string) string {
	if len(value) > 1 && isNumber(value) {
		number, _ := strconv.ParseFloat(value, 64)
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return value
}

// split returns the values that a part of a legend names.
func (m *Map) split(named string) (values []string) {
	if m.separator != 0 && slices.ContainsFunc(m.glyphs.all, func(g glyph) bool { return !isGlyph(g.value) }) {
		for value := range strings.SplitSeq(named, ",") {
			if value != "" {
				values = append(values, plainNumber(cmp.Or(valueOf(strings.TrimSpace(value)), " ")))
			}
		}
		return values
	}
	for c := range glyphCells(named) {
		if _, held := m.glyphs.ids[c.value]; m.separator == 0 || c.value != "," || held {
			values = append(values, c.value)
		}
	}
	return values
}

// apply returns the kind of cell that each glyph stands for, and settles the floor.
func (m *Map) apply(legend Legend) ([]byte, error) {
	named, err := m.named(legend)
	if err != nil {
		return nil, err
	}
	kinds, unknown := make([]byte, len(m.glyphs.all)), false
	for i, g := range m.glyphs.all {
		kinds[i] = cmp.Or(named[g.value], m.unnamed(g.value, legend))
		unknown = unknown || kinds[i] == 0
	}
	if unknown {
		return nil, m.needsLegend(legend.Prefix)
	}
	m.floor, m.wall = m.commonest(solver.Open, kinds), m.commonest(solver.Wall, kinds)
	if legend.Floor != "" {
		return kinds, m.setFloor(legend, named, kinds)
	}
	return kinds, nil
}

// commonest returns the glyph of a kind that the map has most of, or "" if it has none.
func (m *Map) commonest(kind byte, kinds []byte) (text string) {
	most := 0
	for i, g := range m.glyphs.all {
		if kinds[i] == kind && g.count > most {
			text, most = g.text, g.count
		}
	}
	return text
}

func (m *Map) named(legend Legend) (map[string]byte, error) {
	named, by := map[string]byte{}, map[string]string{}
	for _, part := range []struct {
		field, values string
		kind          byte
	}{{"wall", legend.Wall, solver.Wall}, {"open", legend.Open, solver.Open}, {"solid", legend.Solid, solver.Solid}} {
		if len(part.values) > maxNamed {
			return nil, input.Errorf(input.TooLarge, legend.Prefix+part.field, "found %d bytes, expected at most %d", len(part.values), maxNamed)
		}
		used := part.values == ""
		for _, value := range m.split(part.values) {
			if other := by[value]; other != "" && other != part.field {
				return nil, input.Errorf(input.OutOfRange, legend.Prefix+part.field, "found %s, which %s names too", input.Quote(value), legend.Prefix+other)
			}
			named[value], by[value] = part.kind, part.field
			_, held := m.glyphs.ids[value]
			used = used || held
		}
		if !used {
			m.note("the map has nothing that %s names", legend.Prefix+part.field)
		}
	}
	return named, nil
}

// unnamed returns the kind of a glyph that the legend does not name, or 0 if it has none.
func (m *Map) unnamed(value string, legend Legend) byte {
	walls, open := "#", "."
	if m.movingAI {
		walls, open = "@OTW", ".GS"
	}
	isOneOf := func(glyphs string) bool { return len(value) == 1 && strings.Contains(glyphs, value) }
	switch {
	case legend.Wall != "":
		return solver.Open
	case isOneOf(walls) || legend.Open != "" && legend.Solid == "":
		return solver.Wall
	case isOneOf(open) || legend.Solid != "":
		return solver.Open
	}
	return 0
}

func (m *Map) setFloor(legend Legend, named map[string]byte, kinds []byte) error {
	floor, field := legend.Floor, legend.Prefix+"floor"
	fits := isGlyph(floor) && floor != "\t" && (!m.movingAI || floor != " ")
	if m.separator != 0 {
		fits = isValue(floor) && !strings.ContainsAny(floor, `"`+string(m.separator))
	}
	if !fits || strings.ContainsFunc(floor, isUnseen) {
		return input.Errorf(input.Malformed, field, "found %s, expected what one cell of this map could hold", input.Quote(floor))
	}
	value := plainNumber(valueOf(floor))
	kind := named[value]
	if id, held := m.glyphs.ids[value]; held {
		kind = kinds[id]
	}
	if kind == solver.Wall || kind == solver.Solid {
		return input.Errorf(input.OutOfRange, field, "found %s, which is not open in this map", input.Quote(floor))
	}
	m.floor = floor
	return nil
}

// needsLegend counts the glyphs, and says how their meaning could be settled.
func (m *Map) needsLegend(prefix string) error {
	const mostListed = 12
	all := slices.SortedStableFunc(slices.Values(m.glyphs.all), func(a, b glyph) int { return b.count - a.count })
	var counts []string
	for _, g := range all[:min(len(all), mostListed)] {
		counts = append(counts, fmt.Sprintf("%d of %s", g.count, quote(g.value)))
	}
	if len(all) > mostListed {
		counts = append(counts, fmt.Sprintf("and %d more", len(all)-mostListed))
	}
	try := func(value string) string { return prefix + "wall " + quote(value) }
	likely := try(all[0].value)
	if i := slices.IndexFunc(all, func(g glyph) bool { return m.unnamed(g.value, Legend{}) == solver.Wall || g.value == "█" }); i >= 0 {
		likely = try(all[i].value)
	} else if len(all) > 1 {
		likely += " or " + try(all[1].value)
	}
	return input.Errorf(input.Missing, prefix+"wall", "this map needs a legend, since it has %s. Name its walls, as in %s, and the rest is open; "+
		"or name what is open with %[3]sopen, and the rest is wall. %[3]ssolid names what cannot be dug", strings.Join(counts, ", "), likely, prefix)
}

// quote writes a value as a shell takes it, where that is simple.
func quote(value string) string {
	if len(value) > 16 || strings.Contains(value, "'") || input.Escape(value) != value {
		return input.Quote(value)
	}
	return "'" + value + "'"
}
