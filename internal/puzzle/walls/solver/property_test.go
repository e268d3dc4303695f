package solver

import (
	"context"
	"testing"
	"time"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner"
	"github.com/puzzled/puzzled/internal/search"
)

// checkSeed solves a random grid, under a random symmetry, budget and cap, and
// compares the result with a naive solver's.
func checkSeed(t *testing.T, seed uint64) {
	t.Helper()
	random := seeded(seed)
	var g *Grid
	var want int
	if random.IntN(4) == 0 {
		g = assorted(random, ContestMaxSide+1+random.IntN(10), 1+random.IntN(6))
		want = sweep(g)
	} else {
		g = blots(random, 6+random.IntN(12), 6+random.IntN(12), 4+random.IntN(4), random.IntN(2)*random.IntN(12))
		want = joinSubsets(g)
	}
	g = g.anySymmetry(random)
	opts := Options{MaxBreaks: NoCap, Budget: search.Budget{Cores: search.NewCores(1 + random.IntN(4))}}
	if random.IntN(4) == 0 {
		opts.MaxBreaks = max(0, want-1+random.IntN(3))
	}
	// A search with too little memory for a proof may go on until time ends.
	limit := patience
	if random.IntN(8) == 0 {
		opts.Budget.Memory, limit = 1<<(10+random.IntN(10)), time.Duration(random.IntN(3000))*time.Microsecond
	}
	ctx, stop := context.WithTimeout(t.Context(), limit)
	defer stop()
	got := solve(ctx, t, g, opts)
	settled := got.Status == search.Optimal || got.Status == search.Infeasible
	if got.LowerBound > want || got.Breaks != nil && len(got.Breaks) < want || limit == patience && !settled {
		t.Fatalf("seed %d: got %v with %+v, want %d:%s", seed, got, opts, want, g.text())
	}
}

func TestAnyBudgetAndSymmetryAgreeWithNaiveSolvers(t *testing.T) {
	for seed := range uint64(rounds(2500)) {
		checkSeed(t, seed)
	}
}

func FuzzSolve(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkSeed)
}

// hananOptimum proves the optimum on the Hanan grid, without Hwang's shapes.
func hananOptimum(t *testing.T, g *Grid) int {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	ids, count := g.Regions()
	if count < 2 {
		return 0
	}
	problem, cells := g.problem(ids, g.hananSteps())
	best := &progress{standing: standing{grid: g, maxBreaks: len(g.cells), count: len(g.cells)}, vertexCells: cells, stop: stop}
	if err := steiner.Solve(ctx, search.Budget{}, problem, best); err != nil {
		t.Fatalf("%v:%s", err, g.text())
	}
	got, err := best.result()
	if err != nil || got.Status != search.Optimal {
		t.Fatalf("got %v and %v on the Hanan grid:%s", got, err, g.text())
	}
	return got.LowerBound
}

// checkRoutes solves a grid that is too large for the naive solvers in two ways, which
// share no test of what an FST may look like.
func checkRoutes(t *testing.T, seed uint64) {
	t.Helper()
	random := seeded(seed)
	rows, cols := 10+random.IntN(20), 10+random.IntN(20)
	g := noise(random, rows, cols, 0.1+0.4*random.Float64())
	if random.IntN(3) > 0 {
		g = blots(random, rows, cols, 8+random.IntN(16), random.IntN(2)*random.IntN(20))
	}
	other := g.anySymmetry(random)
	if got, want := optimum(t, other, search.Budget{}), hananOptimum(t, g); got != want {
		t.Fatalf("seed %d: got %d for%s\nand %d on the Hanan grid of%s", seed, got, other.text(), want, g.text())
	}
}

func TestShapesAndTheHananGridHoldTheSameOptimum(t *testing.T) {
	for seed := range uint64(rounds(200)) {
		checkRoutes(t, seed)
	}
}

func FuzzShapesAndHananGrid(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkRoutes)
}
