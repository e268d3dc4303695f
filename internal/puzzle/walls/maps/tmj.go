package maps

import (
	"cmp"

	"github.com/puzzled/puzzled/internal/input"
)

// readTMJ reads Tiled's JSON, given the members of its top object.
func readTMJ(s *sheet, top []node) error {
	m := tiledMap{orientation: field(top, "orientation").scalar(), infinite: field(top, "infinite").text == "true"}
	visited := 0
	var collect func(layers node, depth int) bool
	collect = func(layers node, depth int) bool {
		for _, layer := range layers.members() {
			members := layer.members()
			of := func(key string) node { return field(members, key) }
			// The tiles lie within the brackets of an array, or the quotes of a string.
			if data := of("data"); of("type").scalar() == "tilelayer" && (data.is('[') || data.is('"')) {
				m.layers = append(m.layers, tiledLayer{
					name: of("name").scalar(), width: of("width").number(), height: of("height").number(),
					encoding: cmp.Or(of("encoding").scalar(), "csv"), compression: of("compression").scalar(),
					from: data.offset + 1, to: data.offset + len(data.text) - 1,
				})
			}
			if visited += 1 + len(members); visited > maxValues || depth == maxDepth || !collect(of("layers"), depth+1) {
				return false
			}
		}
		return true
	}
	if !collect(field(top, "layers"), 0) {
		return input.Errorf(input.TooLarge, textField, "found too many layers, or groups more than %d deep", maxDepth-1)
	}
	return s.readTiled(m)
}
