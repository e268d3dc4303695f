package pinball

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
)

// The solver core plays by the true rules only, and tells only who escapes. The mistakes
// bend the rules, and the features and the extremes ask what happened on the way, so
// they share this plain simulation of boards of contest size.

// anySetting is what a wildcard may be set to.
const anySetting = `./\`

// plainBoard holds a board's cells, row by row, and its flags.
type plainBoard struct{ cells, launch []byte }

func plainBoardOf(c *pb.Case) (plainBoard, bool) {
	m := c.GetPinball().GetBoard()
	if len(m.GetRows()) > solver.ContestMaxSize {
		return plainBoard{}, false
	}
	b := plainBoard{[]byte(strings.Join(m.GetRows(), "")), []byte(m.GetLaunch())}
	return b, b.wildcards() <= solver.ContestMaxWildcards
}

func (b plainBoard) toCase() *pb.Case {
	return newCase(contest.SplitRows(b.cells, b.size()), string(b.launch))
}

func (b plainBoard) size() int { return len(b.launch) / 4 }

func (b plainBoard) wildcards() int { return bytes.Count(b.cells, []byte{'?'}) }

// settings yields each way to set the wildcards, and the board so set, in buffers that it reuses.
func (b plainBoard) settings(choices string) iter.Seq2[[]byte, plainBoard] {
	return func(yield func([]byte, plainBoard) bool) {
		set := plainBoard{slices.Clone(b.cells), b.launch}
		var fill func(from int, setting []byte) bool
		fill = func(from int, setting []byte) bool {
			at := bytes.IndexByte(b.cells[from:], '?')
			if at < 0 {
				return yield(setting, set)
			}
			for i := range len(choices) {
				if set.cells[from+at] = choices[i]; !fill(from+at+1, append(setting, choices[i])) {
					return false
				}
			}
			return true
		}
		fill(0, make([]byte, 0, solver.ContestMaxWildcards))
	}
}

// houseRules are ways to bend the rules. The zero value is the true game.
type houseRules struct {
	// swapped makes each mirror act as the other.
	swapped bool
	// tradersVanish destroys balls that trade cells, and tradersHit lets them first
	// destroy a third ball in the cell where they land.
	tradersVanish, tradersHit bool
	// A ball that starts inside the board may miss the mirror, or the other ball, in its first cell.
	missesFirstMirror, missesFirstBall bool
}

func (h houseRules) turned(from solver.Heading, mirror byte) solver.Heading {
	if (mirror == '/') != h.swapped {
		return from ^ 1
	}
	return from ^ 3
}

// events is a set of the things that can happen in a game.
type events uint32

const (
	twoMeet events = 1 << iota
	threeMeet
	fourMeet
	meetOnMirror
	meetOnEmpty
	meetHeadOn
	meetAtAnAngle
	meetAtOnce
	tradeCells
	crossesOwnPath
	crossesAnyPath
	hitsMirrorTwice
	turnsAtOnce
	escapeTogether
	turnsTwiceRunning
	entersWreck
	followsClosely
	followsLaterBall
	// There are four of each of these, in the order of the headings.
	escapesHeading
	hitsSlashHeading     = escapesHeading << 4
	hitsBackslashHeading = escapesHeading << 8
)

// record is what happened in a game.
type record struct {
	// escapes holds the tick of each escape in order, and ends that of each ball's end.
	escapes, ends []int
	events        events
	mostTurns     int
	// endless is set where bent rules send a ball round for ever.
	endless bool
}

type ball struct {
	row, col, slot, turns int
	lastTurn              int // a tick
	heading               solver.Heading
}

var moves = [...]struct{ rows, cols int }{solver.Down: {1, 0}, solver.Left: {0, -1}, solver.Up: {-1, 0}, solver.Right: {0, 1}}

func (b plainBoard) launched() (balls []ball) {
	n := b.size()
	balls = make([]ball, 0, bytes.Count(b.launch, []byte{'1'}))
	for slot, flag := range b.launch {
		if i := slot % n; flag == '1' {
			at := [...][2]int{{-1, i}, {i, n}, {n, n - 1 - i}, {n - 1 - i, -1}}[slot/n]
			balls = append(balls, ball{row: at[0], col: at[1], slot: slot, heading: solver.Heading(slot / n)})
		}
	}
	return balls
}

// square is what a game knows of a cell.
type square struct {
	// visitors has a bit for the slot of each ball that has been here.
	visitors uint64
	// crowd is how many balls came on tick, with a bit in came for each one's heading.
	// Those that stayed, on tick left, have their new headings in leaving, and stayer is
	// the slot of the last of them.
	tick, left                   int16
	crowd, came, leaving, stayer uint8
	wrecked                      bool
}

// play plays a board that has no wildcards.
func (h houseRules) play(b plainBoard) (game record) {
	n, balls := b.size(), b.launched()
	ticks := make([]int, 2*len(balls))
	game.escapes, game.ends = ticks[:0:len(balls)], ticks[len(balls):][:0]
	var squares [solver.ContestMaxSize * solver.ContestMaxSize]square
	for tick := 1; len(balls) > 0; tick++ {
		if tick > 2*len(b.cells)+1 {
			game.endless = true
			break
		}
		inside := balls[:0]
		for _, ball := range balls {
			ball.row, ball.col = ball.row+moves[ball.heading].rows, ball.col+moves[ball.heading].cols
			if min(ball.row, ball.col) < 0 || max(ball.row, ball.col) >= n {
				game.note(escapeTogether, last(game.escapes) == tick)
				game.note(escapesHeading<<ball.heading, true)
				game.escapes, game.ends = append(game.escapes, tick), append(game.ends, tick)
				continue
			}
			stays := h.enter(&game, &ball, &squares[ball.row*n+ball.col], b.cells[ball.row*n+ball.col], tick)
			if stays {
				inside = append(inside, ball)
			} else {
				game.ends = append(game.ends, tick)
			}
		}
		balls = inside[:0]
		for _, ball := range inside {
			s := &squares[ball.row*n+ball.col]
			if s.crowd > 1 && (tick > 1 || !h.missesFirstBall) {
				game.collide(s, b.cells[ball.row*n+ball.col], tick)
				continue
			}
			if int(s.left) != tick {
				s.left, s.leaving = int16(tick), 0
			}
			s.leaving, s.stayer = s.leaving|1<<ball.heading, uint8(ball.slot)
			balls = append(balls, ball)
		}
	}
	return game
}

// enter brings a ball into a cell and turns it. It reports false if the ball vanished on the way.
func (h houseRules) enter(game *record, b *ball, s *square, cell byte, tick int) bool {
	if int(s.tick) != tick {
		s.tick, s.crowd, s.came = int16(tick), 0, 0
	}
	follows := int(s.left) == tick-1 && s.leaving != 0
	traded := follows && s.leaving&(1<<(b.heading^2)) != 0
	game.note(followsClosely, follows)
	game.note(followsLaterBall, follows && int(s.stayer) > b.slot)
	game.note(tradeCells, traded)
	if traded && h.tradersVanish {
		if h.tradersHit {
			s.crowd++
		}
		return false
	}
	again := s.visitors&(1<<b.slot) != 0
	game.note(crossesOwnPath, again)
	game.note(entersWreck, s.wrecked)
	game.note(crossesAnyPath, s.visitors != 0 && s.crowd == 0)
	s.visitors, s.crowd, s.came = s.visitors|1<<b.slot, s.crowd+1, s.came|1<<b.heading
	if cell == '.' || tick == 1 && h.missesFirstMirror {
		return true
	}
	game.note(hitsMirrorTwice, again)
	game.note(turnsAtOnce, tick == 1)
	game.note(hitsSlashHeading<<b.heading, cell == '/')
	game.note(hitsBackslashHeading<<b.heading, cell != '/')
	b.heading = h.turned(b.heading, cell)
	game.note(turnsTwiceRunning, b.turns > 0 && b.lastTurn == tick-1)
	b.turns, b.lastTurn = b.turns+1, tick
	game.mostTurns = max(game.mostTurns, b.turns)
	return true
}

func (game *record) note(e events, happened bool) {
	if happened {
		game.events |= e
	}
}

func (game *record) collide(s *square, cell byte, tick int) {
	const vertical = 1<<solver.Down | 1<<solver.Up
	game.ends = append(game.ends, tick)
	s.wrecked = true
	game.note(twoMeet, true)
	game.note(threeMeet, s.crowd == 3)
	game.note(fourMeet, s.crowd == 4)
	game.note(meetOnMirror, cell != '.')
	game.note(meetOnEmpty, cell == '.')
	game.note(meetHeadOn, s.came&(s.came>>2) != 0)
	game.note(meetAtAnAngle, s.came&vertical != 0 && s.came&^vertical != 0)
	game.note(meetAtOnce, tick == 1)
}

// last returns the last of some ticks, or 0.
func last(ticks []int) int {
	if len(ticks) == 0 {
		return 0
	}
	return ticks[len(ticks)-1]
}

// lastCollision returns the tick of the last collision of a game, or 0.
func lastCollision(game record) int {
	ends, escapes := game.ends, game.escapes
	for len(escapes) > 0 && last(escapes) == last(ends) {
		ends, escapes = ends[:len(ends)-1], escapes[:len(escapes)-1]
	}
	return last(ends)
}
