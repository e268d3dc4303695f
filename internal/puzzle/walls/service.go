package walls

import (
	"context"
	"slices"
	"sync"

	"google.golang.org/grpc"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
	"github.com/puzzled/puzzled/internal/search"
	"github.com/puzzled/puzzled/internal/task"
)

type service struct {
	pb.UnimplementedWallsServiceServer
	runner *task.Runner
}

func register(server grpc.ServiceRegistrar, host puzzle.Host) {
	pb.RegisterWallsServiceServer(server, service{runner: host.Runner})
}

func caseTask(c *pb.Case) task.Task[*pb.CaseResult] {
	return task.Then(wallsTask(c.GetWalls(), false), caseResult)
}

func caseResult(reply *pb.ConnectRegionsResponse) *pb.CaseResult {
	return &pb.CaseResult{Result: &pb.CaseResult_Walls{Walls: reply}}
}

func (s service) ConnectRegions(ctx context.Context, req *pb.ConnectRegionsRequest) (*pb.ConnectRegionsResponse, error) {
	return task.Run(ctx, s.runner, wallsTask(req, false))
}

func (s service) SearchWalls(req *pb.SearchWallsRequest, stream grpc.ServerStreamingServer[pb.SearchWallsResponse]) error {
	feeding, reply := wallsSearch(&pb.ConnectRegionsRequest{
		Rows: req.GetRows(), MaxBreaks: req.MaxBreaks, TimeLimit: req.GetTimeLimit(), Explain: req.GetExplain(), Diagonal: req.GetDiagonal(),
	}, req.GetCountRegions())
	return task.Stream(stream.Context(), s.runner, feeding, func(result solver.Result, final bool) *pb.SearchWallsResponse {
		r := reply(result)
		return &pb.SearchWallsResponse{
			Status: r.Status, BreakCount: r.BreakCount, LowerBound: r.LowerBound, Breaks: r.Breaks,
			RegionCount: r.RegionCount, Regions: r.Regions, StopReason: r.StopReason, Final: final,
		}
	}, stream.Send)
}

func wallsTask(req *pb.ConnectRegionsRequest, countRegions bool) task.Task[*pb.ConnectRegionsResponse] {
	feeding, reply := wallsSearch(req, countRegions)
	return task.Then(feeding(nil), reply)
}

// feeding makes a search that offers its progress to a feed, which may be nil.
type feeding = func(*search.Feed[solver.Result]) task.Task[solver.Result]

// wallsSearch returns a request's search, and how its results become replies.
func wallsSearch(req *pb.ConnectRegionsRequest, countRegions bool) (feeding, func(solver.Result) *pb.ConnectRegionsResponse) {
	grid, err := parseGrid(req)
	if err == nil {
		err = checkCap(req.MaxBreaks)
	}
	if err != nil {
		return func(*search.Feed[solver.Result]) task.Task[solver.Result] { return task.Task[solver.Result]{Err: err} }, nil
	}
	maxBreaks := solver.NoCap
	if req.MaxBreaks != nil {
		maxBreaks = int(req.GetMaxBreaks())
	}
	rows, cols := grid.Size()
	var size task.Search
	if !grid.ContestSize() {
		size = task.Search{Cells: rows * cols, Memory: grid.Memory()}
	}
	makeTask := func(feed *search.Feed[solver.Result]) task.Task[solver.Result] {
		return task.Task[solver.Result]{
			Puzzle: name, Search: size, TimeLimit: req.GetTimeLimit(),
			LeastReply: sync.OnceValue(func() int { return leastReply(req, grid) }),
			Solve: func(ctx context.Context, budget search.Budget) (solver.Result, search.Status, error) {
				result, err := solver.Solve(ctx, grid, solver.Options{MaxBreaks: maxBreaks, Budget: budget, Feed: feed})
				return result, result.Status, err
			},
		}
	}
	regionCount := sync.OnceValue(func() int { _, count := grid.Regions(); return count })
	return makeTask, func(result solver.Result) *pb.ConnectRegionsResponse {
		reply := wallsReply(result)
		if countRegions {
			reply.RegionCount = puzzle.Number(regionCount())
		}
		if req.GetExplain() {
			ids, count := grid.Regions()
			reply.RegionCount = puzzle.Number(count)
			for row := range slices.Chunk(ids, cols) {
				reply.Regions = append(reply.Regions, &pb.RegionRow{Ids: row})
			}
		}
		return reply
	}
}

// leastReply counts a byte for each cell's region, and the breaks that are sure to be listed.
func leastReply(req *pb.ConnectRegionsRequest, grid *solver.Grid) (size int) {
	const leastBreak = 6 // a tag and a length, and a tag and a byte for each of row and col
	if rows, cols := grid.Size(); req.GetExplain() {
		size = rows * cols
	}
	if req.MaxBreaks == nil && !grid.ContestSize() {
		size += grid.LeastBreaks() * leastBreak
	}
	return size
}

func parseGrid(req *pb.ConnectRegionsRequest) (*solver.Grid, error) {
	if req.GetDiagonal() {
		return solver.ParseGridWith(req.GetRows(), solver.SidesAndCorners)
	}
	return solver.ParseGrid(req.GetRows())
}

func wallsReply(result solver.Result) *pb.ConnectRegionsResponse {
	reply := &pb.ConnectRegionsResponse{Status: puzzle.Status(result.Status), LowerBound: puzzle.Number(result.LowerBound), StopReason: puzzle.StopReason(result.Stop)}
	if result.Status == search.Optimal || result.Status == search.Feasible {
		reply.BreakCount = puzzle.Number(len(result.Breaks))
	}
	reply.Breaks = puzzle.Messages(result.Breaks, func(m *pb.Position, at *solver.Position) { m.Row, m.Col = &at.Row, &at.Col })
	return reply
}
