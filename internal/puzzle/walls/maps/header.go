package maps

import (
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

var (
	// sizeLine is numbers, with at most the words for a size among them.
	sizeLine    = lazy.Compile(`(?i)^[\s"(\[]*(((size|width|height|n?rows|n?cols|columns|[whnm])[\s,;:=]*)?\d+(\.0+)?([\s,;:/"x×*)\]]|by)*)+$`)
	number      = lazy.Compile(`(\d+)(\.0+)?`)
	coordinates = lazy.Compile(`(?i)(^|\W)(x\W+y|y\W+x|row\W+col(umn)?|col(umn)?\W+row)(\W|$)`)
)

// sizeIn returns the numbers of a line that may give a size.
func sizeIn(text string) (numbers []int) {
	const longest, most = 80, 4
	if text = strings.TrimRight(text, " \t,;"); len(text) > longest {
		return nil
	}
	if text = strings.Join(glyphsOf(text), ""); !sizeLine().MatchString(text) {
		return nil
	}
	for _, match := range number().FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(match[1])
		if numbers = append(numbers, n); len(match[1]) > most || len(numbers) > most || text == match[1] && text != strconv.Itoa(n) {
			return nil
		}
	}
	return numbers
}

// fits reports whether numbers give a size, in any order. One number may be either side.
func fits(numbers []int, height, width int) bool {
	hasHeight, hasWidth := height > 0 && slices.Contains(numbers, height), slices.Contains(numbers, width)
	return hasHeight && hasWidth || len(numbers) == 1 && (hasHeight || hasWidth)
}

// checkSizeLines reports whether a header gives the size of the rows, and refuses one that gives
// another. A lone number may be the level's, unless the text is a contest's, with no legend.
func (s *sheet) checkSizeLines(header []profile, rows []line) (sized bool, err error) {
	var numbers []int
	offset, longest, trimmed := 0, 0, 0
	for _, p := range slices.Backward(header) {
		if p.size != nil {
			numbers, offset = slices.Concat(p.size, numbers), p.offset
		}
	}
	for _, row := range rows {
		longest, trimmed = max(longest, len(row.cells)), max(trimmed, len(s.trimEnd(row.cells)))
	}
	sized = fits(numbers, len(rows), longest) || fits(numbers, len(rows), trimmed)
	isContest := s.Wall+s.Open+s.Solid+s.Margin == "" && len(numbers) == 1
	if isContest && numbers[0] != len(rows) || len(numbers) > 1 && !sized {
		return false, s.errorAt(offset, input.BadShape, "found a size of %s, but %s of up to %d cells below it; if it is no size, name the map's lines with %s",
			listOf(len(numbers), func(i int) string { return strconv.Itoa(numbers[i]) }), input.Count(len(rows), "row"), longest, s.name("lines"))
	}
	return sized, nil
}

// checkLabels refuses rows that hold the numbers or names of their rows or columns, and a table
// that lists cells. With hasNames, the header's last line is the names of a table's columns.
func (s *sheet) checkLabels(header, rows []line, hasNames bool) error {
	var across, down []string
	for _, c := range rows[0].cells {
		across = append(across, s.nameOf(c))
	}
	for _, row := range rows {
		if !s.whole {
			down = append(down, strings.TrimSpace(strings.TrimSuffix(row.text, strings.TrimLeft(row.text, " 0123456789"))))
		} else if len(row.cells) > 0 {
			down = append(down, s.nameOf(row.cells[0]))
		}
	}
	// A few cells may count up by chance, unless a corner is empty or the columns have names.
	const many = 4
	least, what := many, "row"
	if hasNames || slices.Index(down, blank) == 0 && down[len(down)-1] != blank {
		least = 2
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(down)))) == len(down)
	lettered := s.whole && len(down) > 2 && len(across) > 1 && !slices.ContainsFunc(down, isNumber) && isNumber(across[1])
	switch {
	case hasNames && coordinates().MatchString(header[len(header)-1].text):
		return notRead("a table that lists cells", "save it with a row of the map to a line")
	case s.countsUp(down, least), distinct && (hasNames && len(down) >= many || lettered):
		what = "column"
	case hasNames || !s.countsUp(across, least):
		return nil
	}
	return s.errorAt(rows[0].offset, input.Malformed, "the first %s seems to hold labels, and no cells; save the grid without its labels, or name its lines with %s", what, s.name("lines"))
}

// countsUp reports whether enough names count from 0 or 1. Glyphs begin again after 9.
func (s *sheet) countsUp(names []string, least int) bool {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == blank })
	start := 0
	if len(names) > 0 && names[0] == "1" {
		start = 1
	}
	for i, name := range names {
		if name != strconv.Itoa(start+i) && (s.whole || name != strconv.Itoa((start+i)%10)) {
			return false
		}
	}
	return len(names) >= least
}
