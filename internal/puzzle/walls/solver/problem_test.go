package solver

import (
	"context"
	"reflect"
	"testing"

	"github.com/puzzled/puzzled/internal/search"
)

func usefulSteps(ctx context.Context, g *Grid, memory int64) steps {
	ids, count := g.Regions()
	tree := spanRegions(search.NewMeter(context.WithoutCancel(ctx)), g, ids, count)
	return g.usefulSteps(search.NewMeter(ctx), ids, tree, memory)
}

// zip is three rows whose best answer is one FST: a trunk from the left, with a
// short leg every third column, on alternate sides.
func zip(legs int) *Grid {
	return draw(3, 3*legs+1, func(row, col int) bool { return row == 1 && col == 0 || col > 0 && row != 1 && col%6 == 3*row/2 })
}

func TestTheHananGridStandsInForShapesThatCannotBeListed(t *testing.T) {
	for name, c := range map[string]struct {
		grid   *Grid
		memory int64
		listed bool
	}{
		"a long FST":              {zip(40), search.DefaultMemory, true},
		"one that is too long":    {zip(80), search.DefaultMemory, false},
		"no room for the plane":   {knights(30), 1 << 10, false},
		"no room for the harvest": {knights(30), 1 << 16, false},
	} {
		if listed := !reflect.DeepEqual(usefulSteps(t.Context(), c.grid, c.memory), c.grid.hananSteps()); listed != c.listed {
			t.Errorf("%s: the steps are those of the Hanan grid: %v", name, !listed)
		}
	}
	for _, legs := range []int{40, 61, 62, 63, 64, 80} {
		g := zip(legs)
		if got, want := optimum(t, g, search.Budget{}), sweep(g.turned()); got != want {
			t.Errorf("got %d for a zip of %d legs, want %d", got, legs, want)
		}
	}
}

func TestAListThatWasStoppedIsNotUsed(t *testing.T) {
	if usefulSteps(ended(), knights(30), search.DefaultMemory) != nil {
		t.Error("a search that had no time gave steps")
	}
}

func TestShapesLeaveLittleOfAnEmptyPlane(t *testing.T) {
	g := blots(seeded(1), 200, 200, 30, 0)
	useful, lines := usefulSteps(t.Context(), g, search.DefaultMemory), g.hananSteps()
	if got, all := useful[0].from.Len()+useful[1].from.Len(), lines[0].from.Len()+lines[1].from.Len(); got > all/2 {
		t.Errorf("the FSTs have %d steps, and the Hanan grid %d", got, all)
	}
}
