package solver

import (
	"context"
	"slices"
	"testing"

	"github.com/puzzled/puzzled/internal/search"
)

// byDetour returns what the first answer and the detour give, without the exact search.
func byDetour(t *testing.T, g *Grid) Result {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	s := newSolving(ctx, &progress{standing: standing{grid: g, maxBreaks: len(g.cells)}, stop: stop}, search.Budget{})
	if err := s.detour(ctx); err != nil {
		t.Fatalf("%v:%s", err, g.text())
	}
	got, err := s.result()
	if err != nil {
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
		got, want := byDetour(t, rocky), optimum(t, rocky, search.Budget{})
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
	const side = 4 * corridorWidth
	var barrier []Position
	for row := range int32(side - 1) {
		barrier = append(barrier, Position{row + 1, side / 2})
	}
	g := draw(side, side, func(row, col int) bool { return row == 0 && col%(side-1) == 0 }).withSolid(barrier...)
	if got, want := byDetour(t, g), 3*(side-1)-1; len(got.Breaks) != want {
		t.Errorf("got %d breaks, want %d", len(got.Breaks), want)
	}
}
