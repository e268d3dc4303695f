// Package statement poses a puzzle in one language: its text, followed by samples that
// have been solved, each with its working. The Markdown is plain, with no HTML and no maths.
package statement

import (
	"context"
	"fmt"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// Language holds the headings that follow a puzzle's own text.
type Language struct {
	// Code is the language's in ISO 639-1.
	Code string

	sample, input, output, working, oneCase string
}

// Languages are those in which every puzzle is posed. The first is the default.
var Languages = []Language{
	{"en", "Sample %d", "Input", "Output", "Working", "Case %d"},
	{"ko", "예제 %d", "입력", "출력", "풀이 과정", "케이스 %d"},
}

// Codes returns the code of each language.
func Codes() (codes []string) {
	for _, l := range Languages {
		codes = append(codes, l.Code)
	}
	return codes
}

// In returns the language of a tag as browsers and locales write it, such as ko, ko-KR or
// en_US.UTF-8. An empty tag is the default.
func In(tag string) (Language, error) {
	code, _, _ := strings.Cut(strings.ReplaceAll(tag, "_", "-"), "-")
	for _, l := range Languages {
		if tag == "" || strings.EqualFold(code, l.Code) {
			return l, nil
		}
	}
	return Language{}, input.Errorf(input.Unknown, "language", "found %s, expected one of %s", input.Quote(tag), strings.Join(Codes(), ", "))
}

// Solve returns the results of cases within the contest's limits, in order.
type Solve func(context.Context, []*pb.Case) ([]*pb.CaseResult, error)

// Posed is a puzzle in one language.
type Posed struct {
	Language
	Title string
	// Body is the Markdown between the title and the samples.
	Body    string
	Samples []*pb.Sample
}

// Pose solves a puzzle's samples, and draws their working.
func (l Language) Pose(ctx context.Context, p *puzzle.Puzzle, solve Solve) (Posed, error) {
	text, err := p.Posing.Statement.Files.ReadFile("statement/" + l.Code + ".md")
	if err != nil {
		return Posed{}, err
	}
	title, body, _ := strings.Cut(string(text), "\n\n")
	posed := Posed{Language: l, Title: strings.TrimPrefix(title, "# "), Body: body}
	for _, text := range p.Posing.Statement.Samples {
		sample, err := l.solved(ctx, p, text, solve)
		if err != nil {
			return Posed{}, err
		}
		posed.Samples = append(posed.Samples, sample)
	}
	return posed, nil
}

func (l Language) solved(ctx context.Context, p *puzzle.Puzzle, text string, solve Solve) (*pb.Sample, error) {
	doc, err := p.Read(text, contest.Options{Explain: true})
	if err != nil {
		return nil, err
	}
	results, err := solve(ctx, doc.Cases)
	if err != nil {
		return nil, err
	}
	draw, translated := p.Posing.Statement.Workings[l.Code]
	if !translated {
		draw = p.Diagnosis.Working
	}
	workings := make([]string, len(results))
	for i, result := range results {
		if workings[i], err = draw(doc.Cases[i], result); err != nil {
			return nil, err
		}
		if len(results) > 1 {
			workings[i] = fmt.Sprintf(l.oneCase, i+1) + "\n" + workings[i]
		}
	}
	output, _ := p.Output(results) // contest size is always proven
	return &pb.Sample{Input: text, Output: output, Working: strings.Join(workings, "\n")}, nil
}

// Markdown returns the whole statement.
func (p Posed) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n%s", p.Title, p.Body)
	for i, sample := range p.Samples {
		fmt.Fprintf(&out, "\n## "+p.sample+"\n", i+1)
		out.WriteString(block(p.input, sample.GetInput()) + block(p.output, sample.GetOutput()) + block(p.working, sample.GetWorking()))
	}
	return out.String()
}

// ForJudge returns the statement for a judge that adds the title and the samples itself, so
// it ends with their working alone. A marker that puts each sample before its working,
// {{nextsample}}, does not compile in Kattis's PDF template.
func (p Posed) ForJudge() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n## %s\n", p.Body, p.working)
	for i, sample := range p.Samples {
		out.WriteString(block(fmt.Sprintf(p.sample, i+1), sample.GetWorking()))
	}
	return out.String()
}

func block(heading, text string) string { return "\n### " + heading + "\n\n```\n" + text + "```\n" }
