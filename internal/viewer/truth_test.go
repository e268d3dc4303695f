package viewer_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/puzzled/puzzled/server"
)

func TestAHungServerLeavesNoOldAnswerOnShow(t *testing.T) {
	t.Parallel()
	api := serveUnreliably(t)
	p := open(t, api.url, stillness)
	for _, c := range []struct{ puzzle, field, text, answer string }{
		{"darts", "#case", "10T10T10T", "3000"},
		{"walls", "#text", corners, "7"},
		{"pinball", "#text", ownBoard, "2"},
	} {
		p.goTo(c.puzzle)
		p.paste("#mine", "0")
		p.expect("#check-verdict", "Wrong")
		p.await("an output", "output.value")
		api.hang()
		p.paste(c.field, c.text)
		p.require("the page is waiting", `answer.textContent === "–" && verdict.textContent === "Waiting" && !output.value && !findings.textContent`)
		api.restore()
		p.expect("#answer", c.answer)
	}
}

func TestTheMainFieldIsAWindowOnTheInput(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t, server.Config{}).url+"#sheep", stillness)
	var numbers strings.Builder
	for n := range 100 {
		fmt.Fprintln(&numbers, n+1)
	}
	file := "Sample Input 1\n100\n" + numbers.String()
	p.paste("#case", file)
	p.expect("#text", file)
	p.retype("#place", "57") // with no Enter
	p.expect("#case", 57)
	p.expect("#answer", 570)
	p.press("#case", kb.End, kb.Backspace, kb.Backspace, "1692")
	p.expect("#answer", 5076)
	p.expect("#place", 57)
	p.expect("#text", strings.Replace(file, "\n57\n", "\n1692\n", 1))
	p.expectPart("#output", "Case #57: 5076\n")
	p.press("#case", " 3")
	p.expect("#case-error", "This field holds one number, with no blank in it.")
	p.retype("#place", "570")
	p.await("the last case", `place.value === "100" && document.querySelector("#case").value === "100"`)

	for _, c := range []struct{ puzzle, pasted, output string }{
		{"sheep", "3\n1692\n125\n0", "Case #1: 5076\nCase #2: 9000\nCase #3: INSOMNIA\n"},
		{"sheep", "2 1,692 0", "Case #1: 5076\nCase #2: INSOMNIA\n"},
		{"pancakes", "5\r\n-\r\n-+\r\n+ -\r\n+++\r\n--+-\r\n", "Case #1: 1\nCase #2: 1\nCase #3: 2\nCase #4: 0\nCase #5: 3\n"},
		{"pancakes", "예제 입력 1\n１\n\n－\n", "Case #1: 1\n"},
		{"pancakes", "Sample Input\n2\n+\n-\n", "Case #1: 0\nCase #2: 1\n"},
		{"darts", "Input\n\"1S2D*3T\"\n1d2s#10s\n", "37\n9\n"},
	} {
		p.goTo(c.puzzle)
		p.pasteFromClipboard("#case", c.pasted)
		p.expect("#output", c.output)
		first, _, _ := strings.Cut(strings.TrimPrefix(c.output, "Case #1: "), "\n")
		p.expect("#answer", first)
	}
	p.retype("#case", "1S2X")
	p.expectPart("#case-error", "column 4: found 'X'")
}

func TestAClearedCaseKeepsItsPlace(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	for _, c := range []struct {
		puzzle, count string
		cases         [3]string
	}{{"sheep", "3\n", [3]string{"1", "22", "3"}}, {"pancakes", "3\n", [3]string{"+", "--", "-"}}, {"darts", "", [3]string{"1S1S1S", "2S2S2S", "3S3S3S"}}} {
		p.goTo(c.puzzle)
		text := c.count + strings.Join(c.cases[:], "\n")
		p.paste("#text", text)
		for range 2 {
			p.retype("#case", kb.Backspace)
			p.press(`[title="Next case"]`, kb.Enter)
		}
		p.expect("#case", c.cases[2])
		p.expect(".stepper span", "of 3")
		for i, each := range c.cases[:2] {
			p.retype("#place", fmt.Sprint(i+1))
			p.press("#case", each)
		}
		p.expect("#text", text)
	}
}

func TestThePageRecoversFromAProxysAnswers(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	api := serveUnreliably(t)
	p := open(t, api.url, stillness)
	p.expect("#verdict", "Proven")
	for _, c := range []struct {
		status                             int
		body, puzzle, text, said, answered string
	}{
		{http.StatusInternalServerError, "oops", "pinball", ownBoard, "HTTP 500", "2"},
		{http.StatusOK, "<!doctype html><h1>Sign in</h1>", "walls", corners, "sign in", "7"},
		{http.StatusForbidden, "<!doctype html><h1>Sign in</h1>", "darts", "1S1S1S", "sign in", "3"},
		{http.StatusInternalServerError, `{"code": "E1", "details": "oops"}`, "sheep", "1\n1\n", "HTTP 500", "10"},
		{http.StatusNotFound, `{"code": "not_found", "message": "no route"}`, "pancakes", "1\n-\n", "HTTP 404", "1"},
	} {
		api.answer(c.status, c.body)
		p.goTo(c.puzzle)
		p.paste("#text", c.text)
		p.expectPart("#connection", c.said)
		api.restore()
		p.expect("#answer", c.answered)
		p.await("the statement", "statement.textContent")
		p.expect("#connection", "")
	}
}

func TestAWithdrawnTokenLeavesTheTypingWhereItWas(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	first := serve(t, server.Config{Tokens: []string{"old"}})
	p := open(t, first.url+"#sheep", stillness)
	p.press("#token", "old", kb.Enter)
	p.expect("#answer", 5076)
	first.stop()
	serveAt(t, server.Config{Tokens: []string{"new"}}, first.addr)
	p.retype("#case", "1")
	p.expectPart("dialog .error", "refused")
	p.do(chromedp.KeyEvent("25"))
	p.pasteOn("dialog h2", "new")
	p.expect("#case", 125)
	p.press("#token", "new", kb.Enter)
	p.expect("#answer", 9000)
}

func TestLiveIsSaidOnlyOfAStreamThatMoves(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	api := serveUnreliably(t)
	p := open(t, link(t, api.url, 200*time.Millisecond, 0, true), stillness)
	p.expect("#live", "Live")
	api.hang()
	p.expect("#live", "Connecting")
	api.restore()
	p.expect("#live", "Live")
}

func TestCopyNeverGivesALinkThatPlaysOtherwise(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	base := serve(t, server.Config{}).url
	ended := linkAtTick(t, base, 99)
	p := open(t, ended, stillness)
	p.expect("#live", "Ended")
	p.expect("#verdict", "Proven")
	seen := map[string]bool{"": true, ended: true}
	for _, change := range []func(){func() {}, func() { p.press("#loop", kb.Enter) }, func() { p.set("#speed", "2") }} {
		change()
		p.expect("#link", "")
		p.press("#share", kb.Enter)
		p.until("a new link", func() bool { return !seen[p.text("#link")] })
		seen[p.text("#link")] = true
		p.expect("#live", "Live")
	}
	p.reload()
	p.expect("#speed", 2)
	p.await("the game to loop", `loop.ariaPressed === "true"`)
}

func TestErrorsUseThePagesOwnWords(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	p.expect("#verdict", "Proven")
	p.set("[name=wildcards]", "99")
	p.press("#random", kb.Enter)
	p.expect(`[aria-label="Start from"] .error`, "Wildcards: found 99, expected 0 to 64")
	p.paste("#text", strings.Repeat(strings.Repeat(".", 257)+"\n", 257)+strings.Repeat("0", 4*257))
	p.expect("#answer", 0)
	p.press("#share", kb.Enter)
	p.expect(`[aria-label="Share"] .error`, "found a board of 257 x 257, and a link holds at most 256 x 256")
}
