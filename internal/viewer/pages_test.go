package viewer_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/server"
	"github.com/puzzled/puzzled/server/servertest"
)

// visit goes to a puzzle's page by its link, and waits for its example's answer.
func (p *page) visit(puzzle *pb.Puzzle) {
	p.t.Helper()
	p.click(`nav a[href="#` + puzzle.GetName() + `"]`)
	p.expect("h1", puzzle.GetTitle())
	p.until("an answer", func() bool { return strings.ContainsAny(p.text("#answer"), "0123456789") })
}

func TestEveryPuzzleHasAPageOnWhichMarkupStaysText(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t, server.Config{}).url+"#darts")
	list, err := servertest.New(t).ListPuzzles(t.Context(), &pb.ListPuzzlesRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for _, puzzle := range list.GetPuzzles() {
		p.visit(puzzle)
		// The server quotes a title in its note, and the page quotes a faulty line.
		p.set("#text", "<output Example>\n"+puzzle.GetExample())
		p.expectPart(".notes", "<output Example>")
		p.set("#text", puzzle.GetExample()+"1<em>x</em>")
		p.expectPart("#text-error", "line "+strconv.Itoa(strings.Count(puzzle.GetExample(), "\n")+1)+", column ")
		p.expectPart(".notes pre", "<em>x</em>")
		if p.eval(`document.querySelector("output, em")`) != "null" {
			t.Errorf("%s: typed markup became an element", puzzle.GetName())
		}

		p.press("#random", kb.Enter)
		p.until("a random input to be read", func() bool { return p.eval(`text.ariaInvalid`) == "false" })
	}
}

func TestOneLinePuzzlesShowTheirAnswerAndWorking(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#darts")
	for _, c := range []struct{ puzzle, typed, answer, part, working string }{
		{"darts", "1d#2s*3s", "5", ".throws li", "1D#12 = 1× -1× 2-2"},
		{"sheep", "1,250", "90000", ".steps li:last-child", "72 × N90000new: 9"},
		{"sheep", "0", "INSOMNIA", ".flock li", "0not seen"},
		{"pancakes", "+ -", "2", ".scenes", "top 1top 2done"},
	} {
		p.eval("location.hash = %q", c.puzzle)
		p.do(chromedp.WaitReady(chromedp.CSS("." + c.puzzle + " #answer")))
		p.set("#case", c.typed)
		p.expect("#answer", c.answer)
		if got := p.eval("document.querySelector(%q).textContent", c.part); got != c.working {
			t.Errorf("%s %s: the working is %q, want %q", c.puzzle, c.typed, got, c.working)
		}
	}
	p.until("the pancakes to be flipped", func() bool { return p.eval("pile.ariaLabel") == "++" })

	p.set("#case", "+-x")
	p.expectPart("#case-error", "column 3")
	p.set("#text", "2\n+\n--+-\n")
	p.expect("#answer", 0)
	p.click(`[title="Next case"]`)
	p.expect("#answer", 3)
}

func TestWallsArePaintedAndCapped(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#walls")
	p.expect("#verdict", "Proven")
	p.set("#text", ".####\n#####\n#####\n#####\n####.\n")
	p.expect("#answer", 7)
	p.expectPart("#detail", "The contest allows 6, so it prints -1.")
	p.expect("#output", "-1\n")
	p.set("#cap", "contest")
	p.expect("#answer", -1)
	p.expect("#verdict", "Proven")

	p.click("#board") // its middle
	p.press("#board", kb.ArrowUp, ".")
	p.expect("#text", ".####\n##.##\n##.##\n#####\n####.\n")
	p.expect("#answer", 5)
	p.expectPart("#facts", "3 regions")

	// A drag from corner to corner, in one jump, leaves an unbroken corridor.
	p.set("#text", "###\n###\n###\n")
	p.expectPart("#facts", "0 regions")
	x, y := p.boardMiddle()
	p.drag(x-120, y-120, x+120, y+120)
	p.expect("#text", ".##\n..#\n#..\n")
	p.expectPart("#facts", "1 region")
	p.undo()
	p.expect("#text", "###\n###\n###\n")
}

func TestARealPinballSearchShowsItsProgressUntilStopped(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	direct := httptest.NewServer(serve(t, server.Config{}).proxy())
	t.Cleanup(direct.Close)
	p, board := open(t, direct.URL), testbed.HardBoard(t, 300)
	p.expect("#verdict", "Proven")
	p.set("select[name=limit]", "60s")
	p.set("#text", strings.Join(board.GetRows(), "\n")+"\n"+board.GetLaunch())
	p.expect("#verdict", "Searching")
	p.press("#stop", kb.Enter)
	p.expect("#verdict", "Not proven")
	if escaped, err := strconv.Atoi(strings.ReplaceAll(p.text("#answer"), ",", "")); err != nil || escaped < 1 || escaped > 1200 {
		t.Errorf("the answer is %q", p.text("#answer"))
	}
}

// No real search is sure to be still running when Stop is pressed, so this one is staged.
func TestStoppingASearchKeepsItsBestAnswerUnproven(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	const method = pb.WallsService_SearchWalls_FullMethodName
	shown, hungUp := make(chan struct{}), make(chan struct{})
	search := func(ctx context.Context, _ *connect.Request[pb.SearchWallsRequest], out *connect.ServerStream[pb.SearchWallsResponse]) error {
		defer close(hungUp)
		for _, best := range []int32{9, 7} {
			progress := &pb.SearchWallsResponse{Status: pb.SearchStatus_SEARCH_STATUS_FEASIBLE, BreakCount: &best, LowerBound: new(int32(4))}
			if err := out.Send(progress); err != nil {
				return err
			}
			if best == 9 {
				<-shown
				time.Sleep(300 * time.Millisecond) // a shorter search has no chart
			}
		}
		<-ctx.Done()
		return ctx.Err()
	}
	mux := http.NewServeMux()
	mux.Handle("/", serve(t, server.Config{}).proxy())
	mux.Handle(method, connect.NewServerStreamHandler(method, search))
	staged := httptest.NewServer(mux)
	t.Cleanup(staged.Close)

	p := open(t, staged.URL+"#walls")
	release := sync.OnceFunc(func() { close(shown) })
	defer release()
	p.expect("#answer", 9)
	release()
	p.expectPart(".chart", "answer 9 → 7")
	p.expect("#verdict", "Searching")
	p.click("#stop")
	p.expect("#verdict", "Not proven")
	p.click("#stop") // too late, which must do no harm
	p.require("the answer stays", `answer.textContent === "7" && verdict.textContent === "Not proven"`)
	p.expectPart("#detail", "As few as 4")
	select {
	case <-hungUp:
	case <-time.After(patience):
		t.Error("the search was left running")
	}
}

func TestASearchThatRunsOutOfMemorySaysThatTimeWillNotHelp(t *testing.T) {
	t.Parallel()
	limits := server.DefaultLimits()
	limits.SearchMemory = 1
	p := open(t, serve(t, server.Config{Limits: limits}).url+"#pinball")
	p.expect("#verdict", "Proven")
	p.paste("#text", "11\n"+strings.Repeat("???????????\n", 11)+strings.Repeat("1", 44))
	p.expect("#verdict", "Not proven")
	p.expectPart("#detail", "more time will not help")

	p.await("an output", "output.value")
	p.eval("navigator.clipboard.writeText = async () => {}")
	p.press(".result .copy", kb.Enter)
	p.expectPart(".result", "Copied.")
	p.expectPart(".result", "is not proven")
}

func TestTheTokenIsAskedForOnceAndKeptOutOfLinks(t *testing.T) {
	t.Parallel()
	const secret = "open-sesame"
	p := open(t, serve(t, server.Config{Tokens: []string{secret}}).url)
	p.press("#token", "wrong", kb.Enter)
	p.expectPart("dialog .error", "refused")
	p.press("#token", kb.Escape)
	p.expectPart(".failure .error", "token")
	p.click(".failure button")
	p.press("#token", "Bearer "+secret, kb.Enter)
	p.expect("#verdict", "Proven")

	p.press("#share", kb.Enter)
	p.expect("#live", "Live")
	if exposed := p.text("#link") + p.eval("location.href + JSON.stringify(localStorage) + document.cookie"); strings.Contains(exposed, secret) {
		t.Errorf("the token is in %s", exposed)
	}
	p.do(chromedp.Reload())
	p.expect("#live", "Live")
}

func TestARefusedCallWaitsAsLongAsItIsTold(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	limits := server.DefaultLimits()
	limits.RateLimit, limits.RateBurst = 1, 4
	p := open(t, serve(t, server.Config{Limits: limits}).url+"#darts")
	p.expect("#answer", 37)
	// The page makes five calls. Backing off by its own lights, it would have the
	// last refused again and again.
	if refused := p.refusals(); len(refused) > 1 {
		t.Errorf("these calls were refused: %v", refused)
	}
}
