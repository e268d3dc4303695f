// Package puzzletest holds the checks that every puzzle's own tests make of its text,
// its generator and its shrinker.
package puzzletest

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// File is a file's bytes, and either the clean text that it reads as or a part of
// the message that refuses it.
type File [2]string

// Clean reads a file as the command line does, and writes it back.
func Clean(p *puzzle.Puzzle, file string) (text string, notes []string, err error) {
	if text, err = contest.Decode([]byte(file)); err != nil {
		return "", nil, err
	}
	doc, err := p.Read(text, contest.Options{})
	return p.Input(doc.Cases...), doc.Notes, err
}

// UTF16 returns a text as a file in UTF-16, with a byte order mark.
func UTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// Reads checks that each file reads as its clean text.
func Reads(t *testing.T, p *puzzle.Puzzle, files []File) {
	t.Helper()
	for _, file := range files {
		if got, _, err := Clean(p, file[0]); err != nil || got != file[1] {
			t.Errorf("%q: got %q, %v; want %q", file[0], got, err, file[1])
		}
	}
}

// Refuses checks that each file is refused with its message.
func Refuses(t *testing.T, p *puzzle.Puzzle, files []File) {
	t.Helper()
	for _, file := range files {
		_, _, err := Clean(p, file[0])
		if _, ok := errors.AsType[*input.Error](err); !ok || !strings.Contains(err.Error(), file[1]) {
			t.Errorf("%.40q: got %v; want %q", file[0], err, file[1])
		}
	}
}

// FuzzRead checks that a file is either refused with a place and a short, safe
// message, or read as cases that survive being written and read again.
func FuzzRead(f *testing.F, p *puzzle.Puzzle, seeds ...[]File) {
	f.Add(p.Posing.Example)
	f.Add(UTF16("예제 입력 1\r\n"+p.Posing.Example, binary.LittleEndian))
	for _, file := range slices.Concat(seeds...) {
		if len(file[0]) < 1000 {
			f.Add(file[0])
		}
	}
	f.Fuzz(func(t *testing.T, file string) {
		once, _, err := Clean(p, file)
		if err != nil {
			fault, ok := errors.AsType[*input.Error](err)
			if !ok || fault.Line < 1 || fault.Column < 1 || len(fault.Cause) > 600 || strings.ContainsAny(fault.Cause, "\x00\x1b\r\n") {
				t.Fatalf("%q", err)
			}
			return
		}
		if twice, notes, err := Clean(p, once); err != nil || twice != once || notes != nil {
			t.Fatalf("%q was read back as %q, %v", once, twice, err)
		}
	})
}

// Request returns the GenerateInputRequest that some JSON describes.
func Request(t *testing.T, json string) *pb.GenerateInputRequest {
	t.Helper()
	req := &pb.GenerateInputRequest{}
	if err := protojson.Unmarshal([]byte(json), req); err != nil {
		t.Fatal(err)
	}
	return req
}

// Generate returns the texts and the cases of the first seeds, each of which must
// be clean input. The options are a request as JSON.
func Generate(t *testing.T, p *puzzle.Puzzle, options string, seeds uint64) (texts string, cases []*pb.Case) {
	t.Helper()
	req := Request(t, options)
	var all strings.Builder
	for req.Seed = 0; req.Seed < seeds; req.Seed++ {
		plan, err := p.Plan(req)
		if err != nil {
			t.Fatalf("%s: %v", options, err)
		}
		text := plan.Text()
		doc, err := p.Read(text, contest.Options{})
		if err != nil || p.Input(doc.Cases...) != text {
			t.Fatalf("%s, seed %d: %v in %.200q", options, req.GetSeed(), err, text)
		}
		all.WriteString(text)
		cases = append(cases, doc.Cases...)
	}
	return all.String(), cases
}

// Leans checks that the default inputs reach every edge that look notes.
func Leans(t *testing.T, p *puzzle.Puzzle, look func(c *pb.Case, note func(edge string, found bool))) {
	t.Helper()
	seen := map[string]bool{}
	_, cases := Generate(t, p, "{}", 100)
	for _, c := range cases {
		look(c, func(edge string, found bool) { seen[edge] = seen[edge] || found })
	}
	for edge, found := range seen {
		if !found {
			t.Errorf("no input has %s", edge)
		}
	}
}

// ShrinksTo checks where shrinking a generated input ends. It always takes the last
// candidate, which makes the most steps, and each step must be valid and new.
func ShrinksTo(t *testing.T, p *puzzle.Puzzle, options, want string) {
	t.Helper()
	text, cases := Generate(t, p, options, 1)
	for visited := map[string]bool{}; !visited[text]; {
		visited[text] = true
		for smaller := range contest.Smaller(cases, p.Diagnosis.Shrink) {
			cases, text = smaller, p.Input(smaller...)
			if got, _, err := Clean(p, text); err != nil || got != text || visited[text] {
				t.Fatalf("%s: the step to %q: %v", options, text, err)
			}
		}
	}
	if text != want {
		t.Errorf("%s ended at %q, want %q", options, text, want)
	}
}

// Reaches checks that the first extreme inputs reach each value of a feature, or one past it.
func Reaches(t *testing.T, p *puzzle.Puzzle, seeds uint64, least map[string]int) {
	t.Helper()
	most := map[string]int{}
	_, cases := Generate(t, p, `{"style":"extreme"}`, seeds)
	for _, c := range cases {
		features := p.Diagnosis.Describe(c)
		if features == nil || p.Diagnosis.Disputed != nil && p.Diagnosis.Disputed(c) {
			t.Fatalf("the contest has no such case as %v", c)
		}
		for _, f := range features {
			most[f.Says] = max(most[f.Says], f.Value)
		}
	}
	for says, want := range least {
		if most[says] < want {
			t.Errorf("%q reaches %d, want %d", says, most[says], want)
		}
	}
}

// Diagnosis is an input, someone's output, and a part of the mistakes that fit it, which is
// empty where none may be named.
type Diagnosis [3]string

// Diagnoses checks the cause that is named from each output alone, as if enough of its
// cases were wrong to fit a parameter.
func Diagnoses(t *testing.T, p *puzzle.Puzzle, all []Diagnosis) {
	t.Helper()
	for _, d := range all {
		doc, err := p.Read(d[0], contest.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var output []byte
		for i, answer := range strings.Fields(d[1]) {
			output = p.AppendLine(output, i, answer)
		}
		suspects := p.Suspects()
		suspects.Observe(t.Context(), doc.Cases, string(output), nil)
		if got := strings.Join(suspects.Left(), ", "); !strings.Contains(got, d[2]) || d[2] == "" && got != "" {
			t.Errorf("%q answered with %q: got %q, want %q", d[0], d[1], got, d[2])
		}
	}
}
