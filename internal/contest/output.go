package contest

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// maxGiven bounds a line, as it is judged and echoed. It is past the longest answer.
	maxGiven = 16 << 10
	// spareEntries is how many entries are read beyond two for each case. An output that
	// has more is wrong whatever they are.
	spareEntries = 1000
)

// Strictness says what matters in an output besides its words. The zero value is the
// way of Code Jam, and of Kattis's default validator.
type Strictness struct {
	// Case makes letter case matter.
	Case bool
	// Space wants each case on one line, with single blanks. The kind of line end and
	// trailing blanks never matter.
	Space bool
}

// same compares a text with one in ASCII. Equal lengths keep out the letters of other
// scripts that fold to ASCII ones.
func (s Strictness) same(got, want string) bool {
	return got == want || !s.Case && len(got) == len(want) && strings.EqualFold(got, want)
}

// entry is the part of an output that should answer one case.
type entry struct {
	line int // where it starts, from 1
	text string
}

// entries cuts an output into as many entries as can matter for so many cases.
func (f *Format) entries(output string, cases int, strict Strictness) (all []entry) {
	text, most := strings.TrimRightFunc(unifyLineEnds(output), unicode.IsSpace), 2*cases+spareEntries
	if !strict.Space {
		for w := (words{rest: text, line: 1}); w.rest != "" && len(all) < most; {
			all = append(all, f.nextEntry(&w))
		}
		return all
	}
	for l := range strings.Lines(text) {
		l = strings.TrimRightFunc(l, unicode.IsSpace)
		if all = append(all, entry{len(all) + 1, l[:min(len(l), maxGiven)]}); len(all) == most {
			break
		}
	}
	return all
}

// words hands out the words of a text that does not end in a blank. A copy is a bookmark.
type words struct {
	rest string
	line int // of the latest word
}

func (w *words) next() string {
	from := strings.TrimLeftFunc(w.rest, unicode.IsSpace)
	w.line += strings.Count(w.rest[:len(w.rest)-len(from)], "\n")
	end := strings.IndexFunc(from, unicode.IsSpace)
	if end < 0 {
		end = len(from)
	}
	w.rest = from[end:]
	return from[:min(end, maxGiven)]
}

// peek returns the next word, and whether it is on the line of the latest.
func (w words) peek() (word string, sameLine bool) {
	line := w.line
	word = w.next()
	return word, word != "" && w.line == line
}

// nextEntry joins with single blanks the words of one well-formed answer, however they
// are laid out. Anything else runs to the end of its line, to be shown as a whole.
func (f *Format) nextEntry(w *words) entry {
	first := w.next()
	line, text, whole := w.line, []byte(first), f.opens(first)
	if whole && f.Numbered {
		ahead := *w
		label, answer := ahead.next(), ahead.next()
		if whole = strings.HasSuffix(label, ":") && answer != "" && !f.opens(answer); whole {
			*w, text = ahead, append(text, " "+label+" "+answer...)
		}
	}
	for word, sameLine := w.peek(); sameLine && (!whole || !f.opens(word)); word, sameLine = w.peek() {
		if whole = false; len(text) < maxGiven {
			text = append(text, " "+word...)
		}
		w.next()
	}
	return entry{line, string(text[:min(len(text), maxGiven)])}
}

// opens reports whether a word can be the first of an entry.
func (f *Format) opens(word string) bool {
	if f.Numbered {
		return strings.EqualFold(word, "Case")
	}
	return f.isAnswer(word, Strictness{})
}

func (f *Format) isAnswer(word string, strict Strictness) bool {
	return isNumber(word) || f.Word != "" && strict.same(word, f.Word)
}

func isNumber(word string) bool {
	digits := strings.TrimPrefix(word, "-")
	return word == "0" || digits != "" && digits[0] != '0' && !strings.ContainsFunc(digits, NotDigit)
}

// answerIn returns the answer in an entry, whichever case it names, or "" if the entry is
// in the wrong form.
func (f *Format) answerIn(e entry, strict Strictness) string {
	answer, formed := e.text, true
	if f.Numbered {
		word, rest, _ := strings.Cut(e.text, " #")
		var digits string
		digits, answer, _ = strings.Cut(rest, ": ")
		formed = strict.same(word, "Case") && isNumber(digits)
	}
	if !formed || !f.isAnswer(answer, strict) {
		return ""
	}
	return answer
}

// match returns the entry that is meant for each case, or the zero entry where there is none.
// Stray text does not shift the cases after it. Entries that name no case go in their order,
// and so there may be more of them than cases.
func (f *Format) match(entries []entry, cases int, strict Strictness) []entry {
	if f.Numbered {
		return f.matchNumbered(entries, cases, strict)
	}
	if len(entries) != cases {
		entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return f.answerIn(e, strict) == "" })
	}
	return append(entries, make([]entry, max(0, cases-len(entries)))...)
}

// matchNumbered goes by the numbers, counted from 0 if the first is 0. Where those leave a case
// out, though there is an entry for each, it is the numbers that are wrong, and the order counts.
func (f *Format) matchNumbered(entries []entry, cases int, strict Strictness) []entry {
	own, first := make([]entry, cases), 1
	var numbered []entry
	for at, e := range entries {
		number, ok := numberOf(e)
		if !ok {
			if len(entries) == cases && own[at].line == 0 {
				own[at] = e
			}
			continue
		}
		if numbered = append(numbered, e); len(numbered) == 1 && number == 0 {
			first = 0
		}
		if i := number - first; i >= 0 && i < cases && f.answerIn(own[i], strict) == "" {
			own[i] = e
		}
	}
	if len(numbered) == cases && slices.Contains(own, entry{}) {
		return numbered
	}
	return own
}

// numberOf returns the number of the case that an entry names, in whatever form.
func numberOf(e entry) (number int, ok bool) {
	rest, named := strings.CutPrefix(strings.ToLower(e.text), "case")
	rest = strings.TrimLeft(rest, " #")
	number, err := strconv.Atoi(strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789")))
	return number, named && err == nil
}

// Given returns the answer that an output gives to each of so many cases. It reports
// false unless the output holds one for each, and nothing else.
func (f *Format) Given(output string, cases int) (given []string, formed bool) {
	entries := f.entries(output, cases, Strictness{})
	for _, e := range f.match(entries, cases, Strictness{})[:cases] {
		given = append(given, f.answerIn(e, Strictness{}))
	}
	return given, len(entries) == cases && !slices.Contains(given, "")
}
