package maps

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/puzzled/puzzled/internal/input"
)

var esriKeys = strings.Fields("ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value")

// readESRI reads an ESRI ASCII grid: pairs of a key and its value, and then the numbers. The
// header alone says where a row ends. A cell with no data is solid, unless the legend names it.
func readESRI(s *sheet) (err error) {
	header, key := map[string]string{}, ""
	var height, width int
	var row []cell
	for p := range eachField(s.text, func(r rune) bool { return unicode.IsSpace(r) || string(r) == byteOrderMark }) {
		switch {
		case key != "":
			header[key], key = wholeName(p.name), ""
			continue
		case width == 0 && slices.Contains(esriKeys, strings.ToLower(p.name)):
			key = strings.ToLower(p.name)
			continue
		case width == 0:
			height, _ = strconv.Atoi(header["nrows"])
			if width, _ = strconv.Atoi(header["ncols"]); height < 1 || width < 1 {
				return s.errorAt(p.from, input.Malformed, "found %s, expected ncols and nrows before it, each with a count", input.Quote(p.name))
			} else if err := checkSize(height, width); err != nil {
				return err
			}
		}
		name := wholeName(p.name)
		if !isNumber(name) && name != header["nodata_value"] {
			return s.errorAt(p.from, input.Malformed, "found %s, expected a number", input.Quote(p.name))
		} else if len(s.rows) == height {
			return s.errorAt(p.from, input.BadShape, "found more than the %s of %d that the header gives", input.Count(height, "row"), width)
		}
		if row, err = s.add(row, p.from, p.to, name); err != nil {
			return err
		} else if len(row) == width {
			s.rows, row = append(s.rows, row), nil
		}
	}
	if len(s.rows) < max(height, 1) {
		return s.errorAt(len(s.text), input.BadShape, "found the end of the text after %s, expected as many as ncols and nrows give", input.Count(s.added, "cell"))
	}
	s.whole, s.drawn, s.usual = true, true, usual{solid: []string{header["nodata_value"]}}
	s.spell = func(name string) string {
		if !isNumber(name) {
			return ""
		}
		return name
	}
	return nil
}
