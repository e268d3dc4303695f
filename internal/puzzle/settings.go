package puzzle

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
)

// Settings are the parts of a case that its text does not hold. Most puzzles have none.
type Settings struct {
	Flags []Flag
	// Configure checks the settings in a request of the judge, and returns the function
	// that gives them to a case.
	Configure func(request proto.Message) (amend func(*pb.Case), err error)
}

// Flag is a setting as the command line takes it.
type Flag struct {
	Name, Help string
	// Set puts the flag's value in the request by which the command line judges.
	Set func(request *pb.CheckOutputRequest, value string) error
}

// Options returns how to read a text under the settings in a request of the judge.
func (s Settings) Options(request proto.Message) (opts contest.Options, err error) {
	if s.Configure != nil {
		opts.Amend, err = s.Configure(request)
	}
	return opts, err
}
