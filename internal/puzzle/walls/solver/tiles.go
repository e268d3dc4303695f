package solver

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/search"
)

// A grid that is too much for the memory is cut into tiles, along seams that have open cells
// somewhere on both sides. Each tile is solved with all that lies outside it taken to be open.
//
// What is outside a tile is one or two connected parts, and each has a true open cell. So an
// answer joins them to each other and to the tile's open cells, and its breaks in the tile are
// an answer of that tile. No wall is in two tiles, so the sum of their bounds is a true one.
//
// A tile gains by tunnels that end at a seam. So the bound is close if a tile is many tunnels
// wide, and only those tunnels must be dug anew. The cost is in proportion to the cells.

const (
	// A tile's side is tileTunnels times the mean tunnel, within limits. Two tiles of the
	// largest size can be rotated at once in the default memory.
	tileTunnels              = 64
	minTileSide, maxTileSide = 256, 640
	// tileWork is the most work for each cell of a tile.
	tileWork = 4_000
	// seamWidth is how far a tunnel may stray to get across a seam.
	seamWidth = 4
)

// tiles cuts the box around the open cells evenly, into parts no longer than side. The outer
// ones reach to the edge of the grid.
func (g *Grid) tiles(side int) (tiles []rectangle) {
	seams := func(from, to, end int) []int {
		at, parts := []int{0}, (to-from+side-1)/side
		for i := 1; i < parts; i++ {
			at = append(at, from+(to-from)*i/parts)
		}
		return append(at, end)
	}
	box := g.openBox()
	rows, cols := seams(box.top, box.bottom, g.rows), seams(box.left, box.right, g.cols)
	for i, bottom := range rows[1:] {
		for j, right := range cols[1:] {
			tiles = append(tiles, rectangle{rows[i], cols[j], bottom, right})
		}
	}
	return tiles
}

// relaxSeams solves the tiles, two at a time, and keeps the tunnels that reach no seam.
func (s *solving) relaxSeams(ctx context.Context, tiles []rectangle) (relaxation, error) {
	g := s.grid
	found, faults := make([]standing, len(tiles)), make([]error, len(tiles))
	everyOther := func(first int) func(*search.Meter) {
		return func(*search.Meter) {
			for i := first; i < len(tiles); i += 2 {
				found[i], faults[i] = s.searchTile(ctx, g.cut(tiles[i]), s.budget.Bytes()/2)
			}
		}
	}
	// These two only wait for searches, so they must not hold the cores that those share.
	search.Budget{Cores: search.NewCores(2)}.Run(ctx, everyOther(0), everyOther(1))

	r := relaxation{kept: container.NewSet(len(g.cells)), width: seamWidth}
	for i, tile := range tiles {
		r.bound += found[i].bound
		frame := g.frame(tile)
		for cell := range found[i].broken().All() {
			row, col := frame.top+int(cell)/frame.cols(), frame.left+int(cell)%frame.cols()
			r.kept.Add(int32(row*g.cols + col))
		}
	}
	r.redoTunnels(g, g.rims(tiles))
	return r, cmp.Or(faults...)
}

// searchTile treats a tile as the whole grid would be treated, if that fitted.
func (s *solving) searchTile(ctx context.Context, tile *Grid, memory int64) (standing, error) {
	ctx, stop := search.WithWork(ctx, tileWork*int64(len(tile.cells)))
	defer stop()
	ctx, other := s.beginAside(ctx, tile, memory)
	defer other.stop()
	var err error
	switch {
	case other.tree == nil:
	case s.tunnel() >= shortTunnel && tile.rotatable(other.budget.Memory):
		err = other.relax(ctx, other.relaxCorners)
	default:
		err = other.prove(ctx)
	}
	return other.standing, err
}

// frame returns a tile with one more row or column beyond each of its seams.
func (g *Grid) frame(tile rectangle) rectangle {
	return rectangle{max(tile.top-1, 0), max(tile.left-1, 0), min(tile.bottom+1, g.rows), min(tile.right+1, g.cols)}
}

// cut returns the grid of a tile's frame, which is open outside the tile.
func (g *Grid) cut(tile rectangle) *Grid {
	frame := g.frame(tile)
	cells := slices.Repeat([]byte{Open}, frame.cols()*frame.rows())
	for row := tile.top; row < tile.bottom; row++ {
		copy(cells[(row-frame.top)*frame.cols()+tile.left-frame.left:], g.cells[row*g.cols:][tile.left:tile.right])
	}
	return &Grid{rows: frame.rows(), cols: frame.cols(), cells: cells, moves: g.moves, hasSolid: bytes.IndexByte(cells, Solid) >= 0}
}

// rims returns the cells on both sides of the seams.
func (g *Grid) rims(tiles []rectangle) (cells []int32) {
	for _, tile := range tiles {
		for col := tile.left; tile.top > 0 && col < tile.right; col++ {
			cells = append(cells, int32((tile.top-1)*g.cols+col), int32(tile.top*g.cols+col))
		}
		for row := tile.top; tile.left > 0 && row < tile.bottom; row++ {
			cells = append(cells, int32(row*g.cols+tile.left-1), int32(row*g.cols+tile.left))
		}
	}
	return cells
}
