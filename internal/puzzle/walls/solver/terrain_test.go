package solver

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/search"
)

const unjoinable = 1 << 20

// terrain is a grid as the naive solvers below see it.
type terrain struct {
	cols  int
	cells []byte
	moves Moves
}

func (t terrain) rows() (rows []string) {
	for row := range slices.Chunk(t.cells, t.cols) {
		rows = append(rows, string(row))
	}
	return rows
}

func (t terrain) neighbours(cell int) (near []int) {
	for down := -1; down <= 1; down++ {
		for right := -1; right <= 1; right++ {
			next, col := cell+down*t.cols+right, cell%t.cols+right
			if next != cell && col >= 0 && col < t.cols && next >= 0 && next < len(t.cells) && t.cells[next] != Solid && (down*right == 0 || t.moves == SidesAndCorners) {
				near = append(near, next)
			}
		}
	}
	return near
}

// seeds returns one cell of each region.
func (t terrain) seeds() (seeds []int) {
	seen := make([]bool, len(t.cells))
	var visit func(int)
	visit = func(cell int) {
		if !seen[cell] && t.cells[cell] == Open {
			seen[cell] = true
			for _, next := range t.neighbours(cell) {
				visit(next)
			}
		}
	}
	for cell := range t.cells {
		if !seen[cell] && t.cells[cell] == Open {
			seeds = append(seeds, cell)
			visit(cell)
		}
	}
	return seeds
}

// byEverySet tries each wall broken and standing.
func (t terrain) byEverySet(from int) int {
	if len(t.seeds()) < 2 {
		return 0
	}
	best := unjoinable
	for cell := from; cell < len(t.cells); cell++ {
		if t.cells[cell] == Wall {
			t.cells[cell] = Open
			best = min(best, 1+t.byEverySet(cell+1))
			t.cells[cell] = Wall
		}
	}
	return best
}

// byDreyfusWagner finds, for each set of regions and each cell, the best tree that holds them.
func (t terrain) byDreyfusWagner() int {
	seeds := t.seeds()
	if len(seeds) < 2 {
		return 0
	}
	cost := func(cell int) int { return strings.Count(string(t.cells[cell]), string(Wall)) }
	best := make([][]int, 1<<len(seeds))
	for set := 1; set < len(best); set++ {
		best[set] = slices.Repeat([]int{unjoinable}, len(t.cells))
		var changed []int
		for cell := range t.cells {
			if i := slices.Index(seeds, cell); i >= 0 && set == 1<<i {
				best[set][cell] = 0
			}
			for part := (set - 1) & set; part > 0; part = (part - 1) & set {
				best[set][cell] = min(best[set][cell], best[part][cell]+best[set^part][cell]-cost(cell))
			}
			if best[set][cell] < unjoinable {
				changed = append(changed, cell)
			}
		}
		for ; len(changed) > 0; changed = changed[1:] {
			for _, next := range t.neighbours(changed[0]) {
				if through := best[set][changed[0]] + cost(next); through < best[set][next] {
					best[set][next], changed = through, append(changed, next)
				}
			}
		}
	}
	return best[len(best)-1][seeds[0]]
}

// withoutRelaxing has the exact search do all the work.
func withoutRelaxing(ctx context.Context, g *Grid) (Result, error) {
	ctx, s := g.begin(ctx, Options{MaxBreaks: unjoinable})
	defer s.stop()
	if err := s.prove(ctx); err != nil {
		return Result{}, err
	}
	return s.result()
}

// check compares both engines, and every snapshot on the way, with the fewest breaks.
func (t terrain) check(test *testing.T, want int) {
	test.Helper()
	shown := strings.Join(t.rows(), "\n")
	g, err := ParseGridWith(t.rows(), t.moves)
	if fault, refused := errors.AsType[*input.Error](err); refused != (want >= unjoinable) || refused && fault.Kind != input.NoAnswer {
		test.Fatalf("got %v, want %d, with moves %d for\n%s", err, want, t.moves, shown)
	} else if refused {
		return
	}
	ctx, cancel := context.WithTimeout(test.Context(), time.Minute)
	defer cancel()
	late, stop := context.WithCancel(ctx)
	stop()
	byDispatch, dispatchErr := Solve(ctx, g, Options{MaxBreaks: NoCap})
	if g.ContestSize() { // solid rows below it change nothing, and get it a search's memory
		g, _ = ParseGridWith(slices.Concat(t.rows(), slices.Repeat([]string{strings.Repeat("@", t.cols)}, ContestMaxSide)), t.moves)
	}
	bySearch, searchErr := withoutRelaxing(ctx, g)
	first, firstErr := g.search(late, unjoinable, Options{})
	if err := errors.Join(dispatchErr, searchErr, firstErr); err != nil || first.LowerBound > want || g.LeastBreaks() > want {
		test.Fatalf("%v, or a bound is past %d, with moves %d for\n%s", err, want, t.moves, shown)
	}
	if relaxed := byRelaxation(test, g); relaxed.LowerBound > want {
		test.Fatalf("the relaxation's bound is %d, past %d, with moves %d for\n%s", relaxed.LowerBound, want, t.moves, shown)
	}
	for _, got := range []Result{byDispatch, bySearch} {
		dug := terrain{t.cols, slices.Clone(t.cells), t.moves}
		for _, at := range got.Breaks {
			if cell := int(at.Row-1)*t.cols + int(at.Col-1); dug.cells[cell] == Wall {
				dug.cells[cell] = Open
			}
		}
		if got.Status != search.Optimal || len(got.Breaks) != want || len(dug.seeds()) > 1 {
			test.Fatalf("got %+v, want %d, with moves %d for\n%s", got, want, t.moves, shown)
		}
	}
}

func TestEverySmallGridWithEitherMoves(t *testing.T) {
	for _, size := range [][2]int{{1, 6}, {2, 3}, {3, 2}, {3, 3}} {
		cells := slices.Repeat([]byte{Wall}, size[0]*size[1])
		for count, done := 0, false; !done; count++ {
			// A reflection of a 3 x 3 grid comes up too, so a share of them is enough.
			for moves := Sides; moves <= SidesAndCorners && (len(cells) < 9 || count%7 == 0); moves++ {
				grid := terrain{size[1], cells, moves}
				grid.check(t, grid.byEverySet(0))
			}
			done = true
			for i := 0; i < len(cells) && done; i++ {
				cells[i] = "#.@#"[strings.IndexByte("#.@", cells[i])+1]
				done = cells[i] == Wall
			}
		}
	}
}

// anyTerrain has a few regions among solid cells, with either moves.
func anyTerrain(r *rand.Rand, side int) terrain {
	rows, cols := side-r.IntN(3), side-r.IntN(3)
	grid := terrain{cols, slices.Repeat([]byte{Wall}, rows*cols), Moves(r.IntN(2))}
	paint := func(kind byte, count, most int) {
		for range count {
			top, left := r.IntN(rows), r.IntN(cols)
			for row, width := top, 1+r.IntN(most); row < min(rows, top+1+r.IntN(most)); row++ {
				for col := left; col < min(cols, left+width); col++ {
					grid.cells[row*cols+col] = kind
				}
			}
		}
	}
	paint(Solid, r.IntN(2)*r.IntN(rows*cols/4), 1)
	paint(Solid, r.IntN(4), side/2)
	paint(Open, 2+r.IntN(5), 1+r.IntN(3))
	if r.IntN(5) == 0 { // a solid border, with whatever was open on it
		for cell, kind := range grid.cells {
			if row, col := cell/cols, cell%cols; kind == Wall && (row%(rows-1) == 0 || col%(cols-1) == 0) {
				grid.cells[cell] = Solid
			}
		}
	}
	return grid
}

func checkTerrain(t *testing.T, seed uint64) {
	grid := anyTerrain(seeded(seed), []int{ContestMaxSide, 9, 16}[seed%3])
	grid.check(t, grid.byDreyfusWagner())
}

func TestRandomTerrainAgainstANaiveSolver(t *testing.T) {
	for seed := range uint64(rounds(1200)) {
		checkTerrain(t, seed)
	}
}

// With a region on each side, the tunnels are long enough for the relaxation to come first.
func TestLongDiagonalTunnelsAgainstANaiveSolver(t *testing.T) {
	const side = 3*longTunnel + 4
	random := seeded(9)
	for range rounds(8) {
		grid := terrain{side, slices.Repeat([]byte{Wall}, side*side), SidesAndCorners}
		for range side {
			grid.cells[random.IntN(side*side)] = Solid
		}
		along := func() int { return side/4 + random.IntN(side/2) }
		for _, cell := range []int{along(), side * along(), side*along() + side - 1, side*(side-1) + along()} {
			grid.cells[cell] = Open
		}
		grid.check(t, grid.byDreyfusWagner())
	}
}

func FuzzTerrain(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkTerrain)
}

// The tunnel is far longer than any that an open grid needs.
func TestATunnelThatWindsThroughTheWholeGrid(t *testing.T) {
	const side = 401
	rows := make([]string, side)
	for row := range rows {
		rows[row] = []string{strings.Repeat("#", side), strings.Repeat("@", side-1) + "#", strings.Repeat("#", side), "#" + strings.Repeat("@", side-1)}[row%4]
	}
	walls := strings.Count(strings.Join(rows, ""), "#")
	rows[0], rows[side/2], rows[side-1] = "."+rows[0][1:], rows[side/2][:9]+"."+rows[side/2][10:], rows[side-1][1:]+"."
	for moves, want := range map[Moves]int{Sides: walls - 3, SidesAndCorners: walls - 3 - (side - 1)} {
		g, err := ParseGridWith(rows, moves)
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		if got, err := Solve(ctx, g, Options{MaxBreaks: NoCap}); err != nil || got.Status != search.Optimal || len(got.Breaks) != want {
			t.Errorf("moves %d: got %d breaks, at least %d, %v; want %d", moves, len(got.Breaks), got.LowerBound, err, want)
		}
		cancel()
	}
}

func TestAGridThatIsCutApartNamesItsParts(t *testing.T) {
	_, err := ParseGrid([]string{"#.@.", "@@@@", "#.#."})
	if want := "3 parts that no digging can join: row 1, column 2; row 1, column 4 and row 3, column 2 cannot reach each other"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}
