package pinball

import (
	"fmt"
	"strconv"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
)

var (
	pinballCells = contest.Alphabet{
		Holds: func(r rune) bool { _, ok := solver.ParseCell(r); return ok },
		Want:  `a cell: 0 1 2 3, or . / \ ?`,
	}
	launchFlags = contest.Alphabet{
		Holds:   func(r rune) bool { return r == '0' || r == '1' },
		Want:    "a launch flag, 0 or 1",
		Grouped: true,
	}
	asSymbols = strings.NewReplacer("0", ".", "1", "/", "2", `\`, "3", "?")
	asNumbers = strings.NewReplacer(".", "0 ", "/", "1 ", `\`, "2 ", "?", "3 ")
	spaced    = strings.NewReplacer("0", "0 ", "1", "1 ")
)

// newCase takes rows of symbols.
func newCase(rows []string, launch string) *pb.Case {
	return &pb.Case{Puzzle: &pb.Case_Pinball{Pinball: &pb.SolvePinballRequest{Board: &pb.Board{Rows: rows, Launch: launch}}}}
}

// read takes a first line of one number as the size, unless the rest does
// not fit it and the whole text fits with that line as a row.
func read(r *contest.Reader, _ bool, emit func(*pb.Case)) error {
	sized := *r
	first, ok := sized.NextRow()
	if !ok {
		return r.Endf(input.Missing, "a size, or a row of cells")
	}
	asRow := func() error {
		n, err := first.FirstWidth(pinballCells, solver.MaxSize)
		if err != nil {
			return err
		}
		return readBoard(r, first, n, fmt.Sprintf("as line %d has %s", first.Number, input.Count(n, "cell")), emit)
	}
	if strings.ContainsFunc(first.Text, contest.NotDigit) {
		return asRow()
	}
	ahead := sized
	second, _ := ahead.NextRow()
	n, err := first.Whole("the size")
	if err == nil {
		err = readBoard(&sized, first, n, fmt.Sprintf("from the size on line %d", first.Number), emit)
	}
	if err == nil || len(first.Text) < 2 {
		return err
	}
	// Where both readings fail, the second line tells which one was meant.
	rowErr := asRow()
	if rowErr == nil || second.Width() == len(first.Text) && strings.Trim(first.Text, "0123") == "" {
		return rowErr
	}
	return err
}

// readBoard reads the rest of the text as a board of the size that first gave, and
// emits it only if all of the text fits.
func readBoard(r *contest.Reader, first contest.Line, n int, why string, emit func(*pb.Case)) error {
	if err := solver.CheckSize(n); err != nil {
		return first.Locate(err, nil)
	}
	rows, err := r.Rows(pinballCells, n, n, why)
	if err != nil {
		return err
	}
	for i, row := range rows {
		rows[i] = asSymbols.Replace(row)
	}
	launch := ""
	for len(launch) < 4*n {
		l, ok := r.NextRow()
		if !ok {
			return r.Endf(input.BadShape, "%d launch flags, of which only %d came", 4*n, len(launch))
		}
		flags, extra, err := l.Cells(launchFlags, 4*n-len(launch))
		if err != nil {
			return err
		}
		if extra >= 0 {
			return l.Errorf(extra, input.BadShape, "found launch flag %d, expected only %d", 4*n+1, 4*n)
		}
		launch += flags
	}
	if err := r.End(fmt.Sprintf("the %d launch flags", 4*n)); err != nil {
		return err
	}
	emit(newCase(rows, launch))
	return nil
}

func write(c *pb.Case) string {
	board := c.GetPinball().GetBoard()
	lines := []string{strconv.Itoa(len(board.GetRows()))}
	for _, row := range board.GetRows() {
		lines = append(lines, strings.TrimSpace(asNumbers.Replace(row)))
	}
	return strings.Join(append(lines, strings.TrimSpace(spaced.Replace(board.GetLaunch()))), "\n")
}

func answer(result *pb.CaseResult) contest.Answer {
	reply := result.GetPinball()
	answer := contest.Exactly(reply.GetEscaped())
	if reply.GetStatus() != pb.SearchStatus_SEARCH_STATUS_OPTIMAL {
		answer.Doubt = fmt.Sprintf("best %d, at most %d", reply.GetEscaped(), reply.GetUpperBound())
	}
	answer.Stop = reply.GetStopReason()
	return answer
}

// possible reports whether an answer may be right, for a search that did not end.
func possible(_ *pb.Case, result *pb.CaseResult, answer int) bool {
	return answer >= int(result.GetPinball().GetEscaped()) && answer <= int(result.GetPinball().GetUpperBound())
}
