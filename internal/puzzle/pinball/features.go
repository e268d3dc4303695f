package pinball

import (
	"bytes"
	"slices"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/feature"
)

var (
	sideNames    = [...]string{"top", "right", "bottom", "left"}
	headingNames = [...]string{"down", "left", "up", "right"}
)

// happening words some events, of which any one will do.
type happening struct {
	says, denies string
	any          events
}

var happenings = func() []happening {
	some := func(says string, e events) happening { return happening{"a ball " + says, "no ball " + says, e} }
	all := []happening{
		{"balls collide", "no balls collide", twoMeet},
		{"three or four balls meet", "no three balls meet", threeMeet | fourMeet},
		{"exactly three balls meet", "no meeting is of exactly three balls", threeMeet},
		{"four balls meet", "no four balls meet", fourMeet},
		{"balls collide on a mirror", "no balls collide on a mirror", meetOnMirror},
		{"balls collide in an empty cell", "no balls collide in an empty cell", meetOnEmpty},
		{"balls collide head on", "no balls collide head on", meetHeadOn},
		{"balls collide at a right angle", "no balls collide at a right angle", meetAtAnAngle},
		{"balls collide on the first tick", "no balls collide on the first tick", meetAtOnce},
		{"balls trade cells", "no balls trade cells", tradeCells},
		{"two balls escape on the same tick", "no two balls escape on the same tick", escapeTogether},
		some("hits a mirror", 0xff*hitsSlashHeading),
		some("hits a /", 0xf*hitsSlashHeading),
		some(`hits a \`, 0xf*hitsBackslashHeading),
		some("hits a mirror on the first tick", turnsAtOnce),
		some("comes back to a cell", crossesOwnPath),
		some("hits the same mirror twice", hitsMirrorTwice),
		some("enters a cell where one has been before", crossesAnyPath),
		some("enters a cell where balls have collided", entersWreck),
		some("enters a cell just as another leaves it", followsClosely),
		some("enters a cell just as one from a later slot leaves it", followsLaterBall),
		some("turns on two ticks in a row", turnsTwiceRunning),
	}
	for h, heading := range headingNames {
		all = append(all, some("escapes by the "+sideNames[h^2]+" side", escapesHeading<<h),
			some("that is going "+heading+" hits a /", hitsSlashHeading<<h),
			some("that is going "+heading+` hits a \`, hitsBackslashHeading<<h))
	}
	return all
}()

// trial is one setting of the wildcards, and its game.
type trial struct {
	setting string
	record
}

// trials plays every setting, and returns them all and the best.
func (b plainBoard) trials() (all, best []trial) {
	for setting, set := range b.settings(anySetting) {
		t := trial{string(setting), houseRules{}.play(set)}
		if all = append(all, t); len(best) > 0 && len(t.escapes) > len(best[0].escapes) {
			best = nil
		}
		if len(best) == 0 || len(t.escapes) == len(best[0].escapes) {
			best = append(best, t)
		}
	}
	return all, best
}

// least returns the least of a measure over some trials.
func least(trials []trial, measure func(trial) int) int {
	value := measure(trials[0])
	for _, t := range trials {
		value = min(value, measure(t))
	}
	return value
}

// greedy starts with every wildcard empty, and returns the escapes once each in turn has been
// given its best setting. The trials are in the order of numbers with a digit for each wildcard.
func greedy(all []trial) int {
	at := 0
	for place := len(all) / len(anySetting); place > 0; place /= len(anySetting) {
		from := at
		for digit := range len(anySetting) {
			if next := from + digit*place; len(all[next].escapes) > len(all[at].escapes) {
				at = next
			}
		}
	}
	return len(all[at].escapes)
}

func mirrorsSet(t trial) int { return len(t.setting) - strings.Count(t.setting, ".") }

// describe says two things of what can happen in a game. A program that loses balls by it
// fails only if it happens in every best game, and one that gains balls may fail if it
// happens in any game.
func describe(c *pb.Case) (f feature.List) {
	b, ok := plainBoardOf(c)
	if !ok {
		return nil
	}
	n, balls := b.size(), bytes.Count(b.launch, []byte{'1'})
	all, best := b.trials()
	lastEscape := least(best, func(t trial) int { return last(t.escapes) })
	always := func(holds func(trial) bool) bool {
		return !slices.ContainsFunc(best, func(t trial) bool { return !holds(t) })
	}
	f.Number("the right answer is %s", len(best[0].escapes))
	f.Number("the board has %s wildcards", b.wildcards())
	f.Number("the best game needs %s ticks for its last escape", lastEscape)
	f.Number("the best game lasts %s ticks", least(best, func(t trial) int { return last(t.ends) }))
	f.Number("the best game destroys %s balls", balls-len(best[0].escapes))
	// Few games differ in their events, so each question is asked of few.
	bestEvents, anyEvents := []events{}, events(0)
	for _, t := range best {
		if !slices.Contains(bestEvents, t.events) {
			bestEvents = append(bestEvents, t.events)
		}
	}
	for _, t := range all {
		anyEvents |= t.events
	}
	for _, h := range happenings {
		f.Either(h.says+" in every best game", h.denies+" in some best game", !slices.ContainsFunc(bestEvents, func(e events) bool { return e&h.any == 0 }))
		f.Either(h.says+" for some setting of the wildcards", h.denies+", however the wildcards are set", anyEvents&h.any != 0)
	}
	f.Number("the best game needs %s wildcards set to mirrors", least(best, mirrorsSet))
	for _, setting := range []struct{ cell, name string }{{".", "left empty"}, {"/", "set to /"}, {`\`, `set to \`}} {
		f.Some("%s wildcard must be "+setting.name, always(func(t trial) bool { return strings.Contains(t.setting, setting.cell) }))
		f.HangsOn("every wildcard were "+setting.name, always(func(t trial) bool { return strings.Trim(t.setting, setting.cell) != "" }))
	}
	f.Either("the wildcards must not all be set alike", "the wildcards can all be set alike",
		always(func(t trial) bool { return t.setting != "" && strings.Trim(t.setting, t.setting[:1]) != "" }))
	f.HangsOn("the wildcards were set one at a time, each to what is best so far", greedy(all) != len(best[0].escapes))
	f.Either("the setting of the wildcards matters", "the setting of the wildcards does not matter", len(best) < len(all))
	f.Either("the first wildcard must be a mirror", "the first wildcard need not be a mirror", always(func(t trial) bool { return t.setting != "" && t.setting[0] != '.' }))
	f.Either("the last wildcard must be a mirror", "the last wildcard need not be a mirror", always(func(t trial) bool { return t.setting != "" && !strings.HasSuffix(t.setting, ".") }))
	f.Number("the best game needs a mirror on a wildcard whose number, in reading order, is %s", least(best, func(t trial) int { return len(strings.TrimRight(t.setting, ".")) }))
	f.Number("in the best game some ball turns %s times", least(best, func(t trial) int { return t.mostTurns }))
	f = append(f, lateness("the last escape of the best game", lastEscape, n)...)
	f.Some("%s wildcard lies on the edge of the board", bytes.Contains(b.edge(), []byte{'?'}))
	return slices.Concat(b.layout(), f)
}

// lateness measures the tick of an escape against the size of the board.
func lateness(escape string, tick, n int) (f feature.List) {
	f.Number(escape+" takes %s times as many ticks as the board has rows", (tick+n-1)/n)
	f.Number(escape+" comes %s ticks after tick N", tick-n)
	f.Number(escape+" comes %s ticks after tick 2N", tick-2*n)
	f.Number(escape+" comes %s ticks after tick N x N", tick-n*n)
	return f
}

// layout describes what can be seen of a board before any game.
func (b plainBoard) layout() (f feature.List) {
	n := b.size()
	f.Number("the board has %s rows", n)
	f.Number("the board has %s balls", bytes.Count(b.launch, []byte{'1'}))
	for side, name := range sideNames {
		flags := slices.Clone(b.launch[side*n:][:n])
		f.Some("%s ball starts from the "+name+" side", bytes.Contains(flags, []byte{'1'}))
		slices.Reverse(flags)
		f.Either("the flags of the "+name+" side differ when read backwards", "the flags of the "+name+" side read the same backwards", !bytes.Equal(flags, b.launch[side*n:][:n]))
	}
	f.Is("the first slot", "loaded", b.launch[0] == '1')
	f.Is("the last slot", "loaded", b.launch[4*n-1] == '1')
	f.Number("the board has %s mirrors", len(b.cells)-b.wildcards()-bytes.Count(b.cells, []byte{'.'}))
	f.Some("%s mirror lies on the edge of the board", bytes.ContainsAny(b.edge(), `/\`))
	f.Is("the number of rows", "even", n%2 == 0)
	return f
}

// edge returns the cells of the outer rows and columns.
func (b plainBoard) edge() (cells []byte) {
	n := b.size()
	for i, cell := range b.cells {
		if i < n || i >= n*(n-1) || i%n == 0 || i%n == n-1 {
			cells = append(cells, cell)
		}
	}
	return cells
}
