package stress

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/stress/program"
	"github.com/puzzled/puzzled/internal/stress/source"
)

var (
	// missingFile is how Python, Java (in two ways), Node and Go say that there is no such file.
	missingFile = lazy.Compile(`No such file or directory: '(.+)'|FileNotFoundException: (.+) \(|NoSuchFileException: (.+)|ENOENT: .*, open '(.+)'|open (.+): (?:no such file|The system cannot)`)
	// missingLibrary is how Python, Node and Ruby say that there is no such module.
	missingLibrary = lazy.Compile(`No module named '?([\w.]+)|Cannot find (?:module|package) '(.+?)'|cannot load such file -- (\S+)`)
	dataFile       = lazy.Compile(`(?i)["']([^"'\n]*[^"'\n/%}]\.(?:in|inp|txt|dat|out|ans))["']`)
	caseLabel      = lazy.Compile(`(?im)^case #`)
	outputName     = lazy.Compile(`(?i)out|ans|res|sol`)
	readsArgument  = lazy.Compile(`\bargv\b *[\[.]|\b[aA]rgs *\[ *\d|flag\.Arg|argparse`)
	wantsArgument  = lazy.Compile(`(?i)\busage\b|argv\[|Index 0 out of bounds for length 0|index out of range \[1\] with length 1|"path" argument`)
)

// missingLibrary names the library for want of which a run crashed, if that is why.
func (t *Trial) missingLibrary() string {
	if t.Fault == "" {
		return ""
	}
	return firstGroup(missingLibrary(), t.Stderr)
}

// notRun returns an error if a source file's failure is no verdict on its answers.
func (h *Hunt) notRun(failure *Trial) error {
	switch library := failure.missingLibrary(); {
	case h.Source == nil:
	case library != "":
		return fmt.Errorf("%s needs the library %s, which is not installed", h.Source.Name, library)
	case failure.Fault != "" && strings.Contains(failure.Stderr, source.OutOfReach):
		return fmt.Errorf("%s: its function cannot be called from outside; define it at the top of the file, or in a class there", h.Source.Name)
	case len(h.tried) == 1 && failure.Fault == "" && failure.Output == "" && failure.Stray == "" && !h.Source.Reads() && !h.Program.WritesFile():
		return fmt.Errorf("%s reads no input and prints nothing; to be tested, it needs code that does both", h.Source.Name)
	}
	return nil
}

// advise says what is probably wrong with how the program is run, or with the form of its output.
func (h *Hunt) advise(ctx context.Context, habits habits) []string {
	const noPrompt = "It prints a prompt or other text as well as its answers. A judge reads all of standard\noutput, so take that text out, or print it to standard error."
	run := h.report.Failure
	expected, _, _ := h.Problem.Answer(ctx, run.Input) // with none, no advice rests on it
	read, _ := readLoosely(run.Output, expected)
	switch library := run.missingLibrary(); {
	case library != "":
		return []string{fmt.Sprintf("It needs the library %s, which is not installed.", library)}
	case habits.tripsOnLineEnd:
		return []string{"It takes the line end after the last case for one more case, and passes without it.\nA contest's files have that line end, so trim the input, or go by its count."}
	case habits.wantsNoCount:
		advice := []string{"It reads one case with no count before it, and answers that rightly. The first line of\nthe input says how many cases follow, and each needs a line of output."}
		if habits.saysMore {
			advice = append(advice, noPrompt)
		}
		return advice
	case run.Fault == "" && len(caseLabel().FindAllString(run.Output, -1)) > strings.Count(expected, "\n")+1 && strings.HasPrefix(run.Output, expected):
		return []string{"It answers more cases than there are. The first line of the input says how many."}
	case run.Verdict.Outcome == Malformed && read == rightAmongOther:
		return []string{noPrompt}
	case habits.onlyTogether:
		return []string{"Each of these cases passes alone, so something is kept from one case to the next."}
	case run.TimedOut && !habits.neverAnswers:
		return []string{"It may be in a loop that never ends. If it is right but slow, give it a longer --timeout."}
	case !habits.neverAnswers:
		return nil
	case h.Source != nil && slices.Contains([]string{"None", "undefined", "null"}, run.Output) && h.Program.WritesFile():
		return []string{"Its function returns nothing. It must return its answer, and not print it."}
	}
	return adviseOnFiles(h.Program, run, h.code(), habits.unvarying)
}

// code returns the program's source less its comments, if that is known or is among its arguments.
func (h *Hunt) code() string {
	if h.Source != nil {
		return h.Source.Code
	}
	if at := slices.IndexFunc(h.Program.Args, source.Known); at >= 0 {
		if file, err := source.Read(h.Program.Args[at]); err == nil {
			return file.Code
		}
	}
	return ""
}

// adviseOnFiles is for a program that never answers, and may want its input or its output elsewhere.
func adviseOnFiles(p program.Program, run *Trial, code string, unvarying bool) (advice []string) {
	said := run.Stderr + "\n" + run.Printed + "\n" + run.Output
	add := func(format string, args ...any) { advice = append(advice, fmt.Sprintf(format, args...)) }
	ifOnlyAFunction := "If it only defines the puzzle's function, give its source file with no -- before it."
	if p.Built {
		ifOnlyAFunction = "If it only defines functions, it needs code that reads the input and prints the answers."
	}
	input, output := fileNames(code)
	if missing := firstGroup(missingFile(), said); p.ReadsFile() && namesOutput(missing) {
		output = missing // for want of the folder that it goes in
	} else {
		input = cmp.Or(missing, input)
	}
	switch spelt := p.Built && strings.Contains(strings.ReplaceAll(code, `\\`, `\`), input); {
	case p.TakesWords() || p.Mentions(program.InputMark) || p.ReadsFile() && (input == "" || input == output || p.Opens(input) || run.Fault == ""):
	case input != "" && !program.FitsInRun(input) && !spelt:
		add("It reads the file %s. Give that a relative name in the program, and pass the name to --input-file.", input)
	case input != "":
		add("It reads a file: add --input-file %s", program.Quote(input))
	case readsArgument().MatchString(code) || code == "" && wantsArgument().MatchString(said):
		add("It takes arguments. For a file's name, put %s after the program, and %s if it writes one too.\nFor the input itself, put %s there.", program.InputMark, program.OutputMark, program.WordsMark)
	}
	if output = cmp.Or(run.Stray, output); output != "" && output != p.OutputFile && (run.Unwritten || !p.WritesFile()) {
		add("It writes a file: add --output-file %s", program.Quote(output))
	}
	switch {
	case advice != nil:
	case run.TimedOut:
		add("It may wait for more input than there is, or be slow to start; --timeout gives it longer.")
	case run.Unwritten && run.Fault == "":
		add("It did not write its output file. If it prints its answers, leave out --output-file and %s.", program.OutputMark)
	case strings.TrimSpace(run.Output) == "" && (run.Fault == "" || run.Stderr == ""):
		add("It prints nothing. If it reads or writes a file, name that with --input-file or --output-file.\n%s", ifOnlyAFunction)
	case unvarying && run.Fault == "":
		add("It prints the same whatever its input. If it reads a file, name that with --input-file.\n%s", ifOnlyAFunction)
	}
	return advice
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return strings.TrimSpace(cmp.Or(match[1:]...))
	}
	return ""
}

// fileNames returns the last names in some code that look like its input and its output.
func fileNames(code string) (input, output string) {
	for _, match := range dataFile().FindAllStringSubmatch(code, -1) {
		if name := strings.ReplaceAll(match[1], `\\`, `\`); namesOutput(name) {
			output = name
		} else if !strings.HasSuffix(input, ".in") || strings.HasSuffix(name, ".in") {
			input = name
		}
	}
	return input, output
}

func namesOutput(path string) bool {
	return outputName().MatchString(path[strings.LastIndexAny(path, `/\`)+1:]) && !strings.HasSuffix(path, ".in")
}

// endsWithAnswers reports whether each expected line ends a line of the output, in order,
// and is not just the last digits of a longer number there.
func endsWithAnswers(output, expected string) bool {
	lines := strings.Split(output, "\n")
	for want := range strings.Lines(expected) {
		at := slices.IndexFunc(lines, func(line string) bool {
			before, ends := strings.CutSuffix(strings.TrimSpace(line), strings.TrimSpace(want))
			return ends && strings.TrimRight(before, "0123456789-") == before
		})
		if at < 0 {
			return false
		}
		lines = lines[at+1:]
	}
	return expected != ""
}
