// Package edit proposes small changes to a program in any language, each on one line. One
// that makes a wrong program right is evidence of where its bug is. The field calls this
// mutation-based fault localisation.
package edit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	// mostEdits is past what any search has time for.
	mostEdits = 20_000
	// mostPaired is how many of a line's edits are tried two at a time.
	mostPaired = 12
)

// Edit replaces the bytes from one offset up to another.
type Edit struct {
	From, To int
	With     string
}

// Apply returns a text with the edit made.
func (e Edit) Apply(text string) string { return text[:e.From] + e.With + text[e.To:] }

// Line returns the number of the line that it changes, and that line before and after.
func (e Edit) Line(text string) (number int, before, after string) {
	start := strings.LastIndexByte(text[:e.From], '\n') + 1
	rest, _, _ := strings.Cut(text[e.To:], "\n")
	rest = strings.TrimSuffix(rest, "\r")
	return 1 + strings.Count(text[:start], "\n"), text[start:e.To] + rest, text[start:e.From] + e.With + rest
}

// Hints are what failing runs suggest.
type Hints struct {
	Misses []Miss
	// Words are some of those in the inputs.
	Words []string
}

// Miss is a word that a program printed, and the one that it should have.
type Miss struct{ Given, Wanted string }

// All returns the edits of a text, the likeliest first. Noise matches the comments of
// its language, as the first group, and the strings.
func All(text string, noise *regexp.Regexp, hints Hints) []Edit {
	e := &editor{code: scan(text, noise), hints: hints, seen: map[Edit]bool{}}
	// A kind's share is about how many bugs in a hundred it mends, among real wrong submissions.
	// An edit's chance is that share, spread over the edits of its kind.
	chances := map[Edit]float64{}
	rate := func(share float64, add func()) []Edit {
		before := len(e.edits)
		add()
		for _, edit := range e.edits[before:] {
			chances[edit] = share / float64(len(e.edits)-before)
		}
		return e.edits[before:]
	}
	propose := func(share float64, kind func(i int)) []Edit { return rate(share, func() { e.each(kind) }) }
	plainest := slices.Concat(propose(3, e.misprint), propose(6, e.boundary), propose(8, e.nextNumber), propose(7, e.plusOne))
	propose(6, e.otherSymbol)
	propose(2, e.edgeCase)
	propose(1, e.otherCase)
	propose(0.5, e.dropClause)
	propose(0.5, e.fromInput)
	propose(2, e.dropLine)
	propose(2, e.otherNumber)
	propose(1.5, e.swapNeighbours)
	propose(1.5, e.dropOperand)
	propose(1, e.indent)
	propose(0.5, e.otherLiteral)
	propose(1, e.wrap)
	propose(0.5, e.constant)
	// A name is likelier to be mistaken for one that is near.
	others := make([][]string, len(e.tokens))
	e.each(func(i int) { others[i] = e.namesNear(i) })
	for turn := range mostOtherNames {
		propose(2/float64(turn+1), func(i int) {
			if turn < len(others[i]) {
				e.replace(i, i, others[i][turn])
			}
		})
	}
	rate(1.5, func() { e.repeat(e.edits) })
	rate(1.5, func() { e.pair(plainest) })
	slices.SortStableFunc(e.edits, func(a, b Edit) int { return cmp.Compare(chances[b], chances[a]) })
	return e.edits
}

// editor collects edits.
type editor struct {
	*code
	hints Hints
	edits []Edit
	seen  map[Edit]bool
}

func (e *editor) each(propose func(i int)) {
	for i := 1; i < len(e.tokens)-1 && len(e.edits) < mostEdits; i++ {
		propose(i)
	}
}

// replace proposes each of some texts in place of the tokens from first to last.
func (e *editor) replace(first, last int, with ...string) {
	for _, text := range with {
		e.add(Edit{e.tokens[first].from, e.tokens[last].to, text})
	}
}

func (e *editor) add(edit Edit) {
	if edit.From > edit.To || e.seen[edit] {
		return
	}
	if old := e.text[edit.From:edit.To]; old != edit.With && !strings.Contains(old+edit.With, "\n") {
		e.edits, e.seen[edit] = append(e.edits, edit), true
	}
}

// join proposes some edits of one line as one, unless they overlap.
func (e *editor) join(edits ...Edit) {
	slices.SortFunc(edits, func(a, b Edit) int { return a.From - b.From })
	whole := edits[0]
	for _, next := range edits[1:] {
		if next.From < whole.To || len(e.edits) >= mostEdits {
			return
		}
		whole = Edit{whole.From, next.To, whole.With + e.text[whole.To:next.From] + next.With}
	}
	e.add(whole)
}

func (e *editor) lineStart(edit Edit) int { return strings.LastIndexByte(e.text[:edit.From], '\n') }

// repeat makes a change wherever it can be made on a line, since a slip is often made twice.
func (e *editor) repeat(edits []Edit) {
	type change struct {
		line      int
		old, with string
	}
	var order []change
	places := map[change][]Edit{}
	for _, edit := range edits {
		c := change{e.lineStart(edit), e.text[edit.From:edit.To], edit.With}
		if places[c] = append(places[c], edit); len(places[c]) == 2 {
			order = append(order, c)
		}
	}
	for _, c := range order {
		e.join(places[c]...)
	}
}

// pair makes two edits on a line, such as at both ends of a range.
func (e *editor) pair(edits []Edit) {
	lines := map[int][]Edit{}
	for _, edit := range edits {
		line := e.lineStart(edit)
		if len(lines[line]) < mostPaired {
			for _, earlier := range lines[line] {
				e.join(earlier, edit)
			}
			lines[line] = append(lines[line], edit)
		}
	}
}
