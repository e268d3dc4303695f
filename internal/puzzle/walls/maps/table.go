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
	if s.padding == nil {
		s.padding = s.findPadding(lines)
	}
	for i, l := range lines {
		lines[i].cells = s.withoutPadding(l.cells)
	}
	if s.Lines != "" {
		lines = slices.DeleteFunc(lines, func(l line) bool { return len(l.cells) == 0 })
	}
	rows, err := s.frame(withoutStrayLines(lines))
	if err != nil {
		return err
	}
	if s.Format == "" && len(rows) > 0 && !slices.ContainsFunc(rows, func(l line) bool { return len(l.cells) != 1 || isGlyph(s.nameOf(l.cells[0])) }) {
		return s.errorAt(rows[0].offset, input.Malformed, "found one cell to a row; if each is a whole row, save them with no %s beside them", quote(s.separator))
	}
	for _, l := range rows {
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

// padding is the empty cells that a spreadsheet adds: the columns before left and from right
// on, and the ends of short rows, unless there are gaps within rows too.
type padding struct {
	left, right int
	gaps        bool
}

func (s *sheet) findPadding(lines []line) *padding {
	p, mentioned := padding{left: solver.MaxCells}, s.mentioned()
	var rows [][]cell
	for _, l := range lines {
		cells := s.trimEnd(l.cells)
		first := slices.IndexFunc(cells, func(c cell) bool { return !s.isBlank(c) })
		if first >= 0 && (first < len(cells)-1 || !isWordy(l.text, "") || mentioned[s.nameOf(cells[first])]) { // no title
			p.left, p.right, rows = min(p.left, first), max(p.right, len(cells)), append(rows, cells)
		}
	}
	varied := false
	for _, cells := range rows {
		for _, c := range cells[p.left:] {
			p.gaps, varied = p.gaps || s.isBlank(c), varied || c.id != rows[0][p.left].id
		}
	}
	if !varied { // so the empty cells are its floor
		return &padding{right: solver.MaxCells, gaps: true}
	}
	return &p
}

func (s *sheet) withoutPadding(cells []cell) []cell {
	end := len(s.trimEnd(cells))
	if s.padding.gaps {
		end = max(end, min(len(cells), s.padding.right))
	}
	start := 0
	for start < min(s.padding.left, end) && s.isBlank(cells[start]) {
		start++
	}
	return cells[start:end]
}

// withoutStrayLines drops the empty lines between rows of one width, such as Python leaves
// after each row on Windows, unless the file has two runs of rows, which may be two maps.
func withoutStrayLines(lines []line) (kept []line) {
	runs, length, last := 0, 0, -1
	for _, l := range lines {
		if length++; len(l.cells) < 2 {
			length = 0
		} else if length == 2 {
			runs++
		}
		if len(l.cells) > 1 && last >= 0 && len(kept[last].cells) == len(l.cells) {
			kept = kept[:last+1]
		}
		if kept = append(kept, l); len(l.cells) > 0 {
			last = len(kept) - 1
		}
	}
	if runs > 1 {
		return lines
	}
	return kept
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
