package maps

// This file finds the rows among the lines of a text. Each line is compared with the legend
// and with the other lines. The map runs from the first row to the last, the lines next to it
// must plainly be something else, and a line in doubt is refused.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

// leastRule is the width below which a row may well share no glyph with the others.
const leastRule = 4

// wordLetters is how many different letters in a run make a word.
const wordLetters = 3

var remark = lazy.Compile(`^\s*((;|//)\s*[\pL\d][^;]*$|;\s*$|# +(\pL\pL|\d)[^#]*$|\pL\pL[\pL\d _-]*[:=])`)

// isMarked reports whether a line is a comment, or has a label such as "Title:".
func isMarked(text string) bool { return remark().MatchString(head(text)) }

// isWordy reports whether a text has a word. A syllable counts as two letters, and the letters
// that a legend names count as none.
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
		if weight >= wordLetters {
			return true
		}
	}
	return false
}

// profile is what a line has in common with the map.
type profile struct {
	line
	// These count the cells that are no blanks. One is known if the legend names its value or
	// another likely row holds it, and is otherwise foreign.
	named, known, foreign, numbers int
	// asWide is true of the map's width, and walled if the legend names the cells at both ends.
	asWide, walled bool
	marked, wordy  bool
	size           []int
}

// profiles describes each line by itself, and by the width that holds most of what the legend names.
func (s *sheet) profiles(lines []line) (profiles []profile) {
	mentioned, legend := s.mentioned(), s.Wall+s.Open+s.Solid
	if s.whole {
		legend = ""
	}
	width, weights := 0, map[int]int{}
	for _, l := range lines {
		values := s.withoutBlanks(l.cells)
		p := profile{line: l, foreign: len(values), marked: isMarked(l.text), wordy: isWordy(l.text, legend), size: sizeIn(l.text)}
		for i, c := range values {
			if mentioned[s.nameOf(c)] {
				p.named, p.walled = p.named+1, i > 0 && i == len(values)-1 && mentioned[s.nameOf(values[0])]
			}
			if isNumber(s.nameOf(c)) {
				p.numbers++
			}
		}
		if w := s.widthOf(l); len(values) > 0 && !p.marked {
			if weights[w] += 1 + p.named; weights[w] >= weights[width] {
				width = w
			}
		}
		profiles = append(profiles, p)
	}
	for i, l := range lines {
		profiles[i].asWide = s.widthOf(l) == width || len(s.trimEnd(l.cells)) == width
	}
	return profiles
}

// compare counts each line's known cells, and reports whether the likely rows are mostly numbers.
func (s *sheet) compare(profiles []profile) (numeric bool) {
	// A value's holder is the one likely row that has it, counted from 1, or else one of these.
	const none, several = 0, -1
	holders, numbers, cells := make([]int, len(s.values)), 0, 0
	for name := range s.mentioned() {
		if id, held := s.ids[name]; held {
			holders[id] = several
		}
	}
	for i, p := range profiles {
		if likely := p.asWide && (!p.wordy || p.named > 0) || p.walled && !p.wordy && p.size == nil; p.marked || !likely {
			continue
		}
		numbers, cells = numbers+p.numbers, cells+p.foreign
		for _, c := range p.cells {
			if holders[c.id] == none {
				holders[c.id] = i + 1
			} else if holders[c.id] != i+1 {
				holders[c.id] = several
			}
		}
	}
	for i := range profiles {
		p := &profiles[i]
		for _, c := range s.trimEnd(p.cells) {
			if known := holders[c.id] != none && holders[c.id] != i+1; known && !s.isBlank(c) {
				p.known, p.foreign = p.known+1, p.foreign-1
			} else if s.isBlank(c) && !s.whole && p.numbers > 0 && (!known || p.named == 0) {
				p.wordy = true // numbers with blanks between, as settings are written
			}
		}
	}
	return 2*numbers > cells
}

// widthOf leaves out the empty cells with which a spreadsheet pads a title.
func (s *sheet) widthOf(l line) int {
	if s.whole {
		return len(s.trimEnd(l.cells))
	}
	return len(l.cells)
}

type verdict int

const (
	aRow verdict = iota
	nothing
	aRemark
	aSize
	inDoubt
)

// judge says what a line is, if it stands at either end of the rows.
func (s *sheet) judge(p profile, numeric bool) verdict {
	words, allNumbers := p.wordy || p.marked, p.numbers == p.known+p.foreign
	switch {
	case p.known+p.foreign == 0 && (s.whole || !p.asWide) && (p.isEmpty() || s.Margin != marginCells):
		return nothing
	case p.size != nil && (!p.asWide || !s.whole && len(p.size) > 1 && p.foreign > 0):
		return aSize
	case s.whole && numeric && p.known+p.numbers == 0: // the columns' names
		return aRemark
	case p.asWide && (p.foreign == 0 || numeric && allNumbers),
		p.asWide && p.known > 0 && (!words || s.whole && !numeric && !p.marked),
		p.asWide && !p.marked && p.foreign < wordLetters && p.known > 2*p.foreign,
		!words && (p.foreign == 0 || p.walled),
		// Unknown glyphs do no harm as walls, but as a room they may be a rule under a title.
		!words && p.asWide && !s.whole && (s.Wall == "" && !allNumbers || len(p.cells) < leastRule):
		return aRow
	case p.marked && (!p.asWide || p.known < p.foreign),
		p.wordy && !p.walled && p.known <= p.foreign && (!p.asWide || !s.whole && p.known == 0 && strings.Contains(p.text, blank)):
		return aRemark
	}
	return inDoubt
}

// frame returns the lines that are the map's rows.
func (s *sheet) frame(lines []line) ([]line, error) {
	if s.Lines != "" || len(lines) == 1 && !isWordy(lines[0].text, s.Wall+s.Open+s.Solid) {
		return lines, nil
	}
	profiles := s.profiles(lines)
	numeric := s.compare(profiles)
	verdicts := make([]verdict, len(lines))
	first, last := -1, -1
	for i, p := range slices.Backward(profiles) {
		if verdicts[i] = s.judge(p, numeric); verdicts[i] == aRow {
			first, last = i, max(last, i)
		}
	}
	if first < 0 {
		return nil, s.errorAt(0, input.Missing, "found no line that is plainly a row of a map; name the map's lines with %s", s.name("lines"))
	}
	// A table's size may be as wide as its rows.
	if p := &profiles[first]; s.whole && p.foreign > 0 && len(p.size) > 1 && fits(p.size, last-first, len(p.size)) && verdicts[first+1] == aRow {
		verdicts[first], p.size, first = inDoubt, nil, first+1
	}
	settle := func(last int) string {
		return fmt.Sprintf("name the map's lines, as in %s %d-%d", s.name("lines"), lines[first].number, lines[last].number)
	}
	if i := s.findBreak(profiles[first:last+1], verdicts[first:last+1]); i >= 0 {
		l, found := lines[first+i], "an empty line"
		if verdicts[first+i] != nothing {
			found = input.Quote(l.text) + ", which is not plainly a row,"
		}
		return nil, s.errorAt(l.offset, input.BadShape, "found %s among the rows, so this may be more than one map; remove that line, or %s", found, settle(first+i-1))
	}
	rows := lines[first : last+1]
	if s.whole {
		rows = slices.DeleteFunc(slices.Clone(rows), line.isEmpty)
	}
	hasNames := first > 0 && s.whole && len(s.withoutBlanks(lines[first-1].cells)) >= max(s.widthOf(rows[0])-1, 2) && verdicts[first-1] != aSize
	if err := s.checkLabels(lines[:first], rows, hasNames); err != nil {
		return nil, err
	}
	sized, err := s.checkSizeLines(profiles[:first], rows)
	if err != nil {
		return nil, err
	}
	for _, i := range []int{first - 1, last + 1} {
		if i >= 0 && i < len(lines) && (verdicts[i] == inDoubt || verdicts[i] == aSize && !sized && profiles[i].known > 0) {
			return nil, s.errorAt(lines[i].offset, input.Malformed, "cannot tell whether %s is a row of the map; %s", input.Quote(lines[i].text), settle(last))
		}
	}
	s.noteKept(slices.DeleteFunc(profiles[:first], func(p profile) bool { return sized && p.size != nil }))
	s.noteKept(profiles[last+1:])
	s.Lines = fmt.Sprintf("%d-%d", rows[0].number, rows[len(rows)-1].number)
	return rows, nil
}

// findBreak returns the first line among the rows that may part two maps, or -1. A line that has
// rows on both sides needs less in common with them than one at an end does.
func (s *sheet) findBreak(rows []profile, verdicts []verdict) int {
	// A table may have stray empty lines, as after each row, unless they part two runs of rows.
	runs := 0
	for i := 1; i < len(rows); i++ {
		if !rows[i].isEmpty() && !rows[i-1].isEmpty() && (i == 1 || rows[i-2].isEmpty()) {
			runs++
		}
	}
	blankFloor := !s.whole || slices.ContainsFunc(rows, func(p profile) bool { return p.known+p.foreign < s.widthOf(p.line) })
	for i, p := range rows {
		long := i > 0 && 2*len(p.cells) > len(rows[i-1].cells)
		switch v := verdicts[i]; {
		case v == aRow, v == aSize && p.foreign == 0:
		case v == inDoubt && p.asWide && strings.Trim(p.text, "-=") != "": // but not a rule
		case v == inDoubt && (p.walled || p.known > p.foreign || p.known > 0 && !p.wordy && (long || s.whole)):
		case v == nothing && s.whole && p.isEmpty() && runs < 2:
		case v == nothing && blankFloor && long:
		default:
			return i
		}
	}
	return -1
}

func (s *sheet) noteKept(part []profile) {
	if part = slices.DeleteFunc(part, profile.isEmpty); len(part) == 0 {
		return
	}
	more := ""
	if len(part) > 1 {
		more = " and " + input.Count(len(part)-1, "more line")
	}
	s.note("line %d: kept %s%s as no part of the map", part[0].number, input.Quote(part[0].text), more)
}
