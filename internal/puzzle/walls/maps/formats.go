package maps

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

const byteOrderMark = "\ufeff"

// head returns as much of a file or a line as it takes to tell what it is.
func head(text string) string { return text[:min(len(text), 1024)] }

type format struct {
	// names are what Options.Format takes, and the first is the one in messages.
	names string
	// endings are those of the files that have this format, unless they begin as another does.
	endings string
	begins  func() *regexp.Regexp
	read    func(*sheet) error
	// layered formats take Options.Layer, and those that are framed by other text take Options.Lines.
	layered, framed bool
}

// Many programs write a .txt, a .map or an .asc, so those endings say nothing.
var formats = []format{
	{names: "text glyphs txt", read: readGlyphs, framed: true},
	{names: "csv table tsv", endings: ".csv .tsv", read: readTable, framed: true},
	{names: "json", endings: ".json", begins: lazy.Compile(`^\s*(\[\s*(\[\s*[-\d"\[\]{tfn]|\{\s*"|"|-?\d+\s*,)|\{\s*")`), read: readJSON, layered: true},
	{names: "tmx", endings: ".tmx", begins: lazy.Compile(`^\s*<(\?xml|!--|!DOCTYPE|[a-z]\w+[\s>])`), read: readTMX, layered: true},
	{names: "tmj", endings: ".tmj", read: readJSON, layered: true},
	{names: "map movingai", begins: lazy.Compile(`(?m)(^|\r)\s*type\s+\pL+\s*[\r\n]\s*(height|width)\s`), read: readMovingAI},
	{names: "asc esri", begins: lazy.Compile(`(?i)^\s*n(cols|rows)\s+\S+\s+n(cols|rows)\s`), read: readESRI},
	{names: "xsb sokoban sok", endings: ".xsb .sok", read: readSokoban, framed: true},
}

const (
	exportPixels = "export its cells as CSV, a number for each"
	exportRows   = "save the rows alone, as text or as a JSON array"
	sourceCode   = "source code"
)

// foreign lists the formats that are known and not read. A byte that is not UTF-8 matches U+FFFD.
var foreign = []struct {
	what, instead, endings string
	begins                 func() *regexp.Regexp
}{
	{"a PNG image", exportPixels, ".png", lazy.Compile(`^\x{FFFD}PNG`)},
	{"a PGM image, or another of Netpbm's", exportPixels, ".pgm .pbm .ppm .pnm", lazy.Compile(`^P[1-6]\s+(#[^\n]*\s+)*\d+\s+\d`)},
	{"an image", exportPixels, ".bmp .gif .jpg .jpeg .tif .tiff .webp .svg", lazy.Compile(`^(GIF8[79]a|BM(?s:.){0,4}\x00|II\*\x00|MM\x00\*|RIFF|(?s:.){1,6}(JFIF|Exif)\x00)`)},
	{"an LDtk project", "use its Super Simple Export, which writes each IntGrid layer as CSV", ".ldtk .ldtkl", lazy.Compile(`^\s*\{\s*"__header__"`)},
	{"a REXPaint image", "export it as text", ".xp", nil},
	{"a gzip file, as REXPaint saves", "unpack it, or export it as text", ".gz", lazy.Compile(`^\x1f\x{FFFD}`)},
	{"a workbook or a zip archive", "save the map's sheet as CSV, or unpack it", ".xlsx .xls .ods .zip", lazy.Compile(`^PK\x03\x04`)},
	{"a NumPy array", "write it with numpy.savetxt", ".npy .npz", lazy.Compile(`^(\x{FFFD}NUMPY|\s*(array\(\[|\[\[ *[-\d.]+ +[-\d.]))`)},
	{"a Godot or Unity scene", exportPixels, ".tscn .tres .unity .prefab", lazy.Compile(`^(\[gd_|%YAML)`)},
	{"YAML", exportRows, ".yaml .yml", nil},
	{sourceCode, exportRows, ".c .cc .cpp .cs .dart .gd .go .h .hpp .java .js .kt .lua .m .mjs .php .py .rb .rs .swift .ts", nil},
}

// readSheet reads a text in the format that it has.
func readSheet(text string, options Options) (*sheet, error) {
	s := newSheet(text, options)
	for _, part := range append(s.legend(), legendPart{field: "floor", text: s.Floor}) {
		if len(part.text) > maxNamed {
			return nil, input.Errorf(input.TooLarge, s.name(part.field), "found %d bytes, expected at most %d", len(part.text), maxNamed)
		}
	}
	f, err := s.findFormat()
	switch {
	case err != nil:
		return nil, err
	case strings.Trim(text, "\r\n"+byteOrderMark) == "":
		return nil, s.errorAt(0, input.Missing, "found the end of the text, expected a map")
	case s.Layer != "" && !f.layered:
		return nil, input.Errorf(input.OutOfRange, s.name("layer"), "only JSON and Tiled maps have layers")
	case s.Lines != "" && !f.framed:
		return nil, input.Errorf(input.OutOfRange, s.name("lines"), "this file's format says where its rows are")
	}
	// A terminal would obey a control character when the map is printed.
	if bad := strings.IndexFunc(text, func(r rune) bool {
		return r == utf8.RuneError || unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}); bad >= 0 {
		return nil, s.unseen(bad)
	}
	s.read = f.read
	return s, s.read(s)
}

// findFormat goes by what the user said, or else by the first bytes, or else by the name.
func (s *sheet) findFormat() (format, error) {
	lists := func(list, word string) bool { return slices.Contains(strings.Fields(list), strings.ToLower(word)) }
	if s.Format != "" {
		var names []string
		for _, f := range formats {
			if names = append(names, strings.Fields(f.names)[0]); lists(f.names, s.Format) {
				return f, nil
			}
		}
		return format{}, input.Errorf(input.Unknown, s.name("format"), "found %s, expected one of %s", input.Quote(s.Format), strings.Join(names, ", "))
	}
	start, ending := strings.TrimPrefix(head(s.text), byteOrderMark), path.Ext(s.Name)
	for _, f := range foreign {
		// Naming the lines is a way to take rows out of any text.
		if s.Lines == "" && (lists(f.endings, ending) || f.begins != nil && f.begins().MatchString(start)) {
			return format{}, notRead(f.what, f.instead)
		}
	}
	if i := slices.IndexFunc(formats, func(f format) bool { return f.begins != nil && f.begins().MatchString(start) }); i >= 0 {
		return formats[i], nil
	}
	if i := slices.IndexFunc(formats, func(f format) bool { return lists(f.endings, ending) }); i >= 0 {
		return formats[i], nil
	}
	return format{read: readPlain, framed: true}, nil
}

func notRead(what, instead string) error {
	return input.Errorf(input.Unknown, textField, "this is %s, which is not read as a map; %s", what, instead)
}
