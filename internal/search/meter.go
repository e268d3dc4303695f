package search

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// pollEvery is the work between two looks at the context: a few hundred
	// microseconds, at a few nanoseconds a unit.
	pollEvery = 1 << 15
	// turn is how long a worker runs before it lets other goroutines in. Go
	// would preempt it only after 10 ms, which a small call then waits out at
	// each of its hops.
	turn = 2 * time.Millisecond
	// turnWork is about as long, in work. Under a limit of work it ends a turn on a core,
	// so that workers who share one divide that work alike on any machine.
	turnWork = 8 * pollEvery
)

// Meter tells one worker when to stop. It is polled by work done, so that the
// check costs a subtraction in an inner loop.
type Meter struct {
	done      <-chan struct{}
	cores     *Cores     // nil outside Budget.Run
	allowance *allowance // nil outside WithWork
	credit    int
	worked    int // in this turn on a core
	began     time.Time
	stopped   bool
}

// NewMeter returns a meter for work on the calling goroutine.
func NewMeter(ctx context.Context) *Meter {
	left, _ := ctx.Value(allowanceKey{}).(*allowance)
	return &Meter{done: ctx.Done(), allowance: left, began: time.Now()}
}

// allowance is the work that the meters of one context may still spend.
type allowance struct {
	left  atomic.Int64
	stop  context.CancelFunc
	outer *allowance // that of the context which this one's was made from, if it has one
}

type allowanceKey struct{}

// WithWork returns a context that ends once its meters have spent about so much work. That
// work also counts against any such limit that ctx has.
func WithWork(ctx context.Context, work int64) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	outer, _ := ctx.Value(allowanceKey{}).(*allowance)
	a := &allowance{stop: stop, outer: outer}
	a.left.Store(work)
	return context.WithValue(ctx, allowanceKey{}, a), stop
}

// Spend records work, in units of about one memory access, and reports whether
// the worker must stop. Once true, it stays true.
func (m *Meter) Spend(work int) (stop bool) {
	m.credit -= work
	return m.credit <= 0 && m.Stopped()
}

// Stopped reports whether the worker must stop, looking at the context now.
func (m *Meter) Stopped() bool {
	if m.stopped {
		return true
	}
	spent := pollEvery - m.credit
	m.makeWay(spent)
	for a := m.allowance; a != nil; a = a.outer {
		if a.left.Add(int64(-spent)) < 0 {
			a.stop()
		}
	}
	select {
	case <-m.done:
		m.stopped, m.credit = true, 0
	default:
		m.credit = pollEvery
	}
	return m.stopped
}

// makeWay lets other workers have the core, and other goroutines the thread, when either is due.
func (m *Meter) makeWay(spent int) {
	m.worked += spent
	late := time.Since(m.began) > turn
	over := late
	if m.allowance != nil {
		over = m.worked >= turnWork
	}
	if over && m.cores != nil {
		m.cores.yield()
		m.worked = 0
	}
	if late {
		runtime.Gosched()
		m.began = time.Now()
	}
}
