package pinball

import (
	"slices"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/feature"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// Wildcards hide a bug in the game itself: a program that plays one setting wrongly often
// gets the right answer from another. A board with none has just one game, so what happens
// in it decides, and it is cheap to ask what its answer hangs on.
var fixedBoards = puzzle.Subset{Name: "boards with no wildcards", Into: withoutWildcards, Describe: describeFixed}

func withoutWildcards(c *pb.Case) *pb.Case {
	b, ok := plainBoardOf(c)
	if !ok {
		return c
	}
	for i, cell := range b.cells {
		if cell == '?' {
			b.cells[i] = anySetting[i%len(anySetting)]
		}
	}
	return newCase(contest.SplitRows(b.cells, b.size()), string(b.launch))
}

func describeFixed(c *pb.Case) (f feature.List) {
	b, ok := plainBoardOf(c)
	if !ok || b.wildcards() > 0 {
		return nil
	}
	game := houseRules{}.play(b)
	f.Number("the right answer is %s", len(game.escapes))
	f.Number("the last escape comes after %s ticks", last(game.escapes))
	f.Number("the game lasts %s ticks", last(game.ends))
	f.Number("the game destroys %s balls", len(game.ends)-len(game.escapes))
	f.Number("some ball turns %s times", game.mostTurns)
	for _, h := range happenings {
		f.Either(h.says, h.denies, game.events&h.any != 0)
	}
	f = slices.Concat(f, b.layout(), lateness("the last escape", last(game.escapes), b.size()))
	b.misreadings(func(change string, other plainBoard) {
		f.HangsOn(change, len(houseRules{}.play(other).escapes) != len(game.escapes))
	})
	return f
}

// misreadings calls try with each board that the same text gives, if the statement is misread.
func (b plainBoard) misreadings(try func(change string, other plainBoard)) {
	n := b.size()
	flagged := func(change string, edit func(launch []byte)) {
		other := plainBoard{b.cells, slices.Clone(b.launch)}
		edit(other.launch)
		try(change, other)
	}
	for side, name := range sideNames {
		flagged("the flags of the "+name+" side were read backwards", func(launch []byte) { slices.Reverse(launch[side*n:][:n]) })
	}
	flagged("the flags of the bottom and left sides were read backwards", func(launch []byte) {
		slices.Reverse(launch[2*n : 3*n])
		slices.Reverse(launch[3*n:])
	})
	flagged("the slots were numbered anticlockwise", slices.Reverse)
	transposed := make([]byte, len(b.cells))
	for i, cell := range b.cells {
		transposed[i%n*n+i/n] = cell
	}
	try("the board's rows were its columns", plainBoard{transposed, b.launch})
}
