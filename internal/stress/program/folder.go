package program

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// In a program's arguments, these stand for the paths of its input and its output. An
// argument that is WordsMark becomes the words of the input.
const (
	WordsMark  = "{words}"
	InputMark  = "{input}"
	OutputMark = "{output}"
)

// KeepFilesInRun sees that the program's input and output files can be made within a run's
// folder. A full path cannot, so redirect is asked to make the program open a name there
// instead, and reports whether it could.
func (p *Program) KeepFilesInRun(redirect func(path, to string) bool) error {
	p.InputFiles = slices.Clone(p.InputFiles)
	names := []*string{&p.OutputFile}
	for i := range p.InputFiles {
		names = append(names, &p.InputFiles[i])
	}
	for i, name := range names {
		if *name == "" || FitsInRun(*name) {
			continue
		}
		local := [...]string{"puzzle.out", "puzzle.in"}[min(i, 1)]
		if !redirect(*name, local) {
			return fmt.Errorf("found %q, expected a relative path such as B-large.in, or a full one as the source file spells it, since each run has a folder of its own", *name)
		}
		*name = local
	}
	return nil
}

// FitsInRun reports whether a file of that name can be made within a run's folder.
func FitsInRun(name string) bool {
	_, rest := climbs(name)
	return filepath.IsLocal(rest) && rest != "."
}

// climbs splits a path into how many folders it goes up, and the rest.
func climbs(name string) (up int, rest string) {
	const parent = ".." + string(filepath.Separator)
	for rest = filepath.Clean(name); strings.HasPrefix(rest, parent); rest = rest[len(parent):] {
		up++
	}
	return up, rest
}

// Mentions reports whether a mark is among its arguments.
func (p Program) Mentions(mark string) bool {
	return slices.ContainsFunc(p.Args, func(arg string) bool { return strings.Contains(arg, mark) })
}

// ReadsFile reports whether the program is given its input as a file too.
func (p Program) ReadsFile() bool { return len(p.InputFiles) > 0 || p.Mentions(InputMark) }

// TakesWords reports whether it is given its input as arguments too.
func (p Program) TakesWords() bool { return slices.Contains(p.Args, WordsMark) }

// NamesFiles reports whether it opens files by fixed names.
func (p Program) NamesFiles() bool { return len(p.InputFiles) > 0 || p.OutputFile != "" }

// Opens reports whether a name is that of one of its files.
func (p Program) Opens(name string) bool {
	return slices.ContainsFunc(append([]string{p.OutputFile}, p.InputFiles...), func(own string) bool {
		return own != "" && filepath.Clean(own) == filepath.Clean(name)
	})
}

// WritesFile reports whether its answers are taken from a file.
func (p Program) WritesFile() bool { return p.OutputFile != "" || p.Mentions(OutputMark) }

// movesIn reports whether it starts in the run's folder, and not in the user's.
func (p Program) movesIn() bool { return p.Built || p.NamesFiles() }

// folder is the files of one run.
type folder struct {
	// root is removed afterwards. start is where the program starts: deep enough in root
	// that a name such as ../input.txt stays within it.
	root, start  string
	output       string
	inputs, args []string
}

// newFolder makes a run's folder, if the program needs one.
func (p Program) newFolder(input string) (f folder, err error) {
	for _, arg := range p.Args {
		if arg == WordsMark {
			f.args = append(f.args, strings.Fields(input)...)
		} else {
			f.args = append(f.args, arg)
		}
	}
	if !p.movesIn() && !p.ReadsFile() && !p.WritesFile() {
		return f, nil
	}
	if f.root, err = os.MkdirTemp("", "puzzle-run-"); err != nil {
		return f, err
	}
	depth, _ := climbs(p.OutputFile)
	for _, name := range p.InputFiles {
		up, _ := climbs(name)
		depth = max(depth, up)
	}
	f.start, f.output = filepath.Join(f.root, strings.Repeat("run/", 1+depth)), filepath.Join(f.root, "output")
	for _, name := range p.InputFiles {
		f.inputs = append(f.inputs, filepath.Join(f.start, name))
	}
	if f.inputs == nil {
		f.inputs = []string{filepath.Join(f.root, "input")}
	}
	if p.OutputFile != "" {
		f.output = filepath.Join(f.start, p.OutputFile)
	}
	for _, path := range append([]string{filepath.Join(f.start, "any"), f.output}, f.inputs...) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return f, err
		}
	}
	marks := strings.NewReplacer(InputMark, f.inputs[0], OutputMark, f.output)
	for i, arg := range f.args {
		if f.args[i] = marks.Replace(arg); arg == p.Script && p.NamesFiles() {
			// A script may look for its files beside itself.
			f.args[i] = filepath.Join(f.start, filepath.Base(arg))
			if err := copyFile(arg, f.args[i]); err != nil {
				return f, err
			}
		}
	}
	for i := 0; i < len(f.inputs) && p.ReadsFile() && err == nil; i++ {
		err = os.WriteFile(f.inputs[i], []byte(input), 0o600)
	}
	return f, err
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o600)
}

func (f folder) remove() {
	if f.root != "" {
		_ = os.RemoveAll(f.root) // what a program made unremovable is left to the system
	}
}

// readOutput returns the first bytes of the output file, and whether there is one.
func (f folder) readOutput(most int64) ([]byte, bool) {
	if info, err := os.Stat(f.output); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	file, err := os.Open(f.output)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, most))
	return data, err == nil
}

// stray returns the name of a file that the program made unasked, if there is one.
func (f folder) stray() (name string) {
	if f.root == "" {
		return ""
	}
	_ = filepath.WalkDir(f.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || slices.Contains(f.inputs, path) || path == f.output || slices.Contains(f.args, path) && filepath.Dir(path) == f.start {
			return nil //nolint:nilerr // what cannot be listed is no output
		}
		name, _ = filepath.Rel(f.start, path)
		return fs.SkipAll
	})
	return name
}
