package darts

import (
	"testing"

	"github.com/puzzled/puzzled/internal/dev/puzzletest"
)

func TestMistakesAreNamed(t *testing.T) {
	puzzletest.Diagnoses(t, &Puzzle, []puzzletest.Diagnosis{
		{"1S10S*0S", "2", "reads 10 as two digits"},
		{"2S1S*0S\n1S*2S3S*", "4 10", "lets a * double its own throw but not the one before"},
		{"2S1S*0S", "1000", ""},
	})
}
