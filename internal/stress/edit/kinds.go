package edit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

// The kinds of edit. Each is given the index of a token, and proposes those that start there.

const (
	mostOtherNames    = 8
	mostOtherLiterals = 6
	// nearby is how many tokens to each side are searched for those.
	nearby = 300
)

// boundaries move the end of a range by one, and others are the rest of what is mistaken for what.
var (
	boundaries = table("< <=, <= <, > >=, >= >, .. ..= ..., ..= .., ... ..")
	others     = table(`== != >= <= =, != == < >, === !== >= <=, !== ===, < > !=, > < !=, <= >= ==, >= <= ==,
		+ - *, - +, * + **, / // % *, // / %, % // /, ** *, += = -=, -= +=, *= +=, /= //=, |= &= =, &= |=, ++ --, -- ++, & |, | &, ^ |,
		&& ||, || &&, and or, or and, min max, max min, any all, all any, floor ceil, ceil floor, true false, false true, True False, False True,
		break continue, continue break, if elif while, elif if, while if, int long, float int double,
		find rfind, rfind find, indexOf lastIndexOf, lastIndexOf indexOf, lower_bound upper_bound, upper_bound lower_bound,
		bisect_left bisect_right, bisect_right bisect_left, front back, back front, first second, second first, sort reverse`)
)

// table reads rows of a word and those that may take its place.
func table(text string) map[string][]string {
	rows := map[string][]string{}
	for row := range strings.SplitSeq(text, ",") {
		words := strings.Fields(row)
		rows[words[0]] = words[1:]
	}
	return rows
}

// misprint mends a string that holds a wrong word of the output, or else its first wrong letter.
func (e *editor) misprint(i int) {
	t := e.tokens[i]
	for _, miss := range e.hints.Misses {
		if t.kind != literal || miss.Given == "" {
			continue
		}
		e.replace(i, i, strings.Replace(t.text, miss.Given, miss.Wanted, 1))
		given, wanted := []rune(miss.Given), []rune(miss.Wanted)
		for k := range min(len(given), len(wanted)) {
			if a, b := string(given[k]), string(wanted[k]); a != b {
				e.replace(i, i, strings.Replace(t.text, a, b, 1), strings.NewReplacer(a, b, b, a).Replace(t.text))
				break
			}
		}
	}
}

func (e *editor) boundary(i int) {
	if e.tokens[i].kind == symbol {
		e.replace(i, i, boundaries[e.tokens[i].text]...)
	}
}

var digits = lazy.Compile(`\d[\d_]*`)

// renumber proposes other values for a number's whole part, and for its exponent.
func (e *editor) renumber(i int, values func(n int64) []int64) {
	t := e.tokens[i]
	for _, at := range digits().FindAllStringIndex(t.text, -1) {
		before := t.text[:at[0]]
		n, err := strconv.ParseInt(strings.ReplaceAll(t.text[at[0]:at[1]], "_", ""), 10, 60)
		if t.kind != number || err != nil || strings.HasSuffix(before, ".") {
			continue
		}
		for _, value := range values(n) {
			if signed := e.tokens[i-1].text == "-" || e.tokens[i-1].text == "+" || before != ""; value >= 0 || !signed {
				e.replace(i, i, before+strconv.FormatInt(value, 10)+t.text[at[1]:])
			}
		}
	}
}

func (e *editor) nextNumber(i int) {
	// Taking out a "+ 1" reads better than "+ 0".
	if sign := e.tokens[i-1].text; e.tokens[i].text == "1" && (sign == "+" || sign == "-") && e.endsOperand(i-2) && e.endsSum(i) {
		e.add(Edit{e.tokens[i-2].to, e.tokens[i].to, ""})
		e.seen[Edit{e.tokens[i].from, e.tokens[i].to, "0"}] = true
	}
	e.renumber(i, func(n int64) []int64 { return []int64{n + 1, n - 1} })
	// Python's range leaves its first number unwritten if that is 0.
	if open := e.tokens[i+1]; e.tokens[i].text == "range" && open.text == "(" && open.mate > i+2 && e.until(i+2, ",") == open.mate-1 {
		e.replace(i+1, i+1, "(1, ")
	}
}

func (e *editor) otherNumber(i int) {
	e.renumber(i, func(n int64) []int64 { return []int64{0, 1, -n, 2 * n, 10 * n, n / 10, n + 2, n - 2} })
}

// endsSum reports whether nothing that binds as tightly as + follows a token.
func (e *editor) endsSum(i int) bool {
	next := e.tokens[i+1]
	return next.first || comparisons[next.text] || slices.Contains([]string{")", "]", "}", "{", ",", ";", ":", "?", "&&", "||", "and", "or", "if", "else", "for", "<<"}, next.text)
}

// plusOne adds 1 to an expression, or takes 1 from it. One that ends in a number has that changed instead.
func (e *editor) plusOne(i int) {
	t := e.tokens[i]
	sumEndsInNumber := t.kind == number && !slices.Contains([]string{"*", "/", "//", "%", "**"}, e.tokens[i-1].text)
	if t.value && t.kind != literal && !sumEndsInNumber && e.endsOperand(i) && e.endsSum(i) && e.tokens[i-1].text != ">>" {
		e.replace(i, i, t.text+" + 1", t.text+" - 1")
	}
}

func (e *editor) otherSymbol(i int) {
	switch t := e.tokens[i]; {
	case t.text == "!" || t.text == "not" || t.text == "-" && !e.endsOperand(i-1):
		e.add(Edit{t.from, e.tokens[i+1].from, ""})
	case t.text == "=" && e.endsOperand(i-1):
		e.replace(i, i, "+=")
	case t.text == "else" && e.tokens[i+1].text == "if":
		e.replace(i, i+1, "if")
	case t.text == "print" && e.tokens[i+1].text == "(":
		e.replace(i, i+1, "print(*")
	case t.kind != keyword || keywords[t.text] && e.tokens[i-1].text != "<":
		e.replace(i, i, others[t.text]...)
	}
}

// swapNeighbours exchanges two items of a list, the two sides of a difference, or two indices.
func (e *editor) swapNeighbours(i int) {
	if t := e.tokens[i]; t.text == "[" && t.mate > i {
		if next := e.tokens[t.mate+1]; next.text == "[" && next.mate > t.mate {
			e.replace(i, next.mate, e.span(t.mate+1, next.mate)+e.span(i, t.mate))
		}
	}
	end := e.operandEnd(i)
	if end == 0 || e.endsOperand(i-1) && !e.tokens[i].first || e.tokens[i-1].text == "." || !slices.Contains([]string{",", "-", "/", "//", "%"}, e.tokens[end+1].text) {
		return
	}
	if last := e.operandEnd(end + 2); last > 0 && e.tokens[end].to <= e.tokens[end+2].from {
		e.replace(i, last, e.span(end+2, last)+e.text[e.tokens[end].to:e.tokens[end+2].from]+e.span(i, end))
	}
}

// dropLine takes out a line that is a whole statement, such as a forgotten print.
func (e *editor) dropLine(i int) {
	last := i
	for ; e.tokens[i].first; last++ {
		if mate := e.tokens[last].mate; mate != 0 && (mate < i || slices.ContainsFunc(e.tokens[last+1:max(mate, last)+1], func(t token) bool { return t.first })) {
			return
		}
		if e.tokens[last].last {
			break
		}
	}
	if e.tokens[i].first && e.tokens[last].text != ":" {
		e.replace(i, last, "")
	}
}

// dropOperand takes out an operator or a comma with the operand after it, or before it.
func (e *editor) dropOperand(i int) {
	joins := func(i int) bool {
		return e.endsOperand(i-1) && slices.Contains([]string{"+", "-", "*", "/", "//", "%", ","}, e.tokens[i].text)
	}
	if end := e.operandEnd(min(i+1, len(e.tokens)-1)); end > 0 && joins(i) {
		e.add(Edit{e.tokens[i-1].to, e.tokens[end].to, ""})
	}
	if end := e.operandEnd(i); end > 0 && (e.tokens[i-1].text == "(" || e.tokens[i-1].text == "=") && joins(end+1) {
		e.add(Edit{e.tokens[i].from, e.tokens[end+2].from, ""})
	}
}

// fromInput puts a word of a failing input in place of a string like it, or after a list of strings.
func (e *editor) fromInput(i int) {
	t := e.tokens[i]
	for _, word := range e.hints.Words {
		if t.kind == literal && len(t.text) == len(word)+2 {
			quoted := t.text[:1] + word + t.text[:1]
			if e.replace(i, i, quoted); e.tokens[i-1].text == "," && e.tokens[i+1].mate > 0 {
				e.replace(i, i, t.text+", "+quoted)
			}
		}
	}
}

func (e *editor) otherLiteral(i int) {
	if e.tokens[i].kind == literal {
		e.replace(i, i, e.near(i, mostOtherLiterals, func(k int) bool { return e.tokens[k].kind == literal })...)
	}
}

// indent moves a line into the block before it, or out of its own, where a text has no braces for that.
func (e *editor) indent(i int) {
	margin := func(i int) int { return strings.LastIndexByte(e.text[:e.tokens[i].from], '\n') + 1 }
	if !e.tokens[i].first || !strings.Contains(e.text, ":\n") && !strings.Contains(e.text, ":\r\n") {
		return
	}
	// Each line above that stands left of all those after it starts a block that could be joined.
	own, least := e.tokens[i].from-margin(i), len(e.text)
	for k := i - 1; k > 0 && least >= own; k-- {
		if width := e.tokens[k].from - margin(k); e.tokens[k].first && width < least {
			least = width
			e.add(Edit{margin(i), e.tokens[i].from, e.text[margin(k):e.tokens[k].from]})
		}
	}
}

// wrap takes the absolute value of an operand of a sum, and that or the whole part of what is
// assigned, returned or passed.
func (e *editor) wrap(i int) {
	before := e.tokens[i-1]
	if end := e.operandEnd(i); e.tokens[i].kind == name && end > 0 && (before.text == "-" || e.tokens[end+1].text == "-") && before.text != "." {
		e.replace(i, end, "abs("+e.span(i, end)+")")
	}
	if before.text != "=" && before.text != "return" && before.text != "(" || e.tokens[i].first {
		return
	}
	end := e.until(i, ",", ";")
	for _, call := range [][2]string{{"-", "abs"}, {"/", "int"}} {
		if end >= i && strings.Contains(e.span(i, end), call[0]) {
			e.replace(i, end, call[1]+"("+e.span(i, end)+")")
		}
	}
}

// constant puts a small number in place of what is computed.
func (e *editor) constant(i int) {
	if t, end := e.tokens[i], e.operandEnd(i); t.kind == name && t.value && end > 0 && e.tokens[i-1].text != "." && !e.declared(i) {
		e.replace(i, end, "0", "1", "-1")
	}
}

// namesNear returns the variables that may take the place of one, or of a number.
func (e *editor) namesNear(i int) []string {
	if e.tokens[i].kind != number && (!e.variable(i) || e.declared(i)) {
		return nil
	}
	// An array is mistaken for an array.
	return e.near(i, mostOtherNames, func(k int) bool { return e.variable(k) && (e.tokens[k+1].text == "[") == (e.tokens[i+1].text == "[") })
}

// near returns up to so many other texts of the tokens that fit, the nearest first.
func (e *editor) near(i, most int, fits func(k int) bool) (found []string) {
	for distance := 1; distance < nearby; distance++ {
		for _, k := range []int{i - distance, i + distance} {
			if k > 0 && k < len(e.tokens)-1 && len(found) < most && fits(k) && e.tokens[k].text != e.tokens[i].text && !slices.Contains(found, e.tokens[k].text) {
				found = append(found, e.tokens[k].text)
			}
		}
	}
	return found
}
