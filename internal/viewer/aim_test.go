package viewer_test

import (
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/puzzled/puzzled/server"
)

// drag moves the mouse, with its button down, from one point to another in one jump.
func (p *page) drag(fromX, fromY, toX, toY float64) {
	p.t.Helper()
	p.do(chromedp.MouseEvent(chromedp.MousePressed, fromX, fromY, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseMoved, toX, toY, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, toX, toY, chromedp.ButtonLeft))
}

func TestAPasteGoesToTheCardThatWasClicked(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#darts", stillness)
	p.await("the page to be whole", "window.output?.value && statement.textContent")
	p.pasteOn(`[aria-label="Check your program"] .hint`, "37")
	p.expect("#check-verdict", "Accepted")
	p.pasteOn("#statement h3", "1S1S1S")
	p.pasteOn(`[aria-label="Contest output"] h2`, "1S1S1S")
	p.expect("#text", "1S2D*3T\n")
	p.pasteOn("h1", "1S1S1S")
	p.expect("#answer", 3)
}

func TestOnlyKeysAndDragsOnABoardEditIt(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	// A key that scrolled the page would move the board from under the next click.
	p.eval(`void (onkeydown = onkeypress = (event) => event.target.matches("select"))`)
	const keys = kb.ArrowDown + " " + kb.Enter + "1.#"
	var x, y, margin float64
	for _, c := range []struct{ puzzle, text string }{{"pinball", ownBoard}, {"walls", "#\n#\n#\n#\n#\n"}} {
		p.goTo(c.puzzle)
		p.paste("#text", c.text)
		p.expect("#verdict", "Proven")
		for _, leave := range []func(){
			func() { p.eval("document.activeElement.blur()") },
			func() { p.press("#stop") },
			func() { p.click(".jumps button") },
			func() {
				x, y = p.boardMiddle()
				margin, _ = strconv.ParseFloat(p.eval("board.getBoundingClientRect().left + 4"), 64)
				p.do(chromedp.MouseClickXY(margin, y))
			},
			func() { p.press("#text"); x, y = p.boardMiddle(); p.drag(margin, y, margin, y+40) },
			func() { p.do(chromedp.MouseClickXY(margin, y, chromedp.ButtonRight)) },
		} {
			leave()
			p.do(chromedp.KeyEvent(keys))
			p.require("the keys changed nothing", `!document.querySelector(".surface [aria-live]").textContent && language.value === "en"`)
			p.expect("#text", c.text)
		}
	}
	p.drag(margin, y-100, margin, y+100)
	p.expect("#text", "#\n#\n#\n#\n#\n")
	p.drag(margin, y, x, y)
	p.expect("#text", "#\n#\n.\n#\n#\n")
}

func TestUndoInAnotherFieldIsThatFieldsOwn(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	for _, c := range []struct{ puzzle, text, field string }{
		{"pinball", ownBoard, "[name=wildcards]"}, {"walls", corners, "[name=wall]"}, {"sheep", "2\n1\n2\n", "#mine"},
	} {
		p.goTo(c.puzzle)
		p.paste("#text", c.text)
		p.press(c.field, "1")
		p.undo()
		p.expect(c.field, "")
		for _, field := range []string{c.field, "#output", "#language"} {
			p.press(field)
			p.undo()
			p.undo()
			p.expect("#text", c.text)
		}
	}
}

func TestAFileInTheMainFieldIsReadByTheServerAsItIs(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	for _, c := range []struct{ puzzle, pasted, fault string }{
		{"sheep", "3\n1692\n125\n", "expected case 3 of the 3 that line 1 counts"},
		{"sheep", "1\n1692\n125\n", "after the 1 case that line 1 counts"},
		{"pancakes", "+-\n--\n", "expected the number of cases"},
	} {
		p.goTo(c.puzzle)
		p.pasteFromClipboard("#case", c.pasted)
		p.expectPart("#case-error", c.fault)
		p.expect("#text", c.pasted)
		p.expect("#answer", "–")
	}
}
