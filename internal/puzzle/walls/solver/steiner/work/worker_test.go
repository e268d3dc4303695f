package work

import (
	"sync/atomic"
	"testing"

	"github.com/puzzled/puzzled/internal/search"
)

func TestAttemptPassesOnOtherPanics(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "bug" {
			t.Errorf("recovered %v, want the bug", cause)
		}
	}()
	New(search.NewMeter(t.Context()), 0, new(atomic.Int64)).Attempt(Unlimited, func() { panic("bug") })
}
