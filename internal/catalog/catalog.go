// Package catalog is the one list of puzzles. The server registers them, and
// batches, the judge and the commands find them, by this list alone.
package catalog

import (
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/darts"
	"github.com/puzzled/puzzled/internal/puzzle/pancakes"
	"github.com/puzzled/puzzled/internal/puzzle/pinball"
	"github.com/puzzled/puzzled/internal/puzzle/sheep"
	"github.com/puzzled/puzzled/internal/puzzle/walls"
)

// Puzzles lists every puzzle, in the order in which ListPuzzles gives them.
var Puzzles = []*puzzle.Puzzle{
	&darts.Puzzle,
	&sheep.Puzzle,
	&pancakes.Puzzle,
	&walls.Puzzle,
	&pinball.Puzzle,
}

// Named returns the puzzle with that name.
func Named(name string) (*puzzle.Puzzle, error) {
	for _, p := range Puzzles {
		if p.Name == name {
			return p, nil
		}
	}
	var names []string
	for _, p := range Puzzles {
		names = append(names, p.Name)
	}
	return nil, input.Errorf(input.Unknown, "puzzle", "found %s, expected one of %s", input.Quote(name), strings.Join(names, ", "))
}

// Owner returns the puzzle to which a case of a batch belongs.
func Owner(c *pb.Case) (*puzzle.Puzzle, error) {
	for _, p := range Puzzles {
		if p.Service.Owns(c) {
			return p, nil
		}
	}
	return nil, input.Errorf(input.Missing, "puzzle", "found an empty case, expected the request of one puzzle")
}
