package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/stress"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// judgesLimit is the time that a judge usually allows a run.
const judgesLimit = 2 * time.Second

// printReport prints all that is known of one solution, and returns its exit status.
func (a *app) printReport(ctx context.Context, job *stressJob, r result) (err error) {
	if r.Failure == nil && r.err != nil {
		return cmp.Or(r.sharedTrouble(), r.err)
	}
	switch slowest, memory := r.usage(); {
	case r.Failure != nil:
		if r.err != nil {
			say("stopped early: %v", r.err)
		}
		err = a.printFailure(ctx, job, r)
	case r.Doubt != "":
		if a.printf("undecided: %s\n", r.Doubt); r.Stalled != nil {
			a.printSection("input", elide(r.Stalled.Input))
		}
	default:
		a.printf("%s\nslowest run: %s; peak memory: %s\n", job.describePass(r), slowest, memory)
		if r.Unjudged > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("%d more could not be judged within --time-limit", r.Unjudged))
		}
		if !job.Strict && r.Slowest > judgesLimit {
			r.Notes = append(r.Notes, fmt.Sprintf("a judge may not allow %s; --timeout %v makes that a failure", slowest, judgesLimit))
		}
	}
	if r.built != nil && r.built.Warnings != nil {
		a.printSection("the compiler warns", elide(strings.Join(r.built.Warnings, "\n")))
	}
	if notes := r.notes(); notes != nil {
		a.printSection("note", strings.Join(notes, "\n"))
	}
	return cmp.Or(err, worstStatus([]result{r}))
}

func (job *stressJob) describePass(r result) string {
	runs := r.Runs - r.Unjudged
	if job.puzzle == nil || job.only != "" || r.Tests == 0 {
		return "passed " + input.Count(runs, "run")
	}
	if runs == r.Tests {
		return fmt.Sprintf("passed all %d tests", r.Tests)
	}
	return fmt.Sprintf("passed all %d tests, and %s", r.Tests, input.Count(runs-r.Tests, "more input"))
}

func (a *app) printFailure(ctx context.Context, job *stressJob, r result) error {
	failure := r.Failure
	a.printf("%s\n", input.Escape(r.message()))
	heading := fmt.Sprintf("input (found on run %d; shrinking was cut short)", r.Runs)
	switch {
	case job.only != "":
		heading = "input"
	case job.puzzle == nil:
		heading = "input (the smallest that failed)"
	case r.Shrunk:
		heading = fmt.Sprintf("input (found on run %d, and shrunk)", r.Runs)
	}
	shown, many := failure.Input, job.puzzle != nil && !job.puzzle.Grid && len(lines(failure.Input)) > shownRows/2
	if many {
		shown = elide(shown) // the command that repeats it has it all
	} else if job.puzzle == nil {
		shown = clip(shown)
	}
	a.printSection(heading, shown)
	saveErr := job.saveFailure(r)

	expected, proven, err := job.problem.Answer(ctx, failure.Input)
	if err != nil {
		return err
	}
	right, given := clip(elide(expected)), clip(failure.Output)
	if many && failure.Verdict.Case > 0 {
		right, given = failure.Verdict.Expected, clip(failure.Verdict.Given)
	}
	if heading = "expected"; !proven {
		heading = "the best answer found, not proven"
	}
	a.printSection(heading, right)
	a.printSection("given", given)
	if failure.Stderr != "" && r.Place.Finding == "" {
		a.printSection("its standard error", clip(elide(failure.Stderr)))
	}
	if job.puzzle != nil {
		err = a.printWorking(ctx, job, failure)
	}
	a.printReasons(r)
	a.printPlace(job, r)
	saved := job.save != "" && saveErr == nil
	a.printSection("to repeat it", job.feed(failure.Input, saved, job.repeat(r)))
	if job.puzzle != nil && job.puzzle.Service.Watch != "" {
		a.printSection("to watch it", job.feed(failure.Input, saved, "puzzle watch"))
	}
	return errors.Join(err, saveErr)
}

func (a *app) printWorking(ctx context.Context, job *stressJob, failure *stress.Trial) error {
	p, flags := job.puzzle, job.caseFlags
	flags.explain = true
	doc, err := p.Read(failure.Input, flags.options(p))
	if err != nil {
		return err
	}
	i := max(0, failure.Verdict.Case-1)
	results, err := a.solve(ctx, p, i, doc.Cases[i:i+1], flags)
	if err != nil {
		return err
	}
	working, err := drawWorking(ctx, a.service, p, doc.Cases[i], results[0])
	answers, _ := p.Given(failure.Output, len(doc.Cases))
	a.printSection("working", abridge(p, working, answers[i]))
	return err
}

// printReasons prints whatever was learnt of when and why the program fails.
func (a *app) printReasons(r result) {
	if r.Content != "" {
		a.printSection("its answers, the form aside", r.Content)
	}
	if r.Condition != nil {
		a.printSection("fails when", describeCondition(r.Condition))
	} else if r.Inexplicable {
		a.printSection("no condition found", "I cannot tell what the failing inputs have in common.")
	}
	if len(r.Others) > 0 {
		var shown []string
		for _, other := range r.Others {
			shown = append(shown, strings.TrimSuffix(clip(elide(other)), "\n"))
		}
		a.printSection("it also fails on", strings.Join(shown, "\n\n"))
	}
	if r.Nearest != nil {
		a.printSection("nearest that passes", describeNearest(r.Failure.Input, r.Nearest.Input, r.Dropped))
	}
	if r.Causes != nil {
		a.printSection("likely cause", fmt.Sprintf("On all %d runs, the answers are those of a program that\n%s.", r.Evidence, strings.Join(r.Causes, ", or that\n")))
	}
	if r.Advice != nil {
		a.printSection("probably", strings.Join(r.Advice, "\n"))
	}
}

// printPlace prints the line to look at with its evidence, or why there is none.
func (a *app) printPlace(job *stressJob, r result) {
	var rows []string
	place := r.Place
	if place.Scattered() {
		rows = append(rows, "Each of these edits makes it right, so I cannot tell which line is at fault.")
	}
	for i, mend := range place.Mends {
		if i == 1 && !place.Scattered() {
			rows = append(rows, "An edit elsewhere does as well, so the bug may be there instead:")
		}
		rows = append(rows, fmt.Sprintf("%s:%d", r.name(), mend.Line), "  - "+strings.TrimRight(mend.Before, " \t"), "  + "+mend.After,
			fmt.Sprintf("With this edit it passed all of %s, %d of them fresh.", input.Count(mend.Inputs, "input"), mend.Fresh))
	}
	if place.Frame > 0 && !slices.ContainsFunc(place.Mends, func(m stress.Mend) bool { return m.Line == place.Frame }) {
		what := "It crashed here."
		if place.Finding != "" {
			what = "A sanitizer stopped it here: " + place.Finding + "."
		}
		rows = append(rows, fmt.Sprintf("%s:%d", r.name(), place.Frame), "    "+lines(r.built.Text)[place.Frame-1], what)
	}
	switch {
	case rows != nil:
		a.printSection("look at", strings.ReplaceAll(strings.Join(rows, "\n"), "\r", ""))
	case place.Untried != "":
		a.printSection("no line found", "No edit was tried, since "+place.Untried+".")
	case place.Tried == 0 && place.Edits > 0:
		a.printSection("no line found", "No edit was tried, since --explain-time ran out.")
	case place.Tried < place.Edits:
		a.printSection("no line found", fmt.Sprintf("None of the likeliest %d small edits makes it right. To try the other %d, add --explain-time %v.",
			place.Tried, place.Edits-place.Tried, max(2*time.Minute, 4*job.ExplainTime)))
	case place.Edits > 0:
		a.printSection("no line found", fmt.Sprintf("None of %d small edits makes it right, so it may take more than one change.", place.Edits))
	}
}

func describeCondition(c *stress.Condition) string {
	counts := fmt.Sprintf("It failed on all %s where this holds", input.Count(c.All.Inside, c.Noun))
	text := c.Text
	switch {
	case c.Always && c.All.Failed < c.All.Inside:
		text, counts = "nearly always", fmt.Sprintf("It failed on %d of %s", c.All.Failed, input.Count(c.All.Inside, c.Noun))
	case c.Always:
		counts = "It failed on all " + input.Count(c.All.Inside, c.Noun)
	case c.All.Failed < c.All.Inside:
		counts = fmt.Sprintf("Only then, but not always: it failed on %d of %s where this holds", c.All.Failed, input.Count(c.All.Inside, c.Noun))
	case c.All.Inside == 1:
		counts = "It failed on the one " + c.Noun + " where this holds"
	}
	if c.All.Outside > 0 {
		counts += fmt.Sprintf(", and on none of %d others", c.All.Outside)
	}
	rows := []string{text, fmt.Sprintf("(%s.\n%d of these were made afterwards, to refute it.)", counts, c.Fresh.Inside+c.Fresh.Outside)}
	if c.Off != "" {
		rows = append(rows, "In these runs, the wrong answer was "+c.Off+".")
	}
	return strings.Join(append(rows, c.Notes...), "\n")
}

// describeNearest shows the near input with a mark under what is not as in the failing one.
// Of a long one it shows only the line that differs.
func describeNearest(failing, near string, dropped int) string {
	was, now := lines(failing), lines(near)
	switch {
	case dropped > 0:
		return fmt.Sprintf("the same without case %d", dropped)
	case len(now) < len(was):
		return elide(near) + "\n^ one size smaller"
	case len(now) > len(was):
		return elide(near) + "\n^ one size larger"
	}
	var rows []string
	for i, line := range now {
		label := ""
		if len(now) > shownRows/2 {
			label = fmt.Sprintf("line %d:  ", i+1)
		}
		if line != was[i] {
			rows = append(rows, label+line, strings.Repeat(" ", len(label))+marks(was[i], line))
		} else if label == "" {
			rows = append(rows, line)
		}
	}
	return strings.Join(rows, "\n")
}

// marks points at the part of a line that differs from what it was.
func marks(was, now string) string {
	start, end := 0, 0
	for start < min(len(was), len(now)) && was[start] == now[start] {
		start++
	}
	for start+end < min(len(was), len(now)) && was[len(was)-1-end] == now[len(now)-1-end] {
		end++
	}
	mark, old := strings.Repeat(" ", start)+strings.Repeat("^", max(1, len(now)-start-end)), was[start:len(was)-end]
	switch {
	case old == "":
		return mark + " added"
	case len(now) == start+end:
		return mark + " without the " + old
	}
	return mark + " was " + old
}

// repeat returns a command that runs a solution on its standard input.
func (job *stressJob) repeat(r result) string {
	p := job.base
	if p.Args = r.words; r.built == nil && !p.ReadsFile() && !p.WritesFile() && !p.TakesWords() {
		return program.Quote(append([]string{asPath(r.words[0])}, r.words[1:]...)...)
	}
	// What was built is gone, and files of the user's own must not be written over.
	words := []string{"puzzle", "stress"}
	if job.puzzle != nil {
		words = append(words, job.puzzle.Name)
	}
	rest := r.words
	if words = slices.Concat(words, []string{"--only", stdinPath}, job.passedOn); !r.asItIs {
		words, rest = append(words, rest[0]), rest[1:]
	}
	if len(rest) > 0 {
		words = slices.Concat(words, []string{"--"}, rest)
	}
	return program.Quote(words...)
}

// feed returns a command with an input on its standard input.
func (job *stressJob) feed(text string, saved bool, command string) string {
	switch {
	case saved:
		return command + " < " + program.Quote(job.save)
	case job.puzzle == nil && len(text) > shownBytes:
		return "The input is long. Add --save FILE to keep it, and then --only FILE to try just that."
	}
	return "printf '%s\\n' " + program.Quote(lines(text)...) + " | " + command
}
