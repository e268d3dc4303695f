package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/search"
)

// A long text goes to the service in parts, small enough that their memory is
// used again while it is still in the cache.
const (
	partLength  = 2000
	partsAtOnce = 3
)

func (a *app) solveCommand() *cobra.Command {
	var flags caseFlags
	var asJSON bool
	var one string
	cmd := &cobra.Command{
		Use:   "solve NAME [FILE | CASE]",
		Short: "Turn contest input into contest output",
		Long: `Turn contest input, from FILE or standard input, into contest output.
One case can be given in place of FILE, or after --case, with no count before it.

A search that runs out of time, or is stopped with Ctrl-C, prints the best answer
that it has and exits with status 3.`,
		Example: `  puzzle solve darts '1S2D*3T' --explain
  puzzle solve pancakes --case --+-
  puzzle solve walls map.txt --max-breaks none --time-limit 30s`,
		Args:              takes(1, 2),
		ValidArgsFunction: completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := lookup(args[0])
			if err != nil {
				return err
			}
			if _, err := a.connect(); err != nil {
				return err
			}
			tuneCollector(p)
			scan := func(emit func(*pb.Case)) error { return scanArgument(p, pathAt(args, 1), flags.options(p), emit) }
			if cmd.Flags().Changed("case") {
				c, err := readCase(p, one, flags.options(p))
				if len(args) > 1 {
					return usageError(cmd, errors.New("found both a file and --case, expected one"))
				} else if err != nil {
					return fmt.Errorf("--case: %w", err)
				}
				scan = func(emit func(*pb.Case)) error { emit(c); return nil }
			}
			return a.solveText(cmd.Context(), p, scan, flags, asJSON)
		},
	}
	flags.add(cmd.Flags())
	cmd.Flags().StringVar(&one, "case", "", "solve this one `case`, in which \\n may stand for a line end")
	cmd.Flags().BoolVar(&flags.explain, "explain", false, "show the working under each answer")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the typed method's reply as JSON, one case a line")
	return cmd
}

// tuneCollector fits the garbage collector to a short process, unless the user has.
// Many small cases keep little alive, and by default would be collected after every
// few thousand; a search should instead stay near its budget.
func tuneCollector(p *puzzle.Puzzle) {
	switch {
	case os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "":
	case !p.Service.Searches:
		debug.SetGCPercent(800)
		debug.SetMemoryLimit(8 * maxFile)
	default:
		debug.SetMemoryLimit(search.DefaultMemory * 7 / 4)
	}
}

// solveText solves each part of a text while the next is being read. It prints
// nothing until all of the text has proved good.
func (a *app) solveText(ctx context.Context, p *puzzle.Puzzle, scan func(emit func(*pb.Case)) error, flags caseFlags, asJSON bool) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	parts, ctx := errgroup.WithContext(ctx)
	parts.SetLimit(partsAtOnce)
	var solved []*part
	var pending []*pb.Case
	send := func() {
		next, cases := &part{first: len(solved) * partLength}, pending
		solved, pending = append(solved, next), nil
		parts.Go(func() error {
			results, err := a.solve(ctx, p, next.first, cases, flags)
			if err != nil {
				return err
			}
			return next.print(ctx, a.service, p, cases, results, form{asJSON, flags.explain})
		})
	}
	if err := scan(func(c *pb.Case) {
		if len(pending) == partLength {
			send()
		}
		pending = append(pending, c)
	}); err != nil {
		abandon()
		_ = parts.Wait() // the fault in the text is the one to report
		return err
	}
	send()
	if err := parts.Wait(); err != nil {
		return err
	}
	return a.conclude(solved)
}

// solve answers every case, or fails. first is the index of cases[0] in its text.
func (a *app) solve(ctx context.Context, p *puzzle.Puzzle, first int, cases []*pb.Case, flags caseFlags) ([]*pb.CaseResult, error) {
	if p.Service.Searches && len(cases) == 1 {
		result, err := a.followSearch(ctx, p, cases[0], flags.limit(p))
		return []*pb.CaseResult{result}, err
	}
	reply, err := a.service.SolveBatch(ctx, &pb.SolveBatchRequest{Cases: cases, TimeLimit: flags.limit(p)})
	if err != nil {
		return nil, err
	}
	for i, result := range reply.GetResults() {
		if failure := result.GetError(); failure != nil {
			failure.Message = fmt.Sprintf("case %d: %s", first+i+1, failure.GetMessage())
			return nil, client.CaseError(result)
		}
	}
	return reply.GetResults(), nil
}
