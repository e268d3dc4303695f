package catalog

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/puzzled/puzzled/internal/dev/puzzletest"
	"github.com/puzzled/puzzled/internal/puzzle"
)

func named(name string) *puzzle.Puzzle {
	f, err := Named(name)
	if err != nil {
		panic(err)
	}
	return f
}

func fullWidth(r rune) rune {
	if r > ' ' && r <= '~' {
		return r - '!' + '！'
	}
	return r
}

func TestEveryFormatAsPeopleSaveIt(t *testing.T) {
	for _, f := range Puzzles {
		lineEnds := func(end string) string { return strings.ReplaceAll(f.Posing.Example, "\n", end) }
		for name, file := range map[string]string{
			"clean":       f.Posing.Example,
			"CRLF":        lineEnds("\r\n"),
			"CR":          lineEnds("\r"),
			"no last end": strings.TrimSuffix(f.Posing.Example, "\n"),
			"blanks":      "\n \n\t" + lineEnds(" \u00a0\n\n\u3000\t"),
			"BOM":         "\ufeff" + f.Posing.Example,
			"UTF-16LE":    puzzletest.UTF16(lineEnds("\r\n"), binary.LittleEndian),
			"UTF-16BE":    puzzletest.UTF16(f.Posing.Example, binary.BigEndian),
			"full width":  strings.Map(fullWidth, f.Posing.Example),
		} {
			if got, notes, err := puzzletest.Clean(f, file); err != nil || got != f.Posing.Example || notes != nil {
				t.Errorf("%s, %s: got %q, %q, %v", f.Name, name, got, notes, err)
			}
		}
		for _, title := range []string{"Sample Input", "예제 입력 1", "入力例1", "入力データ", "## Input #2:", "--- test 1 ---", "[Sample Input 1],,,"} {
			if got, notes, err := puzzletest.Clean(f, title+"\n"+f.Posing.Example); err != nil || got != f.Posing.Example || len(notes) != 1 {
				t.Errorf("%s under %q: got %q, %q, %v", f.Name, title, got, notes, err)
			}
		}
	}
}

func TestExampleFilesAreTheListedOnes(t *testing.T) {
	checked := 0
	for _, f := range Puzzles {
		file, err := os.ReadFile(filepath.Join("..", "..", "examples", f.Name+".txt"))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if checked++; err != nil || string(file) != f.Posing.Example {
			t.Errorf("examples/%s.txt: %v, or it differs from the puzzle's example", f.Name, err)
		}
	}
	if checked == 0 {
		t.Error("found no example files")
	}
}
