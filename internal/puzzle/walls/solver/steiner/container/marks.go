package container

import "slices"

// Marks is a set of vertices that is emptied in constant time.
type Marks struct {
	stamps []uint32
	now    uint32
}

// NewMarks returns an empty set for so many vertices.
func NewMarks(size int32) Marks { return Marks{stamps: make([]uint32, size), now: 1} }

// Clear empties the set.
func (m *Marks) Clear() {
	m.now++
	if m.now == 0 {
		clear(m.stamps)
		m.now = 1
	}
}

// Add puts v in the set.
func (m *Marks) Add(v int32) { m.stamps[v] = m.now }

// Has reports whether v is in the set.
func (m *Marks) Has(v int32) bool { return m.stamps[v] == m.now }

// Sort orders members, which are all of the set. A large set is quicker to read off.
func (m *Marks) Sort(members []int32) {
	const large = 64 // one vertex in so many
	if len(members) < len(m.stamps)/large {
		slices.Sort(members)
		return
	}
	members = members[:0]
	for v := range int32(len(m.stamps)) {
		if m.Has(v) {
			members = append(members, v)
		}
	}
}
