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

// checkSize reports whether a header gives the size of the rows, and refuses one that gives
// another. A lone number may be the level's, unless the text is a contest's, with no legend.
func (e *evidence) checkSize(header []verdict, rows []line) (sized bool, err error) {
	var numbers []int
	for i, v := range header {
		if v == aSize {
			numbers = append(numbers, sizeIn(e.lines[i].text)...)
		}
	}
	longest, trimmed, ragged := 0, 0, false
	for _, row := range rows {
		longest, trimmed = max(longest, len(row.cells)), max(trimmed, len(e.trimEnd(row.cells)))
		ragged = ragged || len(e.trimEnd(row.cells)) != len(e.trimEnd(rows[0].cells))
	}
	sized = fits(numbers, len(rows), longest) || fits(numbers, len(rows), trimmed)
	if isContest := e.Wall+e.Open+e.Solid+e.Margin == ""; isContest && len(numbers) == 1 {
		sized = numbers[0] == len(rows) && !ragged
	} else if len(numbers) < 2 {
		return sized, nil
	}
	if sized {
		return true, nil
	}
	return false, e.errorAt(e.lines[slices.Index(header, aSize)].offset, input.BadShape,
		"found a size of %s, but %s of up to %d cells below it; if it is no size, name the map's lines with %s",
		listOf(len(numbers), func(i int) string { return strconv.Itoa(numbers[i]) }), input.Count(len(rows), "row"), longest, e.name("lines"))
}

// checkLabels refuses rows that hold the numbers or names of their rows or columns, and a
// table that lists cells. The heading is the names of a table's columns, if it has any.
func (s *sheet) checkLabels(heading *line, rows []line) error {
	var across, down []string
	for _, c := range rows[0].cells {
		across = append(across, s.nameOf(c))
	}
	for _, row := range rows {
		if !s.whole {
			down = append(down, number().FindString(strings.TrimSuffix(row.text, strings.TrimLeft(row.text, " 0123456789"))))
		} else if len(row.cells) > 0 {
			down = append(down, s.nameOf(row.cells[0]))
		}
	}
	// A few cells may count up by chance, unless a corner is empty or the columns have names.
	const many = 4
	least, what := many, ""
	if heading != nil || s.whole && len(across) > 0 && across[0] == blank {
		least = 2
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(down)))) == len(down)
	lettered := s.whole && len(down) > 2 && !slices.ContainsFunc(down, isNumber) && !slices.ContainsFunc(rows[1:], func(row line) bool {
		return len(row.cells) < 2 || slices.ContainsFunc(row.cells[1:], func(c cell) bool { return !isNumber(s.nameOf(c)) })
	})
	switch {
	case heading != nil && coordinates().MatchString(heading.text):
		return s.errorAt(heading.offset, input.Malformed, "found the columns %s, so this lists cells and is no grid; save it with a row of the map to a line", input.Quote(heading.text))
	case s.countsUp(down, least), distinct && (heading != nil && len(down) >= many || lettered):
		what = "column"
	case heading == nil && s.countsUp(across, least):
		what = "row"
	default:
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
