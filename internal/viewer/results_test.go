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

	want, err := servertest.New(t).CheckOutput(t.Context(), &pb.CheckOutputRequest{Puzzle: "pancakes", Input: input, Output: output})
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
	p.expect("#printed", "Your program printed “Case #3: 1” for this case, and should print “Case #3: 2”.")
	p.press(`[title="Previous case"]`, kb.Enter)
	p.expect("#printed", "")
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
}

func TestACheckSaysWhatIsWrongAndNoMore(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#pancakes", stillness)
	p.expect("#answer", 3)
	var topDown strings.Builder
	for i, stack := range strings.Fields(p.text("#text"))[1:] {
		fmt.Fprintf(&topDown, "Case #%d: %d\n", i+1, strings.Count(stack, "+-")+strings.Count(stack, "-+")+strings.Count(stack[:1], "-"))
	}
	p.paste("#mine", topDown.String())
	p.expect("#check-verdict", "Wrong")

	p.paste("#mine", "Case #0: 3\nCase #1: 4\n")
	p.expect("#findings", "case 1: cases are counted from 0, and must be counted from 1Apart from that, every answer is right.")

	// The server passes over a game that was cleared, and the stepper does not.
	p.goTo("darts")
	p.paste("#text", "1S1S1S\n2S2S2S\n3S3S3S\n")
	p.retype("#case", kb.Backspace)
	p.paste("#mine", "6\n8\n")
	p.press("#next-wrong", kb.Enter)
	p.expect("#case", "3S3S3S")
	p.expectPart("#printed", "“8”")

	p.goTo("pinball")
	p.paste("#mine", "0")
	p.expectPart("#check-working", "on tick")
	for _, width := range []int64{1280, 920, 320} {
		p.do(screen(width, 800, false))
		p.require(fmt.Sprint("each ball's tick is in sight at ", width), `((working) => {
			const range = new Range(), texts = document.createTreeWalker(working, NodeFilter.SHOW_TEXT);
			for (let text; text = texts.nextNode(); ) for (const {index, 0: tick} of text.data.matchAll(/tick \d+/g)) {
				range.setStart(text, index);
				range.setEnd(text, index + tick.length);
				if (range.getBoundingClientRect().right > working.getBoundingClientRect().right) return false;
			}
			return true;
		})(document.querySelector("#check-working"))`)
	}
}

func TestALongOutputIsShownInPartAndCopiedWhole(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	input := "12\n" + strings.Repeat(strings.Repeat("12345", 1800)+"\n", 12)
	want, err := servertest.New(t).SolveText(t.Context(), &pb.SolveTextRequest{Puzzle: "sheep", Text: input})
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
	list, err := api.ListPuzzles(t.Context(), &pb.ListPuzzlesRequest{})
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
			posed, err := api.GetPuzzle(t.Context(), &pb.GetPuzzleRequest{Puzzle: puzzle.GetName(), Language: language})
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
