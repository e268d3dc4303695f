package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// unprovenStatus is puzzle's exit status when time ran out.
	unprovenStatus = 3
	// grace is how long after the time limit a program is killed.
	grace = 2 * time.Second
	// pollEvery is how often a program's peak memory is read.
	pollEvery = 20 * time.Millisecond
)

// outcome is how one program did on one case.
type outcome struct {
	answered      bool // if not, answer and bound mean nothing
	answer, bound int
	took          time.Duration
	peakBytes     int64 // 0 if it is not known
	// failure says why a peer ended by itself without printing an answer.
	failure error
}

func (o outcome) proven() bool { return o.answered && o.answer == o.bound }

// excludes reports whether o's bound rules out the other's answer.
func (o outcome) excludes(other outcome, p *puzzle) bool {
	return o.answered && other.answered && p.sign*o.bound > p.sign*other.answer
}

// measure runs puzzle on each case of a family, and then the peer on that case.
func (b *bench) measure(ctx context.Context, t table, f family) (ours, theirs []outcome, err error) {
	p, input := t.puzzle, filepath.Join(b.dir, "case.txt")
	for seed := f.first; seed <= f.last; seed++ {
		text, err := b.generate(ctx, t, f, seed)
		if err != nil {
			return nil, nil, err
		}
		if err := os.WriteFile(input, text, 0o666); err != nil {
			return nil, nil, err
		}
		our, err := b.solve(ctx, t, input)
		if err != nil {
			return nil, nil, err
		}
		ours = append(ours, our)
		if b.peer.nameFor(p) == "" {
			continue
		}
		their, err := b.peer.solve(ctx, t, input, b.limit)
		if err != nil {
			return nil, nil, err
		}
		if our.excludes(their, p) || their.excludes(our, p) {
			return nil, nil, fmt.Errorf("seed %d: puzzle's answer %d and bound %d contradict the peer's %d and %d",
				seed, our.answer, our.bound, their.answer, their.bound)
		}
		if their.failure != nil {
			fmt.Fprintf(b.stderr, "the peer failed on %s, seed %d: %v\n", f.options, seed, their.failure)
		}
		theirs = append(theirs, their)
	}
	return ours, theirs, nil
}

func (b *bench) generate(ctx context.Context, t table, f family, seed int) ([]byte, error) {
	command := append([]string{b.puzzle, "gen", t.puzzle.name, "--seed", strconv.Itoa(seed)}, strings.Fields(f.options)...)
	ran, err := execute(ctx, time.Minute, command)
	if err == nil && ran.status != 0 {
		err = ran.failure()
	}
	if err == nil && t.terrain != nil {
		return t.terrain.apply(ran.stdout.Bytes(), seed), nil
	}
	return ran.stdout.Bytes(), err
}

func (b *bench) solve(ctx context.Context, t table, input string) (outcome, error) {
	p := t.puzzle
	command := append([]string{b.puzzle, "solve", p.name}, p.flags...)
	if t.terrain != nil {
		command = []string{b.puzzle, "dig", "--solid", "@", fmt.Sprint("--diagonal=", t.terrain.diagonal)}
	}
	command = append(command, input, "--json", "--time-limit", b.limit.String())
	ran, err := execute(ctx, b.limit+grace, command)
	if err != nil || ran.killed {
		return ran.outcome, err
	}
	if ran.status != 0 && ran.status != unprovenStatus {
		return outcome{}, ran.failure()
	}
	var reply map[string]json.RawMessage
	o := ran.outcome
	o.answered = true
	err = json.Unmarshal(ran.stdout.Bytes(), &reply)
	return o, errors.Join(err, json.Unmarshal(reply[p.answer], &o.answer), json.Unmarshal(reply[p.bound], &o.bound))
}

// process is a program that has ended. Its outcome has only the time and the memory.
type process struct {
	outcome
	command        []string
	stdout, stderr bytes.Buffer
	status         int
	killed         bool // for taking too long
}

func (p *process) failure() error {
	return fmt.Errorf("%q exited with status %d: %s", p.command, p.status, &p.stderr)
}

// execute runs a program for at most a time. An exit status is no error.
func execute(ctx context.Context, patience time.Duration, command []string) (*process, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	p := &process{command: command}
	cmd := exec.CommandContext(limited, command[0], command[1:]...)
	// The search must run inside the process that is timed, and not on a server.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PUZZLE_") })
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.stdout, &p.stderr, time.Second
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return p, err
	}
	peak := make(chan int64)
	go func() { peak <- watchMemory(limited, cmd.Process.Pid) }()
	_ = cmd.Wait() // the status tells
	p.took, p.status, p.killed = time.Since(began), cmd.ProcessState.ExitCode(), limited.Err() != nil
	cancel()
	p.peakBytes = <-peak
	return p, ctx.Err()
}

var peakResident = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// watchMemory returns the last peak of resident memory that Linux showed for a process
// before ctx ended. The figure that wait returns would include this program's own.
func watchMemory(ctx context.Context, pid int) (peakBytes int64) {
	for poll := time.Tick(pollEvery); ; {
		select {
		case <-ctx.Done():
			return peakBytes
		case <-poll:
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // other systems have none
			if match := peakResident.FindSubmatch(status); match != nil {
				kibibytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
				peakBytes = kibibytes << 10
			}
		}
	}
}
