package viewer_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/server"
	"github.com/puzzled/puzzled/server/servertest"
)

// crossing is an empty board on which ball 3 and ball 18 meet in the middle on tick
// 3, while ball 1 goes straight down and escapes on tick 6.
var crossing = &pb.Board{Rows: strings.Fields(strings.Repeat("..... ", 5)), Launch: "10100000000000000100"}

// link shares crossing on another replica, which is as good as any.
func link(t *testing.T, base string, interval, age time.Duration, loop bool) string {
	t.Helper()
	reply, err := servertest.New(t).SharePinball(t.Context(), &pb.SharePinballRequest{
		Board: crossing, TickInterval: durationpb.New(interval), StartTime: timestamppb.New(time.Now().Add(-age)), Loop: loop,
	})
	if err != nil {
		t.Fatal(err)
	}
	return base + "#t=" + reply.GetToken()
}

// linkAtTick returns a link to a game so slow that it stays at one tick for any test.
func linkAtTick(t *testing.T, base string, tick int) string {
	t.Helper()
	return link(t, base, time.Hour, time.Duration(tick)*time.Hour+time.Minute, false)
}

func (p *page) expectTickToMove() {
	p.t.Helper()
	from := p.text("#tick")
	p.until("the tick to move", func() bool { return p.text("#tick") != from })
}

func TestAnEditedBoardPlaysToTheCountThatTheAPIGives(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t, server.Config{}).url)
	p.expect("#verdict", "Proven")
	p.expectTickToMove()
	p.click("#loop")
	p.set("#speed", "30")
	p.set("#text", "Sample Input\n...\n...\n...\n000000000000")
	p.expectPart(".notes", "Sample Input")
	p.expect("#answer", 0)

	p.click("#board") // its middle
	p.press("#board", kb.ArrowUp, "?", kb.ArrowUp, kb.Enter, kb.ArrowLeft, " ", kb.ArrowDown, `\`,
		kb.ArrowLeft, kb.Enter, kb.ArrowDown, kb.Enter)
	p.expectPart(".surface [aria-live]", "Slot 11, left: loaded")
	const edited = "3\n2 3 0\n0 1 0\n0 0 0\n1 1 0 0 0 0 0 0 0 0 1 1\n"
	p.expect("#text", edited)

	want, err := servertest.New(t).SolveText(t.Context(), &pb.SolveTextRequest{Puzzle: "pinball", Text: edited})
	if err != nil {
		t.Fatal(err)
	}
	escaped := strings.TrimSpace(want.GetOutput())
	p.until("the game to end", func() bool {
		return p.eval(`document.querySelectorAll(".balls input").length === 4 && toggle.title === "Play" && scrubber.value > 0`) == "true"
	})
	if got := p.text("#escaped"); got != escaped || p.text("#answer") != escaped {
		t.Errorf("at tick %s, %s escaped under the answer %s; the API says %s", p.text("#tick"), got, p.text("#answer"), escaped)
	}
	p.expect("#destroyed", 2)
}

func TestASecondPageFollowsASharedLinkInStep(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	author := open(t, serve(t, server.Config{}).url+"?private=1")
	author.expect("#verdict", "Proven")
	author.press("#share", kb.Enter)
	author.expect("#live", "Live")
	shared := author.text("#link")
	if strings.Contains(shared, "private") {
		t.Errorf("the link %s has the page's query in it", shared)
	}
	// With this start, a guest that played the game by itself would never catch up.
	author.expectTickToMove()
	author.expectTickToMove()

	guest := open(t, shared)
	guest.expect("#live", "Live")
	guest.expect("#text", author.text("#text"))
	agreed := map[string]bool{}
	guest.until("both pages to show the same tick, at four ticks", func() bool {
		if tick := author.text("#tick"); tick == guest.text("#tick") {
			agreed[tick] = true
		}
		return len(agreed) == 4
	})
}

func TestAWatcherCanLeaveTheLiveTickAndReturn(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	base := serve(t, server.Config{}).url
	p := open(t, linkAtTick(t, base, 4))
	p.expect("#tick", 4)
	p.expect("#destroyed", 2)

	p.press("#scrubber", kb.ArrowLeft, kb.ArrowLeft)
	p.expect("#live", "Not live")
	p.expect("#tick", 2)
	p.expect("#destroyed", 0)
	p.press(`.balls input[value="1"]`, " ")
	p.expect("#fate", "Ball 1 enters from the top, and escapes by slot 15 on tick 6.")
	p.press(`.balls input[value="1"]`, kb.ArrowRight)
	p.expect("#fate", "Ball 3 enters from the top, and collides with ball 18 at row 3, column 3 on tick 3.")

	p.click("#rejoin")
	p.expect("#tick", 4)

	// More links than the browser has connections: each must close the stream before it.
	for i := range 7 {
		p.eval("location.href = %q", linkAtTick(t, base, 1+i%2))
		p.expect("#tick", 1+i%2)
	}
	p.eval("location.href = %q", linkAtTick(t, base, 99))
	p.expect("#live", "Ended")
	p.expect("#escaped", 1)
	p.eval("location.href = %q", link(t, base, time.Second, -time.Hour, false))
	p.expectPart("#live", "Starts")
}

func TestAWatcherReconnectsAfterARestart(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	first := serve(t, server.Config{})
	p := open(t, link(t, first.url, 100*time.Millisecond, 0, true))
	p.expect("#answer", 1)
	first.stop()
	p.expectPart("#connection", "Trying again")
	p.expect("#live", "Connecting")

	serveAt(t, server.Config{}, first.addr)
	p.expect("#live", "Live")
	p.expect("#connection", "")
	p.expectTickToMove()
}

func TestLinksWorkUnderAProxysPrefix(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	proxy := httptest.NewServer(http.StripPrefix("/games", serve(t, server.Config{}).proxy()))
	t.Cleanup(proxy.Close)

	shared := linkAtTick(t, proxy.URL+"/games/", 2)
	p := open(t, shared)
	p.expect("#tick", 2)
	p.expect("#link", shared)
}

func TestWithReducedMotionAGameWaitsToBePlayed(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	p.expect("#escaped", 0)
	if got := p.eval("toggle.title"); got != "Play" {
		t.Errorf("the button offers %s, so the game has begun unasked", got)
	}
	p.press("#board", "lll", "j")
	p.expect("#tick", 2)

	// These keys work with the focus elsewhere too, though not in a field.
	p.press("#share", "l")
	p.expect("#tick", 3)
	p.press("#board", kb.ArrowDown, "/")
	p.expectPart(".surface [aria-live]", "Row 2, column 1: slash mirror")
	p.press("#mine", "l")
	p.expect("#mine", "l")
	p.expect("#tick", 3)
}

func TestACellUnderABallIsEditedAndThePauseHolds(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url)
	p.expect("#verdict", "Proven")
	const board = "...\n./.\n...\n010000000000"
	p.set("#text", board)
	p.expect(".balls", 2)
	p.await("the scrubber to span the game", `scrubber.max === "4"`)
	p.set("#scrubber", "2")
	p.expect("#tick", 2)
	x, y := p.boardMiddle()
	p.do(chromedp.MouseClickXY(x, y, chromedp.ButtonModifiers(kb.ModifierShift)))
	p.expect("#fate", "Ball 2 enters from the top, and escapes by slot 11 on tick 4.")
	p.expect("#text", board)

	p.click("#board")
	p.expectPart("#text", "0 2 0\n")
	p.expect(".balls", 2)
	p.expect("#tick", 2)
	p.require("the game is still paused", `toggle.title === "Play"`)
}

func TestAHugeBoardIsSolvedButNotPlayed(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	const size = 501
	p := open(t, serve(t, server.Config{}).url)
	p.expect("#verdict", "Proven")
	p.set("#text", fmt.Sprintf("%s1%s", strings.Repeat(strings.Repeat(".", size)+"\n", size), strings.Repeat("0", 4*size-1)))
	p.expectPart(".table .error:not(:empty)", "not played")
	p.expect("#answer", 1)
}
