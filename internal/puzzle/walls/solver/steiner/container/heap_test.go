package container

import (
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

func TestHeapHoldsItsLimitsAndRefusesMore(t *testing.T) {
	var h Heap
	h.Push(MaxKey, MaxItems-1)
	if key, v := h.Pop(); key != MaxKey || v != MaxItems-1 {
		t.Errorf("got key %d and vertex %d", key, v)
	}
	for _, entry := range [][2]int64{{MaxKey + 1, 0}, {-1, 0}, {0, MaxItems}, {0, -1}} {
		if work.Catch(func() { h.Push(entry[0], int32(entry[1])) }) == nil {
			t.Errorf("the heap took %v", entry)
		}
	}
}
