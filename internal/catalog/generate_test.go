package catalog

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/dev/puzzletest"
)

// People keep seeds, so a golden line never changes. A new style or option adds
// lines to testdata/seeds.txt in its puzzle's folder; a failure here gives their digests.
func TestGoldenSeeds(t *testing.T) {
	var golden []byte
	own, _ := filepath.Glob("../puzzle/*/testdata/seeds.txt")
	for _, path := range append(own, "testdata/seeds.txt") {
		lines, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		golden = append(golden, lines...)
	}
	for line := range strings.Lines(string(golden)) {
		want, json, _ := strings.Cut(strings.TrimSpace(line), " ")
		texts, _ := puzzletest.Generate(t, named(puzzletest.Request(t, json).GetPuzzle()), json, 64)
		if got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(texts))); got != want {
			t.Errorf("got %s %s", got, json)
		}
	}
	for _, f := range Puzzles {
		for _, style := range f.Generator.StyleNames() {
			if pinned := fmt.Sprintf(`{"puzzle":%q,"style":%q}`, f.Name, style); !strings.Contains(string(golden), pinned) {
				t.Errorf("no golden line for %s", pinned)
			}
		}
	}
}

func TestEveryStyleAtTheEndsOfItsRange(t *testing.T) {
	for _, f := range Puzzles {
		for _, s := range f.Generator.Styles {
			for option, values := range map[contest.Option][]string{
				contest.TakesSize:    {`"size":1`, `"size":2`, fmt.Sprintf(`"size":%d`, f.Generator.MaxSize)},
				contest.TakesCols:    {`"size":1,"cols":9`, `"cols":1`},
				contest.TakesDensity: {`"density":0`, `"density":1`},
			} {
				for _, value := range values {
					if s.Takes&option == 0 {
						continue
					}
					if texts, _ := puzzletest.Generate(t, f, fmt.Sprintf(`{"puzzle":%q,"style":%q,%s}`, f.Name, s.Name, value), 1); len(texts) > 4<<20-16 {
						t.Errorf("%s %s %s: %d bytes do not fit a reply", f.Name, s.Name, value, len(texts))
					}
				}
			}
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for json, want := range map[string]string{
		`{"puzzle":"walls","style":"maze"}`:              `style: found "maze", expected one of contest, noise`,
		`{"puzzle":"darts","size":3}`:                    "size: the contest style of darts has no such option",
		`{"puzzle":"walls","cases":2}`:                   "cases: the contest style of walls has no such option",
		`{"puzzle":"sheep","style":"edge","cases":2}`:    "cases: the edge style",
		`{"puzzle":"walls","size":1025}`:                 "size: found 1025, expected 1 to 1024",
		`{"puzzle":"walls","density":"NaN"}`:             "density: found NaN",
		`{"puzzle":"pinball","size":2,"wildcards":5}`:    "wildcards: found 5, expected 0 to 4",
		`{"puzzle":"sheep","size":10000,"cases":100000}`: "which fit a reply",
	} {
		req := puzzletest.Request(t, json)
		if _, err := named(req.GetPuzzle()).Plan(req); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", json, err, want)
		}
	}
}
