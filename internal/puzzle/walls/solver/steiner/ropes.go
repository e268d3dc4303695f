package steiner

// ropes holds lists that share their parts. A rope is an index, or none for the
// empty list. Reductions use them for the vertices that an edge stands for.
type ropes struct{ nodes pile[ropeNode] }

type ropeNode struct{ item, left, right int32 }

const ropeBytes = 12

// join returns the rope of two others and one more item, which may be none.
func (r *ropes) join(item, left, right int32) int32 {
	if item == none && min(left, right) == none {
		return max(left, right)
	}
	return r.nodes.add(ropeNode{item, left, right})
}

// expand appends the items of a rope.
func (r *ropes) expand(items []int32, rope int32) []int32 {
	for rope != none {
		node := r.nodes.at(rope)
		items = r.expand(items, node.left)
		if node.item != none {
			items = append(items, node.item)
		}
		rope = node.right
	}
	return items
}
