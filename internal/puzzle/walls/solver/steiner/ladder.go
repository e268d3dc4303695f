package steiner

import "math/bits"

// Link is an edge of a minimum spanning tree of the distances between terminals.
type Link struct{ A, B, Length int32 }

// Ladder gives in constant time the width between two terminals: the longest link
// on the spanning tree's path between them. The literature calls that their
// bottleneck Steiner distance.
//
// It knows terminals by rank. In that order every set that Kruskal's algorithm makes
// is a range, so the width between two is the widest step from one to the other,
// which a table of ranges answers. It holds about log2(terminals) numbers for each.
type Ladder struct {
	// Rank is each terminal's place in the order, from 0.
	Rank   []int32
	widest [][]int32 // [k][i] is the widest of the 2^k steps from rank i
}

// LadderBytes returns the most that a Ladder of so many terminals holds.
func LadderBytes(terminals int) int {
	const lists = 4 // that are needed to build it
	return indexBytes * terminals * (lists + bits.Len(uint(terminals)))
}

// NewLadder takes the links of a spanning tree, shortest first, between terminals
// that are numbered from 0.
func NewLadder(links []Link) Ladder {
	// Each set is a list that starts at its root. A link puts one list after another.
	count := int32(len(links) + 1)
	sets, last := NewForest(count), NewForest(count)
	after := make([]Link, count)
	for _, link := range links {
		a, b := sets.Find(link.A), sets.Find(link.B)
		a, b = min(a, b), max(a, b)
		after[last[a]] = Link{B: b, Length: link.Length}
		sets[b], last[a] = a, last[b]
	}
	l := Ladder{Rank: make([]int32, count)}
	steps := make([]int32, len(links))
	for i, t := 0, int32(0); i < len(steps); i++ {
		steps[i], t = after[t].Length, after[t].B
		l.Rank[t] = int32(i + 1)
	}
	for span := 1; len(steps) > 0; span *= 2 {
		l.widest = append(l.widest, steps)
		doubled := make([]int32, max(0, len(steps)-span))
		for i := range doubled {
			doubled[i] = max(steps[i], steps[i+span])
		}
		steps = doubled
	}
	return l
}

// Width returns the width between two ranks.
func (l *Ladder) Width(i, j int32) int32 {
	if i == j {
		return 0
	}
	i, j = min(i, j), max(i, j)
	k := bits.Len32(uint32(j-i)) - 1
	return max(l.widest[k][i], l.widest[k][j-1<<k])
}
