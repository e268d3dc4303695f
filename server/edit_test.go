package server_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/server/servertest"
)

// cellsAt takes rows and columns by turns.
func cellsAt(numbers ...int32) (cells []*pb.Position) {
	for i := 0; i < len(numbers); i += 2 {
		cells = append(cells, &pb.Position{Row: &numbers[i], Col: &numbers[i+1]})
	}
	return cells
}

func TestEditMapChangesOnlyTheCellsThatItIsToldTo(t *testing.T) {
	t.Parallel()
	const header = "type octile\r\nheight 1\r\nwidth 2\r\nmap\r\n"
	c := servertest.New(t)
	for _, test := range []struct {
		req        *pb.EditMapRequest
		text, rows string
	}{
		{&pb.EditMapRequest{Text: "# >\n", Wall: "#"}, "", "#.."},
		{&pb.EditMapRequest{Text: "#+#\r\n  >\r\n", Wall: "#+", Dig: cellsAt(2, 3, 1, 2, 1, 2), Fill: cellsAt(2, 1)}, "# #\r\n# >\r\n", "#.# #.."},
		{&pb.EditMapRequest{Text: "0, 12\n0,0\n", Wall: "12", Floor: "7", Dig: cellsAt(1, 2), Fill: cellsAt(2, 2)}, "0, 7\n0,12\n", ".. .#"},
		{&pb.EditMapRequest{Text: "ab", Wall: "x", Fill: cellsAt(1, 1)}, "xb", "#."},
		{&pb.EditMapRequest{Text: "#.", Floor: "+", Dig: cellsAt(1, 1)}, "+.", ".."},
		{&pb.EditMapRequest{Text: `{"a": ["#."], "b": [".#"]}`, Layer: "b", Dig: cellsAt(1, 2)}, `{"a": ["#."], "b": [".."]}`, ".."},
		{&pb.EditMapRequest{Text: "w,,w\nw,,w", Wall: "w", Format: "text", Dig: cellsAt(1, 1)}, ",,,w\nw,,w", "...# #..#"},
		{&pb.EditMapRequest{Text: "w,,w\nw,,w", Wall: "w", FileName: "a.csv", Dig: cellsAt(1, 1)}, ",,w\nw,,w", "..# #.#"},
		{&pb.EditMapRequest{Text: "##", Dig: cellsAt(1, 1)}, ".#", ".#"},
		{&pb.EditMapRequest{Text: header + "..", Fill: cellsAt(1, 1)}, header + "@.", "#."},
		{&pb.EditMapRequest{Text: "..", KeepBorder: true, Fill: cellsAt(1, 1)}, "#.", "@."},
	} {
		test.req.Explain = true
		reply, err := c.EditMap(testbed.Context(t), test.req)
		if rows := strings.Join(reply.GetRows(), " "); err != nil || reply.GetText() != test.text || rows != test.rows {
			t.Errorf("%v: got %q as %q, %v; want %q as %q", test.req, reply.GetText(), rows, err, test.text, test.rows)
		}
	}
}

func TestEditMapRefusesACellThatCannotChange(t *testing.T) {
	t.Parallel()
	c := servertest.New(t)
	for want, req := range map[string]*pb.EditMapRequest{
		"dig[1]: found row 2, column 1, which is not in": {Text: ".#", Dig: cellsAt(1, 2, 2, 1)},
		"fill[0]: found row 0, column 0":                 {Text: ".#", Fill: []*pb.Position{{}}},
		"which is solid":                                 {Text: ".#\n.", Dig: cellsAt(2, 2)},
		"which is to be dug too":                         {Text: ".#", Dig: cellsAt(1, 1), Fill: cellsAt(1, 1)},
		"found no glyph":                                 {Text: "ab", Solid: "#", Fill: cellsAt(1, 1)},
		"needs a legend":                                 {Text: "01"},
	} {
		if _, err := c.EditMap(testbed.Context(t), req); status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", req, err, want)
		}
	}
}

func TestEditMapTellsOfPocketsAndParts(t *testing.T) {
	t.Parallel()
	req := &pb.EditMapRequest{Text: "1 2\n..~..#.\n", Solid: "~", Lines: "2-2", FillBelow: 2, Explain: true}
	reply, err := servertest.New(t).EditMap(testbed.Context(t), req)
	if err != nil || reply.GetText() != "1 2\n..~..##\n" || reply.GetFilledCount() != 1 || reply.GetFilledRegionCount() != 1 ||
		!slices.Equal(reply.GetRows(), []string{"..@..##"}) || !slices.Equal(reply.GetParts(), []string{"11@22##"}) {
		t.Errorf("got %v, %v", reply, err)
	}
}

func TestEditMapPacksATextThatWouldNotFitItsReply(t *testing.T) {
	t.Parallel()
	text := strings.Repeat(strings.Repeat("1.000000000000000000e+00 ", 419)+"0\n", 420)
	reply, err := servertest.New(t).EditMap(testbed.Context(t), &pb.EditMapRequest{Text: text, Wall: "1", Dig: cellsAt(1, 1), Gzip: true})
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(reply.GetGzipText()))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(unpacked); err != nil || len(got) <= 4<<20 || string(got) != strings.Replace(text, "1.000000000000000000e+00", "0", 1) {
		t.Errorf("got %d bytes that begin %.30q, %v", len(got), got, err)
	}
}
