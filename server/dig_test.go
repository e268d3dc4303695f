package server

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
)

// sketch is a map's cells, and the way in which they are written down.
type sketch struct {
	cells                    [][]string
	head, between, end, tail string
}

func (s sketch) String() string {
	var rows []string
	for _, row := range s.cells {
		rows = append(rows, strings.Join(row, s.between))
	}
	return s.head + strings.Join(rows, s.end) + s.tail
}

// randomMap returns a map, the request for it, and which of its glyphs are walls and open.
func randomMap(r *rand.Rand) (s sketch, req *pb.DigMapRequest, walls, open []string) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	rows, cols, ragged := 1+r.IntN(12), 2+r.IntN(12), r.IntN(4) == 0
	req = &pb.DigMapRequest{Diagonal: r.IntN(2) == 0, KeepBorder: r.IntN(4) == 0}
	s.end = pick("\n", "\r\n", "\r")
	s.head, s.tail = pick("", "", s.end, "\ufeff"), pick("", s.end, s.end+s.end)
	var solid []string
	switch r.IntN(4) {
	case 0:
		walls, open, ragged = strings.Split("@OTW", ""), strings.Split(".GS", ""), false
		s.head += strings.Join([]string{"type octile", "height " + strconv.Itoa(rows), "width " + strconv.Itoa(cols), "map", ""}, s.end)
	case 1:
		s.between, walls, open, solid = pick(",", ";", "\t"), []string{"1", "12"}, []string{"0", "2", "-3"}, []string{"21"}
		req.Wall, req.Solid, ragged = "1,12", "21", false
	default:
		glyphs := strings.Split("#. █>벽+~🌲'\"", "")
		r.Shuffle(len(glyphs), func(i, j int) { glyphs[i], glyphs[j] = glyphs[j], glyphs[i] })
		walls, open = glyphs[:1+r.IntN(2)], glyphs[2:3+r.IntN(3)]
		if r.IntN(3) == 0 {
			req.Open = strings.Join(open, "")
		} else {
			solid, req.Wall, req.Solid = glyphs[6:7], strings.Join(walls, ""), glyphs[6]
		}
	}
	for range rows {
		row := make([]string, cols)
		if ragged {
			row = row[r.IntN(2):]
		}
		for i := range row {
			if row[i] = pick(pick(walls...), pick(walls...), pick(open...)); solid != nil && r.IntN(12) == 0 {
				row[i] = pick(solid...)
			}
		}
		s.cells = append(s.cells, row)
	}
	if s.between != "" {
		s.cells[0][0] = "-3" // so that the legend is read as whole numbers
	}
	req.Text = s.String()
	return s, req, walls, open
}

// regions floods the map's cells that hold one of the glyphs.
func (s sketch) regions(glyphs []string, diagonal bool) (count int) {
	seen := map[[2]int]bool{}
	var visit func(row, col int) bool
	visit = func(row, col int) bool {
		if row < 0 || row >= len(s.cells) || col < 0 || col >= len(s.cells[row]) || seen[[2]int{row, col}] || !slices.Contains(glyphs, s.cells[row][col]) {
			return false
		}
		seen[[2]int{row, col}] = true
		for step := range 9 {
			if diagonal || step%2 == 1 {
				visit(row+step/3-1, col+step%3-1)
			}
		}
		return true
	}
	for row := range s.cells {
		for col := range s.cells[row] {
			if visit(row, col) {
				count++
			}
		}
	}
	return count
}

func TestAnyMapComesBackJoinedAndOtherwiseUnchanged(t *testing.T) {
	t.Parallel()
	service, ctx, r, joined := start(t), testbed.Context(t), rand.New(rand.NewPCG(5, 6)), 0
	for range 1000 {
		s, req, walls, open := randomMap(r)
		reply, err := service.DigMap(ctx, req)
		if failure, ok := errors.AsType[*client.Error](err); ok && failure.Reason == pb.ErrorReason_ERROR_REASON_NO_ANSWER {
			if !req.GetKeepBorder() && s.regions(slices.Concat(walls, open), req.GetDiagonal()) < 2 {
				t.Fatalf("%v: %v", req, err)
			}
			continue
		}
		if err != nil || reply.GetStatus() != pb.SearchStatus_SEARCH_STATUS_OPTIMAL || int(reply.GetRegionCount()) != s.regions(open, req.GetDiagonal()) {
			t.Fatalf("%v: got %v, %v", req, reply, err)
		}
		for _, at := range reply.GetBreaks() {
			row, col := int(at.GetRow())-1, int(at.GetCol())-1
			if outermost := row == 0 || col == 0 || row == len(s.cells)-1 || col == len(s.cells[row])-1; !slices.Contains(walls, s.cells[row][col]) || req.GetKeepBorder() && outermost {
				t.Fatalf("%v: dug %v", req, at)
			}
			s.cells[row][col] = "\x00"
		}
		matches := func(floor string) bool { return strings.ReplaceAll(s.String(), "\x00", floor) == reply.GetText() }
		if !slices.ContainsFunc(open, matches) || s.regions(append(open, "\x00"), req.GetDiagonal()) > 1 {
			t.Fatalf("%v: got %v", req, reply)
		}
		req.Text = reply.GetText()
		if again, err := service.DigMap(ctx, req); err != nil || again.GetBreakCount() != 0 || again.GetText() != req.GetText() {
			t.Fatalf("%v, fed back: got %v, %v", req, again, err)
		}
		joined += min(1, int(reply.GetBreakCount()))
	}
	if joined < 400 {
		t.Errorf("only %d maps needed digging", joined)
	}
}

func TestTheTypedCallsTakeSolidCellsAndCorners(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, test := range []struct {
		rows     string
		diagonal bool
		want     int32
	}{{".@. ###", false, 3}, {".@. ###", true, 1}, {".# #.", true, 0}, {".##@##. #######", false, 7}, {".##@##. #######", true, 5}} {
		rows := strings.Fields(test.rows)
		reply, err := r.ConnectRegions(testbed.Context(t), &pb.ConnectRegionsRequest{Rows: rows, Diagonal: test.diagonal})
		last, streamErr := lastOf(r.SearchWalls(testbed.Context(t), &pb.SearchWallsRequest{Rows: rows, Diagonal: test.diagonal}))
		if err != nil || streamErr != nil || reply.GetBreakCount() != test.want || last.GetBreakCount() != test.want || last.RegionCount != nil {
			t.Errorf("%+v: got %v, %v and %v, %v", test, reply, err, last, streamErr)
		}
	}
	_, err := r.ConnectRegions(testbed.Context(t), &pb.ConnectRegionsRequest{Rows: []string{".@."}})
	wantFailure(t, err, codes.InvalidArgument, "NO_ANSWER")
}

func TestTheLargestMapsFit(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, size := range [][2]int{{1024, 1024}, {256, 4096}, {4096, 256}} {
		wall := strings.Repeat("█", size[1]-1)
		text := " " + wall + strings.Repeat("\n█"+wall, size[0]-2) + "\n" + wall + " "
		reply, err := r.DigMap(testbed.Context(t), &pb.DigMapRequest{Text: text, Wall: "█", TimeLimit: seconds(60)})
		if want := size[0] + size[1] - 3; err != nil || int(reply.GetBreakCount()) != want || strings.Count(reply.GetText(), " ") != want+2 {
			t.Errorf("%v: dug %d; %v", size, reply.GetBreakCount(), err)
		}
	}
}
