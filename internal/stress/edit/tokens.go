package edit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

// Tokens are cut the same way in every language, apart from comments and strings. A wrong cut
// only costs some edits, since each is judged by running it.

type kind int

const (
	symbol kind = iota
	number
	name
	keyword
	literal
)

type token struct {
	kind     kind
	text     string
	from, to int
	// first and last mark the ends of a line.
	first, last bool
	// value is set within an expression whose value is used.
	value bool
	// mate is the index of a bracket's other half.
	mate int
}

var (
	plainToken = lazy.Compile(`(\d\w*(?:\.\d\w*)?)|([\pL_$][\pL\d_$]*)|[=!]==|<<=?|>>=?|//=?|\*\*|&&|\|\||\+\+|--|[-=]>|::|\.\.[.=<]?|[-+*/%&|^<>=!]=|\S`)
	// embedded is code within a string, as in f"{i + 1}" and `${i + 1}`.
	embedded = lazy.Compile(`\{[^{}"'\n]+\}`)

	keywords = set(`and as auto bool boolean break case char class const continue def do double elif else elsif end except false False final
		float fn for from fun func function if in int is lambda let long mut new nil None not null of or pass private public return self signed
		static std string String struct then this throws true True try unsigned until val var void while yield`)
	// preamble starts the lines that hold no logic.
	preamble = set(`import from include using package use require pragma typedef`)
	// evaluating comes before an expression whose value is used.
	evaluating  = set(`= := += -= *= /= //= %= return if elif elsif while until in << puts`)
	comparisons = set(`< <= > >= == != === !==`)
)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

// code is a text and its tokens. An empty token stands at each end, so that all have neighbours.
type code struct {
	text   string
	tokens []token
}

func scan(text string, noise *regexp.Regexp) *code {
	c := &code{text: text, tokens: []token{{}}}
	from := 0
	for _, match := range noise.FindAllStringSubmatchIndex(text, -1) {
		c.cut(from, match[0])
		if from = match[1]; match[2] >= 0 {
			continue
		}
		c.add(literal, match[0], match[1])
		if text[match[0]] == '`' || strings.HasSuffix(text[:match[0]], "f") || strings.HasSuffix(text[:match[0]], "$") || strings.Contains(text[match[0]:from], "#{") {
			for _, part := range embedded().FindAllStringIndex(text[match[0]:from], -1) {
				c.cut(match[0]+part[0], match[0]+part[1])
			}
		}
	}
	c.cut(from, len(text))
	c.tokens = append(c.tokens, token{from: len(text), to: len(text), first: true})
	c.markLines()
	c.markTypeArguments()
	c.markValues()
	return c
}

func (c *code) cut(from, to int) {
	for _, at := range plainToken().FindAllStringSubmatchIndex(c.text[from:to], -1) {
		k := symbol
		switch {
		case at[2] >= 0:
			k = number
		case keywords[c.text[from+at[0]:from+at[1]]]:
			k = keyword
		case at[4] >= 0:
			k = name
		}
		c.add(k, from+at[0], from+at[1])
	}
}

func (c *code) add(k kind, from, to int) {
	c.tokens = append(c.tokens, token{kind: k, text: c.text[from:to], from: from, to: to})
}

// markLines also drops the lines of the preamble.
func (c *code) markLines() {
	dropping := false
	kept := []token{{}}
	for i := 1; i < len(c.tokens); i++ {
		t := c.tokens[i]
		if t.first = t.first || i == 1 || strings.Contains(c.text[min(c.tokens[i-1].to, t.from):t.from], "\n"); t.first {
			kept[len(kept)-1].last = true
			dropping = preamble[t.text] || t.text == "#" && preamble[c.tokens[i+1].text]
		}
		if !dropping {
			kept = append(kept, t)
		}
		dropping = dropping && t.text != ";"
	}
	c.tokens = kept
}

// markTypeArguments turns the likes of <int, Pair> into keywords, so that they are no comparisons.
func (c *code) markTypeArguments() {
	for i, t := range c.tokens {
		if t.text != "<" || t.kind != symbol || c.tokens[i-1].to != t.from {
			continue
		}
		depth := 0
		for end := i; !c.tokens[end].first; end++ {
			part := c.tokens[end]
			if part.kind == literal || part.kind == symbol && !slices.Contains([]string{"<", ">", ">>", ",", "::", "[", "]", "?", "*"}, part.text) {
				break
			}
			if depth += strings.Count(part.text, "<") - strings.Count(part.text, ">"); depth == 0 {
				for k := i - 1; k <= end; k++ {
					if c.tokens[k].kind != number {
						c.tokens[k].kind = keyword
					}
				}
				break
			}
		}
	}
}

// markValues also pairs the brackets.
func (c *code) markValues() {
	var open []int
	evaluated, nested := false, 0
	for i := range c.tokens {
		t := &c.tokens[i]
		if t.first && nested == 0 || t.text == ";" {
			evaluated = false
		}
		switch t.text {
		case "(", "[", "{":
			if open = append(open, i); t.text != "{" {
				nested++
			}
		case ")", "]", "}":
			if len(open) > 0 {
				t.mate, open = open[len(open)-1], open[:len(open)-1]
				if c.tokens[t.mate].mate = i; c.tokens[t.mate].text != "{" {
					nested--
				}
			}
		}
		t.value = evaluated || nested > 0
		evaluated = evaluated || evaluating[t.text]
	}
}

// endsOperand reports whether an operand may end with a token.
func (c *code) endsOperand(i int) bool {
	switch t := c.tokens[i]; t.text {
	case ")":
		return t.mate > 0 && !slices.Contains([]string{"if", "for", "while", "switch"}, c.tokens[t.mate-1].text)
	case "]":
		return t.mate > 0 && t.mate < i-1
	default:
		return t.kind == number || t.kind == literal || t.kind == name && !c.declared(i)
	}
}

// declared reports whether a name follows its type, or a word such as def.
func (c *code) declared(i int) bool {
	before := c.tokens[i-1]
	return !c.tokens[i].first && (before.kind == name && before.text != "puts" || before.kind == keyword && !leadsOperand[before.text])
}

// variable reports whether a token is a name, and no member, function or type.
func (c *code) variable(i int) bool {
	next := c.tokens[i+1]
	return c.tokens[i].kind == name && c.tokens[i-1].text != "." && next.text != "(" && (next.first || next.kind != name && next.kind != literal)
}

var leadsOperand = set(`and or not in is if elif elsif else while until return case of yield`)

// operandEnd returns the last token of the operand that starts at one, such as -a.b[i](x), or 0.
func (c *code) operandEnd(i int) int {
	if t := c.tokens[i].text; t == "-" || t == "!" {
		i++
	}
	switch t := c.tokens[i]; {
	case t.mate > i && t.text != "{":
		i = t.mate
	case t.kind == symbol || t.kind == keyword && (t.text != "int" || c.tokens[i+1].text != "("):
		return 0
	}
	for {
		switch next := c.tokens[i+1]; {
		case next.first:
			return i
		case next.mate > i+1 && next.text != "{":
			i = next.mate
		case next.text == "." && c.tokens[i+2].kind == name:
			i += 2
		default:
			return i
		}
	}
}

// until returns the last token of what starts at one, and ends with its line, its brackets or
// one of some words. It is the token before, if there is nothing.
func (c *code) until(i int, ends ...string) int {
	for start := i; ; i++ {
		switch t := c.tokens[i]; {
		case t.first && i > start || t.text == "" || t.mate > 0 && t.mate < i || slices.Contains(ends, t.text):
			return i - 1
		case t.mate > i:
			i = t.mate
		}
	}
}

// span returns the text from one token to another.
func (c *code) span(first, last int) string {
	return c.text[c.tokens[first].from:max(c.tokens[first].from, c.tokens[last].to)]
}
