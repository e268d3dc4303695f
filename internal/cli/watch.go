package cli

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/cli/player"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle/pinball"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/draw"
)

// animatedInterval is the pace on a terminal unless another is given.
const animatedInterval = 200 * time.Millisecond

// gameMessage is a message of SimulatePinball or of WatchPinball.
type gameMessage interface {
	proto.Message
	GetHeader() *pb.GameHeader
	GetFrame() *pb.Frame
	GetSummary() *pb.GameSummary
}

type watchFlags struct {
	shared          string
	fromTick        uint32
	interval, limit duration
	asJSON          bool
}

func (a *app) watchCommand() *cobra.Command {
	var f watchFlags
	cmd := &cobra.Command{
		Use:   "watch [FILE]",
		Short: "Play a pinball game",
		Long: `Play the pinball board in FILE or standard input, or follow a shared game.
On a terminal it is animated; in a pipe, each frame is printed in turn.`,
		Example: `  puzzle gen pinball --size 10 | puzzle watch
  puzzle watch --shared 'http://127.0.0.1:50080/#t=TOKEN'`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("shared") {
				return a.watchBoard(cmd.Context(), pathAt(args, 0), f)
			}
			if len(args) > 0 {
				return usageError(cmd, errors.New("give a FILE or --shared, not both"))
			}
			return a.watchShared(cmd.Context(), f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.shared, "shared", "", "follow the shared game of this `token` or link")
	flags.Uint32Var(&f.fromTick, "from-tick", 0, "the `tick` to start from")
	flags.Var(&f.interval, "tick-interval", "the time between ticks (default 200ms on a terminal, none in a pipe)")
	addTimeLimit(flags, &f.limit)
	flags.BoolVar(&f.asJSON, "json", false, "print each message as JSON, one a line")
	for _, own := range []string{"from-tick", "tick-interval", "time-limit"} {
		cmd.MarkFlagsMutuallyExclusive("shared", own)
	}
	return cmd
}

func (f watchFlags) animated() bool { return !f.asJSON && isTerminal(os.Stdout) }

// readBoard reads a pinball input, and connects.
func (a *app) readBoard(path string) (*pb.Board, error) {
	cases, err := readInput(&pinball.Puzzle, path, contest.Options{})
	if err != nil {
		return nil, err
	}
	_, err = a.connect()
	return cases[0].GetPinball().GetBoard(), err
}

func (a *app) watchBoard(ctx context.Context, path string, f watchFlags) error {
	board, err := a.readBoard(path)
	if err != nil {
		return err
	}
	fromTick := int32(min(f.fromTick, 1<<31-1))
	if !f.animated() {
		req := &pb.SimulatePinballRequest{Board: board, FromTick: fromTick, TickInterval: f.interval.value, TimeLimit: f.limit.value}
		return printGame(a, a.service.SimulatePinball(ctx, req), f.asJSON)
	}
	// The player fetches frames as it needs them, so only the header is taken here.
	status := newStatusLine("setting the wildcards")
	header, err := headerOf(a.service.SimulatePinball(ctx, &pb.SimulatePinballRequest{Board: board, TimeLimit: f.limit.value}))
	status.clear()
	if err != nil {
		return err
	}
	return a.animate(ctx, player.Game{Header: header, FromTick: int(fromTick), Interval: cmp.Or(f.interval.value.AsDuration(), animatedInterval)})
}

func (a *app) watchShared(ctx context.Context, f watchFlags) error {
	service, err := a.connect()
	if err != nil {
		return err
	}
	token := strings.TrimSpace(f.shared)
	if _, fragment, isLink := strings.Cut(token, linkMark); isLink {
		token = fragment
	}
	req := &pb.WatchPinballRequest{Token: token}
	if !f.animated() {
		return printGame(a, service.WatchPinball(ctx, req), f.asJSON)
	}
	header, err := headerOf(service.WatchPinball(ctx, req))
	if err != nil {
		return err
	}
	return a.animate(ctx, player.Game{Header: header, Interval: header.GetTickInterval().AsDuration(), Token: token})
}

// headerOf takes a game's first message, and leaves the rest.
func headerOf[M gameMessage](stream iter.Seq2[M, error]) (*pb.GameHeader, error) {
	for m, err := range stream {
		return m.GetHeader(), err
	}
	return nil, nil // the SDK always yields something
}

func (a *app) animate(ctx context.Context, game player.Game) error {
	if err := player.Run(ctx, a.service, game); err != nil {
		return err
	}
	return a.checkProven(game.Header)
}

func printGame[M gameMessage](a *app, stream iter.Seq2[M, error], asJSON bool) error {
	var header *pb.GameHeader
	for m, err := range stream {
		if err != nil {
			return err
		}
		header = cmp.Or(header, m.GetHeader())
		switch {
		case asJSON:
			if err := printJSON(a.out, m); err != nil {
				return err
			}
		case m.GetHeader() != nil:
			a.printf("%s\n%s\n", draw.Title(header), draw.Legend)
		case m.GetFrame() != nil:
			a.printf("\n%s", draw.PlainFrame(header, m.GetFrame()))
		default:
			a.printf("\n%s\n", draw.Outcome(m.GetSummary()))
		}
		if err := a.out.Flush(); err != nil {
			return err
		}
	}
	return a.checkProven(header)
}

// setting is a reply that says how good the setting of a game's wildcards is.
type setting interface {
	GetStatus() pb.SearchStatus
	GetUpperBound() int32
	GetStopReason() pb.StopReason
}

func (a *app) checkProven(of setting) error {
	if of.GetStatus() == pb.SearchStatus_SEARCH_STATUS_OPTIMAL {
		return nil
	}
	say("the wildcards' setting is not proven the best: at most %d balls can escape", of.GetUpperBound())
	if header, ok := of.(*pb.GameHeader); ok && header.ClaimedBound != nil {
		say("the link claims at most %d, which watching does not check; 'puzzle solve' does", header.GetClaimedBound())
	}
	a.sayWhatHelps(of.GetStopReason())
	return exitUnproven
}
