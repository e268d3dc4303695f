package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/stress"
	"github.com/puzzled/puzzled/internal/stress/source"
)

// How much is shown of what a program printed, and of a working or a long input.
const (
	shownLines = 20
	shownBytes = 2000
	shownRows  = 12
)

func (a *app) printFailure(ctx context.Context, job *stressJob, report stress.Report) error {
	failure, p := report.Failure, job.Puzzle
	if failure.Fault != "" {
		a.printf("the program %s\n", failure.Fault)
	} else {
		a.printf("%s\n", input.Escape(failure.Verdict.GetMessage()))
	}
	heading, shown := fmt.Sprintf("input (found on run %d; shrinking was cut short)", report.Runs), failure.Input
	if job.Only != nil {
		heading = "input"
	} else if report.Shrunk {
		heading = fmt.Sprintf("input (found on run %d, and shrunk)", report.Runs)
	}
	many := len(failure.Cases) > shownRows/2
	if many {
		shown = elide(shown) // the command that repeats it has it all
	}
	a.printSection(heading, shown)
	var saveErr error
	if job.save != "" {
		saveErr = os.WriteFile(job.save, []byte(failure.Input), 0o666)
	}

	flags := job.caseFlags
	flags.explain = true
	doc, err := p.Read(failure.Input, flags.options(p))
	if err != nil {
		return err
	}
	results, err := a.solve(ctx, p, 0, doc.Cases, flags)
	if err != nil {
		return err
	}
	expected, proven := p.Output(results)
	right, given := elide(expected), clip(failure.Output)
	if many && failure.Verdict.GetCaseNumber() > 0 {
		right, given = failure.Verdict.GetExpected(), clip(failure.Verdict.GetGiven())
	}
	if heading = "expected"; !proven {
		heading = "the best answer found, not proven"
	}
	a.printSection(heading, right)
	a.printSection("given", given)
	if failure.Stderr != "" {
		a.printSection("its standard error", elide(failure.Stderr))
	}
	i := max(0, int(failure.Verdict.GetCaseNumber())-1)
	working, err := drawWorking(ctx, a.service, p, doc.Cases[i], results[i])
	answers, _ := p.Given(failure.Output, len(doc.Cases))
	a.printSection("working", abridge(p, working, answers[i]))
	a.printReasons(job, report, expected)
	a.printSection("to repeat it", job.repeat(failure.Input, job.save != "" && saveErr == nil))
	return errors.Join(err, saveErr)
}

// printReasons prints whatever was learnt of why the program fails.
func (a *app) printReasons(job *stressJob, report stress.Report, expected string) {
	if report.Condition != nil {
		a.printSection("fails when", describeCondition(report))
	} else if report.Hurried {
		a.printSection("no condition yet", fmt.Sprintf("Time ran out after %s. To learn when it fails, add --duration %v.", input.Count(report.Evidence, "run"), job.longer()))
	}
	if report.Nearest != nil {
		a.printSection("nearest that passes", describeNearest(report.Failure, report.Nearest))
	}
	if len(report.Causes) > 0 {
		a.printSection("likely cause", fmt.Sprintf("On all %d runs, the answers are those of a program that\n%s.",
			report.Evidence, strings.Join(report.Causes, ", or that\n")))
	}
	if job.called && report.NeverAnswers && slices.Contains([]string{"None", "undefined", "null"}, report.Failure.Output) {
		a.printSection("probably", job.Puzzle.Posing.Function+" returns nothing. It must return its answer, and not print it.")
	} else if advice := report.Advice(job.Program, job.code(), expected, shellWords); advice != nil {
		a.printSection("probably", strings.Join(advice, "\n"))
	}
}

// code returns the program's source less its comments, if any argument is such a file.
func (job *stressJob) code() string {
	if at := slices.IndexFunc(job.given, source.Known); at >= 0 {
		if file, err := source.Read(job.given[at]); err == nil {
			return file.Code
		}
	}
	return ""
}

func describeCondition(report stress.Report) string {
	c := report.Condition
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
	if report.Impatience > 0 {
		rows = append(rows, fmt.Sprintf("To save time, these runs were stopped after %v.", report.Impatience.Round(time.Millisecond)))
	}
	if report.GivenUp > 0 {
		rows = append(rows, "These counts leave out "+input.Count(report.GivenUp, "run")+" that did not end soon.")
	}
	return strings.Join(append(rows, c.Notes...), "\n")
}

// describeNearest shows the near input with a mark under what is not as in the failing one.
// Of a long one it shows only the line that differs.
func describeNearest(failing, near *stress.Trial) string {
	was, now := lines(failing.Input), lines(near.Input)
	switch {
	case len(near.Cases) < len(failing.Cases):
		dropped := 0
		for dropped < len(near.Cases) && proto.Equal(near.Cases[dropped], failing.Cases[dropped]) {
			dropped++
		}
		return fmt.Sprintf("the same without case %d", dropped+1)
	case len(now) < len(was):
		return elide(near.Input) + "\n^ one size smaller"
	case len(now) > len(was):
		return elide(near.Input) + "\n^ one size larger"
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

// repeat returns a command that runs the program on an input again.
func (job *stressJob) repeat(text string, saved bool) string {
	command := shellWords(job.given...)
	if job.file != nil || job.Program.ReadsFile() || job.Program.WritesFile() || job.Program.TakesWords() {
		// What was built is gone, and files of the user's own must not be written over.
		words := slices.Concat([]string{"puzzle", "stress", job.Puzzle.Name, "--only", stdinPath}, job.passedOn)
		if program := job.given; job.file == nil {
			words = slices.Concat(words, []string{"--"}, program)
		} else if words = append(words, program[0]); len(program) > 1 {
			words = slices.Concat(words, []string{"--"}, program[1:])
		}
		command = shellWords(words...)
	}
	if saved {
		return command + " < " + shellWords(job.save)
	}
	return "printf '%s\\n' " + shellWords(lines(text)...) + " | " + command
}

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// abridge keeps the rows of a working that matter to someone who gave that answer.
func abridge(p *puzzle.Puzzle, working, given string) string {
	if rows := lines(working); len(rows) > shownRows && p.Diagnosis.Abridge != nil {
		return strings.Join(p.Diagnosis.Abridge(rows, given), "\n")
	}
	return elide(working)
}

// elide leaves out the middle of a long text.
func elide(text string) string {
	rows := lines(text)
	if left := len(rows) - shownRows; left > 1 {
		rows = slices.Replace(rows, shownRows/2, len(rows)-shownRows/2, fmt.Sprintf("(%d more lines)", left))
	}
	return strings.Join(rows, "\n")
}

// clip returns the start of what a program printed.
func clip(text string) string {
	lines := strings.SplitAfterN(text[:min(len(text), shownBytes)], "\n", shownLines+1)
	start := strings.Join(lines[:min(len(lines), shownLines)], "")
	if len(start) < len(text) {
		return strings.TrimSuffix(start, "\n") + "\n(and more)"
	}
	return text
}

var plainWord = lazy.Compile(`^[\w./:=+-]+$`)

// shellWords quotes words for a POSIX shell.
func shellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord().MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
