package work

import (
	"fmt"

	"github.com/puzzled/puzzled/internal/search"
)

// contradiction is the panic that ends a whole search when the engine has caught
// itself in an error. Catch returns it, and no attempt recovers from it.
type contradiction struct{ error }

// Contradict ends the search, with an error that wraps search.ErrUnsound.
func Contradict(format string, args ...any) {
	panic(contradiction{fmt.Errorf("%w: %s", search.ErrUnsound, fmt.Sprintf(format, args...))})
}

// Catch runs f, and returns the contradiction that ended it, if one did.
func Catch(f func()) (fault error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case contradiction:
			fault = cause.error
		default:
			panic(cause)
		}
	}()
	f()
	return nil
}
