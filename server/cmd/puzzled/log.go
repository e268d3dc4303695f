package main

import (
	"bytes"
	"io"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// maxQueuedLog is the bytes of lines that may wait for a slow reader.
const maxQueuedLog = 1 << 20

// lossyLog is a log's output that never blocks. Each Write is a line. Lines wait in memory for a
// goroutine that writes them, and one that does not fit, or cannot be written, is counted and dropped.
type lossyLog struct {
	dropped prometheus.Counter
	// wake holds a value while there may be lines to write.
	wake chan struct{}

	mu      sync.Mutex
	queued  []byte
	writing bool
}

func newLossyLog(out io.Writer) *lossyLog {
	l := &lossyLog{wake: make(chan struct{}, 1), dropped: prometheus.NewCounter(prometheus.CounterOpts{
		Name: "puzzled_log_lines_dropped_total", Help: "Log lines lost because standard error was full or closed.",
	})}
	go func() {
		for range l.wake {
			for lines := l.take(); len(lines) > 0; lines = l.take() {
				if n, err := out.Write(lines); err != nil {
					l.dropped.Add(float64(bytes.Count(lines[n:], []byte{'\n'})))
				}
			}
		}
	}()
	return l
}

func (l *lossyLog) take() (lines []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines, l.queued, l.writing = l.queued, nil, len(l.queued) > 0
	return lines
}

func (l *lossyLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queued)+len(line) > maxQueuedLog {
		l.dropped.Inc()
		return len(line), nil
	}
	l.queued = append(l.queued, line...)
	select {
	case l.wake <- struct{}{}:
	default:
	}
	return len(line), nil
}

// flush waits until every line has been written, but no longer than it is given.
func (l *lossyLog) flush(within time.Duration) {
	for deadline := time.Now().Add(within); l.busy() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

func (l *lossyLog) busy() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.writing || len(l.queued) > 0
}
