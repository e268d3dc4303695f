package maps

import (
	"bytes"
	"slices"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// partMarks stand for the parts of a map, and are used again if it has more.
const partMarks = "123456789abcdefghijklmnopqrstuvwxyz"

// regions numbers from 1 the joined groups of the cells that pass a test. Any other cell has 0.
func (m *Map) regions(in func(cell int) bool, moves solver.Moves) (ids []int32, count int) {
	cells := bytes.Repeat([]byte{solver.Wall}, len(m.ids))
	for i := range cells {
		if in(i) {
			cells[i] = solver.Open
		}
	}
	grid, err := solver.ParseGridWith(m.rowsOf(cells), moves)
	if err != nil {
		panic(err) // its size has been checked, and it has no solid cell
	}
	return grid.Regions()
}

func (m *Map) moves() solver.Moves {
	if m.sheet.Diagonal {
		return solver.SidesAndCorners
	}
	return solver.Sides
}

// fillPockets makes walls of the regions that are too small to be worth a tunnel.
func (m *Map) fillPockets() error {
	s := m.sheet
	if s.FillBelow < 0 {
		return input.Errorf(input.OutOfRange, s.name("fill_below"), "found %d, expected a count of cells", s.FillBelow)
	} else if s.FillBelow < 2 {
		return nil
	}
	ids, count := m.regions(func(i int) bool { return m.grid[i] == solver.Open }, m.moves())
	sizes := make([]int, count+1)
	for _, id := range ids {
		sizes[id]++
	}
	for _, size := range sizes[1:] {
		if size < s.FillBelow {
			m.FilledRegions, m.FilledCells = m.FilledRegions+1, m.FilledCells+size
		}
	}
	var lost []string
	seen := map[string]bool{m.floor: true}
	for i, id := range ids {
		if id == 0 || sizes[id] >= s.FillBelow {
			continue
		}
		m.grid[i] = solver.Wall
		if name := s.values[m.ids[i]].name; !seen[name] {
			seen[name], lost = true, append(lost, name)
		}
	}
	if len(lost) > 0 {
		s.note("%s fills cells that hold more than floor: %s", s.name("fill_below"), listOf(len(lost), func(i int) string { return quote(lost[i]) }))
	}
	return nil
}

// Parts returns Rows with each open cell marked by its part, if solid cells cut the map into
// parts that no digging can join. Otherwise it returns nil. The marks go in reading order.
func (m *Map) Parts() []string {
	if !slices.Contains(m.grid, solver.Solid) {
		return nil
	}
	ids, count := m.regions(func(i int) bool { return m.grid[i] != solver.Solid }, m.moves())
	marked, marks, parts := slices.Clone(m.grid), make([]byte, count+1), 0
	for i, kind := range m.grid {
		if kind != solver.Open {
			continue
		}
		if marks[ids[i]] == 0 {
			marks[ids[i]], parts = partMarks[parts%len(partMarks)], parts+1
		}
		marked[i] = marks[ids[i]]
	}
	if parts < 2 {
		return nil
	}
	return m.rowsOf(marked)
}
