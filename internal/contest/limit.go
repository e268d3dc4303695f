package contest

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
)

// Limit is a quantity that the contest bounds.
type Limit struct {
	// Name is for programs, and never changes.
	Name string
	// Description is a noun phrase, such as "the number of cases".
	Description string
	Min, Max    int
	// Of measures the quantity in a case. It is nil for a limit that is no case's own, or
	// that the reader already enforces. It gives math.MaxInt for a value that no int holds.
	Of func(*pb.Case) int
}

// CasesLimit returns the limit on the cases in one input, which is the first of a puzzle's.
func CasesLimit(most int) Limit {
	return Limit{Name: "cases", Description: "the number of cases in an input", Min: 1, Max: most}
}

// Validate says whether a text could be a contest's test. The exact form is what Input
// writes, so a text is read as leniently as any, written again, and compared.
func (f *Format) Validate(text string, limits []Limit) *pb.ValidateInputResponse {
	doc, err := f.Read(text, Options{})
	if err == nil {
		err = f.checkForm(text, f.Input(doc.Cases...))
	}
	var limit string
	if err == nil {
		limit, err = f.checkLimits(doc.Cases, limits)
	}
	if fault, ok := errors.AsType[*input.Error](err); ok {
		return &pb.ValidateInputResponse{
			Valid: new(false), Message: fault.Error(), Line: new(int32(fault.Line)), Column: new(int32(fault.Column)), Limit: limit,
		}
	}
	return &pb.ValidateInputResponse{Valid: new(true), Message: "valid: " + input.Count(len(doc.Cases), "case")}
}

func (f *Format) checkForm(text, exact string) error {
	if size, _, _ := strings.Cut(exact, "\n"); f.Grid && strings.Contains(size, " ") {
		return faultAfter("", "found a grid of %s, expected a square", strings.Replace(size, " ", " x ", 1))
	}
	if text == exact {
		return nil
	}
	at := 0
	for at < min(len(text), len(exact)) && text[at] == exact[at] {
		at++
	}
	return faultAfter(text[:at], "found %s, expected %s", describeStart(text[at:]), describeStart(exact[at:]))
}

// describeStart names what a text starts with.
func describeStart(text string) string {
	switch r, _ := utf8.DecodeRuneInString(text); {
	case text == "":
		return "the end of the text"
	case r == '\n':
		return "a line feed"
	case r == '\r':
		return "a carriage return"
	case r == '\t':
		return "a tab"
	case strings.HasPrefix(text, byteOrderMark):
		return "a byte order mark"
	default:
		return input.Char(r)
	}
}

// checkLimits takes the cases of a text in the exact form, and names the limit that is passed.
func (f *Format) checkLimits(cases []*pb.Case, limits []Limit) (limit string, err error) {
	line := Line{Number: 1}
	if count := limits[0]; len(cases) > count.Max {
		if !f.Numbered {
			line.Number = count.Max + 1
		}
		return count.Name, line.Errorf(0, input.TooLarge, "found %d cases, expected at most %d", len(cases), count.Max)
	}
	for _, c := range cases {
		if f.Numbered {
			line.Number++
		}
		for _, l := range limits {
			if l.Of != nil && (l.Of(c) < l.Min || l.Of(c) > l.Max) {
				return l.Name, line.Errorf(0, input.OutOfRange, "%s", l.passed(l.Of(c)))
			}
		}
	}
	return "", nil
}

func (l Limit) passed(value int) string {
	found := strconv.Itoa(value)
	if value == math.MaxInt {
		found = "far too large"
	}
	return fmt.Sprintf("%s is %s, expected %d to %d", l.Description, found, l.Min, l.Max)
}
