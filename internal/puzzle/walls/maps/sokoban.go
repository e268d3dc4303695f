package maps

import (
	"cmp"
	"slices"
)

const sokobanFloor, sokobanThings = " -_", ".$*@+"

// readSokoban reads glyphs that have their own meanings, and whose margin is never floor.
func readSokoban(s *sheet) error {
	s.takeAsSokoban()
	return readGlyphs(s)
}

func (s *sheet) takeAsSokoban() {
	s.usual.open, s.usual.blanks = glyphsOf(sokobanFloor+sokobanThings), glyphsOf(sokobanFloor)
	s.Margin = cmp.Or(s.Margin, marginOutside)
}

// isSokoban reports whether the rows are a level of that game, whatever their file is called:
// its glyphs alone, with a blank for floor, one player, and a goal for each box.
func (s *sheet) isSokoban() bool {
	own, counts := glyphsOf("#"+blank+sokobanThings), map[string]int{}
	if _, held := s.ids["$"]; !held {
		return false
	}
	for _, c := range slices.Concat(s.rows...) {
		if counts[s.nameOf(c)]++; !slices.Contains(own, s.nameOf(c)) {
			return false
		}
	}
	return counts["@"]+counts["+"] == 1 && counts["$"] > 0 && counts["$"] == counts["."]+counts["+"]
}
