package maps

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
	for _, l := range lines {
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
