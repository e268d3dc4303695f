package maps

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// textField is the field that a fault in a map names.
const textField = "text"

// blank is the value of a blank, and of a table's empty cell.
const blank = " "

// sheet is a file's cells, and the way to write others in their places.
type sheet struct {
	text string
	// A reader adds to these what it decided, so that the changed file is read in the same way.
	Options
	read      func(*sheet) error
	separator string
	padding   *padding

	rows   [][]cell
	values []value
	ids    map[string]int32
	added  int
	notes  []string

	// body is where the cells are written. It is the text, unless seal makes the text of it.
	body string
	seal func(body string) string
	// spell returns how a cell would hold a value that none holds yet, or "" if none could.
	spell func(value string) string
	// whole is true if cells hold numbers or words, and false if each is one glyph.
	whole bool
	// drawn is true if the file shows its map a row to a line, so that a mark in it can be seen.
	drawn bool
	usual usual
}

// usual is what a format says of its own values.
type usual struct {
	walls, open, solid []string
	// binding is true if the walls cannot be walked on whatever else the legend makes a wall.
	binding bool
	// blanks are the values that a margin is made of.
	blanks []string
}

// cell is a value, and the bytes of the body that hold it.
type cell struct{ id, from, to int32 }

// value is what cells hold: name is how a legend gives it, and text how the file first writes it.
type value struct{ name, text string }

func newSheet(text string, options Options) *sheet {
	return &sheet{
		text: text, body: text, Options: options, ids: map[string]int32{},
		usual: usual{walls: []string{"#"}, open: []string{"."}, blanks: []string{blank}},
	}
}

// add appends to a row the cell that is written at body[from:to]. It refuses a file that is
// far past the limits, so that no reader goes on to the end of one.
func (s *sheet) add(row []cell, from, to int, name string) ([]cell, error) {
	if s.added++; len(row) == 2*solver.MaxSide {
		return nil, s.errorAt(int(row[solver.MaxSide].from), input.TooLarge, "found more than %d cells in a row, which is the most", solver.MaxSide)
	} else if s.added > 2*solver.MaxCells {
		return nil, s.errorAt(from, input.TooLarge, "found more than %d cells, which is the most", solver.MaxCells)
	}
	return append(row, cell{s.idOf(name, s.body[from:to]), int32(from), int32(to)}), nil
}

func (s *sheet) idOf(name, text string) int32 {
	id, known := s.ids[name]
	if !known {
		id = int32(len(s.values))
		s.ids[name], s.values = id, append(s.values, value{name, text})
	}
	return id
}

func (s *sheet) nameOf(c cell) string { return s.values[c.id].name }

func (s *sheet) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// errorAt returns a fault at an offset of the text.
func (s *sheet) errorAt(offset int, kind input.Kind, format string, args ...any) error {
	err := input.Errorf(kind, textField, format, args...)
	err.Line, err.Column = s.place(offset)
	return err
}

func (s *sheet) place(offset int) (line, column int) {
	before := strings.TrimPrefix(s.text[:min(offset, len(s.text))], byteOrderMark)
	ends := strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	return 1 + ends, 1 + utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:])
}

// isNumber takes a number as spreadsheets and numeric libraries write one.
func isNumber(text string) bool {
	if strings.Trim(text, "0123456789+-.eE") != "" || !strings.ContainsAny(text, "0123456789") {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// wholeName returns the name of a number, a word or a glyph. 1, 1.0 and 1.000e+00 have one name.
func wholeName(text string) string {
	if len(text) == 1 {
		return text
	}
	if utf8.RuneCountInString(text) < len(text) {
		text = strings.Join(glyphsOf(text), "")
	}
	switch {
	case text == "":
		return blank
	case !isNumber(text):
		return text
	}
	number, _ := strconv.ParseFloat(text, 64)
	if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		return strconv.FormatInt(int64(number), 10)
	}
	return strconv.FormatFloat(number, 'g', -1, 64)
}
