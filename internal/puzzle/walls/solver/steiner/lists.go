package steiner

import (
	"iter"
	"slices"
)

func filled[T any](size int32, value T) []T { return slices.Repeat([]T{value}, int(size)) }

// buckets is a priority queue for keys that lie close together, and never fall below the
// last one taken. In its zero value the least key is 0.
type buckets[T any] struct {
	least int32
	lists [][]T
}

// restart readies a queue that has been drained for keys from least on. It keeps the memory.
func (b *buckets[T]) restart(least int32) { b.least, b.lists = least, b.lists[:0] }

func (b *buckets[T]) add(key int32, item T) {
	i := int(key - b.least)
	if i >= len(b.lists) {
		b.lists = slices.Grow(b.lists, i+1-len(b.lists))[:i+1]
	}
	b.lists[i] = append(b.lists[i], item)
}

// drain returns the items by rising key. Items with a greater key than the
// present one may be added meanwhile.
func (b *buckets[T]) drain() iter.Seq2[int32, T] {
	return func(yield func(int32, T) bool) {
		for i := 0; i < len(b.lists); i++ {
			for _, item := range b.lists[i] {
				if !yield(b.least+int32(i), item) {
					return
				}
			}
			b.lists[i] = b.lists[i][:0]
		}
	}
}

// pile is a list that grows without ever moving its items.
type pile[T any] struct {
	chunks []*[pileChunk]T
	size   int32
}

const pileChunk = 128

// add appends an item, and returns its index.
func (p *pile[T]) add(item T) int32 {
	if p.size%pileChunk == 0 {
		p.chunks = append(p.chunks, new([pileChunk]T))
	}
	*p.at(p.size) = item
	p.size++
	return p.size - 1
}

func (p *pile[T]) at(i int32) *T { return &p.chunks[uint32(i)/pileChunk][uint32(i)%pileChunk] }
