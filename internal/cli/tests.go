package cli

import (
	"fmt"
	"math"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
)

func (a *app) testsCommand() *cobra.Command {
	var asJSON bool
	req := &pb.GetTestsRequest{}
	cmd := &cobra.Command{
		Use:               "tests NAME",
		Short:             "List a puzzle's tests, and what each is there to catch",
		Long:              "List a puzzle's tests, and what each is there to catch. --json adds their inputs and\nanswers, and 'puzzle pack' writes them as files.",
		Args:              takes(1, 1),
		ValidArgsFunction: completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			service, err := a.connectFor(args[0])
			if err != nil {
				return err
			}
			req.Puzzle = args[0]
			reply, err := service.GetTests(cmd.Context(), req)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(a.out, reply)
			}
			table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
			for _, test := range reply.GetTests() {
				fmt.Fprintf(table, "%s\t%s\n", input.Escape(test.GetName()), input.Escape(test.GetPurpose()))
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the reply as JSON")
	addSecretSeed(cmd, &req.Seed)
	return cmd
}

// addSecretSeed adds a seed that stays unset unless it is given, since 0 is a seed too.
func addSecretSeed(cmd *cobra.Command, seed **uint64) {
	cmd.Flags().Func("seed", "a secret `number` that gives secret tests of your own (default the public ones)", func(text string) error {
		value, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return fmt.Errorf("expected a number from 0 to %d", uint64(math.MaxUint64))
		}
		*seed = &value
		return nil
	})
}
