package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// maxFile keeps a wrong file, or an endless pipe, from filling the memory.
const maxFile = 256 << 20

// stdinPath names standard input where a file is asked for.
const stdinPath = "-"

// pathAt returns argument i, or standard input if there is none.
func pathAt(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return stdinPath
}

func displayName(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return path
}

// endOfInput names the keys that end what is typed on a system's terminal.
func endOfInput(system string) string {
	if system == "windows" {
		return "Ctrl-Z and Enter"
	}
	return "Ctrl-D"
}

// readUpTo returns the first bytes of a file.
func readUpTo(path string, most int64) ([]byte, error) {
	file := os.Stdin
	if path != stdinPath {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	} else if isTerminal(file) {
		say("reading standard input; end it with %s", endOfInput(runtime.GOOS))
	}
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		data.Grow(int(min(info.Size(), most)) + bytes.MinRead)
	}
	_, err := data.ReadFrom(io.LimitReader(file, most))
	return data.Bytes(), err
}

// readAll returns a whole file, unless it is past the most that is read.
func readAll(path string) ([]byte, error) {
	data, err := readUpTo(path, maxFile+1)
	if len(data) > maxFile {
		return nil, fmt.Errorf("%s: found more than %d MiB, which is the most read", displayName(path), maxFile>>20)
	}
	return data, err
}

// scanInput emits the cases of a contest input, and tells the user of anything skipped.
func scanInput(p *puzzle.Puzzle, path string, opts contest.Options, emit func(*pb.Case)) error {
	data, err := readAll(path)
	if err != nil {
		return err
	}
	var notes []string
	text, err := contest.Decode(data)
	if err == nil {
		notes, err = p.Scan(text, opts, emit)
	}
	for _, note := range notes {
		say("%s: %s", displayName(path), note)
	}
	if err != nil {
		return fmt.Errorf("%s: %w%s", displayName(path), err, suggestCase(p, text))
	}
	return nil
}

func readInput(p *puzzle.Puzzle, path string, opts contest.Options) (cases []*pb.Case, err error) {
	err = scanInput(p, path, opts, func(c *pb.Case) { cases = append(cases, c) })
	return cases, err
}

// lookup words its error for a command line, where no field is called puzzle.
func lookup(name string) (*puzzle.Puzzle, error) {
	p, err := catalog.Named(name)
	if bad, ok := errors.AsType[*input.Error](err); ok {
		return nil, errors.New("no such puzzle: " + bad.Cause)
	}
	return p, err
}

// completeName completes a puzzle's name, and then files.
func completeName(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var names []cobra.Completion
	for _, p := range catalog.Puzzles {
		names = append(names, cobra.CompletionWithDesc(p.Name, p.Posing.Title))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
