package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"
)

// header returns a table's heading and its first two lines. peer is empty if none ran.
func (t table) header(limit time.Duration, peer string) string {
	columns := []string{"`puzzle gen " + t.puzzle.name + "`", "seeds", "proven", t.puzzle.heading, "seconds", "peak MB"}
	if peer != "" {
		columns = append(columns, peer+": proven", t.puzzle.heading, "seconds", "ahead")
	}
	title := t.group + " " + t.puzzle.name
	if t.terrain != nil {
		title = t.puzzle.name + " and " + t.terrain.name
	}
	return fmt.Sprintf("### %s%s, with %g s for each case\n\n%s%s|\n", strings.ToUpper(title[:1]), title[1:], limit.Seconds(), line(columns), strings.Repeat("|---", len(columns)))
}

func row(f family, ours, theirs []outcome, peer string) string {
	us, them := add(ours), add(theirs)
	memory := "-"
	if us.peakBytes > 0 {
		memory = fmt.Sprint(us.peakBytes / 1e6)
	}
	seeds := fmt.Sprint(f.first)
	if f.last > f.first {
		seeds += fmt.Sprint(" to ", f.last)
	}
	cells := append(append([]string{"`" + f.options + "`", seeds}, us.cells()...), memory)
	if peer != "" {
		ahead := [...]string{"puzzled", "neither", "**" + peer + "**"}[1+compare(us, them)]
		if them.failed {
			ahead = "-" // A peer that is set up wrongly must not pass for one that lost.
		}
		cells = append(append(cells, them.cells()...), ahead)
	}
	return line(cells)
}

func line(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// total is one program's outcomes on a family, added up.
type total struct {
	cases, answered, proven int
	answer, bound           int
	took                    time.Duration
	peakBytes               int64 // the largest
	failed                  bool
}

func add(outcomes []outcome) total {
	t := total{cases: len(outcomes)}
	for _, o := range outcomes {
		t.took, t.peakBytes = t.took+o.took, max(t.peakBytes, o.peakBytes)
		t.failed = t.failed || o.failure != nil
		if o.answered {
			t.answered, t.answer, t.bound = t.answered+1, t.answer+o.answer, t.bound+o.bound
		}
		if o.proven() {
			t.proven++
		}
	}
	return t
}

func (t total) cells() []string {
	result := fmt.Sprint(t.answer)
	switch {
	case t.failed:
		result = "failed"
	case t.answered < t.cases:
		result = "no answer"
	case t.proven < t.cases:
		result += fmt.Sprintf(" (%d)", t.bound)
	}
	return []string{fmt.Sprintf("%d of %d", t.proven, t.cases), result, fmt.Sprintf("%.2f", t.took.Seconds())}
}

func (t total) gap() int {
	if t.answered < t.cases {
		return math.MaxInt
	}
	return max(t.answer-t.bound, t.bound-t.answer)
}

// compare is negative if a did better than b: it proved more, or else left a smaller
// gap, or else proved them all sooner.
func compare(a, b total) int {
	order := cmp.Or(cmp.Compare(b.proven, a.proven), cmp.Compare(a.gap(), b.gap()))
	if order == 0 && a.proven == a.cases {
		return cmp.Compare(a.took, b.took)
	}
	return order
}
