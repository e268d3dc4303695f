package darts

import (
	"fmt"
	"slices"
	"sync"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/feature"
	"github.com/puzzled/puzzled/internal/puzzle/darts/solver"
)

// trait is something that a throw may have.
type trait struct {
	name string
	in   func(solver.Throw) bool
}

var (
	numberTraits = []trait{
		{"10", func(t solver.Throw) bool { return t.Number == solver.MaxNumber }},
		{"0", func(t solver.Throw) bool { return t.Number == 0 }},
		{"1", func(t solver.Throw) bool { return t.Number == 1 }},
	}
	ringTraits = []trait{
		{"S", func(t solver.Throw) bool { return t.Power == 1 }},
		{"D", func(t solver.Throw) bool { return t.Power == 2 }},
		{"T", func(t solver.Throw) bool { return t.Power == 3 }},
		{"D or T", func(t solver.Throw) bool { return t.Power > 1 }},
	}
	optionTraits = []trait{
		{"*", func(t solver.Throw) bool { return t.Option == solver.Star }},
		{"#", func(t solver.Throw) bool { return t.Option == solver.Miss }},
		{"* or #", func(t solver.Throw) bool { return t.Option != solver.Plain }},
	}
	traits = slices.Concat(numberTraits, optionTraits, ringTraits)
)

// A 0 hides a wrong multiplier, and a 1 a wrong power too, so each pattern also comes
// for the throws above those.
var floors = []struct {
	words string
	least int
}{{"", 0}, {" above 0", 1}, {" above 1", 2}}

// pattern is something that may be so at any throw of a game. It is worded for Some.
type pattern struct {
	says string
	at   func(g solver.Game, i int) bool
}

var patterns = sync.OnceValue(func() (all []pattern) {
	for _, floor := range floors {
		add := func(says string, at func(solver.Game, int) bool) {
			all = append(all, pattern{says, func(g solver.Game, i int) bool { return g[i].Number >= floor.least && at(g, i) }})
		}
		own := traits
		if floor.least > 0 {
			own = traits[len(numberTraits):]
		}
		for _, a := range own {
			add("%s throw"+floor.words+" has a "+a.name, func(g solver.Game, i int) bool { return a.in(g[i]) })
		}
		for _, option := range optionTraits {
			for _, ring := range ringTraits {
				add("%s throw"+floor.words+" has a "+ring.name+" and a "+option.name, func(g solver.Game, i int) bool { return ring.in(g[i]) && option.in(g[i]) })
			}
			add("%s throw"+floor.words+" comes just before one with a "+option.name, func(g solver.Game, i int) bool { return i+1 < len(g) && option.in(g[i+1]) })
		}
		for _, a := range own {
			for _, b := range traits {
				add("%s throw"+floor.words+" with a "+a.name+" comes just before one with a "+b.name,
					func(g solver.Game, i int) bool { return i+1 < len(g) && a.in(g[i]) && b.in(g[i+1]) })
				if floor.least > 0 {
					add("%s throw"+floor.words+" with a "+a.name+" comes just after one with a "+b.name,
						func(g solver.Game, i int) bool { return i > 0 && a.in(g[i]) && b.in(g[i-1]) })
				}
			}
		}
		for _, b := range optionTraits {
			later := func(g solver.Game, i int) bool { return slices.ContainsFunc(g[i+1:], b.in) }
			add("%s throw"+floor.words+" comes anywhere before one with a "+b.name, later)
			for _, a := range own {
				add("%s throw"+floor.words+" with a "+a.name+" comes anywhere before one with a "+b.name,
					func(g solver.Game, i int) bool { return a.in(g[i]) && later(g, i) })
			}
		}
		add("%s throw"+floor.words+" has the same letter as an earlier one", func(g solver.Game, i int) bool {
			return slices.ContainsFunc(g[:i], func(t solver.Throw) bool { return t.Power == g[i].Power })
		})
		add("%s throw"+floor.words+" is repeated exactly", func(g solver.Game, i int) bool { return slices.Contains(g[:i], g[i]) })
		add("%s number"+floor.words+" is thrown twice", func(g solver.Game, i int) bool {
			return slices.ContainsFunc(g[:i], func(t solver.Throw) bool { return t.Number == g[i].Number })
		})
	}
	var onNumbers []pattern
	for _, number := range numberTraits {
		for _, b := range traits[len(numberTraits):] {
			onNumbers = append(onNumbers, pattern{"%s " + b.name + " follows a " + number.name + " in the same throw",
				func(g solver.Game, i int) bool { return number.in(g[i]) && b.in(g[i]) }})
		}
	}
	return slices.Insert(all, len(traits), onNumbers...)
})

// wordings holds each pattern's two sentences, which are the same for every game.
var wordings = sync.OnceValue(func() (f feature.List) {
	for _, p := range patterns() {
		f.Some(p.says, false)
	}
	return f
})

// otherFeatures is room for those that are no pattern.
const otherFeatures = 64

func describe(c *pb.Case) feature.List {
	game, _ := solver.Parse(c.GetDarts().GetGame())
	f := make(feature.List, 0, len(patterns())+otherFeatures)
	f.Number("the right score is %s", game.Score())
	f.Number("the game has %s characters", len(game.String()))
	for i, ordinal := range [...]string{"first", "second", "third"} {
		f.Number("the "+ordinal+" throw's number is %s", game[i].Number)
		for _, t := range traits[len(numberTraits):] {
			f.Either("the "+ordinal+" throw has a "+t.name, "the "+ordinal+" throw has no "+t.name, t.in(game[i]))
		}
	}
	for k, p := range patterns() {
		f.Either(wordings()[k].Says, wordings()[k].Denies, p.at(game, 0) || p.at(game, 1) || p.at(game, 2))
	}
	for _, t := range traits {
		f.Number(fmt.Sprintf("the game has %%s throws with a %s", t.name), len(slices.DeleteFunc(slices.Clone(game[:]), func(throw solver.Throw) bool { return !t.in(throw) })))
	}
	f.Number("the best throw is worth %s points", max(game.Points(0), game.Points(1), game.Points(2)))
	f.Number("the worst throw is worth %s points", min(game.Points(0), game.Points(1), game.Points(2)))
	f.Number("the first two throws add up to %s", game.Points(0)+game.Points(1))
	f.Number("the lowest running total is %s", min(game.Points(0), game.Points(0)+game.Points(1), game.Score()))
	f.Number("the highest number thrown is %s", max(game[0].Number, game[1].Number, game[2].Number))
	for number := 2; number < solver.MaxNumber; number++ {
		f.Some(fmt.Sprintf("%%s throw is a %d", number), slices.ContainsFunc(game[:], func(t solver.Throw) bool { return t.Number == number }))
	}
	alike := false
	for i := range game {
		alike = alike || game.Points(i) != 0 && game.Points(i) == game.Points((i+1)%len(game))
	}
	f.Either("two throws are worth the same, and not 0", "no two throws that score are worth the same", alike)
	return f
}
