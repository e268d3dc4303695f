package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/stress"
	"github.com/puzzled/puzzled/internal/stress/program"
	"github.com/puzzled/puzzled/internal/stress/source"
)

// solution is a program to test, as the user named it.
type solution struct {
	// words are the file or the command, and its arguments.
	words []string
	// asItIs marks a command that is run with no building.
	asItIs bool
}

func (s solution) name() string {
	if s.asItIs {
		return program.Quote(s.words...)
	}
	return s.words[0]
}

// solutions tells the files among some arguments from what is to be passed to them. Those from
// dash on are the latter, unless they are all that there is. Several is set unless they name one file.
func (job *stressJob) solutions(args []string, dash int) (all []solution, several bool, err error) {
	isFile := func(arg string) bool {
		_, err := os.Stat(arg)
		return err == nil || (source.Known(arg) || source.Foreign(arg)) && !strings.Contains(arg, "{")
	}
	if dash == 0 || dash < 0 && !isFile(args[0]) {
		if _, err := catalog.Named(args[0]); err == nil && job.puzzle == nil {
			return nil, false, errors.New("give a puzzle's name, or --generator and --reference, but not both")
		}
		return []solution{{args, true}}, false, nil
	}
	if dash < 0 {
		dash = len(args)
	}
	var files, passed []string
	for i, arg := range args {
		info, _ := os.Stat(arg)
		switch {
		case i >= dash:
			passed = append(passed, arg)
		case info != nil && info.IsDir():
			found, err := job.sourcesIn(arg)
			if files, several = append(files, found...), true; err != nil {
				return nil, false, err
			}
		case i == 0 || isFile(arg):
			files = append(files, arg)
		default:
			if passed = append(passed, arg); !strings.Contains(arg, "{") {
				say("%s is no file, so it is passed to the program as an argument", arg)
			}
		}
	}
	for _, file := range files {
		all = append(all, solution{words: append([]string{file}, passed...)})
	}
	return all, several || len(all) > 1, nil
}

// sourcesIn lists the source files in a folder and below it, and tells the user of any others.
func (job *stressJob) sourcesIn(folder string) (files []string, err error) {
	var others []string
	err = fs.WalkDir(os.DirFS(folder), ".", func(inside string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, inside)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case inside != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains([]string{"node_modules", "__pycache__", "__MACOSX"}, entry.Name())):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir() || sameFile(path, job.generator) || sameFile(path, job.reference):
		case source.Known(path) || source.Foreign(path):
			files = append(files, path)
		default:
			others = append(others, inside)
		}
		return nil
	})
	if len(others) > 0 {
		say("%s: left out %s with no ending of a language, such as %s", folder, input.Count(len(others), "file"), others[0])
	}
	if err == nil && files == nil {
		err = fmt.Errorf("%s holds no source file that ends in %s", folder, source.Extensions())
	}
	return files, err
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second) // which is false of a file that is not there
}

// build makes a solution's program, and returns what it was built from if it was.
func (job *stressJob) build(ctx context.Context, s solution, dir string) (program.Program, *source.Built, error) {
	o := source.Options{Dir: dir, Base: job.base, Flags: strings.Fields(job.compilerFlags)}
	if job.puzzle != nil {
		o.Function = job.puzzle.Posing.Function
	}
	return s.build(ctx, job.problem, o)
}

func buildHelper(ctx context.Context, role, name, dir string) (stress.Helper, error) {
	o := source.Options{Dir: dir, Base: program.Program{Timeout: helperTimeout, MaxOutput: helperOutput}}
	built, _, err := solution{words: []string{name}}.build(ctx, nil, o)
	if err != nil {
		err = fmt.Errorf("the %s: %w", role, err)
	}
	return stress.Helper{Name: name, Program: built}, err
}

func (s solution) build(ctx context.Context, problem stress.Problem, o source.Options) (_ program.Program, built *source.Built, err error) {
	var file *source.File
	if name := s.words[0]; !s.asItIs && source.Known(name) {
		if file, err = source.Read(name); err != nil {
			return o.Base, nil, err
		}
		if _, err := exec.LookPath(asPath(name)); err == nil && file.HasOwnRunner() && runtime.GOOS != "windows" {
			file = nil
		}
	}
	if err := o.Base.KeepFilesInRun(func(path, to string) bool { return file != nil && file.Redirect(path, to) }); err != nil {
		return o.Base, nil, fmt.Errorf("--input-file or --output-file: %w", err)
	}
	if file == nil {
		if o.Base.Args = slices.Clone(s.words); !s.asItIs {
			o.Base.Args[0] = asPath(s.words[0])
		}
		if err := o.Base.Locate(); err != nil {
			return o.Base, nil, fmt.Errorf("%w%s", err, whyNot(s.words[0]))
		}
		return o.Base, nil, nil
	}
	o.Base.Args = s.words[1:]
	if built, err = stress.Build(ctx, problem, file, o); err != nil {
		return o.Base, nil, err
	}
	return built.Program, built, nil
}

// asPath keeps a file's bare name from being looked for on the PATH.
func asPath(name string) string {
	if _, err := os.Stat(name); err == nil && filepath.Base(name) == name {
		return "." + string(filepath.Separator) + name
	}
	return name
}

// whyNot says what is probably wrong with a program that cannot be started.
func whyNot(name string) string {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return "\nit is a folder: give it with no -- before it, and each source file in it is tested"
	case source.Known(name):
		return "\nit is a source file: give it with no -- before it, and it is built for you"
	case info.Mode()&0o111 == 0:
		return "\nit is neither executable nor a source file that ends in " + source.Extensions() +
			"\nfor another language, build it yourself if need be, and put -- and the command that runs it, as in: -- php mine.php"
	case !strings.ContainsRune(name, filepath.Separator):
		return "\nit is in this folder, so write it as ./" + name
	}
	return ""
}
