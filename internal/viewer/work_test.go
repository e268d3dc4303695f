package viewer_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/puzzled/puzzled/server"
)

const (
	// ownBoard is written as no program would write it back.
	ownBoard = "Sample Input\n...\n./.\n...\n010 000 000 001\n"
	// corners needs 7 breaks, which is one more than the contest allows.
	corners = ".####\n#####\n#####\n#####\n####.\n"
)

func TestWorkOutlivesAReloadAnotherPageAndItsTab(t *testing.T) {
	t.Parallel()
	base := serve(t, server.Config{}).url
	p := open(t, base, stillness)
	p.paste("#text", ownBoard)
	p.set("#speed", "30")
	p.press("#loop", kb.Enter)
	p.set("[name=limit]", "60s")
	p.goTo("walls")
	p.paste("#text", corners)
	p.set("#cap", "contest")
	p.set("[name=style]", "contest")
	p.goTo("sheep")
	p.press(`[title="Next case"]`, kb.Enter)
	p.retype("#case", "12x")
	p.paste("#mine", "Case #1: 1")
	p.reload()

	// A new tab starts from this work, and what is undone there is not undone here.
	for _, p := range []*page{open(t, base+"#sheep", stillness), p} {
		p.expect("#case", "12x")
		p.expect("#place", 2)
		p.expect("#text", "3\n1692\n12x\n125\n")
		p.expect("#mine", "Case #1: 1")
		p.goTo("walls")
		p.expect("#answer", -1)
		p.expect("[name=style]", "contest")
		p.undo()
		p.expect("#answer", 7)
		p.goTo("pinball")
		p.expect("#text", ownBoard)
		p.expect("#speed", 30)
		p.expect("[name=limit]", "60s")
		p.await("the loop to be off", `loop.ariaPressed === "false"`)
	}
}

func TestASharedGameNeverReplacesOnesOwnBoard(t *testing.T) {
	t.Parallel()
	base := serve(t, server.Config{}).url
	p := open(t, base+"#pinball", stillness)
	p.paste("#text", ownBoard)
	theirs := func() {
		p.eval("location.href = %q", linkAtTick(t, base, 1))
		p.expect("#live", "Live")
		p.expect("[name=size]", 5)
	}
	p.paste("#mine", "2")
	theirs()
	p.expect("#mine", "")
	p.paste("#mine", "1")
	p.reload()
	p.expect("#live", "Live")
	p.expect("#check-verdict", "Accepted")
	p.eval("history.back()")
	p.expect("#text", ownBoard)
	p.expect("#mine", "2")
	p.expect("#check-verdict", "Accepted")

	theirs()
	p.expect("#answer", 1)
	p.retype("[name=size]", "0")
	p.press("#board", kb.ArrowDown, ".")
	p.require("what changes nothing leaves the game as it was", `answer.textContent === "1" && live.textContent === "Live"`)
	p.click("#board")
	p.expectPart("#text", "0 0 1 0 0\n")
	p.require("the edited board is no longer theirs", `location.hash === "#pinball"`)
	p.undo()
	p.undo()
	p.expect("#text", ownBoard)

	p.expect("#verdict", "Proven")
	p.press("#share", kb.Enter)
	p.expect("#live", "Live")
	p.reload()
	p.expect("#live", "Live")
	p.expect("#text", ownBoard)
}

func TestARefusedTextStaysToBeMendedAndHasNoAnswer(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t, server.Config{}).url, stillness)
	for _, c := range []struct {
		puzzle, text string
		buttons      []string
	}{
		{"pinball", "2\n0 0\n0 7\n1 0 0 0 0 0 0 0\n", []string{"#solve", "#share"}},
		{"walls", "2\n.#\n#x\n", []string{"#solve"}},
	} {
		p.goTo(c.puzzle)
		p.expect("#verdict", "Proven")
		p.paste("#text", c.text)
		p.expectPart("#text-error", "line 3, column ")
		p.click("#board")
		p.press("#board", kb.Enter, ".")
		for _, button := range c.buttons {
			p.press(button, kb.Enter)
		}
		p.require("there is no answer", `answer.textContent === "–" && verdict.textContent === "No answer" && !output.value`)
		p.expect("#text", c.text)
	}
	p.goTo("sheep")
	p.expect("#answer", 5076)
	p.paste("#text", "2\n1692\n12x\n")
	p.expectPart("#case-error", "line 3, column 3")
	p.expect("#answer", "–")
}

func TestWhatIsTypedWhileTheServerIsDownIsAnswered(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	first := serve(t, server.Config{})
	p := open(t, first.url+"#walls", stillness)
	p.paste("#text", "0,1,0\n")
	p.retype("[name=wall]", "1")
	p.expect("#answer", 1)
	first.stop()
	p.click("#board")
	p.goTo("darts") // for the first time, so that its example has never been read
	p.retype("#case", "1D2S#10S")
	p.expectPart("#connection", "Trying again")

	serveAt(t, server.Config{}, first.addr)
	p.expect("#answer", 9)
	p.expect("#text", "1D2S#10S\n")
	p.goTo("walls")
	p.expect("#text", "0,0,0\n")
	p.expect("#answer", 0)
	p.undo()
	p.expect("#text", "0,1,0\n")
	p.expect("#answer", 1)
}

func TestABoardIsResizedEmptiedAndBroughtBack(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	const board = "2\n1 0\n0 3\n1 0 0 1 1 0 0 1\n"
	p.paste("#text", board)
	p.expect("[name=size]", 2)
	p.retype("[name=size]", "3"+kb.Enter)
	const grown = "3\n1 0 0\n0 3 0\n0 0 0\n1 0 0 0 1 0 0 1 0 0 0 1\n"
	p.expect("#text", grown)
	p.press("#board")
	p.retype("[name=size]", "10") // by way of 1
	p.expectPart("#text", "\n0 3 0 0 0 0 0 0 0 0\n")
	p.undo()
	p.expect("#text", grown)
	p.expect("[name=size]", 3)
	p.paste("[name=size]", "1001")
	p.expectPart(".table .error:not(:empty)", "at most 1000")
	p.press("#empty", kb.Enter)
	p.expect("#text", "3\n0 0 0\n0 0 0\n0 0 0\n0 0 0 0 0 0 0 0 0 0 0 0\n")
	p.undo()
	p.undo()
	p.expect("#text", board)
	p.expect("[name=size]", 2)
	for _, refused := range []string{"0", "2.5", "1001"} {
		p.retype("[name=size]", refused)
		p.expect("#text", board)
		p.press("#board")
	}
	p.redo()
	p.expect("#text", grown)

	// In the text box too, undo takes back the last edit, wherever that was made.
	p.goTo("walls")
	p.paste("#text", corners)
	p.expect("#answer", 7)
	p.click("#board")
	p.expectPart("#text", "##.##")
	p.press("#text")
	p.undo()
	p.expect("#text", corners)
	p.expect("[name=cols]", 5)
	p.retype("[name=cols]", "2")
	const narrow = "5 2\n.#\n##\n##\n##\n##\n"
	p.expect("#text", narrow)
	p.undo()
	p.expect("[name=cols]", 5)
	p.retype("[name=size]", "5000")
	p.expect("#text", corners)
	p.redo()
	p.expect("#text", narrow)
}

func TestWorkTooLargeForTheStoresIsKeptOrSaidToBeAtRisk(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	address := serve(t, server.Config{}).url + "#darts"
	p := open(t, address, stillness)
	p.expect("#answer", 37)
	games := strings.Repeat("1S2S3S\n", 50)
	p.fill("sessionStorage", 0)
	p.paste("#text", games)
	p.expectPart("#unsaved", "darts")

	p.eval("sessionStorage.clear(), localStorage.clear()")
	p.fill("sessionStorage", 200)
	p.fill("localStorage", 200)
	p.paste("#text", games+"1D2D3D\n")
	p.expect("#unsaved", "")
	p.awaitSave()
	p.reload()
	for _, p := range []*page{open(t, address, stillness), p} {
		p.expect("#text", games+"1D2D3D\n")
		p.undo()
		p.expect("#text", games)
	}
}

func TestAFingerScrollsOverTheMapUnlessItIsAskedToPaint(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#walls", screen(390, 844, true),
		command(emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}))
	p.paste("#text", corners)
	p.expect("#answer", 7)
	swipe := func(right, down float64) {
		x, y := p.boardMiddle()
		for step, kind := range []input.DispatchTouchEventType{"touchStart", "touchMove", "touchMove", "touchMove"} {
			at := &input.TouchPoint{X: x + right*float64(step), Y: y + down*float64(step)}
			p.do(command(input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{at}}))
		}
		p.do(command(input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}}))
	}
	p.press("#brush", kb.Enter)
	swipe(0, -25)
	const painted = ".####\n##.##\n##.##\n#####\n####.\n"
	p.expect("#text", painted)

	p.press("#brush", kb.Enter)
	p.do(chromedp.Blur(chromedp.CSS("#brush")))
	swipe(25, 0)
	scrolled := p.eval("scrollY")
	swipe(0, -40)
	p.await("the page to scroll", "scrollY > "+scrolled)
	p.expect("#text", painted)
}
