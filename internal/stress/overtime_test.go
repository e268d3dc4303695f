package stress_test

import (
	"testing"
	"time"

	"google.golang.org/grpc"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/stress"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/puzzle/darts"
	"github.com/puzzled/puzzled/server"
)

// huntScript hunts among the first three edge cases, which score 6, 75 and 0. The script
// holds the arms of a shell's case statement on the game.
func huntScript(t *testing.T, arms string, timeout, grace time.Duration, changes ...func(*stress.Hunt)) stress.Report {
	t.Helper()
	s, err := server.New(server.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Shutdown()
	service, err := client.New("passthrough:///embedded", client.WithDialOptions(grpc.WithContextDialer(s.Dial)))
	if err != nil {
		t.Fatal(err)
	}
	defer service.Close()
	script := "read game; case $game in " + arms + ";; 1S2S3S) echo 6;; 2S3D4T) echo 75;; *) echo 0;; esac"
	plain := darts.Puzzle
	plain.Diagnosis.Describe, plain.Diagnosis.Near = nil, nil
	hunt := stress.Hunt{
		Service: service, Puzzle: &plain, Jobs: 1, Runs: 3, Duration: time.Minute, Grace: grace, ShrinkTime: new(time.Duration(0)),
		Inputs: &pb.GenerateInputRequest{Puzzle: "darts"}, Judging: &pb.CheckOutputRequest{Puzzle: "darts"},
		Program:  stress.Program{Args: []string{testbed.Tool(t, "sh"), "-c", script}, Timeout: timeout, MaxOutput: 100},
		Progress: func(stress.Stage, int, *stress.Trial) {},
	}
	for _, change := range changes {
		change(&hunt)
	}
	report, err := hunt.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestASlowProgramIsNotBlamed(t *testing.T) {
	report := huntScript(t, "2S3D4T) sleep 0.3; echo 75", 50*time.Millisecond, time.Minute)
	if report.Failure != nil || report.Runs != 3 || report.Slowest < 300*time.Millisecond {
		t.Errorf("got %+v", report)
	}
}

func TestALateAnswerIsJudged(t *testing.T) {
	report := huntScript(t, "2S3D4T) sleep 0.3; echo 74", 50*time.Millisecond, time.Minute)
	if report.Failure == nil || report.Failure.Verdict.GetVerdict() != pb.Verdict_VERDICT_WRONG_ANSWER || report.Runs != 2 {
		t.Errorf("got %+v", report)
	}
}

func TestAHangUsesUpItsGrace(t *testing.T) {
	report := huntScript(t, "1S2S3S) sleep 600", 50*time.Millisecond, 250*time.Millisecond)
	if report.Failure == nil || report.Failure.Fault != "timed out after 300ms" {
		t.Errorf("got %+v", report)
	}
}

func TestAHuntOfFewRunsOverruns(t *testing.T) {
	report := huntScript(t, "0S0D0T) echo 1", time.Minute, 0, func(h *stress.Hunt) { h.Duration, h.Overrun = time.Nanosecond, time.Minute })
	if report.Failure == nil || report.Failure.Input != "0S0D0T\n" {
		t.Errorf("got %+v", report)
	}
}

func TestASlowRunDoesNotHideALaterFailure(t *testing.T) {
	report := huntScript(t, "1S2S3S) sleep 0.2; echo 6;; 2S3D4T) sleep 30; echo 74;; 0S0D0T) echo 1", time.Minute, time.Minute)
	if report.Failure == nil || report.Failure.Input != "0S0D0T\n" {
		t.Errorf("got %+v", report)
	}
}
