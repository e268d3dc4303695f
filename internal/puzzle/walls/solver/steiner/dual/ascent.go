package dual

import (
	"math"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// ascent is Wong's dual ascent. An arc is free once its reduced cost is 0. For a
// terminal that the root cannot reach by free arcs, the vertices that can reach it
// form a cut without a free arc, whose price can rise until it has one. Small cuts
// go first, since they use up the fewest arcs for what they earn.
type ascent struct {
	*graph.Graph
	*Solution
	w      *work.Worker
	leader container.UnionFind // for a terminal that is done, one that reaches it by free arcs
	inside container.Marks
	fresh  []int32 // inside, and not yet spread from
	cut    []int32
}

// Ascend raises d until the root reaches every terminal. It calls priced with each
// terminal, its cut and the price; d is a true bound whenever it does.
func (d *Solution) Ascend(w *work.Worker, g *graph.Graph, priced func(t int32, cut []int32, price int64)) {
	s := ascent{Graph: g, Solution: d, w: w, leader: container.NewUnionFind(g.Size()), inside: container.NewMarks(g.Size())}
	var queue container.Heap
	for _, t := range g.Terminals {
		w.Spend(work.Heap)
		if t != d.Root {
			queue.Push(int64(g.Degree(t)), t)
		}
	}
	for len(queue) > 0 && d.Value < graph.Endless*Unit {
		_, t := queue.Pop()
		// Finding a cut again takes time, so a terminal keeps its turn while its
		// cut is not much larger than the next.
		allowed := math.MaxInt32
		if len(queue) > 0 {
			allowed = int(queue.LeastKey() + queue.LeastKey()/turnSlack)
		}
		size := s.turn(t, allowed, priced)
		if size > 0 {
			queue.Push(int64(size), t)
		}
	}
}

// turn charges the cuts around t while they have at most the allowed arcs. It
// returns about how large the next one is, or 0 if t is done.
func (s *ascent) turn(t int32, allowed int, priced func(t int32, cut []int32, price int64)) (size int) {
	s.inside.Clear()
	s.cut, s.fresh = s.cut[:0], s.fresh[:0]
	s.enclose(t)
	for {
		for next := 0; next < len(s.fresh); {
			v := s.fresh[next]
			next++
			// Whatever connects a terminal that reaches t by free arcs connects t.
			if s.Terminal[v] {
				if leader := s.leader.Find(v); leader != t {
					s.leader[t] = leader
					return 0
				}
			}
			// Without this, one terminal after another might search the same vast set.
			s.spread(v)
			if len(s.cut)/searchSlack > allowed {
				return 2*allowed + 1 // a guess, which doubles until the cut fits
			}
		}
		s.w.Spend(work.Scan * len(s.cut))
		s.fresh = s.fresh[:0]
		s.cut = slices.DeleteFunc(s.cut, func(a int32) bool { return s.inside.Has(s.Arcs[a].Tail) })
		if len(s.cut) == 0 {
			s.Value = graph.Endless * Unit // the dropped arcs leave no tree
			return 0
		}
		if len(s.cut) > allowed {
			return len(s.cut)
		}
		priced(t, s.cut, s.charge())
	}
}

const (
	// A terminal keeps its turn while its cut passes the next by one part in turnSlack
	// at most.
	turnSlack = 4
	// searchSlack is how many times more arcs than a cut may have can be met in finding it.
	searchSlack = 32
)

func (s *ascent) enclose(v int32) {
	if !s.inside.Has(v) {
		s.inside.Add(v)
		s.fresh = append(s.fresh, v)
	}
}

// spread encloses the vertices with a free arc to v, and adds its other arcs to the cut.
func (s *ascent) spread(v int32) {
	s.w.Spend(work.Visit * s.Degree(v))
	for i, a := range s.At(v) {
		switch {
		case s.inside.Has(a.Tail) || s.Dropped[i]:
		case s.reduced[i] == 0:
			s.enclose(a.Tail)
		default:
			s.cut = append(s.cut, i)
		}
	}
}

// charge raises the cut's price as far as it goes, and returns the rise.
func (s *ascent) charge() int64 {
	s.w.Spend(work.Scan * len(s.cut))
	price := int64(math.MaxInt64)
	for _, a := range s.cut {
		price = min(price, s.reduced[a])
	}
	for _, a := range s.cut {
		s.reduced[a] -= price
		if s.reduced[a] == 0 {
			s.enclose(s.Arcs[a].Tail)
		}
	}
	s.Value += price
	return price
}
