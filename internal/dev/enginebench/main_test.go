package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/puzzled/puzzled/internal/dev/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func runBench(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	err := run(testbed.Context(t), append([]string{"-puzzle", testbed.Program(t, "puzzle")}, args...), &out, &out)
	return out.String(), err
}

func TestPuzzleAsItsOwnPeer(t *testing.T) {
	got, err := runBench(t, "-only", "pinball hard --style dots --size 11$", "-peer-name", "twin",
		"-peer-answer", `"escaped":\s*(\d+)`, "-peer-bound", `"upperBound":\s*(\d+)`,
		"--", testbed.Program(t, "puzzle"), "solve", "pinball", "{input}", "--json", "--time-limit", "{seconds}s")
	want := regexp.MustCompile("^### Hard pinball, with 10 s for each case\n\n.* twin: proven .*\n(\\|---){10}\\|\n" +
		"\\| `--style dots --size 11` \\| 1 \\| 1 of 1 \\| 12 \\| [.0-9]+ \\| \\S+ \\| 1 of 1 \\| 12 \\| [.0-9]+ \\| \\S+ \\|\n\n$")
	if err != nil || !want.MatchString(got) {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestPeersReportsAreJudged(t *testing.T) {
	for script, want := range map[string]string{
		"grep -q ^EOF {stp} && echo Primal Bound: 5e3 Dual Bound: -1e20": " (0) | ",
		"echo Primal Bound: +1e20 Dual Bound: 0 {stp}":                   "| 0 of 3 | no answer |",
		"echo Primal Bound: 5e3":                                         "| 15000 (0) |",
		"kill -KILL $$":                                                  "| 0 of 3 | failed |",
		"echo Primal Bound: 1 Dual Bound: 1":                             "contradict the peer's 1 and 1",
		"echo Primal Bound: 5e3 Dual Bound: 4998.2":                      "contradict the peer's 5000 and 4999",
		"echo no such flag >&2; exit 2":                                  "status 2: no such flag",
	} {
		got, err := runBench(t, "-only", "noise --size 20$", "--", testbed.Tool(t, "bash"), "-c", script)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %q", script, got, want)
		}
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for args, want := range map[string]string{"-only=nothing": "no family", "-limit=0": "-limit", "-peer-bound=x": "one group"} {
		if _, err := runBench(t, args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}

func TestEveryFamilyCanBeMade(t *testing.T) {
	b := bench{puzzle: testbed.Program(t, "puzzle")}
	for _, table := range tables {
		for _, f := range table.families {
			if text, err := b.generate(testbed.Context(t), table, f, f.first); err != nil || len(text) == 0 {
				t.Errorf("%s: got %d bytes and %v", f.options, len(text), err)
			}
		}
	}
}

func TestProgramThatOverrunsIsKilled(t *testing.T) {
	if ran, err := execute(testbed.Context(t), time.Millisecond, []string{testbed.Tool(t, "sleep"), "60"}); err != nil || !ran.killed {
		t.Errorf("got %+v, %v", ran, err)
	}
}

func TestSTP(t *testing.T) {
	// The first wall touches the first region twice.
	g := newGraph("2 4\n.##.\n..##\n", false)
	want := "Nodes 6\nEdges 7\nE 1 3 1\nE 1 5 1\nE 2 4 1\nE 2 6 1\nE 3 4 1\nE 4 5 1\nE 5 6 1\nEND\n\nSECTION Terminals\nTerminals 2\nT 1\nT 2\nEND\n\nEOF\n"
	if got := string(g.stp()); !strings.HasSuffix(got, want) || g.offset() != 1 {
		t.Errorf("got the offset %d and\n%s", g.offset(), got)
	}
}

func TestSTPOfAMap(t *testing.T) {
	// The first two open cells touch at a corner, and nothing steps on the solid one.
	want := "Nodes 4\nEdges 4\nE 1 3 1\nE 1 4 1\nE 2 4 1\nE 3 4 1\nEND\n\nSECTION Terminals\nTerminals 2\n"
	if got := string(newGraph(".##.\n@.@@\n", true).stp()); !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestMapsReachBothProgramsWithTheirTerrain(t *testing.T) {
	// The peer's answer is its count of rows with a solid cell, and puzzle's bound contradicts it.
	found := map[string][]string{}
	for _, group := range []string{"ordinary", "diagonal", "rocks"} {
		_, err := runBench(t, "-only", group+" --style cave --size 256$", "--", testbed.Tool(t, "bash"), "-c", "echo Primal Bound: $(grep -c @ {input})")
		if found[group] = regexp.MustCompile(`answer (\d+) .* peer's (\d+)`).FindStringSubmatch(fmt.Sprint(err)); found[group] == nil {
			t.Fatalf("%s: got %v", group, err)
		}
	}
	if found["diagonal"][1] == found["ordinary"][1] || found["ordinary"][2] != "0" || found["rocks"][2] == "0" {
		t.Errorf("got %q", found)
	}
}

func TestLossesAreMarked(t *testing.T) {
	proven, slow := outcome{true, 9, 9, time.Second, 5e6, nil}, outcome{true, 9, 9, time.Minute, 0, nil}
	near, far := outcome{true, 9, 8, time.Second, 0, nil}, outcome{true, 10, 8, time.Second, 0, nil}
	for want, pair := range map[string][2]outcome{
		"| 1 of 1 | 9 | 1.00 | 5 | 1 of 1 | 9 | 60.00 | puzzled |":           {proven, slow},
		"| 0 of 1 | 9 (8) | 1.00 | - | 1 of 1 | 9 | 60.00 | **rival** |":     {near, slow},
		"| 0 of 1 | 10 (8) | 1.00 | - | 0 of 1 | 9 (8) | 1.00 | **rival** |": {far, near},
		"| 0 of 1 | 9 (8) | 1.00 | - | 0 of 1 | 9 (8) | 1.00 | neither |":    {near, near},
		"| 0 of 1 | no answer | 0.00 | puzzled |":                            {far, {}},
	} {
		if got := row(family{}, pair[:1], pair[1:], "rival"); !strings.HasSuffix(got, want+"\n") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
