package program

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Locate checks that a program which the user named can be started.
// If it is to start in a folder of its own, its paths are made absolute.
func (p *Program) Locate() error {
	path, err := exec.LookPath(p.Args[0])
	if errors.Is(err, exec.ErrDot) && runtime.GOOS == "windows" {
		// That is how Windows finds any program in the current folder, and the user named this one.
		path, err = filepath.Abs(path)
		p.Args[0] = path
	}
	if err != nil {
		return fmt.Errorf("cannot run the program: %w", err)
	}
	if !p.movesIn() {
		return nil
	}
	if p.Args[0], err = filepath.Abs(path); err != nil {
		return err
	}
	for i, arg := range p.Args[1:] {
		if _, err := os.Stat(arg); err == nil && !p.Opens(arg) {
			p.Args[1+i], _ = filepath.Abs(arg) // it worked just above
		}
	}
	return nil
}
