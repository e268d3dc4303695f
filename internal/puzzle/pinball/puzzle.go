// Package pinball is Codetree's Complex Pinball Game: its service with its streams and
// shared games, its contest text and its working.
package pinball

import (
	"fmt"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
)

const name = "pinball"

// Puzzle is the catalog's entry.
var Puzzle = puzzle.Puzzle{
	Name: name,
	Format: contest.Format{
		MaxCases: 1, Grid: true,
		ReadCases: read, WriteCase: write, Answer: answer, Possible: possible,
	},
	Generator: contest.Generator{MaxSize: solver.MaxSize, ContestSize: solver.ContestMaxSize, Edges: edges, Styles: styles},
	Service: puzzle.Service{
		Method:   pb.PinballService_SolvePinball_FullMethodName,
		Owns:     func(c *pb.Case) bool { _, ok := c.GetPuzzle().(*pb.Case_Pinball); return ok },
		Register: register, Task: caseTask, Searches: true,
		Watch: pb.PinballService_WatchPinball_FullMethodName,
	},
	Posing: puzzle.Posing{
		Title: "Complex Pinball Game", Origin: "Codetree",
		ContestLimits: fmt.Sprintf("%d x %[1]d, %d wildcards", solver.ContestMaxSize, solver.ContestMaxWildcards),
		ServiceLimits: fmt.Sprintf("%d x %[1]d, any wildcards", solver.MaxSize),
		Example:       example,
		Limits:        limits, Statement: statement, SecretTests: secretTests, Vary: vary, Programs: programs,
	},
	Diagnosis: puzzle.Diagnosis{
		Working: workingIn(nil), Abridge: abridge, Mistakes: mistakes, Describe: describe, Shrink: shrink, Near: near, Simple: &fixedBoards,
	},
}

const example = `8
0 0 0 2 0 0 0 0
0 3 0 0 0 0 1 0
0 0 0 0 3 0 0 0
1 0 0 2 0 0 0 2
0 0 1 0 0 3 0 0
0 0 0 0 0 0 0 0
0 2 0 0 1 0 3 0
0 0 0 0 0 2 0 0
0 1 0 1 1 0 1 0 1 0 0 1 0 0 1 0 0 0 1 1 0 1 0 1 0 1 0 1 0 1 1 0
`
