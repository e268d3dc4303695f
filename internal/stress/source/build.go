package source

import (
	"context"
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

	"github.com/puzzled/puzzled/internal/stress/program"
)

// buildTime is the most that one step of a build may take.
const buildTime = 2 * time.Minute

// OutOfReach is what a harness says when it finds no such function to call.
const OutOfReach = "the function is out of the harness's reach"

// Options say how to build a file.
type Options struct {
	// Dir is an empty folder, which must last as long as the program is used.
	Dir string
	// Base has the arguments, the files and the limits that the program is to have.
	Base program.Program
	// Function, if set, is called on each word of the input in place of the program.
	Function string
	// Flags go to the compiler, or else to the interpreter.
	Flags []string
}

// maker builds a text in an empty folder.
type maker func(ctx context.Context, f *File, dir string) (program.Program, error)

// Built is a file that has been built. It can build other texts in the same way.
type Built struct {
	*File
	Program program.Program
	// Batches reports that one run may call the function on many cases. The file is loaded
	// anew for each, and the answers come a line each.
	Batches bool
	// Notes say what it took to build the file, if that is more than a judge would do.
	Notes []string
	// Warnings are the compiler's, of overflows and of functions that return no value.
	Warnings []string

	make, sanitize maker
	// draft, if set, builds many texts in less time than make would. It leaves nil for each
	// that does not compile.
	draft func(ctx context.Context, files []*File, dir string) []*program.Program
	// traced are the names by which a crash calls the file, and innermostLast is the order of its frames.
	traced        []string
	innermostLast bool
}

// Build builds the file.
func (f *File) Build(ctx context.Context, o Options) (*Built, error) {
	if o.Function != "" {
		o.Base.Args = []string{program.InputMark, program.OutputMark}
	}
	built, err := f.language.build(ctx, &job{f, o})
	if refused(err) {
		return nil, fmt.Errorf("%s does not compile:\n%w", f.Name, err)
	}
	return built, err
}

// Remake builds another text as the file was built.
func (b *Built) Remake(ctx context.Context, text, dir string) (program.Program, error) {
	return b.make(ctx, b.with(text), dir)
}

// HasDrafts reports whether Drafts can be called.
func (b *Built) HasDrafts() bool { return b.draft != nil }

// Drafts builds many texts at once, and leaves nil for each that it could not build.
func (b *Built) Drafts(ctx context.Context, texts []string, dir string) []*program.Program {
	files := make([]*File, len(texts))
	for i, text := range texts {
		files[i] = b.with(text)
	}
	return b.draft(ctx, files, dir)
}

// HasSanitizers reports whether Sanitized can be called.
func (b *Built) HasSanitizers() bool { return b.sanitize != nil }

// Sanitized builds a text so that it stops at a bad access or at undefined behaviour.
func (b *Built) Sanitized(ctx context.Context, text, dir string) (program.Program, error) {
	return b.sanitize(ctx, b.with(text), dir)
}

// Frame returns the innermost line of the file that the report of a crash names, or 0.
func (b *Built) Frame(report string) int {
	names := make([]string, len(b.traced))
	for i, name := range b.traced {
		names[i] = regexp.QuoteMeta(name)
	}
	frames := regexp.MustCompile(`(?m)(?:^|[\s("/])(?:`+strings.Join(names, "|")+`)(?:", line |:line |\?\d+:|:)(\d+)`).FindAllStringSubmatch(report, -1)
	if b.innermostLast {
		slices.Reverse(frames)
	}
	for _, frame := range frames {
		// A line past the end is in a harness.
		if line, _ := strconv.Atoi(frame[1]); line <= 1+strings.Count(strings.TrimSuffix(b.Text, "\n"), "\n") {
			return line
		}
	}
	return 0
}

// job is the building of one file.
type job struct {
	*File
	Options
}

// first makes the file's own program.
func (j *job) first(ctx context.Context, b *Built) (_ *Built, err error) {
	b.File = j.File
	b.traced = append(b.traced, j.path, filepath.Join(j.Dir, copyName(j.File)))
	b.Program, err = b.make(ctx, j.File, j.Dir)
	return b, err
}

// command returns the program that some words start. The first is an absolute path.
func (j *job) command(env []string, words ...string) program.Program {
	p := j.Base
	p.Args, p.Env, p.Built = slices.Concat(words, p.Args), env, true
	return p
}

// script is command for an interpreter, whose last word is the file that it reads.
func (j *job) script(env []string, words ...string) program.Program {
	p := j.command(env, words...)
	p.Script = words[len(words)-1]
	return p
}

// tool returns the first of some programs that is installed.
func (j *job) tool(names ...string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", j.missing(j.language.name, names...)
}

// ownTool returns the tool that the file's #! line asks for, or else its language's.
func (j *job) ownTool() (string, error) { return j.tool(j.preferring(j.language.tools)...) }

func (j *job) preferring(tools []string) []string {
	if name, usual := j.interpreter(); usual && !slices.Contains(tools[:1], name) {
		return append([]string{name}, tools...)
	}
	return tools
}

func (j *job) missing(language string, names ...string) error {
	return fmt.Errorf("%s is %s, and its toolchain is missing: install %s, or put it on the PATH", j.Name, language, strings.Join(names, " or "))
}

// refusal is what a tool printed when it failed.
type refusal string

func (r refusal) Error() string { return string(r) }

func refused(err error) bool {
	_, is := errors.AsType[refusal](err)
	return is
}

// run runs a tool as it would a solution, so that its children end with it too. The tool's
// temporary files go in dir. What it prints names the user's file in place of a copy there.
func (j *job) run(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	tool := program.Program{Args: args, Env: append(slices.Clip(env), "TMPDIR="+dir), Merged: true, Timeout: buildTime, MaxOutput: 16 << 20}
	run, err := tool.Run(ctx, "")
	printed := strings.ReplaceAll(run.Output, filepath.Join(dir, copyName(j.File)), j.Name)
	switch {
	case err != nil || run.Fault == "":
		return printed, err
	case run.TimedOut:
		return "", errors.New(args[0] + " " + run.Fault)
	}
	return printed, refusal(strings.TrimSpace(printed))
}

func copyName(f *File) string { return "Program" + f.language.extensions[0] }

// onDisk returns the path of a file that holds the text and then a harness: the user's own
// where that will do, or else a copy.
func onDisk(f *File, dir, harness string) (string, error) {
	if f.saved && harness == "" {
		return f.path, nil
	}
	return write(dir, copyName(f), f.Text+harness)
}

// write makes a file in a folder, and returns its path.
func write(dir, name, text string) (string, error) {
	path := filepath.Join(dir, name)
	return path, os.WriteFile(path, []byte(text), 0o600)
}

// executable is where a compiler puts the program. Only Windows needs the ending.
func executable(dir string) string { return filepath.Join(dir, "program.exe") }

// searchPath puts some folders before those that a variable already lists.
func searchPath(variable string, dirs ...string) string {
	dirs = append(dirs, filepath.SplitList(os.Getenv(variable))...)
	return variable + "=" + strings.Join(dirs, string(filepath.ListSeparator))
}

// qualified returns the function's name after those of the classes around it, as spell has them.
func (j *job) qualified(separator string, spell func(class) string) string {
	around, _ := j.classesAround(j.definition(j.Function)[0])
	var names []string
	for _, c := range around {
		names = append(names, spell(c))
	}
	return strings.Join(append(names, j.Function), separator)
}

// batches is Batches for a language whose harness can take many cases. A file that reads input
// as it is loaded would find none the second time.
func (j *job) batches() bool { return j.Function != "" && !j.Reads() }
