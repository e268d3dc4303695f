package dual

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Separator finds rows that a relaxation's primal values break.
type Separator struct {
	*Relaxation
	room    []float32 // what more each arc can carry
	source  []bool
	inside  container.Marks
	reached []int32
	exit    []int32 // the arc by which each reached vertex leads to the sink

	plus, minus []int32
}

const (
	// tolerance is how far a row must be broken to be worth adding.
	tolerance = 0.01
	// passesPerRound makes the passes cost about as much as the search for cuts.
	passesPerRound = 20
	// trickle is the least room on an arc that flow is sent through.
	trickle = 0.005
)

// NewSeparator returns a separator that adds its rows to r.
func NewSeparator(r *Relaxation) *Separator {
	return &Separator{
		Relaxation: r, room: make([]float32, len(r.Arcs)),
		source: make([]bool, r.Size()), inside: container.NewMarks(r.Size()), exit: make([]int32, r.Size()),
	}
}

// Round renews the rows, works on them, and brings the dual up to date.
func (s *Separator) Round() {
	s.prune()
	s.addVertexRows()
	s.addCuts()
	s.iterate(passesPerRound)
	s.certify()
}

// addVertexRows adds the broken rows that concern one vertex. Most follow from the
// cuts in the end, but they are short, and save many rounds.
func (s *Separator) addVertexRows() {
	for v := range s.Size() {
		in, out := s.flow(v)
		entering, leaving := s.plus[:0], s.minus[:0]
		for i, a := range s.At(v) {
			entering, leaving = append(entering, i), append(leaving, a.Twin)
		}
		s.plus, s.minus = entering, leaving
		if in > 1+tolerance {
			s.add(enterRule, v, nil, entering, 0)
		}
		if s.Terminal[v] {
			continue
		}
		if in > out+tolerance {
			s.add(leafRule, v, leaving, entering, 0)
		}
		for i, a := range leaving {
			if s.primal[a] > in-s.primal[entering[i]]+tolerance {
				// The arcs swapped to the front so far are all of other edges.
				entering[0], entering[i] = entering[i], entering[0]
				s.add(edgeRule, entering[0], entering[1:], leaving[i:i+1], 0)
			}
		}
	}
}

// addCuts adds cuts whose primal values fall short of 1. It sends a unit of flow to each
// terminal in turn, and where that fails a cut is in the way. As in Hao and Orlin's
// algorithm, each terminal then becomes a source too. That keeps the paths short,
// and still finds a cut if there is one: at the first of its terminals.
func (s *Separator) addCuts() {
	copy(s.room, s.primal)
	clear(s.source)
	s.source[s.Dual.Root] = true
	for _, i := range s.w.Random.Perm(len(s.Terminals)) {
		t := s.Terminals[i]
		for lack := float32(1); !s.source[t] && lack > tolerance; {
			sent := s.augment(t, lack)
			if sent == 0 {
				s.addCut()
				break
			}
			lack -= sent
		}
		s.source[t] = true
	}
}

// augment sends at most so much from any source to sink along one path. If it
// returns 0, the reached vertices have sink but not the root, and so make a cut.
func (s *Separator) augment(sink int32, most float32) float32 {
	s.inside.Clear()
	s.inside.Add(sink)
	s.reached = append(s.reached[:0], sink)
	for next := 0; next < len(s.reached); next++ {
		v := s.reached[next]
		s.w.Spend(work.Visit * s.Degree(v))
		for i, a := range s.At(v) {
			if s.room[i] < trickle || s.inside.Has(a.Tail) {
				continue
			}
			s.inside.Add(a.Tail)
			s.exit[a.Tail] = i
			if s.source[a.Tail] {
				return s.send(a.Tail, sink, most)
			}
			s.reached = append(s.reached, a.Tail)
		}
	}
	return 0
}

func (s *Separator) send(source, sink int32, amount float32) float32 {
	for v := source; v != sink; v = s.Head(s.exit[v]) {
		amount = min(amount, s.room[s.exit[v]])
	}
	for v := source; v != sink; v = s.Head(s.exit[v]) {
		s.room[s.exit[v]] -= amount
		s.room[s.Arcs[s.exit[v]].Twin] += amount
	}
	return amount
}

// addCut adds the cut around the reached vertices, if it falls short.
func (s *Separator) addCut() {
	s.plus = s.plus[:0]
	var total float32
	for _, v := range s.reached {
		s.w.Spend(work.Scan * s.Degree(v))
		for i, a := range s.At(v) {
			if !s.inside.Has(a.Tail) && !s.Dual.Dropped[i] {
				s.plus = append(s.plus, i)
				total += s.primal[i]
			}
		}
	}
	if total < 1-tolerance {
		s.add(cutRule, s.reached[0], s.plus, nil, 0)
	}
}
