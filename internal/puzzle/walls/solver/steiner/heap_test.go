package steiner

import "testing"

func TestHeapHoldsItsLimitsAndRefusesMore(t *testing.T) {
	var h heap
	h.push(maxKey, maxItems-1)
	if key, v := h.pop(); key != maxKey || v != maxItems-1 {
		t.Errorf("got key %d and vertex %d", key, v)
	}
	for _, entry := range [][2]int64{{maxKey + 1, 0}, {-1, 0}, {0, maxItems}, {0, -1}} {
		if catchContradiction(func() { h.push(entry[0], int32(entry[1])) }) == nil {
			t.Errorf("the heap took %v", entry)
		}
	}
}
