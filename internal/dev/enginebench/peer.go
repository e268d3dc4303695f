package main

import (
	"context"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// infinite is the size from which on a peer's number stands for no answer or no bound.
	infinite = 1e9
	// tolerance is how far a peer's floating point may be from the whole number it means.
	tolerance = 1e-4
)

// peer is an outside program, and how to read what it prints.
type peer struct {
	name          string
	command       []string // empty if there is no peer
	answer, bound *regexp.Regexp
}

func (pr peer) takesSTP() bool {
	return slices.ContainsFunc(pr.command, func(arg string) bool { return strings.Contains(arg, "{stp}") })
}

// nameFor returns the peer's name, or nothing if it does not run on a puzzle.
func (pr peer) nameFor(p *puzzle) string {
	if len(pr.command) == 0 || pr.takesSTP() && p != walls {
		return ""
	}
	return pr.name
}

// solve runs the peer on the case in a file. Writing the STP file is not timed.
func (pr peer) solve(ctx context.Context, t table, input string, limit time.Duration) (outcome, error) {
	p, stp, offset := t.puzzle, input+".stp", 0
	if pr.takesSTP() {
		text, err := os.ReadFile(input)
		if err != nil {
			return outcome{}, err
		}
		graph := newGraph(string(text), t.terrain != nil && t.terrain.diagonal)
		if err := os.WriteFile(stp, graph.stp(), 0o666); err != nil {
			return outcome{}, err
		}
		offset = graph.offset()
	}
	fill := strings.NewReplacer("{input}", input, "{stp}", stp, "{seconds}", strconv.FormatFloat(limit.Seconds(), 'f', -1, 64))
	var command []string
	for _, arg := range pr.command {
		command = append(command, fill.Replace(arg))
	}
	ran, err := execute(ctx, limit+grace, command)
	if err != nil || ran.killed {
		return ran.outcome, err
	}
	answer, hasAnswer := lastNumber(pr.answer, ran.stdout.String())
	bound, hasBound := lastNumber(pr.bound, ran.stdout.String())
	o := ran.outcome
	if !hasAnswer {
		o.failure = ran.failure()
		return o, nil
	}
	if !hasBound {
		bound = -float64(p.sign) * infinite
	}
	if math.Abs(answer) < infinite {
		o.answered = true
		o.answer = int(math.Round(answer)) - offset
		o.bound = max(0, roundBound(bound, p)-offset)
	}
	return o, nil
}

// roundBound makes a bound as strong as it can be, given that answers are whole numbers.
func roundBound(bound float64, p *puzzle) int {
	bound = max(-infinite, min(bound, infinite))
	return p.sign * int(math.Ceil(float64(p.sign)*bound-tolerance))
}

// lastNumber reads the group of a pattern's last match.
func lastNumber(pattern *regexp.Regexp, output string) (number float64, ok bool) {
	matches := pattern.FindAllStringSubmatch(output, -1)
	if matches == nil {
		return 0, false
	}
	number, err := strconv.ParseFloat(matches[len(matches)-1][1], 64)
	return number, err == nil
}
