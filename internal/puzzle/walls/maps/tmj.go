package maps

import "cmp"

// readTMJ reads Tiled's JSON.
func readTMJ(s *sheet, root node) error {
	top := root.fields("orientation", "infinite", "layers")
	m := tiledMap{orientation: top["orientation"].scalar(), infinite: top["infinite"].text == "true"}
	visited := 0
	var collect func(layers node, depth int)
	collect = func(layers node, depth int) {
		for n := range layers.children {
			if visited++; visited > maxValues || depth == maxDepth {
				return
			}
			f := n.fields("type", "name", "width", "height", "encoding", "compression", "data", "layers")
			// The tiles lie within the brackets of an array, or the quotes of a string.
			if data := f["data"]; f["type"].scalar() == "tilelayer" && (data.is('[') || data.is('"')) {
				m.layers = append(m.layers, tiledLayer{
					name: f["name"].scalar(), width: f["width"].number(), height: f["height"].number(),
					encoding: cmp.Or(f["encoding"].scalar(), "csv"), compression: f["compression"].scalar(),
					from: data.offset + 1, to: data.offset + len(data.text) - 1,
				})
			}
			collect(f["layers"], depth+1)
		}
	}
	collect(top["layers"], 0)
	return s.readTiled(m)
}
