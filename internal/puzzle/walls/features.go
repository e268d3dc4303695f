package walls

import (
	"math/bits"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/feature"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

func describe(c *pb.Case) (f feature.List) {
	g, ok := smallGridOf(c)
	if !ok {
		return nil
	}
	o := g.outline()
	regions, breaks, all := g.regions(), g.fewest(), g.open|g.walls
	f.Number("it takes %s breaks", breaks)
	f.Number("the grid has %s regions", len(regions))
	f.Number("the grid has %s rows", o.height)
	f.Number("the grid has %s walls", bits.OnesCount64(g.walls))
	f.Number("the grid has %s open cells", bits.OnesCount64(g.open))

	top, bottom, left, right := o.top, o.bottom, o.left, o.right
	border := top | bottom | left | right
	for _, part := range []part{
		{"the top left corner", top & left}, {"the bottom right corner", bottom & right},
		{"the top right corner", top & right}, {"the bottom left corner", bottom & left},
		{"the first row", top}, {"the last row", bottom}, {"the first column", left}, {"the last column", right},
		{"the last row or column", bottom | right}, {"the first row or column", top | left},
		{"the border", border}, {"the inside", all &^ border},
	} {
		f.Either(part.name+" has an open cell", part.name+" has no open cell", g.open&part.cells != 0)
		f.Either("every best answer breaks a wall in "+part.name, "some best answer breaks no wall in "+part.name,
			!smallGrid{open: g.open, walls: g.walls &^ part.cells}.joinable(breaks))
		alone := false
		for _, region := range regions {
			alone = alone || region&^part.cells == 0
		}
		f.Some("%s region lies wholly in "+part.name, alone)
	}

	smallest, largest, farthest, loneliest := bits.OnesCount64(g.open), 0, 0, 0
	for _, region := range regions {
		smallest, largest = min(smallest, bits.OnesCount64(region)), max(largest, bits.OnesCount64(region))
		if farthest = max(farthest, g.span(region, g.open)); len(regions) > 1 {
			loneliest = max(loneliest, g.gap(region, g.open&^region))
		}
	}
	f.Number("the smallest region has %s cells", smallest)
	f.Number("the largest region has %s cells", largest)
	f.Number("the two regions that are farthest apart have %s walls between them", farthest)
	f.Number("the loneliest region has %s walls between it and the nearest other", loneliest)
	f.Either("it takes more breaks than joining the two farthest regions does", "joining the two farthest regions can join them all", breaks > farthest)
	f.Either("it takes more breaks than reaching the region farthest from the first does", "reaching the region farthest from the first can join them all", breaks > g.span(g.home(), g.open))
	f.Either("the breaks are one fewer than the regions", "the breaks are not one fewer than the regions", breaks == len(regions)-1)
	needs := func(name string, walls uint64) {
		f.Either("every best answer breaks "+name, "some best answer does not break "+name, !smallGrid{open: g.open, walls: g.walls &^ walls}.joinable(breaks))
	}
	needs("the first wall, in reading order", g.walls&-g.walls)
	needs("the last wall, in reading order", 1<<bits.Len64(g.walls)>>1)
	f.Either("a broken wall must serve more than two regions", "no broken wall need serve more than two regions", g.pairwise() > breaks)
	var beside uint64
	for _, region := range regions {
		beside |= g.around(region)
	}
	f.Either("a wall must be broken that touches no open cell", "only walls that touch an open cell need be broken",
		!smallGrid{open: g.open, walls: g.walls & beside}.joinable(breaks))
	busiest := 0
	for walls := g.walls; walls != 0; walls &= walls - 1 {
		touched := 0
		for _, region := range regions {
			touched += min(1, bits.OnesCount64(g.around(walls&-walls)&region))
		}
		busiest = max(busiest, touched)
	}
	f.Number("some wall touches %s regions", busiest)
	f.Number("the first region has %s cells", bits.OnesCount64(g.home()))
	f.Either("two regions touch at a corner", "no regions touch at a corner", len(smallGrid{g.open, g.walls, throughCorners}.regions()) < len(regions))
	f.Either("a row ends in an open cell and the next starts with one", "no row ends in an open cell where the next starts with one",
		(g.open&right)<<(stride-o.width+1)&g.open != 0)
	f.Either("a row or a column is open at both ends", "no row or column is open at both ends",
		(g.open&left)<<(o.width-1)&g.open != 0 || (g.open&top)<<((o.height-1)*stride)&g.open != 0)
	for _, way := range []struct {
		name  string
		steps func(cells uint64) uint64
	}{
		{"up", func(c uint64) uint64 { return c<<1 | c>>1 | c<<stride }},
		{"left", func(c uint64) uint64 { return c<<1 | c<<stride | c>>stride }},
		{"up or left", func(c uint64) uint64 { return c<<1 | c<<stride }},
	} {
		f.HangsOn("no step led "+way.name, breaks <= solver.ContestMaxBreaks && !smallGrid{g.open, g.walls, way.steps}.joinable(breaks))
	}
	return f
}

// outline is the outer rows and columns of a grid.
type outline struct {
	height, width            int
	top, bottom, left, right uint64
}

// part is some cells of a grid, and what they are called.
type part struct {
	name  string
	cells uint64
}

func (g smallGrid) outline() outline {
	all := g.open | g.walls
	o := outline{height: (bits.Len64(all) + stride - 1) / stride, width: bits.TrailingZeros64(^all)}
	for row := range o.height {
		o.left |= 1 << (row * stride)
	}
	o.top = 1<<o.width - 1
	o.bottom, o.right = o.top<<((o.height-1)*stride), o.left<<(o.width-1)
	return o
}
