package cli

import (
	"cmp"
	"context"
	"iter"

	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// followSearch shows a search's progress, and returns its last answer, which after
// Ctrl-C is the best so far.
func (a *app) followSearch(ctx context.Context, p *puzzle.Puzzle, c *pb.Case, limit *durationpb.Duration) (*pb.CaseResult, error) {
	return followStream(ctx, p, func(ctx context.Context) iter.Seq2[*pb.CaseResult, error] { return follow(ctx, a.service, c, limit) })
}

func followStream(ctx context.Context, p *puzzle.Puzzle, stream func(context.Context) iter.Seq2[*pb.CaseResult, error]) (*pb.CaseResult, error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	latest, err := func() (latest *pb.CaseResult, err error) {
		status := newStatusLine("starting")
		defer status.clear()
		for result, err := range stream(ctx) {
			if err != nil {
				return latest, err
			}
			latest = result
			status.set("%s; Ctrl-C keeps the best so far", cmp.Or(p.Answer(result).Doubt, "proven"))
		}
		return latest, nil
	}()
	switch {
	case err == nil || ctx.Err() == nil:
		return latest, err
	case latest == nil:
		say("stopped before the first answer")
		return nil, exitUnproven
	}
	return latest, nil
}

// sayWhatHelps tells why a search stopped before a proof, unless the user stopped it.
func (a *app) sayWhatHelps(stop pb.StopReason) {
	remote := a.addr != ""
	switch {
	case stop == pb.StopReason_STOP_REASON_TIME_LIMIT && remote:
		say("its time ran out; a longer --time-limit may help, up to the server's --max-time-limit")
	case stop == pb.StopReason_STOP_REASON_TIME_LIMIT:
		say("its time ran out; a longer --time-limit may help")
	case stop == pb.StopReason_STOP_REASON_MEMORY_LIMIT && remote:
		say("it ran out of memory, so more time will not help; run it with no --addr, or raise the server's --search-memory and --pool-memory")
	case stop == pb.StopReason_STOP_REASON_MEMORY_LIMIT:
		say("it ran out of memory, so more time will not help; a server with --search-memory and --pool-memory over %d GiB may", embeddedMemory>>30)
	case stop == pb.StopReason_STOP_REASON_MADE_ROOM:
		say("the server cut it short to make room for another caller; try again later")
	case stop == pb.StopReason_STOP_REASON_DRAINING:
		say("the server was shutting down; try again")
	}
}
