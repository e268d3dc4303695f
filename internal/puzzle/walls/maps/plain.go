package maps

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

// This many lines, and this many bytes of each, tell a table from a grid of glyphs.
const sampled, sampledBytes = 64, 128 << 10

var (
	// assignment begins a program's array or long string.
	assignment = lazy.Compile("^(#include\\b|return \\{|\\s*[A-Za-z_][\\w \\[\\]<>:.*]*( :?= (new \\w|[\\w.]*!?[\\[{(`]|[\"']{3})|=([\\[{]\\s*$|\\[\\[|[\"']{3})))")
	// literal is a row as a program has it: in brackets, or as one string.
	literal = lazy.Compile(`^\s*(- )?([\[{(].*[, ].*[\]})]|[\w .\[\]=(]*("[^"]{3,}"|'[^']{3,}'))[\s),;+\]}]*((//|#) .*)?$`)
)

// readPlain reads a text that neither its name nor its first bytes give a format.
func readPlain(s *sheet) error {
	lines, err := s.lines()
	if err != nil {
		return err
	}
	sample := s.sample(lines)
	literals := slices.DeleteFunc(slices.Clone(sample), func(text string) bool { return !literal().MatchString(text) })
	assigns := slices.ContainsFunc(lines[:min(len(lines), sampled)], func(l line) bool { return assignment().MatchString(head(l.text)) })
	if assigns || 2*len(literals) > len(sample) && !strings.ContainsAny(s.Wall+s.Open+s.Solid, `"'[{(`) {
		return notRead(sourceCode, exportRows+", or give "+s.name("format")+" text if every character is a cell")
	}
	if mark := s.rowBreak(lines[0].text); mark != "" && len(lines) == 1 {
		return s.errorAt(lines[0].offset, input.Malformed, "found rows with %s between them; put each on a line of its own, or give %s text if they are one row", quote(mark), s.name("format"))
	}
	if s.separator, err = s.findSeparator(sample); err != nil {
		return err
	} else if s.separator == "" {
		s.read = readGlyphs
	} else {
		s.read = readTable
	}
	return s.read(s)
}

// sample returns the first lines that are likely to be rows.
func (s *sheet) sample(lines []line) []string {
	legend := s.Wall + "," + s.Open + "," + s.Solid
	words := slices.DeleteFunc(strings.Split(legend, ","), func(word string) bool { return !isWordy(word, "") })
	var all, likely []string
	for _, l := range lines {
		text := l.text[:min(len(l.text), sampledBytes)]
		if len(likely) == sampled || len(all) == 8*sampled {
			break
		} else if strings.Trim(text, " \t,;") == "" {
			continue
		}
		named := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(head(text), strings.TrimSpace(word)) })
		if all = append(all, text); named || !isWordy(text, legend) && !isMarked(text) {
			likely = append(likely, text)
		}
	}
	if len(likely) == 0 {
		return all
	}
	// A size may come first, unless every line could be one.
	return likely[max(0, slices.IndexFunc(likely, func(text string) bool { n := len(sizeIn(text)); return n == 0 || n > 2 })):]
}

// rowBreak returns what parts the rows of a map that is written on one line, or "".
func (s *sheet) rowBreak(text string) string {
	for _, mark := range []string{`\n`, "/", "|", ";"} {
		rows := strings.SplitN(strings.TrimSuffix(text, mark), mark, sampled)
		if len(rows) > 2 && len(rows[0]) > 2 && len(rows[1]) == len(rows[0]) && !isValue(rows[0]) && !s.namesSeparator(mark) {
			return mark
		}
	}
	return ""
}

// findSeparator returns what sets the cells of some lines apart, or "" if each glyph is a cell.
// Every separator is a glyph of some maps too, so a table has to show itself by its shape.
func (s *sheet) findSeparator(sample []string) (string, error) {
	for _, separator := range separators {
		t := surveyTable(sample, separator)
		switch {
		// The empty cases are no table.
		case 2*t.split <= len(sample), s.namesSeparator(separator) && (separator != "," || !t.numeric):
		case separator == "\t":
			return separator, nil
		case separator == blank && !t.numeric && !t.words && (len(sample) < 2 || t.most < 3): // too little to show a pattern
		case separator == blank && t.spaced && t.gaps && !t.numeric:
			return "", s.eitherForm("every second column is blank")
		case separator == blank && !t.numeric && (t.gaps && !t.words || t.tidy < len(sample) || !t.varied && len(sample) < sampled): // blanks are floor
		case t.evenWidth && t.split < len(sample): // a line of wall, as wide as the rest
		case 2*t.tidy > len(sample) && (!t.gaps || !t.evenWidth || t.evenCells && (t.numeric && t.varied || t.words)):
			return separator, nil
		case !t.evenCells || t.split < len(sample) || separator == blank:
		case !t.evenWidth:
			return separator, nil
		default:
			return "", s.eitherForm("each line has as many of " + quote(separator))
		}
	}
	return "", nil
}

func (s *sheet) eitherForm(why string) error {
	return input.Errorf(input.Missing, textField, "cannot tell whether this is a table or a grid of glyphs, since %s; give %s csv or %[2]s text", why, s.name("format"))
}

var valueList = lazy.Compile(`^([^,]+(,[^,]+)+|[\pL\d]{2,},)$`)

// namesSeparator reports whether the legend gives a separator as a glyph, and not between values.
func (s *sheet) namesSeparator(separator string) bool {
	return slices.ContainsFunc([]string{s.Wall, s.Open, s.Solid}, func(part string) bool {
		return strings.Contains(part, separator) && !valueList().MatchString(part)
	})
}

// table is what some lines would be as a table.
type table struct {
	// split counts the lines of two or more cells, and tidy those whose cells are all glyphs, numbers or words.
	split, tidy int
	// most is the most cells in a line.
	most int
	// These tell of the cells: that all are numbers, that one is a word, that two differ,
	// and that an empty one comes before a value.
	numeric, words, varied, gaps bool
	// These tell of the lines: that all have as many cells, as many characters, and a
	// separator in every second column.
	evenCells, evenWidth, spaced bool
}

func surveyTable(sample []string, separator string) table {
	t := table{numeric: true, evenCells: true, evenWidth: true, spaced: true}
	first := ""
	for _, text := range sample {
		t.evenWidth = t.evenWidth && utf8.RuneCountInString(text) == utf8.RuneCountInString(sample[0])
		column := 0
		for glyph := range eachGlyph(text) {
			if column++; !t.spaced || column%2 == 0 && glyph.name != separator {
				t.spaced = false
				break
			}
		}
		fields, err := splitFields(text, separator)
		// A tab beside a whole row only indents it.
		if bare := strings.TrimSpace(text); err != nil || len(fields) < 2 || separator == "\t" && !strings.Contains(bare, "\t") && !isGlyph(bare) {
			continue
		}
		t.evenCells = t.evenCells && (t.split == 0 || len(fields) == t.most)
		t.split, t.most = t.split+1, max(t.most, len(fields))
		t.gaps = t.gaps || separator == blank && strings.Contains(strings.TrimSpace(text), "  ")
		tidy := true
		for i, field := range fields {
			if field.name == blank {
				continue
			} else if first == "" {
				first = field.name
			}
			tidy = tidy && (isValue(field.name) || runTogether().MatchString(field.name) && separator != blank)
			t.numeric, t.words = t.numeric && isNumber(field.name), t.words || isWordy(field.name, "")
			t.varied, t.gaps = t.varied || field.name != first, t.gaps || i > 0 && fields[i-1].name == blank
		}
		if tidy {
			t.tidy++
		}
	}
	return t
}
