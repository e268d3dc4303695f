package viewer_test

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/server"
)

func TestALinkOpensAsMailAndChatLeaveIt(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	base := serve(t, server.Config{}).url
	p := open(t, base+"#darts", stillness)
	for i, form := range []string{"#t=%s.", "#t=%s%%20", "#t%%3D%s", "#t%%253d%s)", "#t=%%20%s%%22%%3E,", "#t=%s&utm_source=mail"} {
		_, token, _ := strings.Cut(linkAtTick(t, base, 1+i%2), "#t=")
		p.eval("location.hash = %q", fmt.Sprintf(form, token))
		p.expect("#tick", 1+i%2)
	}
	p.eval(`location.hash = "t=AQABgNDqtrczgISvXwNcjAAuZTDr"`) // made by the first release
	p.expect("#answer", 3)

	for _, damaged := range []string{"t=AQABgNDqtrczgISv", "t="} {
		p.eval("location.hash = %q", damaged)
		p.expectPart("#cover", "copy the whole link again")
		p.click("#guest a")
		p.expect("#verdict", "Proven")
	}
	p.eval(`location.hash = "AQABgNDqtrczgISv"`)
	p.expectPart(".failure .error", "names no puzzle")
	p.eval(`location.hash = "Walls."`)
	p.expect("#answer", 5)
}

func TestTryAgainRecoversFromAScriptThatDidNotCome(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	var lost atomic.Value
	lost.Store("/js/views/sheep.js")
	proxy := serve(t, server.Config{}).proxy()
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == lost.Load() {
			http.Error(w, "no replica is up", http.StatusServiceUnavailable)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	p := open(t, front.URL+"#sheep", stillness)
	p.do(chromedp.WaitVisible(chromedp.CSS("#unloaded button")))
	lost.Store("")
	p.press("#unloaded button", kb.Enter)
	p.do(chromedp.WaitReady(chromedp.CSS(".stage")))
	p.expect("#answer", 5076)
	p.forgive("/js/views/sheep.js")
}

// inFrame returns the value of a JavaScript expression in the page's first frame, or "" while
// that cannot be had.
func (p *page) inFrame(expression string) (value string) {
	p.t.Helper()
	p.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		tree, err := cdp.Call(ctx, target, cdppage.GetFrameTree, cdp.Empty{})
		if err != nil || len(tree.FrameTree.ChildFrames) == 0 {
			return err
		}
		world, err := cdp.Call(ctx, target, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: tree.FrameTree.ChildFrames[0].Frame.ID})
		if err == nil {
			result, err := cdp.Call(ctx, target, runtime.Evaluate, runtime.EvaluateParams{Expression: "String(" + expression + ")", ContextID: world.ExecutionContextID})
			if err == nil && result.ExceptionDetails == nil {
				value = strings.Trim(string(result.Result.Value), `"`)
			}
		}
		return nil
	}))
	return value
}

func TestAPageEmbedsMoreGamesThanABrowserHasConnections(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		frame := fmt.Sprintf(`<iframe width="200" height="200" src="%s"></iframe>`, html.EscapeString(r.FormValue("game")))
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">`, strings.Repeat(frame, 7))
	}))
	t.Cleanup(site.Close)
	game := linkAtTick(t, serve(t, server.Config{FrameAncestors: []string{site.URL}}).url, 4)
	p := open(t, site.URL+"?game="+url.QueryEscape(game), stillness)
	p.until("all seven to play", func() bool {
		return p.inFrame(`[0, 1, 2, 3, 4, 5, 6].map((i) => parent[i].document.querySelector("#tick").textContent).join("")`) == "4444444"
	})
}

func TestAnotherSiteEmbedsALiveGameOnlyIfTheServerAllowsIt(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,"><iframe width="400" height="400" src="%s"></iframe>`, html.EscapeString(r.FormValue("game")))
	}))
	t.Cleanup(site.Close)
	p := open(t, site.URL+"?game=about:blank", stillness)
	embed := func(address string) { p.do(chromedp.Navigate(site.URL + "?game=" + url.QueryEscape(address))) }
	frameSays := func(selector, part string) {
		t.Helper()
		p.until(fmt.Sprintf("the frame's %s to hold %q", selector, part), func() bool {
			return strings.Contains(p.inFrame(fmt.Sprintf("document.querySelector(%q).textContent", selector)), part)
		})
	}
	tokens := []string{"open-sesame"}

	embed(linkAtTick(t, serve(t, server.Config{Tokens: tokens}).url, 4))
	p.until("the browser to refuse the frame", func() bool { return strings.HasPrefix(p.inFrame("location.href"), "chrome-error:") })
	embed(linkAtTick(t, serve(t, server.Config{Tokens: tokens, FrameAncestors: []string{site.URL}}).url, 4))
	frameSays("#cover", "only to those with a token")
	if p.inFrame(`document.querySelector("dialog")`) != "null" {
		t.Error("a frame asked for the token")
	}

	var calls sync.Map
	proxy := serve(t, server.Config{Tokens: tokens, FrameAncestors: []string{site.URL}, PublicWatch: true}).proxy()
	public := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			calls.Store(r.URL.Path, true)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		public.CloseClientConnections()
		public.Close()
	})
	embed(linkAtTick(t, public.URL+"/", 4))
	frameSays(".totals", "Tick 4 / 61 in play0 escaped2 destroyed")
	if shown := p.inFrame(`[...document.querySelectorAll("a, button, input, textarea, select")].filter((e) => e.checkVisibility()).length`); shown != "0" {
		t.Errorf("the frame shows %s controls beside the game", shown)
	}
	embed(link(t, public.URL+"/", 100*time.Millisecond, 0, true))
	frameSays("#escaped", "1")
	frameSays("#escaped", "0") // in the next round
	embed(linkAtTick(t, public.URL+"/", 99))
	frameSays(".readout", "1 escaped2 destroyedEnded")
	embed(link(t, public.URL+"/", time.Second, -time.Hour, false))
	frameSays("#live", "Starts")
	embed(public.URL + "/#walls")
	frameSays(".failure", "only a live link")
	for path := range calls.Range {
		if path != pb.PinballService_WatchPinball_FullMethodName {
			t.Errorf("the frame called %s", path)
		}
	}

	// Opened by itself the link shows the game too, and every other method wants a token.
	p.do(chromedp.Navigate(linkAtTick(t, public.URL+"/", 4)))
	p.expect("#tick", 4)
	protoregistry.GlobalFiles.RangeFilesByPackage("puzzled.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				method := service.Methods().Get(j)
				p.eval(`import("/js/connect.js").then((connect) => connect[%q]({method: "%s/%s", request: {}, token: "", signal: new AbortController().signal}, () => {})).
					catch((error) => document.title = %q + error.code)`,
					map[bool]string{false: "unary", true: "serverStream"}[method.IsStreamingServer()], service.Name(), method.Name(), method.Name())
				want := map[bool]string{false: "unauthenticated", true: "invalid_argument"}[method.Name() == "WatchPinball"]
				p.expect("title", string(method.Name())+want)
			}
		}
		return true
	})
	p.forgive("frame-ancestors")
}
