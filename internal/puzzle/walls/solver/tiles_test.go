package solver

import (
	"context"
	"testing"

	"github.com/puzzled/puzzled/internal/search"
)

func byTiles(t *testing.T, g *Grid, side int) Result {
	t.Helper()
	return relaxedBy(t, g, func(s *solving, ctx context.Context) (relaxation, error) {
		return s.relaxSeams(ctx, g.tiles(side))
	})
}

func TestTilesOfAnySizeGiveATrueBound(t *testing.T) {
	random := seeded(10)
	for range rounds(300) {
		grid := anyTerrain(random, 14)
		g, err := ParseGridWith(grid.rows(), grid.moves)
		if err != nil {
			continue
		}
		side := 1 + random.IntN(9)
		if got, want := byTiles(t, g, side), grid.byDreyfusWagner(); got.LowerBound > want {
			t.Fatalf("tiles of %d give the bound %d, past %d, with moves %d:%s", side, got.LowerBound, want, g.moves, g.text())
		}
	}
}

// A tile must be crossed only if there are open cells on both sides of it.
func TestNoTunnelIsOwedBeyondTheOpenCells(t *testing.T) {
	g := draw(3, 60, func(row, col int) bool { return row == 1 && (col == 25 || col == 35) })
	if got := byTiles(t, g, 5); got.LowerBound != 9 {
		t.Errorf("got the bound %d, want 9", got.LowerBound)
	}
}

// A corridor is built, not parsed. If a bug cut one apart, its first answer must still end.
func TestRegionsThatCannotMeetHaveNoSpanningTree(t *testing.T) {
	g := mustParse(t, ".###.").withSolid(Position{1, 3})
	ids, count := g.Regions()
	if tree := spanRegions(search.NewMeter(t.Context()), g, ids, count); tree != nil {
		t.Errorf("got the tree %+v", tree)
	}
}

func TestWideTilesGiveACloseBoundAndAnswer(t *testing.T) {
	g := noise(seeded(11), 120, 100, 0.15)
	g.moves = SidesAndCorners
	got, want := byTiles(t, g, 60), optimum(t, g, search.Budget{})
	if got.LowerBound > want || got.LowerBound < want-want/12 || len(got.Breaks) > want+want/100 {
		t.Errorf("got %d breaks and the bound %d, for the optimum %d", len(got.Breaks), got.LowerBound, want)
	}
}

func TestAStripThatIsTooLongToRotateIsRotatedInTiles(t *testing.T) {
	const cols = maxRotatedSide + 100
	g := draw(9, cols, func(row, col int) bool { return col%50 == 0 && row == col/50%9 })
	g.moves = SidesAndCorners
	got := relaxedBy(t, g, func(s *solving, ctx context.Context) (relaxation, error) { return s.relaxer()(ctx) })
	if want := (cols - 1) / 50 * 49; got.LowerBound != want {
		t.Errorf("got the bound %d, want %d", got.LowerBound, want)
	}
}

func TestTilesThatHaveNoTimeStillGiveAnAnswer(t *testing.T) {
	g := noise(seeded(12), 60, 60, 0.1)
	g.moves = SidesAndCorners
	got := relaxedBy(t, g, func(s *solving, ctx context.Context) (relaxation, error) {
		late, stop := context.WithCancel(ctx)
		stop()
		return s.relaxSeams(late, g.tiles(20))
	})
	if want := optimum(t, g, search.Budget{}); got.LowerBound > want {
		t.Errorf("got the bound %d, past %d", got.LowerBound, want)
	}
}
