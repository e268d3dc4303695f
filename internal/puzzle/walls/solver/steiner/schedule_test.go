package steiner

import (
	"context"
	"testing"
	"time"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/heuristic"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/reduce"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// hardSubproblems returns an incumbent for two workers, with so many subproblems that have a
// gap.
func hardSubproblems(count int) *incumbent {
	inc := &incumbent{unbound: 2}
	for range count {
		inc.line = append(inc.line, &subproblem{Block: &reduce.Block{Graph: &graph.Graph{Arcs: make([]graph.Arc, 20)}}, incumbent: inc, best: graph.Tree{Cost: 5}})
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
	w *work.Worker
}

func (l *lender) Answer(container.Set) { l.w.Free.Store(l.w.Pool) }

func TestAProofThatOthersCrowdedOutIsTriedAgain(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	w := steinertest.NewWorker(ctx, 0, 1<<30)
	ring := steinertest.Instance{Terminal: container.Filled(300, true)}
	for v := range int32(300 * 20) {
		ring.Edges = append(ring.Edges, graph.Edge{U: v % 300, V: (v + 1) % 300, Cost: 1})
	}
	blocks, _ := fullReducer(w, ring.Graph(w)).Split()
	inc := &incumbent{report: &audit{}, unbound: 2, missing: 2}
	p := &subproblem{Block: blocks[0], incumbent: inc, best: graph.Tree{Cost: graph.Endless}}
	p.offer(w, heuristic.PlainTree(w, p.Graph))
	inc.line, inc.report, inc.missing = []*subproblem{p}, &lender{w: w}, 0

	// The worker's own memory is enough for a turn on the tree, but not for a proof,
	// which grows with the edges.
	w.Release(0)
	w.Own, w.Pool = int64(turnBytes(p)), 1<<30
	w.Free.Store(0)
	way := standard
	way.quickTables, inc.tuning = 0, &way
	inc.work(w)
	if p.gap() != 0 {
		t.Errorf("the subproblem has a gap of %d", p.gap())
	}
}
