package stress

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/puzzled/puzzled/internal/stress/edit"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// A line is named only for an edit that makes every input pass. Which lines the failing runs
// cover, or which edit mends the most of them, too often points at a line that is right.

const (
	// A mend must also pass inputs that the search has not seen: freshInputs of them, and up to
	// mostFresh if they take less than freshTime.
	freshInputs, mostFresh = 30, 300
	freshTime              = 1500 * time.Millisecond
	// screens is how many inputs an edit must pass before it is worth all of them.
	screens = 6
	// repeats is how often the failing input is run, to see that its outcome is no accident.
	repeats = 3
	// draftsAtOnce is how many edits are built together, in a language that gains by it.
	draftsAtOnce = 48
	// rivalTime is how long other lines are searched once one has a mend.
	rivalTime = 6 * time.Second
	mostMends = 3
	// batchedCases is how many cases share a run, where they can.
	batchedCases = 100
)

// Mend is an edit of one line with which the program passed so many Inputs, Fresh of them new.
type Mend struct {
	Line          int
	Before, After string
	Inputs, Fresh int
}

// mender is the search for mends.
type mender struct {
	*Hunt
	// drafts is set where edits are built many at a time.
	drafts bool
	// known are the inputs that a mend must pass, the failures first. fresh is the index of the
	// first that is new.
	known []string
	fresh int
	// quick is the time-out for an input whose usual time is not known.
	quick time.Duration

	mutex sync.Mutex
	// screen holds the inputs that have lately caught an edit, and mended the lines that have a mend.
	screen []string
	mended map[int]bool
}

// candidate is an edit that has been built.
type candidate struct {
	edit.Edit
	program.Program
}

// mend tries small edits of the source, for as long as ctx lasts.
func (h *Hunt) mend(ctx context.Context) error {
	place := &h.report.Place
	if h.sanitized {
		return nil // each edit would take a slow build, and the finding has named a line
	}
	m := &mender{Hunt: h, fresh: max(h.drawn, h.Problem.Tests()), quick: h.quickTimeout(), mended: map[int]bool{}}
	if err := m.gather(ctx); err != nil {
		return err
	}
	edits := edit.All(h.Source.Text, h.Source.Noise(), m.hints(ctx))
	place.Edits = len(edits)
	if m.drafts = h.Source.HasDrafts(); m.drafts {
		m.drafts = m.check(ctx) == ""
	}
	if !m.drafts {
		if untried := m.check(ctx); untried != "" && ctx.Err() == nil {
			place.Untried = untried
			return nil
		}
	}
	size := 1
	if m.drafts {
		size = draftsAtOnce
	}
	type batch struct {
		size      int
		survivors []candidate
	}
	var err error
	var enough time.Time
	searchErr := inOrder(ctx, h.Jobs, slices.Chunk(edits, size), func(ctx context.Context, edits []edit.Edit) (batch, error) {
		survivors, err := m.sift(ctx, edits)
		return batch{len(edits), survivors}, err
	}, func(b batch) bool {
		for i := 0; i < len(b.survivors) && err == nil; i++ {
			err = m.verify(ctx, b.survivors[i])
		}
		if enough.IsZero() && len(place.Mends) > 0 {
			enough = time.Now().Add(rivalTime)
		}
		place.Tried += b.size
		h.Progress(h.stage, place.Tried, place.Edits)
		return err == nil && len(place.Mends) < mostMends && (enough.IsZero() || time.Now().Before(enough))
	})
	return cmp.Or(err, searchErr)
}

// gather collects the failures and the tests. Those on which the program is merely slow are
// left out, unless slowness is its fault.
func (m *mender) gather(ctx context.Context) error {
	failure := m.report.Failure
	m.known = []string{failure.Input}
	for _, trial := range shortestFirst(m.where((*Trial).failed)) {
		if trial != failure && (!trial.TimedOut || len(m.known) < screens) {
			m.known = append(m.known, trial.Input)
		}
	}
	m.screen = slices.Clone(m.known[:min(len(m.known), screens/2)])
	for _, trial := range m.tried {
		if trial.passed() && len(m.screen) < screens {
			m.screen = append(m.screen, trial.Input)
		}
	}
	return inOrder(ctx, m.Jobs, indices(0, m.Problem.Tests(), m.TestTime), m.Problem.Input, func(test string) bool {
		if trial := m.trialOf(test); (trial == nil || trial.passed()) && !slices.Contains(m.known, test) {
			m.known = append(m.known, test)
		}
		return true
	})
}

// hints returns the first wrong word of some failures, and the first words of their inputs.
func (m *mender) hints(ctx context.Context) (hints edit.Hints) {
	for _, input := range m.known[:min(len(m.known), 2*screens)] {
		trial := m.trialOf(input)
		if trial == nil || !trial.failed() {
			break
		}
		answer, _, _ := m.Problem.Answer(ctx, input) // with none, there is no miss
		given, wanted := strings.Fields(trial.Output), strings.Fields(answer)
		for i := range min(len(given), len(wanted)) {
			if given[i] != wanted[i] {
				hints.Misses = append(hints.Misses, edit.Miss{Given: given[i], Wanted: wanted[i]})
				break
			}
		}
	}
	words := strings.Fields(m.known[0])
	hints.Words = words[:min(len(words), screens)]
	return hints
}

// check builds the source with no edit, and says why edits built so would prove nothing, if so.
func (m *mender) check(ctx context.Context) (untried string) {
	unedited, err := m.build(ctx, make([]edit.Edit, 2)) // two, since drafts may clash
	if err != nil || len(unedited) == 0 {
		return "a copy of the file does not build"
	}
	copied := unedited[len(unedited)-1].Program
	for range repeats {
		if passed, _ := m.passes(ctx, copied, m.known[0], 1); passed {
			return "it does not fail on the same input every time"
		}
	}
	if last := m.screen[len(m.screen)-1]; m.trialOf(last).passed() {
		if passed, _ := m.passes(ctx, copied, last, quickFactor); !passed {
			return "a copy of the file does not run as the file does"
		}
	}
	return ""
}

// build returns those of some edits that compile. Without drafts it builds only the first.
func (m *mender) build(ctx context.Context, edits []edit.Edit) (built []candidate, err error) {
	dir, err := os.MkdirTemp(m.Dir, "")
	if err != nil {
		return nil, err
	}
	if !m.drafts {
		if p, err := m.Source.Remake(ctx, edits[0].Apply(m.Source.Text), dir); err == nil {
			built = append(built, candidate{edits[0], p})
		}
		return built, ctx.Err()
	}
	texts := make([]string, len(edits))
	for i, e := range edits {
		texts[i] = e.Apply(m.Source.Text)
	}
	for i, p := range m.Source.Drafts(ctx, texts, dir) {
		if p != nil {
			built = append(built, candidate{edits[i], *p})
		}
	}
	return built, ctx.Err()
}

// sift returns those of some edits that pass the screen.
func (m *mender) sift(ctx context.Context, edits []edit.Edit) (survivors []candidate, err error) {
	if edits = slices.DeleteFunc(slices.Clone(edits), m.onMendedLine); len(edits) == 0 {
		return nil, nil
	}
	built, err := m.build(ctx, edits)
	for _, c := range built {
		m.mutex.Lock()
		screen := m.screen
		m.mutex.Unlock()
		passed := true
		for i := 0; i < len(screen) && passed && err == nil; i++ {
			passed, err = m.passes(ctx, c.Program, screen[i], 1)
		}
		if passed && err == nil {
			survivors = append(survivors, c)
		}
	}
	return survivors, err
}

func (m *mender) onMendedLine(e edit.Edit) bool {
	line, _, _ := e.Line(m.Source.Text)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.mended[line]
}

// passes reports whether an edited program is right on an input. Many edits never end, so its
// time-out is a few times what the program itself took, times some patience.
func (m *mender) passes(ctx context.Context, p program.Program, input string, patience time.Duration) (bool, error) {
	timeout := m.quick
	if trial := m.trialOf(input); trial != nil && !trial.TimedOut {
		timeout = leastTimeout/2 + quickFactor/2*trial.Took
	}
	p.Timeout, p.UsualStatus = min(p.Timeout, patience*timeout), m.runner.UsualStatus
	run, err := p.Run(ctx, input)
	if err != nil || run.Fault != "" {
		return false, err
	}
	verdict, err := m.Problem.Judge(ctx, input, run.Output)
	return verdict.Outcome < Wrong, err
}

// verify runs an edit on every input, and keeps it as a mend if it passes them all.
func (m *mender) verify(ctx context.Context, c candidate) error {
	if m.onMendedLine(c.Edit) {
		return nil
	}
	mend, caught := Mend{}, false
	passed := map[string]bool{}
	type outcome struct {
		input  string
		passed bool
	}
	try := func(ctx context.Context, input string) (outcome, error) {
		ok, err := m.passes(ctx, c.Program, input, quickFactor)
		return outcome{input, ok}, err
	}
	hear := func(o outcome) bool {
		if caught = !o.passed; caught {
			m.mutex.Lock()
			m.screen = slices.Concat(m.screen[:1], []string{o.input}, m.screen[1:min(len(m.screen), 2*screens)])
			m.mutex.Unlock()
		}
		passed[o.input] = true
		return !caught
	}
	again := slices.Concat(slices.Repeat(m.known[:1], repeats), m.screen[1:])
	if err := inOrder(ctx, m.Jobs, slices.Values(append(again, m.packed(m.known)...)), try, hear); err != nil || caught {
		return err
	}
	seen, began := len(passed), time.Now()
	err := inOrder(ctx, m.Jobs, indices(m.fresh, m.fresh+mostFresh, m.ExplainTime), func(ctx context.Context, index int) (outcome, error) {
		input, err := m.Problem.Input(ctx, index)
		if err != nil {
			return outcome{}, err
		}
		return try(ctx, input)
	}, func(o outcome) bool {
		mend.Fresh++
		return hear(o) && (mend.Fresh < freshInputs || time.Since(began) < freshTime)
	})
	if err != nil || caught || !m.satisfiesSanitizers(ctx, c.Edit) {
		return err
	}
	mend.Line, mend.Before, mend.After = c.Line(m.Source.Text)
	mend.Fresh = len(passed) - seen
	mend.Inputs = len(m.known) + mend.Fresh
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.report.Place.Mends, m.mended[mend.Line] = append(m.report.Place.Mends, mend), true
	return nil
}

// packed puts inputs into as few runs as the program allows.
func (m *mender) packed(inputs []string) (packed []string) {
	if !m.Source.Batches || m.anatomy == nil {
		return inputs
	}
	var cases []Case
	for _, input := range inputs {
		cases = append(cases, m.anatomy.Cases(input)...)
	}
	for batch := range slices.Chunk(cases, batchedCases) {
		packed = append(packed, m.anatomy.Join(batch...))
	}
	return packed
}

// satisfiesSanitizers guards against an edit that only moves a bad access to where it does no harm.
func (m *mender) satisfiesSanitizers(ctx context.Context, e edit.Edit) bool {
	if m.report.Place.Finding == "" {
		return true
	}
	sanitized, err := m.sanitizer(ctx, e.Apply(m.Source.Text))
	if err != nil {
		return false
	}
	trial, err := m.try(ctx, sanitized, m.known[0])
	return err == nil && trial.passed()
}
