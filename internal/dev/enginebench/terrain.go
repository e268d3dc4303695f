package main

import (
	"bytes"
	"math/rand/v2"
)

// terrain makes a map of a grid that puzzle gen has made, which has neither solid cells
// nor diagonal steps.
type terrain struct {
	name     string
	diagonal bool
	paint    func(rows [][]byte, random *rand.Rand) // turns some walls solid
}

var (
	diagonal = &terrain{name: "diagonal steps", diagonal: true, paint: func([][]byte, *rand.Rand) {}}
	oneSolid = &terrain{name: "one solid cell", paint: paintOne}
	dust     = &terrain{name: "dust", paint: paintDust}
	rocks    = &terrain{name: "rocks", paint: paintRocks}
)

// apply returns the rows of a contest text as a map.
func (t *terrain) apply(text []byte, seed int) []byte {
	_, grid, _ := bytes.Cut(text, []byte("\n"))
	t.paint(bytes.Fields(grid), rand.New(rand.NewPCG(uint64(seed), 0)))
	return grid
}

// paintOne makes solid the first wall from the middle on.
func paintOne(rows [][]byte, _ *rand.Rand) {
	half := rows[len(rows)/2][len(rows[0])/2:]
	if at := bytes.IndexByte(half, '#'); at >= 0 {
		half[at] = '@'
	}
}

// paintDust makes solid one wall in a hundred.
func paintDust(rows [][]byte, random *rand.Rand) {
	for _, row := range rows {
		for col, cell := range row {
			if cell == '#' && random.IntN(100) == 0 {
				row[col] = '@'
			}
		}
	}
}

// paintRocks tries a disc of radius 1 to 4 for every thousand cells, and keeps those that
// have only walls in and around their squares. So they cut nothing off.
func paintRocks(rows [][]byte, random *rand.Rand) {
	for range len(rows) * len(rows[0]) / 1000 {
		radius := 1 + random.IntN(4)
		side := 2*radius + 3
		top, left := random.IntN(len(rows)-side), random.IntN(len(rows[0])-side)
		walls := 0
		for _, row := range rows[top : top+side] {
			walls += bytes.Count(row[left:left+side], []byte{'#'})
		}
		for i := 0; walls == side*side && i < walls; i++ {
			if down, right := i/side-side/2, i%side-side/2; down*down+right*right <= radius*radius {
				rows[top+i/side][left+i%side] = '@'
			}
		}
	}
}
