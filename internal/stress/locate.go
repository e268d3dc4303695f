package stress

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/puzzled/puzzled/internal/stress/source"
)

// Locate checks that a program which the user named can be started, or says what is
// probably wrong. If it is to start in a folder of its own, its paths are made absolute.
func (p *Program) Locate() error {
	name := p.Args[0]
	path, err := exec.LookPath(name)
	if errors.Is(err, exec.ErrDot) && runtime.GOOS == "windows" {
		// That is how Windows finds any program in the current folder, and the user named this one.
		path, err = filepath.Abs(path)
		p.Args[0] = path
	}
	if err != nil {
		return fmt.Errorf("cannot run the program: %w%s", err, whyNot(name))
	}
	if !p.movesIn() {
		return nil
	}
	if p.Args[0], err = filepath.Abs(path); err != nil {
		return err
	}
	for i, arg := range p.Args[1:] {
		if _, err := os.Stat(arg); err == nil && !p.opens(arg) {
			p.Args[1+i], _ = filepath.Abs(arg) // it worked just above
		}
	}
	return nil
}

func whyNot(name string) string {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return "\nit is a folder: name the source file in it that starts the program"
	case source.Known(name):
		return "\nit is a source file: give it with no -- before it, and it is built for you"
	case info.Mode()&0o111 == 0:
		return "\nit is neither executable nor a source file that ends in " + source.Extensions()
	case !strings.ContainsRune(name, filepath.Separator):
		return "\nit is in this folder, so write it as ./" + name
	}
	return ""
}
