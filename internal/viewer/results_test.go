package viewer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/encoding/unicode"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/server"
	"github.com/puzzled/puzzled/server/servertest"
)

// drop drops files that all hold one text on an element.
func (p *page) drop(selector, text string, files int) {
	p.t.Helper()
	p.eval(`((data) => {
		for (let i = 0; i < %d; i++) data.items.add(new File([%q], "dropped.txt"));
		document.querySelector(%q).dispatchEvent(new DragEvent("drop", {dataTransfer: data, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, files, text, selector)
}

func TestALearnerOpensAFileAndLearnsWhatIsWrong(t *testing.T) {
	t.Parallel()
	const input, output = "5\r\n-\r\n++\r\n+-\r\n--+-\r\n-+\r\n", "Case #1: 0\nCase #2: 0\nCase #3: 1\nCase #4: 2\nCase #5: 1\n"
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(input)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "B.in")
	if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	p := open(t, serve(t, server.Config{}).url+"#pancakes", stillness)
	p.expect("#answer", 3)
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	p.expect("#text", strings.ReplaceAll(input, "\r", ""))

	want, err := servertest.New(t).CheckOutput(testbed.Context(t), &pb.CheckOutputRequest{Puzzle: "pancakes", Input: input, Output: output})
	if err != nil {
		t.Fatal(want, err)
	}
	p.drop("#mine", output, 1)
	p.expect("#wrong-cases", "1, 3–4")
	p.expectPart("#no-cause", "puzzle stress")
	p.expect("#check-working", want.GetWorkingText())
	p.press("#next-wrong", kb.Enter)
	p.expect("#case", "+-")
	p.expect("#answer", 2)
	p.paste("#mine", p.text("#output"))
	p.expect("#check-verdict", "Accepted")

	var stacks, counts strings.Builder
	for i := range 8 {
		fmt.Fprintf(&stacks, "%s\n", strings.Repeat("-", i+1))
		fmt.Fprintf(&counts, "Case #%d: 0\n", i+1)
	}
	p.drop("h1", "8\n"+stacks.String(), 1)
	p.expect("#case", "-")
	p.drop("#mine", counts.String(), 1)
	p.expectPart("#cause", "adds no flip when the bottom pancake is -")

	p.drop("h1", "1\n+\n", 2)
	p.expectPart(`[aria-label="Input"] .error`, "one at a time")
	p.drop("h1", "1\n+\n", 1)
	p.expect("#answer", 0)
	p.expect("#check-verdict", "Wrong")
}

func TestALongOutputIsShownInPartAndCopiedWhole(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	input := "12\n" + strings.Repeat(strings.Repeat("12345", 1800)+"\n", 12)
	want, err := servertest.New(t).SolveText(testbed.Context(t), &pb.SolveTextRequest{Puzzle: "sheep", Text: input})
	if err != nil {
		t.Fatal(err)
	}
	p := open(t, serve(t, server.Config{}).url+"#sheep", stillness)
	p.expect("#answer", 5076)
	p.drop("h1", input, 1)
	p.expectPart(`[aria-label="Contest output"] .hint`, "Only the start")
	if shown := p.text("#output"); shown == want.GetOutput() || !strings.HasPrefix(want.GetOutput(), shown) {
		t.Errorf("%d characters are shown, which are not a start of the %d", len(shown), len(want.GetOutput()))
	}
	p.eval("navigator.clipboard.writeText = async (text) => document.title = text.length")
	p.press(`[aria-label="Contest output"] .copy`, kb.Enter)
	p.expect("title", len(want.GetOutput()))
}

func TestEveryStatementIsShownWholeInEachLanguage(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	api := servertest.New(t)
	list, err := api.ListPuzzles(testbed.Context(t), &pb.ListPuzzlesRequest{})
	if err != nil {
		t.Fatal(err)
	}
	// If the page left any markup in place, or lost any text, these would differ.
	code := regexp.MustCompile("(?s)```\n.*?```|`[^`]+`")
	markup := regexp.MustCompile(`(?m)^(#+|-|\d+\.) |^\|[-|]+$|\||\*\*`)
	plain := func(markdown string) string {
		var text strings.Builder
		spans := append(code.FindAllString(markdown, -1), "")
		for i, prose := range code.Split(markdown, -1) {
			text.WriteString(markup.ReplaceAllString("\x00"+prose, "")[1:] + strings.Trim(spans[i], "`"))
		}
		return strings.Join(strings.Fields(text.String()), "")
	}
	p := open(t, serve(t, server.Config{}).url+"#darts", stillness)
	for _, puzzle := range list.GetPuzzles() {
		p.goTo(puzzle.GetName())
		for _, language := range []string{"en", "ko"} {
			posed, err := api.GetPuzzle(testbed.Context(t), &pb.GetPuzzleRequest{Puzzle: puzzle.GetName(), Language: language})
			if err != nil {
				t.Fatal(err)
			}
			p.set("#language", language)
			p.expect("#statement h3", posed.GetTitle())
			if got, want := strings.Join(strings.Fields(p.text("#statement")), ""), plain("\n"+posed.GetStatement()); got != want {
				t.Errorf("%s in %s reads\n%s\nwant\n%s", puzzle.GetName(), language, got, want)
			}
		}
	}
	p.reload()
	p.await("the language to be kept", `statement.lang === "ko"`)
}
