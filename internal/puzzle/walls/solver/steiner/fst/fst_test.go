package fst

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
	"github.com/puzzled/puzzled/internal/search"
)

// list returns what is left of an instance, and checks that it has the same optimum.
func list(w *work.Worker, in steinertest.Instance, optimum int, limit int64) (left steinertest.Instance, finished bool, err error) {
	g, held := in.Graph(w), w.Held
	useless, finished := UselessArcs(w, g, limit, nil)
	left = steinertest.Without(g, useless)
	if got := left.Optimum(); got != optimum || w.Held != held {
		err = fmt.Errorf("the optimum of %d has become %d, and %d bytes were kept", optimum, got, w.Held-held)
	}
	return left, finished, err
}

func TestAListKeepsTheOptimumHoweverShortItIsCut(t *testing.T) {
	partial := 0
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		if _, finished, err := list(w, s.Instance, s.Optimum, work.Unlimited); err != nil || !finished {
			return fmt.Errorf("finished is %v: %w", finished, err)
		}
		limit := w.Random.Int64N(w.Spent)
		if w.Random.IntN(2) == 0 {
			limit = work.Unlimited
			w.Free.Store(w.Random.Int64N(1 << 15))
		}
		left, finished, err := list(w, s.Instance, s.Optimum, limit)
		if !finished && len(left.Edges) < len(s.Edges) {
			partial++
		}
		return err
	})
	if partial < len(steinertest.Samples)/20 {
		t.Errorf("only %d of %d lists that were cut short deleted an edge", partial, len(steinertest.Samples))
	}
}

// scattered has more room than the samples, for FSTs of many terminals and ties between
// far ones. It has steps through sides only, or through corners too.
func scattered(random *rand.Rand) steinertest.Instance {
	rows, cols := 5+random.Int32N(7), 5+random.Int32N(7)
	in := steinertest.Kings(random, rows, cols, 4+random.IntN(5))
	if random.IntN(2) == 0 {
		in.Edges = slices.DeleteFunc(in.Edges, func(e graph.Edge) bool { return e.V-e.U != 1 && e.V-e.U != cols })
	}
	return in
}

func checkSeed(t *testing.T, seed uint64) {
	w := steinertest.NewWorker(t.Context(), seed, search.DefaultMemory)
	in := scattered(w.Random)
	if _, finished, err := list(w, in, in.Optimum(), work.Unlimited); err != nil || !finished {
		t.Fatalf("seed %d: finished is %v: %v\n%v", seed, finished, err, in)
	}
}

func TestAListKeepsTheOptimumOfScatteredTerminals(t *testing.T) {
	for seed := range uint64(steinertest.Trials(1500)) {
		checkSeed(t, seed)
	}
}

func FuzzUselessArcs(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkSeed)
}

// Terminals 0 and 1 are as near to the fork, and either makes an optimal tree. The proofs in
// prune.go all rest on the tree with the lower one, though the Voronoi diagram favours the other.
func TestATieBetweenLeavesKeepsTheLowerTerminal(t *testing.T) {
	const fork, halfway = 4, 5
	leg := graph.Edge{U: fork, V: halfway, Cost: 1}
	in := steinertest.Instance{Terminal: []bool{true, true, true, true, false, false}, Edges: []graph.Edge{
		{U: 0, V: 1, Cost: 1}, {U: 0, V: halfway, Cost: 1}, leg,
		{U: 1, V: fork, Cost: 2}, {U: 2, V: fork, Cost: 3}, {U: 3, V: fork, Cost: 3},
	}}
	left, _, err := list(steinertest.NewWorker(t.Context(), 0, search.DefaultMemory), in, in.Optimum(), work.Unlimited)
	if err != nil || !slices.Contains(left.Edges, leg) {
		t.Errorf("got %v and %v, want the leg to terminal 0", left, err)
	}
}

// spokes is best joined by its three spokes, of which the spanning tree has none.
func spokes(scale int32) steinertest.Instance {
	in := steinertest.Instance{Terminal: []bool{true, true, true, false}}
	for v := range int32(3) {
		in.Edges = append(in.Edges, graph.Edge{U: v, V: 3, Cost: 3 * scale}, graph.Edge{U: v, V: (v + 1) % 3, Cost: 5 * scale})
	}
	return in
}

func TestAListMayStopAtAnyMoment(t *testing.T) {
	for limit, finished := int64(0), false; !finished; limit++ {
		var err error
		if _, finished, err = list(steinertest.NewWorker(t.Context(), 0, 1<<20), spokes(1), 9, limit); err != nil {
			t.Fatalf("with %d work: %v", limit, err)
		}
	}
}

func TestALabelThatIsTooDearForATileEndsTheList(t *testing.T) {
	const most = math.MaxUint16 / 9 // the label of all three spokes
	for scale, want := range map[int32]bool{most: true, most + 1: false} {
		_, finished, err := list(steinertest.NewWorker(t.Context(), 0, 1<<30), spokes(scale), 9*int(scale), work.Unlimited)
		if err != nil || finished != want {
			t.Errorf("at the scale %d finished is %v: %v", scale, finished, err)
		}
	}
}

func TestAListLeavesLittleOfALargeGrid(t *testing.T) {
	w := steinertest.NewWorker(t.Context(), 1, search.DefaultMemory)
	g := steinertest.Kings(w.Random, 60, 60, 30).Graph(w)
	var sizes []int
	useless, finished := UselessArcs(w, g, work.Unlimited, func(size int, found func() []bool) {
		sizes = append(sizes, size)
		inside := slices.Clone(g.Terminal)
		for a, is := range found() {
			inside[g.Arcs[a].Tail] = inside[g.Arcs[a].Tail] || is
		}
		if g.Span(w, inside).Cost == graph.Endless {
			t.Errorf("the arcs that were found by size %d hold no tree", size)
		}
	})
	if left := len(steinertest.Without(g, useless).Edges); !finished || left > len(g.Arcs)/2/10 || len(sizes) < 3 || sizes[0] != 2 {
		t.Errorf("finished is %v after the sizes %v, with %d of %d edges left", finished, sizes, left, len(g.Arcs)/2)
	}
}
