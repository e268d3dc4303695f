package task

import (
	"fmt"
	"slices"
	"testing"
)

func TestEachCallerLeavesAnEighthOfWhatItFinds(t *testing.T) {
	share := NewShare(4096, "full")
	var got []int64
	for i := range 6 {
		caller := fmt.Sprint(i)
		for share.Take(caller, 1) == nil {
			continue
		}
		got = append(got, share.Held(caller))
	}
	if !slices.Equal(got, []int64{3584, 448, 56, 7, 1, 0}) {
		t.Errorf("got %v", got)
	}
	for i, held := range got {
		share.Give(fmt.Sprint(i), held)
	}
	if share.Used() != 0 || len(share.held) != 0 {
		t.Errorf("%d are left, with %v", share.Used(), share.held)
	}
}

func TestWhatIsPastTheLimitRunsAlone(t *testing.T) {
	share := NewShare(10, "full")
	if first, second := share.Take("a", 50), share.Take("b", 1); first != nil || second == nil {
		t.Errorf("got %v and %v", first, second)
	}
}
