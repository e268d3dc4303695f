package dual

import (
	"math"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/heuristic"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Relaxation is the linear programme that dual ascent only approximates: give each
// arc a primal value between 0 and 1, at least 1 in all across each cut, at least cost.
//
// It is solved by a proximal method, which needs no factorisation and takes rows in
// and out freely. The primal values are max(0, trial), where an arc's trial is its last
// primal value less its reduced cost. A pass moves each row's price in turn so as to
// satisfy the row, and then takes the new primal values as the last.
//
// None of this has to converge, or even be right, for a bound to hold: certify
// works out afresh, in integers, what the prices prove.
type Relaxation struct {
	*graph.Graph
	w    *work.Worker
	Dual *Solution

	rows    []row
	entries []int32 // the arcs of all rows
	known   map[uint64]bool
	claimed int // bytes, for the three above

	last, trial []float32
	primal      []float32 // the mean over the latest passes, which is steadier
}

// row says that the primal values of some arcs, less those of some others, reach its rule's
// need. Every tree satisfies it, directed away from the root.
type row struct {
	plus, minus, end int32 // where in entries the two lists lie
	rule             rule
	subject          int32
	price, meanPrice float32
	idle             int32 // rounds without a price
	key              uint64
}

// rule is what a row says of its subject.
type rule uint8

const (
	cutRule   rule = iota // a tree enters a set that has this terminal and lacks the root
	enterRule             // a tree enters this vertex at most once
	leafRule              // and leaves it again, if it is no terminal
	edgeRule              // and leaves by this arc's edge only if it entered by another
)

// need is what the primal values of a rule's row must reach.
var need = [...]float32{cutRule: 1, enterRule: -1, leafRule: 0, edgeRule: 0}

// wholePrice returns a row's mean price in a dual's units.
func (r *row) wholePrice() int64 { return min(max(int64(r.meanPrice*Unit+0.5), 0), MaxPrice*Unit) }

const (
	// nearlyFree is how far below 0 a trial may be for its arc to be expected to
	// take part in a row's next step.
	nearlyFree = 0.02
	// idleRounds is how long a row without a price is kept.
	idleRounds = 2
	// MaxPrice keeps sums of prices far from overflow.
	MaxPrice = 1 << 12

	// What a row and each of its entries hold, with the slack of slices that grow.
	rowBytes      = 128
	rowEntryBytes = 8
)

// NewRelaxation starts from the cuts and prices of an ascent.
func NewRelaxation(w *work.Worker, g *graph.Graph, root int32, dropped []bool) *Relaxation {
	const arcBytes, vertexBytes = 16, 16 // three primal values and a separator's room; that one's search
	w.Claim(arcBytes*len(g.Arcs) + vertexBytes*int(g.Size()))
	r := &Relaxation{
		Graph: g, w: w, Dual: NewSolution(w, g, root), known: map[uint64]bool{},
		last: make([]float32, len(g.Arcs)), trial: make([]float32, len(g.Arcs)), primal: make([]float32, len(g.Arcs)),
	}
	for a, is := range dropped {
		r.Dual.Dropped[a] = r.Dual.Dropped[a] || is
	}
	r.Dual.Ascend(w, g, func(t int32, cut []int32, price int64) { r.add(cutRule, t, cut, nil, float32(price)/Unit) })
	return r
}

// add adds a row, unless it seems to be there already.
func (r *Relaxation) add(rule rule, subject int32, plus, minus []int32, price float32) {
	r.w.Spend(work.Scan*work.Map + work.Scan*(len(plus)+len(minus)))
	var key uint64
	for _, a := range plus {
		key += container.Hash(a)
	}
	for _, a := range minus {
		key -= container.Hash(a)
	}
	if r.known[key] {
		return
	}
	if bytes := rowBytes*len(r.rows) + rowEntryBytes*len(r.entries); bytes > r.claimed {
		r.w.Claim(bytes - r.claimed)
		r.claimed = bytes
	}
	r.known[key] = true
	start := int32(len(r.entries))
	r.entries = append(append(r.entries, plus...), minus...)
	r.rows = append(r.rows, row{plus: start, minus: start + int32(len(plus)), end: int32(len(r.entries)), rule: rule, subject: subject, price: price, key: key})
}

// negative is 1 if x has its sign bit set, and 0 if not. Signs of trials are too
// erratic to branch on.
func negative(x float32) uint32 { return math.Float32bits(x) >> 31 }

func positivePart(x float32) float32 {
	return math.Float32frombits(math.Float32bits(x) & (negative(x) - 1))
}

// iterate makes so many passes, and leaves the means of the primal values and the prices.
func (r *Relaxation) iterate(passes int) {
	r.w.Spend(work.Scan * len(r.Arcs))
	for i, a := range r.Arcs {
		r.trial[i], r.primal[i] = r.last[i]-float32(a.Cost), 0
		if r.Dual.Dropped[i] {
			r.trial[i] = -math.MaxFloat32
		}
	}
	for i := range r.rows {
		r.rows[i].meanPrice = 0
		r.shift(&r.rows[i], r.rows[i].price)
	}
	weight := 1 / float32(passes)
	for range passes {
		for i := range r.rows {
			r.satisfy(&r.rows[i])
			r.rows[i].meanPrice += weight * r.rows[i].price
		}
		r.w.Spend(len(r.Arcs))
		for a, trial := range r.trial {
			share := positivePart(trial)
			r.trial[a] += share - r.last[a]
			r.last[a] = share
			r.primal[a] += weight * share
		}
	}
}

// satisfy takes one Newton step on a row's price.
func (r *Relaxation) satisfy(row *row) {
	r.w.Spend(work.Visit + int(row.end-row.plus))
	trial := r.trial
	lack, moving := need[row.rule], uint32(row.end-row.plus)
	for _, a := range r.entries[row.plus:row.minus] {
		lack -= positivePart(trial[a])
		moving -= negative(trial[a] + nearlyFree)
	}
	for _, a := range r.entries[row.minus:row.end] {
		lack += positivePart(trial[a])
		moving -= negative(trial[a] + nearlyFree)
	}
	if change := positivePart(row.price+lack/float32(max(moving, 1))) - row.price; change != 0 {
		row.price += change
		r.shift(row, change)
	}
}

// shift brings the trials up to date with a change in a row's price.
func (r *Relaxation) shift(row *row, change float32) {
	r.w.Spend(int(row.end - row.plus))
	trial := r.trial
	for _, a := range r.entries[row.plus:row.minus] {
		trial[a] += change
	}
	for _, a := range r.entries[row.minus:row.end] {
		trial[a] -= change
	}
}

// certify sets the dual to what the mean prices prove. Any prices that are not
// negative prove something, as every tree satisfies every row. They may leave some
// reduced costs negative. But a tree enters a vertex at most once, and a terminal
// exactly once, so the least reduced cost into each can be moved into the value.
func (r *Relaxation) certify() {
	d := r.Dual
	d.Value = 0
	for i, a := range r.Arcs {
		d.reduced[i] = int64(a.Cost) * Unit
	}
	for _, row := range r.rows {
		r.w.Spend(work.Visit + int(row.end-row.plus))
		price := row.wholePrice()
		d.Value += price * int64(need[row.rule])
		for _, a := range r.entries[row.plus:row.minus] {
			d.reduced[a] -= price
		}
		for _, a := range r.entries[row.minus:row.end] {
			d.reduced[a] += price
		}
	}
	for v := range r.Size() {
		r.w.Spend(work.Scan * r.Degree(v))
		least := int64(0)
		if r.Terminal[v] && v != d.Root {
			least = MaxPrice * Unit
		}
		for i := range r.At(v) {
			if !d.Dropped[i] {
				least = min(least, d.reduced[i])
			}
		}
		d.Value += least
		for i := range r.At(v) {
			d.reduced[i] = max(0, d.reduced[i]-least)
		}
	}
}

// prune forgets the idle rows, and takes the dropped arcs out of the rest.
func (r *Relaxation) prune() {
	rows, entries := r.rows[:0], r.entries[:0]
	keep := func(arcs []int32) int32 {
		entries = append(entries, slices.DeleteFunc(arcs, func(a int32) bool { return r.Dual.Dropped[a] })...)
		return int32(len(entries))
	}
	for _, row := range r.rows {
		r.w.Spend(work.Visit + int(row.end-row.plus))
		row.idle++
		if row.meanPrice > 0 {
			row.idle = 0
		}
		if row.idle == idleRounds {
			delete(r.known, row.key)
			continue
		}
		plus, minus := r.entries[row.plus:row.minus], r.entries[row.minus:row.end]
		row.plus = int32(len(entries))
		row.minus = keep(plus)
		row.end = keep(minus)
		rows = append(rows, row)
	}
	r.rows, r.entries = rows, entries
}

// flow returns the primal values into and out of a vertex.
func (r *Relaxation) flow(v int32) (in, out float32) {
	r.w.Spend(work.Scan * r.Degree(v))
	for i, a := range r.At(v) {
		in += r.primal[i]
		out += r.primal[a.Twin]
	}
	return in, out
}

// Tree grows a tree that prefers the arcs with large primal values.
func (r *Relaxation) Tree() graph.Tree {
	return heuristic.GrowTree(r.w, r.Graph, r.Dual.Root, func(a int32) float32 { return float32(r.Arcs[a].Cost) * positivePart(1-r.primal[a]) })
}

// Pivot returns the vertex about which the primal values are least sure, or none if all are
// terminals.
func (r *Relaxation) Pivot() int32 {
	pivot, doubt := int32(graph.None), float32(0)
	for v := range r.Size() {
		in, out := r.flow(v)
		// Forks decide more than the vertices of a path.
		if score := min(in, 1-in) * out / (in + tolerance); !r.Terminal[v] && (pivot == graph.None || score > doubt) {
			pivot, doubt = v, score
		}
	}
	return pivot
}
