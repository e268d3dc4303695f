package stress

import (
	"context"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/puzzled/puzzled/internal/stress/learn"
)

// The inputs with which an inquiry tries to refute its claim.

// makeInputs adds to the untried: some fresh ones, and more that are a few steps from
// those that were run. Keeping part of a failing input and varying the rest is how DDSET
// (Gopinath and others, 2020) finds which parts matter.
func (q *inquiry) makeInputs(ctx context.Context, claim learn.Claim, chosen int) error {
	var fresh []Case
	for q.drawn = max(q.drawn, q.Problem.Tests()); len(fresh) < chosen; q.drawn++ {
		text, err := q.Problem.Input(ctx, q.drawn)
		if err != nil {
			return err
		}
		fresh = append(fresh, q.anatomy.Cases(text)...)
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
		cases := pick(q.random, pick(q.random, failing, onLimit, latest)...).cases
		for range pick(q.random, 1, 1, 2, 3, 6) {
			cases = q.step(cases, fresh)
		}
		q.offer(cases)
	}
	q.untried = q.untried[max(0, len(q.untried)-mostUntried):]
	return nil
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

// step returns cases with one of them changed or, for a whole input, with more or fewer.
func (q *inquiry) step(cases, fresh []Case) []Case {
	cases, at := slices.Clone(cases), q.random.IntN(len(cases))
	if q.whole && len(fresh) > 0 && q.random.IntN(2) == 0 {
		count := 2
		if q.failing > 2 {
			count = 1 + q.random.IntN(min(2*len(cases), batchedCases))
		}
		for cases = slices.Delete(cases, at, at+1); len(cases) < count; {
			cases = slices.Insert(cases, at, pick(q.random, fresh...))
		}
		return cases[:count]
	}
	if near := cases[at].Near(); len(near) > 0 {
		// The steps that change a size come last, and are few, so they get extra chances.
		cases[at] = pick(q.random, pick(q.random, near, near, near, near[max(0, len(near)-4):])...)
	}
	return cases
}

func (q *inquiry) offer(cases []Case) {
	for i, c := range cases {
		cases[i] = q.kind.Into(c)
	}
	text := q.anatomy.Join(cases...)
	if q.known[text] {
		return
	}
	q.known[text] = true
	if s, ok := q.subjectOf(cases); ok {
		q.untried = append(q.untried, s)
	}
}

// choose takes from the untried those that best test a claim.
func (q *inquiry) choose(claim learn.Claim, count int) (chosen [][]Case) {
	if dear := q.dearLength(); dear > 0 {
		q.untried = slices.DeleteFunc(q.untried, func(s subject) bool { return len(q.anatomy.Join(s.cases...)) >= dear && q.random.IntN(keptDear) > 0 })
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
		if trial.excused {
			if givenUp++; givenUp > 1 && 4*givenUp > i {
				dear = len(trial.Input)
			}
		}
	}
	return dear
}

// pack puts the chosen into as few runs as it can.
func (q *inquiry) pack(chosen [][]Case) iter.Seq[string] {
	if q.batched {
		chosen = slices.Collect(slices.Chunk(slices.Concat(chosen...), batchedCases))
	}
	var inputs []string
	for _, cases := range chosen[:min(len(chosen), roundRuns)] {
		inputs = append(inputs, q.anatomy.Join(cases...))
	}
	return slices.Values(inputs)
}
