package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
)

// outputSlack is how much longer than its input an output is read. No right
// output comes near it, so a flood is judged by its start.
const outputSlack = 6 << 20

type checkFlags struct {
	caseFlags
	asJSON, testlib, kattis, appes bool
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check NAME INPUT OUTPUT",
		Short: "Judge an output",
		Long: `Judge OUTPUT against INPUT; either may be - for standard input. A wrong output
gets a list of its wrong cases, the first of them with both answers and the
working, any likely cause, and exit status 1. Words are compared, so blanks, line
ends and letter case do not matter without --exact.

As a judge's checker it takes that judge's arguments and exit statuses. It solves
the input itself, so it does not read ANSWER.

  puzzle check --testlib NAME INPUT OUTPUT ANSWER [REPORT [-appes]]
  puzzle check --kattis NAME INPUT ANSWER FEEDBACK_DIR [FLAGS...] < OUTPUT`,
		Example:           `  ./mine < in.txt | puzzle check sheep in.txt -`,
		ValidArgsFunction: completeName,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.testlib:
				return takes(4, 5)(cmd, args)
			case f.kattis:
				return takes(4, math.MaxInt)(cmd, args)
			}
			return takes(3, 3)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.testlib:
				return a.checkForTestlib(cmd.Context(), args, f)
			case f.kattis:
				return a.checkForKattis(cmd.Context(), args, f)
			}
			return a.checkForUser(cmd.Context(), args, f)
		},
	}
	flags := cmd.Flags()
	f.add(flags)
	f.addExact(flags)
	flags.BoolVar(&f.asJSON, "json", false, "print the verdict as JSON")
	flags.BoolVar(&f.testlib, "testlib", false, "act as a testlib checker")
	flags.BoolVar(&f.kattis, "kattis", false, "act as a Kattis output validator")
	flags.BoolVar(&f.appes, "appes", false, "with --testlib, write the report as XML")
	flags.String("testset", "", "with --testlib, the test set's `name`, which changes nothing")
	flags.String("group", "", "with --testlib, the test group's `name`, which changes nothing")
	cmd.MarkFlagsMutuallyExclusive("json", "testlib", "kattis")
	return cmd
}

// errNoOutput marks a failure to read the output, as opposed to the input.
var errNoOutput = errors.New("cannot read the output")

// check returns the verdict on an output, and the case at fault if there is one.
func (a *app) check(ctx context.Context, name, inputPath, outputPath string, flags caseFlags) (*pb.CheckOutputResponse, *pb.Case, error) {
	p, err := lookup(name)
	if err != nil {
		return nil, nil, err
	}
	if inputPath == stdinPath && outputPath == stdinPath {
		return nil, nil, errors.New("the input and the output cannot both be standard input")
	}
	cases, err := readInput(p, inputPath, flags.options(p))
	if err != nil {
		return nil, nil, err
	}
	req := flags.judging(p)
	req.Input = p.Input(cases...)
	most := len(req.GetInput()) + outputSlack
	data, err := readUpTo(outputPath, int64(most))
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errNoOutput, err)
	}
	req.Output, _ = contest.Decode(data) // unreadable bytes are for the verdict to name
	if len(data) == most {
		req.Output += "\n(megabytes more)" // so that what was not read is never accepted
	}
	service, err := a.connect()
	if err != nil {
		return nil, nil, err
	}
	verdict, err := service.CheckOutput(ctx, req)
	if number := int(verdict.GetCaseNumber()); number > 0 && number <= len(cases) {
		return verdict, cases[number-1], nil
	}
	return verdict, nil, err
}

func (a *app) checkForUser(ctx context.Context, args []string, f checkFlags) error {
	verdict, faulty, err := a.check(ctx, args[0], args[1], args[2], f.caseFlags)
	if err != nil {
		return err
	}
	if f.asJSON {
		err = printJSON(a.out, verdict)
	} else {
		err = a.printVerdict(ctx, args[0], verdict, faulty)
	}
	switch {
	case err != nil || verdict.GetVerdict() == pb.Verdict_VERDICT_ACCEPTED:
		return err
	case verdict.GetVerdict() == pb.Verdict_VERDICT_UNDECIDED:
		_ = a.out.Flush() // so that the verdict comes first; Main reports a failure
		a.sayWhatHelps(verdict.GetStopReason())
		return exitUnproven
	}
	return exitWrong
}

func (a *app) printVerdict(ctx context.Context, name string, verdict *pb.CheckOutputResponse, faulty *pb.Case) error {
	a.printf("%s\n", input.Escape(verdict.GetMessage()))
	if wrong := verdict.GetWrongCases(); len(wrong) > 0 && verdict.GetCaseCount() > 1 {
		a.printf("wrong in %d of %d cases: %s\n", len(wrong), verdict.GetCaseCount(), listNumbers(wrong))
	}
	if faulty == nil || verdict.GetVerdict() == pb.Verdict_VERDICT_UNDECIDED {
		return nil
	}
	p, _ := lookup(name) // the verdict is on this puzzle
	working, err := verdict.GetWorkingText(), error(nil)
	if working == "" { // it is too long for the server to draw
		working, err = drawWorking(ctx, a.service, p, faulty, verdict.GetWorking())
	}
	if isTerminal(os.Stdout) { // where a long one would push the verdict out of sight
		working = abridge(p, working, verdict.GetGiven()[strings.LastIndexByte(verdict.GetGiven(), ' ')+1:])
	}
	a.printSection("input", verdict.GetCaseInput())
	a.printSection("expected", verdict.GetExpected())
	a.printSection("given", verdict.GetGiven())
	a.printSection("working", working)
	if cause := verdict.GetLikelyCause(); cause != "" {
		a.printSection("likely cause", cause)
	} else if slices.Contains(verdict.GetLeftOut(), "likely_cause") {
		a.printSection("likely cause", "Not looked for in full. Try a smaller input that fails.")
	} else if verdict.GetVerdict() == pb.Verdict_VERDICT_WRONG_ANSWER {
		a.printSection("to find the cause", "This output does not tell it. To try many inputs, and look for the line at fault:\npuzzle stress "+name+" FILE")
	}
	return err
}

// listNumbers writes rising numbers as "2, 5-9, 12", and stops after a line or two.
func listNumbers(numbers []int32) string {
	const most = 30
	var parts []string
	for i := 0; i < len(numbers); i++ {
		if len(parts) == most {
			return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), len(numbers)-i)
		}
		first := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		if i > first+1 {
			parts = append(parts, fmt.Sprintf("%d-%d", numbers[first], numbers[i]))
		} else {
			i, parts = first, append(parts, fmt.Sprint(numbers[first]))
		}
	}
	return strings.Join(parts, ", ")
}

// printSection prints a text under a heading, escaped, since it may be anyone's.
func (a *app) printSection(heading, text string) {
	if strings.TrimSpace(text) == "" {
		text = "(nothing)"
	}
	a.printf("\n%s:\n%s", heading, indent(input.Escape(text)))
}
