package steiner

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/heuristic"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/reduce"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// improver looks for better trees of a subproblem that has no proof yet, one neighbourhood at a
// time: a large neighbourhood search.
//
// It either runs exchanges in a neighbourhood or solves it exactly, and favours
// whichever has lately gained more for its work. It also takes trees that are only
// as good, which gives the next neighbourhood something new to work on.
type improver struct {
	w          *work.Worker
	subproblem *subproblem

	exchanging, solving record

	laps      int   // of the exchanges: more while they find little
	exactSize int   // of an exact neighbourhood: as large as exactWork can solve
	exactWork int64 // more while exact neighbourhoods find nothing

	neglected []int32 // terminals that no neighbourhood has covered lately
}

// record is how one method has fared. Old turns fade from it.
type record struct{ gain, work float64 }

func (r *record) add(gain int, spent int64) {
	const fade = 0.7 // the share of a record that outlasts a turn
	r.gain = r.gain*fade + float64(gain)
	r.work = r.work*fade + float64(spent)
}

// appeal is the odds of the method's getting the next turn. It makes shares of the
// work go with the square of the gain for that work, and be even if neither gains.
func (r *record) appeal() float64 {
	const hope = 0.3 // the gain that any method is credited with, for the longest turn
	rate := r.gain/(r.work+1) + hope/maxExactWork
	return rate * rate / (r.work + 1)
}

const (
	// A neighbourhood for exchanges has one in exchangeShare of the subproblem's vertices, but at
	// least minExchangeSize. Cutting and splicing read the whole subproblem, so a large one needs
	// larger neighbourhoods.
	exchangeShare   = 10
	minExchangeSize = 1 << 15
	// The laps of exchanges double whenever they gain at most one part in poorGain.
	firstLaps, maxLaps = 2, 1 << 8
	poorGain           = 256

	// An exact neighbourhood starts with one in exactShare of the vertices, but at least
	// firstExactSize, and never has fewer than minExactSize.
	exactShare                   = 32
	firstExactSize, minExactSize = 1 << 8, 1 << 6
	// Its work starts at minExactWork and exactVertexWork for each vertex of the subproblem,
	// and grows by one part in exactGrowth after each neighbourhood that gains nothing.
	minExactWork, maxExactWork = 4_000_000, 64_000_000
	exactVertexWork            = 200
	exactGrowth                = 64
	// The neighbourhood grows by half if one part in easyShare of that work solved it, and
	// shrinks by a third if all of it did not.
	easyShare = 3
)

// maxSize returns the most vertices in a neighbourhood.
func maxSize(p *subproblem) int { return max(minExchangeSize, int(p.Size())/exchangeShare) }

func newImprover(w *work.Worker, p *subproblem) *improver {
	size := int(p.Size())
	return &improver{
		w: w, subproblem: p, laps: firstLaps,
		exactSize: max(size/exactShare, firstExactSize), exactWork: minExactWork + exactVertexWork*int64(size),
	}
}

// turnBytes returns what a turn holds, apart from an exact solution.
func turnBytes(p *subproblem) int {
	const wholeBytes, nearBytes = 24, 200 // for each vertex: to cut and splice; a graph and its exchanger
	return wholeBytes*int(p.Size()) + nearBytes*min(maxSize(p), int(p.Size()))
}

// turn improves one neighbourhood.
func (m *improver) turn() {
	w, p := m.w, m.subproblem
	method, size, redo := &m.solving, m.exactSize, m.solve
	if odds := m.exchanging.appeal(); m.exchanging.work == 0 || w.Random.Float64()*(odds+m.solving.appeal()) < odds {
		method, size, redo = &m.exchanging, maxSize(p), m.exchange
	}
	w.Claim(turnBytes(p))
	began, gain := w.Spent, 0
	near := heuristic.NewNeighbourhood(w, p.Graph, p.tree(), m.nextCentre(), size)
	if near != nil {
		m.cover(near)
		t := redo(near)
		gain = near.Start.Cost - t.Cost
		p.offer(w, near.Splice(w, p.Graph, p.tree(), t))
	}
	method.add(gain, w.Spent-began)
}

func (m *improver) nextCentre() int32 {
	if len(m.neglected) == 0 {
		m.neglected = slices.Clone(m.subproblem.Terminals)
	}
	i, last := m.w.Random.IntN(len(m.neglected)), len(m.neglected)-1
	centre := m.neglected[i]
	m.neglected[i], m.neglected = m.neglected[last], m.neglected[:last]
	return centre
}

// cover strikes the terminals of a neighbourhood from the neglected ones.
func (m *improver) cover(near *heuristic.Neighbourhood) {
	m.w.Spend(len(near.Source) + len(m.neglected))
	covered := make([]bool, m.subproblem.Size())
	for _, v := range near.Source {
		covered[v] = true
	}
	m.neglected = slices.DeleteFunc(m.neglected, func(t int32) bool { return covered[t] })
}

func (m *improver) exchange(near *heuristic.Neighbourhood) graph.Tree {
	t := heuristic.NewExchanger(m.w, near.Graph).Improve(near.Start, m.laps)
	if gain := near.Start.Cost - t.Cost; gain <= t.Cost/poorGain {
		m.laps = min(2*m.laps, maxLaps)
	}
	return t
}

func (m *improver) solve(near *heuristic.Neighbourhood) graph.Tree {
	goal := &bestTree{best: near.Start, limit: near.Start.Cost + 1}
	began := m.w.Spent
	solved := m.w.Attempt(m.exactWork, func() {
		m.subproblem.incumbent.descend(m.w, near.Graph, reduce.FromGraph(m.w, near.Graph, make([]bool, len(near.Arcs))), goal, m.subproblem.incumbent.deepFSTs)
	})
	if !solved {
		m.exactSize = max(m.exactSize*2/3, minExactSize)
	} else if m.w.Spent-began < m.exactWork/easyShare {
		m.exactSize = min(m.exactSize*3/2, maxSize(m.subproblem))
	}
	if goal.best.Cost == near.Start.Cost && m.exactWork < maxExactWork {
		m.exactWork += m.exactWork / exactGrowth
	}
	return goal.best
}
