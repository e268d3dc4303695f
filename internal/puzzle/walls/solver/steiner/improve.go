package steiner

import "slices"

// improver looks for better trees of a piece that has no proof yet, one window at a
// time: a large neighbourhood search.
//
// It either runs exchanges in a window or solves it exactly, and favours
// whichever has lately gained more for its work. It also takes trees that are only
// as good, which gives the next window something new to work on.
type improver struct {
	w     *worker
	piece *piece

	exchanging, solving record

	laps      int   // of the exchanges: more while they find little
	exactSize int   // of an exact window: as large as exactWork can solve
	exactWork int64 // more while exact windows find nothing

	neglected []int32 // terminals that no window has covered lately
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
	// A window for exchanges has one in windowShare of the piece's vertices, but at
	// least wideWindow. Cutting and splicing read the whole piece, so a large one needs
	// larger windows.
	windowShare = 10
	wideWindow  = 1 << 15
	// The laps of exchanges double whenever they gain at most one part in poorGain.
	firstLaps, maxLaps = 2, 1 << 8
	poorGain           = 256

	// An exact window starts with one in exactShare of the vertices, but at least
	// firstWindow, and never has fewer than minWindow.
	exactShare             = 32
	firstWindow, minWindow = 1 << 8, 1 << 6
	// Its work starts at minExactWork and exactVertexWork for each vertex of the piece,
	// and grows by one part in exactGrowth after each window that gains nothing.
	minExactWork, maxExactWork = 4_000_000, 64_000_000
	exactVertexWork            = 200
	exactGrowth                = 64
	// The window grows by half if one part in easyShare of that work solved it, and
	// shrinks by a third if all of it did not.
	easyShare = 3
)

// maxWindow returns the most vertices in a window.
func maxWindow(p *piece) int { return max(wideWindow, int(p.size())/windowShare) }

func newImprover(w *worker, p *piece) *improver {
	size := int(p.size())
	return &improver{
		w: w, piece: p, laps: firstLaps,
		exactSize: max(size/exactShare, firstWindow), exactWork: minExactWork + exactVertexWork*int64(size),
	}
}

// turnBytes returns what a turn holds, apart from an exact solution.
func turnBytes(p *piece) int {
	const pieceBytes, windowBytes = 24, 200 // for each vertex: to cut and splice; a graph and its exchanger
	return pieceBytes*int(p.size()) + windowBytes*min(maxWindow(p), int(p.size()))
}

// turn improves one window.
func (m *improver) turn() {
	w, p := m.w, m.piece
	method, size, redo := &m.solving, m.exactSize, m.solve
	if odds := m.exchanging.appeal(); m.exchanging.work == 0 || w.random.Float64()*(odds+m.solving.appeal()) < odds {
		method, size, redo = &m.exchanging, maxWindow(p), m.exchange
	}
	w.claim(turnBytes(p))
	began, gain := w.work, 0
	win := newWindow(w, p.graph, p.tree(), m.nextCentre(), size)
	if win != nil {
		m.cover(win)
		t := redo(win)
		gain = win.start.cost - t.cost
		p.offer(w, win.splice(w, p.graph, p.tree(), t))
	}
	method.add(gain, w.work-began)
}

func (m *improver) nextCentre() int32 {
	if len(m.neglected) == 0 {
		m.neglected = slices.Clone(m.piece.terminals)
	}
	i, last := m.w.random.IntN(len(m.neglected)), len(m.neglected)-1
	centre := m.neglected[i]
	m.neglected[i], m.neglected = m.neglected[last], m.neglected[:last]
	return centre
}

// cover strikes the terminals of a window from the neglected ones.
func (m *improver) cover(win *window) {
	m.w.spend(len(win.source) + len(m.neglected))
	covered := make([]bool, m.piece.size())
	for _, v := range win.source {
		covered[v] = true
	}
	m.neglected = slices.DeleteFunc(m.neglected, func(t int32) bool { return covered[t] })
}

func (m *improver) exchange(win *window) tree {
	t := newExchanger(m.w, win.graph).improve(win.start, m.laps)
	if gain := win.start.cost - t.cost; gain <= t.cost/poorGain {
		m.laps = min(2*m.laps, maxLaps)
	}
	return t
}

func (m *improver) solve(win *window) tree {
	goal := &keeper{best: win.start, limit: win.start.cost + 1}
	began := m.w.work
	solved := m.w.attempt(m.exactWork, func() {
		m.piece.board.descend(m.w, win.graph, draftOf(m.w, win.graph, make([]bool, len(win.arcs))), goal, m.piece.board.deepCensus)
	})
	if !solved {
		m.exactSize = max(m.exactSize*2/3, minWindow)
	} else if m.w.work-began < m.exactWork/easyShare {
		m.exactSize = min(m.exactSize*3/2, maxWindow(m.piece))
	}
	if goal.best.cost == win.start.cost && m.exactWork < maxExactWork {
		m.exactWork += m.exactWork / exactGrowth
	}
	return goal.best
}
