package walls

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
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
	if len(req.GetText()) > task.MaxReply {
		return nil, task.ErrReplyTooLarge // which holds the text again
	}
	m, err := maps.Read(req.GetText(), MapOptions(req))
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
	reply, err := DugMap(m, found, req.GetExplain())
	if err != nil {
		return nil, err
	}
	if reply.SizeVT() > task.MaxReply {
		reply.Breaks, reply.LeftOut = nil, []string{"breaks"}
		reply.Notes = append(reply.Notes, "left out the list of dug cells, which would not fit the reply; the text has them all")
	}
	return reply, nil
}

func (service) EditMap(_ context.Context, req *pb.EditMapRequest) (*pb.EditMapResponse, error) {
	options := MapOptions(req)
	m, err := maps.Read(req.GetText(), options)
	if err != nil {
		return nil, err
	}
	reply := &pb.EditMapResponse{FilledCount: puzzle.Number(m.FilledCells), FilledRegionCount: puzzle.Number(m.FilledRegions)}
	named := len(req.GetDig()) + len(req.GetFill())
	if named+m.FilledCells > 0 {
		if reply.Text, err = m.Edit(Positions(req.GetDig()), Positions(req.GetFill())); err != nil {
			return nil, err
		}
	}
	// A change can alter other cells too, as when it leaves a wall on a kept border.
	if options.FillBelow = 0; named > 0 && req.GetExplain() {
		if m, err = maps.Read(reply.GetText(), options); err != nil {
			return nil, err
		}
	}
	if reply.Notes = m.Notes; req.GetExplain() {
		reply.Rows, reply.Parts = m.Rows, m.Parts()
	}
	if req.GetGzip() && reply.GetText() != "" {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // which is a level that it has
		_, err = io.WriteString(w, reply.GetText())
		err = errors.Join(err, w.Close())
		reply.Text, reply.GzipText = "", packed.Bytes()
	}
	return reply, err
}

// MapRequest is a request that says how its map is read.
type MapRequest interface {
	GetFileName() string
	GetFormat() string
	GetLayer() string
	GetLines() string
	GetMargin() string
	GetWall() string
	GetOpen() string
	GetSolid() string
	GetFloor() string
	GetKeepBorder() bool
	GetDiagonal() bool
	GetFillBelow() int32
}

// MapOptions returns how a request's map is read.
func MapOptions(req MapRequest) maps.Options {
	return maps.Options{
		Name: req.GetFileName(), Format: req.GetFormat(), Layer: req.GetLayer(), Lines: req.GetLines(), Margin: req.GetMargin(),
		Wall: req.GetWall(), Open: req.GetOpen(), Solid: req.GetSolid(), Floor: req.GetFloor(),
		KeepBorder: req.GetKeepBorder(), Diagonal: req.GetDiagonal(), FillBelow: int(req.GetFillBelow()),
	}
}

// DugMap returns DigMap's reply, from the answer for the map's rows. The command line
// gets that answer from SearchWalls, so that it can show progress and has no limit on a
// map's bytes.
func DugMap(m *maps.Map, found *pb.ConnectRegionsResponse, explain bool) (reply *pb.DigMapResponse, err error) {
	reply = &pb.DigMapResponse{
		Status: found.GetStatus(), BreakCount: found.BreakCount, LowerBound: found.LowerBound,
		RegionCount: found.RegionCount, Breaks: found.GetBreaks(), Notes: m.Notes, StopReason: found.GetStopReason(),
		FilledCount: puzzle.Number(m.FilledCells), FilledRegionCount: puzzle.Number(m.FilledRegions),
	}
	if explain {
		reply.Rows = m.Rows
	}
	if found.BreakCount != nil {
		reply.Text, err = m.Edit(Positions(found.GetBreaks()), nil)
	}
	return reply, err
}

// Positions returns breaks as the maps package takes them.
func Positions(breaks []*pb.Position) []solver.Position {
	positions := make([]solver.Position, len(breaks))
	for i, at := range breaks {
		positions[i] = solver.Position{Row: at.GetRow(), Col: at.GetCol()}
	}
	return positions
}
