// Package cli is the commands of puzzle. Every answer that they print came over
// gRPC, from the server that --addr names or from one inside this process.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"google.golang.org/grpc/codes"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/version"
)

// exitStatus is an error that has been reported already, and only sets the status.
type exitStatus int

const (
	exitWrong    exitStatus = 1
	exitUsage    exitStatus = 2
	exitUnproven exitStatus = 3
	exitService  exitStatus = 4
)

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// app is what the commands share.
type app struct {
	connection
	out *bufio.Writer
}

// Main runs a command line, and returns its exit status.
func Main(args []string) int {
	a := &app{out: bufio.NewWriterSize(os.Stdout, 64<<10)}
	root := a.rootCommand(args)
	root.SetArgs(respellCase(respellForTestlib(args)))
	cmd, err := root.ExecuteC()
	a.close()
	if err := a.out.Flush(); err != nil {
		say("cannot write the output: %v", err)
		return int(trouble(cmd, args, exitService))
	}
	if status, reported := errors.AsType[exitStatus](err); reported || err == nil {
		return int(status)
	}
	failure, fromService := errors.AsType[*client.Error](err)
	switch {
	case !fromService:
		say("%v", err)
	case failure.Code == codes.InvalidArgument:
		say("%s", failure.Message)
	case failure.Code == codes.ResourceExhausted && strings.Contains(failure.Message, "larger than max"):
		say("the input is more than this server takes in one request; with no --addr there is no such limit")
	case failure.Reason == pb.ErrorReason_ERROR_REASON_OUT_OF_TIME:
		say("%s", failure.Message)
		return int(exitUnproven)
	default:
		say("%s", a.describe(failure))
		return int(trouble(cmd, args, exitService))
	}
	return int(trouble(cmd, args, exitUsage))
}

func (a *app) rootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "puzzle",
		Short: "Solve, explain and check five contest puzzles",
		Long: `Solve, explain and check five contest puzzles, through the puzzled service.
With no --addr, the service runs inside this process.

Exit status: 0 done; 1 a wrong answer was found; 2 bad input or usage; 3 a search
stopped short of a proof; 4 the service failed or could not be reached.`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	a.addFlags(root.PersistentFlags())
	root.AddCommand(a.listCommand(), a.showCommand(), a.solveCommand(), a.digCommand(), a.watchCommand(), a.shareCommand(),
		a.genCommand(), a.testsCommand(), a.validateCommand(), a.packCommand(),
		a.checkCommand(), a.stressCommand(), a.rpcCommand(slices.Contains(args, "rpc")))
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics mends cobra's help and completion, which answer a name that they do
// not know with a page of help and status 0.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				// A command with none below it takes what follows as its arguments.
				if topic, rest, err := root.Find(args); len(rest) > 0 && (err != nil || topic.HasSubCommands()) {
					return usageError(root, fmt.Errorf("no help on %q, which is not a command", rest[0]))
				}
				return nil
			}
		case "completion":
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				if len(args) > 0 {
					return usageError(cmd, fmt.Errorf("found %q, expected one of bash, fish, powershell, zsh", args[0]))
				}
				return cmd.Help()
			}
		}
	}
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s; see '%s --help'", err, cmd.UseLine(), cmd.CommandPath())
}

// takes checks the number of a command's arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, errors.New("too few arguments"))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", args[most]))
		}
		return nil
	}
}

// say writes a line for the user, which is never part of a result.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "puzzle:", input.Escape(fmt.Sprintf(format, args...)))
}

func isTerminal(f *os.File) bool {
	return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// interruptible returns a context that Ctrl-C ends. A command takes one only once
// its input is read, so that until then Ctrl-C ends the process as usual.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
