// Package pancakes is Code Jam's Revenge of the Pancakes: its service, its contest text
// and its working.
package pancakes

import (
	"fmt"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pancakes/solver"
)

const name = "pancakes"

// Puzzle is the catalog's entry.
var Puzzle = puzzle.Puzzle{
	Name: name,
	Format: contest.Format{
		MaxCases: contest.MaxCases, Numbered: true,
		ReadCases: read, WriteCase: write, Answer: answer,
	},
	Generator: contest.Generator{MaxSize: solver.MaxStack, ContestSize: solver.ContestMaxStack, Edges: edges, Styles: styles},
	Service: puzzle.Service{
		Method:   pb.PancakesService_FlipPancakes_FullMethodName,
		Owns:     func(c *pb.Case) bool { _, ok := c.GetPuzzle().(*pb.Case_Pancakes); return ok },
		Register: register, Task: caseTask,
	},
	Posing: puzzle.Posing{
		Title: "Revenge of the Pancakes", Origin: "Code Jam 2016 qualification B",
		ContestLimits: fmt.Sprintf("%d pancakes", solver.ContestMaxStack), ServiceLimits: fmt.Sprintf("%d pancakes", solver.MaxStack),
		Example: "2\n--+-+\n+-+--\n",
		Limits:  limits, Statement: statement, SecretTests: secretTests, Vary: vary, Programs: programs,
	},
	Diagnosis: puzzle.Diagnosis{
		Working: workingIn(nil), Mistakes: mistakes, Describe: describe, Shrink: shrink, Near: near,
	},
}
