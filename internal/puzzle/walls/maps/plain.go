package maps

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

// sampled is how many lines tell a table from a grid of glyphs.
const sampled = 200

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
	assigns := slices.ContainsFunc(lines[:min(len(lines), sampled)], func(l line) bool { return assignment().MatchString(l.text[:min(len(l.text), sniffed)]) })
	if assigns || 2*len(literals) > len(sample) && !strings.ContainsAny(s.Wall+s.Open+s.Solid, `"'[{(`) {
		return notRead(sourceCode, exportRows+", or give "+s.name("format")+" text if every character is a cell")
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
	var likely, all []string
	words := slices.DeleteFunc(strings.Split(s.Wall+","+s.Open+","+s.Solid, ","), func(word string) bool { return !isWordy(word, "") })
	for _, l := range lines {
		if len(likely) == sampled || len(all) == 4*sampled {
			break
		} else if strings.Trim(l.text, " \t,;") == "" {
			continue
		}
		text := l.text[:min(len(l.text), 64*sniffed)]
		all = append(all, text)
		named := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, strings.TrimSpace(word)) })
		if named || !isWordy(text, s.Wall+s.Open+s.Solid) && !remark().MatchString(text) && (len(likely) > 0 || len(sizeIn(text)) == 0) {
			likely = append(likely, text)
		}
	}
	if len(likely) == 0 {
		return all
	}
	return likely
}

// findSeparator returns what sets the cells of some lines apart, or "" if each glyph is a cell.
// Every separator is a glyph of some maps too, so a table has to show itself by its shape.
func (s *sheet) findSeparator(sample []string) (string, error) {
	for _, separator := range separators {
		t := surveyTable(sample, separator)
		switch {
		case 2*t.split <= len(sample), s.namesSeparator(separator) && (separator != "," || !t.numeric):
		case separator == "\t":
			return separator, nil
		case separator == blank && !t.numeric && !t.words && (len(sample) < 2 || t.most < 3): // too little to show a pattern
		case separator == blank && t.spaced && t.gaps && !t.numeric:
			return "", s.eitherForm("every second column is blank")
		case separator == blank && (!t.varied || !t.numeric && (t.gaps && !t.words || t.tidy < len(sample))):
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
		for i, glyph := range glyphsOf(text) {
			t.spaced = t.spaced && (i%2 == 0 || glyph == separator)
		}
		fields, err := splitFields(text, separator)
		if err != nil || len(fields) < 2 {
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
