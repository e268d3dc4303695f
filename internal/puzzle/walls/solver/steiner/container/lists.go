// Package container holds the sets, queues and lists of the walls engine. Most are of small
// integers, such as vertices or cells.
package container

import (
	"iter"
	"slices"
)

// Filled returns a list of so many copies of a value.
func Filled[T any](size int32, value T) []T { return slices.Repeat([]T{value}, int(size)) }

// Buckets is a priority queue for keys that lie close together, and never fall below the
// last one taken. In its zero value the least key is 0.
type Buckets[T any] struct {
	least int32
	lists [][]T
}

// Restart readies a queue that has been drained for keys from least on. It keeps the memory.
func (b *Buckets[T]) Restart(least int32) { b.least, b.lists = least, b.lists[:0] }

// Add queues an item.
func (b *Buckets[T]) Add(key int32, item T) {
	i := int(key - b.least)
	if i >= len(b.lists) {
		b.lists = slices.Grow(b.lists, i+1-len(b.lists))[:i+1]
	}
	b.lists[i] = append(b.lists[i], item)
}

// Drain returns the items by rising key. Items with a greater key than the
// present one may be added meanwhile.
func (b *Buckets[T]) Drain() iter.Seq2[int32, T] {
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

// Pile is a list that grows without ever moving its items.
type Pile[T any] struct {
	chunks []*[pileChunk]T
	Len    int32
}

const pileChunk = 128

// Add appends an item, and returns its index.
func (p *Pile[T]) Add(item T) int32 {
	if p.Len%pileChunk == 0 {
		p.chunks = append(p.chunks, new([pileChunk]T))
	}
	*p.At(p.Len) = item
	p.Len++
	return p.Len - 1
}

// At returns the item with an index.
func (p *Pile[T]) At(i int32) *T { return &p.chunks[uint32(i)/pileChunk][uint32(i)%pileChunk] }
