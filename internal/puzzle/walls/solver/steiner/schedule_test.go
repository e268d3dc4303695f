package steiner

import (
	"context"
	"testing"
	"time"
)

// hardSubproblems returns an incumbent for two workers, with so many subproblems that have a
// gap.
func hardSubproblems(count int) *incumbent {
	inc := &incumbent{unbound: 2}
	for range count {
		inc.line = append(inc.line, &subproblem{block: &block{graph: &graph{arcs: make([]arc, 20)}}, incumbent: inc, best: tree{cost: 5}})
	}
	return inc
}

func TestOneWorkerAlwaysComesBackToImprove(t *testing.T) {
	for count := 1; count <= 3; count++ {
		inc := hardSubproblems(count)
		var proving []*subproblem
		for range 20 {
			for len(proving) < 2 && len(inc.line) > 0 {
				p, _ := inc.nextToProve(1)
				proving = append(proving, p)
			}
			limited := len(proving) - 1
			if !proving[0].unlimited {
				limited = 0
			}
			if !proving[limited].unlimited {
				inc.endProof(proving[limited], true)
				proving = append(proving[:limited], proving[limited+1:]...)
			} else if len(proving) == 2 {
				t.Fatalf("with %d subproblems, both workers have unlimited proofs", count)
			}
		}
		if count <= 2 && !proving[0].unlimited {
			t.Errorf("with %d subproblems, no proof is unlimited", count)
		}
	}
}

func TestImprovingIsSharedAmongTheSubproblems(t *testing.T) {
	inc := hardSubproblems(2)
	first, _ := inc.nextToProve(1)
	second, _ := inc.nextToProve(1)
	for range 10 {
		inc.nextToImprove().tend(100)
	}
	if first.tended != second.tended {
		t.Errorf("subproblems with equal gaps had %d and %d work", first.tended, second.tended)
	}
}

// lender is a Reporter that gives a worker back its memory at the first answer.
type lender struct {
	audit
	w *worker
}

func (l *lender) Answer(Set) { l.w.free.Store(l.w.pool) }

func TestAProofThatOthersCrowdedOutIsTriedAgain(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	w := testWorker(ctx, 0, 1<<30)
	ring := instance{terminal: filled(300, true)}
	for v := range int32(300 * 20) {
		ring.edges = append(ring.edges, edge{u: v % 300, v: (v + 1) % 300, cost: 1})
	}
	blocks, _ := fullReducer(w, ring.graph(w)).split()
	inc := &incumbent{report: &audit{}, unbound: 2, missing: 2}
	p := &subproblem{block: blocks[0], incumbent: inc, best: tree{cost: endless}}
	p.offer(w, plainTree(w, p.graph))
	inc.line, inc.report, inc.missing = []*subproblem{p}, &lender{w: w}, 0

	// The worker's own memory is enough for a turn on the tree, but not for a proof,
	// which grows with the edges.
	w.release(0)
	w.own, w.pool = int64(turnBytes(p)), 1<<30
	w.free.Store(0)
	way := standard
	way.quickTables, inc.tuning = 0, &way
	inc.work(w)
	if p.gap() != 0 {
		t.Errorf("the subproblem has a gap of %d", p.gap())
	}
}
