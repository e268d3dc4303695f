// Package darts is Kakao's Dart Game: its service, its contest text and its working.
package darts

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/darts/solver"
)

const name = "darts"

// Puzzle is the catalog's entry.
var Puzzle = puzzle.Puzzle{
	Name: name,
	Format: contest.Format{
		MaxCases:  contest.MaxCases,
		Letters:   "SDT" + "LIO", // the rings, and what passes for 1 and 0
		ReadCases: read, WriteCase: write, Answer: answer,
	},
	Generator: contest.Generator{MaxSize: solver.Throws, ContestSize: solver.Throws, Edges: edges, Styles: styles},
	Service: puzzle.Service{
		Method:   pb.DartsService_ScoreDarts_FullMethodName,
		Owns:     func(c *pb.Case) bool { _, ok := c.GetPuzzle().(*pb.Case_Darts); return ok },
		Register: register, Task: caseTask,
	},
	Posing: puzzle.Posing{
		Title: "Dart Game", Origin: "Kakao 2017 recruitment test",
		ContestLimits: "3 throws", ServiceLimits: "3 throws",
		Example: "1S2D*3T\n", Function: "solution",
		Limits: limits, Statement: statement, SecretTests: secretTests, Vary: vary, Programs: programs,
	},
	Diagnosis: puzzle.Diagnosis{
		Working: working, Mistakes: mistakes, Describe: describe, Shrink: shrink, Near: near,
	},
}
