package pack_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/catalog/pack"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/server/servertest"
)

// trial is an input, and the output and exit status that are right for it.
type trial struct {
	Input, Output string
	Status        int
}

// firstFailure runs a Python program on each trial, and describes the first that it fails.
func firstFailure(t *testing.T, program string, trials []trial) string {
	t.Helper()
	data, _ := json.Marshal(trials)
	cmd := exec.CommandContext(testbed.Context(t), testbed.Tool(t, "python3"), "-I", filepath.Join("testdata", "judge.py"), program)
	cmd.Stdin = strings.NewReader(string(data))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

// unpack saves a package, and returns its texts by path, and its tests.
func unpack(t *testing.T, service *client.Client, req *pb.GetPackageRequest) (dir string, texts map[string]string, trials []trial) {
	t.Helper()
	reply, err := service.GetPackage(testbed.Context(t), req)
	dir, texts = t.TempDir(), map[string]string{}
	if err != nil || pack.Save(dir, reply.GetFiles()) != nil {
		t.Fatal(err)
	}
	for _, file := range reply.GetFiles() {
		texts[file.GetPath()] = file.GetText()
		if stem, ok := strings.CutSuffix(file.GetPath(), ".in"); ok {
			trials = append(trials, trial{Input: file.GetText(), Output: texts[stem+".ans"]})
		}
	}
	return dir, texts, trials
}

func judgeSubmissions(t *testing.T, p *puzzle.Puzzle, dir string, trials []trial) {
	t.Helper()
	if failure := firstFailure(t, filepath.Join(dir, "submissions/accepted/solve.py"), trials); failure != "" || len(trials) != len(p.Posing.Tests()) {
		t.Errorf("the accepted solution, on %d tests: %s", len(trials), failure)
	}
	wrong, _ := filepath.Glob(filepath.Join(dir, "submissions/wrong_answer/*"))
	for _, program := range wrong {
		if firstFailure(t, program, trials) == "" {
			t.Errorf("%s passes", filepath.Base(program))
		}
	}
	if len(wrong) < 2 {
		t.Errorf("got the wrong solutions %q", wrong)
	}
}

func TestASeededPackageJudgesItsOwnProgramsAndKeepsItsSeed(t *testing.T) {
	const seed = 0x0123_4567_89ab_cdef
	service := servertest.New(t)
	for _, p := range catalog.Puzzles {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			dir, texts, trials := unpack(t, service, &pb.GetPackageRequest{Puzzle: p.Name, Seed: new(uint64(seed)), Format: "2025-09"})
			judgeSubmissions(t, p, dir, trials)
			for _, test := range p.SeededTests(seed) {
				if !test.Sample && texts["data/secret/"+test.Name+".in"] != test.Input {
					t.Errorf("%s is not the seed's test", test.Name)
				}
			}
			for path, text := range texts {
				if strings.Contains(path+text, strconv.FormatUint(seed, 10)) || strings.Contains(path+text, strconv.FormatUint(seed, 16)) {
					t.Errorf("%s holds the seed", path)
				}
				// The finished format has no .desc, BAPCtools reads no Markdown and warns of an .ini,
				// and pdfLaTeX stops at Korean.
				if ext := filepath.Ext(path); ext == ".desc" || ext == ".md" || ext == ".ini" ||
					strings.HasSuffix(path, ".en.tex") && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || r == '`' }) {
					t.Errorf("got %s:\n%s", path, text)
				}
			}
		})
	}
}

func TestAPackageJudgesItsOwnPrograms(t *testing.T) {
	service := servertest.New(t)
	for _, p := range catalog.Puzzles {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			dir, texts, trials := unpack(t, service, &pb.GetPackageRequest{Puzzle: p.Name})
			// Kattis's PDF template does not know the markers that place a sample.
			if text := texts["statement/problem.en.md"]; strings.Contains(text, "{{") || strings.Count(text, "\n### Sample ") != len(p.Posing.Statement.Samples) {
				t.Errorf("got the statement\n%s", text)
			}
			judgeSubmissions(t, p, dir, trials)
			if failure := firstFailure(t, filepath.Join(dir, "input_validators/validate.py"), validations(p)); failure != "" {
				t.Errorf("the validator differs from ValidateInput: %s", failure)
			}
		})
	}
}

// validations returns the service's verdicts on tests, on damaged tests, and on clean inputs
// that lie on either side of the limits.
func validations(p *puzzle.Puzzle) (trials []trial) {
	texts := []string{"", "\n", "0\n", "1\n"}
	r := contest.NewRandom(1)
	for _, test := range p.Posing.Tests() {
		texts = append(texts, test.Input, test.Input+test.Input)
		for range 20 {
			at := r.Intn(len(test.Input) + 1)
			end := min(at+r.Intn(2), len(test.Input))
			texts = append(texts, test.Input[:at]+contest.Pick(r, "", " ", "\n", "\r", "\t", "0", "1", "3", "+", "-", "#", "*", ".", "S", "１", "\x00")+test.Input[end:])
		}
	}
	for seed := range uint64(20) {
		for _, req := range []*pb.GenerateInputRequest{
			{Style: contest.EdgeStyle}, {Size: new(int32(p.Generator.ContestSize + 1))}, {Size: new(int32(2)), Cols: new(int32(3))},
			{Cases: new(int32(p.Posing.Limits[0].Max + 1))}, {Wildcards: new(int32(seed % 8))},
		} {
			req.Seed = seed
			if plan, err := p.Plan(req); err == nil {
				texts = append(texts, plan.Text())
			}
		}
	}
	for _, text := range texts {
		trials = append(trials, trial{Input: text, Status: map[bool]int{true: 42, false: 43}[p.Validate(text).GetValid()]})
	}
	return trials
}
