package steiner

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/dp"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/dual"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/heuristic"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/reduce"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// A proof tries the cheap techniques first, and starts afresh on a smaller graph
// whenever one of them has made room. Every technique returns the bound that it has
// proved, which is 0 if it has proved nothing. A graph is closed only when such a
// bound has reached the cutoff. Nothing follows from a technique's having returned,
// so a step that is missing or cut short leaves a gap, never a false proof.

// proof is the search for an optimal tree of one graph.
type proof struct {
	*graph.Graph
	*tuning
	w     *work.Worker
	goal  goal
	bound int // no tree of the graph costs less
	step  int // every tree costs a multiple of this

	// Reduced costs rule arcs out. A tree with an edge that has both its arcs dropped
	// costs at least ruledOut, so a bound for the other trees holds only up to there.
	dropped  []bool
	gone     int // such edges
	ruledOut int
}

const (
	// polishLaps is how long the exchanger works on a tree that was grown.
	polishLaps = 3
	// polishBytes is what growing and polishing a tree hold for each vertex.
	polishBytes = 48
	// During an ascent, a bound is passed on when it has risen by reportStep and by
	// one part in reportShare.
	reportStep  = 256
	reportShare = 64
)

// The share of a graph's edges that must be gone, as a divisor, for a new reduction
// to be worth its cost, and for it to cut short the ascents and the linear programme.
const (
	restartShare = 8
	ascentShare  = 4
	relaxShare   = 3
)

// prove offers goal the trees that it finds of g, which is connected, and returns a
// cost that every tree reaches. That is the goal's cutoff or more, unless the graph
// is too large.
func (t *tuning) prove(w *work.Worker, g *graph.Graph, goal goal) (bound int) {
	defer w.Release(w.Held)
	p := t.newProof(w, g, goal)
	if !p.closed() {
		p.raise(p.tabulate(p.quickTables))
	}
	if !p.closed() {
		p.raise(p.search())
	}
	return p.bound
}

func (t *tuning) newProof(w *work.Worker, g *graph.Graph, goal goal) *proof {
	w.Claim(len(g.Arcs))
	w.Spend(len(g.Arcs))
	p := &proof{Graph: g, tuning: t, w: w, goal: goal, dropped: make([]bool, len(g.Arcs)), ruledOut: graph.Endless}
	for _, a := range g.Arcs {
		for rest := int(a.Cost); rest != 0 && p.step != 1; {
			p.step, rest = rest, p.step%rest
		}
	}
	return p
}

func (p *proof) search() (bound int) {
	root := p.ascend()
	switch {
	case p.closed():
		return p.bound
	case p.lost(restartShare):
		return p.restart()
	case p.tooLarge():
		return p.bound
	}
	held := p.w.Held
	r := p.relax(root)
	if !p.closed() && !p.lost(restartShare) {
		p.raise(p.searchFrontiers(r))
	}
	pivot := r.Pivot()
	p.w.Release(held)
	switch {
	case p.closed():
		return p.bound
	case p.lost(restartShare) || pivot == graph.None:
		return p.restart()
	}
	p.raise(p.tabulate(p.deepTables))
	if p.closed() {
		return p.bound
	}
	return p.branch(pivot)
}

func (p *proof) edges() int     { return len(p.Arcs) / 2 }
func (p *proof) closed() bool   { return p.bound >= p.goal.cutoff() }
func (p *proof) tooLarge() bool { return p.edges() > p.maxRelaxedEdges }

// dearest returns the highest cost that a tree of interest may have.
func (p *proof) dearest() int { return (p.goal.cutoff() - 1) / p.step * p.step }

// lost reports whether more than one edge in so many is gone.
func (p *proof) lost(oneIn int) bool { return p.gone > p.edges()/oneIn }

// raise takes a bound for the trees that have not been ruled out.
func (p *proof) raise(bound int) {
	bound = (min(bound, p.ruledOut) + p.step - 1) / p.step * p.step
	if bound > p.bound {
		p.bound = bound
		p.goal.raise(bound)
	}
}

// restart carries on with the edges that are left.
func (p *proof) restart() (bound int) {
	return p.descend(p.w, p.Graph, reduce.FromGraph(p.w, p.Graph, p.dropped), branchGoal{p.goal, p.ruledOut}, p.quickFSTs)
}

// tabulate tries to solve the graph outright by dynamic programming.
func (p *proof) tabulate(effort int64) (bound int) {
	if p.tooLarge() {
		return 0
	}
	p.w.Attempt(effort*int64(p.edges()), func() {
		best, least := dp.SolveByTreeDecomposition(p.w, p.Graph)
		p.goal.offer(p.w, best)
		bound = least
	})
	return bound
}

// learn takes from a dual its bound, the tree that grow returns, and the arcs that
// it then rules out.
func (p *proof) learn(d *dual.Solution, grow func() graph.Tree) {
	defer p.w.Release(p.w.Held)
	p.w.Claim(polishBytes * int(p.Size()))
	p.raise(d.Bound())
	if p.heuristics && !p.closed() {
		p.polish(grow())
	}
	p.ruleOut(d)
}

// ruleOut drops the edges that, by a dual's reduced costs, no tree of interest has.
func (p *proof) ruleOut(d *dual.Solution) {
	if p.closed() {
		return
	}
	p.ruledOut = p.dearest() + 1
	d.Eliminate(p.w, p.Graph, p.ruledOut)
	p.w.Spend(len(p.Arcs))
	for i, a := range p.Arcs {
		if !p.dropped[i] && d.Dropped[i] && d.Dropped[a.Twin] {
			p.dropped[i], p.dropped[a.Twin] = true, true
			p.gone++
		}
	}
}

// polish offers a tree, and then what exchanges make of it.
func (p *proof) polish(t graph.Tree) {
	p.goal.offer(p.w, t)
	if !p.closed() {
		p.goal.offer(p.w, heuristic.NewExchanger(p.w, p.Graph).Improve(t, polishLaps))
	}
}

// ascend runs dual ascent from a few roots, and returns the best of them.
func (p *proof) ascend() (root int32) {
	defer p.w.Release(p.w.Held)
	root = p.Terminals[0]
	best := int64(-1)
	for range min(p.ascents, len(p.Terminals)) {
		d := dual.NewSolution(p.w, p.Graph, p.AnyTerminal(p.w))
		d.Ascend(p.w, p.Graph, func(int32, []int32, int64) {
			// A long ascent shows its progress, in case time runs out before it ends.
			if d.Bound() > p.bound+p.bound/reportShare+reportStep {
				p.raise(d.Bound())
			}
		})
		p.raise(d.Bound())
		if p.closed() || p.tooLarge() {
			break
		}
		if d.Value > best {
			root, best = d.Root, d.Value
		}
		p.learn(d, func() graph.Tree { return d.Tree(p.w, p.Graph) })
		if p.closed() || p.lost(ascentShare) {
			break
		}
	}
	return root
}

// Every few rounds a relaxation is asked for a tree. Its turns have made progress
// when they have closed one part in progressShare of the gap.
const (
	roundsPerTurn = 5
	progressShare = 10
)

// relax works on the linear programme until it stalls or has done its job.
func (p *proof) relax(root int32) *dual.Relaxation {
	r := dual.NewRelaxation(p.w, p.Graph, root, p.dropped)
	s := dual.NewSeparator(r)
	var mark int64
	for stalled := 0; stalled < p.patience && !p.closed() && !p.lost(relaxShare); stalled++ {
		for range roundsPerTurn {
			s.Round()
			p.raise(r.Dual.Bound())
			if p.closed() {
				return r
			}
		}
		p.learn(r.Dual, r.Tree)
		if gap := int64(p.dearest())*dual.Unit - mark; r.Dual.Value-mark > max(gap, 0)/progressShare {
			mark, stalled = r.Dual.Value, -1
		}
	}
	return r
}

// Each frontier search has beamGrowth times the beam of the last. A third or later one is
// made if the last found a better tree, or if the bound is within nearMiss of closing the
// graph, or would close it within beamHorizon more frontier searches that each gain as much
// as the last.
const (
	beamGrowth  = 4
	beamHorizon = 4
	nearMiss    = dual.Unit / 8
)

// SearchFrontiers runs searches with ever wider beams, for as long as they promise a proof and
// the memory lasts.
func (p *proof) searchFrontiers(r *dual.Relaxation) (bound int) {
	if p.firstBeam == 0 {
		return 0
	}
	p.w.Attempt(work.Unlimited, func() {
		o, found := dp.FrontierOrder(p.w, p.Graph)
		if !found {
			return
		}
		stages, reached := dp.Plan(p.w, p.Graph, o, r.Undirected()), r.Dual.Value
		for beam := p.firstBeam; beam <= p.maxBeam; beam *= beamGrowth {
			inside, value := dp.SearchFrontiers(p.w, p.Graph, stages, beam, p.dearest)
			gain := max(0, value-reached)
			reached += gain
			bound = dual.RoundUp(reached)
			if inside != nil {
				p.goal.offer(p.w, p.Span(p.w, inside))
				p.ruleOut(r.Dual)
			}
			p.raise(bound)
			promising := int64(p.dearest())*dual.Unit-reached <= max(nearMiss, beamHorizon*gain)
			if p.closed() || p.lost(restartShare) || !promising && inside == nil && beam > p.firstBeam {
				return
			}
		}
	})
	return bound
}

// branch searches the trees with a vertex, and then those without it.
func (p *proof) branch(pivot int32) (bound int) {
	r := reduce.FromGraph(p.w, p.Graph, p.dropped)
	r.Require(pivot)
	with := p.descend(p.w, p.Graph, r, branchGoal{p.goal, p.bound}, p.quickFSTs)
	if p.closed() {
		return p.bound
	}
	r = reduce.FromGraph(p.w, p.Graph, p.dropped)
	r.Exclude(pivot)
	without := p.descend(p.w, p.Graph, r, branchGoal{p.goal, min(with, p.ruledOut)}, p.quickFSTs)
	return min(with, without)
}

// descend reduces a part of g, proves each block that is left, and returns a cost
// that every tree of that part reaches.
func (t *tuning) descend(w *work.Worker, g *graph.Graph, r *reduce.Reducer, goal goal, effort int64) (bound int) {
	defer w.Release(r.Held)
	reduced := r.Reduce(effort)
	if reduced == nil {
		return graph.Endless
	}
	s := newSum(w, goal, g, reduced)
	for i, b := range reduced.Blocks {
		s.terms[i].raise(t.prove(w, b.Graph, &s.terms[i]))
	}
	return s.bound
}
