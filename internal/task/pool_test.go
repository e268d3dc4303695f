package task

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
)

// place is a call to a pool, which has started, waits or was refused.
type place struct {
	*ticket
	state  string
	giveUp context.CancelFunc
}

// newPool has 100 bytes of memory.
func newPool(cores, queue int) *pool {
	const memory = 100
	return &pool{cores: cores, memory: memory, queueLength: queue}
}

// enter makes a call, and returns once it runs or waits.
func enter(t *testing.T, p *pool, caller string, wanted, least int64) *place {
	ctx, giveUp := context.WithCancel(t.Context())
	c := &place{state: "waits", giveUp: giveUp}
	c.ticket = &ticket{caller: caller, wanted: min(wanted, p.memory), least: least, stop: func() {}}
	go func() {
		switch err := p.admit(ctx, c.ticket); {
		case err == nil:
			c.state = "runs"
		case errors.Is(err, context.Canceled):
			c.state = "left"
		default:
			c.state = "refused"
		}
	}()
	synctest.Wait()
	return c
}

// want checks each call's state. One that runs is given as its caller's cores and its memory.
func want(t *testing.T, states string, calls ...*place) {
	t.Helper()
	synctest.Wait()
	var got []string
	for _, c := range calls {
		switch {
		case c.stopping:
			got = append(got, "stopping")
		case c.state == "runs":
			got = append(got, fmt.Sprintf("%d/%d", c.budget.Cores.Share(), c.budget.Memory))
		default:
			got = append(got, c.state)
		}
	}
	if strings.Join(got, " ") != states {
		t.Fatalf("got %s, want %s", got, states)
	}
}

func TestALoneCallersQueueIsShortAndInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(1, 2)
		a, b, c, d := enter(t, p, "x", 1, 1), enter(t, p, "x", 1, 1), enter(t, p, "x", 1, 1), enter(t, p, "x", 1, 1)
		want(t, "1/1 waits waits refused", a, b, c, d)
		p.release(a.ticket)
		want(t, "1/1 waits", b, c)
	})
}

func TestMemoryBoundsThePoolAndNoCallOvertakesItsCallersOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(8, 8)
		a, huge, small := enter(t, p, "x", 60, 1), enter(t, p, "x", 1000, 1), enter(t, p, "x", 10, 1)
		want(t, "8/60 waits waits", a, huge, small)
		huge.giveUp()
		want(t, "8/60 left 8/10", a, huge, small)
	})
}

func TestAnIdlePoolTakesAnyCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	huge := &ticket{wanted: 100}
	if err := newPool(1, 0).admit(ctx, huge); err != nil || huge.budget.Memory != 100 {
		t.Errorf("got %+v, %v", huge, err)
	}
}

func TestANewcomerGetsItsShareOfTheCoresAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(2, 8)
		a, b, c := enter(t, p, "hog", 40, 5), enter(t, p, "hog", 40, 5), enter(t, p, "hog", 40, 5)
		want(t, "2/40 2/40 waits", a, b, c)
		first, second := enter(t, p, "new", 40, 5), enter(t, p, "new", 1, 1)
		want(t, "1/40 1/40 waits 1/10 waits", a, b, c, first, second)
		if a.budget.Cores != b.budget.Cores || a.budget.Cores == first.budget.Cores {
			t.Error("a caller's searches must take turns on its own cores")
		}
		p.release(first.ticket)
		want(t, "waits 1/1", c, second)
		p.release(second.ticket)
		want(t, "2/40 2/40 waits", a, b, c)
	})
}

func TestANewcomerWhoseLeastIsNotFreeStopsOneSearch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(2, 8)
		a, b, c := enter(t, p, "hog", 45, 45), enter(t, p, "hog", 45, 45), enter(t, p, "hog", 45, 45)
		large := enter(t, p, "new", 45, 45)
		want(t, "2/45 stopping waits waits", a, b, c, large)
		p.release(b.ticket)
		want(t, "1/45 waits 1/45", a, c, large)
	})
}

func TestManyCallersWithOneSearchEachAllGetAPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(2, 8)
		a, b, c := enter(t, p, "a", 44, 20), enter(t, p, "b", 44, 20), enter(t, p, "c", 44, 20)
		want(t, "1/44 1/44 1/6", a, b, c)
		// A large one that cannot start holds up nobody else.
		huge, tiny := enter(t, p, "d", 44, 40), enter(t, p, "e", 5, 5)
		want(t, "1/44 1/44 waits 1/5", a, b, huge, tiny)
		want(t, "stopping 1/44 waits", a, b, enter(t, p, "f", 20, 10))
	})
}

func TestAFullQueueDropsACallOfWhoeverHasMostInIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(1, 2)
		enter(t, p, "hog", 1, 1)
		enter(t, p, "new", 1, 1)
		a, b := enter(t, p, "hog", 1, 1), enter(t, p, "hog", 1, 1)
		c, d := enter(t, p, "new", 1, 1), enter(t, p, "new", 1, 1)
		want(t, "waits refused waits refused", a, b, c, d)
	})
}

func TestOnlySoManyCallersRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(1, 2)
		var calls []*place
		for caller := range overbooking + 1 {
			calls = append(calls, enter(t, p, fmt.Sprint(caller), 1, 1))
		}
		want(t, strings.Repeat("1/1 ", overbooking)+"waits", calls...)
	})
}
