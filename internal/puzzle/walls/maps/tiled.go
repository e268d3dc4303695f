package maps

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/puzzled/puzzled/internal/input"
)

// A tile's number takes four bytes, and its top four bits only say how it is flipped.
const (
	tileBytes = 4
	tileMask  = 1<<28 - 1
)

// tiledMap is what a .tmx and a .tmj have in common.
type tiledMap struct {
	orientation string
	infinite    bool
	layers      []tiledLayer
}

type tiledLayer struct {
	name, encoding, compression string
	width, height               int
	// text[from:to] holds the tiles.
	from, to int
}

// readTiled reads one tile layer of a map.
func (s *sheet) readTiled(m tiledMap) error {
	switch {
	case m.orientation == "hexagonal" || m.orientation == "staggered":
		return input.Errorf(input.Unknown, textField, "this Tiled map is %s, so its cells have other neighbours than a grid's; only orthogonal and isometric maps are read", m.orientation)
	case m.infinite:
		return input.Errorf(input.Unknown, textField, "this Tiled map is endless; turn off Infinite in its Map Properties, and save it again")
	case len(m.layers) == 0:
		return input.Errorf(input.Missing, textField, "this Tiled map has no tile layer, and its objects and images are no grid")
	}
	var names []string
	for _, layer := range m.layers {
		names = append(names, layer.name)
	}
	i, err := s.choose(names, "tile layers")
	if err != nil {
		return err
	}
	layer := m.layers[i]
	if err := checkSize(layer.height, layer.width); err != nil {
		return err
	}
	s.whole, s.usual = true, usual{}
	var cells []cell
	switch {
	case layer.encoding == "csv":
		cells, err = s.csvTiles(layer)
	case layer.encoding == "base64" && slices.Contains([]string{"", "zlib", "gzip"}, layer.compression):
		cells, err = s.base64Tiles(layer)
	default:
		how := strings.TrimSpace(layer.encoding + " " + layer.compression)
		if how == "" {
			how = "XML"
		}
		return s.errorAt(layer.from, input.Unknown, "found a layer saved as %s, which is not read; set Tile Layer Format in its Map Properties to CSV, and save it again", input.Quote(how))
	}
	switch want := layer.width * layer.height; {
	case err != nil:
		return err
	case len(cells) > want:
		return s.errorAt(layer.from, input.TooLarge, "found more tiles than the layer's %s of %d", input.Count(layer.height, "row"), layer.width)
	case len(cells) < want:
		return s.errorAt(layer.from, input.BadShape, "found %s, expected the layer's %s of %d", input.Count(len(cells), "tile"), input.Count(layer.height, "row"), layer.width)
	}
	s.rows = slices.Collect(slices.Chunk(cells, layer.width))
	return nil
}

// tile returns the cell at body[from:to]. A dug cell gets its tile unflipped.
func (s *sheet) tile(number uint32, from, to int) cell {
	name := strconv.Itoa(int(number & tileMask))
	id, known := s.ids[name]
	if !known {
		id = s.idOf(name, s.spell(name))
	}
	return cell{id, int32(from), int32(to)}
}

func spellTile(write func(number uint32) string) func(string) string {
	return func(name string) string {
		number, err := strconv.ParseUint(name, 10, 32)
		if err != nil || number > tileMask {
			return ""
		}
		return write(uint32(number))
	}
}

// csvTiles returns a layer's tiles, and stops at the first that is one too many.
func (s *sheet) csvTiles(layer tiledLayer) (cells []cell, err error) {
	s.spell = spellTile(func(number uint32) string { return strconv.Itoa(int(number)) })
	for p := range eachField(s.text[layer.from:layer.to], func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		number, err := strconv.ParseUint(p.name, 10, 32)
		if err != nil {
			return nil, s.errorAt(layer.from+p.from, input.Malformed, "found %s, expected a tile's number", input.Quote(p.name))
		}
		if cells = append(cells, s.tile(uint32(number), layer.from+p.from, layer.from+p.to)); len(cells) > layer.width*layer.height {
			break
		}
	}
	return cells, nil
}

// base64Tiles is csvTiles for a packed layer, whose unpacked bytes become the sheet's body.
func (s *sheet) base64Tiles(layer tiledLayer) (cells []cell, err error) {
	written := strings.TrimSpace(s.text[layer.from:layer.to])
	from := layer.from + strings.Index(s.text[layer.from:layer.to], written)
	// In JSON, Tiled escapes each slash.
	plain := strings.NewReplacer(`\/`, "/", " ", "", "\t", "").Replace(written)
	packed := base64.NewDecoder(base64.StdEncoding, strings.NewReader(plain))
	switch layer.compression {
	case "zlib":
		packed, err = zlib.NewReader(packed)
	case "gzip":
		packed, err = gzip.NewReader(packed)
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(packed, int64(layer.width*layer.height+1)*tileBytes))
	}
	if err == nil && len(data)%tileBytes != 0 {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, s.errorAt(from, input.Malformed, "found a layer that cannot be unpacked: %v", err)
	}
	s.body = string(data)
	s.spell = spellTile(func(number uint32) string { return string(binary.LittleEndian.AppendUint32(nil, number)) })
	s.seal = func(body string) string {
		text := base64.StdEncoding.EncodeToString(compress(body, layer.compression))
		if strings.Contains(written, `\/`) {
			text = strings.ReplaceAll(text, "/", `\/`)
		}
		return s.text[:from] + text + s.text[from+len(written):]
	}
	for at := 0; at < len(data); at += tileBytes {
		cells = append(cells, s.tile(binary.LittleEndian.Uint32(data[at:]), at, at+tileBytes))
	}
	return cells, nil
}

func compress(body, compression string) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "zlib":
		w = zlib.NewWriter(&out)
	case "gzip":
		w = gzip.NewWriter(&out)
	default:
		return []byte(body)
	}
	_, _ = io.WriteString(w, body) // a buffer takes all
	_ = w.Close()
	return out.Bytes()
}

// choose returns which of a file's layers holds the map. The second of one name is "name#2",
// and a path such as "level.rows" may be given by its last key.
func (s *sheet) choose(names []string, what string) (int, error) {
	seen := map[string]int{}
	var matches []int
	for i, name := range names {
		if seen[name]++; seen[name] > 1 || name == "" {
			names[i] = fmt.Sprintf("%s#%d", name, seen[name])
		}
		if s.Layer == names[i] {
			return i, nil
		} else if s.Layer == "" || strings.HasSuffix(name, "."+s.Layer) {
			matches = append(matches, i)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	list := listOf(len(names), func(i int) string { return quote(names[i]) })
	if s.Layer != "" {
		return 0, input.Errorf(input.Unknown, s.name("layer"), "found %s, expected one of %s", input.Quote(s.Layer), list)
	}
	return 0, input.Errorf(input.Missing, textField, "this file has %d %s: %s. Choose one with %s", len(names), what, list, s.name("layer"))
}
