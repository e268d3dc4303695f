package maps

import (
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// leastRule is the width below which a row may well share no glyph with the others.
const leastRule = 4

// evidence is what the surest rows of a text say of its other lines.
type evidence struct {
	*sheet
	lines []line
	// named tells of each value that the legend or the format names it, and holders counts
	// the core lines that hold it.
	named   []bool
	holders []int
	// These tell of each line that it has a word, and that it is one of the surest rows.
	wordy, core []bool
	// lines[from:to] is the largest run of likely rows, and width its commonest width.
	from, to, width int
	// numeric is true if the core holds only numbers.
	numeric bool
}

// gather returns nil if no line is likely to be a row.
func (s *sheet) gather(lines []line) *evidence {
	e := &evidence{sheet: s, lines: lines, named: make([]bool, len(s.values))}
	for name := range s.mentioned() {
		if id, held := s.ids[name]; held && name != blank {
			e.named[id] = true
		}
	}
	legend := s.Wall + s.Open + s.Solid
	for i, l := range lines {
		if !s.whole {
			e.wordy = append(e.wordy, isWordy(l.text, legend))
			continue
		}
		// A table's cells may be words. "rock,door" is a row if the legend has rock, but "Level,1" is none for its 1.
		e.wordy = append(e.wordy, isWordy(l.text, "") && (!e.holdsNamed(i) || !e.named[l.cells[0].id] && e.holdsNumber(i)))
	}
	// The first of these tests that some line passes is the one for a likely row.
	for _, likely := range []func(int) bool{
		func(i int) bool { return e.holdsNamed(i) && !e.wordy[i] && !isMarked(lines[i].text) },
		func(i int) bool { return !e.wordy[i] && len(s.trimEnd(lines[i].cells)) > 0 },
		func(i int) bool { return !lines[i].isEmpty() && (s.whole || e.holdsNamed(i) || legend == "") },
	} {
		if e.findRun(likely); e.to > 0 {
			e.findCore(likely)
			return e
		}
	}
	return nil
}

// findCore takes the likely rows of the run, and in a grid of glyphs the lines that are like them.
func (e *evidence) findCore(likely func(int) bool) {
	widths := map[int]int{}
	for i := e.from; i < e.to; i++ {
		if width := len(e.lines[i].cells); likely(i) {
			if widths[width] += width; widths[width] > widths[e.width] {
				e.width = width
			}
		}
	}
	e.holders, e.numeric = make([]int, len(e.values)), true
	lastHolder := make([]int, len(e.values))
	for i, l := range e.lines {
		alike := !e.whole && len(l.cells) == e.width && (e.holdsNamed(i) || !e.wordy[i])
		if e.core = append(e.core, alike || i >= e.from && i < e.to && likely(i)); !e.core[i] {
			continue
		}
		for _, c := range l.cells {
			if lastHolder[c.id] != i+1 {
				lastHolder[c.id], e.holders[c.id] = i+1, e.holders[c.id]+1
				e.numeric = e.numeric && (e.isBlank(c) || isNumber(e.nameOf(c)))
			}
		}
	}
}

// findRun finds the likely rows that have the most cells with no empty line or comment among them.
func (e *evidence) findRun(likely func(int) bool) {
	from, cells, most := 0, 0, 0
	for i, l := range e.lines {
		if likely(i) {
			if cells == 0 {
				from = i
			}
			if cells += len(l.cells); cells > most {
				e.from, e.to, most = from, i+1, cells
			}
		} else if l.isEmpty() || isMarked(l.text) || e.wordy[i] && !e.holdsNamed(i) {
			cells = 0
		}
	}
}

func (e *evidence) holdsNamed(i int) bool {
	return slices.ContainsFunc(e.lines[i].cells, func(c cell) bool { return e.named[c.id] })
}

func (e *evidence) holdsNumber(i int) bool {
	return slices.ContainsFunc(e.lines[i].cells, func(c cell) bool { return isNumber(e.nameOf(c)) })
}

// profile compares a line with the core. Blanks say nothing, and are not counted.
type profile struct {
	// A cell is known if the legend or another row has its value, and otherwise foreign.
	known, foreign, foreignNumbers int
	// asWide is true of the core's width, and walled if the legend names the cells at both ends.
	asWide, walled bool
	// marked is true of a comment or a label. newWord is true if the foreign cells spell a word,
	// and newBlank if blanks part them in a grid that has none.
	marked, wordy, newWord, newBlank bool
}

func (e *evidence) profile(i int) profile {
	p := profile{asWide: len(e.lines[i].cells) == e.width, marked: isMarked(e.lines[i].text), wordy: e.wordy[i]}
	var spelt strings.Builder
	own, startsNamed := 0, false
	if e.core[i] {
		own = 1
	}
	for _, c := range e.lines[i].cells {
		name := blank
		switch {
		case e.isBlank(c):
			spelt.WriteString(blank)
			continue
		case e.named[c.id] || e.holders[c.id] > own:
			p.known++
		case isNumber(e.nameOf(c)):
			p.foreign, p.foreignNumbers = p.foreign+1, p.foreignNumbers+1
		default:
			p.foreign, name = p.foreign+1, e.nameOf(c)
		}
		spelt.WriteString(name)
		startsNamed = startsNamed || p.known+p.foreign == 1 && e.named[c.id]
		p.walled = startsNamed && e.named[c.id]
	}
	p.newWord = isWordy(spelt.String(), "")
	p.newBlank = !e.whole && p.foreign > 0 && strings.Contains(strings.TrimSpace(e.lines[i].text), blank) && e.holders[e.ids[blank]] <= own
	return p
}

// judge says what a line is, if it stands at either end of the rows.
func (e *evidence) judge(i int) verdict {
	p, size := e.profile(i), sizeIn(e.lines[i].text)
	switch {
	case p.known+p.foreign == 0 && (e.whole || !p.asWide):
		return nothing
	// A line as wide as the rows is a size only if it has something that they lack. In a table it must fit them too.
	case len(size) > 0 && (!p.asWide || p.foreign > 0 && len(size) > 1 && (!e.whole || len(size) == 2 && i <= e.from && fits(size, e.rowsBelow(i), e.width))):
		return aSize
	case e.isRow(p) || e.core[i] && e.to-e.from == 1: // there is nothing to compare one row with
		return aRow
	case e.isRemark(i, p):
		return aRemark
	}
	return inDoubt
}

// rowsBelow counts the lines that follow one, for as long as they are as wide as the core.
func (e *evidence) rowsBelow(i int) (count int) {
	for _, l := range e.lines[i+1 : min(len(e.lines), i+1+solver.MaxSide)] {
		if len(l.cells) != e.width {
			break
		}
		count++
	}
	return count
}

func (e *evidence) isRow(p profile) bool {
	words := p.wordy || p.marked || p.newBlank && p.foreign > p.known
	switch {
	case p.foreign == 0, e.numeric && p.foreignNumbers == p.foreign && (p.asWide || p.known > 0):
		return p.asWide || p.walled || !words
	case !p.asWide:
		return !words && (p.known > p.foreign || p.walled || e.whole && p.known > 0)
	case p.known == 0: // as a wall it does no harm, but as a room it may be a rule or the columns' names
		return !words && !e.whole && (e.width < leastRule || e.Wall == "" && p.foreignNumbers < p.foreign)
	default:
		return !words || e.whole && !e.numeric || p.known > p.foreign && !p.newWord
	}
}

func (e *evidence) isRemark(i int, p profile) bool {
	switch {
	case p.marked:
		return !p.asWide || p.known < p.foreign
	case e.numeric && p.known+p.foreignNumbers == 0: // the columns' names
		return true
	case !p.wordy || p.walled || p.known >= p.foreign:
		return false
	case !p.asWide:
		return true
	case e.whole:
		return p.foreign == 1
	default:
		return p.known == 0 && strings.Contains(strings.TrimSpace(e.lines[i].text), blank)
	}
}

// mayBeInnerRow gives the benefit of the doubt to a line that has rows on both sides.
func (e *evidence) mayBeInnerRow(i int, v verdict) bool {
	switch p := e.profile(i); v {
	case nothing:
		return 2*len(e.lines[i].cells) > e.width
	case aSize:
		return p.foreign == 0
	case inDoubt:
		return p.asWide || !e.whole && (e.holdsNamed(i) || p.known > 0 && !p.wordy)
	default:
		return false
	}
}
