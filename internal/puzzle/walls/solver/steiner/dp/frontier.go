package dp

import (
	"math/bits"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/dual"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Where a graph ties everywhere, branching meets the same subproblem again and again.
// A frontier search meets it once. It takes the vertices in order, and keeps one cheapest forest
// for each way of connecting the frontier: dynamic programming over a path decomposition,
// also known as the frontier or transfer matrix method. That alone would be far too
// many forests, so it drops each whose cost and future cost reach the cutoff. If more than
// a beam's width are left, it drops those with the highest such estimate too.
//
// At each stage, either some optimal tree is a kept forest together with edges ahead,
// or such a forest has been dropped, at an estimate no higher than the optimum. So the
// least of the dropped estimates and the best tree is a bound. A narrow beam is a quick
// heuristic, and one that is wide enough is a proof. A frontier search costs the beam's width
// times the vertices.

// partial is a forest behind the frontier, all of whose parts reach the frontier.
type partial struct {
	start, end int32 // where in its layer its classes lie: the slots of each part, sorted
	cost       int32
	estimate   int64 // its cost and its future cost, in a dual's units

	rooted uint64 // the class with the root, once that has been taken
	// No optimal tree has a leaf that is no terminal. These slots need one more edge
	// not to be one, and these need two.
	short, bare uint64

	recent  uint32 // a bit for each of the latest stages whose vertex it has
	earlier int32  // its chapter for the stages before those
}

// chapter is a forest's recent bits from a full word of stages.
type chapter struct {
	stages  uint32
	earlier int32
}

const chapterStages = 32

// layer is the forests of one frontier.
type layer struct {
	forests []partial
	classes []uint64
}

// What a frontier search holds for each place in its slices, and its work for each class that
// it reads and each forest that it looks up.
const (
	forestBytes  = 56
	classBytes   = 8
	chapterBytes = 8
	seatBytes    = 8

	classWork = 3
	seatWork  = 24
)

// frontierSearch is one run through the stages.
type frontierSearch struct {
	w         *work.Worker
	stage     *Stage
	now, next layer
	seats     []seat // a hash table of the next layer
	chapters  []chapter
	estimates []int64 // scratch

	limit   int64 // the highest estimate that is kept
	dropped int64 // the lowest that was not

	classMemo, usedMemo [memoSize]memo
	turn                int32 // counts the stages from 1
}

// One seat in freeSeats is always free, which keeps the searches for one short.
const freeSeats = 4

type seat struct {
	check  uint32 // more bits of the hash
	forest int32  // counted from 1, or 0 if the seat is free
}

// memo is what the present future cost says of one mask.
type memo struct {
	mask          uint64
	turn          int32
	entry, refund int64
}

const (
	memoBits  = 12
	memoSize  = 1 << memoBits
	memoBytes = 32
	// searchBytes is what a frontier search holds however narrow it is.
	searchBytes = 2 * memoSize * memoBytes
)

// SearchFrontiers runs through the stages with a beam so wide, for trees that cost at most
// what dearest returns, which may fall. It returns the vertices of the best that it
// finds, if any, and a bound in a dual's units.
func SearchFrontiers(w *work.Worker, g *graph.Graph, stages []Stage, beam int, dearest func() int) (inside []bool, bound int64) {
	defer w.Release(w.Held)
	w.Claim(searchBytes)
	s := &frontierSearch{w: w, dropped: noEntry}
	s.now.forests = append(grown(s, s.now.forests, 1, forestBytes), partial{earlier: graph.None})
	for i := range stages {
		s.stage, s.turn, s.limit = &stages[i], int32(i+1), int64(dearest())*dual.Unit
		s.advance()
		s.narrow(beam)
		if len(s.now.forests) == 0 {
			return nil, s.dropped
		}
		if s.turn%chapterStages == 0 {
			s.closeChapter()
		}
	}
	best := s.now.forests[0] // the last frontier is one terminal
	inside = make([]bool, g.Size())
	at := chapter{best.recent, best.earlier}
	for i := range slices.Backward(stages) {
		if (i+1)%chapterStages == 0 {
			at = s.chapters[at.earlier]
		}
		inside[stages[i].vertex] = at.stages>>(i%chapterStages)&1 == 1
	}
	return inside, min(s.dropped, int64(best.cost)*dual.Unit)
}

// advance makes the forests of the next frontier from those of the present one.
func (s *frontierSearch) advance() {
	s.next.forests, s.next.classes = s.next.forests[:0], s.next.classes[:0]
	s.reseat(2 * len(s.now.forests))
	st := s.stage
	for _, f := range s.now.forests {
		classes := s.now.classes[f.start:f.end]
		s.w.Spend(classWork * len(classes) * (1 + len(st.back)))
		if !st.terminal {
			s.settle(&f, classes, 0)
			f.short, f.bare = f.short|st.bit, f.bare|st.bit
		}
		if st.root {
			f.rooted = st.bit
		}
		f.recent |= 1 << ((s.turn - 1) % chapterStages)
		s.connect(f, classes, st.bit, st.back)
	}
	s.now, s.next = s.next, s.now
}

// connect tries each choice of the remaining back edges that closes no cycle. The
// new vertex is in class own so far.
func (s *frontierSearch) connect(f partial, classes []uint64, own uint64, edges []backEdge) {
	for i, e := range edges {
		var other uint64
		for _, class := range classes {
			if class&e.bit != 0 {
				other = class
			}
		}
		if other&^own == 0 {
			continue
		}
		if !e.forced {
			s.w.Spend(classWork * len(classes) * (len(edges) - i))
			s.connect(f, classes, own, edges[i+1:])
		}
		ends := e.bit | s.stage.bit
		own, f.cost = own|other, f.cost+e.cost
		f.short, f.bare = f.short&^ends|f.bare&ends, f.bare&^ends
	}
	s.settle(&f, classes, own)
}

// settle takes the leaving vertices off a forest's frontier, and keeps it if it has a
// future. Class own, unless it is 0, replaces the classes that it overlaps.
func (s *frontierSearch) settle(from *partial, classes []uint64, own uint64) {
	leaving := s.stage.leaving
	if from.short&leaving != 0 || own != 0 && own&^leaving == 0 {
		return
	}
	s.next.classes = grown(s, s.next.classes, len(classes)+1, classBytes)
	start := len(s.next.classes)
	kept := s.next.classes[start:start]
	for _, class := range classes {
		if class&own == 0 {
			if class&^leaving == 0 {
				return // the part is cut off
			}
			kept = insertSorted(kept, class&^leaving)
		}
	}
	if own != 0 {
		kept = insertSorted(kept, own&^leaving)
	}
	f := *from
	if f.rooted&own != 0 {
		f.rooted = own
	}
	f.rooted &^= leaving
	f.start, f.end = int32(start), int32(start+len(kept))
	f.estimate = s.estimate(&f, kept)
	if f.estimate > s.limit {
		s.dropped = min(s.dropped, f.estimate)
		return
	}
	s.seat(&f, kept)
}

// insertSorted adds to a sorted list that has room.
func insertSorted(list []uint64, x uint64) []uint64 {
	i := len(list)
	list = list[:i+1]
	for ; i > 0 && list[i-1] > x; i-- {
		list[i] = list[i-1]
	}
	list[i] = x
	return list
}

// estimate returns a forest's cost and future cost.
func (s *frontierSearch) estimate(f *partial, classes []uint64) int64 {
	st := s.stage
	total := int64(f.cost)*dual.Unit + st.base + st.ofForks(f.short) + st.ofForks(f.bare)
	var used uint64
	for _, class := range classes {
		m := &s.classMemo[class*container.Golden>>(64-memoBits)]
		if m.mask != class || m.turn != s.turn {
			s.w.Spend(len(st.needed) + len(st.optional))
			m.mask, m.turn = class, s.turn
			m.entry, m.refund = st.ofClass(class)
		}
		total, used = total-m.refund, used|class
		if class != f.rooted {
			total += m.entry
		}
	}
	// The first class to reach into an optional set has taken back a price that the base
	// lacks.
	m := &s.usedMemo[used*container.Golden>>(64-memoBits)]
	if m.mask != used || m.turn != s.turn {
		s.w.Spend(len(st.optional))
		m.mask, m.turn, m.refund = used, s.turn, reachedBy(used, st.optional)
	}
	return total + m.refund
}

// seat adds a forest, whose classes lie just past the end of the next layer's, unless
// that layer has one as cheap with the same classes.
func (s *frontierSearch) seat(f *partial, classes []uint64) {
	s.w.Spend(seatWork)
	at, check := s.findSeat(classes)
	if at.forest == 0 {
		s.next.forests = append(grown(s, s.next.forests, 1, forestBytes), *f)
		s.next.classes = s.next.classes[:f.end]
		*at = seat{check, int32(len(s.next.forests))}
		if free := len(s.seats) - len(s.next.forests); free < len(s.seats)/freeSeats {
			s.reseat(len(s.seats) + 1)
		}
	} else if rival := &s.next.forests[at.forest-1]; f.cost < rival.cost || f.cost == rival.cost && f.estimate > rival.estimate {
		f.start, f.end = rival.start, rival.end
		*rival = *f
	}
}

// findSeat returns the seat of the forest with these classes, or a free one for it.
func (s *frontierSearch) findSeat(classes []uint64) (at *seat, check uint32) {
	var h uint64
	for _, class := range classes {
		h = (h ^ class) * container.Golden
		h ^= h >> 32
	}
	h *= container.Golden
	for i := int(h >> 32); ; i++ {
		at = &s.seats[i&(len(s.seats)-1)]
		if at.forest == 0 {
			return at, uint32(h)
		}
		if f := &s.next.forests[at.forest-1]; at.check == uint32(h) && slices.Equal(s.next.classes[f.start:f.end], classes) {
			return at, at.check
		}
	}
}

// reseat builds the hash table anew, with at least so many seats.
func (s *frontierSearch) reseat(least int) {
	size := 1 << bits.Len(uint(max(least, freeSeats)))
	s.seats = grown(s, s.seats[:0], size, seatBytes)[:size]
	s.w.Spend(size)
	clear(s.seats)
	for i, f := range s.next.forests {
		s.w.Spend(seatWork)
		at, check := s.findSeat(s.next.classes[f.start:f.end])
		*at = seat{check, int32(i + 1)}
	}
}

// A list that grows gets one part in spareShare more than it needs. Memory is what
// limits a beam, so that is little.
const spareShare = 4

// grown returns a list with room for so many more items of the given size.
func grown[T any](s *frontierSearch, list []T, more, itemBytes int) []T {
	if len(list)+more <= cap(list) {
		return list
	}
	size := len(list) + more + len(list)/spareShare
	s.w.Claim(size * itemBytes)
	s.w.Spend(len(list))
	longer := append(make([]T, 0, size), list...)
	s.w.Release(s.w.Held - int64(cap(list)*itemBytes))
	return longer
}

// narrow drops the forests with the highest estimates, until about a beam is left.
func (s *frontierSearch) narrow(beam int) {
	forests := s.now.forests
	if len(forests) <= beam {
		return
	}
	// A sample of the estimates says where to cut.
	const sampleSize = 128
	s.estimates = s.estimates[:0]
	for i := 0; i < len(forests); i += 1 + len(forests)/sampleSize {
		s.estimates = append(s.estimates, forests[i].estimate)
	}
	s.w.Spend(work.Sort*len(s.estimates) + work.Visit*len(forests))
	slices.Sort(s.estimates)
	cut, kept := s.estimates[len(s.estimates)*beam/len(forests)], forests[:0]
	for _, f := range forests {
		if f.estimate < cut || f.estimate == cut && len(kept) < beam {
			kept = append(kept, f)
		} else {
			s.dropped = min(s.dropped, f.estimate)
		}
	}
	s.now.forests = kept
}

// closeChapter stores each forest's recent bits, and clears them.
func (s *frontierSearch) closeChapter() {
	s.dropDeadChapters()
	s.chapters = grown(s, s.chapters, len(s.now.forests), chapterBytes)
	for i := range s.now.forests {
		f := &s.now.forests[i]
		s.chapters = append(s.chapters, chapter{f.recent, f.earlier})
		f.recent, f.earlier = 0, int32(len(s.chapters)-1)
	}
}

// dropDeadChapters drops the chapters that no forest leads back to, which is most.
func (s *frontierSearch) dropDeadChapters() {
	defer s.w.Release(s.w.Held)
	s.w.Claim(work.IndexBytes * len(s.chapters))
	s.w.Spend(work.Edit * (len(s.chapters) + len(s.now.forests)))
	place := container.Filled(int32(len(s.chapters)), int32(graph.None))
	for _, f := range s.now.forests {
		for at := f.earlier; at != graph.None && place[at] == graph.None; at = s.chapters[at].earlier {
			place[at] = at
		}
	}
	moved := func(at int32) int32 {
		if at == graph.None {
			return graph.None
		}
		return place[at]
	}
	live := s.chapters[:0]
	for at, c := range s.chapters {
		if place[at] != graph.None {
			place[at] = int32(len(live))
			live = append(live, chapter{c.stages, moved(c.earlier)})
		}
	}
	s.chapters = live
	for i := range s.now.forests {
		s.now.forests[i].earlier = moved(s.now.forests[i].earlier)
	}
}
