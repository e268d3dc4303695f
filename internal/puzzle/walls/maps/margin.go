package maps

import (
	"slices"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// The values of Options.Margin.
const (
	marginOutside = "outside"
	marginCells   = "cells"
)

// patch is some blanks that are joined through their sides.
type patch struct {
	// inSight counts those that have only blanks between them and the edge, in some direction.
	size, inSight int
	// beside is an open cell next to it that is no blank, or 0. It counts from 1.
	beside int
}

// findMargin puts the blanks around a level outside it. Blanks that reach the edge may also
// be the floor of a maze with an entrance. Two signs tell them apart: most of a margin is
// in sight of the edge, and nothing that stands in the level touches it.
func (m *Map) findMargin() error {
	s := m.sheet
	if !slices.Contains([]string{"", marginOutside, marginCells}, s.Margin) {
		return input.Errorf(input.OutOfRange, s.name("margin"), "found %s, expected %s or %s", input.Quote(s.Margin), marginOutside, marginCells)
	}
	blanks, isFloor := make([]bool, len(s.values)), false
	for _, name := range s.usual.blanks {
		if id, held := s.ids[name]; held && m.named[name] != solver.Wall && m.named[name] != solver.Solid {
			blanks[id], isFloor = true, isFloor || m.kinds[id] != solver.Wall
		}
	}
	isBlank := func(i int) bool { return m.ids[i] != outside && blanks[m.ids[i]] }
	isThing := func(i int) bool { return m.ids[i] != outside && !blanks[m.ids[i]] && m.kinds[m.ids[i]] == solver.Open }
	if s.Margin == marginCells || !slices.Contains(blanks, true) ||
		s.Margin == "" && !s.KeepBorder && !slices.Contains(m.ids, outside) && !m.isWalledIn(isBlank, isThing) {
		return nil
	}
	patchOf, patches, hasThings := m.findPatches(isBlank, isThing)
	margin, count, open := make([]bool, len(patches)), 0, hasThings
	for id, p := range patches[1:] {
		exposed := 2*p.inSight > p.size
		switch {
		case p.inSight == 0:
		case s.Margin == marginOutside || !isFloor || exposed && p.beside == 0:
			margin[id+1], count = true, count+p.size
			continue
		case exposed || hasThings && p.beside == 0:
			at := slices.Index(patchOf, int32(id+1))
			if p.beside > 0 {
				at = p.beside - 1
			}
			return s.errorAt(m.offsetOf(at), input.Malformed,
				"cannot tell whether the blanks here, which reach the edge, are floor or are outside the map; give %s %s or %[1]s %[3]s", s.name("margin"), marginCells, marginOutside)
		}
		open = true
	}
	if count == 0 || !open && isFloor && s.Margin == "" { // the level would have no floor at all
		return nil
	}
	for i, id := range patchOf {
		if margin[id] {
			m.ids[i] = outside
		}
	}
	s.note("the margin of %s is outside the map, and is neither dug nor walked on; %s %s makes them cells", input.Count(count, "blank"), s.name("margin"), marginCells)
	return nil
}

// findPatches returns each cell's patch, counted from 1, and whether any open cell is no blank.
func (m *Map) findPatches(isBlank, isThing func(int) bool) (patchOf []int32, patches []patch, hasThings bool) {
	patchOf, count := m.regions(isBlank, solver.Sides)
	patches = make([]patch, count+1)
	inSight := make([]bool, len(m.ids))
	look := func(from, step, length int) {
		for i, seen := from, true; i != from+step*length; i += step {
			seen = m.ids[i] == outside || seen && isBlank(i)
			inSight[i] = inSight[i] || seen
			if i != from && isBlank(i) && isThing(i-step) {
				patches[patchOf[i]].beside = i - step + 1
			}
		}
	}
	height := len(m.ids) / m.width
	for row := range height {
		look(row*m.width, 1, m.width)
		look((row+1)*m.width-1, -1, m.width)
	}
	for col := range m.width {
		look(col, m.width, height)
		look((height-1)*m.width+col, -m.width, height)
	}
	for i, id := range patchOf {
		if patches[id].size++; inSight[i] {
			patches[id].inSight++
		}
		hasThings = hasThings || isThing(i)
	}
	return patchOf, patches, hasThings
}

// isWalledIn reports whether all but blanks lie in one box of wall, as in an indented level.
func (m *Map) isWalledIn(isBlank, isThing func(int) bool) bool {
	top, bottom, left, right := len(m.ids), -1, m.width, -1
	for i := range m.ids {
		if row, col := i/m.width, i%m.width; !isBlank(i) {
			top, bottom, left, right = min(top, row), max(bottom, row), min(left, col), max(right, col)
		}
	}
	for row := top; row <= bottom; row++ {
		for col := left; col <= right; col++ {
			if i := row*m.width + col; (row == top || row == bottom || col == left || col == right) && (isBlank(i) || isThing(i)) {
				return false
			}
		}
	}
	return bottom-top > 1 && right-left > 1
}
