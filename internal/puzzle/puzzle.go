// Package puzzle says what a puzzle must provide. Each folder below it fills in one
// Puzzle, and package catalog lists them. All else that serves, judges or shows a
// puzzle goes by that list, and knows no puzzle by name.
package puzzle

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
)

// Puzzle is all that the rest of the program knows of one puzzle, in parts by who reads them.
type Puzzle struct {
	// Name is what callers and commands call it, such as "darts".
	Name string
	// Format reads, writes and judges its contest text, and Settings go beside such a text.
	contest.Format
	Settings Settings
	// Generator makes inputs from seeds.
	Generator contest.Generator
	// Service is for the server.
	Service Service
	// Posing is for a site or a judge that sets the puzzle.
	Posing Posing
	// Diagnosis is for whoever explains an answer, or a wrong program.
	Diagnosis Diagnosis
}

// Plan checks a request for one of its inputs.
func (p *Puzzle) Plan(req *pb.GenerateInputRequest) (contest.Plan, error) {
	return p.Generator.Plan(&p.Format, req)
}

// Validate says whether a text could be one of its contest's tests.
func (p *Puzzle) Validate(text string) *pb.ValidateInputResponse {
	return p.Format.Validate(text, p.Posing.Limits)
}
