package stress

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

// probes is how many more inputs are tried before a program is said never to answer.
const probes = 6

// habits are what experiments have shown of how a program takes its input and gives its output.
type habits struct {
	// neverAnswers is set where no output is in the form of an answer, or all are the same although
	// the inputs differ. The fault is then likely in how it is run.
	neverAnswers, unvarying bool
	// tripsOnLineEnd is set where it passes once its input lacks the last line end, and
	// wantsNoCount where it answers a lone case rightly once no count comes before it.
	tripsOnLineEnd, wantsNoCount bool
	// saysMore is set where an output held the right answers among other text.
	saysMore bool
	// onlyTogether is set where two cases fail together, and pass alone.
	onlyTogether bool
}

func (h *Hunt) studyForm(ctx context.Context, found *habits) error {
	failure := h.report.Failure
	answers := func(trial *Trial) bool {
		return trial.passed() || trial.answered() && (!failure.answered() || trial.Output != failure.Output)
	}
	if !slices.ContainsFunc(h.tried, answers) {
		// Past the very smallest, which may fail alike.
		from := max(h.drawn, h.Problem.Tests()/2)
		if err := h.tryDrawn(ctx, indices(from, from+probes, h.ExplainTime), anyInput, func(trial *Trial) bool { return !answers(trial) }); err != nil {
			return err
		}
	}
	if found.neverAnswers = len(h.tried) > 1 && !slices.ContainsFunc(h.tried, answers); found.neverAnswers {
		found.unvarying = !slices.ContainsFunc(h.tried, func(trial *Trial) bool { return trial.Output != failure.Output })
		found.tripsOnLineEnd = h.readingOf(ctx, strings.TrimSuffix(failure.Input, "\n"), failure.Input) == rightAsItIs && !found.unvarying
	}
	if h.anatomy != nil && h.anatomy.Counted() && !slices.ContainsFunc(h.tried, (*Trial).passed) {
		h.tryWithoutCount(ctx, found)
	}
	if failure.Verdict.Outcome == Malformed && !found.wantsNoCount && !found.tripsOnLineEnd {
		return h.studyContent(ctx)
	}
	return nil
}

// tryWithoutCount gives the program some lone cases whose answers differ.
func (h *Hunt) tryWithoutCount(ctx context.Context, found *habits) {
	answers, saysMore := map[string]bool{}, false
	for _, trial := range h.tried {
		for _, c := range h.anatomy.Cases(trial.Input) {
			whole := h.anatomy.Join(c)
			answer, _, _ := h.Problem.Answer(ctx, whole) // the next call meets the same failure
			if answers[answer] {
				continue
			}
			reading := h.readingOf(ctx, c.String()+"\n", whole)
			if reading < rightAmongOther {
				return
			}
			if answers[answer], saysMore = true, saysMore || reading == rightAmongOther; len(answers) == probes/2 {
				found.wantsNoCount, found.saysMore = true, saysMore
				return
			}
		}
	}
}

// reading is what an output comes to, if its form is set aside.
type reading int

const (
	unreadable reading = iota
	wrongAnyway
	rightAmongOther
	rightInOtherForm
	rightAsItIs
)

// readingOf runs the program on a text that stands for an input.
func (h *Hunt) readingOf(ctx context.Context, text, input string) reading {
	run, err := h.runner.Run(ctx, text)
	if err != nil || run.Fault != "" {
		return unreadable
	}
	if verdict, _ := h.Problem.Judge(ctx, input, run.Output); verdict.Outcome == Right {
		return rightAsItIs
	}
	answer, _, _ := h.Problem.Answer(ctx, input) // with none, nothing can be read
	read, _ := readLoosely(run.Output, answer)
	return read
}

// studyContent runs the tests to see whether the answers are right, their form aside.
func (h *Hunt) studyContent(ctx context.Context) error {
	type result struct {
		reading
		detail string
	}
	right, tests := 0, max(h.Problem.Tests(), probes)
	h.report.Content = "I cannot tell, since --explain-time ran out."
	return inOrder(ctx, h.Jobs, indices(0, tests, h.ExplainTime), func(ctx context.Context, index int) (r result, err error) {
		text, err := h.Problem.Input(ctx, index)
		if err != nil {
			return r, err
		}
		answer, _, err := h.Problem.Answer(ctx, text)
		if err != nil {
			return r, err
		}
		run, err := h.Program.Run(ctx, text)
		var at int
		if r.reading, at = readLoosely(run.Output, answer); r.reading == wrongAnyway {
			r.detail = fmt.Sprintf("It prints %s in place of %s", input.Quote(answerLines(run.Output)[at]), input.Quote(answerLines(answer)[at]))
			if h.anatomy != nil {
				text = h.anatomy.Cases(text)[at].String()
			}
			r.detail += " for\n" + text
		}
		return r, err
	}, func(r result) bool {
		switch {
		case r.reading == wrongAnyway:
			h.report.Content = "They are wrong too. " + r.detail
		case r.reading != unreadable:
			right++
			h.report.Content = fmt.Sprintf("They are right on %d of the %d tests, and I cannot tell for the rest.", right, tests)
		case right == 0:
			h.report.Content = "I cannot tell, since its answers cannot be found in its output."
		}
		if right == tests {
			h.report.Content = fmt.Sprintf("They are right on all %d tests, so only the form is wrong.", tests)
		}
		return r.reading != wrongAnyway
	})
}

var answerWord = lazy.Compile(`(?:\B-)?\d+(?:\.\d+)?|\pL+`)

func answerLines(text string) []string {
	return slices.DeleteFunc(trimmedLines(text), func(line string) bool { return line == "" })
}

// readLoosely takes each line for an answer, by its last number or word. With a line for each
// answer it also returns the index of the first that is wrong. With more lines it only looks
// for the right answers among them, in order.
func readLoosely(output, expected string) (reading, int) {
	given, wanted := answerLines(output), answerLines(expected)
	if len(given) < len(wanted) || len(wanted) == 0 {
		return unreadable, 0
	}
	found := 0
	for _, line := range given {
		if found < len(wanted) && sameAnswer(line, wanted[found]) {
			found++
		} else if len(given) == len(wanted) {
			// The answer may be an earlier number, as in "10, after 3 steps".
			if !strings.ContainsAny(line, "0123456789") || slices.ContainsFunc(answerWord().FindAllString(line, -1), func(word string) bool { return sameAnswer(word, wanted[found]) }) {
				return unreadable, 0
			}
			return wrongAnyway, found
		}
	}
	switch {
	case found < len(wanted):
		return unreadable, 0
	case len(given) > len(wanted) || endsWithAnswers(output, expected):
		return rightAmongOther, 0
	}
	return rightInOtherForm, 0
}

// sameAnswer takes any word for the right one, where that is no number: its spelling is form.
func sameAnswer(line, wanted string) bool {
	words, right := answerWord().FindAllString(line, -1), answerWord().FindAllString(wanted, -1)
	if len(words) == 0 || len(right) == 0 {
		return false
	}
	want, wantErr := strconv.ParseFloat(right[len(right)-1], 64)
	for _, word := range slices.Backward(words) {
		if got, err := strconv.ParseFloat(word, 64); err == nil || wantErr != nil {
			return (err == nil) == (wantErr == nil) && got == want
		}
	}
	return false
}
