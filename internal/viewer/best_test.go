package viewer_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"connectrpc.com/connect"
	"github.com/chromedp/chromedp/kb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/server"
)

const feasible = pb.SearchStatus_SEARCH_STATUS_FEASIBLE

// stage serves a search that sends what the test gives it. Nil breaks the stream, as a restart does.
func stage[Request, Reply any](mux *http.ServeMux, method string) chan<- *Reply {
	replies := make(chan *Reply)
	mux.Handle(method, connect.NewServerStreamHandler(method, func(ctx context.Context, _ *connect.Request[Request], out *connect.ServerStream[Reply]) error {
		for {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case reply := <-replies:
				if reply == nil {
					return connect.NewError(connect.CodeUnavailable, nil)
				}
				_ = out.Send(reply) // a page that has left is sent it again
			}
		}
	}))
	return replies
}

// report sends a reply until the page shows it, since the first may go to a stream that it has left.
func report[Reply any](p *page, to chan<- *Reply, reply *Reply, detail string) {
	p.t.Helper()
	p.until("the search to say "+detail, func() bool {
		select {
		case to <- reply:
		default:
		}
		return p.eval("document.querySelector('#detail')?.textContent.includes(%q)", detail) == "true"
	})
}

// setting is a step of a search of the board that has one cell.
func setting(cell string, escaped, bound int32) *pb.SearchPinballResponse {
	return &pb.SearchPinballResponse{
		Status: feasible, Escaped: &escaped, UpperBound: &bound, Board: &pb.Board{Rows: []string{cell}, Launch: "1000"},
	}
}

// No real search is sure to do worse the second time, so these are staged.
func TestTheBestSoFarOutlivesItsSearch(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	mux := http.NewServeMux()
	mux.Handle("/", serve(t, server.Config{}).proxy())
	walls := stage[pb.SearchWallsRequest, pb.SearchWallsResponse](mux, pb.WallsService_SearchWalls_FullMethodName)
	pinball := stage[pb.SearchPinballRequest, pb.SearchPinballResponse](mux, pb.PinballService_SearchPinball_FullMethodName)
	staged := httptest.NewServer(mux)
	t.Cleanup(staged.Close)

	p := open(t, staged.URL, stillness)
	p.paste("#text", "1\n3\n1 0 0 0\n")
	p.expect("[name=size]", 1)
	p.expect("#verdict", "Waiting")
	report(p, pinball, setting("/", 562, 900), "up to 900")
	for i, again := range []func(){
		func() { p.press("#stop", kb.Enter); p.expect("#verdict", "Not proven"); p.press("#solve", kb.Enter) },
		func() { pinball <- nil },
		p.reload,
		func() { p.goTo("darts"); p.goTo("pinball") },
		func() { p.click("#board"); p.expect("#answer", "–"); p.undo() },
	} {
		again()
		p.expect("#answer", 562)
		report(p, pinball, setting(".", 496, int32(800-i)), fmt.Sprint("up to ", 800-i))
		p.expect("#answer", 562)
	}
	p.press("#stop", kb.Enter)
	p.expect("#output", "562\n")
	p.press("#board", kb.ArrowUp, kb.ArrowDown)
	p.expectPart(".surface [aria-live]", "set to slash mirror")

	// The answer of one search and the bound of another make a proof.
	p.goTo("walls")
	p.paste("#text", ".#.\n###\n")
	p.expectPart("#facts", "2 × 3")
	report(p, walls, &pb.SearchWallsResponse{Status: feasible, BreakCount: new(int32(1)), LowerBound: new(int32(0)), Breaks: []*pb.Position{{Row: new(int32(1)), Col: new(int32(2))}}}, "As few as 0")
	p.reload()
	report(p, walls, &pb.SearchWallsResponse{Status: feasible, BreakCount: new(int32(3)), LowerBound: new(int32(1))}, "No fewer will do")
	p.expect("#verdict", "Proven")
	p.expect("#dug", "...\n###\n")
}

func TestAnotherTabsSearchDoesNotReplaceABetterAnswer(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	const method = pb.PinballService_SearchPinball_FullMethodName
	// Each tab has a search of its own, under one origin.
	proxy, mux, other := serve(t, server.Config{}).proxy(), http.NewServeMux(), http.NewServeMux()
	mux.Handle("/", proxy)
	other.Handle("/", proxy)
	mux.Handle("/other/", http.StripPrefix("/other", other))
	fast := stage[pb.SearchPinballRequest, pb.SearchPinballResponse](mux, method)
	slow := stage[pb.SearchPinballRequest, pb.SearchPinballResponse](other, method)
	staged := httptest.NewServer(mux)
	t.Cleanup(staged.Close)

	first, second := open(t, staged.URL, stillness), open(t, staged.URL+"/other/", stillness)
	first.paste("#text", "1\n3\n1 0 0 0\n")
	second.paste("#text", "1\n3\n1 0 0 0\n")
	first.expect("[name=size]", 1)
	second.expect("[name=size]", 1)
	report(second, slow, setting(".", 400, 900), "up to 900")
	report(first, fast, setting("/", 562, 800), "up to 800")
	report(second, slow, setting(".", 496, 850), "up to 850")
	second.reload()
	second.expect("#answer", 562)
}

// Past the contest's size a link can only claim a proof, which its author has seen.
func TestSharingAGameKeepsItsProof(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url, stillness)
	const rows = "?..........?\n" + "...?..../...\n" + "............\n"
	p.paste("#text", strings.Repeat(rows, 4)+strings.Repeat("1", 48))
	p.expect("[name=size]", 12)
	p.expect("#verdict", "Proven")
	p.press("#share", kb.Enter)
	p.expect("#live", "Live")
	p.expect("#verdict", "Proven")

	link := p.text("#link")
	p.goTo("darts")
	p.eval("location.href = %q", link)
	p.expectPart("#detail", "The link claims a bound")
	p.press("#solve", kb.Enter)
	p.expect("#verdict", "Proven")
}
