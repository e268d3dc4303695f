package steiner

import (
	"slices"
	"sync"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/heuristic"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/reduce"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// incumbent is the best that the workers have for the whole problem: the vertices that its
// reduction fixed, and a tree and a bound for each subproblem.
type incumbent struct {
	*tuning
	subproblems []*subproblem

	mu      sync.Mutex
	report  Reporter
	line    []*subproblem // waiting for a proof
	begun   []*subproblem // that have been taken from the line, less some that are closed
	unbound int           // workers that are in no unlimited proof
	uses    []int32       // how often the fixed vertices and the subproblems' trees name each vertex
	answer  container.Set // the vertices in use
	missing int           // subproblems without a tree
	bound   int
}

// subproblem is the goal of one block of the whole problem, which workers share.
type subproblem struct {
	*reduce.Block
	incumbent *incumbent

	// Guarded by the incumbent's lock.
	best      graph.Tree
	lifted    []int32 // the vertices that best stands for
	least     int
	allowed   int64 // the work that its latest proof had, unless that was unlimited
	unlimited bool
	tended    int64 // the work that has gone into improving its tree
}

// newIncumbent reduces a problem, and gives each subproblem a first tree.
func (t *tuning) newIncumbent(w *work.Worker, p Problem, report Reporter) *incumbent {
	w.Claim((work.IndexBytes + 1) * len(p.Terminal)) // for uses and answer
	reduced := t.presolve(w, p, report)
	inc := &incumbent{
		tuning: t, report: report,
		uses: make([]int32, len(p.Terminal)), answer: container.NewSet(len(p.Terminal)),
		missing: len(reduced.Blocks), bound: reduced.FixedCost + 1,
	}
	for _, is := range p.Terminal {
		if is {
			inc.bound--
		}
	}
	inc.use(reduced.Fixed, 1)
	inc.publish()
	report.Bound(inc.bound)
	for _, block := range reduced.Blocks {
		next := &subproblem{Block: block, incumbent: inc, best: graph.Tree{Cost: graph.Endless}}
		next.offer(w, heuristic.PlainTree(w, next.Graph))
		inc.subproblems = append(inc.subproblems, next)
	}
	inc.line = slices.Clone(inc.subproblems)
	return inc
}

// use counts vertices into the answer or out of it. Two edges may stand for paths
// through one vertex, and then the answer is smaller than the trees' costs say.
func (inc *incumbent) use(vertices []int32, change int32) {
	for _, v := range vertices {
		inc.uses[v] += change
		if inc.uses[v] > 0 {
			inc.answer.Add(v)
		} else {
			inc.answer.Remove(v)
		}
	}
}

func (inc *incumbent) publish() {
	if inc.missing == 0 {
		inc.report.Answer(inc.answer)
	}
}

func (p *subproblem) tree() graph.Tree {
	p.incumbent.mu.Lock()
	defer p.incumbent.mu.Unlock()
	return p.best
}

// gap returns how much better than the subproblem's tree another might be. The caller
// holds the incumbent's lock.
func (p *subproblem) gap() int { return p.best.Cost - p.least }

func (p *subproblem) cutoff() int { return p.tree().Cost }

// offer also takes a tree that is only as good as the best.
func (p *subproblem) offer(w *work.Worker, t graph.Tree) {
	if t.Cost > p.cutoff() {
		return
	}
	lifted := p.Lift(w, t)
	inc := p.incumbent
	inc.mu.Lock()
	defer inc.mu.Unlock()
	if t.Cost > p.best.Cost {
		return
	}
	checkBound(p.least, t.Cost)
	if p.best.Cost == graph.Endless {
		inc.missing--
	}
	inc.use(p.lifted, -1)
	inc.use(lifted, 1)
	p.best, p.lifted = t, lifted
	inc.publish()
}

func (p *subproblem) raise(bound int) {
	inc := p.incumbent
	inc.mu.Lock()
	defer inc.mu.Unlock()
	checkBound(bound, p.best.Cost)
	if bound > p.least {
		inc.bound += bound - p.least
		p.least = bound
		inc.report.Bound(inc.bound)
	}
}
