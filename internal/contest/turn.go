package contest

import "slices"

// Turn is one of the eight symmetries of a square: any of a swap of rows with columns,
// and then a reversal of the rows, and of the columns.
type Turn struct{ transposes, flipsRows, flipsCols bool }

// Turner picks the turns of a set of squares, so that between them they meet many aims
// which depend on a place, such as that a certain cell matters.
type Turner struct {
	r   *Random
	met map[string]bool
}

// NewTurner starts with no aim met.
func NewTurner(r *Random) Turner { return Turner{r, map[string]bool{}} }

// Pick returns a turn that moves something. It is any of those which meet the most new aims.
func (t Turner) Pick(aims func(Turn) []string) Turn {
	var turns []Turn
	for i := 1; i < 8; i++ {
		turns = append(turns, Turn{i&1 != 0, i&2 != 0, i&4 != 0})
	}
	Shuffle(t.r, turns)
	fresh := func(turn Turn) int {
		return len(slices.DeleteFunc(aims(turn), func(aim string) bool { return t.met[aim] }))
	}
	best := slices.MaxFunc(turns, func(a, b Turn) int { return fresh(a) - fresh(b) })
	for _, aim := range aims(best) {
		t.met[aim] = true
	}
	return best
}

// Place returns where a place goes, in a square of side n or around it. Both count from 0.
func (t Turn) Place(row, col, n int) (int, int) {
	if t.transposes {
		row, col = col, row
	}
	if t.flipsRows {
		row = n - 1 - row
	}
	if t.flipsCols {
		col = n - 1 - col
	}
	return row, col
}

// Cells returns the cells of a square of side n, turned.
func (t Turn) Cells(cells []byte, n int) []byte {
	turned := make([]byte, len(cells))
	for i, cell := range cells {
		row, col := t.Place(i/n, i%n, n)
		turned[row*n+col] = cell
	}
	return turned
}

// SwapsDiagonals reports whether each diagonal takes the place of the other.
func (t Turn) SwapsDiagonals() bool { return t.flipsRows != t.flipsCols }
