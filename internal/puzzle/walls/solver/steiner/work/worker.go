// Package work meters the time and the memory of the Steiner engine, and ends a technique
// that has run out of either or has caught itself in an error.
package work

import (
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/puzzled/puzzled/internal/search"
)

// Worker is one goroutine's means: its time, its memory and its random numbers.
//
// When time or memory runs out, the stack unwinds to the innermost attempt. So the
// techniques need no checks of their own, and one that is cut short returns no
// bound. Whatever outlives an attempt must be sound at every spend
// within it, so results are published whole.
type Worker struct {
	Meter  *search.Meter
	Random *rand.Rand
	Spent  int64 // the work done so far
	limit  int64 // of work, for the innermost attempt

	Held int64         // bytes claimed
	Own  int64         // bytes that are set aside for this worker
	Free *atomic.Int64 // bytes that any worker may borrow on top
	Pool int64         // what is free while no worker borrows
	// Crowded says that the latest claim to fail would have fitted but for other workers.
	Crowded bool
}

// interrupted is the panic that ends an attempt. It never leaves this package.
type interrupted struct{}

// Work is counted in a Meter's units, each about one read of memory that is in the
// cache. The weights are estimates. They decide how often the clock is looked at and
// how a budget of work is shared out, never what is true. A plain count of items, or a
// weight of 1, stands for a pass that reads them in order.
const (
	Scan  = 2  // to read an item in order, and test or change it
	Visit = 4  // to follow an arc, and look at the vertex at its other end
	Edit  = 8  // to change a few such places: add an edge, queue an item, unite two sets
	Heap  = 16 // to push and pop an entry of a heap
	Map   = 16 // to look a key up in a map, or to climb a tree of sets
	Sort  = 32 // to sort one item
)

// IndexBytes is the size of a vertex, an arc or a cost.
const IndexBytes = 4

// Unlimited is more work than can ever be done.
const Unlimited = math.MaxInt64 / 4

// New returns a worker that borrows its memory from free.
func New(meter *search.Meter, seed uint64, free *atomic.Int64) *Worker {
	return &Worker{Meter: meter, Random: rand.New(rand.NewPCG(seed, 0)), limit: Unlimited, Free: free}
}

// Attempt runs f for at most the given work, and reports whether it finished.
// Either way, the memory that f claimed is free again.
func (w *Worker) Attempt(limit int64, f func()) (finished bool) {
	defer w.Release(w.Held)
	outer := w.limit
	w.limit = min(outer, w.Spent+limit)
	defer func() {
		w.limit = outer
		cause := recover()
		if cause != nil && cause != (interrupted{}) {
			panic(cause)
		}
	}()
	f()
	return true
}

// GiveUp ends the innermost attempt.
func (w *Worker) GiveUp() { panic(interrupted{}) }

// Spend records work, and gives up if time is out.
func (w *Worker) Spend(units int) {
	w.Spent += int64(units)
	stopped := w.Meter.Spend(units)
	if stopped || w.Spent > w.limit {
		w.GiveUp()
	}
}

// Claim takes memory that is about to be allocated, and gives up if there is too little.
// Callers count the bytes of each item that they will hold at once, with the slack of
// slices that grow. The claim lasts until it is released, or its attempt ends.
func (w *Worker) Claim(bytes int) {
	held := w.Held + int64(bytes)
	more := w.borrowed(held) - w.borrowed(w.Held)
	left := w.Free.Add(-more)
	if left < 0 && more > 0 {
		w.Free.Add(more)
		w.Crowded = w.borrowed(held) <= w.Pool
		w.GiveUp()
	}
	w.Held = held
}

// Release frees what was claimed since w held so much.
func (w *Worker) Release(held int64) {
	w.Free.Add(w.borrowed(w.Held) - w.borrowed(held))
	w.Held = held
}

// borrowed returns how much of what is held passes the worker's own memory.
func (w *Worker) borrowed(held int64) int64 { return max(0, held-w.Own) }
