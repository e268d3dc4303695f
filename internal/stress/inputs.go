package stress

import (
	"context"
	"errors"
	"iter"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
)

const (
	// extremeEvery is how often a random input is an extreme one.
	extremeEvery = 3
	// mostDisputed is how many inputs in a row are passed over before the options are blamed.
	mostDisputed = 200
)

// inputs is how far a hunt has got through its generated inputs.
type inputs struct {
	next int
	// extremes is nil until the service has said whether it has that style. A release
	// from before it has not.
	extremes *bool
	// err is what ended them, if anything has.
	err error
}

// generated yields the inputs that the hunt has not yet taken.
func (h *Hunt) generated(ctx context.Context) iter.Seq[[]*pb.Case] {
	return func(yield func([]*pb.Case) bool) {
		for skipped := 0; h.inputs.err == nil; {
			cases, err := h.generate(ctx, h.inputs.next)
			h.inputs.next++
			switch {
			case err != nil:
				h.inputs.err = err
			case !h.disputed(cases):
				skipped = 0
				if !yield(cases) {
					return
				}
			case skipped == mostDisputed:
				h.inputs.err = errors.New("these options give only cases that the contest may not have, and no program is blamed for those")
			default:
				skipped++
			}
		}
	}
}

func (h *Hunt) generate(ctx context.Context, index int) ([]*pb.Case, error) {
	req, edges := proto.CloneOf(h.Inputs), len(h.Puzzle.Generator.Edges)
	switch {
	case h.shaped():
		req.Seed += uint64(index)
	case index < edges:
		req.Style, req.Seed = contest.EdgeStyle, uint64(index)
	default:
		turn := uint64(index - edges)
		if turn%extremeEvery == extremeEvery-1 && h.hasExtremes(ctx) {
			req.Style, req.Seed = contest.ExtremeStyle, req.GetSeed()+turn/extremeEvery
		} else {
			req.Seed += turn - turn/extremeEvery
		}
	}
	reply, err := h.Service.GenerateInput(ctx, req)
	if err != nil {
		return nil, err
	}
	opts, _ := h.Puzzle.Settings.Options(h.Judging) // each flag has checked its own value
	doc, err := h.Puzzle.Read(reply.GetText(), opts)
	return doc.Cases, err
}

// shaped reports whether the user has asked for a style or a shape.
func (h *Hunt) shaped() bool {
	return !proto.Equal(h.Inputs, &pb.GenerateInputRequest{Puzzle: h.Puzzle.Name, Seed: h.Inputs.GetSeed()})
}

func (h *Hunt) hasExtremes(ctx context.Context) bool {
	if h.inputs.extremes == nil {
		list, _ := h.Service.ListPuzzles(ctx, &pb.ListPuzzlesRequest{}) // the next call meets the same failure
		h.inputs.extremes = new(slices.ContainsFunc(list.GetPuzzles(), func(p *pb.Puzzle) bool {
			return p.GetName() == h.Puzzle.Name && slices.Contains(p.GetStyles(), contest.ExtremeStyle)
		}))
	}
	return *h.inputs.extremes
}

func (h *Hunt) disputed(cases []*pb.Case) bool {
	return h.Puzzle.Diagnosis.Disputed != nil && slices.ContainsFunc(cases, h.Puzzle.Diagnosis.Disputed)
}

// first yields the first items of a sequence, and asks it for no more. The count is 1 or more.
func first[T any](count int, items iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		left := count
		for item := range items {
			if left--; !yield(item) || left == 0 {
				return
			}
		}
	}
}
