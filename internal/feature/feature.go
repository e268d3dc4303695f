// Package feature describes a case by plain facts, from which stress learns when a program fails.
package feature

import "fmt"

// Feature is one plain fact of a case.
type Feature struct {
	// Says words it. For a number it has a %s where "more than 3" goes.
	Says string
	// Denies words the opposite of a fact that is true or false, and is empty for a number.
	Denies string
	// Value is the number, or 1 for true and 0 for false.
	Value int
	// Whole marks a fact that is a whole explanation or none. Beside others, or denied, it
	// would only stand in for some plainer one.
	Whole bool
}

// List describes a case.
type List []Feature

// Number adds a number, worded as "the game lasts %s ticks".
func (f *List) Number(says string, value int) { *f = append(*f, Feature{Says: says, Value: value}) }

// Either adds a fact that is true or false.
func (f *List) Either(says, denies string, holds bool) {
	feature := Feature{Says: says, Denies: denies}
	if holds {
		feature.Value = 1
	}
	*f = append(*f, feature)
}

// Is adds the fact that the subject is so.
func (f *List) Is(subject, so string, holds bool) {
	f.Either(subject+" is "+so, subject+" is not "+so, holds)
}

// HangsOn adds the fact that the answer would differ under a change, such as "the last
// row were left out".
func (f *List) HangsOn(change string, differs bool) {
	f.Either("the answer would differ if "+change, "the answer would be the same if "+change, differs)
	(*f)[len(*f)-1].Whole = true
}

// Some adds a fact that is worded with a %s for "a" or "no", as "%s ball escapes".
func (f *List) Some(says string, holds bool) {
	f.Either(fmt.Sprintf(says, "a"), fmt.Sprintf(says, "no"), holds)
}
