package walls

import (
	"context"
	"strings"
	"time"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/maps"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
	"github.com/puzzled/puzzled/internal/task"
)

func (s service) DigMap(ctx context.Context, req *pb.DigMapRequest) (*pb.DigMapResponse, error) {
	allowed, err := s.runner.Allowed(req.GetTimeLimit())
	if err != nil {
		return nil, err
	}
	ends := time.Now().Add(allowed)
	m, err := readMap(req.GetText(), LegendOf(req))
	if err != nil {
		return nil, err
	}
	grid := &pb.ConnectRegionsRequest{
		Rows: m.Rows, Diagonal: req.GetDiagonal(), MaxBreaks: req.MaxBreaks, TimeLimit: task.Left(time.Until(ends)),
	}
	found, err := task.Run(ctx, s.runner, wallsTask(grid, true))
	if err != nil {
		return nil, input.Rename(err, strings.NewReplacer("rows", "text").Replace)
	}
	reply := DugMap(m, found, req.GetExplain())
	if reply.SizeVT() > task.MaxReply {
		reply.Breaks, reply.LeftOut = nil, []string{"breaks"}
		reply.Notes = append(reply.Notes, "left out the list of dug cells, which would not fit the reply; the text has them all")
	}
	return reply, nil
}

func (service) EditMap(_ context.Context, req *pb.EditMapRequest) (*pb.EditMapResponse, error) {
	m, err := readMap(req.GetText(), LegendOf(req))
	if err != nil {
		return nil, err
	}
	reply := &pb.EditMapResponse{}
	if len(req.GetDig())+len(req.GetFill()) > 0 {
		reply.Text, err = m.Edit(Positions(req.GetDig()), Positions(req.GetFill()))
		// A change can alter other cells too, as when it leaves a wall on a kept border.
		if err == nil && req.GetExplain() {
			m, err = readMap(reply.GetText(), LegendOf(req))
		}
		if err != nil {
			return nil, err
		}
	}
	if reply.Notes = m.Notes; req.GetExplain() {
		reply.Rows = m.Rows
	}
	return reply, nil
}

func readMap(text string, legend maps.Legend) (*maps.Map, error) {
	if len(text) > task.MaxReply {
		return nil, task.ErrReplyTooLarge // which holds the text again
	}
	return maps.Read(text, legend)
}

// MapRequest is a request that holds a map's legend.
type MapRequest interface {
	GetWall() string
	GetOpen() string
	GetSolid() string
	GetFloor() string
	GetKeepBorder() bool
}

// LegendOf returns the legend that a request gives.
func LegendOf(req MapRequest) maps.Legend {
	return maps.Legend{Wall: req.GetWall(), Open: req.GetOpen(), Solid: req.GetSolid(), Floor: req.GetFloor(), KeepBorder: req.GetKeepBorder()}
}

// DugMap returns DigMap's reply, from the answer for the map's rows. The command line
// gets that answer from SearchWalls, so that it can show progress and has no limit on a
// map's bytes.
func DugMap(m *maps.Map, found *pb.ConnectRegionsResponse, explain bool) *pb.DigMapResponse {
	reply := &pb.DigMapResponse{
		Status: found.GetStatus(), BreakCount: found.BreakCount, LowerBound: found.LowerBound,
		RegionCount: found.RegionCount, Breaks: found.GetBreaks(), Notes: m.Notes, StopReason: found.GetStopReason(),
	}
	if found.BreakCount != nil {
		reply.Text = m.Dig(Positions(found.GetBreaks()))
	}
	if explain {
		reply.Rows = m.Rows
	}
	return reply
}

// Positions returns breaks as the maps package takes them.
func Positions(breaks []*pb.Position) []solver.Position {
	positions := make([]solver.Position, len(breaks))
	for i, at := range breaks {
		positions[i] = solver.Position{Row: at.GetRow(), Col: at.GetCol()}
	}
	return positions
}
