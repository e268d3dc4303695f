package steiner

import "slices"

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
func (t *tuning) presolve(w *worker, p Problem, report Reporter) (reduced *reduction) {
	edges := 0
	for range p.Edges {
		w.spend(visitWork)
		edges++
	}
	effort := t.deepFSTs
	if p.FSTsListed {
		effort = min(t.quickFSTs, t.maxQuickFSTs/int64(edges+1))
	}
	held := w.held
	var g *graph
	if !p.FSTsListed && 2*edges > 3*len(p.Terminal) {
		g = p.graph(w, edges)
		due, previewed := w.work+t.previewWork*int64(edges), !t.heuristics
		dropped, finished := uselessArcs(w, g, effort*int64(edges), func(size int, found func() []bool) {
			if !previewed && size >= previewSize && w.work > due {
				previewFSTs(w, g, found(), report)
				previewed = true
			}
		})
		w.claim(len(dropped))
		w.attempt(unlimited, func() {
			r := reducerOf(w, g, dropped)
			r.reduceQuickly()
			if finished {
				r.reduceByFSTs(t.quickFSTs)
			}
			reduced = mustConnect(r.finish())
		})
	} else {
		w.attempt(unlimited, func() {
			r := p.reducer(w, edges)
			r.reduceQuickly()
			if t.heuristics && r.edges > t.previewEdges && r.edges <= t.maxRelaxedEdges {
				report.Answer(r.preview())
			}
			r.reduceByFSTs(effort)
			reduced = mustConnect(r.finish())
		})
	}
	if reduced == nil {
		if g == nil {
			g = p.graph(w, edges)
		}
		reduced = unreduced(g)
	}
	w.release(held)
	w.claim(reduced.bytes())
	return reduced
}

func mustConnect(reduced *reduction) *reduction {
	if reduced == nil {
		contradict("no tree connects the terminals")
	}
	return reduced
}

func (p Problem) graph(w *worker, edges int) *graph {
	w.claim(graphBytes(len(p.Terminal), edges))
	return newGraph(w, p.Terminal, func(yield func(edge) bool) {
		p.Edges(func(u, v int32) bool { return yield(edge{u: u, v: v, cost: 1}) })
	})
}

func (p Problem) reducer(w *worker, edges int) *reducer {
	r := newReducer(w, slices.Clone(p.Terminal), edges)
	for u, v := range p.Edges {
		r.addEdge(u, v, 1)
	}
	return r
}

// previewFSTs reports a tree that keeps to the FSTs that have been found so far.
func previewFSTs(w *worker, g *graph, found []bool, report Reporter) {
	const detour = 1 << 12 // the length of any other arc
	w.attempt(unlimited, func() {
		w.claim(polishBytes * int(g.size()))
		t := growTree(w, g, g.anyTerminal(w), func(a int32) float32 {
			if found[a] {
				return 1
			}
			return detour
		})
		vertices := NewSet(int(g.size()))
		for _, a := range t.arcs {
			if v := g.head(a); !g.terminal[v] {
				vertices.Add(v)
			}
		}
		report.Answer(vertices)
	})
}
