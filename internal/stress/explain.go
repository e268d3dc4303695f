package stress

import (
	"context"
	"iter"
	"slices"
	"time"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/stress/learn"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
)

const (
	// A round runs so many inputs of one case, or so many that are full of cases.
	roundRuns, roundBatches = 15, 2
	// mostRounds ends the search for a condition however much time is left. After
	// hopefulRounds, so does a claim that does not even fit the runs so far.
	mostRounds, hopefulRounds = 30, 12
	// generalRounds is how many it takes to give up on all cases, and keep to the simple ones.
	generalRounds = 2
	// spillRounds is how many rounds of many cases to a run are checked by one case alone.
	spillRounds = 3
	// madePerChosen is how many inputs are made for each one that is run.
	madePerChosen = 6
	// keptDear is how seldom an input is kept where those of its length are often given up.
	keptDear = 4
	// mostUntried bounds the inputs that wait to be chosen.
	mostUntried = 4000
)

// A condition is printed after leastEvidence fresh inputs, and tested no further after enoughEvidence.
var leastEvidence, enoughEvidence = learn.Counts{Inside: 10, Outside: 15}, learn.Counts{Inside: 45, Outside: 60}

// Condition says when the program fails.
type Condition struct {
	// Text is the condition, and Notes tell what is not known of it.
	Text  string
	Notes []string
	// All counts every case or input that was run, and Fresh those that were made to refute it.
	All, Fresh learn.Counts
	// Noun is what they count: "case" or "input".
	Noun string
	// Off says how the wrong answers are off, if they all are in one way.
	Off string
	// Always is set where it holds of every input.
	Always bool
	// clean is set where it is short, and the program failed wherever it held.
	clean bool
}

// subject is what a sample is of: one case or, where the failure takes several, a whole input.
type subject struct {
	cases  []*pb.Case
	values []int
	// given is the answer to a lone case, if it was in the right form.
	given string
}

// inquiry is the search for a condition.
type inquiry struct {
	*Hunt
	theory learn.Theory
	random *contest.Random
	// subset is the cases that it keeps to, which may be all.
	subset puzzle.Subset
	// whole is set where no case fails alone, and batched where one run can try many cases.
	whole, batched bool
	// sampled goes with the theory's samples. known holds the text of those and of the untried.
	sampled, untried []subject
	known            map[string]bool
}

// explain learns when the program fails, and tries to refute it, until the deadline.
func (h *Hunt) explain(ctx context.Context, deadline time.Time) (*Condition, error) {
	if h.Puzzle.Diagnosis.Describe == nil {
		return nil, nil
	}
	all, simple := puzzle.Subset{Into: func(c *pb.Case) *pb.Case { return c }, Describe: h.Puzzle.Diagnosis.Describe}, h.Puzzle.Diagnosis.Simple
	if simple == nil || simple.Describe(h.failure.Cases[0]) == nil {
		return h.inquire(ctx, deadline, all, mostRounds)
	}
	var general *Condition
	if !h.failure.TimedOut { // such runs are too dear for two inquiries
		var err error
		if general, err = h.inquire(ctx, deadline, all, generalRounds); err != nil || general != nil && general.clean {
			return general, err
		}
	}
	found, err := h.inquire(ctx, deadline, *simple, mostRounds)
	if found == nil {
		return general, err
	}
	found.Notes = append(found.Notes, "This was learnt on "+simple.Name+".")
	return found, err
}

// inquire looks for a condition among some cases. After so many patient rounds, it goes on
// only while its claim is clean.
func (h *Hunt) inquire(ctx context.Context, deadline time.Time, among puzzle.Subset, patientRounds int) (*Condition, error) {
	q := &inquiry{Hunt: h, subset: among, random: contest.NewRandom(h.Inputs.GetSeed()), known: map[string]bool{}, whole: len(h.failure.Cases) > 1}
	q.batched = !q.whole && !h.spills && (h.Puzzle.Numbered || h.Program.Batches) && len(h.failure.Verdict.GetWrongCases()) > 0 && h.failure.answered()
	if q.theory.Features = q.describe(h.failure.Cases); q.theory.Features == nil {
		return nil, nil
	}
	q.observe(h.failure)
	for _, trial := range h.tried {
		q.observe(trial)
	}
	size, enough := roundRuns, enoughEvidence
	if q.batched {
		size, enough = roundBatches*contest.ContestCases, learn.Counts{Inside: 200, Outside: 400}
	}
	claim, noneLeft := q.theory.Revise(), false
	for round := 0; round < mostRounds && time.Now().Before(deadline) && !q.theory.Survived(claim, enough, noneLeft); round++ {
		if round >= hopefulRounds && !q.theory.Survived(claim, learn.Counts{}, false) || round >= patientRounds && !q.theory.Clean(claim) {
			break
		}
		q.makeInputs(ctx, claim, size)
		err := h.tryEach(ctx, deadline, q.pack(q.choose(claim, size)), func(trial *Trial) bool {
			q.observe(trial)
			return true
		})
		if err == nil && q.batched && round < spillRounds {
			if h.spills, err = q.spillsOver(ctx, deadline); h.spills {
				return h.inquire(ctx, deadline, among, patientRounds)
			}
		}
		if err != nil {
			return nil, err
		}
		claim = q.theory.Revise()
		noneLeft = !slices.ContainsFunc(q.untried, func(s subject) bool { return claim.Holds(s.values) })
	}
	claim, ok := q.theory.Best(leastEvidence, noneLeft)
	if !ok {
		return nil, nil
	}
	found := &Condition{All: q.theory.Count(claim.Condition), Fresh: claim.Fresh, Noun: "input", Off: q.howOff(ctx), clean: q.theory.Clean(claim)}
	found.Always = claim.Tests() == 0
	if found.Text, found.Notes = claim.Words(q.theory.Features); h.Puzzle.Numbered && !q.whole {
		found.Noun = "case"
	}
	return found, nil
}

func (q *inquiry) describe(cases []*pb.Case) (f puzzle.Features) {
	if !q.whole {
		return q.subset.Describe(cases[0])
	}
	f.Number("the input has %s cases", len(cases))
	f.Number("the input has %s characters", len(q.Puzzle.Input(cases...)))
	last, before := q.subset.Describe(cases[len(cases)-1]), q.subset.Describe(cases[max(0, len(cases)-2)])
	if last == nil || before == nil {
		return nil
	}
	if len(q.failure.Cases) > 2 {
		return f // no two cases are to blame, so their own features would only mislead
	}
	text, earlier := q.Puzzle.WriteCase(cases[len(cases)-1]), q.Puzzle.WriteCase(cases[max(0, len(cases)-2)])
	f.Is("the last case", "shorter than the one before", len(text) < len(earlier))
	f.Is("the last case", "longer than the one before", len(text) > len(earlier))
	f.Is("the last case", "the same as the one before", len(cases) > 1 && text == earlier)
	for i := range last {
		f = append(f, within("in the last case, ", last[i]), within("in the case before the last, ", before[i]))
	}
	return f
}

func within(place string, f puzzle.Feature) puzzle.Feature {
	if f.Says = place + f.Says; f.Denies != "" {
		f.Denies = place + f.Denies
	}
	return f
}

func (q *inquiry) subjectOf(cases []*pb.Case) (s subject, ok bool) {
	s.cases = cases
	for _, f := range q.describe(cases) {
		s.values = append(s.values, f.Value)
	}
	return s, s.values != nil
}

// observe takes the samples that a run gives. One of many cases that failed as a whole
// does not tell which of them is to blame, and gives none.
func (q *inquiry) observe(trial *Trial) {
	add := func(cases []*pb.Case, failed bool, given string) {
		text := q.Puzzle.Input(cases...)
		if q.known["run "+text] {
			return
		}
		q.known[text], q.known["run "+text] = true, true
		if s, ok := q.subjectOf(cases); ok {
			s.given = given
			q.sampled = append(q.sampled, s)
			q.theory.Observe(learn.Sample{Values: s.values, Failed: failed})
		}
	}
	given, _ := q.Puzzle.Given(trial.Output, len(trial.Cases))
	switch wrong := trial.Verdict.GetWrongCases(); {
	case trial.undecided():
	case q.whole:
		// Where two cases are to blame, a longer input does not tell which two.
		if len(q.failure.Cases) > 2 || len(trial.Cases) <= 2 {
			add(trial.Cases, trial.failed(), "")
		}
	case len(trial.Cases) == 1:
		add(trial.Cases, trial.failed(), given[0])
	case !trial.failed() || trial.answered() && len(wrong) > 0 && !q.spills:
		for i := range trial.Cases {
			add(trial.Cases[i:i+1], slices.Contains(wrong, int32(i+1)), given[i])
		}
	default:
		q.batched = false
	}
}

// spillsOver reports whether one case can spoil the answers to those after it, as when it is
// read only in part. Then the cases of a run are no samples. It tries alone the shortest case
// that was wrong among others, as the likeliest to be innocent.
func (q *inquiry) spillsOver(ctx context.Context, deadline time.Time) (spills bool, err error) {
	var blamed [][]*pb.Case
	for _, trial := range q.tried {
		for _, n := range trial.Verdict.GetWrongCases() {
			if n > 1 {
				blamed = append(blamed, trial.Cases[n-1:n])
			}
		}
	}
	if blamed == nil {
		return false, nil
	}
	slices.Reverse(blamed) // so that a later round tries another
	shortest := slices.MinFunc(blamed, func(a, b []*pb.Case) int { return len(q.Puzzle.WriteCase(a[0])) - len(q.Puzzle.WriteCase(b[0])) })
	err = q.tryEach(ctx, deadline, slices.Values([][]*pb.Case{shortest}), func(trial *Trial) bool {
		spills = trial.passed()
		return false
	})
	return spills, err
}

// makeInputs adds to the untried: some fresh ones, and more that are a few steps from
// those that were run. Keeping part of a failing input and varying the rest is how DDSET
// (Gopinath and others, 2020) finds which parts matter.
func (q *inquiry) makeInputs(ctx context.Context, claim learn.Claim, chosen int) {
	var fresh []*pb.Case
	for cases := range q.generated(ctx) {
		if fresh = append(fresh, cases...); len(fresh) >= chosen {
			break
		}
	}
	for i := range fresh {
		q.offer(fresh[i : i+1])
	}
	var failing, onLimit []subject
	for i, s := range q.sampled {
		if q.theory.Samples[i].Failed {
			if failing = append(failing, s); claim.OnLimit(s.values) {
				onLimit = append(onLimit, s)
			}
		}
	}
	if onLimit == nil {
		onLimit = failing
	}
	latest := q.sampled[max(0, len(q.sampled)-chosen):]
	for range (madePerChosen - 1) * chosen {
		cases := contest.Pick(q.random, contest.Pick(q.random, failing, onLimit, latest)...).cases
		for range contest.Pick(q.random, 1, 1, 2, 3, 6) {
			cases = q.step(cases, fresh)
		}
		q.offer(cases)
	}
	q.untried = q.untried[max(0, len(q.untried)-mostUntried):]
}

// step returns cases with one of them changed or, for a whole input, with more or fewer.
func (q *inquiry) step(cases, fresh []*pb.Case) []*pb.Case {
	cases, at := slices.Clone(cases), q.random.Intn(len(cases))
	if q.whole && len(fresh) > 0 && q.random.Intn(2) == 0 {
		count := 2
		if len(q.failure.Cases) > 2 {
			count = q.random.Between(1, min(2*len(cases), contest.ContestCases))
		}
		for cases = slices.Delete(cases, at, at+1); len(cases) < count; {
			cases = slices.Insert(cases, at, contest.Pick(q.random, fresh...))
		}
		return cases[:count]
	}
	if q.Puzzle.Diagnosis.Near != nil {
		if near := q.Puzzle.Diagnosis.Near(cases[at]); len(near) > 0 {
			// The steps that change a size come last, and are few, so they get extra chances.
			cases[at] = contest.Pick(q.random, contest.Pick(q.random, near, near, near, near[max(0, len(near)-4):])...)
		}
	}
	return cases
}

func (q *inquiry) offer(cases []*pb.Case) {
	for i, c := range cases {
		cases[i] = q.subset.Into(c)
	}
	text := q.Puzzle.Input(cases...)
	if q.known[text] || q.disputed(cases) {
		return
	}
	q.known[text] = true
	if s, ok := q.subjectOf(cases); ok {
		q.untried = append(q.untried, s)
	}
}

// choose takes from the untried those that best test a claim.
func (q *inquiry) choose(claim learn.Claim, count int) (chosen [][]*pb.Case) {
	if dear := q.dearLength(); dear > 0 {
		q.untried = slices.DeleteFunc(q.untried, func(s subject) bool { return len(q.Puzzle.Input(s.cases...)) >= dear && q.random.Intn(keptDear) > 0 })
	}
	values := make([][]int, len(q.untried))
	for i, s := range q.untried {
		values[i] = s.values
	}
	for _, i := range claim.Choose(q.random, q.theory.Samples, values, count) {
		chosen, q.untried[i].cases = append(chosen, q.untried[i].cases), nil
	}
	q.untried = slices.DeleteFunc(q.untried, func(s subject) bool { return s.cases == nil })
	return chosen
}

// dearLength returns the least length from which a quarter of the inputs have been given up,
// or 0. Each of those costs the time of many runs, and tells nothing.
func (h *Hunt) dearLength() (dear int) {
	longestFirst := slices.SortedStableFunc(slices.Values(h.tried), func(a, b *Trial) int { return len(b.Input) - len(a.Input) })
	givenUp := 0
	for i, trial := range longestFirst {
		if trial.givenUp {
			if givenUp++; givenUp > 1 && 4*givenUp > i {
				dear = len(trial.Input)
			}
		}
	}
	return dear
}

// pack puts the chosen into as few runs as it can.
func (q *inquiry) pack(chosen [][]*pb.Case) iter.Seq[[]*pb.Case] {
	if q.batched {
		return slices.Chunk(slices.Concat(chosen...), contest.ContestCases)
	}
	return slices.Values(chosen[:min(len(chosen), roundRuns)])
}
