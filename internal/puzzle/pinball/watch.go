package pinball

import (
	"cmp"
	"context"
	"crypto/sha256"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/share"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
	"github.com/puzzled/puzzled/internal/task"
)

const defaultSharedInterval = 200 * time.Millisecond

func (s service) SharePinball(ctx context.Context, req *pb.SharePinballRequest) (*pb.SharePinballResponse, error) {
	board, err := parseBoard(req.GetBoard())
	if err != nil {
		return nil, err
	}
	schedule := share.Schedule{Start: req.GetStartTime().AsTime(), Interval: defaultSharedInterval, Loop: req.GetLoop()}
	if req.GetTickInterval() != nil {
		schedule.Interval = req.GetTickInterval().AsDuration()
	}
	if err := share.Check(board.Size(), schedule); err != nil {
		return nil, err
	}
	chosen, err := share.Setting(board, req.GetPlayedRows())
	if err != nil {
		return nil, err
	}
	return task.Run(ctx, s.runner, task.Then(pinballSearch(board, req.GetTimeLimit(), nil), func(result solver.Result) *pb.SharePinballResponse {
		if req.GetStartTime() == nil {
			schedule.Start = time.Now() // after the search, which the game would otherwise have missed
		}
		game := share.Game{Given: board, Played: cmp.Or(chosen, result.Board), UpperBound: result.UpperBound, Schedule: schedule}
		header, summary := bookends(game.Given, game.Played, result)
		return &pb.SharePinballResponse{
			Token: game.Token(), Status: header.Status, Escaped: summary.Escaped, UpperBound: header.UpperBound, StopReason: header.StopReason,
		}
	}))
}

// WatchPinball takes no place in the pool. A token bounds its board, so joining
// costs a few milliseconds at most, and a crowd must be able to join at once.
func (s service) WatchPinball(req *pb.WatchPinballRequest, stream grpc.ServerStreamingServer[pb.WatchPinballResponse]) error {
	shared, err := share.Parse(req.GetToken())
	if err != nil {
		return err
	}
	release, err := s.holdGame(stream.Context(), shared.Played)
	if err != nil {
		return err
	}
	defer release()

	// Anyone can edit a token, so its bound is only a claim. With no time at all, the solver is
	// exact at contest size, and past that gives a bound that is sure.
	noTime, stop := context.WithCancel(stream.Context())
	stop()
	known, err := solver.Solve(noTime, shared.Given, solver.Options{})
	if err != nil {
		return err
	}
	header, summary := bookends(shared.Given, shared.Played, solver.Result{UpperBound: known.UpperBound})
	if claim := shared.UpperBound; !known.Status.Proven() && claim < known.UpperBound && claim >= max(known.Escaped, int(summary.GetEscaped())) {
		header.ClaimedBound = new(int32(claim))
	}
	w := watcher{s, stream, shared, sha256.Sum256([]byte(req.GetToken())), int(header.GetLastTick())}
	header.TickInterval = durationpb.New(shared.Interval)
	header.StartTime = timestamppb.New(shared.Start)
	header.Loop = &shared.Loop
	if shared.Loop {
		header.RoundDuration = durationpb.New(shared.Round(w.lastTick))
	}
	now := time.Now() // also decides the first round, so that a client can tell which it is
	began, _ := shared.At(now, w.lastTick)
	header.ServerTime, header.Round = timestamppb.New(now), shared.Number(began, w.lastTick)
	if err := stream.Send(&pb.WatchPinballResponse{Event: &pb.WatchPinballResponse_Header{Header: header}}); err != nil {
		return err
	}
	if req.GetWholeGame() {
		return w.sendWhole(summary)
	}
	for joining := true; ; now, joining = time.Now(), false {
		began, err := w.followRound(now, joining)
		if err != nil {
			return err
		}
		ended := &pb.GameSummary{Escaped: summary.Escaped, Destroyed: summary.Destroyed, Fates: summary.Fates, Round: shared.Number(began, w.lastTick)}
		if err := stream.Send(&pb.WatchPinballResponse{Event: &pb.WatchPinballResponse_Summary{Summary: ended}}); err != nil || !shared.Loop {
			return err
		}
		if err := task.SleepUntil(stream.Context(), began.Add(shared.Round(w.lastTick))); err != nil {
			return err
		}
	}
}

// recentFrames is how many frames of shared games are kept. One is wanted only
// until the next tick, so this is about how many games can have a crowd at once.
const recentFrames = 128

type frameKey struct {
	game  [sha256.Size]byte
	round int64
	tick  int
}

// watcher follows the clock on its own, so it can hold no other watcher up.
type watcher struct {
	service
	stream   grpc.ServerStreamingServer[pb.WatchPinballResponse]
	shared   share.Game
	digest   [sha256.Size]byte // of the token
	lastTick int
}

// frame returns a tick's message, which the first of a crowd builds for the rest.
func (w watcher) frame(game *solver.Game, round int64, tick int) *pb.WatchPinballResponse {
	key := frameKey{w.digest, round, tick}
	m, ok := w.frames.Get(key)
	if !ok {
		game.Seek(tick)
		m = &pb.WatchPinballResponse{Event: &pb.WatchPinballResponse_Frame{Frame: frameMessage(game.Frame())}}
		m.GetFrame().Round = round
		w.frames.Add(key, m)
	}
	return m
}

// sendWhole sends a round at its reader's pace.
func (w watcher) sendWhole(summary *pb.GameSummary) error {
	game := solver.NewGame(w.shared.Played)
	for tick := range w.lastTick + 1 {
		game.Seek(tick)
		if err := w.stream.Send(&pb.WatchPinballResponse{Event: &pb.WatchPinballResponse_Frame{Frame: frameMessage(game.Frame())}}); err != nil {
			return err
		}
		w.framesSent.Inc()
	}
	return w.stream.Send(&pb.WatchPinballResponse{Event: &pb.WatchPinballResponse_Summary{Summary: summary}})
}

// followRound sends the present tick of the present round until that round is
// over, and returns when it began.
func (w watcher) followRound(now time.Time, joining bool) (began time.Time, err error) {
	began, next := w.shared.At(now, w.lastTick)
	if next < 0 || !joining {
		next = 0
	}
	game, round := solver.NewGame(w.shared.Played), w.shared.Number(began, w.lastTick)
	for next <= w.lastTick {
		if err := task.SleepUntil(w.stream.Context(), began.Add(time.Duration(next)*w.shared.Interval)); err != nil {
			return began, err
		}
		// A clock that was set back never shows a tick twice.
		tick := max(next, int(min(time.Since(began)/w.shared.Interval, time.Duration(w.lastTick+1))))
		w.framesSkipped.Add(float64(tick - next))
		if tick > w.lastTick {
			break
		}
		if err := w.stream.Send(w.frame(game, round, tick)); err != nil {
			return began, err
		}
		w.framesSent.Inc()
		next = tick + 1
	}
	return began, nil
}
