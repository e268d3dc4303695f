package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/puzzled/puzzled/client"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/stress"
	"github.com/puzzled/puzzled/internal/stress/source"
)

// The widths of a table's columns of text, in characters.
const inputWidth, reasonWidth = 32, 100

// result is how one solution did.
type result struct {
	solution
	built *source.Built
	stress.Report
	// err kept it from being run or, beside a failure, from being explained in full.
	err error
}

// verdict returns its word, and the exit status that goes with it.
func (r result) verdict() (string, exitStatus) {
	switch {
	case r.Failure != nil:
		return "failed", exitWrong
	case r.err != nil:
		return "not run", exitUsage
	case r.Doubt != "":
		return "undecided", exitUnproven
	}
	return "passed", 0
}

// worstStatus is that of a failure, or else of a file that was not run, or else of one that is undecided.
func worstStatus(rows []result) error {
	for _, status := range []exitStatus{exitWrong, exitUsage, exitUnproven} {
		if slices.ContainsFunc(rows, func(r result) bool { _, own := r.verdict(); return own == status }) {
			return status
		}
	}
	return nil
}

// sharedTrouble returns an error of the service, the generator or the reference that left no verdict.
func (r result) sharedTrouble() error {
	if helper, is := errors.AsType[*stress.HelperError](r.err); is && r.Failure == nil {
		return errors.New(describeHelperError(helper))
	}
	if _, is := errors.AsType[*client.Error](r.err); is && r.Failure == nil {
		return r.err
	}
	return nil
}

func describeHelperError(e *stress.HelperError) string {
	parts := []string{e.Summary}
	for _, part := range [][2]string{{"the input", e.Input}, {"its standard error", e.Stderr}} {
		if part[1] != "" {
			parts = append(parts, part[0]+":", strings.TrimRight(indent(clip(elide(part[1]))), "\n"))
		}
	}
	return strings.Join(parts, "\n")
}

// message says in a line what went wrong, if anything did.
func (r result) message() string {
	switch {
	case r.Failure != nil && r.Place.Finding != "":
		return "the program has undefined behaviour: " + r.Place.Finding
	case r.Failure != nil && r.Failure.Fault != "":
		return "the program " + r.Failure.Fault
	case r.Failure != nil:
		return r.Failure.Verdict.Message
	case r.err != nil:
		return r.err.Error()
	}
	return r.Doubt
}

// cause is the best that can be said of why it fails, apart from a line.
func (r result) cause() string {
	switch {
	case r.Causes != nil:
		return "answers as a program that " + strings.Join(r.Causes, ", or that ")
	case r.Advice != nil:
		return strings.Join(strings.Fields(strings.Join(r.Advice, " ")), " ")
	case r.Condition != nil && !r.Condition.Always:
		return "fails when " + strings.Join(strings.Fields(r.Condition.Text), " ")
	}
	return ""
}

// notes are what else its author should know.
func (r result) notes() []string {
	if r.built == nil {
		return r.Notes
	}
	return slices.Concat(r.built.Notes, r.Notes)
}

type jsonEdit struct {
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
}

type jsonRow struct {
	File    string     `json:"file"`
	Verdict string     `json:"verdict"`
	Message string     `json:"message,omitempty"`
	Input   string     `json:"input"`
	Line    int        `json:"line,omitempty"`
	Edits   []jsonEdit `json:"edits,omitempty"`
	Cause   string     `json:"cause,omitempty"`
	Runs    int        `json:"runs"`
	Slowest float64    `json:"slowest_seconds"`
	Memory  int64      `json:"peak_memory_bytes"`
	AtMost  bool       `json:"peak_memory_is_a_bound,omitempty"`
	Notes   []string   `json:"notes,omitempty"`
}

// printRow prints a line of JSON at once, since the next may be long in coming.
func (a *app) printRow(job *stressJob, r result) error {
	row := jsonRow{
		File: r.name(), Message: r.message(), Line: r.Place.Line(), Cause: r.cause(), Runs: r.Runs,
		Slowest: r.Slowest.Round(time.Millisecond).Seconds(), Memory: r.Memory.Bytes, AtMost: r.Memory.AtMost, Notes: r.notes(),
	}
	if row.Verdict, _ = r.verdict(); cmp.Or(r.Failure, r.Stalled) != nil {
		row.Input = cmp.Or(r.Failure, r.Stalled).Input
	}
	for _, mend := range r.Place.Mends {
		row.Edits = append(row.Edits, jsonEdit{mend.Line, mend.Before, mend.After})
	}
	if r.built != nil {
		row.Notes = append(row.Notes, r.built.Warnings...)
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(row); err != nil {
		return err
	}
	a.printf("%s", input.EscapeJSON(line.Bytes()))
	return errors.Join(a.out.Flush(), job.saveFailure(r))
}

func (job *stressJob) saveFailure(r result) error {
	if job.save == "" || r.Failure == nil {
		return nil
	}
	return os.WriteFile(job.save, []byte(r.Failure.Input), 0o666)
}

func (a *app) printTable(rows []result) error {
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FILE\tVERDICT\tSLOWEST\tMEMORY\tSMALLEST INPUT\tLINE OR CAUSE")
	for _, r := range rows {
		verdict, _ := r.verdict()
		slowest, memory, smallest, reason := "-", "-", "-", cmp.Or(r.cause(), r.message(), strings.Join(r.notes(), "; "), "-")
		if r.Runs > 0 {
			slowest, memory = r.usage()
		}
		if trial := cmp.Or(r.Failure, r.Stalled); trial != nil {
			smallest = strings.Join(lines(trial.Input), " / ")
		}
		if line := r.Place.Line(); len(r.Place.Mends) > 0 && !r.Place.Scattered() {
			reason = "line " + strconv.Itoa(line) + ": passes as: " + cmp.Or(strings.TrimSpace(r.Place.Mends[0].After), "(no such line)")
		} else if line > 0 {
			reason = "line " + strconv.Itoa(line) + ": " + reason
		}
		fmt.Fprintln(table, strings.Join([]string{cell(r.name(), 0), verdict, slowest, memory, cell(smallest, inputWidth), cell(reason, reasonWidth)}, "\t"))
	}
	return table.Flush()
}

// usage words the time and the memory of the dearest runs.
func (r result) usage() (slowest, memory string) {
	memory = fmt.Sprintf("%d MiB", (r.Memory.Bytes+1<<20-1)>>20)
	if r.Memory.AtMost {
		memory = "under " + memory
	}
	return r.Slowest.Round(time.Millisecond).String(), memory
}

// cell makes anyone's text fit on a line, and within a width unless that is 0.
func cell(text string, width int) string {
	letters := []rune(input.Escape(strings.NewReplacer("\n", " ", "\t", " ").Replace(text)))
	if width > 0 && len(letters) > width {
		return string(letters[:width-3]) + "..."
	}
	return string(letters)
}
