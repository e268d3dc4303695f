package program

import (
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

var plainWord = lazy.Compile(`^[\w./:=+-]+$`)

// Quote spells words for a POSIX shell.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord().MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
