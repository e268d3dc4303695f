package maps

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// readJSON reads an array of rows, alone or within other values, or else a map of Tiled's.
func readJSON(s *sheet) error {
	text := strings.TrimLeft(strings.TrimPrefix(s.text, byteOrderMark), " \t\r\n")
	root := node{offset: len(s.text) - len(text), text: text}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &struct{}{})); ok {
		return s.errorAt(root.offset+max(int(fault.Offset)-1, 0), input.Malformed,
			"this is not valid JSON: %s; mend it, or say what else the file is with %s", input.Escape(fault.Error()), s.name("format"))
	}
	if root.is('{') {
		if top := root.members(); field(top, "layers").is('[') && field(top, "orientation").is('"') {
			return readTMJ(s, top)
		}
	}
	search := gridSearch{wanted: s.Layer}
	if search.visit(root, "", 0, 0); search.visited > maxValues {
		return input.Errorf(input.TooLarge, textField, "found more than %d values beside the map; save the map alone", maxValues)
	} else if len(search.grids) == 0 {
		return input.Errorf(input.Missing, textField, "found no map in this JSON, expected an array of rows, each a string or an array of values")
	}
	i, err := s.choose(search.paths, "arrays that may be the map")
	if err != nil {
		return err
	}
	return s.addGrid(search.grids[i])
}

// jsonGrid is an array of rows, or else of cells, if width is set.
type jsonGrid struct {
	node
	width int
}

// gridSearch finds the arrays that may be maps.
type gridSearch struct {
	wanted  string
	grids   []jsonGrid
	paths   []string
	visited int
}

// visit looks in a value. If it is an array with as many cells as the width and the height
// beside it give, then width is that width.
func (g *gridSearch) visit(n node, path string, depth, width int) {
	first := n.first()
	if first.isScalar() || first.first().isScalar() {
		asked := depth == 0 || g.wanted == path || g.wanted == n.key && n.key != ""
		if width > 0 || first.is('[') || first.is('"') && (asked || !isListOfWords(n)) {
			g.grids, g.paths = append(g.grids, jsonGrid{n, width}), append(g.paths, path)
		}
		return
	}
	members := n.members()
	cols, rows := field(members, "width").number(), field(members, "height").number()
	g.visited += len(members)
	for i, child := range members {
		if g.visited > maxValues || depth == maxDepth {
			return
		}
		name, width := fmt.Sprintf("%s[%d]", path, i), cols
		if n.is('{') {
			name = strings.TrimPrefix(path+"."+child.key[:min(len(child.key), 100)], ".")
		}
		if !child.first().isScalar() || width < 2 || strings.Count(child.text, ",")+1 != cols*rows {
			width = 0
		}
		g.visit(child, name, depth+1, width)
	}
}

func isListOfWords(n node) bool {
	return !slices.ContainsFunc(n.members(), func(child node) bool { return !isWordy(child.text, "") })
}

func (s *sheet) addGrid(grid jsonGrid) (err error) {
	s.whole = grid.width > 0 || grid.first().is('[')
	quoted := !s.whole || grid.first().is('"') || grid.first().first().is('"')
	s.spell = func(name string) string {
		text, _ := json.Marshal(name)
		switch {
		case !s.whole && spellGlyph(name) != "":
			return string(text[1 : len(text)-1])
		case s.whole && quoted:
			return string(text)
		case s.whole && json.Valid([]byte(name)) && (node{text: name}).isScalar():
			return name
		}
		return ""
	}
	var row []cell
	var sample []string
	for child := range grid.children {
		switch {
		case len(s.rows) == solver.MaxSide:
			return s.errorAt(child.offset, input.TooLarge, "found more than %d rows, which is the most", solver.MaxSide)
		case grid.width > 0:
			row, err = s.addScalar(row, child)
		case s.whole && child.is('['):
			for item := range child.children {
				if row, err = s.addScalar(row, item); err != nil {
					break
				}
			}
		case !s.whole && child.is('"'):
			if row, err = s.addString(child); len(sample) < sampled {
				sample = append(sample, child.scalar())
			}
		default:
			return s.errorAt(child.offset, input.Malformed, "found %s, expected a row like the first", input.Quote(child.text))
		}
		if err != nil {
			return err
		} else if len(row) >= grid.width {
			s.rows, row = append(s.rows, row), nil
		}
	}
	if separator, _ := s.findSeparator(sample); separator != "" && s.Format == "" {
		return s.errorAt(grid.offset, input.Malformed, "found strings whose cells are set apart by %s; make each row an array, or give %s json if that is a glyph", quote(separator), s.name("format"))
	}
	s.Format = "json"
	return nil
}

func (s *sheet) addScalar(row []cell, n node) ([]cell, error) {
	if !n.isScalar() {
		return nil, s.errorAt(n.offset, input.Malformed, "found %s, expected a cell: a number, a string, true, false or null", input.Quote(n.text))
	}
	return s.add(row, n.offset, n.offset+len(n.text), wholeName(n.scalar()))
}

// addString returns a string's glyphs, each with the bytes that spell it, escaped or not.
func (s *sheet) addString(n node) (row []cell, err error) {
	text, to := n.scalar(), n.offset+1
	for p := range eachGlyph(text) {
		from := to
		for _, r := range text[p.from:p.to] {
			switch {
			case isUnseen(r) || r == '\t':
				return nil, s.errorAt(to, input.Malformed, "found %U, expected a character that can be seen", r)
			case s.text[to] != '\\':
				to += utf8.RuneLen(r)
			case s.text[to+1] == 'u':
				to += len(`\u0000`) * utf16.RuneLen(r)
			default:
				to += len(`\\`)
			}
		}
		if row, err = s.add(row, from, to, p.name); err != nil {
			return nil, err
		}
	}
	return row, nil
}
