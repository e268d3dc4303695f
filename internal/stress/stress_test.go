package stress

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/stress/program"
	"github.com/puzzled/puzzled/internal/stress/source"
)

func script(t *testing.T, text string) program.Program {
	return program.Program{Args: []string{testbed.Tool(t, "sh"), "-c", text}, Timeout: time.Minute, MaxOutput: 100}
}

// echoes is a hunt whose inputs count down from 11, and whose right answer is the input.
func echoes(t *testing.T, tested program.Program) *Hunt {
	return &Hunt{
		Problem: &Own{Generator: Helper{"gen", script(t, "echo $((11 - $0 % 11))")}, Reference: Helper{"right", script(t, "cat")}},
		Program: tested, Dir: t.TempDir(), Progress: func(Stage, int, int) {},
		Limits: Limits{Jobs: 2, TestTime: time.Minute, Duration: time.Minute},
	}
}

func run(t *testing.T, h *Hunt) Report {
	t.Helper()
	report, err := h.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestARunThatGotNoProcessorIsBlamedOnlyUnderAJudgesLimit(t *testing.T) {
	t.Parallel()
	for _, strict := range []bool{false, true} {
		h := echoes(t, script(t, "sleep 600"))
		h.Program.Timeout, h.Strict = 50*time.Millisecond, strict
		if report := run(t, h); (report.Failure != nil) != strict || (report.Doubt == "") != strict {
			t.Errorf("strict %v: got %+v", strict, report)
		}
	}
}

func TestAWrongAnswerOnASmallTestComesBeforeATimeOut(t *testing.T) {
	t.Parallel()
	h := echoes(t, script(t, "read n; case $n in 11) sleep 600;; 8) echo 0;; *) echo $n;; esac"))
	h.Program.Timeout, h.Strict = time.Second, true
	if report := run(t, h); report.Failure == nil || report.Failure.Input != "8\n" || len(report.Notes) != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestNoLineIsNamedForAFailureThatComesAndGoes(t *testing.T) {
	t.Parallel()
	testbed.Tool(t, "python3")
	dir := t.TempDir()
	path := filepath.Join(dir, "once.py")
	text := "import os\nmark = os.environ['PYTHONPATH'].split(os.pathsep)[0] + '/mark'\nprint(input() if os.path.exists(mark) else 0)\nopen(mark, 'w')\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := source.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	h := echoes(t, program.Program{})
	if h.Source, err = Build(t.Context(), h.Problem, file, source.Options{Dir: h.Dir, Base: program.Program{Timeout: time.Minute, MaxOutput: 100}}); err != nil {
		t.Fatal(err)
	}
	h.Program, h.ExplainTime, h.Strict = h.Source.Program, time.Minute, true
	if report := run(t, h); report.Failure == nil || report.Place.Line() != 0 || !strings.Contains(report.Place.Untried, "every time") {
		t.Errorf("got %+v", report)
	}
}

func TestAReferencesWordsAreCompared(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		answer, output string
		exact          bool
		want           Outcome
	}{
		{"1 2\n", "1\r\n\n 2", false, Right}, {"1 2\n", "1\n2\n", true, Wrong}, {"1 2\n", "1 2 \r\n\n", true, Right},
		{"Yes", "YES", false, Wrong}, {"1", "1 1", false, Wrong}, {"1", "", false, Wrong},
		{"0.5", "0.5000001", false, Right}, {"0.5", "0.501", false, Wrong}, {"0.5", "nan", false, Wrong},
		{"3", "3.0", false, Wrong}, {"3 0.5", "3.0 0.5", false, Right}, {"1e+06", "1000000.25", false, Right},
		{"100000000000000000", "100000000000000001", false, Wrong},
	} {
		own := &Own{Reference: Helper{"right", script(t, "cat")}, Exact: test.exact, Only: test.answer}
		if got, err := own.Judge(t.Context(), test.answer, test.output); err != nil || got.Outcome != test.want {
			t.Errorf("%+v: got %+v, %v", test, got, err)
		}
	}
}

func TestAnswersAreReadInAnyForm(t *testing.T) {
	const expected = "Case #1: INSOMNIA\nCase #2: -10\n"
	for output, want := range map[string]reading{
		"1) insomnia\n2) -10 sheep\n":                    rightInOtherForm,
		"Case #1: Insomia\nCase #2: -10.0\n":             rightInOtherForm,
		"N? Case #1: INSOMNIA\nN? Case #2: -10\n":        rightAmongOther,
		"log\nCase #1: INSOMNIA\nlog 4\nCase #2: -10\n":  rightAmongOther,
		"1) insomnia\n2) 10\n":                           wrongAnyway,
		"log\nCase #1: INSOMNIA\nlog 4\nCase #2: -100\n": unreadable,
		"-10\n": unreadable,
	} {
		if got, _ := readLoosely(output, expected); got != want {
			t.Errorf("%q: got %v, want %v", output, got, want)
		}
	}
}
