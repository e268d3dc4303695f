package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/puzzled/puzzled/server"
)

const (
	// heapMargin is what the heap may hold beyond the pool and the streams. As much again
	// is left for the program's own code, and for the collector to overshoot.
	heapMargin = 64 << 20
	// Between collections the heap may grow by heapFloor, and by heapGrowth percent of what is
	// live. Left alone, a server that holds little would collect after every thousand calls, and
	// one that holds much would take twice that.
	heapFloor, heapGrowth = 16 << 20, 50

	// A server that has allocated less than quietBytes since the last look is quiet. If it
	// keeps more than idleBytes, it then gives back what it can.
	trimEvery  = 3 * time.Second
	quietBytes = 8 << 20
	idleBytes  = 64 << 20
)

// manageMemory fits the collector to the limits, unless the operator has set it, until ctx ends.
func manageMemory(ctx context.Context, limits *server.Limits) {
	if os.Getenv("GOMEMLIMIT") == "" {
		// Left alone, the collector lets the heap grow to twice what the limits allow.
		debug.SetMemoryLimit(limits.PoolMemory + max(limits.StreamMemory, heapMargin) + heapMargin)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(heapGrowth)
		// The collector counts this as live, but it is never touched, and so is not resident.
		defer runtime.KeepAlive(make([]byte, heapFloor*100/heapGrowth))
	}

	// Go collects only when a program allocates, or every two minutes, and returns memory
	// more slowly still. So a burst would stay resident long after it had ended.
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	looks := time.NewTicker(trimEvery)
	defer looks.Stop()
	for allocatedBefore := uint64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-looks.C:
		}
		metrics.Read(samples)
		allocated, kept := samples[0].Value.Uint64(), samples[1].Value.Uint64()-samples[2].Value.Uint64()
		if allocated-allocatedBefore < quietBytes && kept > idleBytes {
			runtime.GC() // what lies in a sync.Pool outlives one collection
			debug.FreeOSMemory()
		}
		allocatedBefore = allocated
	}
}
