package maps

import (
	"image"
	"image/color"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// A cell is as many pixels wide as make the picture about pictureSide, within these bounds.
// Two is the least at which one dug cell can still be seen.
const (
	pictureSide           = 1024
	leastScale, mostScale = 2, 32
)

// The palette's colours differ in lightness too, for those who cannot tell them by hue.
const (
	openColour = iota
	wallColour
	solidColour
	dugColour
	firstPartColour
)

var palette = color.Palette{
	openColour:  color.RGBA{0xf6, 0xf3, 0xea, 0xff},
	wallColour:  color.RGBA{0x3f, 0x47, 0x56, 0xff},
	solidColour: color.RGBA{0x0b, 0x0d, 0x12, 0xff},
	dugColour:   color.RGBA{0xff, 0x5a, 0x1f, 0xff},
	// The parts of a map that is cut apart take these by turns.
	color.RGBA{0xf0, 0xe4, 0x42, 0xff}, color.RGBA{0x56, 0xb4, 0xe9, 0xff}, color.RGBA{0xcc, 0x79, 0xa7, 0xff},
	color.RGBA{0x00, 0x9e, 0x73, 0xff}, color.RGBA{0xe6, 0x9f, 0x00, 0xff}, color.RGBA{0xc5, 0xf5, 0xdc, 0xff},
}

// Picture draws the map, with the dug cells in orange. If it is cut apart, each part has a colour.
func (m *Map) Picture(dug []solver.Position) image.Image {
	colours := [256]uint8{solver.Open: openColour, solver.Wall: wallColour, solver.Solid: solidColour}
	for i, mark := range partMarks {
		colours[mark] = uint8(firstPartColour + i%(len(palette)-firstPartColour))
	}
	grid := m.Parts()
	if grid == nil {
		grid = m.Rows
	}
	rows, cols := len(m.Rows), len(m.Rows[0])
	scale := min(max(pictureSide/max(rows, cols), leastScale), mostScale)
	picture := image.NewPaletted(image.Rect(0, 0, cols*scale, rows*scale), palette)
	paint := func(row, col int, colour uint8) {
		for i := range scale * scale {
			picture.SetColorIndex(col*scale+i%scale, row*scale+i/scale, colour)
		}
	}
	for row, cells := range grid {
		for col := range len(cells) {
			paint(row, col, colours[cells[col]])
		}
	}
	for _, at := range dug {
		paint(int(at.Row)-1, int(at.Col)-1, dugColour)
	}
	return picture
}
