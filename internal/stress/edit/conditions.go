package edit

import "slices"

// A case that was overlooked is mended by one more clause in a condition.

const mostOperands = 4

// condition is the tokens from first to last, and how its language joins clauses.
type condition struct {
	first, last int
	and, or     string
}

// conditionAfter returns the condition that a token opens, if it does.
func (c *code) conditionAfter(i int) (found condition, ok bool) {
	if !slices.Contains([]string{"if", "elif", "elsif", "while"}, c.tokens[i].text) {
		return found, false
	}
	found = condition{i + 1, c.until(i+1, ":", "{", "else", "for", "then", ";"), " && ", " || "}
	next := c.tokens[found.last+1]
	if wordy := !next.first && slices.Contains([]string{":", "else", "for", "]", ")"}, next.text); wordy {
		found.and, found.or = " and ", " or "
	}
	if open := c.tokens[i+1]; open.text == "(" && (open.mate == found.last || open.mate > i && found.and == " && " && next.text != "{") {
		found.first, found.last = i+2, open.mate-1
	}
	return found, found.last >= found.first
}

// operands returns the first few different values that a condition speaks of.
func (c *code) operands(in condition) (all []string) {
	for i := in.first; i <= in.last && len(all) < mostOperands; i++ {
		if end := c.operandEnd(i); c.tokens[i].kind != literal && c.tokens[i].kind != number && c.tokens[i].kind != symbol && end > 0 && end <= in.last {
			if !slices.Contains(all, c.span(i, end)) {
				all = append(all, c.span(i, end))
			}
			i = end
		}
	}
	return all
}

// extend proposes a condition that also holds in some case, and one that does not hold then.
func (e *editor) extend(c condition, holds, fails string) {
	text := e.span(c.first, c.last)
	e.replace(c.first, c.last, text+c.or+holds)
	if slices.ContainsFunc(e.tokens[c.first:c.last+1], func(t token) bool { return t.text == "or" || t.text == "||" }) {
		text = "(" + text + ")"
	}
	e.replace(c.first, c.last, text+c.and+fails)
}

// edgeCase adds a clause for where one of the condition's own values is 0 or 1.
func (e *editor) edgeCase(i int) {
	if c, ok := e.conditionAfter(i); ok {
		for _, x := range e.operands(c) {
			e.extend(c, x+" == 0", x+" != 0")
			e.extend(c, x+" == 1", x+" != 1")
		}
	}
}

// otherCase adds a clause for a variable nearby, or one that compares two values.
func (e *editor) otherCase(i int) {
	c, ok := e.conditionAfter(i)
	if !ok {
		return
	}
	own := e.operands(c)
	for k, x := range own {
		for _, y := range own[:k] {
			e.extend(c, y+" == "+x, y+" != "+x)
			e.extend(c, y+" < "+x, y+" >= "+x)
			e.extend(c, y+" > "+x, y+" <= "+x)
		}
	}
	for _, x := range e.near(i, mostOperands, func(k int) bool { return k < i && e.variable(k) && e.tokens[k+1].text != "[" }) {
		e.extend(c, x+" == 0", x+" != 0")
		e.extend(c, x+" == 1", x+" != 1")
	}
}

// dropClause takes out a clause, with the word that joins it to the one before.
func (e *editor) dropClause(i int) {
	joiners := []string{"and", "or", "&&", "||"}
	if slices.Contains(joiners, e.tokens[i].text) {
		if end := e.until(i+1, append(joiners, ":", "{", "else", ";", "?")...); end > i {
			e.add(Edit{e.tokens[i-1].to, e.tokens[end].to, ""})
		}
	}
}
