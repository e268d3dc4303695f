package steiner

// heap is a priority queue of vertices, least key first. An entry is one word.
type heap []int64

const (
	vertexBits = 22
	// maxItems is more than any vertex that a heap can hold.
	maxItems = 1 << vertexBits
	// maxKey is the greatest key that fits beside a vertex. None may be negative.
	maxKey = 1<<(63-vertexBits) - 1
)

func (h *heap) push(key int64, v int32) {
	if uint64(key) > maxKey || uint32(v) >= maxItems {
		contradict("a heap has no room for key %d and vertex %d", key, v)
	}
	entry := key<<vertexBits | int64(v)
	*h = append(*h, entry)
	h.lift(len(*h)-1, entry)
}

// lift puts entry at i, or as far above as it belongs.
func (h heap) lift(i int, entry int64) {
	for i > 0 && entry < h[(i-1)/2] {
		h[i] = h[(i-1)/2]
		i = (i - 1) / 2
	}
	h[i] = entry
}

func (h heap) leastKey() int64 { return h[0] >> vertexBits }

func (h *heap) pop() (key int64, v int32) {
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
