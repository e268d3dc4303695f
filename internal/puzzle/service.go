package puzzle

import (
	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/task"
)

// Service is what a server needs of a puzzle.
type Service struct {
	// Method is the full name of the typed method that solves one case.
	Method string
	// Register adds its gRPC service to a server. It is called once for each server.
	Register func(grpc.ServiceRegistrar, Host)
	// Owns reports whether a case of a batch is one of this puzzle's.
	Owns func(*pb.Case) bool
	// Task checks such a case, and returns the work of solving it.
	Task func(*pb.Case) task.Task[*pb.CaseResult]
	// Searches is true if the puzzle's time does not follow from its size. Such a puzzle
	// has a stream of progress, and its witness is its working.
	Searches bool
	// Watch, if set, is the full name of a stream that only follows what has been shared.
	// It starts no search, so an operator may open it to callers without a token.
	Watch string
}

// Host is what a server lends to a puzzle's service.
type Host struct {
	// Runner admits its work.
	Runner *task.Runner
	// Metrics takes any metrics of its own.
	Metrics prometheus.Registerer
}
