package steiner

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Workers prove the subproblems in line, smallest first. A proof that runs out of work
// is lost, so it would be best never to limit one. But some subproblems have no proof in
// reach, and their trees must improve all the same. So a proof is unlimited only if
// no subproblem is waiting and another worker stays free of such a proof. A worker whose
// limited proof fails improves trees for as long again, and the subproblem's next proof
// gets several times the work, which bounds what is lost.

// retryGrowth is how many times more work each proof of a subproblem gets than the last.
const retryGrowth = 4

// work is one worker's life.
func (inc *incumbent) work(w *work.Worker) {
	improvers := map[*subproblem]*improver{}
	for going := true; going && !w.Meter.Stopped(); {
		p, allowed := inc.nextToProve(inc.firstProof)
		if p == nil {
			going = inc.improve(w, improvers, 1)
			continue
		}
		began := w.Spent
		w.Crowded = false
		finished := w.Attempt(allowed, func() { p.raise(inc.prove(w, p.Graph, p)) })
		// A proof that had the work that it needed, and all the memory, would only end so again.
		spent := w.Spent - began
		again := !finished && (spent > allowed || w.Crowded)
		if again {
			inc.improve(w, improvers, spent+1)
		}
		inc.endProof(p, again)
	}
}

// improve takes turns on the subproblems' trees for about so much work, and reports whether
// there is more to do. The improvers keep what the worker has learnt of each subproblem.
func (inc *incumbent) improve(w *work.Worker, improvers map[*subproblem]*improver, limit int64) (more bool) {
	more = inc.heuristics
	for until := w.Spent + limit; more && w.Spent < until; {
		p := inc.nextToImprove()
		if p == nil {
			return false
		}
		if improvers[p] == nil {
			improvers[p] = newImprover(w, p)
		}
		began := w.Spent
		more = w.Attempt(work.Unlimited, improvers[p].turn)
		p.tend(w.Spent - began)
	}
	return more
}

// nextToProve takes a subproblem from the line, if there is one, with the work that it
// may have. A first proof gets so much for each edge.
func (inc *incumbent) nextToProve(effort int64) (p *subproblem, allowed int64) {
	inc.mu.Lock()
	defer inc.mu.Unlock()
	if len(inc.line) == 0 {
		return nil, 0
	}
	p, inc.line = inc.line[0], inc.line[1:]
	if p.allowed == 0 {
		inc.begun = append(inc.begun, p)
	}
	p.allowed = min(max(retryGrowth*p.allowed, effort*int64(len(p.Arcs)/2), 1), work.Unlimited/retryGrowth)
	p.unlimited = len(inc.line) == 0 && inc.unbound > 1
	if p.unlimited {
		inc.unbound--
		return p, work.Unlimited
	}
	return p, p.allowed
}

// endProof notes that a worker has left a subproblem, and puts that back in line if it
// is to have another proof.
func (inc *incumbent) endProof(p *subproblem, again bool) {
	inc.mu.Lock()
	defer inc.mu.Unlock()
	if p.unlimited {
		inc.unbound++
	}
	inc.begun = slices.DeleteFunc(inc.begun, func(q *subproblem) bool { return q.gap() == 0 })
	if again && p.gap() > 0 {
		inc.line = append(inc.line, p)
	}
}

// nextToImprove returns the subproblem that has had the least work for its gap, of those
// whose proofs have begun. It returns nil if none of them has a gap.
func (inc *incumbent) nextToImprove() (neediest *subproblem) {
	inc.mu.Lock()
	defer inc.mu.Unlock()
	need := func(p *subproblem) float64 { return float64(p.gap()) / float64(p.tended+1) }
	for _, p := range inc.begun {
		if p.gap() > 0 && (neediest == nil || need(p) > need(neediest)) {
			neediest = p
		}
	}
	return neediest
}

// tend records work on a subproblem's tree.
func (p *subproblem) tend(spent int64) {
	p.incumbent.mu.Lock()
	defer p.incumbent.mu.Unlock()
	p.tended += spent
}
