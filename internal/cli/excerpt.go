package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/puzzle"
)

// How much is shown of what a program printed, and of a working or a long input.
const (
	shownLines = 20
	shownBytes = 2000
	shownRows  = 12
)

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// abridge keeps the rows of a working that matter to someone who gave that answer.
func abridge(p *puzzle.Puzzle, working, given string) string {
	if rows := lines(working); len(rows) > shownRows && p.Diagnosis.Abridge != nil {
		return strings.Join(p.Diagnosis.Abridge(rows, given), "\n")
	}
	return elide(working)
}

// elide leaves out the middle of a long text.
func elide(text string) string {
	rows := lines(text)
	if left := len(rows) - shownRows; left > 1 {
		rows = slices.Replace(rows, shownRows/2, len(rows)-shownRows/2, fmt.Sprintf("(%d more lines)", left))
	}
	return strings.Join(rows, "\n")
}

// clip returns the start of what a program printed.
func clip(text string) string {
	lines := strings.SplitAfterN(text[:min(len(text), shownBytes)], "\n", shownLines+1)
	start := strings.Join(lines[:min(len(lines), shownLines)], "")
	if len(start) < len(text) {
		return strings.TrimSuffix(start, "\n") + "\n(and more)"
	}
	return text
}
