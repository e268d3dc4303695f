package solver

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner"
	"github.com/puzzled/puzzled/internal/search"
)

// byRelaxation relaxes a grid's diagonal steps, or else its solid cells.
func byRelaxation(t *testing.T, g *Grid) Result {
	t.Helper()
	if g.moves == SidesAndCorners {
		return relaxedBy(t, g, (*solving).relaxCorners)
	}
	return relaxedBy(t, g, (*solving).relaxSolid)
}

// relaxedBy returns what the first answer and a relaxation give, without the exact search.
func relaxedBy(t *testing.T, g *Grid, relaxed func(*solving, context.Context) (relaxation, error)) Result {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	ctx, s := g.begin(ctx, Options{MaxBreaks: len(g.cells)})
	var fault error
	if s.tree != nil {
		fault = s.relax(ctx, func(ctx context.Context) (relaxation, error) { return relaxed(s, ctx) })
	}
	got, err := s.result()
	if err := errors.Join(fault, err); err != nil {
		t.Fatalf("%v:%s", err, g.text())
	}
	return got
}

func (g *Grid) withSolid(places ...Position) *Grid {
	rocky := &Grid{rows: g.rows, cols: g.cols, cells: slices.Clone(g.cells), hasSolid: true}
	for _, at := range places {
		rocky.cells[int(at.Row-1)*g.cols+int(at.Col-1)] = Solid
	}
	return rocky
}

func TestADetourIsNearTheBestAndItsBoundIsThePlainGrids(t *testing.T) {
	random, free, count := seeded(6), 0, rounds(24)
	for range count {
		g := blots(random, 40, 40, 12, 0)
		plain := solve(t.Context(), t, g, Options{MaxBreaks: NoCap})
		rocky := g.withSolid(plain.Breaks[random.IntN(len(plain.Breaks))])
		got, want := byRelaxation(t, rocky), optimum(t, rocky, search.Budget{})
		if got.LowerBound != plain.LowerBound || len(got.Breaks) > plain.LowerBound+2 || want < got.LowerBound || want > len(got.Breaks) {
			t.Fatalf("got %d breaks and the bound %d, for the optimum %d:%s", len(got.Breaks), got.LowerBound, want, rocky.text())
		}
		if got.Status == search.Optimal {
			free++
		}
	}
	if free < count/3 {
		t.Errorf("only %d of %d detours cost nothing", free, count)
	}
}

func TestADetourMayHaveToLeaveItsCorridor(t *testing.T) {
	const side = 4 * detourWidth
	var barrier []Position
	for row := range int32(side - 1) {
		barrier = append(barrier, Position{row + 1, side / 2})
	}
	g := draw(side, side, func(row, col int) bool { return row == 0 && col%(side-1) == 0 }).withSolid(barrier...)
	if got, want := byRelaxation(t, g), 3*(side-1)-1; len(got.Breaks) != want {
		t.Errorf("got %d breaks, want %d", len(got.Breaks), want)
	}
}

func TestARotatedGridGivesACloseBoundAndAnswer(t *testing.T) {
	random := seeded(7)
	for i := range rounds(8) {
		g := blots(random, 40+random.IntN(20), 40+random.IntN(20), 10, i%2*4)
		g.moves = SidesAndCorners
		got, want := byRelaxation(t, g), optimum(t, g, search.Budget{})
		if got.LowerBound > want || got.LowerBound < want-want/16 || len(got.Breaks) > want+1 {
			t.Fatalf("got %d breaks and the bound %d, for the optimum %d:%s", len(got.Breaks), got.LowerBound, want, g.text())
		}
	}
}

func TestOnlyAGridThatFitsIsRotated(t *testing.T) {
	const memory = search.DefaultMemory - ownBytes*MaxCells
	square, strip := &Grid{rows: MaxSquare, cols: MaxSquare}, &Grid{rows: MaxCells / MaxSide, cols: MaxSide}
	if !square.rotatable(memory) || square.rotatable(memory/2) || strip.rotatable(100*memory) {
		t.Error("the largest square must fit the default memory, but not half of it, and a strip never")
	}
	if cells := maxRotatedSide * maxRotatedSide; cells > steiner.MaxVertices {
		t.Errorf("the engine cannot hold a rotated grid of %d cells", cells)
	}
}

func TestASearchThatWasCutShortCanBeginAgain(t *testing.T) {
	g := blots(seeded(8), 80, 80, 16, 0)
	g.moves = SidesAndCorners
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	ctx, s := g.begin(ctx, Options{MaxBreaks: len(g.cells)})
	if err := s.proveWithin(ctx, 1<<16); err != nil || s.bound == s.count {
		t.Fatalf("got %v, or a proof for hardly any work", err)
	}
	if err := s.prove(ctx); err != nil || s.bound != s.count || s.bound != optimum(t, g, search.Budget{}) {
		t.Errorf("got %v, with %d breaks and the bound %d", err, s.count, s.bound)
	}
}
