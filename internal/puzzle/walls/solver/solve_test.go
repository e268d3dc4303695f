package solver

import (
	"cmp"
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/puzzled/puzzled/internal/search"
)

// ended returns a context whose time is up.
func ended() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

// patience is the deadline of a search that should end by itself long before.
const patience = time.Minute

// rounds shrinks a number of random trials for a short run.
func rounds(full int) int {
	if testing.Short() {
		return max(full/8, 1)
	}
	return full
}

// solve calls Solve, and checks what holds of every result.
func solve(ctx context.Context, tb testing.TB, g *Grid, opts Options) Result {
	tb.Helper()
	if !g.ContestSize() {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, patience)
		defer stop()
	}
	result, err := Solve(ctx, g, opts)
	if err != nil {
		tb.Fatalf("%v:%s", err, g.text())
	}
	answered := result.Status == search.Optimal || result.Status == search.Feasible
	inOrder := slices.IsSortedFunc(result.Breaks, func(a, b Position) int {
		return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Col, b.Col))
	})
	if answered != (result.Breaks != nil) || !inOrder || answered && (result.Status == search.Optimal) != (len(result.Breaks) == result.LowerBound) {
		tb.Fatalf("the result %v is at odds with itself:%s", result, g.text())
	}
	return result
}

// optimum returns the fewest breaks that Solve proves.
func optimum(t *testing.T, g *Grid, budget search.Budget) int {
	t.Helper()
	result := solve(t.Context(), t, g, Options{MaxBreaks: NoCap, Budget: budget})
	if result.Status != search.Optimal {
		t.Fatalf("got %v with all the time there is:%s", result, g.text())
	}
	return result.LowerBound
}

// checkCaps checks the caps on either side of the optimum.
func checkCaps(t *testing.T, g *Grid, want int) {
	t.Helper()
	if got := solve(t.Context(), t, g, Options{MaxBreaks: want}); got.Status != search.Optimal || got.LowerBound != want {
		t.Fatalf("got %v under a cap of the optimum, %d:%s", got, want, g.text())
	}
	if want == 0 {
		return
	}
	if got := solve(t.Context(), t, g, Options{MaxBreaks: want - 1}); got.Status != search.Infeasible || got.LowerBound != want {
		t.Fatalf("got %v under a cap just below %d:%s", got, want, g.text())
	}
}

// assorted returns a grid of any kind: noise, rooms, or a pattern with flaws.
func assorted(random *rand.Rand, rows, cols int) *Grid {
	flawed := func(open bool) bool { return open != (random.IntN(12) == 0) }
	switch random.IntN(6) {
	case 0:
		return rooms(random, rows, cols, 2+random.IntN(1+rows*cols/16), 4)
	case 1:
		return draw(rows, cols, func(row, col int) bool { return flawed((row+col)%2 == 0) })
	case 2:
		return draw(rows, cols, func(row, col int) bool { return flawed((3*row+col)%5 == 0) })
	default:
		return noise(random, rows, cols, 0.03+0.5*random.Float64()*random.Float64())
	}
}

func TestContestExamples(t *testing.T) {
	six := mustParse(t, ".####", "#####", "#####", "#####", "###.#")
	if got := solve(ended(), t, six, Options{MaxBreaks: ContestMaxBreaks}); got.Status != search.Optimal || len(got.Breaks) != 6 {
		t.Errorf("got %v, want 6 breaks", got)
	}
	if got := solve(ended(), t, corners(5), Options{MaxBreaks: ContestMaxBreaks}); got.Status != search.Infeasible {
		t.Errorf("got %v for two corners, want no answer", got)
	}
}

func TestEveryGridUpTo4x4(t *testing.T) {
	for rows := 1; rows <= 4; rows++ {
		for cols := 1; cols <= 4; cols++ {
			for mask, want := range everyOptimum(rows, cols) {
				g := fromMask(rows, cols, mask)
				if got := optimum(t, g, search.Budget{}); got != want {
					t.Fatalf("got %d, want %d:%s", got, want, g.text())
				}
			}
		}
	}
}

func TestContestGridsAreExactAndRepeatable(t *testing.T) {
	random := seeded(1)
	for range rounds(2000) {
		g := assorted(random, ContestMaxSide, ContestMaxSide)
		checkCaps(t, g, sweep(g))
		first := solve(t.Context(), t, g, Options{MaxBreaks: NoCap})
		if again := solve(ended(), t, g, Options{MaxBreaks: NoCap}); !reflect.DeepEqual(first, again) {
			t.Fatalf("got %v and then %v:%s", first, again, g.text())
		}
	}
}

func TestSearchAgreesWithTheSweep(t *testing.T) {
	random := seeded(2)
	for i := range rounds(300) {
		g := assorted(random, ContestMaxSide+1+random.IntN(10), 1+random.IntN(6))
		want := sweep(g)
		if got := optimum(t, g, search.Budget{Cores: search.NewCores(1 + i%4)}); got != want {
			t.Fatalf("got %d, want %d:%s", got, want, g.text())
		}
		checkCaps(t, g, want)
		if first := solve(ended(), t, g, Options{MaxBreaks: NoCap}); first.LowerBound > want {
			t.Fatalf("the first bound is %d, past %d:%s", first.LowerBound, want, g.text())
		}
	}
}

func TestCombConnectsAnyGrid(t *testing.T) {
	random := seeded(4)
	for range rounds(1000) {
		g := assorted(random, 1+random.IntN(12), 1+random.IntN(12))
		got, err := standing{grid: g, maxBreaks: len(g.cells)/3 + g.rows + g.cols, breaks: comb(g)}.result()
		if err != nil || got.Breaks == nil {
			t.Fatalf("got %v, %v:%s", got, err, g.text())
		}
	}
}

func TestTimeUpOnEntry(t *testing.T) {
	if got := solve(ended(), t, corners(512), Options{MaxBreaks: NoCap}); got.Status != search.Optimal {
		t.Errorf("got %d breaks for two corners, want a shortest path", len(got.Breaks))
	}
	if got := solve(ended(), t, corners(MaxSquare), Options{MaxBreaks: NoCap}); got.Status != search.Feasible || len(got.Breaks) >= 500_000 {
		t.Errorf("got status %d and %d breaks on the largest grid", got.Status, len(got.Breaks))
	}
	if got := solve(ended(), t, knights(20), Options{MaxBreaks: 60}); got.Status != search.Undecided {
		t.Errorf("got %v under a cap between the first bound and answer", got)
	}
}

func TestCapEndsASearchThatHasNoProofInReach(t *testing.T) {
	// The first bound is 160, and an ascent passes the cap.
	if got := solve(t.Context(), t, knights(40), Options{MaxBreaks: 250}); got.Status != search.Infeasible {
		t.Errorf("got %v", got)
	}
}

func TestTooLittleMemoryStillAnswers(t *testing.T) {
	g := noise(seeded(5), 40, 40, 0.2)
	want := optimum(t, g, search.Budget{})
	if got := solve(t.Context(), t, g, Options{MaxBreaks: NoCap, Budget: search.Budget{Memory: 1}}); got.Status != search.Feasible || got.LowerBound > want {
		t.Errorf("got %v, where the optimum is %d", got, want)
	}
}

// watch runs a search until a snapshot is good enough, and checks that each is
// better than the last and that the result is no worse.
func watch(t *testing.T, g *Grid, budget search.Budget, enough func(Result) bool) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	feed, done := search.NewFeed[Result](), make(chan func() (Result, error), 1)
	go func() {
		result, err := Solve(ctx, g, Options{MaxBreaks: NoCap, Budget: budget, Feed: feed})
		done <- func() (Result, error) { return result, err }
	}()
	breaks, bound := len(g.cells), 0
	for final := false; !final; {
		var snapshot func() (Result, error)
		select {
		case snapshot = <-feed.Snapshots():
		case snapshot = <-done:
			final = true
		}
		got, err := snapshot()
		if err != nil || len(got.Breaks) > breaks || got.LowerBound < bound || !final && len(got.Breaks) == breaks && got.LowerBound == bound {
			t.Fatalf("got %d breaks, bound %d and %v, after %d and %d", len(got.Breaks), got.LowerBound, err, breaks, bound)
		}
		if breaks, bound = len(got.Breaks), got.LowerBound; enough(got) {
			stop()
		} else if final {
			t.Fatalf("the search ended at %d breaks, bound %d", breaks, bound)
		}
	}
}

func TestBothEndsMoveOnOneCore(t *testing.T) {
	watch(t, knights(25), search.Budget{Cores: search.NewCores(1)}, func(r Result) bool {
		return len(r.Breaks) <= r.LowerBound+r.LowerBound/10
	})
}

func TestEveryHardSubproblemGetsItsTurn(t *testing.T) {
	// Three patterns that resist proof, which meet only in the region of two open rows.
	g := draw(62, 20, func(row, col int) bool { return row%21 == 20 || (3*row+col)%5 == 0 })
	watch(t, g, search.Budget{Cores: search.NewCores(2)}, func(r Result) bool {
		return len(r.Breaks) <= r.LowerBound+r.LowerBound/12
	})
}

func TestAGridThatIsTooLargeToReduceStillImproves(t *testing.T) {
	for _, moves := range []Moves{Sides, SidesAndCorners} {
		g := noise(seeded(7), 300, 300, 0.03)
		g.moves = moves
		first := solve(ended(), t, g, Options{MaxBreaks: NoCap})
		// As much for each cell as the largest grid has by default, and a turn of the local search.
		watch(t, g, search.Budget{Memory: search.DefaultMemory/MaxCells*int64(len(g.cells)) + 6<<20}, func(r Result) bool {
			return len(r.Breaks) < len(first.Breaks)*49/50
		})
	}
}
