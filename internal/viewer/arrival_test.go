package viewer_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/puzzled/puzzled/server"
)

func TestTheLastMapsLegendDoesNotReadTheNextInput(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#walls", stillness)
	for _, next := range []func(){
		func() { p.openFile("next.txt", corners) },
		func() { p.drop("h1", corners, 1) },
		func() { p.pasteOn("h1", corners) },
		func() { p.press("#text", kb.End, "\n"); p.retype("#text", kb.Backspace+corners) },
		func() { p.selectText("#text", 0, len("0,1,0")); p.insert(corners[:len(corners)-1]) },
	} {
		p.openFile("level.csv", "0,1,0\n")
		p.expectPart("#text-error", "needs a legend")
		p.retype("[name=wall]", "1")
		p.press("[name=diagonal]", " ")
		p.expect("#dug", "0,0,0\n")
		next()
		p.expect("#answer", 7)
		p.expect("#output", "-1\n")
	}

	p.openFile("level.csv", "0,1,0\n")
	p.expectPart("#text-error", "needs a legend")
	p.retype("[name=wall]", "1")
	p.expect("#answer", 1)
	p.openFile("street.map", "type octile\nheight 1\nwidth 4\nmap\n.@@.\n")
	p.expect("#answer", 2)
	p.press(`[title="Undo"]`, kb.Enter)
	p.expect("#dug", "0,0,0\n")
}

func TestAnOutputIsJudgedOnlyByTheInputThatItWasGivenFor(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	for _, c := range []struct {
		puzzle string
		change func()
	}{
		{"pinball", func() { p.paste("#text", ownBoard) }},
		{"walls", func() { p.click("#board") }},
		{"darts", func() { p.press("#case", kb.End, "#") }},
		{"sheep", func() { p.press("#random", kb.Enter) }},
		{"pancakes", func() { p.openFile("B.in", "1\n+\n") }},
	} {
		p.goTo(c.puzzle)
		p.await("an output", "output.value")
		right := p.text("#output")
		p.paste("#mine", right)
		p.expect("#check-verdict", "Accepted")
		c.change()
		p.await("the output to be set aside", "!outdated.hidden")
		p.expect("#check-verdict", "")
		p.expect("#mine", right)
		p.press(`[title="Undo"]`, kb.Enter)
		p.expect("#check-verdict", "Accepted")
	}

	p.press(`[title="Redo"]`, kb.Enter)
	p.reload()
	p.press("#outdated button", kb.Enter)
	p.expect("#check-verdict", "Wrong")
	p.paste("#text", "1\n-\n")
	p.selectText("#mine", 0, 0)
	p.pasteFromClipboard("#mine", "Case #1: 1")
	p.insert("Case #1: 1")
	p.expect("#check-verdict", "Accepted")
}

func TestANewBoardOfTheSameSizeIsShownWholeAndFromTheStart(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	p.paste("[name=size]", "20")
	for _, next := range []func(){
		func() { p.paste("#text", strings.Repeat(strings.Repeat(".", 20)+"\n", 20)+strings.Repeat("1", 80)) },
		func() { p.press("#random", kb.Enter) },
		func() { p.press(`[title="Undo"]`, kb.Enter) },
	} {
		p.expect("[name=size]", 20)
		p.await("a game", `document.querySelector(".balls input") && scrubber.max > 1`)
		p.press("#board", "+l")
		p.expect("#tick", 1)
		p.await("the zoom", `board.matches(".zoomed")`)
		next()
		p.await("the whole board", `!board.matches(".zoomed")`)
		p.await("the new game", `escaped.textContent === "0"`)
		p.expect("#tick", 0)
	}
}
