// Package sheep is Code Jam's Counting Sheep: its service, its contest text and its working.
package sheep

import (
	"fmt"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/sheep/solver"
)

const name = "sheep"

// Puzzle is the catalog's entry.
var Puzzle = puzzle.Puzzle{
	Name: name,
	Format: contest.Format{
		MaxCases: contest.MaxCases, Numbered: true, Word: insomnia,
		ReadCases: read, WriteCase: write, Answer: answer,
	},
	Generator: contest.Generator{MaxSize: solver.MaxDigits, ContestSize: contestDigits, Edges: edges, Styles: styles},
	Service: puzzle.Service{
		Method:   pb.SheepService_CountSheep_FullMethodName,
		Owns:     func(c *pb.Case) bool { _, ok := c.GetPuzzle().(*pb.Case_Sheep); return ok },
		Register: register, Task: caseTask,
	},
	Posing: puzzle.Posing{
		Title: "Counting Sheep", Origin: "Code Jam 2016 qualification A",
		ContestLimits: fmt.Sprintf("N up to %d", solver.ContestMax), ServiceLimits: fmt.Sprintf("%d digits", solver.MaxDigits),
		Example: "3\n1692\n0\n125\n",
		Limits:  limits, Statement: statement, SecretTests: secretTests, Vary: vary, Programs: programs,
	},
	Diagnosis: puzzle.Diagnosis{
		Working: workingIn(nil), Abridge: abridge, Mistakes: mistakes, Describe: describe, Shrink: shrink, Near: near,
	},
}
