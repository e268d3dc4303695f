package pinball

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
)

const (
	// variationSteps is how many changes are tried on a board, and variationGames bounds
	// the games that are played to try every setting after them.
	variationSteps = 100
	variationGames = 400
)

// vary changes any mirrors of a board that leave its traits as they are. It then turns the
// board with its balls so that, over the set, each wildcard in order needs each setting.
func vary(r *contest.Random) puzzle.Variation {
	turner := contest.NewTurner(r)
	return func(c *pb.Case) *pb.Case {
		b, _ := plainBoardOf(c)
		all, best := b.trials()
		wildcards, want, games := b.wildcards(), traitsOf(b, best), 0
		contest.Climb(r, b.cells, anySetting, variationSteps, func() int {
			// Most changes already spoil the best game, which is one game to play.
			if games > variationGames || b.wildcards() != wildcards || outlineOf(houseRules{}.play(b.under(best[0].setting))) != want.outline {
				return 0
			}
			games += len(all)
			if _, now := b.trials(); traitsOf(b, now) != want {
				return 0
			}
			return 1
		})
		return b.turned(turner.Pick(func(turn contest.Turn) []string { return want.aims(b, turn) })).toCase()
	}
}

// aims says what the wildcards would need if the board were turned.
func (t traits) aims(b plainBoard, turn contest.Turn) (aims []string) {
	marks := plainBoard{make([]byte, len(b.cells)), b.launch}
	for at, i := 0, 0; i < len(t.needs); at++ {
		if b.cells[at] == '?' {
			marks.cells[at], i = t.needs[i], i+1
		}
	}
	needs := strings.ReplaceAll(string(marks.turned(turn).cells), "\x00", "")
	for i, need := range needs {
		if need != '?' {
			aims = append(aims, fmt.Sprint(len(needs), i, need))
		}
	}
	if t.bestSettings == 1 && needs != "" && strings.Trim(needs, needs[:1]) == "" {
		aims = append(aims, needs)
	}
	return aims
}

// outline is how a game goes.
type outline struct {
	escapes, lastEscape, lastCollision int
	meetings                           events
}

func outlineOf(game record) outline {
	const meetings = twoMeet | threeMeet | fourMeet | meetOnMirror | meetOnEmpty | meetHeadOn | meetAtAnAngle | meetAtOnce | tradeCells
	return outline{len(game.escapes), last(game.escapes), lastCollision(game), game.events & meetings}
}

// bentRules are the slips that a variation must go on catching, if its board does.
var bentRules = [...]houseRules{
	{swapped: true}, {tradersVanish: true}, {tradersVanish: true, tradersHit: true},
	{missesFirstMirror: true}, {missesFirstBall: true}, {missesFirstMirror: true, missesFirstBall: true},
}

// traits are what a variation must not change.
type traits struct {
	outline
	bestSettings int
	// needs has the wildcards that are the same in every best setting, and a ? for the others.
	needs string
	// catches is for a board with no wildcards.
	catches [len(bentRules)]bool
}

func traitsOf(b plainBoard, best []trial) traits {
	needs := []byte(best[0].setting)
	for i := range needs {
		if slices.ContainsFunc(best, func(t trial) bool { return t.setting[i] != needs[i] }) {
			needs[i] = '?'
		}
	}
	t := traits{outline: outlineOf(best[0].record), bestSettings: len(best), needs: string(needs)}
	for i := 0; i < len(bentRules) && len(needs) == 0; i++ {
		t.catches[i] = len(bentRules[i].play(b).escapes) != t.escapes
	}
	return t
}

// under returns the board with its wildcards set.
func (b plainBoard) under(setting string) plainBoard {
	cells := slices.Clone(b.cells)
	for i := range len(setting) {
		cells[bytes.IndexByte(cells, '?')] = setting[i]
	}
	return plainBoard{cells, b.launch}
}

// turned returns a board on which every game is this one's, turned.
func (b plainBoard) turned(turn contest.Turn) plainBoard {
	n := b.size()
	cells, launch := turn.Cells(b.cells, n), bytes.Repeat([]byte{'0'}, 4*n)
	if turn.SwapsDiagonals() {
		cells = []byte(strings.NewReplacer(`/`, `\`, `\`, `/`).Replace(string(cells)))
	}
	slots := plainBoard{launch: bytes.Repeat([]byte{'1'}, 4*n)}.launched()
	for _, loaded := range b.launched() {
		row, col := turn.Place(loaded.row, loaded.col, n)
		launch[slices.IndexFunc(slots, func(s ball) bool { return s.row == row && s.col == col })] = '1'
	}
	return plainBoard{cells, launch}
}
