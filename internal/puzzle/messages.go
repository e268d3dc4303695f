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

// Status returns a search's status as the API names it.
func Status(status search.Status) pb.SearchStatus { return statuses[status] }
