package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/puzzled/puzzled/internal/dev/puzzletest"
	"github.com/puzzled/puzzled/internal/feature"
)

func TestSimpleCasesAreValidAndDescribedAlike(t *testing.T) {
	for _, p := range Puzzles {
		if p.Diagnosis.Simple == nil {
			continue
		}
		_, cases := puzzletest.Generate(t, p, `{}`, 20)
		first := p.Diagnosis.Simple.Describe(p.Diagnosis.Simple.Into(cases[0]))
		for _, c := range cases {
			simple := p.Diagnosis.Simple.Into(c)
			if _, _, err := puzzletest.Clean(p, p.Input(simple)); err != nil || first == nil || len(p.Diagnosis.Simple.Describe(simple)) != len(first) {
				t.Errorf("%s: %q is not one of the %s: %v", p.Name, p.Input(simple), p.Diagnosis.Simple.Name, err)
			}
			if described, same := p.Diagnosis.Simple.Describe(c) != nil, p.Input(c) == p.Input(simple); described != same {
				t.Errorf("%s: %q: described is %v, and simple is %v", p.Name, p.Input(c), described, same)
			}
		}
	}
}

// Learning compares features by their places, and walks from case to case by Near.
func TestNearCasesAreValidAndDescribedAlike(t *testing.T) {
	for _, p := range Puzzles {
		if p.Diagnosis.Describe == nil || p.Diagnosis.Near == nil {
			continue
		}
		_, cases := puzzletest.Generate(t, p, `{"style":"edge"}`, uint64(len(p.Generator.Edges)))
		first := p.Diagnosis.Describe(cases[0])
		for _, f := range first {
			if (f.Denies == "") != (strings.Count(f.Says, "%s") == 1) {
				t.Errorf("%s: %+v is worded as neither a number nor a fact", p.Name, f)
			}
		}
		for _, c := range cases {
			for _, near := range p.Diagnosis.Near(c) {
				text := p.Input(near)
				if clean, _, err := puzzletest.Clean(p, text); err != nil || clean != text || text == p.Input(c) {
					t.Fatalf("%s: the step from %q to %q: %v", p.Name, p.Input(c), text, err)
				}
				if !slices.EqualFunc(p.Diagnosis.Describe(near), first, func(a, b feature.Feature) bool { return a.Says == b.Says }) {
					t.Fatalf("%s: %q is past the contest's limits, or has other features", p.Name, text)
				}
			}
		}
	}
}
