package puzzle

import (
	"embed"
	"fmt"
	"strings"

	"github.com/puzzled/puzzled/internal/contest"
)

// Posing is a puzzle as it is set to those who must solve it.
type Posing struct {
	// Title and Origin credit the original problem.
	Title, Origin string
	// ContestLimits and ServiceLimits give the sizes in words.
	ContestLimits, ServiceLimits string
	// Limits are the contest's, starting with its CasesLimit.
	Limits []contest.Limit
	// Example is a small contest input.
	Example string
	// Function, if set, is the name of the function that the contest asks for in place of
	// a program. It takes a case's one line as a string, and returns the answer.
	Function  string
	Statement Statement
	// SecretTests holds the inputs of its test set that are no samples. Each comes after a
	// line of "name: purpose", and an empty line parts them. It is a stored format.
	SecretTests string
	// Vary returns the way in which one seeded set changes the cases of the secret tests.
	Vary     func(*contest.Random) Variation
	Programs Programs
}

// Statement is the text that poses a puzzle.
type Statement struct {
	// Files holds statement/LANGUAGE.md for each language. Each opens with its title, and
	// has a section of limits, whose lines a test holds to Limits.
	Files embed.FS
	// Samples are contest inputs. Their outputs and working come from solving them.
	Samples []string
	// Workings replaces the puzzle's Working in the languages for which it has other words.
	Workings map[string]Working
}

// Programs are what a problem package holds besides its statements and its tests. They are
// in Python, and stand alone.
type Programs struct {
	// Files holds programs/solve.py, which is right, and programs/validate.py, whose empty
	// LIMITS is filled in from the puzzle's.
	Files embed.FS
	// Slips make the wrong solutions.
	Slips []Slip
}

// Slip is one change that makes solve.py wrong.
type Slip struct {
	// Name names its file, and Does completes "This solution ...".
	Name, Does string
	// Wrong takes the place of Right.
	Right, Wrong string
}

// Test is one input of a puzzle's test set.
type Test struct {
	// Name is unique in the set and fit for a file. The samples sort in their order, and so do the rest.
	Name string
	// Purpose is a sentence that says what it is there to catch.
	Purpose string
	Input   string
	Sample  bool
}

// Tests returns the samples, and then the secret tests.
func (p *Posing) Tests() (tests []Test) {
	for i, input := range p.Statement.Samples {
		purpose := fmt.Sprintf("Catches a misreading of the statement, in which it is sample %d.", i+1)
		tests = append(tests, Test{fmt.Sprintf("sample-%d", i+1), purpose, input, true})
	}
	for i, block := range strings.Split(strings.TrimSpace(p.SecretTests), "\n\n") {
		heading, input, _ := strings.Cut(block, "\n")
		name, purpose, _ := strings.Cut(heading, ": ")
		tests = append(tests, Test{fmt.Sprintf("%03d-%s", i+1, name), purpose, input + "\n", false})
	}
	return tests
}
