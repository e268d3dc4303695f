package steiner

import (
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/puzzled/puzzled/internal/search"
)

// worker is one goroutine's means: its time, its memory and its random numbers.
//
// When time or memory runs out, the stack unwinds to the innermost attempt. So the
// techniques need no checks of their own, and one that is cut short returns no
// bound. Whatever outlives an attempt must be sound at every spend
// within it, so results are published whole, through a goal.
type worker struct {
	meter  *search.Meter
	random *rand.Rand
	work   int64 // done so far
	limit  int64 // of work, for the innermost attempt

	held int64         // bytes claimed
	own  int64         // bytes that are set aside for this worker
	free *atomic.Int64 // bytes that any worker may borrow on top
	pool int64         // what is free while no worker borrows
	// crowded says that the latest claim to fail would have fitted but for other workers.
	crowded bool
}

// interrupted is the panic that ends an attempt. It never leaves this package.
type interrupted struct{}

// Work is counted in a Meter's units, each about one read of memory that is in the
// cache. The weights are estimates. They decide how often the clock is looked at and
// how a budget of work is shared out, never what is true. A plain count of items, or a
// weight of 1, stands for a pass that reads them in order.
const (
	scanWork  = 2  // to read an item in order, and test or change it
	visitWork = 4  // to follow an arc, and look at the vertex at its other end
	editWork  = 8  // to change a few such places: add an edge, queue an item, unite two sets
	heapWork  = 16 // to push and pop an entry of a heap
	mapWork   = 16 // to look a key up in a map, or to climb a tree of sets
	sortWork  = 32 // to sort one item
)

// indexBytes is the size of a vertex, an arc or a cost.
const indexBytes = 4

// unlimited is more work than can ever be done.
const unlimited = math.MaxInt64 / 4

func newWorker(meter *search.Meter, seed uint64, free *atomic.Int64) *worker {
	return &worker{meter: meter, random: rand.New(rand.NewPCG(seed, 0)), limit: unlimited, free: free}
}

// attempt runs f for at most the given work, and reports whether it finished.
// Either way, the memory that f claimed is free again.
func (w *worker) attempt(work int64, f func()) (finished bool) {
	defer w.release(w.held)
	outer := w.limit
	w.limit = min(outer, w.work+work)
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

// giveUp ends the innermost attempt.
func (w *worker) giveUp() { panic(interrupted{}) }

// spend records work, and gives up if time is out.
func (w *worker) spend(work int) {
	w.work += int64(work)
	stopped := w.meter.Spend(work)
	if stopped || w.work > w.limit {
		w.giveUp()
	}
}

// claim takes memory that is about to be allocated, and gives up if there is too little.
// Callers count the bytes of each item that they will hold at once, with the slack of
// slices that grow. The claim lasts until it is released, or its attempt ends.
func (w *worker) claim(bytes int) {
	held := w.held + int64(bytes)
	more := w.borrowed(held) - w.borrowed(w.held)
	left := w.free.Add(-more)
	if left < 0 && more > 0 {
		w.free.Add(more)
		w.crowded = w.borrowed(held) <= w.pool
		w.giveUp()
	}
	w.held = held
}

// release frees what was claimed since w held so much.
func (w *worker) release(held int64) {
	w.free.Add(w.borrowed(w.held) - w.borrowed(held))
	w.held = held
}

// borrowed returns how much of what is held passes the worker's own memory.
func (w *worker) borrowed(held int64) int64 { return max(0, held-w.own) }
