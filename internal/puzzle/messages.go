package puzzle

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/search"
)

// Number fills a field that is optional so that JSON shows a zero.
func Number(n int) *int32 { return new(int32(n)) }

// Messages converts a list in two allocations, however long it is. The messages
// may point into values, which must not change afterwards.
func Messages[M, V any](values []V, fill func(*M, *V)) []*M {
	if len(values) == 0 {
		return nil
	}
	slab, list := make([]M, len(values)), make([]*M, len(values))
	for i := range values {
		list[i] = &slab[i]
		fill(list[i], &values[i])
	}
	return list
}

var statuses = map[search.Status]pb.SearchStatus{
	search.Optimal:    pb.SearchStatus_SEARCH_STATUS_OPTIMAL,
	search.Feasible:   pb.SearchStatus_SEARCH_STATUS_FEASIBLE,
	search.Infeasible: pb.SearchStatus_SEARCH_STATUS_INFEASIBLE,
	search.Undecided:  pb.SearchStatus_SEARCH_STATUS_UNDECIDED,
}

var stops = map[search.Stop]pb.StopReason{
	search.OutOfTime:   pb.StopReason_STOP_REASON_TIME_LIMIT,
	search.OutOfMemory: pb.StopReason_STOP_REASON_MEMORY_LIMIT,
	search.MadeRoom:    pb.StopReason_STOP_REASON_MADE_ROOM,
	search.Draining:    pb.StopReason_STOP_REASON_DRAINING,
}

// StopReason returns why a search stopped, as the API names it.
func StopReason(stop search.Stop) pb.StopReason { return stops[stop] }

// Status returns a search's status as the API names it.
func Status(status search.Status) pb.SearchStatus { return statuses[status] }
