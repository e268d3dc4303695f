package dual

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Prices is the restated dual.
type Prices struct {
	Root    int32
	Dropped []bool  // arcs
	Weight  []int64 // of each arc's edge
	Credit  []int64
	Sets    []pricedSet
	OfEnd   []int64 // for each arc, of the rule for its edge at its vertex
	OfFork  []int64 // for each vertex, of the rule that it is no leaf
}

type pricedSet struct {
	Members []int32
	Price   int64
}

// Undirected restates the relaxation's mean prices.
func (r *Relaxation) Undirected() *Prices {
	const (
		arcBytes    = 16
		vertexBytes = 16
		setBytes    = 64
		memberBytes = 32 // here, and while a plan is made
	)
	r.w.Claim(arcBytes*len(r.Arcs) + vertexBytes*int(r.Size()))
	p := &Prices{
		Root: r.Dual.Root, Dropped: r.Dual.Dropped,
		Weight: make([]int64, len(r.Arcs)), OfEnd: make([]int64, len(r.Arcs)),
		Credit: make([]int64, r.Size()), OfFork: make([]int64, r.Size()),
	}
	for i, a := range r.Arcs {
		p.Weight[i] = int64(a.Cost) * Unit
	}
	weigh := func(a int32, change int64) {
		p.Weight[a] += change
		p.Weight[r.Arcs[a].Twin] += change
	}
	inside, inCut := container.NewMarks(r.Size()), container.NewMarks(int32(len(r.Arcs)))
	for _, row := range r.rows {
		r.w.Spend(work.Visit)
		switch price := row.wholePrice(); {
		case price == 0:
		case row.rule == cutRule:
			members := r.enclosed(row, &inside, &inCut)
			r.w.Claim(setBytes + memberBytes*len(members))
			p.Sets = append(p.Sets, pricedSet{members, price})
			for _, v := range members {
				p.Credit[v] += price
				for i, a := range r.At(v) {
					if inside.Has(a.Tail) {
						p.Weight[i] += price
					}
				}
			}
		case row.rule == edgeRule:
			p.OfEnd[row.subject] += price
			p.Credit[r.Head(row.subject)] += price
			weigh(row.subject, price)
		case row.rule == leafRule:
			p.OfFork[row.subject] += price
			p.Credit[row.subject] -= 2 * price
			for i := range r.At(row.subject) {
				weigh(i, -price)
			}
		}
	}
	return p
}

// enclosed returns the vertices that reach a cut's terminal without crossing the cut,
// and leaves them in inside.
func (r *Relaxation) enclosed(cut row, inside, inCut *container.Marks) []int32 {
	inside.Clear()
	inCut.Clear()
	for _, a := range r.entries[cut.plus:cut.minus] {
		inCut.Add(a)
	}
	members := []int32{cut.subject}
	inside.Add(cut.subject)
	for next := 0; next < len(members); next++ {
		r.w.Spend(work.Edit * r.Degree(members[next]))
		for i, a := range r.At(members[next]) {
			if !inCut.Has(i) && !r.Dual.Dropped[i] && !inside.Has(a.Tail) {
				inside.Add(a.Tail)
				members = append(members, a.Tail)
			}
		}
	}
	return members
}
