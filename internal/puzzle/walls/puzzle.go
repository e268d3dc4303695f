// Package walls is Codetree's Want to Be One, in which the fewest walls are broken to
// join a grid: its service, its contest text and its working.
package walls

import (
	"fmt"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

const name = "walls"

// Puzzle is the catalog's entry.
var Puzzle = puzzle.Puzzle{
	Name: name,
	Format: contest.Format{
		MaxCases: 1, Grid: true,
		ReadCases: read, WriteCase: write, Answer: answer, Possible: possible,
	},
	Settings:  puzzle.Settings{Flags: []puzzle.Flag{capFlag}, Configure: configure},
	Generator: contest.Generator{MaxSize: solver.MaxSquare, ContestSize: solver.ContestMaxSide, Edges: edges, Styles: styles},
	Service: puzzle.Service{
		Method:   pb.WallsService_ConnectRegions_FullMethodName,
		Owns:     func(c *pb.Case) bool { _, ok := c.GetPuzzle().(*pb.Case_Walls); return ok },
		Register: register, Task: caseTask, Searches: true,
	},
	Posing: puzzle.Posing{
		Title: "Want to Be One", Origin: "Codetree",
		ContestLimits: fmt.Sprintf("%d x %[1]d, %d breaks", solver.ContestMaxSide, solver.ContestMaxBreaks),
		ServiceLimits: fmt.Sprintf("%d x %[1]d, any rectangle, no cap", solver.MaxSquare),
		Example:       "5\n..##.\n.####\n##.#.\n####.\n.##..\n",
		Limits:        limits, Statement: statement, SecretTests: secretTests, Vary: vary, Programs: programs,
	},
	Diagnosis: puzzle.Diagnosis{
		Working: workingIn(nil), Mistakes: mistakes, Describe: describe, Shrink: shrink, Near: near, Disputed: hasNoOpenCell,
	},
}
