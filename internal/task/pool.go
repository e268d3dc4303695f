package task

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/puzzled/puzzled/internal/search"
)

const (
	// overbooking is how many calls for each core may run, where they are of different callers.
	overbooking = 4
	// bareShare is the part of a search's least memory, a quarter, that holds just a first answer.
	bareShare = 4
)

const (
	errFull      Busy = "its pool and its queue are full"
	errDisplaced Busy = "its queue is full, and this caller held more than its share"
)

// pool shares cores, and memory for work, among callers.
//
// A lone caller runs a call on each core, and its further calls wait in order. Once
// there are several callers, each is owed an equal part of the cores, and at least one.
// A caller below that part starts at once, though every core is busy, and the others'
// searches take turns on what is left to them. Such a newcomer accepts less memory than
// it asked for, and where too little is free, a search of a caller who holds more is told
// to answer with what it has.
type pool struct {
	cores, queueLength int
	memory             int64

	mu             sync.Mutex
	running, queue []*ticket // each with the oldest call first
	granted        int64     // the memory of those running
}

// ticket is a place in a pool.
type ticket struct {
	caller string
	// wanted is the memory that the call could use, at most the pool's, and least what it can start with.
	wanted, least int64
	// stop makes the call answer with what it has.
	stop     func()
	stopping bool

	// budget is what the call may use. A caller's tickets share one set of cores, whose
	// number changes as other callers come and go.
	budget search.Budget
	// decided gets nil when the call may start, or the reason why it never will.
	decided chan error
}

// admitIfFree takes a place if that costs no other call anything. release gives it up.
func (p *pool) admitIfFree(t *ticket) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	free := len(p.queue) == 0 && len(p.running) < p.cores && p.granted+t.wanted <= p.memory
	if free {
		p.start(t, t.wanted)
		p.advance()
	}
	return free
}

// admit waits for a place. If there is one it is taken, even when ctx has ended.
func (p *pool) admit(ctx context.Context, t *ticket) error {
	t.decided = make(chan error, 1)
	p.mu.Lock()
	p.queue = append(p.queue, t)
	if p.advance(); len(p.queue) > p.queueLength {
		p.shorten(t)
	}
	p.mu.Unlock()
	if len(t.decided) > 0 {
		return <-t.decided
	}
	select {
	case err := <-t.decided:
		return err
	case <-ctx.Done():
		p.release(t)
		return ctx.Err()
	}
}

// shorten refuses the call that overfilled the queue, or else the newest one of a
// caller who has more waiting.
func (p *pool) shorten(last *ticket) {
	out, why := last, errFull
	waiting := map[string]int{}
	for _, t := range p.queue {
		waiting[t.caller]++
	}
	for _, t := range slices.Backward(p.queue) {
		if waiting[t.caller] > waiting[out.caller] {
			out, why = t, errDisplaced
		}
	}
	p.queue = without(p.queue, out)
	out.decided <- why
	p.advance()
}

func (p *pool) release(t *ticket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(p.running, t) {
		p.granted -= t.budget.Memory
	}
	p.running, p.queue = without(p.running, t), without(p.queue, t)
	p.advance()
}

// count returns the length of one of the pool's lists.
func (p *pool) count(of *[]*ticket) int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return int64(len(*of))
}

// holdings is each caller's running calls.
type holdings map[string][]*ticket

func (p *pool) holdings() holdings {
	held := holdings{}
	for _, t := range p.running {
		held[t.caller] = append(held[t.caller], t)
	}
	return held
}

func (h holdings) memory(caller string) (sum int64) {
	for _, t := range h[caller] {
		sum += t.budget.Memory
	}
	return sum
}

// advance starts every call that may start, and divides the cores anew.
func (p *pool) advance() {
	held := p.holdings()
	for open := slices.Clone(p.queue); len(open) > 0; held = p.holdings() {
		// The next is the oldest waiting call of the callers who have fewest running.
		t := slices.MinFunc(open, func(a, b *ticket) int { return len(held[a.caller]) - len(held[b.caller]) })
		own := len(held[t.caller])
		others := len(held) - min(own, 1)
		owed := others > 0 && own < max(1, p.cores/(others+1))
		if len(p.running) >= p.cores && (!owed || len(p.running) >= overbooking*p.cores) {
			break
		}
		memory, victim := p.offer(t, owed, held)
		if memory > 0 {
			p.start(t, memory)
			t.decided <- nil
			open = without(open, t)
			continue
		}
		if victim != nil && !slices.ContainsFunc(p.running, func(t *ticket) bool { return t.stopping }) {
			victim.stopping = true
			victim.stop()
		}
		open = slices.DeleteFunc(open, func(later *ticket) bool { return later.caller == t.caller })
	}
	for i, caller := range slices.Sorted(maps.Keys(held)) {
		held[caller][0].budget.Cores.Set((p.cores + i) / len(held))
	}
}

// offer returns the memory with which a call starts now, or else any search that should
// stop for it. A call that is owed a place leaves half of what is free for the next one.
func (p *pool) offer(t *ticket, owed bool, held holdings) (granted int64, victim *ticket) {
	// newestOfRichest chooses among the callers who have so many running and hold more than floor.
	newestOfRichest := func(running int, floor int64) (newest *ticket) {
		for _, t := range p.running {
			if own := held[t.caller]; len(own) >= running && held.memory(t.caller) > floor {
				newest, floor = own[len(own)-1], held.memory(t.caller)
			}
		}
		return newest
	}
	free, would := p.memory-p.granted, held.memory(t.caller)+t.least
	switch victim := newestOfRichest(2, would); {
	case free >= t.wanted:
		return t.wanted, nil
	case !owed:
		return 0, nil
	case free >= t.least:
		return max(t.least, free/2), nil
	case victim != nil:
		return 0, victim
	case free >= t.least/bareShare:
		return max(t.least/bareShare, free/2), nil
	}
	// A caller loses its only search last, and only to one who would have far less.
	return 0, newestOfRichest(1, 2*would)
}

func (p *pool) start(t *ticket, memory int64) {
	t.budget = search.Budget{Cores: search.NewCores(p.cores), Memory: memory, Squeezed: memory < t.wanted}
	if own := p.holdings()[t.caller]; len(own) > 0 {
		t.budget.Cores = own[0].budget.Cores
	}
	p.queue, p.running, p.granted = without(p.queue, t), append(p.running, t), p.granted+memory
}

func without(tickets []*ticket, gone *ticket) []*ticket {
	return slices.DeleteFunc(tickets, func(t *ticket) bool { return t == gone })
}
