package walls

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

var wallCells = contest.Alphabet{
	Holds: func(r rune) bool { return r == solver.Wall || r == solver.Open },
	Want:  "# or .",
}

// newCase returns a case with the contest's cap.
func newCase(rows []string, explain bool) *pb.Case {
	request := &pb.ConnectRegionsRequest{Rows: rows, Explain: explain, MaxBreaks: new(int32(solver.ContestMaxBreaks))}
	return &pb.Case{Puzzle: &pb.Case_Walls{Walls: request}}
}

// digHint follows the refusal of a text that may be a map.
const digHint = "; to join a map as it is, use 'puzzle dig' or DigMap"

func read(r *contest.Reader, explain bool, emit func(*pb.Case)) error {
	whole, ahead := *r, *r
	first, ok := ahead.NextRow()
	sized := ok && contest.IsDigit(first.Text[0])
	if rest := ahead; sized {
		// A line of numbers that is no size, with nothing below it, is a map of one row.
		_, _, fault := wallsSize(first)
		_, more := rest.NextRow()
		sized = fault == nil || more
	}
	var c *pb.Case
	err := readGrid(r, explain, func(read *pb.Case) { c = read })
	if err == nil && !sized && blanksAreCells(&whole) {
		err = first.Errorf(0, input.Malformed, "found blanks that may be open cells, expected . for those")
	}
	if fault, isFault := errors.AsType[*input.Error](err); isFault && ok && (!sized || hasOtherGlyphs(&ahead)) {
		fault.Cause += digHint
	}
	if err == nil {
		emit(c)
	}
	return err
}

// blanksAreCells reports whether dropping a grid's blanks may have dropped its floor. It
// may if nothing else is open, or if the lines are of one width only with their blanks,
// and have their cells in different columns. Indenting and spacing do neither.
func blanksAreCells(r *contest.Reader) bool {
	var shape string // of the first line: where its cells are
	blanks, open, evenWidth, aligned := false, false, true, true
	for text := range r.Untrimmed() {
		if strings.ContainsAny(text, ",;") {
			return false
		}
		blanks, open = blanks || strings.Contains(text, " "), open || strings.Contains(text, ".")
		own := strings.ReplaceAll(text, ".", "#")
		shape = cmp.Or(shape, own)
		evenWidth, aligned = evenWidth && len(own) == len(shape), aligned && own == shape
	}
	return blanks && (!open || evenWidth && !aligned)
}

// hasOtherGlyphs reports whether rows hold anything but # and . alone.
func hasOtherGlyphs(r *contest.Reader) bool {
	for text := range r.Untrimmed() {
		if strings.Trim(text, "#.") != "" {
			return true
		}
	}
	return false
}

func readGrid(r *contest.Reader, explain bool, emit func(*pb.Case)) error {
	ahead := *r
	first, ok := ahead.NextRow()
	if !ok {
		return r.Endf(input.Missing, "a size, or a row of # and .")
	}
	var height, width int
	var err error
	why := fmt.Sprintf("from the size on line %d", first.Number)
	if contest.IsDigit(first.Text[0]) {
		*r = ahead
		height, width, err = wallsSize(first)
	} else {
		why = fmt.Sprintf("as on line %d", first.Number)
		width, err = first.FirstWidth(wallCells, solver.MaxSide)
		for ; ok; _, ok = ahead.NextRow() {
			height++
		}
	}
	if err != nil {
		return err
	}
	if err := solver.CheckSize(height, width); err != nil {
		return first.Locate(err, nil)
	}
	rows, err := r.Rows(wallCells, height, width, why)
	if err != nil {
		return err
	}
	emit(newCase(rows, explain))
	return r.End(input.Count(height, "row"))
}

// wallsSize reads "N" or "ROWS COLS".
func wallsSize(l contest.Line) (height, width int, err error) {
	rows, cols := l.Cut(contest.Separators)
	if height, err = rows.Whole("the size: N, or ROWS COLS"); err != nil || cols.Text == "" {
		return height, height, err
	}
	if cols.Text[0] == ',' || cols.Text[0] == ';' {
		cols = cols.Slice(1, len(cols.Text)).Trim()
	}
	width, err = cols.Whole("the number of columns")
	return height, width, err
}

func write(c *pb.Case) string {
	rows := c.GetWalls().GetRows()
	size := strconv.Itoa(len(rows))
	if len(rows[0]) != len(rows) {
		size += " " + strconv.Itoa(len(rows[0]))
	}
	return size + "\n" + strings.Join(rows, "\n")
}

func answer(result *pb.CaseResult) contest.Answer {
	reply := result.GetWalls()
	answer := contest.Exactly(reply.GetBreakCount())
	switch reply.GetStatus() {
	case pb.SearchStatus_SEARCH_STATUS_INFEASIBLE:
		answer.Text, answer.Hint = "-1", "that is more breaks than the cap allows; --max-breaks none lifts it"
		answer.Note = fmt.Sprintf("-1 means more breaks than the cap, which is the contest's %d unless max_breaks is set; it takes at least %d, and no_cap lifts the cap",
			solver.ContestMaxBreaks, reply.GetLowerBound())
	case pb.SearchStatus_SEARCH_STATUS_FEASIBLE:
		answer.Doubt = fmt.Sprintf("best %d, at least %d", reply.GetBreakCount(), reply.GetLowerBound())
	case pb.SearchStatus_SEARCH_STATUS_UNDECIDED:
		answer = contest.Answer{Doubt: fmt.Sprintf("nothing within the cap, at least %d", reply.GetLowerBound())}
	}
	answer.Stop = reply.GetStopReason()
	return answer
}
