// Package source turns a learner's source file into a program, with the toolchain on
// their machine. It never changes the file, or writes beside it.
package source

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

// maxSource is far past any solution, and keeps a wrong file from filling the memory.
const maxSource = 16 << 20

// File is a source file that has been read.
type File struct {
	// Name is as the user gave it.
	Name string
	// Text has no byte order mark. Code is the same with its comments blanked, and bare with
	// its strings blanked too, all at the same offsets.
	Text, Code, bare string

	language *language
	// path is absolute, and so is home, the folder of its neighbours.
	path, home string
	// saved is set while a toolchain can take Text from the file itself.
	saved bool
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
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // an older encoding stays as it is
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f := File{Name: name, language: languageOf(name)}.with(string(text))
	f.saved = bytes.HasSuffix(data, text)
	f.path, err = filepath.Abs(name)
	f.home = filepath.Dir(f.path)
	return f, err
}

// with returns a copy of the file that has another text.
func (f File) with(text string) *File {
	bare, code := []byte(text), []byte(text)
	for _, match := range f.Noise().FindAllStringSubmatchIndex(text, -1) {
		blank(bare[match[0]:match[1]])
		if match[2] >= 0 {
			blank(code[match[0]:match[1]])
		}
	}
	f.Text, f.Code, f.bare, f.saved = text, string(code), string(bare), false
	return &f
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// Noise matches the comments of its language, as the first group, and the strings.
func (f *File) Noise() *regexp.Regexp { return f.language.noise() }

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
	*f = *f.with(strings.NewReplacer(spellings...).Replace(f.Text))
	return f.Code != before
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

var interpreterLine = lazy.Compile(`^#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]+)?)?(\S+)`)

// interpreter returns the program that the file's #! line names, and whether that is one of
// its language's tools, in any version.
func (f *File) interpreter() (name string, usual bool) {
	line := interpreterLine().FindStringSubmatch(f.Text)
	if line == nil {
		return "", false
	}
	family := func(tool string) string { return strings.TrimRight(filepath.Base(tool), "0123456789.") }
	return line[1], slices.ContainsFunc(f.language.tools, func(tool string) bool { return family(tool) == family(line[1]) })
}

// HasOwnRunner reports whether its #! line names a program that is none of its language's
// usual tools, such as uv or deno.
func (f *File) HasOwnRunner() bool {
	name, usual := f.interpreter()
	return name != "" && !usual
}

var blockOpener = lazy.Compile(`(\bpublic\b[\w\s]*?)?\b(class|enum|interface|record|companion|object|struct|impl)\s+([\pL\d_$]+)|[{}]`)

// class is a named block of code.
type class struct {
	kind, name string
	public     bool
}

// classesAround returns the classes whose braces enclose an offset, outermost first, and
// all those of the top level.
func (f *File) classesAround(offset int) (around, top []class) {
	var open []class // one with no name for any other brace
	var named class
	for _, at := range blockOpener().FindAllStringSubmatchIndex(f.bare, -1) {
		switch f.bare[at[0]] {
		case '{':
			open, named = append(open, named), class{}
		case '}':
			open = open[:max(0, len(open)-1)]
		default:
			if named = (class{f.bare[at[4]:at[5]], f.bare[at[6]:at[7]], at[2] >= 0}); len(open) == 0 {
				top = append(top, named)
			}
		}
		if at[0] < offset {
			around = slices.DeleteFunc(slices.Clone(open), func(c class) bool { return c.name == "" })
		}
	}
	return around, top
}
