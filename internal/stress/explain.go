package stress

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/puzzled/puzzled/internal/feature"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/stress/learn"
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
	// plainRuns is how many of the problem's own random inputs a condition faces at the last.
	plainRuns = 200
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
	cases  []Case
	values []int
	// given is the answer to a lone case, if it was in the right form.
	given string
}

// inquiry is the search for a condition.
type inquiry struct {
	*Hunt
	theory learn.Theory
	random *rand.Rand
	kind   Kind
	// failing counts the cases of the failure.
	failing int
	// whole is set where no case fails alone, and batched where one run can try many cases.
	whole, batched bool
	// sampled goes with the theory's samples. known holds the text of those and of the untried.
	sampled, untried []subject
	known            map[string]bool
}

// explain learns when the program fails, and tries to refute that, in some time.
func (h *Hunt) explain(ctx context.Context, allowed time.Duration) (general *Condition, err error) {
	deadline, failure, kinds := time.Now().Add(allowed), h.report.Failure, h.anatomy.Kinds()
	if len(kinds) == 0 {
		return nil, nil
	}
	simple := kinds[len(kinds)-1]
	if len(kinds) == 1 || simple.Describe(h.anatomy.Cases(failure.Input)[0]) == nil {
		return h.inquire(ctx, deadline, kinds[0], mostRounds)
	}
	if !failure.TimedOut { // such runs are too dear for two inquiries
		if general, err = h.inquire(ctx, deadline, kinds[0], generalRounds); err != nil || general != nil && general.clean {
			return general, err
		}
	}
	found, err := h.inquire(ctx, deadline, simple, mostRounds)
	if found == nil {
		return general, err
	}
	found.Notes = append(found.Notes, "This was learnt on "+simple.Name+".")
	return found, err
}

// inquire looks for a condition among one kind of case. After so many patient rounds, it goes
// on only while its claim is clean.
func (h *Hunt) inquire(ctx context.Context, deadline time.Time, kind Kind, patientRounds int) (*Condition, error) {
	failure := h.report.Failure
	cases := h.anatomy.Cases(failure.Input)
	q := &inquiry{Hunt: h, kind: kind, random: rand.New(rand.NewPCG(1, 1)), known: map[string]bool{}, failing: len(cases), whole: len(cases) > 1}
	q.batched = !q.whole && !h.spills && (h.anatomy.Counted() || h.Source != nil && h.Source.Batches) && failure.Verdict.Outcome == Wrong
	if q.theory.Features = q.describe(cases); q.theory.Features == nil {
		return nil, nil
	}
	q.observe(failure)
	for _, trial := range h.tried {
		q.observe(trial)
	}
	spilt := h.spills
	_, err := within(ctx, time.Until(deadline), func(ctx context.Context) error { return q.refine(ctx, deadline, patientRounds) })
	if err == nil && h.spills && !spilt {
		return h.inquire(ctx, deadline, kind, patientRounds)
	}
	claim, ok := q.theory.Best(leastEvidence)
	if err != nil || !ok {
		return nil, err
	}
	found := &Condition{All: q.theory.Count(claim.Condition), Fresh: claim.Fresh, Noun: "input", Off: q.howOff(ctx), clean: q.theory.Clean(claim)}
	found.Always = claim.Tests() == 0
	if found.Text, found.Notes = claim.Words(q.theory.Features); h.anatomy.Counted() && !q.whole {
		found.Noun = "case"
	}
	if slow := len(h.where(func(trial *Trial) bool { return trial.TimedOut && trial.excused })); failure.TimedOut && h.runner.Timeout < h.Program.Timeout {
		found.Notes = append(found.Notes, fmt.Sprintf("To save time, these runs were stopped after %v.", h.runner.Timeout.Round(time.Millisecond)))
	} else if slow > 0 {
		found.Notes = append(found.Notes, "These counts leave out "+input.Count(slow, "run")+" that did not end soon.")
	}
	return found, nil
}

// refine runs rounds of inputs that are chosen to refute the latest claim. Those come from the
// failures so far, so a claim that has stood them also faces plain random inputs, which may fail
// in a way that has not yet been seen.
func (q *inquiry) refine(ctx context.Context, deadline time.Time, patientRounds int) (err error) {
	size, enough := roundRuns, enoughEvidence
	if q.batched {
		size, enough = roundBatches*batchedCases, learn.Counts{Inside: 200, Outside: 400}
	}
	observe := func(trial *Trial) bool {
		q.observe(trial)
		return true
	}
	claim, faced := q.theory.Revise(), false
	for round := 0; round < mostRounds && err == nil; round++ {
		done := q.theory.Survived(claim, enough) || round >= hopefulRounds && !q.theory.Survived(claim, learn.Counts{})
		switch {
		case round >= patientRounds && !q.theory.Clean(claim), done && faced:
			return nil
		case !faced && (done || round == hopefulRounds || time.Until(deadline) < q.ExplainTime/12):
			faced = true
			err = q.tryDrawn(ctx, indices(q.drawn, q.drawn+plainRuns, time.Until(deadline)/3), anyInput, observe)
		default:
			if err = q.makeInputs(ctx, claim, size); err == nil {
				err = q.tryEach(ctx, q.pack(q.choose(claim, size)), observe)
			}
		}
		if err == nil && q.batched && round < spillRounds {
			if q.spills, err = q.spillsOver(ctx); q.spills {
				return err
			}
		}
		claim = q.theory.Revise()
	}
	return err
}

func (q *inquiry) describe(cases []Case) (f feature.List) {
	if !q.whole {
		return q.kind.Describe(cases[0])
	}
	f.Number("the input has %s cases", len(cases))
	f.Number("the input has %s characters", len(q.anatomy.Join(cases...)))
	last, before := q.kind.Describe(cases[len(cases)-1]), q.kind.Describe(cases[max(0, len(cases)-2)])
	if last == nil || before == nil {
		return nil
	}
	if q.failing > 2 {
		return f // no two cases are to blame, so their own features would only mislead
	}
	text, earlier := cases[len(cases)-1].String(), cases[max(0, len(cases)-2)].String()
	f.Is("the last case", "shorter than the one before", len(text) < len(earlier))
	f.Is("the last case", "longer than the one before", len(text) > len(earlier))
	f.Is("the last case", "the same as the one before", len(cases) > 1 && text == earlier)
	for i := range last {
		f = append(f, placed("in the last case, ", last[i]), placed("in the case before the last, ", before[i]))
	}
	return f
}

func placed(place string, f feature.Feature) feature.Feature {
	if f.Says = place + f.Says; f.Denies != "" {
		f.Denies = place + f.Denies
	}
	return f
}

func (q *inquiry) subjectOf(cases []Case) (s subject, ok bool) {
	s.cases = cases
	for _, f := range q.describe(cases) {
		s.values = append(s.values, f.Value)
	}
	return s, s.values != nil
}

// observe takes the samples that a run gives. One of many cases that failed as a whole
// does not tell which of them is to blame, and gives none.
func (q *inquiry) observe(trial *Trial) {
	add := func(cases []Case, failed bool, given string) {
		text := q.anatomy.Join(cases...)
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
	cases := q.anatomy.Cases(trial.Input)
	given := q.anatomy.Given(trial.Output, len(cases))
	switch wrong := trial.Verdict.WrongCases; {
	case !trial.passed() && !trial.failed():
	case q.whole:
		// Where two cases are to blame, a longer input does not tell which two.
		if q.failing > 2 || len(cases) <= 2 {
			add(cases, trial.failed(), "")
		}
	case len(cases) == 1:
		add(cases, trial.failed(), given[0])
	case !trial.failed() || trial.answered() && len(wrong) > 0 && !q.spills:
		for i := range cases {
			add(cases[i:i+1], slices.Contains(wrong, i+1), given[i])
		}
	default:
		q.batched = false
	}
}

// spillsOver reports whether one case can spoil the answers to those after it, as when it is
// read only in part. Then the cases of a run are no samples. It tries alone the shortest case
// that was wrong among others, as the likeliest to be innocent.
func (q *inquiry) spillsOver(ctx context.Context) (spills bool, err error) {
	var blamed []Case
	for _, trial := range q.tried {
		cases := q.anatomy.Cases(trial.Input)
		for _, n := range trial.Verdict.WrongCases {
			if n > 1 {
				blamed = append(blamed, cases[n-1])
			}
		}
	}
	if blamed == nil {
		return false, nil
	}
	slices.Reverse(blamed) // so that a later round tries another
	err = q.tryEach(ctx, slices.Values([]string{q.anatomy.Join(shortest(blamed))}), func(trial *Trial) bool {
		spills = trial.passed()
		return false
	})
	return spills, err
}
