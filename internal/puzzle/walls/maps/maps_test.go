package maps

import (
	"encoding/base64"
	"errors"
	"strings"
	"testing"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

const header = "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n"

// tmx returns a Tiled map of one row of two tiles.
func tmx(attributes, data string) string {
	return `<map orientation="orthogonal" infinite="0"><layer name="a" width="2" height="1"><data ` + attributes + ">\n" + data + "\n</data></layer></map>"
}

// Each map is read as its rows, and written with its first wall dug.
var readable = []struct {
	name, text      string
	options         Options
	rows, dug, note string
}{
	{"plain", ".#\n#.", Options{}, ".# #.", "..\n#.", ""},
	{"line ends", "\ufeff\r\n.#\r#.\r\n\n", Options{}, ".# #.", "\ufeff\r\n..\r#.\r\n\n", ""},
	{"contest text", "2\n.#\n#.\n", Options{}, ".# #.", "2\n..\n#.\n", ""},
	{"blanks for floor", " # \n # \n", Options{Wall: "#"}, ".#. .#.", "   \n # \n", ""},
	{"wide glyphs", "█·>\n··█\n", Options{Wall: "█"}, "#.. ..#", "··>\n··█\n", ""},
	{"selectors and accents", "⬛\ufe0f⬜e\u0301\n⬜⬛e\n", Options{Wall: "⬛e"}, "#.. .##", "⬜⬜e\u0301\n⬜⬛e\n", ""},
	{"# stays the wall", "#~x", Options{Solid: "~"}, "#@.", "x~x", ""},
	{"unless it is named", "#~x", Options{Wall: "~"}, ".#.", "##x", ""},
	{"only open", "#~x.", Options{Open: "x"}, "##.#", "x~x.", ""},
	{"open and solid", "#~x.", Options{Open: "x", Solid: "~"}, "#@..", "x~x.", ""},
	{"a chosen floor", ".#", Options{Floor: "+"}, ".#", ".+", ""},
	{"a name that is absent", ".#", Options{Solid: "~"}, ".#", "..", "nothing that solid names"},
	{"ragged", ".#.\n#\n.#\n", Options{}, ".#. #@@ .#@", "...\n#\n.#\n", "2 of the 3 rows, the first being row 2"},
	{"a ragged border", "#####\n#####\n##.##\n###\n", Options{KeepBorder: true}, "@@@@@ @###@ @#.@@ @@@@@", "#####\n#.###\n##.##\n###\n", "outside"},
	{"a title", "Level three\n\n#+.\n", Options{Wall: "#"}, "#..", "Level three\n\n++.\n", `kept "Level three"`},
	{"commas as grass", "###,#\n#,,,#\n", Options{Wall: "#"}, "###.# #...#", ",##,#\n#,,,#\n", ""},
	{"commas by name", "#,#\n#,#\n", Options{Open: ","}, "#.# #.#", ",,#\n#,#\n", ""},
	{"stray blanks after blank floors", "### \n# # \n### \n", Options{Wall: "#"}, "###@ #.#@ ###@", " ## \n# # \n### \n", "margin of 3"},
	{"stray blanks", ".# \n#. \n", Options{Wall: "#"}, ".# #.", ".. \n#. \n", "are no cells"},
	{"spaced out", ". # .\n# . #\n", Options{Wall: "#"}, ".#. #.#", ". . .\n# . #\n", ""},
	{"left by an editor", ".# \n#.\t\n  \n", Options{}, ".# #.", ".. \n#.\t\n  \n", "are no cells"},
	{"full width", "＃．\u3000\n", Options{Wall: "#"}, "#..", "．．\u3000\n", ""},
	{"full-width numbers", "０,１２\n０,１\n", Options{Wall: "12"}, ".# ..", "０,０\n０,１\n", ""},
	{"digits", "010\n110\n", Options{Wall: "1"}, ".#. ##.", "000\n110\n", ""},

	{"CSV", "0,1,0\r\n1,1,0\r\n", Options{Wall: "1"}, ".#. ##.", "0,0,0\r\n1,1,0\r\n", ""},
	{"1 for floor", "0;1\n\n1;0\n", Options{Open: "1"}, "#. .#", "1;1\n\n1;0\n", ""},
	{"TSV of glyphs", ".\t#\n#\t.\n", Options{}, ".# #.", ".\t.\n#\t.\n", ""},
	{"quotes", `"0", "12"` + "\n" + ` -1 ,"0"`, Options{Wall: "12", Solid: "-1"}, ".# @.", `"0", "0"` + "\n" + ` -1 ,"0"`, ""},
	{"tile numbers", "12,1,2,\n7,7,21\n", Options{Wall: "12, 21"}, "#.. ..#", "7,1,2,\n7,7,21\n", ""},
	{"floats", "1.000e+00 0.000e+00\n0.000e+00 1.000e+00\n", Options{Wall: "1"}, "#. .#", "0.000e+00 0.000e+00\n0.000e+00 1.000e+00\n", ""},
	{"padding", "0,1,0,,\n1,,,,\n0,0,0,,\n,,,,\n", Options{Wall: "1"}, ".#. #@@ ...", "0,0,0,,\n1,,,,\n0,0,0,,\n,,,,\n", "outside"},
	{"empty floor", "#,,#\n,#,\n", Options{Wall: "#"}, "#.# .#.", ",,#\n,#,\n", ""},
	{"words", "wall,floor\nfloor,door\n", Options{Wall: "wall"}, "#. ..", "floor,floor\nfloor,door\n", ""},
	{"a header", "sep=;\na;b\n0;1\n1;0\n1;0\n", Options{Wall: "1"}, ".# #. #.", "sep=;\na;b\n0;0\n1;0\n1;0\n", `"sep=;" and 1 more`},

	{"glyphs in a table, run together", "#,+,.\n#,#,.\n", Options{Wall: "#+"}, "##. ##.", ".,+,.\n#,#,.\n", ""},
	{"glyphs in a table, with commas", "#,+,.\n#,#,.\n", Options{Wall: "#,+"}, "##. ##.", ".,+,.\n#,#,.\n", ""},
	{"one tile that is absent", "0,1\n2,1\n", Options{Wall: "1", Solid: "12,"}, ".# .#", "0,0\n2,1\n", "nothing that solid names"},
	{"one tile beside its digits", "1,12,2\n1,1,1\n", Options{Wall: "12"}, ".#. ...", "1,1,2\n1,1,1\n", ""},
	{"aligned columns", " 10   2  10\n  2  10  10\n", Options{Wall: "10"}, "#.# .##", " 2   2  10\n  2  10  10\n", ""},
	{"a table of wall alone", "1 1\n1 1\n", Options{Wall: "1", Floor: "0"}, "## ##", "0 1\n1 1\n", ""},
	{"tabs after the rows", "010\t\n110\t\n", Options{Wall: "1"}, ".#. ##.", "000\t\n110\t\n", "are no cells"},
	{"bars", "1|0|1\n0|1|1\n", Options{Wall: "1"}, "#.# .##", "0|0|1\n0|1|1\n", ""},
	{"bars as walls", "|.|\n|.|\n", Options{Wall: "|"}, "#.# #.#", "..|\n|.|\n", ""},
	{"cells of any text", "a:1,b:22\nb:22,b:22\na:1,a:1\n", Options{Open: "a:1"}, ".# ## ..", "a:1,a:1\nb:22,b:22\na:1,a:1\n", ""},
	{"words set apart by blanks", "rock  door\ngrass rock\n", Options{Wall: "rock"}, "#. .#", "door  door\ngrass rock\n", ""},
	{"a first row of words", "gate,tree,well\ntree,tree,tree\npath,tree,tree\n", Options{Wall: "tree"}, ".#. ### .##", "gate,gate,well\ntree,tree,tree\npath,tree,tree\n", ""},
	{"a table away from the corner", ",,,\n,0,1,\n,1,0,\n,,,\n", Options{Wall: "1"}, ".# #.", ",,,\n,0,0,\n,1,0,\n,,,\n", ""},
	{"an empty row", "0,1,0\n,,\n1,1,0\n0,0,0\n", Options{Wall: "1"}, ".#. ##. ...", "0,0,0\n,,\n1,1,0\n0,0,0\n", ""},
	{"a padded size", "4,2,,\nw,,w,w\nw,w,,w\n", Options{Wall: "w", Name: "a.csv"}, "#.## ##.#", "4,2,,\n,,w,w\nw,w,,w\n", ""},
	{"a padded title", "My cave,,\n0,1,0\n1,1,0\n", Options{Wall: "1"}, ".#. ##.", "My cave,,\n0,0,0\n1,1,0\n", "My cave"},
	{"a table's footer", "0,1\n1,0\nend of map\n", Options{Wall: "1"}, ".# #.", "0,0\n1,0\nend of map\n", `line 3: kept "end of map"`},
	{"a size of two columns", "3,2\n0,1\n1,0\n1,1\n", Options{Wall: "1"}, ".# #. ##", "3,2\n0,0\n1,0\n1,1\n", ""},
	{"whole rows in a .csv", ".#.\n##.\n", Options{Name: "a.csv"}, ".#. ##.", "...\n##.\n", ""},

	{"a size with a times sign", "3×2\n.#.\n##.\n", Options{Wall: "#"}, ".#. ##.", "3×2\n...\n##.\n", ""},
	{"a size in words", "width: 3\nHeight = 2\n.#.\n##.\n", Options{Wall: "#"}, ".#. ##.", "width: 3\nHeight = 2\n...\n##.\n", ""},
	{"a size over digits", "2 3\n010\n110\n", Options{Wall: "1"}, ".#. ##.", "2 3\n000\n110\n", ""},
	{"a size and a start", "2 4\n.#.#\n##.#\n1 1\n", Options{Wall: "#"}, ".#.# ##.#", "2 4\n...#\n##.#\n1 1\n", "line 4"},
	{"a level's number", "17\n.#.\n##.\n", Options{Wall: "#"}, ".#. ##.", "17\n...\n##.\n", `kept "17"`},
	{"a size as wide as the map", "3, 4\n.#..\n##..\n>>>>\n", Options{Open: "."}, ".#.. ##.. ####", "3, 4\n....\n##..\n>>>>\n", ""},
	{"blanks that are no separators", "# >\n", Options{Wall: "#"}, "#..", "  >\n", ""},
	{"a size in other signs", "02 by 3.0\n.#.\n##.\n", Options{Wall: "#"}, ".#. ##.", "02 by 3.0\n...\n##.\n", ""},
	{"rows with no wall", "0000\n1111\n2222\n", Options{Wall: "1"}, ".... #### ....", "0000\n0111\n2222\n", ""},
	{"walls that the legend does not name", "----\n|..|\n", Options{Open: "."}, "#### #..#", ".---\n|..|\n", ""},
	{"a narrow table with settings", "[layer]\nname=a\ndata=\n1,0,\n0,1\n", Options{Wall: "1"}, "#. .#", "[layer]\nname=a\ndata=\n0,0,\n0,1\n", "[layer]"},
	{"comments", "; 7\n// old\n# by hand\n.#.\n##.\n", Options{Wall: "#"}, ".#. ##.", "; 7\n// old\n# by hand\n...\n##.\n", "and 2 more lines"},
	{"a label as wide as the map", ".#....\n##....\nBy: me\n", Options{Wall: "#"}, ".#.... ##....", "......\n##....\nBy: me\n", "By: me"},
	{"a label that holds a wall", "KIND: w\nSTART\n.w.\nww.\nFINISH\n", Options{Wall: "w"}, ".#. ##.", "KIND: w\nSTART\n...\nww.\nFINISH\n", "FINISH"},
	{"settings above the map", "SKY ./sky.png\nF 220,90,1\n\n11111\n10101\n11111\n", Options{Wall: "1"}, "##### #.#.# #####", "SKY ./sky.png\nF 220,90,1\n\n01111\n10101\n11111\n", "SKY"},
	{"letters", "SFFH\nFHFH\nHFFG\n", Options{Wall: "H"}, "...# .#.# #...", "SFFF\nFHFH\nHFFG\n", ""},
	{"a word inside", "#####\n#orc#\n#####\n", Options{Wall: "#"}, "##### #...# #####", "o####\n#orc#\n#####\n", ""},
	{"one level of two", "; 1\n.#\n\n; 2\n#.\n..\n", Options{Lines: "5-6"}, "#. ..", "; 1\n.#\n\n; 2\n..\n..\n", ""},
	{"monsters, by their lines", "abcd\n#..#\n", Options{Wall: "#", Lines: "1-2"}, ".... #..#", "abcd\n...#\n", ""},
	{"brackets, by the format", "[[1#\n#..]\n", Options{Wall: "#", Format: "text"}, "...# #...", "[[1[\n#..]\n", ""},

	{"a margin", " ###\n## #\n####\n##\n", Options{Wall: "#"}, "@### ##.# #### ##@@", "  ##\n## #\n####\n##\n", "margin of 1 blank"},
	{"a margin, with its blanks named", " ###\n## #\n####\n##\n", Options{Open: " "}, "@### ##.# #### ##@@", "  ##\n## #\n####\n##\n", "margin"},
	{"a margin made cells", " ###\n## #\n###\n", Options{Wall: "#", Margin: "cells"}, ".### ##.# ###@", "  ##\n## #\n###\n", "missing cells"},
	{"a margin of rock", " ...\n.. .\n...\n", Options{Wall: " "}, "#... ..#. ...@", "....\n.. .\n...\n", "missing cells"},
	{"a padded margin", " ##### \n## # ##\n#######\n", Options{Wall: "#", KeepBorder: true}, "@@@@@@@ @@.#.@@ @@@@@@@", " ##### \n##   ##\n#######\n", "margin of 2"},
	{"an indented level", "  ###\n  # #\n  ###\n", Options{Wall: "#"}, "@@### @@#.# @@###", "   ##\n  # #\n  ###\n", "margin of 6"},
	{"a maze with an entrance", "# #####\n#   # #\n### # #\n#######\n", Options{Wall: "#", KeepBorder: true}, "@.@@@@@ @...#.@ @##.#.@ @@@@@@@", "# #####\n#     #\n### # #\n#######\n", ""},
	{"Sokoban", "--####\n###-.#\n#@$..#\n######\n", Options{Name: "a.SOK"}, "@@#### ###..# #....# ######", "---###\n###-.#\n#@$..#\n######\n", "margin of 2"},

	{"Sokoban by its pieces", " ####\n##@.#\n# $ #\n#####\n", Options{Wall: "#"}, "@#### ##..# #...# #####", "  ###\n##@.#\n# $ #\n#####\n", "margin of 1"},

	{"JSON", "[[0, 1],\r\n [1.0,0]]", Options{Wall: "1"}, ".# #.", "[[0, 0],\r\n [1.0,0]]", ""},
	{"JSON with escapes", `["\u2588\"", "\ud83c\udf32█"]`, Options{Wall: "█"}, "#. .#", `["\"\"", "\ud83c\udf32█"]`, ""},
	{"JSON of words", `[["rock",null],["rock","rock"]]`, Options{Wall: "rock", Floor: "sand"}, "#. ##", `[["sand",null],["rock","rock"]]`, ""},
	{"JSON among others", `{"at":[1,1],"tags":["dark"],"a":{"map":[[true,false]]}}`, Options{Wall: "true"}, "#.", `{"at":[1,1],"tags":["dark"],"a":{"map":[[false,false]]}}`, ""},
	{"JSON by its key", `{"a":{"x":["#."]},"y":[".#"]}`, Options{Layer: "x"}, "#.", `{"a":{"x":[".."]},"y":[".#"]}`, ""},
	{"JSON by its place", `[[[0,1]],[[1,0]]]`, Options{Wall: "1", Layer: "[1]"}, "#.", `[[[0,1]],[[0,0]]]`, ""},
	{"JSON in one array", `{"width":2,"height":2,"cells":[0,1,1,0]}`, Options{Wall: "1"}, ".# #.", `{"width":2,"height":2,"cells":[0,0,1,0]}`, ""},
	{"flipped tiles", tmx(`encoding="csv"`, "2147483650,268435457"), Options{Wall: "1"}, ".#", tmx(`encoding="csv"`, "2147483650,2"), ""},
	{"ESRI", "NCOLS 3\nNROWS 2\nNODATA_value -9\n 1   0\n-9.0 0 0 1\n", Options{Wall: "1"}, "#.@ ..#", "NCOLS 3\nNROWS 2\nNODATA_value -9\n 0   0\n-9.0 0 0 1\n", ""},

	{".map with steps through corners", header + ".@G\r\nTWS\r\n", Options{Diagonal: true}, ".#. ##.", header + "..G\r\nTWS\r\n", "cannot cut corners"},
	{".map", header + ".@G\r\nTWS\r\n", Options{}, ".#. ##.", header + "..G\r\nTWS\r\n", ""},
	{".map with water", header + ".@G\r\nTWS\r\n", Options{Solid: "W"}, ".#. #@.", header + "..G\r\nTWS\r\n", ""},
	{".map with trees", header + ".@.\r\nTWS\r\n", Options{Wall: "T"}, ".@. #@.", header + ".@.\r\n.WS\r\n", ""},
}

func TestMapsAreReadAndWrittenBack(t *testing.T) {
	for _, test := range readable {
		m, err := Read(test.text, test.options)
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
			continue
		}
		first := strings.IndexByte(strings.Join(m.Rows, ""), solver.Wall)
		dug, err := m.Edit([]solver.Position{{Row: int32(first/len(m.Rows[0]) + 1), Col: int32(first%len(m.Rows[0]) + 1)}}, nil)
		notes := strings.Join(m.Notes, "\n")
		if err != nil || strings.Join(m.Rows, " ") != test.rows || dug != test.dug || !strings.Contains(notes, test.note) || test.note == "" && notes != "" {
			t.Errorf("%s: read as %q, dug to %q, with the notes %q; %v", test.name, m.Rows, dug, notes, err)
		}
	}
}

var refused = []struct {
	text    string
	options Options
	want    string
}{
	{"\n\n", Options{}, "line 1, column 1: found the end of the text"},
	{"010\n110\n", Options{AsFlags: true}, "3 of '0', 3 of '1'. Name its walls, as in --wall '0' or --wall '1'"},
	{"0,1\n1,1\n", Options{}, "3 of '1', 1 of '0'"},
	{" # \n # \n", Options{}, "4 of ' ', 2 of '#'. Name its walls, as in wall '#',"},
	{header + ".x.\n...", Options{}, "line 5, column 2: this map needs a legend, since it has 5 of '.', 1 of 'x'"},
	{".#\n\n#.\n", Options{}, "line 2, column 1: found an empty line"},
	{"#####\n#\t..#\n#####", Options{Wall: "#"}, "line 2, column 2: found a tab"},
	{"█\x1b[2J", Options{Wall: "█"}, "line 1, column 2: found U+001B"},
	{".#\u200b", Options{Wall: "#"}, "found U+200B"},
	{".\x00#\x00", Options{}, "UTF-16 that lacks its byte order mark"},
	{"abcd\n#..#\n", Options{Wall: "#", AsFlags: true}, `line 1, column 1: cannot tell whether "abcd" is a row of the map; name the map's lines, as in --lines 2-2`},
	{"~~~\n.#.#\n##.#\n~~~\n", Options{Wall: "#"}, `line 1, column 1: cannot tell whether "~~~"`},
	{"### Cave ###\n#.........##\n############\n", Options{Wall: "#"}, "line 1, column 1: cannot tell"},
	{"Maze\n=====\n#.#.#\n#####\n", Options{Wall: "#"}, `line 2, column 1: cannot tell whether "====="`},
	{"# L 1\n#.#.#\n#####\n", Options{Wall: "#"}, "line 1, column 1: cannot tell"},
	{"a,1,1\nb,0,1\nc,1,0\n", Options{Wall: "1"}, "first column seems to hold labels"},
	{"#.#/###/#.#", Options{Wall: "#"}, "found rows with '/' between them"},
	{"\t.#.\n\t##.\n", Options{Wall: "#"}, "line 1, column 1: found a tab"},
	{"101,\n110,\n", Options{Wall: "1"}, "found one cell to a row"},
	{"01234\n#.#.#\n#####\n", Options{Wall: "#"}, "line 1, column 1:"},
	{"1 #.#\n2 ###\n3 #.#\n4 ###\n", Options{Wall: "#"}, "first column seems to hold labels"},
	{"id,a,b\n1,0,1\n2,1,0\n", Options{Wall: "1"}, "first column seems to hold labels"},
	{"x,y,tile\n0,0,1\n0,1,0\n1,0,1\n", Options{Wall: "1"}, "lists cells"},
	{"4 4\n.#.#\n##.#\n", Options{Wall: "#"}, "line 1, column 1: found a size of 4, 4, but 2 rows of up to 4 cells"},
	{"3\n.#.\n##.\n", Options{}, "found a size of 3, but 2 rows"},
	{"rows 2\ncols 3\nm .#.\nm ##.\n", Options{Wall: "#"}, "found a size of 2, 3, but 2 rows of up to 5"},
	{"cell,E,W\nA1,0,1\nA2,1,0\nB1,0,1\nB2,1,0\n", Options{Wall: "1"}, "first column seems to hold labels"},
	{"1,1,1\n0,1,0\n1,1,1\n0,0\n", Options{Wall: "1"}, `line 4, column 1: cannot tell`},
	{".#.\n##.\nLevel 2\n.#.\n", Options{Wall: "#"}, `line 3, column 1: found "Level 2", which is not plainly a row, among the rows, so this may be more than one map; name the map's lines, as in lines 1-2`},
	{".#.\n##.\n \n.#.\n", Options{Wall: "#"}, "more than one map"},
	{"0,1,0\n1,1,0\n\n0,1,0\n1,1,0\n", Options{Wall: "1"}, "more than one map"},
	{"0,1,0\n1,1,0\n,,\n0,1,0\n1,1,0\n", Options{Wall: "1"}, "more than one map"},
	{"Some words\nand others too\n", Options{Wall: "#"}, "no line that is plainly a row"},
	{"w,,w\nw,,w\n", Options{Wall: "w", AsFlags: true}, "give --format csv or --format text"},
	{"# # #\n#   #\n# . #\n", Options{Wall: "#"}, "every second column is blank"},
	{"1,0;0,0\n0,0;1,0\n", Options{Wall: "1"}, `found "1,0" in one cell`},
	{"rock,mud\nRock,rock\nrock,mud\n", Options{Wall: "rock"}, "line 2, column 1: found 'Rock', which may be a slip"},
	{"0,1\n1,NaN\n1,0\n", Options{Wall: "1"}, "line 2, column 3: found 'NaN'"},
	{"0,1\n2,0\n", Options{Wall: "12", AsFlags: true}, "--wall: found '12', which may be one value or 2; write '1,2' for those, or '12,' for the one"},
	{"30,1\n2,30\n", Options{Wall: "12"}, "may be one value or 2"},
	{"a,b\nb,c\n", Options{Open: "ab"}, "may be one value or 2"},
	{"#####\n#.#.#  <- here\n#####\n", Options{Wall: "#"}, "line 2, column 1:"},
	{"#####\n#.#.#  <\n#####\n", Options{Wall: "#"}, "line 2, column 8: cannot tell whether the blanks here"},
	{".#", Options{Margin: "none"}, "expected outside or cells"},
	{".#", Options{Lines: "1-2"}, "within 1-1"},
	{".#", Options{Layer: "a"}, "only JSON and Tiled"},
	{".#", Options{Format: "bmp"}, "expected one of text, csv"},
	{".#", Options{FillBelow: -1}, "fill_below"},
	{header + "...\n...", Options{Wall: "T", Floor: "@"}, "not open in this map"},

	{"\x89PNG\r\n\x1a\n", Options{}, "this is a PNG image"},
	{"P5\n# made\n2 1\n255\n\x00\xff", Options{}, "this is a PGM image"},
	{"\x1f\x8b\x08", Options{Name: "a.xp"}, "this is a REXPaint image"},
	{`{"__header__": {}, "a": [[0,1]]}`, Options{Wall: "1"}, "this is an LDtk project"},
	{"[[0 1]\n [1 0]]", Options{Wall: "1"}, "numpy.savetxt"},
	{".#", Options{Name: "a.py"}, "this is source code"},
	{"maze = \"\"\".#.\n##.\n.#.\"\"\"\n", Options{Wall: "#"}, "this is source code"},
	{"\".#.\",\n\"##.\",\n", Options{Wall: "#"}, "this is source code"},
	{"{0,1,0},\n{1,1,0}\n", Options{Wall: "1"}, "this is source code"},
	{"int a[2][2] = {\n0,1,\n1,0\n};", Options{Wall: "1"}, "this is source code"},
	{"<?xml version=\"1.0\"?><level/>", Options{}, `XML that begins with "level"`},
	{"#.\xdb", Options{}, "line 1, column 3: found a byte that is no character"},
	{"[[0,1],\n[1,0],]", Options{Wall: "1"}, "line 2, column 7: this is not valid JSON"},
	{"[0,1]\n[1,0]", Options{Wall: "1"}, "not valid JSON"},
	{`{"a": [0,1]}`, Options{Wall: "1"}, "found no map in this JSON"},
	{`{"a": [[0,1]], "b": [{"c": [".#"]}]}`, Options{}, "2 arrays that may be the map: 'a', 'b[0].c'"},
	{`{"a": [[0,1]]}`, Options{Layer: "b"}, `layer: found "b", expected one of 'a'`},
	{`[[0,1],".#"]`, Options{}, "expected a row like the first"},
	{`[[0,[1]]]`, Options{}, "expected a cell"},
	{`["0,1","1,0"]`, Options{Wall: "1"}, "make each row an array"},
	{strings.Replace(tmx(`encoding="csv"`, "1,2"), "orthogonal", "hexagonal", 1), Options{}, "is hexagonal"},
	{strings.Replace(tmx(`encoding="csv"`, "1,2"), "orthogonal", "staggered", 1), Options{}, "is staggered"},
	{strings.Replace(tmx(`encoding="csv"`, "1,2"), `infinite="0"`, `infinite="1"`, 1), Options{}, "is endless"},
	{`{"orientation":"orthogonal","infinite":true,"layers":[]}`, Options{}, "is endless"},
	{`{"orientation":"orthogonal","layers":[]}`, Options{}, "no tile layer"},
	{tmx(`encoding="base64" compression="zstd"`, "AAAA"), Options{}, `saved as "base64 zstd"`},
	{tmx("", `<tile gid="1"/>`), Options{}, `saved as "XML"`},
	{tmx(`encoding="base64" compression="zlib"`, "AAAA"), Options{}, "cannot be unpacked"},
	{tmx(`encoding="csv"`, "1"), Options{}, "found 1 tile, expected"},
	{tmx(`encoding="csv"`, "1,2"), Options{Wall: "1", Floor: "x"}, "what one cell of this map could hold"},
	{"ncols 2\nnrows 2\n0 1 1", Options{}, "found the end of the text after 3 cells"},
	{"ncols 2\nnrows 1\n0 1 1", Options{}, "found more than the 1 row of 2"},
	{"ncols 2000\nnrows 2000\n0", Options{}, "1048576 cells"},
	{",0,1,2,3\n0,1,1,0,1\n1,0,0,0,1\n", Options{Wall: "1"}, "without its labels"},
	{header + "...\n", Options{}, "found 1 row, expected 2"},
	{header + "...\n..\n", Options{}, "line 6, column 3: found a row of 2 cells, expected 3"},
	{"type octile\nheight two\nwidth 1\nmap\n.\n", Options{}, "line 2, column 1:"},
	{"type octile\nheight 1\n", Options{}, "found the end of the text"},
	{".#", Options{Wall: "#", Solid: "#"}, `solid: found "#", which wall names too`},
	{".#", Options{Floor: "#"}, "not open in this map"},
	{".#", Options{Floor: ".."}, "what one cell of this map could hold"},
	{"0,1", Options{Wall: "1", Floor: ","}, "what one cell of this map could hold"},
	{strings.Repeat(".", 4097), Options{}, "at most 4096 a side"},
	{strings.Repeat("0,", 1<<20), Options{Wall: "1"}, "more than 4096 cells"},
	{strings.Repeat(".\n", 4097), Options{}, "at most 4096 a side"},
	{strings.Repeat(".\n", 1024) + strings.Repeat(".", 1024), Options{}, "1048576 cells"},
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for _, test := range refused {
		_, err := Read(test.text, test.options)
		if _, ok := errors.AsType[*input.Error](err); !ok || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v; want %q", test.text, err, test.want)
		}
	}
}

func TestThePictureShowsEachKindOfCell(t *testing.T) {
	m, err := Read(".##~", Options{Solid: "~"})
	if err != nil {
		t.Fatal(err)
	}
	picture := m.Picture([]solver.Position{{Row: 1, Col: 2}})
	for col, want := range []int{openColour, dugColour, wallColour, solidColour} {
		if got := picture.At(col*mostScale+mostScale-1, mostScale-1); got != palette[want] {
			t.Errorf("cell %d is %v", col+1, got)
		}
	}
}

func TestPartsAreMarkedInReadingOrder(t *testing.T) {
	m, err := Read(".#.~.\n~~~~#\n#~.~.\n", Options{Solid: "~"})
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(m.Parts(), " "); got != "1#1@2 @@@@# #@3@2" {
		t.Errorf("got %q", got)
	}
	picture := m.Picture(nil)
	if first, same, other := picture.At(0, 0), picture.At(2*mostScale, 0), picture.At(4*mostScale, 0); first != same || first == other {
		t.Errorf("the parts are drawn in %v, %v and %v", first, same, other)
	}
}

func TestPocketsAreFilled(t *testing.T) {
	const text = "..#>#\n.###.\n###.#\n"
	for _, test := range []struct {
		options        Options
		want           string
		cells, regions int
	}{
		{Options{Wall: "#", FillBelow: 3}, "..###\n.####\n#####\n", 3, 3},
		{Options{Wall: "#", FillBelow: 3, Diagonal: true}, text, 0, 0},
		{Options{Wall: "#", FillBelow: 4, Diagonal: true, KeepBorder: true}, "#####\n#####\n#####\n", 6, 2},
	} {
		m, err := Read(text, test.options)
		if err != nil {
			t.Fatal(err)
		}
		got, err := m.Edit(nil, nil)
		if told := strings.Contains(strings.Join(m.Notes, ""), "more than floor: '>'"); err != nil || got != test.want ||
			m.FilledCells != test.cells || m.FilledRegions != test.regions || told != (test.cells > 0) {
			t.Errorf("%+v: got %q, %d cells in %d regions, %q, %v", test.options, got, m.FilledCells, m.FilledRegions, m.Notes, err)
		}
	}
}

// An accent is a glyph of its own only at the start of a row.
func TestAChangeThatWouldNotReadBackIsRefused(t *testing.T) {
	m, err := Read("..#\n.#.\n", Options{Floor: "\u0301"})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Edit([]solver.Position{{Row: 2, Col: 2}}, nil); err == nil || !strings.Contains(err.Error(), "would not read back") {
		t.Errorf("got %v", err)
	}
}

// The stream is broken after its first megabyte, which a reader that went on would report.
func TestALayerIsInflatedNoFurtherThanItsSize(t *testing.T) {
	packed := compress(strings.Repeat("\x00", 1<<20), "zlib")
	layer := tmx(`encoding="base64" compression="zlib"`, base64.StdEncoding.EncodeToString(packed[:len(packed)-4])+"!")
	for text, want := range map[string]string{
		layer: "found more tiles than the layer's 1 row of 2",
		strings.Replace(layer, `width="2" height="1"`, `width="4096" height="4096"`, 1): "1048576 cells",
	} {
		_, err := Read(text, Options{Wall: "1"})
		if fault, ok := errors.AsType[*input.Error](err); !ok || fault.Kind != input.TooLarge || !strings.Contains(fault.Cause, want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

// A text is refused with a short message that is safe to print, or is a grid of the rules
// in which every wall can be dug.
func FuzzRead(f *testing.F) {
	add := func(text string, o Options) {
		f.Add(text, o.Wall, o.Open, o.Solid, o.Format+" "+o.Layer+" "+o.Lines+" "+o.Margin, o.KeepBorder, uint8(o.FillBelow))
	}
	for _, test := range readable {
		add(test.text, test.options)
	}
	for _, test := range refused {
		if len(test.text) < 1000 {
			add(test.text, test.options)
		}
	}
	add("0,1\n1,0\n", Options{Wall: " ", FillBelow: 9}) // which leaves no row to read back
	for _, compression := range []string{"", "zlib", "gzip"} {
		data := base64.StdEncoding.EncodeToString(compress("\x01\x00\x00\x80\x02\x00\x00\x00", compression))
		add(tmx(`encoding="base64" compression="`+compression+`"`, data), Options{Wall: "1"})
		add(`{"orientation":"","layers":[{"type":"tilelayer","width":1,"height":2,"encoding":"base64","compression":"`+compression+`","data":"`+data+`"}]}`, Options{Wall: "1"})
	}
	f.Fuzz(func(t *testing.T, text, wall, open, solid, words string, keepBorder bool, fillBelow uint8) {
		w := strings.Split(words+"   ", " ")
		m, err := Read(text, Options{
			Wall: wall, Open: open, Solid: solid, Format: w[0], Layer: w[1], Lines: w[2], Margin: w[3], KeepBorder: keepBorder, FillBelow: int(fillBelow),
		})
		if err != nil {
			if _, ok := errors.AsType[*input.Error](err); !ok || len(err.Error()) > 4000 || strings.ContainsAny(err.Error(), "\x00\x1b\r\n") {
				t.Fatalf("%q", err)
			}
			return
		}
		_, err = solver.ParseGrid(m.Rows)
		if apart := err != nil && strings.Contains(err.Error(), "cannot reach"); err != nil && !apart || apart != (m.Parts() != nil) {
			t.Fatalf("read as %q, in the parts %q: %v", m.Rows, m.Parts(), err)
		}
		var walls []solver.Position
		for i, kind := range m.grid {
			if kind == solver.Wall {
				walls = append(walls, solver.Position{Row: int32(i/m.width + 1), Col: int32(i%m.width + 1)})
			}
		}
		m.Mark(walls)
		dug, err := m.Edit(walls, nil)
		if _, ok := errors.AsType[*input.Error](err); err != nil && !ok || err == nil && m.FilledCells == 0 && (dug == text) != (len(walls) == 0) {
			t.Fatalf("read as %q, and dug to %q: %v", m.Rows, dug, err)
		}
	})
}
