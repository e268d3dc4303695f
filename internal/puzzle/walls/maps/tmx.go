package maps

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
)

// maxMarkup bounds the tags and attributes of a file, each of which the decoder may have to hold.
const maxMarkup = 1 << 20

// readTMX reads Tiled's XML.
func readTMX(s *sheet) error {
	if strings.Count(s.text, "<")+strings.Count(s.text, "=") > maxMarkup {
		return input.Errorf(input.TooLarge, textField, "found more than %d tags and attributes, which is the most", maxMarkup)
	}
	decoder := xml.NewDecoder(strings.NewReader(s.text))
	// The text is UTF-8 by now, whatever it says of itself.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	var m tiledMap
	var open []string
	inLayer := func() bool { return len(open) > 0 && open[len(open)-1] == "layer" }
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && m.orientation != "" {
			return s.readTiled(m)
		} else if err != nil {
			return s.errorAt(int(decoder.InputOffset()), input.Malformed, "this is not the XML of a Tiled map: %s", input.Quote(strings.TrimPrefix(err.Error(), "XML syntax error on ")))
		}
		switch tag := token.(type) {
		case xml.StartElement:
			switch name := tag.Name.Local; {
			case len(open) == 0:
				if m.orientation, m.infinite = attribute(tag, "orientation"), attribute(tag, "infinite") == "1"; name != "map" || m.orientation == "" {
					return notRead("XML that begins with "+input.Quote(name)+" and is no Tiled map", exportRows)
				}
			case name == "layer":
				width, _ := strconv.Atoi(attribute(tag, "width"))
				height, _ := strconv.Atoi(attribute(tag, "height"))
				m.layers = append(m.layers, tiledLayer{name: attribute(tag, "name"), width: width, height: height})
			case name == "data" && inLayer():
				layer := &m.layers[len(m.layers)-1]
				layer.encoding, layer.compression = attribute(tag, "encoding"), attribute(tag, "compression")
				layer.from = int(decoder.InputOffset())
			}
			open = append(open, tag.Name.Local)
		case xml.EndElement:
			if open = open[:len(open)-1]; tag.Name.Local == "data" && inLayer() {
				m.layers[len(m.layers)-1].to = before
			}
		}
	}
}

func attribute(tag xml.StartElement, name string) string {
	if i := slices.IndexFunc(tag.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return tag.Attr[i].Value
	}
	return ""
}
