package maps

// This file finds the rows among the lines of a text. The lines that are surely rows are
// the evidence: their width, and the values that they hold. A line at either end is left
// out only if it is plainly something else, and one in doubt is refused.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

var remark = lazy.Compile(`^\s*((;|//)\s*[\pL\d][^;]*$|;\s*$|# +(\pL\pL|\d)[^#]*$|\pL\pL[\pL\d _-]*[:=])`)

// isMarked reports whether a line is a comment, or has a label such as "Title:".
func isMarked(text string) bool { return remark().MatchString(head(text)) }

type verdict int

const (
	aRow verdict = iota
	nothing
	aRemark
	aSize
	inDoubt
)

// frame returns the lines that are the map's rows.
func (s *sheet) frame(lines []line) ([]line, error) {
	if s.Lines != "" {
		return lines, nil
	}
	e := s.gather(lines)
	verdicts := make([]verdict, len(lines))
	first, last := -1, -1
	for i := 0; e != nil && i < len(lines); i++ {
		if verdicts[i] = e.judge(i); verdicts[i] == aRow {
			if last = i; first < 0 {
				first = i
			}
		}
	}
	if first < 0 {
		return nil, s.errorAt(0, input.Missing, "found no line that is plainly a row of a map; name the map's lines with %s", s.name("lines"))
	}
	settle := func(first, last int) string {
		return fmt.Sprintf("name the map's lines, as in %s %d-%d", s.name("lines"), lines[first].number, lines[last].number)
	}
	for i := first + 1; i < last; i++ {
		if l := lines[i]; verdicts[i] != aRow && !e.mayBeInnerRow(i, verdicts[i]) {
			found := input.Quote(l.text) + ", which is not plainly a row,"
			if verdicts[i] == nothing {
				found = "an empty line"
			}
			return nil, s.errorAt(l.offset, input.BadShape, "found %s among the rows, so this may be more than one map; %s", found, settle(e.from, e.to-1))
		}
	}
	rows := lines[first : last+1]
	var heading *line
	if first > 0 && s.whole && len(lines[first-1].cells) >= max(e.width-1, 2) && verdicts[first-1] != aSize {
		heading = &lines[first-1]
	}
	if err := s.checkLabels(heading, rows); err != nil {
		return nil, err
	}
	sized, err := e.checkSize(verdicts[:first], rows)
	if err != nil {
		return nil, err
	}
	// A line that an empty one or a remark parts from the rows is none of them.
	for _, i := range []int{first - 1, last + 1} {
		if i >= 0 && i < len(lines) && (verdicts[i] == inDoubt || verdicts[i] == aSize && !sized && e.profile(i).known > 0) {
			return nil, s.errorAt(lines[i].offset, input.Malformed, "cannot tell whether %s is a row of the map; %s", input.Quote(lines[i].text), settle(first, last))
		}
	}
	for _, part := range [][2]int{{0, first}, {last + 1, len(lines)}} {
		if i := slices.IndexFunc(verdicts[part[0]:part[1]], func(v verdict) bool { return v != nothing && (v != aSize || part[0] > 0 || !sized) }); i >= 0 {
			l := lines[part[0]+i]
			s.note("line %d: kept %s%s as no part of the map", l.number, input.Quote(l.text), andMore(lines[part[0]+i+1:part[1]]))
		}
	}
	s.Lines = fmt.Sprintf("%d-%d", rows[0].number, rows[len(rows)-1].number)
	return rows, nil
}

func andMore(lines []line) string {
	if more := len(slices.DeleteFunc(slices.Clone(lines), line.isEmpty)); more > 0 {
		return " and " + input.Count(more, "more line")
	}
	return ""
}

// isWordy reports whether a text has a word: three different letters in a run, or two
// syllables. The letters that a legend names do not count.
func isWordy(text, legend string) bool {
	var seen []rune
	weight := 0
	for _, r := range head(text) {
		switch {
		case !unicode.IsLetter(r):
			seen, weight = seen[:0], 0
		case slices.Contains(seen, r) || strings.ContainsRune(head(legend), r):
		case unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana):
			seen, weight = append(seen, r), weight+2
		default:
			seen, weight = append(seen, r), weight+1
		}
		if weight >= 3 {
			return true
		}
	}
	return false
}
