// Enginebench measures the walls and pinball engines. It makes its cases from seeds,
// solves each with the puzzle program as a whole process, and prints Markdown tables.
// From the top of the repository:
//
//	go run ./internal/dev/enginebench [flags] [-- PEER ARGUMENT...]
//
// A peer is any other program, which then takes turns with puzzle on the same cases.
// docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"time"
)

const usage = `usage: go run ./internal/dev/enginebench [flags] [-- PEER ARGUMENT...]

In the peer's arguments, {seconds} is the time limit and {input} is the case as contest
text, or as bare rows if it has solid cells or diagonal steps.
{stp} is a walls case as a Steiner tree problem in the STP format; a peer that
takes it runs on walls only, and reports the cost of a tree.

`

// bench is one run's settings.
type bench struct {
	puzzle string // the program
	only   *regexp.Regexp
	limit  time.Duration
	peer   peer
	stderr io.Writer
	dir    string // for the files of the case at hand
}

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	b, err := parse(args, stderr)
	if err != nil {
		return err
	}
	tables := pick(b.only)
	if len(tables) == 0 {
		return fmt.Errorf("no family matches %q", b.only)
	}
	if b.dir, err = os.MkdirTemp("", "enginebench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.puzzle == "" {
		b.puzzle = filepath.Join(b.dir, "puzzle.exe") // Windows needs the suffix, and no other system minds it
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", b.puzzle, "./client/cmd/puzzle").CombinedOutput(); err != nil {
			return fmt.Errorf("building puzzle: %w\n%s", err, out)
		}
	}
	for _, t := range tables {
		fmt.Fprint(stdout, t.header(b.limit, b.peer.nameFor(t.puzzle)))
		for _, f := range t.families {
			ours, theirs, err := b.measure(ctx, t, f)
			if err != nil {
				return fmt.Errorf("%s %s: %w", t.puzzle.name, f.options, err)
			}
			fmt.Fprint(stdout, row(f, ours, theirs, b.peer.nameFor(t.puzzle)))
		}
		fmt.Fprintln(stdout)
	}
	return nil
}

func parse(args []string, stderr io.Writer) (*bench, error) {
	b := &bench{
		stderr: stderr,
		only:   regexp.MustCompile(""),
		peer:   peer{answer: regexp.MustCompile(`Primal Bound\s*:\s*(\S+)`), bound: regexp.MustCompile(`Dual Bound\s*:\s*(\S+)`)},
	}
	flags := flag.NewFlagSet("enginebench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprint(stderr, usage)
		flags.PrintDefaults()
	}
	flags.StringVar(&b.puzzle, "puzzle", "", "the puzzle `program` to measure (default: built from this repository)")
	flags.TextVar(b.only, "only", b.only, "a `regexp` that picks families by a name such as \"walls hard --style knight --size 21\"")
	flags.DurationVar(&b.limit, "limit", 10*time.Second, "the time limit of each case")
	flags.StringVar(&b.peer.name, "peer-name", "peer", "the peer's `name` in the tables")
	flags.TextVar(b.peer.answer, "peer-answer", b.peer.answer, "a `regexp` whose group is the answer in the peer's output")
	flags.TextVar(b.peer.bound, "peer-bound", b.peer.bound, "a `regexp` whose group is the bound in the peer's output")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	b.peer.command = flags.Args()
	if b.limit <= 0 {
		return nil, errors.New("-limit must be more than 0")
	}
	if b.peer.answer.NumSubexp() != 1 || b.peer.bound.NumSubexp() != 1 {
		return nil, errors.New("-peer-answer and -peer-bound must each have one group")
	}
	return b, nil
}
