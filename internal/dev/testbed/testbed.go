// Package testbed gives tests and benchmarks real parts: the built programs, a
// running daemon, certificates and outside tools. Everything listens on loopback.
//
// The project's tests read these variables:
//
//	PUZZLED_TEST_REQUIRE_TOOLS  fail, instead of skipping, where a tool is missing
//	PUZZLED_TEST_CHROMIUM       that browser, if it is not on the PATH
//	PUZZLED_TEST_FIREFOX        the same
//	PUZZLED_TEST_PYTHON         a Python that has grpcio and protobuf
//	PUZZLED_TEST_REBUILD        search for the test sets again, which is slow
//	PUZZLED_TEST_CODEJAM        a folder of Code Jam's official test sets
//	PUZZLED_TEST_PEERS          a folder of other solutions, each named after its puzzle
package testbed

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds a wait for something that must happen. It is no measure of
// speed: it only keeps a broken test from hanging.
const patience = 30 * time.Second

// buildPatience bounds a build, which may have nothing cached.
const buildPatience = 8 * time.Minute

var binDir string

// Main runs the tests of a package that uses Program, and removes what they built.
func Main(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "puzzled-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var root = sync.OnceValue(func() string {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(strings.TrimSpace(string(out)))
})

// Root returns a path under the top of the repository.
func Root(path ...string) string { return filepath.Join(append([]string{root()}, path...)...) }

// Build builds programs, named from the top of the repository, into dir.
func Build(dir string, packages ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), buildPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-o", dir}, packages...)...)
	cmd.Dir = root()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

var build = sync.OnceValue(func() error { return Build(binDir, "./server/cmd/puzzled", "./client/cmd/puzzle") })

// Program returns the path of puzzled or puzzle, which it builds once.
func Program(t testing.TB, name string) string {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(binDir, name)
}

// Tool returns the path of an outside program, which the test may lack.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lack(t, name+" on the PATH")
	}
	return path
}

// Lack skips a test for want of something, or fails it if PUZZLED_TEST_REQUIRE_TOOLS
// is set, as it is in CI.
func Lack(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("PUZZLED_TEST_REQUIRE_TOOLS") != "" {
		t.Fatal("this test needs " + what)
	}
	t.Skip("this test needs " + what)
}

// Listen returns a listener on a free port.
func Listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

// Eventually waits until a condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Context returns a context that ends with the test. Should the test still be going
// when patience has run out twice, it fails the test and ends then. It carries no
// deadline, since a server would act on one.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	fired := make(chan struct{})
	timer := time.AfterFunc(2*patience, func() {
		defer close(fired)
		t.Errorf("gave up after %v", 2*patience)
		cancel()
	})
	t.Cleanup(func() {
		if cancel(); !timer.Stop() {
			<-fired
		}
	})
	return ctx
}

// Receive waits for a value.
func Receive[T any](t testing.TB, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}
