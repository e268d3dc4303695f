package maps

import (
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
)

// readMovingAI reads the .map of the Moving AI benchmarks: its type, its height and width in
// either order, the word map, and the rows. Blanks are no cells in this format.
func readMovingAI(s *sheet) error {
	const headerLines = 4
	lines, err := s.lines()
	if err != nil {
		return err
	}
	lines = slices.DeleteFunc(lines, line.isEmpty)
	for i, l := range lines {
		lines[i].text = strings.TrimSpace(l.text)
		lines[i].offset += strings.Index(l.text, lines[i].text)
	}
	start := slices.IndexFunc(lines, func(l line) bool { return strings.Fields(head(l.text))[0] == "type" })
	if start < 0 || len(lines) <= start+headerLines {
		return s.errorAt(len(s.text), input.Missing, "found the end of the text, expected type, height, width, map and then the rows")
	}
	lines = lines[start:]
	sides := map[string]int{}
	for _, l := range lines[1:3] {
		name := strings.TrimRight(l.text, " \t0123456789")
		side, err := strconv.Atoi(strings.TrimSpace(l.text[len(name):]))
		if err != nil || side < 1 || sides[name] > 0 || name != "height" && name != "width" {
			return s.errorAt(l.offset, input.Malformed, "found %s, expected the height or the width, such as \"height 256\"", input.Quote(l.text))
		}
		sides[name] = side
	}
	if word := lines[headerLines-1]; word.text != "map" {
		return s.errorAt(word.offset, input.Malformed, "found %s, expected \"map\"", input.Quote(word.text))
	}
	if err := checkSize(sides["height"], sides["width"]); err != nil {
		return err
	}
	if lines = lines[headerLines:]; len(lines) != sides["height"] {
		return s.errorAt(lines[len(lines)-1].offset, input.BadShape, "found %s, expected %d as the header says", input.Count(len(lines), "row"), sides["height"])
	}
	for _, l := range lines {
		if err := s.addGlyphs(&l); err != nil {
			return err
		}
		if len(l.cells) != sides["width"] {
			return s.errorAt(l.offset+len(l.text), input.BadShape, "found a row of %s, expected %d as the header says", input.Count(len(l.cells), "cell"), sides["width"])
		}
		s.rows = append(s.rows, l.cells)
	}
	s.usual = usual{walls: glyphsOf("@OTW"), open: glyphsOf(".GS"), binding: true}
	s.drawn, s.spell = true, func(name string) string { return strings.TrimSpace(spellGlyph(name)) }
	if s.Diagonal {
		s.note("Moving AI's agents cannot cut corners, so with %s this map stays in pieces for them", s.name("diagonal"))
	}
	return nil
}
