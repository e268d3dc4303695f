package hwang

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/search"
)

// picture is a grid of # and . with so many columns.
type picture struct {
	cols  int32
	cells []byte
}

func (p picture) String() string {
	return "\n" + string(bytes.Join(slices.Collect(slices.Chunk(p.cells, int(p.cols))), []byte("\n")))
}

// steps returns each pair of cells that share a side.
func (p picture) steps() (pairs [][2]int32) {
	for cell := range int32(len(p.cells)) {
		if cell%p.cols > 0 {
			pairs = append(pairs, [2]int32{cell - 1, cell})
		}
		if cell >= p.cols {
			pairs = append(pairs, [2]int32{cell - p.cols, cell})
		}
	}
	return pairs
}

// problem is a picture as this package and as the naive solvers see it. A region is the
// vertex of its first cell.
type problem struct {
	Grid
	all      steinertest.Instance
	steps    [][2]int32           // the cells of each edge of all
	spanning steinertest.Instance // the paths of the links
}

func (p picture) problem(t *testing.T) problem {
	vertex := container.NewUnionFind(int32(len(p.cells)))
	for _, step := range p.steps() {
		if p.cells[step[0]] == '.' && p.cells[step[1]] == '.' {
			vertex.Unite(step[0], step[1])
		}
	}
	all := steinertest.Instance{Terminal: make([]bool, len(p.cells))}
	grid := Grid{Rows: len(p.cells) / int(p.cols), Cols: int(p.cols), Regions: make([]int32, len(p.cells))}
	regions := int32(0)
	for cell := range int32(len(p.cells)) {
		if p.cells[cell] == '.' && vertex.Find(cell) == cell {
			regions++
			all.Terminal[cell], grid.Regions[cell] = true, regions
		}
		grid.Regions[cell] = grid.Regions[vertex.Find(cell)]
	}
	walled := slices.DeleteFunc(p.steps(), func(step [2]int32) bool { return vertex.Find(step[0]) == vertex.Find(step[1]) })
	for _, step := range walled {
		all.Edges = append(all.Edges, graph.Edge{U: vertex.Find(step[0]), V: vertex.Find(step[1]), Cost: 1})
	}
	w := steinertest.NewWorker(t.Context(), 0, search.DefaultMemory)
	g := all.Graph(w)
	spanning := graph.NewVoronoi(w, g)
	grid.Links = spanning.Links
	others := make([]bool, len(g.Arcs))
	for a, is := range spanning.OnTree {
		others[a] = !is
	}
	return problem{grid, all, walled, steinertest.Without(g, others)}
}

var ample = Limits{Bytes: math.MaxInt32, Work: math.MaxInt32}

// winding has a few regions, each the trace of a random walk with long straight runs. Such
// a region can lie on both sides of a trunk.
func winding(random *rand.Rand) picture {
	rows, cols := 5+random.Int32N(10), 5+random.Int32N(10)
	p := picture{cols, bytes.Repeat([]byte{'#'}, int(rows*cols))}
	for range 3 + random.IntN(5) {
		at, h := point{random.Int32N(rows), random.Int32N(cols)}, heading(random.IntN(4))
		for range 1 + random.IntN(3)/2*random.IntN(30) {
			p.cells[at.row*cols+at.col] = '.'
			if random.IntN(4) == 0 {
				h = heading(random.IntN(4))
			}
			at = at.moved(h, 1)
			at = point{min(max(at.row, 0), rows-1), min(max(at.col, 0), cols-1)}
		}
	}
	return p
}

func checkSeed(t *testing.T, seed uint64) {
	p := winding(rand.New(rand.NewPCG(seed, 0)))
	in := p.problem(t)
	if len(in.Links) == 0 {
		return
	}
	steps, complete := FSTs(search.NewMeter(t.Context()), in.Grid, ample)
	few := in.spanning
	for i, step := range in.steps {
		if across := step[1]-step[0] == 1; across && steps.Across.Has(step[0]) || !across && steps.Down.Has(step[0]) {
			few.Edges = append(few.Edges, in.all.Edges[i])
		}
	}
	if got, want := few.Optimum(), in.all.Optimum(); !complete || got != want {
		t.Fatalf("seed %d: the listed steps hold a tree of %d, and the grid one of %d:%v", seed, got, want, p)
	}
}

func TestTheListedStepsHoldABestAnswer(t *testing.T) {
	for seed := range uint64(steinertest.Trials(1500)) {
		checkSeed(t, seed)
	}
}

func FuzzFSTs(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkSeed)
}

// The large region can have a leg on either side of the trunk, at one cost. Only the one
// that is opposite the next leg can go on, so neither may stand in for the other.
func TestAWalkKeepsALegOnEachSide(t *testing.T) {
	rows := strings.Fields(`
		........####
		.######.####
		.######.####
		.########.##
		.####.#####.
		.###########
		.######.####
		.######.####
		........####`)
	for range 2 {
		p := picture{int32(len(rows[0])), []byte(strings.Join(rows, ""))}
		plane := newPlane(&allowance{Limits: ample, meter: search.NewMeter(t.Context())}, p.problem(t).Grid)
		walker := trunk{plane: plane, harvest: newHarvest(plane)}
		walker.walk(point{4, 5}, 0)
		if got := walker.harvest.cost([]int32{0, 1, 2, 3}); got != 9 {
			t.Errorf("the walk east joins all four regions for %d, want 9:%v", got, p)
		}
		slices.Reverse(rows)
	}
}
