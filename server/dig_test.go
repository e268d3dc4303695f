package server

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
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
	cells [][]string
	write func(cells [][]string) string
}

func (s sketch) String() string { return s.write(s.cells) }

// joined writes rows with something between their cells, and something else between themselves.
func joined(cells [][]string, between, end string) string {
	var rows []string
	for _, row := range cells {
		rows = append(rows, strings.Join(row, between))
	}
	return strings.Join(rows, end)
}

// packed writes tiles as Tiled does in base64.
func packed(cells [][]string, compression string) string {
	var out bytes.Buffer
	encoder := base64.NewEncoder(base64.StdEncoding, &out)
	w := encoder
	switch compression {
	case "zlib":
		w = zlib.NewWriter(encoder)
	case "gzip":
		w = gzip.NewWriter(encoder)
	}
	var data []byte
	for _, tile := range slices.Concat(cells...) {
		number, _ := strconv.ParseUint(tile, 10, 32)
		data = binary.LittleEndian.AppendUint32(data, uint32(number))
	}
	_, _ = w.Write(data)
	_, _ = w.Close(), encoder.Close()
	return out.String()
}

var mapForms = []string{"glyphs", "table", "map", "asc", "json", "json strings", "tmx", "tmj"}

// randomMap returns a map in one of those forms, the request for it, and which of its values are walls and open.
func randomMap(r *rand.Rand, form string) (s sketch, req *pb.DigMapRequest, walls, open []string) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	rows, cols, ragged, end := 3+r.IntN(10), 5+r.IntN(9), false, pick("\n", "\r\n", "\r")
	req = &pb.DigMapRequest{Diagonal: r.IntN(2) == 0, KeepBorder: r.IntN(4) == 0, Wall: "1,12", Solid: "21"}
	walls, open = []string{"1", "12"}, []string{"0", "2", "30"}
	solid, head, tail := []string{"21"}, pick("", "", end, "\ufeff"), pick("", end, end+end)
	size := fmt.Sprintf(pick("%d %d", "%[2]d, %[1]d", "%dx%d", "%d"+end+"%d", "rows=%d cols=%d"), rows, cols) + end
	if form == "glyphs" || form == "table" {
		head, tail = head+pick("", size, "Level four"+end, "; 4"+end+size), pick(tail, end+"Title: four"+tail)
	}
	if form == "glyphs" || form == "json strings" {
		glyphs := strings.Split("#. █>벽+~🌲'", "")
		r.Shuffle(len(glyphs), func(i, j int) { glyphs[i], glyphs[j] = glyphs[j], glyphs[i] })
		walls, open, solid, ragged = glyphs[:1+r.IntN(2)], glyphs[2:3+r.IntN(3)], glyphs[6:7], r.IntN(4) == 0
		if req.Wall, req.Solid, req.Margin = strings.Join(walls, ""), glyphs[6], "cells"; r.IntN(3) == 0 {
			req.Wall, req.Solid, req.Open, solid = "", "", strings.Join(open, ""), nil
		}
	}
	between, encoding, compression := pick(",", ";", "\t", " ", ", "), pick("csv", "base64"), ""
	if encoding == "base64" {
		compression = pick("", "zlib", "gzip")
	}
	switch form {
	case "map":
		walls, open, solid, req.Wall, req.Solid = strings.Split("@OTW", ""), strings.Split(".GS", ""), nil, "", ""
	case "asc":
		req.Solid = "" // since it stands for no data
	case "tmx", "tmj":
		walls, open, req.Layer = append(walls, "2147483649", "1610612748"), append(open, "1073741826"), "rock & ice"
	}
	s.write = func(cells [][]string) (text string) {
		tiles := joined(cells, ",", ","+end)
		if encoding == "base64" {
			tiles = packed(cells, compression)
		}
		switch form {
		case "glyphs":
			text = joined(cells, "", end)
		case "table":
			text = joined(cells, between, end)
		case "map":
			text = fmt.Sprintf("type octile%sheight %d%[1]swidth %[3]d%[1]smap%[1]s", end, rows, cols) + joined(cells, "", end)
		case "asc":
			text = fmt.Sprintf("ncols  %d%snrows\t%d%[2]scellsize 1%[2]sNODATA_value 21%[2]s ", cols, end, rows) + joined(cells, "  ", end)
		case "json":
			text = `{"name": "four", "start": [1, 12], "rows": [[` + joined(cells, ", ", "],"+end+"[") + "]]}"
		case "json strings":
			text = `["` + joined(cells, "", `",`+end+`"`) + `"]`
		case "tmx":
			text = fmt.Sprintf(`<?xml version="1.0"?><map orientation="orthogonal"><layer name="sky"><data encoding="csv">1</data></layer><group>`+
				`<layer name="rock &amp; ice" width="%d" height="%d"><data encoding=%q compression=%q>%s</data></layer></group></map>`,
				cols, rows, encoding, compression, end+tiles+end)
		case "tmj":
			data := map[string]string{"csv": "[" + tiles + "]", "base64": `"` + tiles + `"`}[encoding]
			text = fmt.Sprintf(`{"layers": [{"type": "tilelayer", "name": "sky", "data": [1]}, {"type": "group", "layers": [{"data": %s, "encoding": %q,`+
				`"compression": %q, "name": "rock \u0026 ice", "type": "tilelayer", "width": %d, "height": %d}]}], "orientation": "orthogonal"}`,
				data, encoding, compression, cols, rows)
		}
		return head + text + tail
	}
	for i := range rows {
		row := make([]string, cols)
		if ragged && i > 0 {
			row = row[r.IntN(2):]
		}
		for i := range row {
			if row[i] = pick(pick(walls...), pick(walls...), pick(open...)); solid != nil && r.IntN(12) == 0 {
				row[i] = pick(solid...)
			}
		}
		s.cells = append(s.cells, row)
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
	service, ctx, r, dug := start(t), testbed.Context(t), rand.New(rand.NewPCG(5, 6)), map[string]int{}
	for i := range 800 {
		form := mapForms[i%len(mapForms)]
		s, req, walls, open := randomMap(r, form)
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
		matches := func(floor string) bool {
			var cells [][]string
			for _, row := range s.cells {
				cells = append(cells, strings.Split(strings.ReplaceAll(strings.Join(row, "\n"), "\x00", floor), "\n"))
			}
			return s.write(cells) == reply.GetText()
		}
		if !slices.ContainsFunc(open, matches) || s.regions(append(open, "\x00"), req.GetDiagonal()) > 1 {
			t.Fatalf("%v: got %v", req, reply)
		}
		req.Text = reply.GetText()
		if again, err := service.DigMap(ctx, req); err != nil || again.GetBreakCount() != 0 || again.GetText() != req.GetText() {
			t.Fatalf("%v, fed back: got %v, %v", req, again, err)
		}
		dug[form] += min(1, int(reply.GetBreakCount()))
	}
	for _, form := range mapForms {
		if dug[form] < 40 {
			t.Errorf("only %d maps of the form %s needed digging", dug[form], form)
		}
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
