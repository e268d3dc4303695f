// Package source turns a learner's source file into a command, with the toolchain on
// their machine. It never changes the file, or writes beside it.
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
	"strings"

	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

// maxSource is far past any solution, and keeps a wrong file from filling the memory.
const maxSource = 16 << 20

// language is how one kind of file is read and built.
type language struct {
	extensions []string
	// noise matches its comments, as the first group, and its strings.
	noise lazy.Pattern
	// defines matches the definition of a function of one parameter, whose name is a %s.
	defines string
	// reads matches code that takes input for itself.
	reads lazy.Pattern
	build func(context.Context, *File, Build) (Command, error)
}

const quoted = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

var (
	cNoise = lazy.Compile(`(//[^\n]*|(?s:/\*.*?\*/))|(?s:""".*?""")|` + quoted + "|`[^`]*`")
	cReads = lazy.Compile(`\b(cin|f?scanf(_s)?|getchar|f?gets|stdin|ifstream|fopen)\b`)
	// cDefines covers Java too, where a definition may name what it throws.
	cDefines = `\w[\s>*&]+%s\s*\([^,()]*\w[^,()]*\)[\w\s,.]*\{`
)

var languages = []language{
	{[]string{".py", ".py3", ".pyw"}, lazy.Compile(`(#[^\n]*)|(?s:""".*?"""|'''.*?''')|` + quoted),
		`(?m)^((def\s+%[1]s\s*\(|[ \t]+def\s+%[1]s\s*\(\s*self\s*,)\s*\w[^,)]*(,[^,)]*=[^,)]*)*(,\s*)?\)|%[1]s\s*=\s*lambda\b)`, lazy.Compile(`\b((raw_)?input\s*\(|stdin|fileinput|open\s*\()`), buildPython},
	{[]string{".js", ".mjs", ".cjs"}, cNoise,
		`\b(function\s+%[1]s\s*\(\s*\w[^,)]*(,[^,)]*=[^,)]*)*(,\s*)?\)|%[1]s\s*=\s*(async\s*)?(function\b|(\w+|\(\s*\w[^,)]*(,[^,)]*=[^,)]*)*(,\s*)?\))\s*=>)|%[1]s\s*\(\s*\w+\s*\)\s*\{)`, lazy.Compile(`\b(stdin|readline|readFileSync|readFile)\b`), buildJavaScript},
	{[]string{".c"}, cNoise, cDefines, cReads, compiler{"C", ".c", []string{"gcc", "cc", "clang"}}.build},
	{[]string{".cpp", ".cc", ".cxx", ".c++"}, cNoise, cDefines, cReads, compiler{"C++", ".cpp", []string{"g++", "c++", "clang++"}}.build},
	{[]string{".java"}, cNoise, cDefines, lazy.Compile(`\b(System\s*\.\s*in|FileReader|FileInputStream|Files|File)\b`), buildJava},
	{[]string{".go"}, cNoise, `\bfunc\s+%s\s*\(\s*\w+\s+string\s*\)`, lazy.Compile(`\b(Stdin|fmt\.Scan\w*|ReadFile|os\.Open)\b`), buildGo},
}

func languageOf(path string) *language {
	extension := filepath.Ext(path)
	if extension == ".C" {
		extension = ".cpp"
	}
	for i := range languages {
		if slices.Contains(languages[i].extensions, strings.ToLower(extension)) {
			return &languages[i]
		}
	}
	return nil
}

// Known reports whether a path is named as a source file that can be built.
func Known(path string) bool { return languageOf(path) != nil }

// Extensions lists the usual one of each language.
func Extensions() string {
	var usual []string
	for _, l := range languages {
		usual = append(usual, l.extensions[0])
	}
	return strings.Join(usual[:len(usual)-1], ", ") + " or " + usual[len(usual)-1]
}

// File is a source file that has been read.
type File struct {
	language *language
	// name is as the user gave it. path is absolute, and so is home, the folder of its neighbours.
	name, path, home string
	text             string
	// changed is set where text is no longer what the file holds.
	changed bool
	// bare is the text with its comments and strings blanked, at the same offsets.
	bare string
	// Code is the text with only its comments blanked.
	Code string
}

// Read reads a file whose name is Known.
func Read(name string) (*File, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSource {
		return nil, fmt.Errorf("%s: expected a source file of at most %d MiB", name, maxSource>>20)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	f, text := &File{language: languageOf(name), name: name}, string(data)
	if decoded, err := contest.Decode(data); err == nil {
		text = decoded // with no byte order mark; an older encoding stays as it is
	}
	f.setText(text)
	f.path, err = filepath.Abs(name)
	f.home = filepath.Dir(f.path)
	return f, err
}

func (f *File) setText(text string) {
	f.text = text
	bare, code := []byte(f.text), []byte(f.text)
	for _, match := range f.language.noise().FindAllStringSubmatchIndex(f.text, -1) {
		blank(bare[match[0]:match[1]])
		if match[2] >= 0 {
			blank(code[match[0]:match[1]])
		}
	}
	f.bare, f.Code = string(bare), string(code)
}

// Redirect makes the code open another file wherever a string is the given path, and
// reports whether one is. Only the copy that is built changes.
func (f *File) Redirect(path, to string) bool {
	var spellings []string
	for _, quote := range []string{`"`, "'", "`"} {
		for _, spelt := range []string{path, strings.ReplaceAll(path, `\`, `\\`)} {
			spellings = append(spellings, quote+spelt+quote, quote+to+quote)
		}
	}
	before := f.Code
	f.setText(strings.NewReplacer(spellings...).Replace(f.text))
	f.changed = true
	return f.Code != before
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// Defines reports whether the file defines a function of that name with one parameter.
func (f *File) Defines(function string) bool {
	return function != "" && f.definition(function) != nil
}

func (f *File) definition(function string) []int {
	return regexp.MustCompile(fmt.Sprintf(f.language.defines, function)).FindStringIndex(f.bare)
}

// Reads reports whether the file seems to take input for itself.
func (f *File) Reads() bool { return f.language.reads().MatchString(f.bare) }

// HasInterpreterLine reports whether it starts with #!.
func (f *File) HasInterpreterLine() bool { return strings.HasPrefix(f.text, "#!") }

// Build says how to build a file.
type Build struct {
	// Dir is an empty folder, which must last as long as the command is used.
	Dir string
	// Function, if set, is called in place of the program. The command then takes two more
	// arguments: a file that holds the function's argument, and one for what it returns.
	Function string
	// AsJudge defines ONLINE_JUDGE, by which many C and C++ files choose standard input.
	AsJudge bool
	// Run runs a tool, with additions to the environment. It returns what the tool printed
	// or, if it failed, a *Failure.
	Run func(ctx context.Context, env []string, args ...string) (string, error)
}

// Command is how to start what was built.
type Command struct {
	// Args starts with an absolute path, and Env is added to the user's environment.
	Args, Env []string
	// Script is the argument that names the user's file, if an interpreter reads it.
	Script string
	// Batches reports that a function's argument file may hold many, a line each. The file is
	// loaded anew for each, and the answers are written as they come, a line each too.
	Batches bool
	// Warn, if set, builds the file again for a warning that would explain a crash.
	Warn func(context.Context) string
}

// Failure is a tool that ran and failed.
type Failure struct{ Printed string }

func (f *Failure) Error() string { return f.Printed }

// Build builds the file once.
func (f *File) Build(ctx context.Context, b Build) (Command, error) {
	if f.changed {
		copied, err := b.write("copy"+filepath.Ext(f.path), f.text)
		if err != nil {
			return Command{}, err
		}
		f = new(*f)
		f.path = copied
	}
	command, err := f.language.build(ctx, f, b)
	if failure, ok := errors.AsType[*Failure](err); ok {
		return Command{}, fmt.Errorf("%s does not compile:\n%w", f.name, failure)
	}
	return command, err
}

// tool returns the first of some programs that is installed.
func (f *File) tool(language string, names ...string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", f.missing(language, names)
}

func (f *File) missing(language string, names []string) error {
	return fmt.Errorf("%s is %s, and its toolchain is missing: install %s, or put it on the PATH", f.name, language, strings.Join(names, " or "))
}

// write makes a file in the folder, and returns its path.
func (b Build) write(name, text string) (string, error) {
	path := filepath.Join(b.Dir, name)
	return path, os.WriteFile(path, []byte(text), 0o600)
}

// executable is where a compiler puts the program. Only Windows needs the ending.
func (b Build) executable() string { return filepath.Join(b.Dir, "program.exe") }

// searchPath puts some folders before those that a variable already lists.
func searchPath(variable string, dirs ...string) string {
	dirs = append(dirs, filepath.SplitList(os.Getenv(variable))...)
	return variable + "=" + strings.Join(dirs, string(filepath.ListSeparator))
}
