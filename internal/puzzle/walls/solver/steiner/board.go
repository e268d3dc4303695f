package steiner

import (
	"slices"
	"sync"
)

// board is the notice board on which the workers keep the best that they have for
// the whole problem: the vertices that its reduction fixed, and a tree and a bound
// for each piece. The literature calls that tree the incumbent.
type board struct {
	*tuning
	pieces []*piece

	mu      sync.Mutex
	report  Reporter
	line    []*piece // waiting for a proof
	begun   []*piece // that have been taken from the line, less some that are closed
	unbound int      // workers that are in no unlimited proof
	uses    []int32  // how often the fixed vertices and the pieces' trees name each vertex
	answer  Set      // the vertices in use
	missing int      // pieces without a tree
	bound   int
}

// piece is the goal of one block of the whole problem, which workers share.
type piece struct {
	*block
	board *board

	// Guarded by the board's lock.
	best      tree
	lifted    []int32 // the vertices that best stands for
	least     int
	allowed   int64 // the work that its latest proof had, unless that was unlimited
	unlimited bool
	tended    int64 // the work that has gone into improving its tree
}

// newBoard reduces a problem, and gives each piece a first tree.
func (t *tuning) newBoard(w *worker, p Problem, report Reporter) *board {
	w.claim((indexBytes + 1) * len(p.Terminal)) // for uses and answer
	r := t.presolve(w, p, report)
	b := &board{
		tuning: t, report: report,
		uses: make([]int32, len(p.Terminal)), answer: NewSet(len(p.Terminal)),
		missing: len(r.blocks), bound: r.fixedCost + 1,
	}
	for _, is := range p.Terminal {
		if is {
			b.bound--
		}
	}
	b.use(r.fixed, 1)
	b.publish()
	report.Bound(b.bound)
	for _, block := range r.blocks {
		next := &piece{block: block, board: b, best: tree{cost: endless}}
		next.offer(w, plainTree(w, next.graph))
		b.pieces = append(b.pieces, next)
	}
	b.line = slices.Clone(b.pieces)
	return b
}

// use counts vertices into the answer or out of it. Two edges may stand for paths
// through one vertex, and then the answer is smaller than the trees' costs say.
func (b *board) use(vertices []int32, change int32) {
	for _, v := range vertices {
		b.uses[v] += change
		if b.uses[v] > 0 {
			b.answer.Add(v)
		} else {
			b.answer.Remove(v)
		}
	}
}

func (b *board) publish() {
	if b.missing == 0 {
		b.report.Answer(b.answer)
	}
}

func (p *piece) tree() tree {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	return p.best
}

// gap returns how much better than the piece's tree another might be. The caller
// holds the board's lock.
func (p *piece) gap() int { return p.best.cost - p.least }

func (p *piece) cutoff() int { return p.tree().cost }

// offer also takes a tree that is only as good as the best.
func (p *piece) offer(w *worker, t tree) {
	if t.cost > p.cutoff() {
		return
	}
	lifted := p.lift(w, t)
	b := p.board
	b.mu.Lock()
	defer b.mu.Unlock()
	if t.cost > p.best.cost {
		return
	}
	checkBound(p.least, t.cost)
	if p.best.cost == endless {
		b.missing--
	}
	b.use(p.lifted, -1)
	b.use(lifted, 1)
	p.best, p.lifted = t, lifted
	b.publish()
}

func (p *piece) raise(bound int) {
	b := p.board
	b.mu.Lock()
	defer b.mu.Unlock()
	checkBound(bound, p.best.cost)
	if bound > p.least {
		b.bound += bound - p.least
		p.least = bound
		b.report.Bound(b.bound)
	}
}
