package cli

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/cli/kattis"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
)

// testlibResult is one of the ways in which a testlib checker ends.
type testlibResult struct {
	status         exitStatus
	label, outcome string // on standard error, and in an XML report
}

var (
	testlibOK           = testlibResult{0, "ok", "accepted"}
	testlibWrong        = testlibResult{1, "wrong answer", "wrong-answer"}
	testlibPresentation = testlibResult{2, "wrong output format", "presentation-error"}
	testlibFail         = testlibResult{3, "FAIL", "fail"}
)

// A Kattis judge takes any other status as a fault of its own.
const (
	kattisAccepted exitStatus = 42
	kattisWrong    exitStatus = 43
)

// trouble returns the status for a failure that is no verdict. To testlib, the
// usual 2 and 4 would blame the contestant.
func trouble(cmd *cobra.Command, args []string, usual exitStatus) exitStatus {
	if cmd.Name() == "check" && slices.Contains(args, "--testlib") {
		return testlibFail.status
	}
	return usual
}

// respellForTestlib turns testlib's -appes into a flag that pflag can read.
func respellForTestlib(args []string) []string {
	at := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, "-appes") })
	if at >= 0 && slices.Contains(args, "--testlib") {
		return slices.Replace(slices.Clone(args), at, at+1, "--appes")
	}
	return args
}

// checkForTestlib takes NAME INPUT OUTPUT ANSWER [REPORT].
func (a *app) checkForTestlib(ctx context.Context, args []string, f checkFlags) error {
	f.settings.VerdictOnly = true
	verdict, _, err := a.check(ctx, args[0], args[1], args[2], f.caseFlags)
	result, message := testlibPresentation, verdict.GetMessage()
	switch {
	case errors.Is(err, errNoOutput):
		message = err.Error()
	case err != nil:
		result, message = testlibFail, err.Error()
	case verdict.GetVerdict() == pb.Verdict_VERDICT_UNDECIDED:
		result = testlibFail
	case verdict.GetVerdict() == pb.Verdict_VERDICT_ACCEPTED:
		result = testlibOK
	case verdict.GetVerdict() == pb.Verdict_VERDICT_WRONG_ANSWER:
		result = testlibWrong
	}
	message = input.Escape(message)
	fmt.Fprintln(os.Stderr, result.label, message)
	if len(args) > 4 {
		if f.appes {
			message = fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?><result outcome="%s">%s</result>`, result.outcome, html.EscapeString(message))
		}
		if err := os.WriteFile(args[4], []byte(message+"\n"), 0o666); err != nil {
			return err
		}
	}
	return result.status
}

// checkForKattis takes NAME INPUT ANSWER FEEDBACK_DIR [FLAGS...], and the output on standard input.
func (a *app) checkForKattis(ctx context.Context, args []string, f checkFlags) error {
	feedback := func(file, message string) error {
		return os.WriteFile(filepath.Join(args[3], file), []byte(input.Escape(message)+"\n"), 0o666)
	}
	status, message, err := a.judgeAsKattis(ctx, args[0], args[1], args[4:], f.caseFlags)
	if err != nil {
		return errors.Join(err, feedback("judgeerror.txt", err.Error()))
	}
	// The message gives the right answer away, so only the judges get it.
	if err := feedback("judgemessage.txt", message); err != nil {
		return err
	}
	return status
}

// judgeAsKattis has the service solve the input, and holds the output to that answer as the
// default validator would. CheckOutput cannot: it takes text and not bytes, and has no tolerances.
func (a *app) judgeAsKattis(ctx context.Context, name, inputPath string, validatorFlags []string, flags caseFlags) (exitStatus, string, error) {
	if flags.settings.GetExact() {
		validatorFlags = append(validatorFlags, "case_sensitive", "space_change_sensitive")
	}
	rules, err := kattis.Parse(validatorFlags)
	if err != nil {
		return 0, "", err
	}
	p, err := lookup(name)
	if err != nil {
		return 0, "", err
	}
	if inputPath == stdinPath {
		return 0, "", errors.New("the input and the output cannot both be standard input")
	}
	cases, err := readInput(p, inputPath, flags.options(p))
	if err != nil {
		return 0, "", err
	}
	if _, err := a.connect(); err != nil {
		return 0, "", err
	}
	results, err := a.solve(ctx, p, 0, cases, flags)
	if err != nil {
		return 0, "", err
	}
	answer, proven := p.Output(results)
	most := len(answer) + outputSlack
	data, err := readUpTo(stdinPath, int64(most))
	if err != nil {
		return 0, "", fmt.Errorf("%w: %w", errNoOutput, err)
	}
	// Our own check words a fault better, and knows the bounds of an answer that is not proven.
	own := p.Check(cases, results, string(data), contest.Strictness{Case: rules.CaseSensitive})
	switch difference := rules.Difference(string(data), answer); {
	case len(data) == most:
		return kattisWrong, "the output is megabytes longer than the answer", nil
	case !proven && (rules.Tolerant || own.GetVerdict() == pb.Verdict_VERDICT_UNDECIDED):
		return exitUnproven, "the search stopped before the right answer was proven", nil
	case proven && difference == "":
		return kattisAccepted, "accepted: " + input.Count(len(cases), "case"), nil
	case rules.Tolerant || own.GetVerdict() == pb.Verdict_VERDICT_ACCEPTED:
		return kattisWrong, difference, nil
	}
	return kattisWrong, own.GetMessage(), nil
}
