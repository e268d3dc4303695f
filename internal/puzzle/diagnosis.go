package puzzle

import (
	"cmp"
	"fmt"
	"iter"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/feature"
)

// Diagnosis is what it takes to explain a right answer, and to find why a program gives
// a wrong one.
type Diagnosis struct {
	Working Working
	// Abridge, if set, keeps the rows of a long working that matter to someone who gave
	// that answer, which is empty if they gave none.
	Abridge func(rows []string, given string) []string
	// Mistakes are the known wrong ways to solve it. A cause may be listed more than
	// once, for each way in which it is commonly made.
	Mistakes []Mistake
	// Describe, if set, returns the same features of every case in the same order, the
	// plainest first. It returns none for a case that is too large.
	Describe func(*pb.Case) feature.List
	// Simple, if set, is the kind of case in which a bug shows most plainly.
	Simple *Subset
	// Shrink yields valid cases that are smaller than the given one, boldest first.
	Shrink func(*pb.Case) iter.Seq[*pb.Case]
	// Near, if set, returns the valid cases that are one step from the given one, those
	// of its own size first. No step takes a case past the contest's limits.
	Near func(*pb.Case) []*pb.Case
	// Disputed, if set, reports whether the contest may have no such case. No program
	// is blamed for one.
	Disputed func(*pb.Case) bool
}

// Subset is a simpler kind of case, of which more can be said. `puzzle stress` keeps to
// these where the failure is one of them, and no clean condition holds of all cases.
type Subset struct {
	// Name is what they are called, as "boards with no wildcards".
	Name string
	// Into returns one of them that is like the given case.
	Into func(*pb.Case) *pb.Case
	// Describe is as a Puzzle's, and returns no features for any other case.
	Describe func(*pb.Case) feature.List
}

// Working draws how a case was solved, in ASCII, since many terminals give arrows and box
// lines two columns.
type Working func(*pb.Case, *pb.CaseResult) (string, error)

// Phrases gives, for each format in English, the same in another language. Nil is English.
type Phrases map[string]string

// Say is Sprintf in the language of the phrases.
func (p Phrases) Say(english string, args ...any) string {
	return fmt.Sprintf(cmp.Or(p[english], english), args...)
}
