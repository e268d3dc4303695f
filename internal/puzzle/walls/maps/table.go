package maps

import (
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// separators are what may stand between a table's cells, the least like a glyph first.
var separators = []string{"\t", ";", ",", "|", ":", blank}

var (
	runTogether = lazy.Compile(`^[-\d.]+([\s,;|]+[-\d.]+)+$`)

	errLongRow = errors.New("too many cells")
)

// readTable reads cells that are set apart, as a spreadsheet saves them.
func readTable(s *sheet) error {
	lines, err := s.lines()
	if err != nil {
		return err
	}
	if s.separator == "" {
		sample := s.sample(lines)
		if err := s.refuseCode(lines, sample); err != nil && s.Format == "" {
			return err
		}
		i := slices.IndexFunc(separators, func(separator string) bool { return 2*surveyTable(sample, separator).split > len(sample) })
		if i < 0 && s.Format == "" { // a .csv that has a whole row in each cell
			s.read = readPlain
			return s.read(s)
		}
		s.separator = separators[max(i, 0)]
	}
	s.whole, s.drawn, s.spell = true, true, s.spellField
	for i := range lines {
		if err := s.addFields(&lines[i]); err != nil {
			return err
		}
	}
	if lines, err = s.frame(lines); err != nil {
		return err
	}
	lines = slices.DeleteFunc(lines, line.isEmpty)
	if s.Format == "" && !slices.ContainsFunc(lines, func(l line) bool { return s.widthOf(l) != 1 || isGlyph(s.nameOf(l.cells[0])) }) {
		return s.errorAt(0, input.Malformed, "found one cell to a row; if each is a whole row, save them with no %s beside them", quote(s.separator))
	}
	for _, l := range lines {
		for _, c := range l.cells {
			if name := s.nameOf(c); strings.ContainsAny(name, " \t,;|") && runTogether().MatchString(name) {
				return s.errorAt(int(c.from), input.Malformed, "found %s in one cell, expected one number, with a point for any decimals", input.Quote(name))
			}
		}
		s.rows = append(s.rows, l.cells)
	}
	return nil
}

func (s *sheet) addFields(l *line) error {
	fields, err := splitFields(l.text, s.separator)
	if errors.Is(err, errLongRow) {
		return s.errorAt(l.offset, input.TooLarge, "found more than %d cells in a row, which is the most", solver.MaxSide)
	} else if fault, ok := errors.AsType[*csv.ParseError](err); ok && !isWordy(l.text, "") {
		return s.errorAt(l.offset+max(fault.Column-1, 0), input.Malformed, "found a row that is not CSV: %v", fault.Err)
	} else if err != nil {
		fields = []piece{{0, len(l.text), l.text}} // words, with quotes of their own
	}
	for _, p := range fields {
		if l.cells, err = s.add(l.cells, l.offset+p.from, l.offset+p.to, p.name); err != nil {
			return err
		}
	}
	return nil
}

// splitFields returns the cells of a line. A cell's bytes hold its quotes, but not the blanks around it.
func splitFields(text, separator string) (fields []piece, err error) {
	if separator == blank {
		for p := range eachField(text, unicode.IsSpace) {
			if fields = append(fields, piece{p.from, p.to, wholeName(p.name)}); len(fields) > 2*solver.MaxSide {
				return nil, errLongRow
			}
		}
		return fields, nil
	}
	if text = strings.TrimRight(text, blank); text == "" {
		return nil, nil
	} else if strings.Count(text, separator) >= 2*solver.MaxSide {
		return nil, errLongRow
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.TrimLeadingSpace = rune(separator[0]), separator != "\t"
	record, err := reader.Read()
	if err != nil {
		return nil, err
	}
	fields = make([]piece, len(record))
	for i, field := range record {
		_, column := reader.FieldPos(i)
		from, name := column-1, strings.TrimSpace(field)
		to := from + len(field) + strings.Count(field, `"`) + len(`""`)
		if !strings.HasPrefix(text[from:], `"`) {
			from += strings.Index(field, name)
			to = from + len(name)
		}
		fields[i] = piece{from, to, wholeName(name)}
	}
	return fields, nil
}

func (s *sheet) spellField(name string) string {
	if !isValue(name) || strings.ContainsAny(name, `"`+s.separator) {
		return ""
	}
	return name
}

// isValue reports whether a text is a glyph, a number or a word.
func isValue(text string) bool {
	return isGlyph(text) || isNumber(text) ||
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}
