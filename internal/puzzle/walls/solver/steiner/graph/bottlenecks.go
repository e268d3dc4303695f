package graph

import (
	"math/bits"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Link is an edge of a minimum spanning tree of the distances between terminals.
type Link struct{ A, B, Length int32 }

// Bottlenecks gives in constant time the bottleneck Steiner distance between two terminals:
// the longest link on the spanning tree's path between them.
//
// It knows terminals by rank, which is their place in an order in which every set that
// Kruskal's algorithm makes is a range. So the distance between two is the longest step from
// one to the other, which a sparse table answers with log2(terminals) numbers for each.
type Bottlenecks struct {
	// Rank is each terminal's place in the order, from 0.
	Rank    []int32
	longest [][]int32 // [k][i] is the longest of the 2^k steps from rank i
}

// BottlenecksBytes returns the most that the Bottlenecks of so many terminals hold.
func BottlenecksBytes(terminals int) int {
	const lists = 4 // that are needed to build it
	return work.IndexBytes * terminals * (lists + bits.Len(uint(terminals)))
}

// NewBottlenecks takes the links of a spanning tree, shortest first, between terminals
// that are numbered from 0.
func NewBottlenecks(links []Link) Bottlenecks {
	// Each set is a list that starts at its root. A link puts one list after another.
	count := int32(len(links) + 1)
	sets, last := container.NewUnionFind(count), container.NewUnionFind(count)
	after := make([]Link, count)
	for _, link := range links {
		a, b := sets.Find(link.A), sets.Find(link.B)
		a, b = min(a, b), max(a, b)
		after[last[a]] = Link{B: b, Length: link.Length}
		sets[b], last[a] = a, last[b]
	}
	b := Bottlenecks{Rank: make([]int32, count)}
	steps := make([]int32, len(links))
	for i, t := 0, int32(0); i < len(steps); i++ {
		steps[i], t = after[t].Length, after[t].B
		b.Rank[t] = int32(i + 1)
	}
	for span := 1; len(steps) > 0; span *= 2 {
		b.longest = append(b.longest, steps)
		doubled := make([]int32, max(0, len(steps)-span))
		for i := range doubled {
			doubled[i] = max(steps[i], steps[i+span])
		}
		steps = doubled
	}
	return b
}

// Bottleneck returns the bottleneck distance between two ranks.
func (b *Bottlenecks) Bottleneck(i, j int32) int32 {
	if i == j {
		return 0
	}
	i, j = min(i, j), max(i, j)
	k := bits.Len32(uint32(j-i)) - 1
	return max(b.longest[k][i], b.longest[k][j-1<<k])
}
