// Package contest is a puzzle as a contest poses it: text in and text out. A puzzle
// fills in a Format and a Generator from the parts here, which read lines, titles and grids, draw
// random cases and shrink them. The server and the command line share it.
package contest

import (
	"strconv"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
)

const (
	// MaxCases is the most cases in a text that may hold several.
	MaxCases = 100_000
	// ContestCases is the most that a contest puts in one.
	ContestCases = 100
)

// Format is one puzzle's contest text.
type Format struct {
	// MaxCases is the most cases in one text.
	MaxCases int
	// Grid is true if a case opens with its size, which in the contest is that of a square.
	Grid bool
	// Numbered is Code Jam's habit: a count of cases in, "Case #1: " out.
	Numbered bool
	// Letters are those that a case may hold, so that a line of them is no title.
	Letters string
	// Word is an answer that is no number, if there is one.
	Word string

	// ReadCases emits the cases of a text whose titles have been skipped.
	ReadCases func(r *Reader, explain bool, emit func(*pb.Case)) error
	// WriteCase returns a case's lines, as the contest would print them.
	WriteCase func(*pb.Case) string
	// Answer returns the contest's view of a result, which must not be an error.
	Answer func(*pb.CaseResult) Answer
	// Possible, if set, reports whether an answer lies within the bounds of a result
	// that is not proven.
	Possible func(c *pb.Case, result *pb.CaseResult, answer int) bool
}

// Options are the parts of a case that its text does not hold.
type Options struct {
	// Explain makes each case ask for its working.
	Explain bool
	// Amend, if set, changes each case as it is read.
	Amend func(*pb.Case)
}

// Document is a text that has been read.
type Document struct {
	Cases []*pb.Case
	// Notes tell of anything that was skipped.
	Notes []string
}

// Answer is what a contest wants to know of one case.
type Answer struct {
	// Text is empty where a search has nothing to offer.
	Text string
	// Doubt is empty where Text is proven, and otherwise says what is known.
	Doubt string
	// Stop is why a search that is in doubt has ended, if it has.
	Stop pb.StopReason
	// Hint, if any, tells a person what to do about an answer that may surprise them. Note is
	// the same for a caller of the API.
	Hint, Note string
}

// Read returns the cases in a text, or an *input.Error with a line and a column.
// Bytes from a file go through Decode first.
func (f *Format) Read(text string, opts Options) (Document, error) {
	var cases []*pb.Case
	notes, err := f.Scan(text, opts, func(c *pb.Case) { cases = append(cases, c) })
	if err != nil {
		return Document{}, err
	}
	return Document{cases, notes}, nil
}

// Scan is Read for a caller who takes each case as it comes. After an error, the
// cases so far mean nothing.
func (f *Format) Scan(text string, opts Options, emit func(*pb.Case)) (notes []string, err error) {
	r := newReader(text)
	notes = skipTitles(r, f.Letters)
	return notes, f.ReadCases(r, opts.Explain, func(c *pb.Case) {
		if opts.Amend != nil {
			opts.Amend(c)
		}
		emit(c)
	})
}

// ReadOne reads a single case, which has no count before it.
func (f *Format) ReadOne(text string, opts Options) (*pb.Case, error) {
	r := newReader(text)
	if f.Numbered {
		r.rest, r.number = "1\n"+r.rest, -1
	}
	var cases []*pb.Case
	if err := f.ReadCases(r, opts.Explain, func(c *pb.Case) { cases = append(cases, c) }); err != nil {
		return nil, err
	}
	if len(cases) > 1 {
		return nil, input.Errorf(input.BadShape, textField, "found %d cases, expected one", len(cases))
	}
	if opts.Amend != nil {
		opts.Amend(cases[0])
	}
	return cases[0], nil
}

// Input writes cases as a clean contest input.
func (f *Format) Input(cases ...*pb.Case) string {
	var text strings.Builder
	if f.Numbered {
		text.WriteString(strconv.Itoa(len(cases)) + "\n")
	}
	for _, c := range cases {
		text.WriteString(f.WriteCase(c))
		text.WriteByte('\n')
	}
	return text.String()
}

// AppendLine appends the output line of the case at index, if it has one.
func (f *Format) AppendLine(out []byte, index int, answer string) []byte {
	if answer == "" {
		return out
	}
	if f.Numbered {
		out = strconv.AppendInt(append(out, "Case #"...), int64(index+1), 10)
		out = append(out, ": "...)
	}
	return append(append(out, answer...), '\n')
}

// Output writes results as a contest output, and reports whether all are proven.
func (f *Format) Output(results []*pb.CaseResult) (output string, proven bool) {
	var out []byte
	proven = true
	for i, result := range results {
		answer := f.Answer(result)
		out = f.AppendLine(out, i, answer.Text)
		proven = proven && answer.Doubt == ""
	}
	return string(out), proven
}

// Exactly returns a proven answer that is a number.
func Exactly(value int32) Answer { return Answer{Text: strconv.Itoa(int(value))} }
