package steiner

import "slices"

// Workers prove the pieces in line, smallest first. A proof that runs out of work
// is lost, so it would be best never to limit one. But some pieces have no proof in
// reach, and their trees must improve all the same. So a proof is unlimited only if
// no piece is waiting and another worker stays free of such a proof. A worker whose
// limited proof fails improves trees for as long again, and the piece's next proof
// gets several times the work, which bounds what is lost.

// retryGrowth is how many times more work each proof of a piece gets than the last.
const retryGrowth = 4

// work is one worker's life.
func (b *board) work(w *worker) {
	improvers := map[*piece]*improver{}
	for going := true; going && !w.meter.Stopped(); {
		p, allowed := b.nextToProve(b.firstProof)
		if p == nil {
			going = b.improve(w, improvers, 1)
			continue
		}
		began := w.work
		w.crowded = false
		finished := w.attempt(allowed, func() { p.raise(b.prove(w, p.graph, p)) })
		// A proof that had the work that it needed, and all the memory, would only end so again.
		spent := w.work - began
		again := !finished && (spent > allowed || w.crowded)
		if again {
			b.improve(w, improvers, spent+1)
		}
		b.endProof(p, again)
	}
}

// improve takes turns on the pieces' trees for about so much work, and reports whether
// there is more to do. The improvers keep what the worker has learnt of each piece.
func (b *board) improve(w *worker, improvers map[*piece]*improver, work int64) (more bool) {
	more = b.heuristics
	for until := w.work + work; more && w.work < until; {
		p := b.nextToImprove()
		if p == nil {
			return false
		}
		if improvers[p] == nil {
			improvers[p] = newImprover(w, p)
		}
		began := w.work
		more = w.attempt(unlimited, improvers[p].turn)
		p.tend(w.work - began)
	}
	return more
}

// nextToProve takes a piece from the line, if there is one, with the work that it
// may have. A first proof gets so much for each edge.
func (b *board) nextToProve(effort int64) (p *piece, allowed int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.line) == 0 {
		return nil, 0
	}
	p, b.line = b.line[0], b.line[1:]
	if p.allowed == 0 {
		b.begun = append(b.begun, p)
	}
	p.allowed = min(max(retryGrowth*p.allowed, effort*int64(len(p.arcs)/2), 1), unlimited/retryGrowth)
	p.unlimited = len(b.line) == 0 && b.unbound > 1
	if p.unlimited {
		b.unbound--
		return p, unlimited
	}
	return p, p.allowed
}

// endProof notes that a worker has left a piece, and puts that back in line if it
// is to have another proof.
func (b *board) endProof(p *piece, again bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if p.unlimited {
		b.unbound++
	}
	b.begun = slices.DeleteFunc(b.begun, func(q *piece) bool { return q.gap() == 0 })
	if again && p.gap() > 0 {
		b.line = append(b.line, p)
	}
}

// nextToImprove returns the piece that has had the least work for its gap, of those
// whose proofs have begun. It returns nil if none of them has a gap.
func (b *board) nextToImprove() (neediest *piece) {
	b.mu.Lock()
	defer b.mu.Unlock()
	need := func(p *piece) float64 { return float64(p.gap()) / float64(p.tended+1) }
	for _, p := range b.begun {
		if p.gap() > 0 && (neediest == nil || need(p) > need(neediest)) {
			neediest = p
		}
	}
	return neediest
}

// tend records work on a piece's tree.
func (p *piece) tend(work int64) {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	p.tended += work
}
