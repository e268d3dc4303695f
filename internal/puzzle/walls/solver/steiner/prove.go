package steiner

// A proof tries the cheap techniques first, and starts afresh on a smaller graph
// whenever one of them has made room. Every technique returns the bound that it has
// proved, which is 0 if it has proved nothing. A graph is closed only when such a
// bound has reached the cutoff. Nothing follows from a technique's having returned,
// so a step that is missing or cut short leaves a gap, never a false proof.

// proof is the search for an optimal tree of one graph.
type proof struct {
	*graph
	*tuning
	w     *worker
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
func (t *tuning) prove(w *worker, g *graph, goal goal) (bound int) {
	defer w.release(w.held)
	p := t.newProof(w, g, goal)
	if !p.closed() {
		p.raise(p.tabulate(p.quickTables))
	}
	if !p.closed() {
		p.raise(p.search())
	}
	return p.bound
}

func (t *tuning) newProof(w *worker, g *graph, goal goal) *proof {
	w.claim(len(g.arcs))
	w.spend(len(g.arcs))
	p := &proof{graph: g, tuning: t, w: w, goal: goal, dropped: make([]bool, len(g.arcs)), ruledOut: endless}
	for _, a := range g.arcs {
		for rest := int(a.cost); rest != 0 && p.step != 1; {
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
	held := p.w.held
	r := p.relax(root)
	if !p.closed() && !p.lost(restartShare) {
		p.raise(p.searchFrontiers(r))
	}
	pivot := r.pivot()
	p.w.release(held)
	switch {
	case p.closed():
		return p.bound
	case p.lost(restartShare) || pivot == none:
		return p.restart()
	}
	p.raise(p.tabulate(p.deepTables))
	if p.closed() {
		return p.bound
	}
	return p.branch(pivot)
}

func (p *proof) edges() int     { return len(p.arcs) / 2 }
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
	return p.descend(p.w, p.graph, reducerOf(p.w, p.graph, p.dropped), branchGoal{p.goal, p.ruledOut}, p.quickFSTs)
}

// tabulate tries to solve the graph outright by dynamic programming.
func (p *proof) tabulate(effort int64) (bound int) {
	if p.tooLarge() {
		return 0
	}
	p.w.attempt(effort*int64(p.edges()), func() {
		best, least := solveByTreeDecomposition(p.w, p.graph)
		p.goal.offer(p.w, best)
		bound = least
	})
	return bound
}

// learn takes from a dual its bound, the tree that grow returns, and the arcs that
// it then rules out.
func (p *proof) learn(d *solution, grow func() tree) {
	defer p.w.release(p.w.held)
	p.w.claim(polishBytes * int(p.size()))
	p.raise(d.bound())
	if p.heuristics && !p.closed() {
		p.polish(grow())
	}
	p.ruleOut(d)
}

// ruleOut drops the edges that, by a dual's reduced costs, no tree of interest has.
func (p *proof) ruleOut(d *solution) {
	if p.closed() {
		return
	}
	p.ruledOut = p.dearest() + 1
	d.eliminate(p.w, p.graph, p.ruledOut)
	p.w.spend(len(p.arcs))
	for i, a := range p.arcs {
		if !p.dropped[i] && d.dropped[i] && d.dropped[a.twin] {
			p.dropped[i], p.dropped[a.twin] = true, true
			p.gone++
		}
	}
}

// polish offers a tree, and then what exchanges make of it.
func (p *proof) polish(t tree) {
	p.goal.offer(p.w, t)
	if !p.closed() {
		p.goal.offer(p.w, newExchanger(p.w, p.graph).improve(t, polishLaps))
	}
}

// ascend runs dual ascent from a few roots, and returns the best of them.
func (p *proof) ascend() (root int32) {
	defer p.w.release(p.w.held)
	root = p.terminals[0]
	best := int64(-1)
	for range min(p.ascents, len(p.terminals)) {
		d := newSolution(p.w, p.graph, p.anyTerminal(p.w))
		d.ascend(p.w, p.graph, func(int32, []int32, int64) {
			// A long ascent shows its progress, in case time runs out before it ends.
			if d.bound() > p.bound+p.bound/reportShare+reportStep {
				p.raise(d.bound())
			}
		})
		p.raise(d.bound())
		if p.closed() || p.tooLarge() {
			break
		}
		if d.value > best {
			root, best = d.root, d.value
		}
		p.learn(d, func() tree { return d.tree(p.w, p.graph) })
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
func (p *proof) relax(root int32) *relaxation {
	r := newRelaxation(p.w, p.graph, root, p.dropped)
	s := newSeparator(r)
	var mark int64
	for stalled := 0; stalled < p.patience && !p.closed() && !p.lost(relaxShare); stalled++ {
		for range roundsPerTurn {
			s.round()
			p.raise(r.dual.bound())
			if p.closed() {
				return r
			}
		}
		p.learn(r.dual, r.tree)
		if gap := int64(p.dearest())*unit - mark; r.dual.value-mark > max(gap, 0)/progressShare {
			mark, stalled = r.dual.value, -1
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
	nearMiss    = unit / 8
)

// searchFrontiers runs searches with ever wider beams, for as long as they promise a proof and
// the memory lasts.
func (p *proof) searchFrontiers(r *relaxation) (bound int) {
	if p.firstBeam == 0 {
		return 0
	}
	p.w.attempt(unlimited, func() {
		o, found := frontierOrder(p.w, p.graph)
		if !found {
			return
		}
		stages, reached := plan(p.w, p.graph, o, r.undirected()), r.dual.value
		for beam := p.firstBeam; beam <= p.maxBeam; beam *= beamGrowth {
			inside, value := searchFrontiers(p.w, p.graph, stages, beam, p.dearest)
			gain := max(0, value-reached)
			reached += gain
			bound = roundUp(reached)
			if inside != nil {
				p.goal.offer(p.w, p.span(p.w, inside))
				p.ruleOut(r.dual)
			}
			p.raise(bound)
			promising := int64(p.dearest())*unit-reached <= max(nearMiss, beamHorizon*gain)
			if p.closed() || p.lost(restartShare) || !promising && inside == nil && beam > p.firstBeam {
				return
			}
		}
	})
	return bound
}

// branch searches the trees with a vertex, and then those without it.
func (p *proof) branch(pivot int32) (bound int) {
	r := reducerOf(p.w, p.graph, p.dropped)
	r.require(pivot)
	with := p.descend(p.w, p.graph, r, branchGoal{p.goal, p.bound}, p.quickFSTs)
	if p.closed() {
		return p.bound
	}
	r = reducerOf(p.w, p.graph, p.dropped)
	r.exclude(pivot)
	without := p.descend(p.w, p.graph, r, branchGoal{p.goal, min(with, p.ruledOut)}, p.quickFSTs)
	return min(with, without)
}

// descend reduces a part of g, proves each block that is left, and returns a cost
// that every tree of that part reaches.
func (t *tuning) descend(w *worker, g *graph, r *reducer, goal goal, effort int64) (bound int) {
	defer w.release(r.held)
	reduced := r.reduce(effort)
	if reduced == nil {
		return endless
	}
	s := newSum(w, goal, g, reduced)
	for i, b := range reduced.blocks {
		s.terms[i].raise(t.prove(w, b.graph, &s.terms[i]))
	}
	return s.bound
}
