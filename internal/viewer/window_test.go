package viewer_test

import (
	"context"
	"fmt"
	neturl "net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// page is one window. Its test fails on anything in the console, which is where
// exceptions and breaches of the content security policy go.
type page struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	messages []string
	// failedCalls are the calls that Chromium logged as failed, as it does any that is refused.
	failedCalls []string
}

func open(t *testing.T, url string, before ...chromedp.Action[chromedp.Void]) *page {
	t.Helper()
	ctx, closeWindow := chromedp.NewContext(browser(t))
	p := &page{t: t, ctx: ctx}
	t.Cleanup(func() {
		// A later test's server may get the same port, and so this one's stored work.
		ending, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_, _ = chromedp.Run(ending, chromedp.Evaluate[string](`Storage.prototype.setItem = () => {}, localStorage.clear(), ""`))
		if origin, err := neturl.Parse(url); err == nil {
			_ = chromedp.Do(ending, command(storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: "http://" + origin.Host, StorageTypes: "indexeddb"}))
		}
		closeWindow()
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, message := range p.messages {
			t.Errorf("in the console: %s", message)
		}
	})
	if err := chromedp.Listen(ctx, p.record); err != nil {
		t.Fatal(err)
	}
	p.do(append(before, chromedp.Navigate(url))...)
	return p
}

func (p *page) record(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		p.messages = append(p.messages, (&chromedp.ExceptionError{ExceptionDetails: event.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		p.messages = append(p.messages, "a call of console."+string(event.Type))
	case *log.EventEntryAdded:
		switch entry := event.Entry; {
		case entry.Source == "network" && strings.Contains(entry.URL, "/puzzled.v1."):
			p.failedCalls = append(p.failedCalls, entry.URL)
		case entry.Level != "verbose":
			p.messages = append(p.messages, entry.Text+" "+entry.URL)
		}
	}
}

// forgive takes out of the console's record the messages that a test has brought about.
func (p *page) forgive(part string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.messages = slices.DeleteFunc(p.messages, func(message string) bool { return strings.Contains(message, part) })
}

func (p *page) refusals() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.failedCalls)
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

// eval returns the value of a JavaScript expression, as a string.
func (p *page) eval(format string, args ...any) (value string) {
	p.t.Helper()
	p.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) (err error) {
		value, err = chromedp.Evaluate[string]("String("+fmt.Sprintf(format, args...)+")")(ctx, target)
		return err
	}))
	return value
}

// text returns what an element says, or "" if there is none.
func (p *page) text(selector string) string {
	p.t.Helper()
	return p.eval(`((e) => e?.value ?? e?.textContent ?? "")(document.querySelector(%q))`, selector)
}

// until waits for a condition, and on failure shows what the page said.
func (p *page) until(what string, holds func() bool) {
	p.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > patience {
			p.t.Fatalf("waited in vain for %s; the page says:\n%s", what, p.eval("document.body.innerText.slice(0, 2000)"))
		}
	}
}

func (p *page) expect(selector string, want any) {
	p.t.Helper()
	p.until(fmt.Sprintf("%s to say %q", selector, fmt.Sprint(want)), func() bool { return p.text(selector) == fmt.Sprint(want) })
}

func (p *page) expectPart(selector, part string) {
	p.t.Helper()
	p.until(fmt.Sprintf("%s to hold %q", selector, part), func() bool { return strings.Contains(p.text(selector), part) })
}

// click clicks an element. A reply may push that from under the pointer after it has been
// aimed at, so a click that misses is kept from the page and made again.
func (p *page) click(selector string) {
	p.t.Helper()
	p.until("a click to land on "+selector, func() bool {
		p.eval(`((aim) => {
			const guard = (event) => {
				aim.landed ??= Boolean(event.target.closest(%q));
				if (aim.landed) return;
				event.preventDefault();
				event.stopImmediatePropagation();
			};
			for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
				addEventListener(type, guard, {capture: true, signal: aim.signal});
			}
		})(window.aim = new AbortController())`, selector)
		p.do(chromedp.Click(chromedp.CSS(selector)))
		return p.eval("(aim.abort(), aim.landed)") == "true"
	})
}

// press focuses an element and presses keys on it.
func (p *page) press(selector string, keys ...string) {
	p.t.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(strings.Join(keys, "")))
}

// set replaces a field's value at a stroke, as pasting or choosing does.
func (p *page) set(selector, value string) {
	p.t.Helper()
	p.do(chromedp.WaitReady(chromedp.CSS(selector)))
	p.eval(`((e) => {
		e.value = %q;
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}));
	})(document.querySelector(%q))`, value, selector)
}

// command is a step that sends one command of the DevTools protocol.
func command[P, R any](c cdp.Command[P, R], params P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, c, params)
		return err
	})
}

// stillness keeps games and pancakes from playing, which is most of a browser's work.
var stillness = command(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
	Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}},
})

func screen(width, height int64, touch bool) chromedp.Action[chromedp.Void] {
	return command(emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, DeviceScaleFactor: 0.5, Mobile: touch,
	})
}

// selectAll selects a field's text once it can be typed over. A field that shows a part of
// the input is empty and read-only until the server has read that.
func (p *page) selectAll(selector string) {
	p.t.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector + ":read-write")))
	p.eval("document.activeElement.select()")
}

// paste puts a text in place of a field's, as the browser's own editing does.
func (p *page) paste(selector, text string) {
	p.t.Helper()
	p.selectAll(selector)
	p.insert(text)
}

// pasteFromClipboard sends only the event of a paste, for a page that takes the text itself.
func (p *page) pasteFromClipboard(selector, text string) {
	p.t.Helper()
	p.eval(`((data) => {
		data.setData("text", %q);
		document.querySelector(%q).dispatchEvent(new ClipboardEvent("paste", {clipboardData: data, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, text, selector)
}

// pasteOn clicks an element that is no field, and pastes.
func (p *page) pasteOn(selector, text string) {
	p.t.Helper()
	p.click(selector)
	p.pasteFromClipboard(selector, text)
}

func (p *page) selectText(selector string, from, to int) {
	p.t.Helper()
	p.press(selector)
	p.eval("document.activeElement.setSelectionRange(%d, %d)", from, to)
}

func (p *page) insert(text string) {
	p.t.Helper()
	p.do(command(input.InsertText, input.InsertTextParams{Text: text}))
}

// retype types over a field's text, a key at a time.
func (p *page) retype(selector, keys string) {
	p.t.Helper()
	p.selectAll(selector)
	p.do(chromedp.KeyEvent(keys))
}

func (p *page) undo() {
	p.t.Helper()
	p.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl)))
}

func (p *page) redo() {
	p.t.Helper()
	p.do(chromedp.KeyEvent("Z", chromedp.KeyModifiers(kb.ModifierCtrl)))
}

// goTo opens a puzzle's page in the same tab.
func (p *page) goTo(name string) {
	p.t.Helper()
	p.eval("location.hash = %q", name)
	p.do(chromedp.WaitReady(chromedp.CSS(".stage." + name)))
}

func (p *page) reload() {
	p.t.Helper()
	p.do(chromedp.Reload(), chromedp.WaitReady(chromedp.CSS(".stage")))
}

// require fails unless a JavaScript condition holds at this very moment.
func (p *page) require(what, condition string) {
	p.t.Helper()
	if p.eval("Boolean(%s)", condition) != "true" {
		p.t.Fatalf("it is not so that %s; the page says:\n%s", what, p.eval(`document.querySelector("main").innerText.slice(0, 2000)`))
	}
}

// await waits for a JavaScript condition.
func (p *page) await(what, condition string) {
	p.t.Helper()
	p.until(what, func() bool { return p.eval("Boolean(%s)", condition) == "true" })
}

// boardMiddle scrolls the board into sight, and returns its middle.
func (p *page) boardMiddle() (x, y float64) {
	p.t.Helper()
	place := p.eval(`((e) => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2].join(" ");
	})(board)`)
	if _, err := fmt.Sscan(place, &x, &y); err != nil {
		p.t.Fatal(err)
	}
	return x, y
}
