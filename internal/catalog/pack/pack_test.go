package pack_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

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

func TestAPackageJudgesItsOwnPrograms(t *testing.T) {
	service := servertest.New(t)
	for _, p := range catalog.Puzzles {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			reply, err := service.GetPackage(testbed.Context(t), &pb.GetPackageRequest{Puzzle: p.Name})
			dir := t.TempDir()
			if err != nil || pack.Save(dir, reply.GetFiles()) != nil {
				t.Fatal(err)
			}
			texts, trials := map[string]string{}, []trial{}
			for _, file := range reply.GetFiles() {
				texts[file.GetPath()] = file.GetText()
				if stem, ok := strings.CutSuffix(file.GetPath(), ".in"); ok {
					trials = append(trials, trial{Input: file.GetText(), Output: texts[stem+".ans"]})
				}
			}
			// Kattis's PDF template does not know the markers that place a sample.
			if text := texts["statement/problem.en.md"]; strings.Contains(text, "{{") || strings.Count(text, "\n### Sample ") != len(p.Posing.Statement.Samples) {
				t.Errorf("got the statement\n%s", text)
			}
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
