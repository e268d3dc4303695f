package task

import (
	"context"
	"hash/crc32"
	"sync"
)

// mostTimesFree bounds a caller's part of a Share, as a multiple of what it leaves free.
const mostTimesFree = 7

// Share is a semaphore that no caller can empty. A caller may hold seven times what it
// leaves free, so one alone gets seven eighths, the next seven eighths of the rest, and so
// on. Network switches share their buffers by this rule, as "dynamic thresholds". Nobody
// waits, and nothing is taken back.
type Share struct {
	limit int64
	full  Busy

	mu   sync.Mutex
	used int64
	held map[string]int64
}

// NewShare returns a share of so much, which refuses with the given error.
func NewShare(limit int64, full Busy) *Share {
	return &Share{limit: limit, full: full, held: map[string]int64{}}
}

// Take adds to what a caller holds, or refuses. A caller who holds nothing may have whatever
// is free, and an amount past the limit may be had alone.
func (s *Share) Take(caller string, amount int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	own, free := s.held[caller], s.limit-s.used-amount
	if first := own == 0 && (free >= 0 || s.used == 0); !first && (own+amount+mostTimesFree-1)/mostTimesFree > free {
		return s.full
	}
	s.add(caller, amount)
	return nil
}

// Force adds to what a caller holds, even past the limit.
func (s *Share) Force(caller string, amount int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(caller, amount)
}

// Give returns what was taken.
func (s *Share) Give(caller string, amount int64) {
	if amount > 0 {
		s.Force(caller, -amount)
	}
}

func (s *Share) add(caller string, amount int64) {
	s.used += amount
	if s.held[caller] += amount; s.held[caller] == 0 {
		delete(s.held, caller)
	}
}

// Held returns what a caller holds.
func (s *Share) Held(caller string) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held[caller]
}

// Used returns what all callers hold.
func (s *Share) Used() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.used
}

// Turns is a semaphore for each caller. Callers are told apart by a hash, so none need be forgotten.
type Turns [1024]Semaphore

// NewTurns returns semaphores that each let so many in.
func NewTurns(each int) *Turns {
	t := new(Turns)
	for i := range t {
		t[i] = make(Semaphore, each)
	}
	return t
}

// Of returns a caller's semaphore.
func (t *Turns) Of(caller string) Semaphore {
	return t[crc32.ChecksumIEEE([]byte(caller))%uint32(len(t))]
}

// Semaphore lets in as many as its capacity, in order. Receiving from it leaves.
type Semaphore chan struct{}

// Enter waits to be let in.
func (s Semaphore) Enter(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
