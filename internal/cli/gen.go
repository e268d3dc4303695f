package cli

import (
	"errors"
	"math/rand/v2"
	"strconv"

	"github.com/spf13/cobra"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
)

// freshSeeds keeps a chosen seed short enough to type again.
const freshSeeds = 1_000_000

func (a *app) genCommand() *cobra.Command {
	req := &pb.GenerateInputRequest{}
	cmd := &cobra.Command{
		Use:   "gen NAME",
		Short: "Make a valid contest input",
		Long: `Make a valid contest input that leans on the edge cases. The same seed and
options give the same input on every platform and in every release.`,
		Example: `  puzzle gen pinball --seed 7
  puzzle gen walls --seed 1 --style cave --size 128`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			service, err := a.connectFor(args[0])
			if err != nil {
				return err
			}
			chosen := !cmd.Flags().Changed("seed")
			if req.Puzzle = args[0]; chosen {
				req.Seed = rand.Uint64N(freshSeeds)
			}
			reply, err := service.GenerateInput(cmd.Context(), req)
			if err == nil && chosen {
				say("used --seed %d", req.GetSeed())
			}
			for _, note := range reply.GetNotes() {
				say("%s", note)
			}
			a.printf("%s", reply.GetText())
			return err
		},
	}
	cmd.Flags().Uint64Var(&req.Seed, "seed", 0, "the `number` that decides the input (default a fresh one)")
	addShapeFlags(cmd, req)
	return cmd
}

// addShapeFlags adds the options of GenerateInput, which stay unset unless given.
func addShapeFlags(cmd *cobra.Command, req *pb.GenerateInputRequest) {
	flags := cmd.Flags()
	flags.StringVar(&req.Style, "style", "", "the `kind` of input: contest, edge, or another that 'puzzle list --json' gives")
	for _, count := range []struct {
		name, help string
		field      **int32
	}{
		{"cases", "`N` cases of darts, sheep or pancakes", &req.Cases},
		{"size", "`N` digits, pancakes or rows", &req.Size},
		{"cols", "`N` columns of walls, where they differ from the rows", &req.Cols},
		{"wildcards", "`N` wildcards of pinball", &req.Wildcards},
	} {
		flags.Func(count.name, count.help, func(text string) error {
			n, err := strconv.ParseInt(text, 10, 32)
			if err != nil {
				return errors.New("expected a whole number")
			}
			*count.field = new(int32(n))
			return nil
		})
	}
	flags.Func("density", "the `share`, from 0 to 1, of pancakes that are down or cells that are walls or mirrors", func(text string) error {
		share, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return errors.New("expected a number from 0 to 1")
		}
		req.Density = &share
		return nil
	})
	// Registering fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("style", func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		p, err := catalog.Named(pathAt(args, 0))
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return p.Generator.StyleNames(), cobra.ShellCompDirectiveNoFileComp
	})
}
