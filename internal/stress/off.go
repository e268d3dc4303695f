package stress

import (
	"context"
	"fmt"
	"slices"
	"strconv"
)

// leastWrongAnswers is how many it takes to say that they are always off in some way.
const leastWrongAnswers = 5

// miss is a wrong number and the right one.
type miss struct{ given, right int }

// howOff says what all the wrong answers have in common, if anything.
func (q *inquiry) howOff(ctx context.Context) string {
	var cases []Case
	var given []string
	for i, s := range q.sampled {
		if q.theory.Samples[i].Failed {
			cases, given = append(cases, s.cases[0]), append(given, s.given)
		}
	}
	if len(cases) < leastWrongAnswers || slices.Contains(given, "") {
		return ""
	}
	if len(slices.Compact(slices.Clone(given))) == 1 {
		return "always " + given[0]
	}
	var misses []miss
	for i, c := range cases {
		answer, proven, _ := q.Problem.Answer(ctx, q.anatomy.Join(c))
		number, givenErr := strconv.Atoi(given[i])
		right, rightErr := strconv.Atoi(q.anatomy.Given(answer, 1)[0])
		if givenErr != nil || rightErr != nil || !proven {
			return ""
		}
		misses = append(misses, miss{number, right})
	}
	return common(misses)
}

func common(misses []miss) string {
	all := func(holds func(miss) bool) bool {
		return !slices.ContainsFunc(misses, func(m miss) bool { return !holds(m) })
	}
	off := misses[0].given - misses[0].right
	switch steady := all(func(m miss) bool { return m.given-m.right == off }); {
	case steady && off > 0:
		return fmt.Sprintf("always %d too many", off)
	case steady:
		return fmt.Sprintf("always %d too few", -off)
	case all(func(m miss) bool { return m.given == -m.right }):
		return "always right but for its sign"
	case all(func(m miss) bool { return m.given == 2*m.right }):
		return "always twice the right one"
	case all(func(m miss) bool { return m.given > m.right }):
		return "always too high"
	case all(func(m miss) bool { return m.given < m.right }):
		return "always too low"
	}
	return ""
}
