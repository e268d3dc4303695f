package hwang

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
)

// stretch is a straight part of an FST.
type stretch struct {
	from    point
	heading heading
	length  int32
}

// harvest keeps one cheapest FST for each set of regions. In a best answer it
// can stand in for any other on that set.
type harvest struct {
	*plane
	byKey map[uint64]fst // the key is the sum of the ranks' hashes
	drawn Steps
}

type fst struct {
	ranks   []int32 // of its leaves, in their order along it
	drawing []stretch
	cost    int32
}

// What an FST holds with its place in the map, and what each leaf adds to that.
const (
	fstBytes  = 128
	leafBytes = 24
)

// keepWork is the work of looking an FST up.
const keepWork = 64

func newHarvest(p *plane) *harvest {
	return &harvest{plane: p, byKey: map[uint64]fst{}, drawn: NewSteps(len(p.cells))}
}

// add takes an FST, and keeps neither of the slices.
func (h *harvest) add(ranks []int32, cost int32, drawing []stretch) {
	// A lone wall has no cheaper rival, and a pattern may have millions of them.
	if int(cost) == len(ranks) {
		h.draw(drawing)
		return
	}
	h.spend(keepWork)
	key := keyOf(ranks)
	switch rival, known := h.byKey[key]; {
	case !known:
		h.Bytes -= int64(fstBytes + leafBytes*len(ranks))
		h.byKey[key] = fst{slices.Clone(ranks), slices.Clone(drawing), cost}
	case !sameSet(rival.ranks, ranks):
		h.draw(drawing)
	case cost < rival.cost:
		h.byKey[key] = fst{append(rival.ranks[:0], ranks...), append(rival.drawing[:0], drawing...), cost}
	}
}

func (h *harvest) draw(drawing []stretch) {
	for _, s := range drawing {
		h.spend(cellWork * int(s.length))
		steps := h.drawn.Down
		if unitSteps[s.heading].row == 0 {
			steps = h.drawn.Across
		}
		for i := range s.length {
			steps.Add(min(h.index(s.from.moved(s.heading, i)), h.index(s.from.moved(s.heading, i+1))))
		}
	}
}

// steps returns the steps of the FSTs that were kept and do not split. When the
// work is spent it takes the rest untested. It fails only if the meter stops it.
func (h *harvest) steps() (steps Steps, complete bool) {
	for _, c := range h.byKey {
		h.spend(cellWork)
		if h.stopped {
			return h.drawn, false
		}
		if h.spent() || !h.splits(c) {
			h.draw(c.drawing)
		}
	}
	return h.drawn, true
}

// sameSet reports whether two lists without repeats have the same members.
func sameSet(a, b []int32) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(rank int32) bool { return !slices.Contains(b, rank) })
}

func keyOf(ranks []int32) (key uint64) {
	for _, rank := range ranks {
		key += container.Hash(rank)
	}
	return key
}

// cost returns what the link or the kept FST on some regions costs, or tooDear.
func (h *harvest) cost(ranks []int32) int32 {
	switch len(ranks) {
	case 1:
		return 0
	case 2:
		return h.Bottleneck(ranks[0], ranks[1])
	}
	h.spend(keepWork)
	if c, known := h.byKey[keyOf(ranks)]; known && sameSet(c.ranks, ranks) {
		return c.cost
	}
	return tooDear
}

// tooDear is more than any FST costs.
const tooDear = 1 << 28

// splits reports whether links and smaller FSTs join the leaves of c for no
// more than it costs. That makes more FSTs, so the fixed best answer lacks c.
// It tries linking each leaf on to a join of the others.
func (h *harvest) splits(c fst) bool {
	if len(c.ranks) == 3 {
		return false // the walk has compared it with the links
	}
	if h.rejoin(c.ranks, len(c.ranks)-1) <= c.cost {
		return true
	}
	var buffer [maxLeaves]int32
	for i := range c.ranks {
		others := append(append(buffer[:0], c.ranks[:i]...), c.ranks[i+1:]...)
		if h.rejoin(others, len(others))+h.apart(others, c.ranks[i:i+1]) <= c.cost {
			return true
		}
	}
	return false
}

// rejoin returns a cost for which links, and FSTs of at most so many leaves,
// join a list of regions. It cuts the list into parts, each of which is linked to
// those before it, or shares with them one of the last few regions.
func (h *harvest) rejoin(ranks []int32, most int) int32 {
	var least [maxLeaves + 1]int32 // for the first so many regions
	var buffer [maxLeaves]int32
	for end := 1; end <= len(ranks); end++ {
		least[end] = tooDear
		if end <= most {
			least[end] = h.cost(ranks[:end])
		}
		for start := max(1, end-longestPart); start < end; start++ {
			part := ranks[start:end]
			cost := h.cost(part) + h.apart(ranks[:start], part)
			for _, shared := range ranks[max(0, start-sharedReach):start] {
				if len(part) < most {
					cost = min(cost, h.cost(append(append(buffer[:0], shared), part...)))
				}
			}
			least[end] = min(least[end], least[start]+cost)
		}
	}
	return least[len(ranks)]
}

// The most regions in a part of rejoin, and how far back it looks for one to share.
const (
	longestPart = 5
	sharedReach = 3
)

// apart returns the least bottleneck distance between two lists of regions.
func (h *harvest) apart(a, b []int32) int32 {
	h.spend(len(a) * len(b))
	least := int32(tooDear)
	for _, x := range a {
		for _, y := range b {
			least = min(least, h.Bottleneck(x, y))
		}
	}
	return least
}
