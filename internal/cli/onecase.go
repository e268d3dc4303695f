package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// longestSuggested is the longest case that a message repeats as a command to try.
const longestSuggested = 200

// readCase reads a case from the command line, where \n may stand for a line end.
func readCase(p *puzzle.Puzzle, text string, opts contest.Options) (*pb.Case, error) {
	return p.ReadOne(strings.ReplaceAll(text, `\n`, "\n"), opts)
}

// scanArgument emits the cases of the file that an argument names or, if there is no such
// file, the case that the argument is.
func scanArgument(p *puzzle.Puzzle, arg string, opts contest.Options, emit func(*pb.Case)) error {
	_, statErr := os.Stat(arg)
	if arg == stdinPath || statErr == nil || errors.Is(statErr, fs.ErrPermission) {
		return scanInput(p, arg, opts, emit)
	}
	c, err := readCase(p, arg, opts)
	if err != nil {
		return fmt.Errorf("%w\nnor is it a case: %w", scanInput(p, arg, opts, emit), err)
	}
	emit(c)
	return nil
}

// suggestCase says what to do about a text that is one case with no count before it.
func suggestCase(p *puzzle.Puzzle, text string) string {
	if !p.Numbered || len(text) > longestSuggested {
		return ""
	}
	c, err := p.ReadOne(text, contest.Options{})
	if err != nil {
		return ""
	}
	return fmt.Sprintf("\nthe first line must count the cases; to solve just this one, run: puzzle solve %s --case %s", p.Name, program.Quote(p.WriteCase(c)))
}

// respellCase turns a case that looks like a flag, such as a stack that starts with -, into --case.
func respellCase(args []string) []string {
	solve := slices.Index(args, "solve")
	if solve < 0 {
		return args
	}
	args = slices.Clone(args)
	var p *puzzle.Puzzle
	for i := solve + 1; i < len(args) && args[i] != "--"; i++ {
		switch arg := args[i]; {
		case p == nil:
			p, _ = catalog.Named(arg) // nil until the name comes
		case len(arg) > 1 && arg[0] == '-' && !strings.ContainsFunc(arg, unicode.IsLetter) && args[i-1] != "--case":
			if _, err := readCase(p, arg, contest.Options{}); err == nil {
				args[i] = "--case=" + arg
			}
		}
	}
	return args
}
