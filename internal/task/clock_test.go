package task

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/puzzled/puzzled/internal/search"
)

// These tests run in synctest bubbles, whose clock moves only when all is asleep.

func newRunner(t *testing.T) *Runner {
	return NewRunner(t.Context(), Limits{PoolCores: 1, PoolMemory: 1 << 30, SearchMemory: 1 << 30, MaxTimeLimit: time.Minute}, prometheus.NewRegistry())
}

// needing is a search that is proven after so long. It answers with the time that it had, and
// takes overrun more to stop.
func needing(cells int, need, overrun time.Duration) Task[time.Duration] {
	return Task[time.Duration]{Search: Search{cells, 1}, Solve: func(ctx context.Context, _ search.Budget) (time.Duration, search.Status, error) {
		began := time.Now()
		if SleepUntil(ctx, began.Add(need)) == nil {
			return need, search.Optimal, nil
		}
		time.Sleep(overrun)
		return time.Since(began), search.Feasible, nil
	}}
}

func TestWhenASearchIsToldToStop(t *testing.T) {
	for _, test := range []struct{ limit, deadline, want time.Duration }{
		{limit: time.Second, want: time.Second},
		{limit: time.Hour, want: time.Minute},
		{limit: time.Hour, deadline: 5 * time.Second, want: 4600 * time.Millisecond},
		{limit: time.Hour, deadline: 400 * time.Millisecond, want: 125 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), cmp.Or(test.deadline, 2*time.Hour))
			defer cancel()
			largest := needing(1_000_000, 24*time.Hour, 0)
			largest.TimeLimit = durationpb.New(test.limit)
			if got, err := Run(ctx, newRunner(t), largest); got != test.want || err != nil {
				t.Errorf("%+v: got %v, %v", test, got, err)
			}
		})
	}
}

func TestABatchGivesItsTimeToTheSearchesThatNeedIt(t *testing.T) {
	type tasks = []Task[time.Duration]
	quick, endless := Direct(nil, func() time.Duration { return 0 }), needing(1, time.Hour, 0)
	tooLarge, hurried := endless, endless
	tooLarge.LeastReply, hurried.TimeLimit = func() int { return MaxReply + 1 }, durationpb.New(time.Second)
	for want, batch := range map[string]tasks{
		"too-large 8s 0s":      {tooLarge, endless, quick},
		"3.2s 3.2s":            {endless, endless},
		"6s 900ms":             {needing(1, 6*time.Second, 0), needing(1, 900*time.Millisecond, 0)},
		"1s 6.1s":              {hurried, endless},
		"7.7s 0s 0s 0s 0s":     slices.Concat(tasks{endless}, slices.Repeat(tasks{needing(1, time.Millisecond, 0)}, 4)),
		"10.5s out-of-time 0s": {needing(1, time.Hour, 10*time.Second), endless, quick},
	} {
		synctest.Test(t, func(t *testing.T) {
			got := make(outcomes, len(batch))
			if err := Batch(t.Context(), newRunner(t), batch, durationpb.New(8*time.Second), got); strings.Join(got, " ") != want || err != nil {
				t.Errorf("got %v, %v; want %s", got, err, want)
			}
		})
	}
}

func TestABatchThatMadeRoomDoesNotBlameTime(t *testing.T) {
	const room = "(it made room for another caller)"
	endless := needing(1, time.Hour, 0)
	for at, want := range map[time.Duration]string{
		100 * time.Millisecond:  "100ms" + room + " busy",
		1600 * time.Millisecond: "500ms" + room + " 900ms" + room,
	} {
		synctest.Test(t, func(t *testing.T) {
			r, got := newRunner(t), make(outcomes, 2)
			time.AfterFunc(at, func() {
				r.pool.mu.Lock()
				defer r.pool.mu.Unlock()
				r.pool.running[0].stop()
			})
			if err := Batch(t.Context(), r, []Task[time.Duration]{endless, endless}, durationpb.New(8*time.Second), got); strings.Join(got, " ") != want || err != nil {
				t.Errorf("at %v: got %v, %v", at, got, err)
			}
		})
	}
}

func TestACasesOwnLimitCoversAllItsAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hurried, began := needing(1, time.Hour, 0), time.Now()
		hurried.TimeLimit = durationpb.New(5 * time.Second)
		err := Batch(t.Context(), newRunner(t), []Task[time.Duration]{hurried, needing(1, 0, 0)}, durationpb.New(8*time.Second), make(outcomes, 2))
		if took := time.Since(began); took != 5*time.Second || err != nil {
			t.Errorf("took %v, %v", took, err)
		}
	})
}

type outcomes []string

func (outcomes) Room(int) int { return MaxReply }

func (o outcomes) Restate(index int, why search.Stop) { o[index] += "(" + string(why) + ")" }

func (o outcomes) Collect(index int, took time.Duration, err error) error {
	if _, busy := errors.AsType[Busy](err); busy {
		o[index] = "busy"
		return nil
	}
	o[index] = cmp.Or(map[error]string{ErrOutOfTime: "out-of-time", ErrReplyTooLarge: "too-large"}[err], took.Truncate(100*time.Millisecond).String())
	return nil
}
