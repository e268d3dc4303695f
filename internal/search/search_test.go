package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestWorkersTakeTurnsOnTheirShare(t *testing.T) {
	cores := NewCores(4)
	cores.Set(1)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var inside, overlaps, started atomic.Int32
	worker := func(meter *Meter) {
		// None of them ends until all have run, which takes turns.
		if started.Add(1) == 3 {
			stop()
		}
		for !meter.Spend(1000) {
			if inside.Add(1) > 1 {
				overlaps.Add(1)
			}
			inside.Add(-1)
		}
	}
	Budget{Cores: cores}.Run(ctx, worker, worker, worker)
	if overlaps.Load() > 0 || errors.Is(ctx.Err(), context.DeadlineExceeded) {
		t.Errorf("workers ran together %d times on one core, and ended by: %v", overlaps.Load(), ctx.Err())
	}
}

func TestAWorkersPanicStopsTheRestAndReachesTheCaller(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "broken engine") || ctx.Err() != nil {
			t.Errorf("recovered %q; %v", cause, ctx.Err())
		}
	}()
	endless := func(meter *Meter) {
		for !meter.Spend(1) {
			continue
		}
	}
	Budget{}.Run(ctx, endless, func(*Meter) { panic("broken engine") })
}

func TestMeterStaysStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if meter := NewMeter(ctx); !meter.Spend(1) || !meter.Spend(0) {
		t.Error("a meter went on after its context had ended")
	}
}

func TestFeedKeepsOnlyTheLatest(t *testing.T) {
	feed := NewFeed[int]()
	for i := range 3 {
		feed.Offer(func() (int, error) { return i, nil })
	}
	if waiting := len(feed.Snapshots()); waiting != 1 {
		t.Fatalf("%d snapshots wait", waiting)
	}
	if got, _ := (<-feed.Snapshots())(); got != 2 {
		t.Errorf("got %d", got)
	}
}

func TestWorkCountsAgainstEveryLimitAroundIt(t *testing.T) {
	for _, limits := range [][2]int64{{1 << 20, 1 << 30}, {1 << 30, 1 << 20}} {
		outer, stopOuter := WithWork(t.Context(), limits[0])
		inner, stopInner := WithWork(outer, limits[1])
		spent := 0
		for meter := NewMeter(inner); !meter.Spend(1000); {
			spent += 1000
		}
		if spent > 1<<21 || (outer.Err() != nil) != (limits[0] < limits[1]) {
			t.Errorf("under the limits %v the work was %d, and the outer context says %v", limits, spent, outer.Err())
		}
		stopInner()
		stopOuter()
	}
}

func TestUnderALimitOfWorkTheTurnsDoNotDependOnTheClock(t *testing.T) {
	turns := func(pause time.Duration) (order []int) {
		ctx, stop := WithWork(t.Context(), 1<<21)
		defer stop()
		worker := func(id int) func(*Meter) {
			return func(meter *Meter) {
				for !meter.Spend(pollEvery) {
					order = append(order, id)
					time.Sleep(pause)
				}
			}
		}
		Budget{Cores: NewCores(1)}.Run(ctx, worker(0), worker(1), worker(2))
		return order
	}
	if fast, slow := turns(0), turns(turn); !slices.Equal(fast, slow) || fast[0] != 0 || !slices.Contains(fast, 2) {
		t.Errorf("a fast machine ran the workers as %v, and a slow one as %v", fast, slow)
	}
}
