package server

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/dev/testbed"
)

var (
	hangul      = regexp.MustCompile(`\p{Hangul}`)
	englishWord = regexp.MustCompile(`[a-z]{2}`)
	limitLines  = regexp.MustCompile(`## (?:Limits|제한)\n\n((?:- .*\n)+)`)
	number      = regexp.MustCompile(`\d[\d,]*`)
	// The LaTeX that pandoc makes of a wide table, or of a block with a language, does not
	// compile in Kattis's template.
	unprintable = regexp.MustCompile("(?m)^(\\|.{50,}|```.+)$")
	code        = regexp.MustCompile("(?s)```.*?```|`.*?`")
)

func TestEveryPuzzleIsPosedInEveryLanguage(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, p := range catalog.Puzzles {
		for tag, language := range map[string]string{"": "en", "EN_us.UTF-8": "en", "ko": "ko", "ko-KR": "ko"} {
			posed, err := r.GetPuzzle(testbed.Context(t), &pb.GetPuzzleRequest{Puzzle: p.Name, Language: tag})
			if err != nil || posed.GetLanguage() != language || len(posed.GetSamples()) == 0 {
				t.Fatalf("%s in %q: got %v, %v", p.Name, tag, posed, err)
			}
			text, korean := posed.GetStatement(), language == "ko"
			if !strings.HasPrefix(text, "# "+posed.GetTitle()+"\n\n"+posed.GetBody()) || hangul.MatchString(posed.GetTitle()) != korean ||
				!korean && posed.GetTitle() != p.Posing.Title || strings.ContainsAny(code.ReplaceAllString(text, ""), "<$") ||
				strings.Contains(text, "%!") || unprintable.MatchString(text) {
				t.Errorf("%s in %s: got\n%s", p.Name, language, text)
			}
			for _, sample := range posed.GetSamples() {
				solved, err := r.SolveText(testbed.Context(t), &pb.SolveTextRequest{Puzzle: p.Name, Text: sample.GetInput()})
				if err != nil || solved.GetOutput() != sample.GetOutput() || sample.GetWorking() == "" || korean && englishWord.MatchString(sample.GetWorking()) {
					t.Errorf("%s in %s: got the sample %v, and solving it gives %v, %v", p.Name, language, sample, solved, err)
				}
				for _, part := range []string{sample.GetInput(), sample.GetOutput(), sample.GetWorking()} {
					if !strings.Contains(text, "```\n"+part+"```\n") {
						t.Errorf("%s in %s: the statement lacks %q", p.Name, language, part)
					}
				}
			}
			if stated, want := statedLimits(text), limitNumbers(posed.GetLimits()); !slices.Equal(stated, want) {
				t.Errorf("%s in %s: the statement's limits are %v, and the numbers are %v", p.Name, language, stated, want)
			}
		}
	}
}

// statedLimits returns the numbers in a statement's list of limits.
func statedLimits(statement string) (numbers []string) {
	for _, n := range number.FindAllString(limitLines.FindString(statement), -1) {
		numbers = append(numbers, strings.ReplaceAll(n, ",", ""))
	}
	return numbers
}

func limitNumbers(limits []*pb.Limit) (numbers []string) {
	for _, limit := range limits {
		numbers = append(numbers, slices.Compact([]string{strconv.Itoa(int(limit.GetMin())), strconv.Itoa(int(limit.GetMax()))})...)
	}
	return numbers
}
