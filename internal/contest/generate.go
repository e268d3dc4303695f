package contest

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
)

const (
	// EdgeStyle is the style whose seeds step through a format's edge cases.
	EdgeStyle = "edge"
	// ExtremeStyle is the style, if a format has it, that searches for inputs at the
	// contest's limits.
	ExtremeStyle = "extreme"
	// maxGenerated bounds cases times size, so that the text fits a reply.
	maxGenerated = 4_000_000
)

// Generator is the ways to make a puzzle's inputs.
type Generator struct {
	// MaxSize is the largest size of a case, and ContestSize the contest's.
	MaxSize, ContestSize int
	// Edges are inputs on which solutions go wrong. Seeds index it, so it is fixed.
	Edges []string
	// Styles are the ways to draw a random case; the first is the default.
	Styles []Style
}

// Option is a set of the options of GenerateInputRequest.
type Option int

// The options that a style may take.
const (
	TakesCases Option = 1 << iota
	TakesSize
	TakesCols
	TakesDensity
	TakesWildcards
)

// Style is one way to draw a case.
type Style struct {
	Name  string
	Takes Option
	// Cases is how many are drawn unless the caller says; 0 leaves it to the seed.
	Cases int
	// MostCases, if set, bounds the cases of a style that searches for each.
	MostCases int
	Draw      func(*Random, Shape) *pb.Case
}

// Shape is what the caller asked of each case. A density is out of Certain.
type Shape struct{ Size, Cols, Density, Wildcards Setting }

// Setting is an option's value, if the caller gave one.
type Setting struct {
	Value int
	Set   bool
}

// Given returns a setting that has a value.
func Given(value int) Setting { return Setting{value, true} }

// Or returns the value, or the fallback if there is none.
func (s Setting) Or(fallback int) int {
	if s.Set {
		return s.Value
	}
	return fallback
}

// StyleNames returns the names of the styles, the default first.
func (g *Generator) StyleNames() []string {
	var names []string
	for _, s := range g.Styles {
		names = append(names, s.Name)
	}
	return append(names, EdgeStyle)
}

// Plan is a checked request for an input.
type Plan struct {
	format *Format
	edges  []string
	seed   uint64
	style  Style // without Draw for EdgeStyle
	cases  Setting
	shape  Shape
}

// Plan checks a request for a text in the given format, and does none of the work.
func (g *Generator) Plan(f *Format, req *pb.GenerateInputRequest) (Plan, error) {
	p := Plan{format: f, edges: g.Edges, seed: req.GetSeed(), style: Style{Name: EdgeStyle}}
	name := cmp.Or(req.GetStyle(), g.Styles[0].Name)
	for _, s := range g.Styles {
		if s.Name == name {
			p.style = s
			if f.MaxCases > 1 {
				p.style.Takes |= TakesCases
			}
		}
	}
	if p.style.Name != name {
		return Plan{}, input.Errorf(input.Unknown, "style", "found %s, expected one of %s", input.Quote(name), strings.Join(g.StyleNames(), ", "))
	}
	var density *int32
	if req.Density != nil {
		if share := req.GetDensity(); share < 0 || share > 1 || math.IsNaN(share) {
			return Plan{}, input.Errorf(input.OutOfRange, "density", "found %g, expected 0 to 1", share)
		}
		density = new(int32(req.GetDensity() * Certain)) // exact: certain is a power of two
	}
	side := int(cmp.Or(req.GetSize(), int32(g.ContestSize)))
	for _, o := range []struct {
		field     string
		option    Option
		value     *int32
		low, high int
		into      *Setting
	}{
		{"cases", TakesCases, req.Cases, 1, f.MaxCases, &p.cases},
		{"size", TakesSize, req.Size, 1, g.MaxSize, &p.shape.Size},
		{"cols", TakesCols, req.Cols, 1, g.MaxSize, &p.shape.Cols},
		{"density", TakesDensity, density, 0, Certain, &p.shape.Density},
		{"wildcards", TakesWildcards, req.Wildcards, 0, side * side, &p.shape.Wildcards},
	} {
		switch {
		case o.value == nil:
		case p.style.Takes&o.option == 0:
			return Plan{}, input.Errorf(input.OutOfRange, o.field, "the %s style of %s has no such option", name, req.GetPuzzle())
		case int(*o.value) < o.low || int(*o.value) > o.high:
			return Plan{}, input.Errorf(input.OutOfRange, o.field, "found %d, expected %d to %d", *o.value, o.low, o.high)
		default:
			*o.into = Given(int(*o.value))
		}
	}
	if p.style.MostCases > 0 && p.cases.Value > p.style.MostCases {
		return Plan{}, input.Errorf(input.TooLarge, "cases", "found %d cases, expected at most %d in the %s style, which searches for each",
			p.cases.Value, p.style.MostCases, name)
	}
	if p.cases.Or(1) > maxGenerated/(side+1) {
		return Plan{}, input.Errorf(input.TooLarge, "cases", "found %d cases of size %d, expected at most %d, which fit a reply",
			p.cases.Value, side, maxGenerated/(side+1))
	}
	return p, nil
}

// Notes tell of what may surprise the caller.
func (p Plan) Notes() []string {
	edges := uint64(len(p.edges))
	if p.style.Draw != nil || p.seed < edges {
		return nil
	}
	return []string{fmt.Sprintf("there are %d edge cases, so seed %d repeats seed %d", edges, p.seed, p.seed%edges)}
}

// Text returns the input.
func (p Plan) Text() string {
	f := p.format
	if p.style.Draw == nil {
		// A test reads every edge case.
		doc, _ := f.Read(p.edges[p.seed%uint64(len(p.edges))], Options{})
		return f.Input(doc.Cases...)
	}
	r := &Random{p.seed}
	count := p.style.Cases
	if count == 0 {
		count = Pick(r, r.Between(1, 5), r.Between(1, ContestCases), ContestCases)
		count = min(count, f.MaxCases, maxGenerated/(p.shape.Size.Value+1))
	}
	cases := make([]*pb.Case, p.cases.Or(count))
	for i := range cases {
		cases[i] = p.style.Draw(r, p.shape)
	}
	return f.Input(cases...)
}
