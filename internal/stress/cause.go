package stress

import (
	"context"
	"slices"
	"strings"
	"time"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

const (
	// A cause is named only if it also fits this much fresh evidence: the few small
	// inputs of a shrink would fit many.
	evidenceRuns = 200
	evidenceTime = 2 * time.Second
	// leastRuns is how many runs it takes after shrinking, however short the time.
	leastRuns = 8
	// probes is how many more inputs are tried before a program is said never to answer.
	probes = 6
)

// diagnose returns the known mistakes that match every answer the program gives. Those
// from the index shrunkAt on are fresh.
func (h *Hunt) diagnose(ctx context.Context, deadline time.Time, shrunkAt int) ([]string, error) {
	suspects := h.Puzzle.Suspects()
	fitting := true
	observe := func(trial *Trial) bool {
		switch {
		case trial.givenUp:
		case trial.TimedOut:
			suspects.ObserveTimeOut(trial.Cases)
		case trial.Fault == "":
			suspects.Observe(ctx, trial.Cases, trial.Output)
		}
		fitting = (trial.TimedOut || trial.Fault == "") && len(suspects.Causes()) > 0
		return fitting
	}
	// The failure comes first, as the likeliest to rule all out.
	for _, trial := range append([]*Trial{h.failure}, h.tried...) {
		if observe(trial); !fitting {
			return nil, nil
		}
	}
	if soon := time.Now().Add(evidenceTime); soon.Before(deadline) {
		deadline = soon
	}
	err := h.tryEach(ctx, deadline, first(evidenceRuns, h.generated(ctx)), observe)
	if !fitting || err != nil || len(h.tried)-shrunkAt < leastRuns {
		return nil, err
	}
	return suspects.Causes(), nil
}

// onlyTogether reports whether the failure is a wrong answer to one of two cases, each of
// which has passed alone.
func (h *Hunt) onlyTogether() bool {
	passedAlone := func(c *pb.Case) bool {
		input := h.Puzzle.Input(c)
		return slices.ContainsFunc(h.tried, func(trial *Trial) bool { return trial.passed() && trial.Input == input })
	}
	cases := h.failure.Cases
	return len(cases) == 2 && h.failure.answered() && passedAlone(cases[0]) && passedAlone(cases[1])
}

// passesWithoutLastLineEnd tries the failing input so, for a program that never answers.
func (h *Hunt) passesWithoutLastLineEnd(ctx context.Context, deadline time.Time) bool {
	ctx, stop := context.WithDeadline(ctx, deadline)
	defer stop()
	trial, err := h.try(ctx, h.failure.Cases, strings.TrimSuffix(h.failure.Input, "\n"))
	return err == nil && trial.passed()
}

// neverAnswers reports whether no output is in the form of an answer, or every output is
// the same although the inputs differ, as when a program reads a file of its own.
func (h *Hunt) neverAnswers(ctx context.Context, deadline time.Time) (bool, error) {
	answers := func(trial *Trial) bool {
		return trial.answered() && (!h.failure.answered() || trial.Output != h.failure.Output) || trial.passed()
	}
	if slices.ContainsFunc(h.tried, answers) {
		return false, nil
	}
	h.inputs.next = max(h.inputs.next, len(h.Puzzle.Generator.Edges)/2) // past the very smallest, which may fail alike
	never := true
	err := h.tryEach(ctx, deadline, first(probes, h.generated(ctx)), func(trial *Trial) bool {
		never = !answers(trial)
		return never
	})
	return never && len(h.tried) > 1, err
}
