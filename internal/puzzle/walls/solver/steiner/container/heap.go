package container

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// Heap is a priority queue of vertices, least key first. An entry is one word.
type Heap []int64

const (
	vertexBits = 22
	// MaxItems is more than any vertex that a heap can hold.
	MaxItems = 1 << vertexBits
	// MaxKey is the greatest key that fits beside a vertex. None may be negative.
	MaxKey = 1<<(63-vertexBits) - 1
)

// Push adds a vertex, which may be there already with another key.
func (h *Heap) Push(key int64, v int32) {
	if uint64(key) > MaxKey || uint32(v) >= MaxItems {
		work.Contradict("a heap has no room for key %d and vertex %d", key, v)
	}
	entry := key<<vertexBits | int64(v)
	*h = append(*h, entry)
	h.lift(len(*h)-1, entry)
}

// lift puts entry at i, or as far above as it belongs.
func (h Heap) lift(i int, entry int64) {
	for i > 0 && entry < h[(i-1)/2] {
		h[i] = h[(i-1)/2]
		i = (i - 1) / 2
	}
	h[i] = entry
}

// LeastKey returns the key that Pop would.
func (h Heap) LeastKey() int64 { return h[0] >> vertexBits }

// Pop removes an entry with the least key.
func (h *Heap) Pop() (key int64, v int32) {
	s := *h
	top, last := s[0], len(s)-1
	// Sinking the hole to a leaf first needs no branch that could be mispredicted.
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		child += int(uint64(s[child+1]-s[child]) >> 63)
		s[i] = s[child]
		i = child
	}
	s.lift(i, s[last])
	*h = s[:last]
	return top >> vertexBits, int32(top & (1<<vertexBits - 1))
}
