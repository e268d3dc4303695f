package task

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/puzzled/puzzled/internal/search"
)

const (
	// A glance is a few milliseconds of a core. It is measured in a meter's units of work, so
	// that what it proves does not depend on how busy the machine is.
	glanceWork = 2 << 20
	// glanceCells is the largest search whose first answer fits in a glance.
	glanceCells = 1 << 16

	// A search can start in this much memory, which holds a first answer and a small proof.
	leastMemory        = 16 << 20
	leastMemoryPerCell = 200
)

// Limits bounds the work of one server. docs/limits.md describes each.
type Limits struct {
	PoolCores, PoolQueue                   int
	PoolMemory, SearchMemory, StreamMemory int64
	MaxTimeLimit                           time.Duration
}

// Runner holds the pool, the clock and the memory for games that a server's calls share.
type Runner struct {
	limits                Limits
	pool                  *pool
	glances               *Turns
	games, strangersGames *Share
	searches              *prometheus.CounterVec
	// draining ends when searches must answer with what they have.
	draining context.Context
}

// NewRunner returns an idle runner, which starts no more searches once draining ends.
func NewRunner(draining context.Context, limits Limits, metrics prometheus.Registerer) *Runner {
	r := &Runner{
		limits: limits, draining: draining, glances: NewTurns(limits.PoolCores),
		pool:           &pool{cores: limits.PoolCores, queueLength: limits.PoolQueue, memory: limits.PoolMemory},
		games:          NewShare(limits.StreamMemory, "the games being streamed fill its memory for them"),
		strangersGames: NewShare(limits.StreamMemory/2, "its watchers without a token fill its memory for them"),
		searches: promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{Name: "puzzled_searches_total", Help: "Searches ended, by puzzle and status."},
			[]string{"puzzle", "status"}),
	}
	Gauge(metrics, "puzzled_searches_running", "Calls that hold a place in the pool.", func() int64 { return r.pool.count(&r.pool.running) })
	Gauge(metrics, "puzzled_searches_queued", "Calls that wait for the pool.", func() int64 { return r.pool.count(&r.pool.queue) })
	return r
}

// Gauge registers a metric that is read when it is scraped.
func Gauge(metrics prometheus.Registerer, name, help string, read func() int64) {
	promauto.With(metrics).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
}

// HoldGame reserves the memory of a game that is being streamed, until release is called.
func (r *Runner) HoldGame(ctx context.Context, bytes int64) (release func(), err error) {
	by, games := callerOf(ctx), r.games
	if by.Stranger {
		games = r.strangersGames
	}
	return func() { games.Give(by.Name, bytes) }, games.Take(by.Name, bytes)
}

// Run solves a task.
func Run[R any](ctx context.Context, r *Runner, t Task[R]) (R, error) { return run(ctx, r, t, t) }

// run is Run with a second form of the task for the glance, since that may be thrown away.
func run[R any](ctx context.Context, r *Runner, t, quiet Task[R]) (none R, err error) {
	if t.Err != nil {
		return none, t.Err
	}
	limit, err := r.Allowed(t.TimeLimit)
	if err != nil {
		return none, err
	}
	if t.Search.Cells == 0 {
		reply, status, err := t.Solve(ctx, search.Budget{})
		r.count(t.Puzzle, status)
		return reply, err
	}
	call, err := r.begin(ctx, t.Search, limit)
	if err != nil {
		return none, err
	}
	defer call.end()
	if !r.pool.admitIfFree(call.place) {
		if reply, proven := glance(call, &quiet); proven {
			return reply, nil
		}
		if err := call.wait(); err != nil {
			return none, err
		}
	}
	reply, status, err := t.Solve(call.clock, call.place.budget)
	r.count(t.Puzzle, status)
	if call.abandoned() {
		return none, ctx.Err()
	}
	return reply, err
}

// searching is a call that has searches to run: its clock, and its place in the pool.
type searching struct {
	*Runner
	ctx, clock context.Context
	place      *ticket
	end        func()
}

// begin starts a call's clock, which also ends if the server drains or the pool needs room.
func (r *Runner) begin(ctx context.Context, size Search, limit time.Duration) (*searching, error) {
	limit, err := beforeDeadline(ctx, size.Cells, limit)
	if err != nil {
		return nil, err
	}
	if r.draining.Err() != nil {
		return nil, ErrDraining
	}
	stoppable, stopFor := context.WithCancelCause(ctx)
	clock, stop := context.WithTimeout(stoppable, limit)
	forget := context.AfterFunc(r.draining, func() { stopFor(search.Draining) })
	place := &ticket{caller: callerOf(ctx).Name, stop: func() { stopFor(search.MadeRoom) }}
	place.wanted = min(size.Memory, r.limits.SearchMemory, r.limits.PoolMemory)
	place.least = min(place.wanted, size.leastMemory())
	return &searching{r, ctx, clock, place, func() { r.pool.release(place); forget(); stop(); stopFor(nil) }}, nil
}

func (s Search) leastMemory() int64 { return leastMemory + leastMemoryPerCell*int64(s.Cells) }

// wait returns once the call has its place, or says why it got none.
func (s *searching) wait() error {
	err := s.pool.admit(s.clock, s.place)
	switch {
	case err == nil:
		return nil
	case s.draining.Err() != nil:
		return ErrDraining
	case s.ctx.Err() != nil:
		return s.ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return Busy("the call's time ran out in the queue")
	}
	return err
}

// abandoned reports whether the caller has gone. Draining ends a stream's context too, but
// its caller is still there.
func (s *searching) abandoned() bool { return s.ctx.Err() != nil && s.draining.Err() == nil }

// glance tries a search outside the pool, on one core and with its least memory. A caller
// has as many glances at once as there are cores.
func glance[R any](s *searching, t *Task[R]) (none R, proven bool) {
	turn := s.glances.Of(s.place.caller)
	if t.Search.Cells > glanceCells || turn.Enter(s.clock) != nil {
		return none, false
	}
	defer func() { <-turn }()
	ctx, stop := search.WithWork(s.clock, glanceWork)
	defer stop()
	reply, status, err := t.Solve(ctx, search.Budget{Cores: search.NewCores(1), Memory: min(t.Search.leastMemory(), s.limits.SearchMemory)})
	if err != nil || !status.Proven() {
		return none, false
	}
	s.count(t.Puzzle, status)
	return reply, true
}

// count notes how a puzzle's search ended. One that failed has no status.
func (r *Runner) count(puzzle string, status search.Status) {
	if puzzle != "" && status != 0 {
		r.searches.WithLabelValues(puzzle, statusLabels[status]).Inc()
	}
}

var statusLabels = map[search.Status]string{
	search.Optimal: "optimal", search.Feasible: "feasible", search.Infeasible: "infeasible", search.Undecided: "undecided",
}
