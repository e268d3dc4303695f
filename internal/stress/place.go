package stress

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

// Place is the evidence of where in its source a program goes wrong.
type Place struct {
	// Frame is the program's own innermost line at a crash, or 0. Finding is what a sanitizer
	// said there, if one did.
	Frame   int
	Finding string
	// Mends are edits that each make every input pass, one for each line that has any.
	Mends []Mend
	// Tried counts the edits that were tried, of so many Edits.
	Tried, Edits int
	// Untried says why none could be.
	Untried string
}

// Line returns the line that the evidence points to, or 0. An edit is better evidence than a
// crash, which may come long after its cause.
func (p Place) Line() int {
	if len(p.Mends) > 0 && !p.Scattered() {
		return p.Mends[0].Line
	}
	return p.Frame
}

// Scattered reports whether so many lines have a mend that none of them stands out. Among real
// submissions the first of so many was the faulty one little more than half the time.
func (p Place) Scattered() bool { return len(p.Mends) >= mostMends }

var sanitizerFinding = lazy.Compile(`ERROR: AddressSanitizer: ([\w-]+)|runtime error: (.+)`)

// finding returns what a sanitizer says of a run, if it names a line of the program. Without
// one it may be the sanitizer's own trouble.
func (h *Hunt) finding(trial *Trial) string {
	if h.Source.Frame(trial.Stderr) == 0 {
		return ""
	}
	if found := firstGroup(sanitizerFinding(), trial.Stderr); found != "ABRT" {
		return found
	}
	return "a failed check, such as of an index"
}

// sanitizer returns the runner of a text built with sanitizers. Only their findings count
// against it, since they make a program slower and its stack frames larger.
func (h *Hunt) sanitizer(ctx context.Context, text string) (runner, error) {
	dir, err := os.MkdirTemp(h.Dir, "")
	if err != nil {
		return runner{}, err
	}
	built, err := h.Source.Sanitized(ctx, text, dir)
	built.UsualStatus = h.runner.UsualStatus
	return runner{built, func(trial *Trial) bool { return slices.Contains([]string{"", "stack-overflow"}, h.finding(trial)) }}, err
}

// sanitize runs the tests again under the sanitizers, if the program's language has them.
// After a finding, the hunt goes on with that build.
func (h *Hunt) sanitize(ctx context.Context) error {
	if h.Source == nil || !h.Source.HasSanitizers() {
		return nil
	}
	r := &h.report
	h.stage = Sanitizing
	h.Progress(h.stage, 0, 0)
	sanitized, err := h.sanitizer(ctx, h.Source.Text)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		r.Notes = append(r.Notes, "it could not be built with the sanitizers: "+reason)
		return ctx.Err()
	}
	var tests []string
	for _, trial := range h.tried[:max(r.Tests, min(len(h.tried), freshInputs))] {
		tests = append(tests, trial.Input)
	}
	h.runner, h.tried = sanitized, nil
	h.byInput.Clear()
	_, err = within(ctx, h.TestTime, func(ctx context.Context) error {
		return h.tryEach(ctx, slices.Values(tests), func(trial *Trial) bool {
			if trial.failed() {
				r.Failure, r.Runs, h.sanitized = trial, len(h.tried), true
			}
			return !trial.failed()
		})
	})
	if passed := len(h.where((*Trial).passed)); r.Failure == nil && passed < len(tests) {
		r.Notes = append(r.Notes, fmt.Sprintf("only %d of %d inputs ran to their end under the sanitizers", passed, len(tests)))
	}
	return err
}

// findFrame looks for the program's own line in what it printed as it crashed. A program in C
// prints nothing, and may well go on to a wrong answer, so it is run again under the sanitizers.
func (h *Hunt) findFrame(ctx context.Context) {
	trial := h.report.Failure
	if h.Source.HasSanitizers() && !h.sanitized && !trial.TimedOut {
		sanitized, err := h.sanitizer(ctx, h.Source.Text)
		if err != nil {
			return
		}
		if trial, err = h.try(ctx, sanitized, trial.Input); err != nil {
			return
		}
	}
	if place := &h.report.Place; trial.crashed() {
		place.Frame, place.Finding = h.Source.Frame(trial.Stderr), h.finding(trial)
	}
}
