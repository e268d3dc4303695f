package steiner

import "slices"

// improver looks for better trees of a subproblem that has no proof yet, one neighbourhood at a
// time: a large neighbourhood search.
//
// It either runs exchanges in a neighbourhood or solves it exactly, and favours
// whichever has lately gained more for its work. It also takes trees that are only
// as good, which gives the next neighbourhood something new to work on.
type improver struct {
	w          *worker
	subproblem *subproblem

	exchanging, solving record

	laps      int   // of the exchanges: more while they find little
	exactSize int   // of an exact neighbourhood: as large as exactWork can solve
	exactWork int64 // more while exact neighbourhoods find nothing

	neglected []int32 // terminals that no neighbourhood has covered lately
}

// record is how one method has fared. Old turns fade from it.
type record struct{ gain, work float64 }

func (r *record) add(gain int, work int64) {
	const fade = 0.7 // the share of a record that outlasts a turn
	r.gain = r.gain*fade + float64(gain)
	r.work = r.work*fade + float64(work)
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
func maxSize(p *subproblem) int { return max(minExchangeSize, int(p.size())/exchangeShare) }

func newImprover(w *worker, p *subproblem) *improver {
	size := int(p.size())
	return &improver{
		w: w, subproblem: p, laps: firstLaps,
		exactSize: max(size/exactShare, firstExactSize), exactWork: minExactWork + exactVertexWork*int64(size),
	}
}

// turnBytes returns what a turn holds, apart from an exact solution.
func turnBytes(p *subproblem) int {
	const wholeBytes, nearBytes = 24, 200 // for each vertex: to cut and splice; a graph and its exchanger
	return wholeBytes*int(p.size()) + nearBytes*min(maxSize(p), int(p.size()))
}

// turn improves one neighbourhood.
func (m *improver) turn() {
	w, p := m.w, m.subproblem
	method, size, redo := &m.solving, m.exactSize, m.solve
	if odds := m.exchanging.appeal(); m.exchanging.work == 0 || w.random.Float64()*(odds+m.solving.appeal()) < odds {
		method, size, redo = &m.exchanging, maxSize(p), m.exchange
	}
	w.claim(turnBytes(p))
	began, gain := w.work, 0
	near := newNeighbourhood(w, p.graph, p.tree(), m.nextCentre(), size)
	if near != nil {
		m.cover(near)
		t := redo(near)
		gain = near.start.cost - t.cost
		p.offer(w, near.splice(w, p.graph, p.tree(), t))
	}
	method.add(gain, w.work-began)
}

func (m *improver) nextCentre() int32 {
	if len(m.neglected) == 0 {
		m.neglected = slices.Clone(m.subproblem.terminals)
	}
	i, last := m.w.random.IntN(len(m.neglected)), len(m.neglected)-1
	centre := m.neglected[i]
	m.neglected[i], m.neglected = m.neglected[last], m.neglected[:last]
	return centre
}

// cover strikes the terminals of a neighbourhood from the neglected ones.
func (m *improver) cover(near *neighbourhood) {
	m.w.spend(len(near.source) + len(m.neglected))
	covered := make([]bool, m.subproblem.size())
	for _, v := range near.source {
		covered[v] = true
	}
	m.neglected = slices.DeleteFunc(m.neglected, func(t int32) bool { return covered[t] })
}

func (m *improver) exchange(near *neighbourhood) tree {
	t := newExchanger(m.w, near.graph).improve(near.start, m.laps)
	if gain := near.start.cost - t.cost; gain <= t.cost/poorGain {
		m.laps = min(2*m.laps, maxLaps)
	}
	return t
}

func (m *improver) solve(near *neighbourhood) tree {
	goal := &bestTree{best: near.start, limit: near.start.cost + 1}
	began := m.w.work
	solved := m.w.attempt(m.exactWork, func() {
		m.subproblem.incumbent.descend(m.w, near.graph, reducerOf(m.w, near.graph, make([]bool, len(near.arcs))), goal, m.subproblem.incumbent.deepFSTs)
	})
	if !solved {
		m.exactSize = max(m.exactSize*2/3, minExactSize)
	} else if m.w.work-began < m.exactWork/easyShare {
		m.exactSize = min(m.exactSize*3/2, maxSize(m.subproblem))
	}
	if goal.best.cost == near.start.cost && m.exactWork < maxExactWork {
		m.exactWork += m.exactWork / exactGrowth
	}
	return goal.best
}
