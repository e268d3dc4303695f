package contest

import (
	"iter"
	"slices"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

// Smaller yields valid inputs that are smaller than cases, boldest first: with
// cases left out, then with one case made shorter or plainer. Each is strictly
// smaller, so taking one again and again comes to an end.
func Smaller(cases []*pb.Case, shrink func(*pb.Case) iter.Seq[*pb.Case]) iter.Seq[[]*pb.Case] {
	return Concat(Deletions(cases), func(yield func([]*pb.Case) bool) {
		for i, c := range cases {
			for smaller := range shrink(c) {
				if !yield(slices.Replace(slices.Clone(cases), i, i+1, smaller)) {
					return
				}
			}
		}
	})
}

// Span is the indices from, and up to but not including to.
type Span struct{ from, to int }

// spans covers n items with halves, then quarters, down to single items.
func spans(n int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for length := n / 2; length > 0; length /= 2 {
			for from := 0; from+length <= n; from += length {
				if !yield(Span{from, from + length}) {
					return
				}
			}
		}
	}
}

// Remove takes the span out of cells, in place.
func (s Span) Remove(cells []byte) []byte { return slices.Delete(cells, s.from, s.to) }

// Mirror returns the same items, counted from the other end of n.
func (s Span) Mirror(n int) Span { return Span{n - s.to, n - s.from} }

// Deletions yields items less each span. It never leaves nothing.
func Deletions[T any](items []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for s := range spans(len(items)) {
			if !yield(slices.Concat(items[:s.from], items[s.to:])) {
				return
			}
		}
	}
}

// Replacements yields cells made plainer, where symbols runs from the plainest:
// each span set to the plainest symbol, then each cell to any plainer than its own.
func Replacements(cells []byte, symbols string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for s := range spans(len(cells)) {
			if s.to-s.from == 1 || strings.Trim(string(cells[s.from:s.to]), symbols[:1]) == "" {
				continue
			}
			if !yield(slices.Concat(cells[:s.from], slices.Repeat([]byte{symbols[0]}, s.to-s.from), cells[s.to:])) {
				return
			}
		}
		for i, cell := range cells {
			for _, plainer := range []byte(symbols[:strings.IndexByte(symbols, cell)]) {
				if !yield(slices.Replace(slices.Clone(cells), i, i+1, plainer)) {
					return
				}
			}
		}
	}
}

// GridCut is rows and columns to take out of a grid.
type GridCut struct{ Rows, Cols Span }

// GridCuts yields the cuts of a grid. Those of a square leave a square.
func GridCuts(height, width int) iter.Seq[GridCut] {
	return func(yield func(GridCut) bool) {
		rowSpans, colSpans := slices.Collect(spans(height)), slices.Collect(spans(width))
		if height != width {
			rowSpans, colSpans = append(rowSpans, Span{}), append(colSpans, Span{})
		}
		for _, rows := range rowSpans {
			for _, cols := range colSpans {
				fits := rows.to-rows.from == cols.to-cols.from
				if height != width {
					fits = (rows == Span{}) != (cols == Span{})
				}
				if fits && !yield(GridCut{rows, cols}) {
					return
				}
			}
		}
	}
}

// Apply returns what the cut leaves of a grid.
func (c GridCut) Apply(rows []string) []string {
	kept := slices.Concat(rows[:c.Rows.from], rows[c.Rows.to:])
	for i, row := range kept {
		kept[i] = string(c.Cols.Remove([]byte(row)))
	}
	return kept
}

// SplitRows cuts cells into rows of one width.
func SplitRows(cells []byte, width int) []string {
	var rows []string
	for row := range slices.Chunk(cells, width) {
		rows = append(rows, string(row))
	}
	return rows
}

// Concat yields one sequence and then another.
func Concat[T any](first, second iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, seq := range []iter.Seq[T]{first, second} {
			for item := range seq {
				if !yield(item) {
					return
				}
			}
		}
	}
}
