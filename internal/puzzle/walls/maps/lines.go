package maps

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// maxLines leaves room for a file of many levels, from which Options.Lines takes one.
const maxLines = 32 * solver.MaxSide

// line is a line of the text, less its end.
type line struct {
	number, offset int
	text           string
	cells          []cell
}

func (l line) isEmpty() bool { return strings.TrimSpace(l.text) == "" }

// lines returns the lines that Options.Lines names, or all. They end in LF, CRLF or CR.
func (s *sheet) lines() (lines []line, err error) {
	text := strings.TrimRight(s.text, "\r\n")
	for offset := len(text) - len(strings.TrimPrefix(text, byteOrderMark)); offset < len(text); {
		l := line{number: len(lines) + 1, offset: offset, text: text[offset:]}
		if end := strings.IndexAny(l.text, "\r\n"); end >= 0 {
			l.text = l.text[:end]
		}
		if offset += len(l.text) + 1; strings.HasPrefix(text[offset-1:], "\r\n") {
			offset++
		}
		if len(lines) == maxLines {
			return nil, s.errorAt(l.offset, input.TooLarge, "found more than %d lines; a map has at most %d rows", maxLines, solver.MaxSide)
		}
		if bad := strings.IndexFunc(l.text, isUnseen); bad >= 0 {
			return nil, s.unseen(l.offset + bad)
		}
		lines = append(lines, l)
	}
	if s.Lines == "" {
		return lines, nil
	}
	from, to, _ := strings.Cut(s.Lines, "-")
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	if first < 1 || last < first || last > len(lines) {
		return nil, input.Errorf(input.OutOfRange, s.name("lines"), "found %s, expected a first and a last line, within 1-%d", input.Quote(s.Lines), len(lines))
	}
	return lines[first-1 : last], nil
}

// isUnseen reports whether a character takes no cell of its own on a screen.
func isUnseen(r rune) bool {
	return (r < ' ' || r > '~') && r != '\t' && (r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp))
}

func (s *sheet) unseen(offset int) error {
	switch r, _ := utf8.DecodeRuneInString(s.text[offset:]); r {
	case utf8.RuneError:
		return s.errorAt(offset, input.Malformed, "found a byte that is no character, expected UTF-8, or UTF-16 with a byte order mark; if this is text, save it as UTF-8")
	case 0:
		return s.errorAt(offset, input.Malformed, "found U+0000, so this is a binary file, or UTF-16 that lacks its byte order mark")
	default:
		return s.errorAt(offset, input.Malformed, "found %U, expected a character that can be seen", r)
	}
}

// piece is a name, and the bytes of a text that hold it.
type piece struct {
	from, to int
	name     string
}

// eachGlyph yields a text's characters. An accent or a variation selector belongs to the
// character before it, and the selector, which only picks a font, is no part of its name.
func eachGlyph(text string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for from := 0; from < len(text); {
			r, size := utf8.DecodeRuneInString(text[from:])
			p := piece{from, from + size, text[from : from+size]}
			if r >= '！' && r <= '～' {
				p.name = string(r - '！' + '!')
			} else if size > 1 && unicode.Is(unicode.Zs, r) {
				p.name = blank
			}
			for p.to < len(text) && text[p.to] >= utf8.RuneSelf {
				mark, size := utf8.DecodeRuneInString(text[p.to:])
				if !unicode.IsMark(mark) {
					break
				}
				if p.to += size; !unicode.Is(unicode.Variation_Selector, mark) {
					p.name = text[from:p.to]
				}
			}
			if from = p.to; !yield(p) {
				return
			}
		}
	}
}

func glyphsOf(text string) (names []string) {
	for p := range eachGlyph(text) {
		names = append(names, p.name)
	}
	return names
}

func isGlyph(text string) bool {
	for p := range eachGlyph(text) {
		return p.to == len(text)
	}
	return false
}

// eachField yields the stretches of a text between runs of the characters that set them apart.
func eachField(text string, apart func(rune) bool) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		to := 0
		for field := range strings.FieldsFuncSeq(text, apart) {
			from := to + strings.Index(text[to:], field)
			if to = from + len(field); !yield(piece{from, to, field}) {
				return
			}
		}
	}
}
