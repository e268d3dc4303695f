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
