// Package pack makes a puzzle into a Kattis problem package, and saves one as a folder or
// a zip file. Its bytes follow from the puzzle, the format and the tests alone.
package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog/statement"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// timeLimit, in seconds, leaves room for a plain search in a slow language.
const timeLimit = 5

// problems is the name space of the packages' UUIDs, by which a judge knows a problem again.
var problems = uuid.MustParse("6f1d0c0e-5b7a-4c59-9d1e-2a8f3b74c6d5")

// Format is a version of the package format.
type Format string

// Kattis's problemtools takes only the draft's name, and BAPCtools only the finished one.
const (
	Draft    Format = "2023-07-draft"
	Finished Format = "2025-09"
)

// FormatNamed returns the format of that name. An empty name is the draft.
func FormatNamed(name string) (Format, error) {
	if format := cmp.Or(Format(name), Draft); format == Draft || format == Finished {
		return format, nil
	}
	return "", input.Errorf(input.Unknown, "format", "found %s, expected one of %s, %s", input.Quote(name), Draft, Finished)
}

// Files returns a puzzle's package, in order of path.
func Files(p *puzzle.Puzzle, format Format, statements []statement.Posed, tests []*pb.Test) ([]*pb.PackageFile, error) {
	var files []*pb.PackageFile
	add := func(path, text string) { files = append(files, &pb.PackageFile{Path: path, Text: text}) }

	add("problem.yaml", metadata(p, format, statements))
	if format == Draft {
		var whole []string
		for _, posed := range statements {
			add("statement/problem."+posed.Code+".md", posed.ForJudge())
			whole = append(whole, posed.Markdown())
		}
		// DOMjudge reads neither statement/ nor, up to 9.0, the time limit in problem.yaml.
		// It takes one statement, so that holds every language.
		add("problem.txt", strings.Join(whole, "\n"))
		add("domjudge-problem.ini", fmt.Sprintf("timelimit = %d\n", timeLimit))
	} else {
		// BAPCtools reads only LaTeX, and warns of DOMjudge's files, which it makes itself.
		for _, posed := range statements {
			add("statement/problem."+posed.Code+".tex", posed.LaTeX())
		}
	}
	for _, test := range tests {
		stem := "data/secret/" + test.GetName()
		if test.GetSample() {
			stem = "data/sample/" + test.GetName()
		}
		add(stem+".in", test.GetInput())
		add(stem+".ans", test.GetOutput())
		if format == Draft {
			add(stem+".desc", test.GetPurpose()+"\n")
		} else {
			add(stem+".yaml", fmt.Sprintf("description: %q\n", test.GetPurpose()))
		}
	}

	validator, err := edited(p, "validate.py", "= {}", "= "+limits(p))
	if err != nil {
		return nil, err
	}
	add("input_validators/validate.py", validator)
	solution, err := edited(p, "solve.py", "", "")
	if err != nil {
		return nil, err
	}
	add("submissions/accepted/solve.py", solution)
	for _, slip := range p.Posing.Programs.Slips {
		wrong, err := edited(p, "solve.py", slip.Right, slip.Wrong)
		if err != nil {
			return nil, err
		}
		_, code, _ := strings.Cut(wrong, "\"\"\"\n") // less the account of why it is right
		add("submissions/wrong_answer/"+slip.Name+".py", `"""This solution `+slip.Does+".\"\"\"\n"+code)
	}
	slices.SortFunc(files, func(a, b *pb.PackageFile) int { return cmp.Compare(a.GetPath(), b.GetPath()) })
	return files, nil
}

// metadata returns problem.yaml. The licence is left for the setter to state.
func metadata(p *puzzle.Puzzle, format Format, statements []statement.Posed) string {
	var names strings.Builder
	for _, posed := range statements {
		fmt.Fprintf(&names, "  %s: %q\n", posed.Code, posed.Title)
	}
	return fmt.Sprintf("problem_format_version: %s\ntype: pass-fail\nname:\n%suuid: %s\nsource: %q\nlicense: unknown\nlimits:\n  time_limit: %d\n",
		format, &names, uuid.NewSHA1(problems, []byte(p.Name)), p.Posing.Origin, timeLimit)
}

// limits returns the puzzle's as a Python dictionary of ranges.
func limits(p *puzzle.Puzzle) string {
	var entries strings.Builder
	for _, limit := range p.Posing.Limits {
		fmt.Fprintf(&entries, "    %q: range(%d, %d + 1),\n", limit.Name, limit.Min, limit.Max)
	}
	return "{\n" + entries.String() + "}"
}

// edited returns one of the puzzle's programs, with a piece of it replaced.
func edited(p *puzzle.Puzzle, name, from, to string) (string, error) {
	source, err := p.Posing.Programs.Files.ReadFile("programs/" + name)
	if err == nil && !strings.Contains(string(source), from) {
		err = fmt.Errorf("the %s of %s does not hold %q", name, p.Name, from)
	}
	return strings.Replace(string(source), from, to, 1), err
}
