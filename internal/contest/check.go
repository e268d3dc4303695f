package contest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

var caseLine = lazy.Compile(`^(\pL+)\s*#?\s*(\d+)\s*:?\s*(.*)$`)

// Check judges an output against the right results of some cases. It fills in the
// verdict, the message, the place and the wrong cases; the rest is the caller's.
func (f *Format) Check(cases []*pb.Case, results []*pb.CaseResult, output string, strict Strictness) *pb.CheckOutputResponse {
	return f.CheckCase(cases, results, output, strict, 0)
}

// CheckCase is Check, but reports the fault of the case with that number if it is a wrong one.
func (f *Format) CheckCase(cases []*pb.Case, results []*pb.CaseResult, output string, strict Strictness, number int32) *pb.CheckOutputResponse {
	c := check{format: f, strict: strict, cases: cases, results: results, entries: f.entries(output, len(results), strict)}
	for _, result := range results {
		c.answers = append(c.answers, f.Answer(result))
	}
	reply := c.firstFault()
	if reply.GetVerdict() != pb.Verdict_VERDICT_ACCEPTED {
		own := c.realigned(f.match(c.entries, len(results), strict))
		wrong := c.wrongCases(own)
		if slices.Contains(wrong, number) {
			reply = c.faultIn(own, int(number-1))
		}
		reply.WrongCases = wrong
	}
	reply.CaseCount = new(int32(len(results)))
	return reply
}

type check struct {
	format  *Format
	strict  Strictness
	cases   []*pb.Case
	results []*pb.CaseResult
	answers []Answer
	entries []entry
}

// firstFault is undecided only if nothing is sure to be wrong.
func (c check) firstFault() *pb.CheckOutputResponse {
	reply := &pb.CheckOutputResponse{Verdict: pb.Verdict_VERDICT_ACCEPTED, Message: "accepted: " + input.Count(len(c.answers), "case")}
	for i := range c.answers {
		switch verdict, cause := c.judge(i); {
		case verdict == pb.Verdict_VERDICT_ACCEPTED:
		case verdict != pb.Verdict_VERDICT_UNDECIDED:
			return c.fault(i, verdict, cause)
		case reply.CaseNumber == nil:
			reply = c.fault(i, verdict, cause)
		}
	}
	if i := len(c.answers); i < len(c.entries) {
		extra := c.entries[i+max(0, slices.IndexFunc(c.entries[i:], func(e entry) bool { return e.text != "" }))]
		return c.fault(i, pb.Verdict_VERDICT_EXTRA_LINE, fmt.Sprintf("extra line %s after the last case", input.Quote(strings.TrimSpace(extra.text))))
	}
	return reply
}

// wrongCases returns the numbers of the cases that their own entries do not answer.
func (c check) wrongCases(own []entry) (wrong []int32) {
	for i := range c.answers {
		if !c.allows(i, c.format.answerIn(own[i], c.strict)) {
			wrong = append(wrong, int32(i+1))
		}
	}
	return wrong
}

// realigned keeps answers that are too few or too many from shifting all those after them. It
// puts the gap or the surplus at the first wrong case, if fewer are wrong that way.
func (c check) realigned(own []entry) []entry {
	wrong := c.wrongCases(own)
	if c.format.Numbered || len(wrong) == 0 {
		return own
	}
	given := slices.DeleteFunc(slices.Clone(own), func(e entry) bool { return e.line == 0 })
	at, surplus := int(wrong[0]-1), len(given)-len(c.answers)
	moved := slices.Concat(given[:at], make([]entry, max(0, -surplus)), given[at+max(0, surplus):])
	if len(c.wrongCases(moved)) < len(wrong) {
		return moved
	}
	return own
}

// faultIn says what is wrong with the entry that is meant for case i.
func (c check) faultIn(own []entry, i int) *pb.CheckOutputResponse {
	if c.entries = own; own[i].line == 0 {
		c.entries = nil
		return c.fault(i, pb.Verdict_VERDICT_MISSING_CASE, "missing: no line of the output answers it")
	}
	verdict, cause := c.malformed(i)
	if answer := c.format.answerIn(own[i], c.strict); answer != "" {
		verdict, cause = c.judgeAnswer(i, answer)
	}
	return c.fault(i, verdict, cause)
}

// allows reports whether an answer to case i is right or, with no proof, may be.
func (c check) allows(i int, answer string) bool {
	if c.answers[i].Doubt == "" {
		return c.strict.same(answer, c.answers[i].Text)
	}
	if c.format.Possible == nil {
		return answer != ""
	}
	number, err := strconv.Atoi(answer)
	return err == nil && c.format.Possible(c.cases[i], c.results[i], number)
}

// want returns the right line for case i, or "" if there is no such case.
func (c check) want(i int) string {
	if i >= len(c.answers) {
		return ""
	}
	return strings.TrimSuffix(string(c.format.AppendLine(nil, i, c.answers[i].Text)), "\n")
}

func (c check) fault(i int, verdict pb.Verdict, cause string) *pb.CheckOutputResponse {
	fault := &pb.CheckOutputResponse{Verdict: verdict, Message: cause, Expected: c.want(i)}
	if i < len(c.answers) {
		fault.CaseNumber = new(int32(i + 1))
		fault.Message = fmt.Sprintf("case %d: %s", i+1, cause)
	}
	if i < len(c.entries) {
		fault.Line = new(int32(c.entries[i].line))
		fault.Given = strings.ToValidUTF8(c.entries[i].text, "")
	}
	return fault
}

// judge compares entry i with case i, all the entries before it being right.
func (c check) judge(i int) (pb.Verdict, string) {
	if i >= len(c.entries) {
		return pb.Verdict_VERDICT_MISSING_CASE, fmt.Sprintf("missing: the output has %s for %s",
			input.Count(len(c.entries), "line"), input.Count(len(c.answers), "case"))
	}
	got, want := c.entries[i].text, c.want(i)
	surplus := len(c.entries) - len(c.answers)
	switch {
	case c.answers[i].Doubt == "" && c.strict.same(got, want):
		return pb.Verdict_VERDICT_ACCEPTED, ""
	case got == "" && surplus > 0:
		return pb.Verdict_VERDICT_EXTRA_LINE, "extra blank line before it"
	case surplus > 0 && c.strict.same(c.entries[i+1].text, want):
		return pb.Verdict_VERDICT_EXTRA_LINE, fmt.Sprintf("extra line %s before it", input.Quote(got))
	case surplus < 0 && c.strict.same(got, c.want(i+1)):
		return pb.Verdict_VERDICT_MISSING_CASE, fmt.Sprintf("missing: line %d answers case %d", c.entries[i].line, i+2)
	case c.format.Numbered:
		return c.judgeNumbered(i)
	}
	return c.judgeAnswer(i, got)
}

func (c check) judgeNumbered(i int) (pb.Verdict, string) {
	parts := caseLine().FindStringSubmatch(c.entries[i].text)
	if parts == nil {
		return c.malformed(i)
	}
	word, number, answer := parts[1], parts[2], parts[3]
	switch {
	case !c.strict.same(word, "Case"):
		return pb.Verdict_VERDICT_MISSPELT_WORD, fmt.Sprintf(`misspelt word: found %s, expected "Case"`, input.Quote(word))
	case number == "0" && i == 0:
		return pb.Verdict_VERDICT_WRONG_CASE_NUMBER, "cases are counted from 0, and must be counted from 1"
	case number != strconv.Itoa(i+1):
		return pb.Verdict_VERDICT_WRONG_CASE_NUMBER, fmt.Sprintf("wrong case number: found %s, expected %d", input.Quote(number), i+1)
	case !c.strict.same(c.entries[i].text+"\n", string(c.format.AppendLine(nil, i, answer))):
		return c.malformed(i)
	}
	return c.judgeAnswer(i, answer)
}

func (c check) judgeAnswer(i int, got string) (pb.Verdict, string) {
	want, doubt, word := c.answers[i].Text, c.answers[i].Doubt, c.format.Word
	switch formed := c.format.isAnswer(got, c.strict); {
	case formed && doubt != "" && c.allows(i, got):
		return pb.Verdict_VERDICT_UNDECIDED, "the search stopped before the right answer was proven (" + doubt + ")"
	case formed && doubt != "":
		return pb.Verdict_VERDICT_WRONG_ANSWER, fmt.Sprintf("wrong answer: found %s, which is outside the proven bounds (%s)", input.Quote(got), doubt)
	case formed:
		return pb.Verdict_VERDICT_WRONG_ANSWER, fmt.Sprintf("wrong answer: found %s, expected %s", input.Quote(got), input.Quote(want))
	case word != "" && want == word && strings.ContainsFunc(got, unicode.IsLetter):
		return pb.Verdict_VERDICT_MISSPELT_WORD, fmt.Sprintf("misspelt word: found %s, expected %q", input.Quote(got), word)
	}
	return c.malformed(i)
}

func (c check) malformed(i int) (pb.Verdict, string) {
	return pb.Verdict_VERDICT_MALFORMED_LINE, fmt.Sprintf("malformed line: found %s, expected %s", input.Quote(c.entries[i].text), input.Quote(c.want(i)))
}
