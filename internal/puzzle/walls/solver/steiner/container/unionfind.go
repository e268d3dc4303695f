package container

// UnionFind holds disjoint sets as each member's parent, which is never greater than
// the member. A set's root is its own parent.
type UnionFind []int32

// NewUnionFind returns so many sets of one member.
func NewUnionFind(size int32) UnionFind {
	u := make(UnionFind, size)
	for i := range u {
		u[i] = int32(i)
	}
	return u
}

// Find returns the root of the set that has x.
func (u UnionFind) Find(x int32) int32 {
	for u[x] != x {
		u[x] = u[u[x]]
		x = u[x]
	}
	return x
}

// Unite merges the sets of x and y, and reports whether they were apart.
func (u UnionFind) Unite(x, y int32) bool {
	x, y = u.Find(x), u.Find(y)
	u[max(x, y)] = min(x, y)
	return x != y
}
