package viewer_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/puzzled/puzzled/server"
)

// fill leaves a store only so many characters of room.
func (p *page) fill(store string, spare int) {
	p.t.Helper()
	p.eval(`((store) => {
		store.setItem("spare", "x".repeat(%d));
		for (let size = 2 ** 23, key = 0; size >= 1; ) try { store.setItem(key++, "x".repeat(size)) } catch { size /= 2 }
		if (store.spare) store.removeItem("spare");
	})(%s)`, spare, store)
}

// awaitSave waits until the page could be closed with no question asked.
func (p *page) awaitSave() {
	p.t.Helper()
	p.await("the work to be stored", `dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
}

// newTab makes a window a new tab of the same browser, once the old one's work is stored.
func (p *page) newTab(address string) {
	p.t.Helper()
	p.awaitSave()
	p.eval(`addEventListener("pagehide", () => sessionStorage.clear())`)
	p.reload()
	p.goTo(address)
}

func TestAnOldTabNeverLosesTheWorkOfANewerOne(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	address := serve(t, server.Config{}).url + "#sheep"
	old := open(t, address, stillness)
	old.expect("#answer", 5076)
	newer := open(t, address, stillness)
	const work = "2\n11\n12\n"
	newer.paste("#text", work)
	newer.awaitSave()
	old.await("the newer work to reach this tab's store", `localStorage["puzzled.sheep"]`)

	old.press(`[title="Next case"]`, kb.Enter)
	old.set("[name=cases]", "9")
	old.awaitSave()
	newer.newTab("sheep")
	newer.expect("#text", work)

	// An edit there is the latest work, and what it displaces is one Undo away.
	old.paste("#case", "7")
	old.awaitSave()
	newer.await("the edit to reach this tab's store", `localStorage["puzzled.sheep"].includes("1692\\n7")`)
	newer.newTab("sheep")
	newer.expect("#case", 7)
	newer.undo()
	newer.expect("#text", work)
	old.undo()
	old.expect("#case", 0)
}

func TestNoNumberOfLargeDocumentsPushesOneOut(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	address := serve(t, server.Config{}).url + "#darts"
	games := strings.Repeat("1S2S3S\n", 50)
	first := open(t, address, stillness)
	first.expect("#answer", 37)
	first.fill("localStorage", 200)
	first.fill("sessionStorage", 200)
	first.paste("#text", games)
	first.awaitSave()

	later := open(t, address, stillness)
	for i := range 9 {
		later.paste("#text", fmt.Sprintf("%dD2D3D\n%s", i, games))
		later.newTab("darts")
	}
	first.reload()
	first.expect("#text", games)
}

func TestUndoReachesALargeInputAfterAReload(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#pancakes", stillness)
	p.expect("#answer", 3)
	// The database holds a large value in another way, so this one must be hard to compress.
	stack, random := make([]byte, 500_000), rand.New(rand.NewPCG(1, 0))
	for i := range stack {
		stack[i] = "+-"[random.IntN(2)]
	}
	p.fill("localStorage", 200)
	p.fill("sessionStorage", 200)
	p.openFile("B.in", "3\n+\n-\n"+string(stack))
	p.expect(".stepper span", "of 3")
	p.press("#example", kb.Enter)
	p.awaitSave()
	p.reload()
	p.undo()
	p.expect(".stepper span", "of 3")
}

// The file is what a browser held after these pages had been used in the first release.
func TestWorkStoredInVersion1OpensWhole(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	stored, err := os.ReadFile("testdata/work-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	base := serve(t, server.Config{}).url
	p := open(t, base+"#nothing", stillness)
	p.eval(`((stored) => {
		for (const [key, value] of stored.localStorage) localStorage[key] = JSON.stringify(value);
		const opening = indexedDB.open("puzzled");
		opening.onupgradeneeded = () => opening.result.createObjectStore("documents").add(...stored.documents[0].reverse());
		opening.onsuccess = () => document.title = "stored";
	})(%s)`, stored)
	p.expect("title", "stored")
	p.do(chromedp.Navigate(base + "#pinball"))
	for _, c := range []struct {
		puzzle string
		shown  map[string]any
		steps  int
		first  string
	}{
		{"pinball", map[string]any{"#text": ownBoard, "#speed": 30, "[name=limit]": "60s", "#check-verdict": "Accepted"}, 2, "8\n0 0 0 2 0"},
		{"walls", map[string]any{"[name=wall]": 1, "[name=diagonal]:checked": "on", "#text": "1,1,1\n0,1,0\n1,1,1\n", "#answer": 1}, 3, "5\n..##.\n"},
		{"sheep", map[string]any{"#case": "1 2", "#place": 2, ".stepper span": "of 3", "[name=cases]": 7}, 1, "3\n1692\n0\n125\n"},
		{"darts", map[string]any{"#text": "1S2S3S\n1D2D3D\n", "#wrong-cases": 2}, 2, "1S2D*3T\n"},
		{"pancakes", map[string]any{"#text": "2\n+-+-+-\n---\n", "#answer": 6}, 1, "2\n--+-\n+-+--+\n"},
	} {
		p.goTo(c.puzzle)
		for selector, want := range c.shown {
			p.expect(selector, want)
		}
		for range c.steps {
			p.undo()
		}
		p.expectPart("#text", c.first)
	}
	p.goTo("pinball")
	for range 3 {
		p.redo()
	}
	p.expectPart("#text", "3\n0 0 0\n0 2 0\n")
}
