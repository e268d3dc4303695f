package search

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

// DefaultMemory is the memory of a Budget that names none.
const DefaultMemory = 224 << 20

// Budget is what one search may use besides time. The zero value allows every
// core and DefaultMemory.
type Budget struct {
	// Cores bounds how many of the search's workers run at once.
	Cores *Cores
	// Memory bounds the live heap, in bytes. A search stays below it by
	// forgetting or by leaving a technique out; only what a first answer needs
	// is taken regardless.
	Memory int64
	// Squeezed is set if other callers hold memory that the search would have had alone.
	Squeezed bool
}

// Bytes returns the bound on the live heap.
func (b Budget) Bytes() int64 {
	if b.Memory == 0 {
		return DefaultMemory
	}
	return b.Memory
}

// Workers returns the most workers that can ever run at once.
func (b Budget) Workers() int {
	if b.Cores == nil {
		return runtime.GOMAXPROCS(0)
	}
	return b.Cores.most
}

// Run runs the workers side by side and waits for them all. Where there are
// more workers than cores they take turns, changing over inside Meter.Spend, so
// a worker must never wait for another, nor spend while it holds a lock.
//
// A worker's panic stops the rest and is raised again here, on the caller's
// goroutine, where it costs one call instead of the process.
func (b Budget) Run(ctx context.Context, workers ...func(*Meter)) {
	cores := b.Cores
	if cores == nil {
		cores = NewCores(b.Workers())
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	panics := make(chan string, len(workers))
	// All are in line before any starts, so that their order is not the scheduler's choice.
	turns := make([]<-chan struct{}, len(workers))
	for i := range turns {
		turns[i] = cores.queue()
	}
	var running sync.WaitGroup
	for i, work := range workers {
		running.Go(func() {
			<-turns[i]
			defer cores.release()
			defer func() {
				if cause := recover(); cause != nil {
					panics <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
					stop()
				}
			}()
			meter := NewMeter(ctx)
			meter.cores = cores
			work(meter)
		})
	}
	running.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
}
