package steiner

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/search"
)

// unitCosts returns the instance as a Problem, with each edge cut into steps of 1.
func unitCosts(in steinertest.Instance) Problem {
	terminal := slices.Clone(in.Terminal)
	var steps [][2]int32
	for _, e := range in.Edges {
		for range e.Cost - 1 {
			steps = append(steps, [2]int32{e.U, int32(len(terminal))})
			e.U, terminal = int32(len(terminal)), append(terminal, false)
		}
		steps = append(steps, [2]int32{e.U, e.V})
	}
	return Problem{Terminal: terminal, Edges: func(yield func(u, v int32) bool) {
		for _, step := range steps {
			if !yield(step[0], step[1]) {
				return
			}
		}
	}}
}

// audit is a Reporter that checks every answer, and keeps the best of each report.
type audit struct {
	problem       Problem
	answer, bound int
	fault         error
}

func (a *audit) Bound(count int) { a.bound = max(a.bound, count) }

func (a *audit) Answer(vertices container.Set) {
	inside := slices.Clone(a.problem.Terminal)
	for v := range vertices.All() {
		inside[v] = true
	}
	var edges []graph.Edge
	for u, v := range a.problem.Edges {
		edges = append(edges, graph.Edge{U: u, V: v})
	}
	if steinertest.SpanningCost(edges, inside) == graph.Endless {
		a.fault = errors.New("an answer does not connect the terminals")
	}
	a.answer = min(a.answer, vertices.Len())
}

// anyTuning turns each technique off, down or up at random.
func anyTuning(random *rand.Rand) *tuning {
	effort := func() int64 { return []int64{0, 0, 20, 200, 2000}[random.IntN(5)] }
	return &tuning{
		quickFSTs: effort(), deepFSTs: effort(), quickTables: effort(), deepTables: effort(),
		firstProof: effort(), previewWork: effort(), maxQuickFSTs: 100 * effort(),
		ascents: random.IntN(3), patience: random.IntN(2), maxRelaxedEdges: []int{10, 1000, 1000}[random.IntN(3)],
		firstBeam: random.IntN(3), maxBeam: 1 << random.IntN(8),
		heuristics: random.IntN(3) == 0,
	}
}

func kings(random *rand.Rand) steinertest.Instance {
	return steinertest.Kings(random, 4+random.Int32N(4), 4+random.Int32N(4), 3+random.IntN(4))
}

// checkSolve solves a few instances that share a terminal, with any tuning and budget.
func checkSolve(ctx context.Context, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 3))
	in, want := steinertest.Instance{Terminal: []bool{true}}, 0
	for range 1 + random.IntN(3) {
		part := []func(*rand.Rand) steinertest.Instance{steinertest.Lattice, steinertest.Tangle, steinertest.Cover, steinertest.Cover, kings, kings}[random.IntN(6)](random)
		want += part.Optimum() + 1
		base := int32(len(in.Terminal))
		in.Terminal = append(in.Terminal, part.Terminal...)
		in.Edges = append(in.Edges, graph.Edge{U: 0, V: base + part.Having(true)[0], Cost: 1})
		for _, e := range part.Edges {
			in.Edges = append(in.Edges, graph.Edge{U: base + e.U, V: base + e.V, Cost: e.Cost})
		}
	}
	want -= len(in.Having(true)) - 1

	t, budget := anyTuning(random), search.Budget{Cores: search.NewCores(1 + random.IntN(4))}
	if random.IntN(4) == 0 {
		budget.Memory = 1 << (12 + random.IntN(7))
	}
	// A search that can have no proof would improve its trees until time ends.
	mustClose, patience := budget.Memory == 0 && t.maxRelaxedEdges >= 1000, time.Minute
	if !mustClose {
		patience = 2 * time.Millisecond
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	report := &audit{problem: unitCosts(in), answer: graph.Endless}
	report.problem.FSTsListed = random.IntN(3) == 0
	err := errors.Join(t.solve(ctx, budget, report.problem, report), report.fault)
	if err != nil || report.bound > want || report.answer < want || mustClose && report.bound != report.answer {
		return errors.Join(err, fmt.Errorf("got %d with the bound %d, want %d, with %+v on %v", report.answer, report.bound, want, *t, in))
	}
	return nil
}

func TestAnyTuningAndBudgetGiveTrueReports(t *testing.T) {
	for seed := range uint64(steinertest.Trials(600)) {
		if err := checkSolve(t.Context(), seed); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func FuzzSolve(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(func(t *testing.T, seed uint64) {
		if err := checkSolve(t.Context(), seed); err != nil {
			t.Fatal(err)
		}
	})
}

func TestSolveRefusesWhatItCannotHold(t *testing.T) {
	noEdges := func(func(u, v int32) bool) {}
	for name, p := range map[string]Problem{
		"too many vertices": {Terminal: make([]bool, MaxVertices+1), Edges: noEdges},
		"no tree":           {Terminal: []bool{true, true}, Edges: noEdges},
	} {
		if err := Solve(t.Context(), search.Budget{}, p, &audit{problem: p}); !errors.Is(err, search.ErrUnsound) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAContradictionStopsEveryWorker(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	err := runWorkers(ctx, search.Budget{}, 3, func(i int, meter *search.Meter) {
		for !meter.Stopped() {
			checkBound(i, 1)
		}
	})
	if !errors.Is(err, search.ErrUnsound) || ctx.Err() != nil {
		t.Errorf("got %v, and the context says %v", err, ctx.Err())
	}
}

func TestAProblemThatMustBeReducedEndsIfItCannotBe(t *testing.T) {
	in := steinertest.Kings(rand.New(rand.NewPCG(1, 1)), 40, 40, 60)
	p := unitCosts(in)
	p.MustReduce = true
	report := &audit{problem: p, answer: graph.Endless}
	err := Solve(t.Context(), search.Budget{Memory: 2 * int64(graph.Bytes(len(in.Terminal), len(in.Edges)))}, p, report)
	if err != nil || report.answer != graph.Endless {
		t.Errorf("got %v and the answer %d", err, report.answer)
	}
}

func TestAProblemThatIsTooLargeToReduceIsLeftWhole(t *testing.T) {
	in := steinertest.Kings(rand.New(rand.NewPCG(1, 1)), 40, 40, 60)
	p := unitCosts(in)
	for _, p.FSTsListed = range []bool{false, true} {
		w := steinertest.NewWorker(t.Context(), 0, 2*int64(graph.Bytes(len(in.Terminal), len(in.Edges))))
		report := &audit{problem: p, answer: graph.Endless}
		inc := standard.newIncumbent(w, p, report)
		if len(inc.subproblems) != 1 || len(inc.subproblems[0].Arcs) != 2*len(in.Edges) || report.fault != nil || report.answer == graph.Endless {
			t.Errorf("got %d subproblems, the answer %d and %v", len(inc.subproblems), report.answer, report.fault)
		}
	}
}
