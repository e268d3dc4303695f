package container

import (
	"iter"
	"math/bits"
)

// Set is a set of vertices, with a bit for each.
type Set []uint64

// NewSet returns an empty set for so many vertices.
func NewSet(vertices int) Set { return make(Set, (vertices+63)/64) }

// Add puts v in the set.
func (s Set) Add(v int32) { s[v>>6] |= 1 << (v & 63) }

// Remove takes v out of the set.
func (s Set) Remove(v int32) { s[v>>6] &^= 1 << (v & 63) }

// Has reports whether v is in the set.
func (s Set) Has(v int32) bool { return s[v>>6]>>(v&63)&1 != 0 }

// Len counts the members.
func (s Set) Len() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// All returns the members in rising order.
func (s Set) All() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(int32(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
