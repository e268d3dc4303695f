package cli

import (
	"errors"
	"time"

	"github.com/spf13/pflag"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// duration is a flag that stays nil unless it is given, so that the default is
// the service's.
type duration struct{ value *durationpb.Duration }

func (d *duration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed < 0 {
		return errors.New("expected a duration such as 500ms or 10s")
	}
	d.value = durationpb.New(parsed)
	return nil
}

func (d *duration) String() string {
	if d.value == nil {
		return ""
	}
	return d.value.AsDuration().String()
}

func (*duration) Type() string { return "duration" }

func addTimeLimit(flags *pflag.FlagSet, limit *duration) {
	flags.Var(limit, "time-limit", "how long a search may take (default 10s)")
}

// caseFlags are the parts of a case that its text does not hold. A puzzle ignores
// those that are not for it.
type caseFlags struct {
	timeLimit duration
	// settings holds the puzzles' own flags, as the judge takes them.
	settings *pb.CheckOutputRequest
	// typed holds those flags as they were given.
	typed   []string
	explain bool
}

func (s *caseFlags) limit(p *puzzle.Puzzle) *durationpb.Duration {
	if !p.Service.Searches {
		return nil
	}
	return s.timeLimit.value
}

func (s *caseFlags) add(flags *pflag.FlagSet) {
	addTimeLimit(flags, &s.timeLimit)
	s.settings = &pb.CheckOutputRequest{}
	for _, p := range catalog.Puzzles {
		for _, flag := range p.Settings.Flags {
			flags.Func(flag.Name, flag.Help, func(value string) error {
				s.typed = append(s.typed, "--"+flag.Name+"="+value)
				return flag.Set(s.settings, value)
			})
		}
	}
}

// addExact is for the commands that judge. It comes after add.
func (s *caseFlags) addExact(flags *pflag.FlagSet) {
	flags.BoolVar(&s.settings.Exact, "exact", false, "want a line for each case, with single blanks and the right letter case")
}

// options returns how to read a puzzle's text.
func (s *caseFlags) options(p *puzzle.Puzzle) contest.Options {
	opts, _ := p.Settings.Options(s.settings) // each flag has checked its own value
	opts.Explain = s.explain
	return opts
}

// judging returns the request to which an input and an output are added.
func (s *caseFlags) judging(p *puzzle.Puzzle) *pb.CheckOutputRequest {
	req := proto.CloneOf(s.settings)
	req.Puzzle, req.TimeLimit = p.Name, s.limit(p)
	return req
}
