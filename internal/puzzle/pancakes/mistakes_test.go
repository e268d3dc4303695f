package pancakes

import (
	"testing"

	"github.com/puzzled/puzzled/internal/dev/puzzletest"
)

func TestMistakesAreNamed(t *testing.T) {
	puzzletest.Diagnoses(t, &Puzzle, []puzzletest.Diagnosis{
		{"2\n++-\n+-", "4 2", "flips only the top +"},
		{"2\n+\n+-", "1 2", "counts the line end as a pancake"},
		{"3\n-\n+\n+-", "1 1 3", "keeps its count from one case to the next"},
		{"2\n++-\n+-", "4 7", ""},
	})
}
