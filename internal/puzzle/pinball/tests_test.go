package pinball

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/dev/puzzletest"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
)

const (
	// longestFlightTicks is the most that a contest game can last. A cell is passed twice at
	// most, and the 19 other paths between slots take 34 of those passes at least.
	longestFlightTicks = 167
	// latestCollision is the last tick by which two balls can share those passes and then meet.
	latestCollision = 83
)

func TestTheRecipeOfTheTestSet(t *testing.T) {
	puzzletest.Rebuilds(t, &Puzzle, func(s *puzzletest.Set) {
		s.AddText("no-balls", "a program that needs a ball", "1\n3\n0000")
		s.AddText("one-ball", "a slip on the smallest game", "1\n0\n0010")
		s.AddText("four-at-once", "a program that misses a collision on the first tick", "1\n3\n1111")
		s.AddText("trading", "a program that destroys balls which only trade cells", "2\n00\n00\n10000100")
		s.AddText("three-meet", "a program that destroys balls in pairs", "3\n000\n020\n000\n010010010000")
		s.AddText("four-meet", "a program that destroys only two balls of four", "3\n000\n000\n000\n010010010010")

		const n = solver.ContestMaxSize
		r := contest.NewRandom(1)
		// climbed tries boards for a launch until one reaches a goal.
		climbed := func(launch string, goal int, score func(record) int) *pb.Case {
			for {
				b := plainBoard{drawMirrors(r, n, contest.Certain), []byte(launch)}
				contest.Climb(r, b.cells, `/\`, 20_000, func() int { return score(houseRules{}.play(b)) })
				if score(houseRules{}.play(b)) >= goal {
					return b.toCase()
				}
			}
		}
		s.Add("longest-flight", "any limit on the ticks of a game that is too low",
			climbed("0001"+strings.Repeat("0", 4*n-4), longestFlightTicks, func(game record) int { return last(game.escapes) }))
		s.Add("latest-collision", "a program that lets a ball escape once it has lasted long enough",
			climbed(strings.Repeat("1", 4*n), latestCollision, lastCollision))
		// The two balls of a corner always meet, so the most that can escape have one at each.
		s.Add("most-escapes", "too little room for the balls, or for the answer",
			climbed(strings.Repeat("0"+strings.Repeat("1", n-1), 4), 4*n-4, func(game record) int { return len(game.escapes) }))
		s.Add("empty-board", "a slip where every slot is loaded and no ball turns", loadedBoard(r, n, 0, 100).toCase())

		var cases []*pb.Case
		for range 2500 {
			size := contest.Pick(r, r.Between(1, n), r.Between(3, n), n)
			b := loadedBoard(r, size, contest.Pick(r, 5, 20, 40, 70, 95), contest.Pick(r, 25, 50, 75, 90, 100))
			for wanted := min(size*size, contest.Pick(r, 0, r.Between(1, 4), solver.ContestMaxWildcards)); b.wildcards() < wanted; {
				b.cells[r.Intn(len(b.cells))] = '?'
			}
			cases = append(cases, b.toCase())
		}
		for range 100 {
			cases = append(cases, tightestWildcards(r).toCase(), busiestGame(r).toCase())
		}
		s.Cover(cases, studyBoard)
	})
}

// climbsToTheBest reports whether changing one wildcard at a time, and never for the worse,
// can lead from a setting to a best one.
func climbsToTheBest(all []trial, from string, most int) bool {
	scores := map[string]int{}
	for _, t := range all {
		scores[t.setting] = len(t.escapes)
	}
	reached := []string{from}
	for i := 0; i < len(reached) && scores[reached[i]] < most; i++ {
		for at := range 3 * len(from) {
			next := reached[i][:at/3] + anySetting[at%3:][:1] + reached[i][at/3+1:]
			if scores[next] >= scores[reached[i]] && !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return slices.ContainsFunc(reached, func(setting string) bool { return scores[setting] == most })
}

// studyBoard aims at each size, at each thing that can happen in a game, and at each way
// to try too few settings.
func studyBoard(c *pb.Case) (answer int, aims puzzletest.Aims) {
	b, _ := plainBoardOf(c)
	all, best := b.trials()
	answer, wildcards := len(best[0].escapes), b.wildcards()
	always := func(holds func(trial) bool) bool {
		return !slices.ContainsFunc(best, func(t trial) bool { return !holds(t) })
	}
	aims.Add(true, 1, "answer", "a slip where the answer is %d", answer)
	aims.Add(answer > 0, 3, "size", "a slip where N is %d", b.size())
	aims.Add(answer > 0, 4, "wildcards", "a slip where the number of wildcards is %d", wildcards)
	aims.Add(answer == 0 && b.size() > 2 && bytes.ContainsRune(b.launch, '1'), 2, "none-escape", "a program that expects some ball to escape")
	aims.Add(answer > 8 && answer == bytes.Count(b.launch, []byte{'1'}), 2, "all-escape", "a program that expects some ball to vanish")
	aims.Add(b.size() == solver.ContestMaxSize && wildcards == solver.ContestMaxWildcards && !bytes.ContainsRune(b.launch, '0'), 5, "largest",
		"a program that is too slow, or has too little room, at every limit at once")
	for _, h := range happenings {
		happens := always(func(t trial) bool { return t.events&h.any != 0 })
		aims.Add(happens && wildcards == 0, 3, "play", "a slip where %s", h.says)
		aims.Add(happens && wildcards > 0, 3, "best-play", "a slip where %s under every best setting", h.says)
	}
	if wildcards == 0 {
		return answer, aims
	}
	names := map[byte]string{'.': "empty", '/': "/", '\\': `\`}
	for _, choice := range []byte(anySetting) {
		for i := range wildcards {
			aims.Add(always(func(t trial) bool { return t.setting[i] == choice }), 1, "one-wildcard",
				"a program that never makes wildcard %d of %d %s", i+1, wildcards, names[choice])
		}
		alike := strings.Repeat(string(choice), wildcards)
		aims.Add(len(best) == 1 && best[0].setting == alike, 1, "one-setting", "a search that skips making all %d wildcards %s", wildcards, names[choice])
		aims.Add(!climbsToTheBest(all, alike, answer), 3, "greedy", "a program that starts with every wildcard %s, and improves one at a time", names[choice])
	}
	aims.Add(len(best) == 1 && wildcards == solver.ContestMaxWildcards, 10, "one-setting", "a search that skips some settings, where only one is the best")
	return answer, aims
}
