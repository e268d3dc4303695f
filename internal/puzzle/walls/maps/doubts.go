package maps

// This file refuses a map whose legend leaves the meaning of a value in doubt.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

var noValue = lazy.Compile(`^((?i)nan|n/a|-?inf(inity)?|NA|#[A-Z/0]+[!?A])$`)

// checkUnnamed refuses a word that would take its kind by default, though it is likely a slip:
// a named word in other letters, or what a spreadsheet writes in place of a number.
func (m *Map) checkUnnamed(counts []int) error {
	s := m.sheet
	plain := func(name string) string { return strings.ToLower(strings.TrimFunc(name, unicode.IsPunct)) }
	words := map[string]bool{}
	for name := range m.named {
		words[plain(name)] = isWordy(name, "")
	}
	for id, v := range s.values {
		if counts[id] > 0 && m.named[v.name] == 0 && m.kinds[id] != solver.Solid && !isNumber(v.name) && (words[plain(v.name)] || noValue().MatchString(v.name)) {
			return s.errorAt(m.offsetOf(slices.Index(m.ids, int32(id))), input.Malformed, "found %s, which may be a slip; mend it, or name it in the legend", quote(v.name))
		}
	}
	return nil
}

// needsLegend counts the values, and says how their meaning could be settled.
func (m *Map) needsLegend(counts []int) error {
	s := m.sheet
	var ids []int
	unknown, last := 0, 0
	for id, count := range counts {
		if count > 0 {
			ids = append(ids, id)
		}
		if count > 0 && m.kinds[id] == 0 {
			unknown, last = unknown+count, id
		}
	}
	slices.SortStableFunc(ids, func(a, b int) int { return counts[b] - counts[a] })
	name := func(i int) string { return s.values[ids[i]].name }
	try := func(i int) string { return s.name("wall") + " " + quote(name(i)) }
	likely := try(0)
	if i := slices.IndexFunc(ids, func(id int) bool {
		return slices.Contains(append(glyphsOf("█"), s.usual.walls...), s.values[id].name)
	}); i >= 0 {
		likely = try(i)
	} else if len(ids) > 1 {
		likely += " or " + try(1)
	}
	err := input.Errorf(input.Missing, s.name("wall"), "this map needs a legend, since it has %s. Name its walls, as in %s, and the rest is open; "+
		"or name what is open with %s, and the rest is wall. %s names what cannot be dug",
		listOf(len(ids), func(i int) string { return fmt.Sprintf("%d of %s", counts[ids[i]], quote(name(i))) }), likely, s.name("open"), s.name("solid"))
	if unknown == 1 { // which may be a slip
		err.Line, err.Column = s.place(m.offsetOf(slices.Index(m.ids, int32(last))))
	}
	return err
}

// listOf writes the first few of some items.
func listOf(count int, item func(int) string) string {
	const mostListed = 12
	var items []string
	for i := range min(count, mostListed) {
		items = append(items, item(i))
	}
	if count > mostListed {
		items = append(items, fmt.Sprintf("and %d more", count-mostListed))
	}
	return strings.Join(items, ", ")
}

// quote writes a value as a shell takes it, where that is simple.
func quote(text string) string {
	if len(text) > 40 || strings.ContainsAny(text, "'\n\t") || input.Escape(text) != text {
		return input.Quote(text)
	}
	return "'" + text + "'"
}
