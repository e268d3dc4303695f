package graph

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
)

// Ropes holds lists that share their parts. A rope is an index, or none for the
// empty list. Reductions use them for the vertices that an edge stands for.
type Ropes struct{ Nodes container.Pile[ropeNode] }

type ropeNode struct{ item, left, right int32 }

// RopeBytes is what each join holds.
const RopeBytes = 12

// Join returns the rope of two others and one more item, which may be none.
func (r *Ropes) Join(item, left, right int32) int32 {
	if item == None && min(left, right) == None {
		return max(left, right)
	}
	return r.Nodes.Add(ropeNode{item, left, right})
}

// Expand appends the items of a rope.
func (r *Ropes) Expand(items []int32, rope int32) []int32 {
	for rope != None {
		node := r.Nodes.At(rope)
		items = r.Expand(items, node.left)
		if node.item != None {
			items = append(items, node.item)
		}
		rope = node.right
	}
	return items
}
