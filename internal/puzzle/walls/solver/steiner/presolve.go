package steiner

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/fst"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/heuristic"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/reduce"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// The first reduction works on the whole problem, which may have four million edges. A
// reducer takes three times the memory of a graph, and its tests take longer than listing
// the FSTs, which deletes nearly all edges anyway. So the listing comes first, unless the
// caller has done it, or most vertices lie on plain paths that a reducer folds away at once.
//
// A problem whose reducer does not fit the memory is left as it is. Its tree can still be
// improved, a neighbourhood at a time.

// previewSize is the most terminals of the FSTs that a preview waits for.
const previewSize = 3

// presolve reduces a problem. It may report answers on the way.
func (t *tuning) presolve(w *work.Worker, p Problem, report Reporter) (reduced *reduce.Reduction) {
	edges := 0
	for range p.Edges {
		w.Spend(work.Visit)
		edges++
	}
	effort := t.deepFSTs
	if p.FSTsListed {
		effort = min(t.quickFSTs, t.maxQuickFSTs/int64(edges+1))
	}
	held := w.Held
	var g *graph.Graph
	if !p.FSTsListed && 2*edges > 3*len(p.Terminal) {
		g = p.graph(w, edges)
		due, previewed := w.Spent+t.previewWork*int64(edges), !t.heuristics
		dropped, finished := fst.UselessArcs(w, g, effort*int64(edges), func(size int, found func() []bool) {
			if !previewed && size >= previewSize && w.Spent > due {
				previewFSTs(w, g, found(), report)
				previewed = true
			}
		})
		w.Claim(len(dropped))
		w.Attempt(work.Unlimited, func() {
			r := reduce.FromGraph(w, g, dropped)
			r.ReduceQuickly()
			if finished {
				r.ReduceByFSTs(t.quickFSTs)
			}
			reduced = mustConnect(r.Finish())
		})
	} else {
		w.Attempt(work.Unlimited, func() { reduced = mustConnect(p.reducer(w, edges).Reduce(effort)) })
	}
	if reduced == nil {
		if p.MustReduce {
			w.GiveUp()
		}
		if g == nil {
			g = p.graph(w, edges)
		}
		reduced = reduce.Unreduced(g)
	}
	w.Release(held)
	w.Claim(reduced.Bytes())
	return reduced
}

func mustConnect(reduced *reduce.Reduction) *reduce.Reduction {
	if reduced == nil {
		work.Contradict("no tree connects the terminals")
	}
	return reduced
}

func (p Problem) graph(w *work.Worker, edges int) *graph.Graph {
	w.Claim(graph.Bytes(len(p.Terminal), edges))
	return graph.New(w, p.Terminal, func(yield func(graph.Edge) bool) {
		p.Edges(func(u, v int32) bool { return yield(graph.Edge{U: u, V: v, Cost: 1}) })
	})
}

func (p Problem) reducer(w *work.Worker, edges int) *reduce.Reducer {
	r := reduce.New(w, slices.Clone(p.Terminal), edges)
	for u, v := range p.Edges {
		r.AddEdge(u, v, 1)
	}
	return r
}

// previewFSTs reports a tree that keeps to the FSTs that have been found so far.
func previewFSTs(w *work.Worker, g *graph.Graph, found []bool, report Reporter) {
	const detour = 1 << 12 // the length of any other arc
	w.Attempt(work.Unlimited, func() {
		w.Claim(polishBytes * int(g.Size()))
		t := heuristic.GrowTree(w, g, g.AnyTerminal(w), func(a int32) float32 {
			if found[a] {
				return 1
			}
			return detour
		})
		vertices := container.NewSet(int(g.Size()))
		for _, a := range t.Arcs {
			if v := g.Head(a); !g.Terminal[v] {
				vertices.Add(v)
			}
		}
		report.Answer(vertices)
	})
}
