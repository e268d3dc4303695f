package stress

import (
	"strings"
	"testing"
)

func TestInputsAreDearFromWhereAQuarterAreGivenUp(t *testing.T) {
	// Each letter is a run on an input of that length, and an x was given up.
	for runs, want := range map[string]int{"........": 0, ".......x": 0, ".....x.x": 6, "x........xx.": 1, "x...........xx.": 13, "xx..........": 0} {
		var h Hunt
		for i, run := range runs {
			h.tried = append(h.tried, &Trial{Input: strings.Repeat("#", i+1), givenUp: run == 'x'})
		}
		if got := h.dearLength(); got != want {
			t.Errorf("%s: got %d, want %d", runs, got, want)
		}
	}
}
