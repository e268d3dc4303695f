package dp

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/dual"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// estimator makes the future costs of a frontier search, one frontier after another.
type estimator struct {
	*graph.Graph
	*dual.Prices
	w    *work.Worker
	turn []int32 // each vertex's place in the order
	base int64

	lastTerminal []int32     // the turn of each set's last terminal
	changes      [][]setTurn // by turn
	masks        []uint64    // of each set
	open         []int32     // the sets whose masks are not 0, and some whose masks are
}

// setTurn says that a vertex enters a set's mask or leaves it.
type setTurn struct{ set, vertex int32 }

func newEstimator(w *work.Worker, g *graph.Graph, p *dual.Prices, turn []int32) *estimator {
	f := &estimator{
		Graph: g, Prices: p, w: w, turn: turn,
		lastTerminal: make([]int32, len(p.Sets)), changes: make([][]setTurn, g.Size()), masks: make([]uint64, len(p.Sets)),
	}
	for v := range g.Size() {
		f.base += f.ofVertexAhead(v)
	}
	inside := container.NewMarks(g.Size())
	for i, s := range p.Sets {
		inside.Clear()
		for _, v := range s.Members {
			inside.Add(v)
		}
		for _, v := range s.Members {
			w.Spend(work.Visit * g.Degree(v))
			if g.Terminal[v] {
				f.lastTerminal[i] = max(f.lastTerminal[i], turn[v])
			}
			until := turn[v]
			for _, a := range g.At(v) {
				if inside.Has(a.Tail) {
					until = max(until, turn[a.Tail])
				}
			}
			if until > turn[v] {
				f.changes[turn[v]] = append(f.changes[turn[v]], setTurn{int32(i), v})
				f.changes[until] = append(f.changes[until], setTurn{int32(i), v})
			}
		}
		f.base += s.Price
		f.changes[f.lastTerminal[i]] = append(f.changes[f.lastTerminal[i]], setTurn{int32(i), graph.None})
	}
	return f
}

// entryAfter returns the least weight of an arc into v from a vertex after some turn.
func (f *estimator) entryAfter(v, turn int32) int64 {
	f.w.Spend(work.Visit * f.Degree(v))
	least := int64(noEntry)
	for i, a := range f.At(v) {
		if f.turn[a.Tail] > turn && !f.Dropped[i] {
			least = min(least, f.Weight[i])
		}
	}
	return least
}

// ofVertexAhead returns the least that a vertex ahead adds: its entry less its credit.
func (f *estimator) ofVertexAhead(v int32) int64 {
	switch {
	case v == f.Root:
		return -f.Credit[v]
	case f.Terminal[v]:
		// Any lower figure is safe too, and this one keeps the sum from overflowing.
		return min(f.entryAfter(v, graph.None)-f.Credit[v], dual.MaxPrice*dual.Unit)
	}
	return min(f.entryAfter(v, graph.None)-f.Credit[v], 0)
}

// after returns the future cost once v has been taken. It is given the slot of each
// vertex so far, and the vertex in each slot of the new frontier, or none.
func (f *estimator) after(v int32, slot []uint8, frontier []int32) futureCost {
	now := f.turn[v]
	f.base -= f.ofVertexAhead(v)
	for _, c := range f.changes[now] {
		if c.vertex == graph.None {
			f.base -= f.Sets[c.set].Price
			continue
		}
		if f.masks[c.set] == 0 && !slices.Contains(f.open, c.set) {
			f.open = append(f.open, c.set)
		}
		f.masks[c.set] ^= 1 << slot[c.vertex]
	}
	f.w.Spend(len(f.changes[now])*work.Visit + len(f.open)*work.Edit)
	f.open = slices.DeleteFunc(f.open, func(set int32) bool { return f.masks[set] == 0 })

	next := futureCost{base: f.base, slots: make([]slotPrices, len(frontier))}
	for i, u := range frontier {
		if u == graph.None {
			continue
		}
		next.slots[i] = slotPrices{entry: f.entryAfter(u, now), fork: f.OfFork[u]}
		for j, a := range f.At(u) {
			if f.turn[a.Tail] > now {
				next.slots[i].refund += f.OfEnd[j]
			}
		}
	}
	for _, set := range f.open {
		s := maskedSet{f.masks[set], f.Sets[set].Price}
		switch needed, lone := f.lastTerminal[set] > now, s.mask&(s.mask-1) == 0; {
		case needed && lone:
			next.slots[bits.TrailingZeros64(s.mask)].refund += s.price
		case needed:
			next.needed = append(next.needed, s)
		case !lone:
			next.optional = append(next.optional, s)
		}
	}
	next.needed, next.optional = mergeMasks(next.needed), mergeMasks(next.optional)
	const slotBytes, setBytes = 24, 16
	f.w.Claim(slotBytes*len(frontier) + setBytes*(cap(next.needed)+cap(next.optional)))
	return next
}

// mergeMasks adds up the prices of the sets that look alike from the frontier.
func mergeMasks(sets []maskedSet) (merged []maskedSet) {
	slices.SortFunc(sets, func(a, b maskedSet) int { return cmp.Compare(a.mask, b.mask) })
	for _, s := range sets {
		if last := len(merged) - 1; last >= 0 && merged[last].mask == s.mask {
			merged[last].price += s.price
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
