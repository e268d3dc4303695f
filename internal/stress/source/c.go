package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// The harness for C and C++ stands around the file's text. What it includes comes first,
// before any macro of the file's such as "#define int long long".
const (
	cBefore = `#include <stdio.h>
#ifdef __cplusplus
#include <string>
#endif
#define main puzzle_sample_main
`
	cAfter = `
#undef main
#undef int
int main(int puzzle_count, char **puzzle_args) {
	static char puzzle_text[4096];
	FILE *puzzle_file = fopen(puzzle_args[puzzle_count - 2], "r");
	if (!puzzle_file || fscanf(puzzle_file, "%%4095s", puzzle_text) != 1) return 1;
	%s puzzle_case = puzzle_text;
	double puzzle_answer = %s(puzzle_case);
	puzzle_file = fopen(puzzle_args[puzzle_count - 1], "w");
	return !puzzle_file || fprintf(puzzle_file, "%%.17g", puzzle_answer + 0.0) < 0 || fclose(puzzle_file);
}
`
)

// usualHeaders are those that one compiler's library brings in unasked, and another's does not.
var usualHeaders = []string{"algorithm", "climits", "cmath", "cstdint", "cstdio", "cstdlib", "cstring", "string", "vector"}

var (
	// telling matches the warnings that are nearly always a bug.
	telling    = lazy.Compile(`(?m)^.*: warning: .*\[-W(.*overflow.*|array-bounds.*|stringop-overread|aggressive-loop-optimizations|fortify-source|constant-conversion|return-type)\]`)
	firstError = lazy.Compile(`(?m)^.*(error|undefined reference).*$`)
)

// Visual Studio allows a main that returns nothing, whose exit status elsewhere is whatever
// was in a register. It also adds headers of its own, and a scanf that takes a size after
// each string, which the usual one ignores unless another conversion follows.
var (
	voidMain      = lazy.Compile(`\bvoid\s+(main)\s*\([^,)]*(,)?`)
	studioCall    = lazy.Compile(`\b([fs]?scanf|printf)_s\s*\(`)
	sizeMisleads  = lazy.Compile(`scanf_s\s*\([^;"]*"[^"]*%\d*[sc\[][^"]*%`)
	definesStudio = lazy.Compile(`\b(define|int|void)\s+\w*(scanf|printf)_s\b`)
	studioHeader  = lazy.Compile(`#\s*include\s*"(stdafx\.h|pch\.h)"`)
)

// cCompiler builds C or C++. Its words are the tool and the flags that every build has.
type cCompiler struct {
	*job
	words []string
}

func buildC(ctx context.Context, j *job) (*Built, error) {
	tool, err := j.ownTool()
	if err != nil {
		return nil, err
	}
	c := &cCompiler{j, []string{tool, "-iquote", j.home, "-iquote", j.Dir}}
	if !j.Base.NamesFiles() {
		c.words = append(c.words, "-DONLINE_JUDGE") // by which many files choose standard input
	}
	switch runtime.GOOS { // elsewhere a program inherits its stack's size
	case "windows":
		c.words = append(c.words, fmt.Sprint("-Wl,--stack,", program.Stack))
	case "darwin":
		c.words = append(c.words, fmt.Sprintf("-Wl,-stack_size,%#x", program.Stack))
	}
	b := &Built{File: j.File, make: c.make, sanitize: c.sanitize, traced: []string{j.Name}}
	if j.language.name == "C++" {
		b.draft = c.draft
	}
	if b.Notes, err = c.standInForStudio(); err != nil {
		return nil, err
	}
	warn := []string{"-O2", "-Warray-bounds", "-Wreturn-type", "-Wformat"}
	printed, plainErr := c.compile(ctx, c.unit(j.File, j.Name), j.Dir, warn...)
	err = plainErr
	for _, help := range c.helps() {
		if !refused(err) {
			break
		}
		if printed, err = c.compile(ctx, c.unit(j.File, j.Name), j.Dir, slices.Concat(warn, help)...); err == nil {
			c.words = append(c.words, help...)
			b.Notes = append(b.Notes, fmt.Sprintf("%s builds only with %s, which a judge may not supply. Without that:\n%s",
				j.Name, strings.Join(help, " "), firstError().FindString(plainErr.Error())))
		}
	}
	if refused(err) {
		return nil, plainErr
	}
	b.Program, b.Warnings = j.command(nil, executable(j.Dir)), slices.Compact(telling().FindAllString(printed, -1))
	return b, err
}

// helps are the flags to try for C++ that does not build as it is: a newer standard, and
// the usual headers under today's standard and under an older one.
func (c *cCompiler) helps() [][]string {
	if c.language.name != "C++" {
		return nil
	}
	var headers []string
	for _, header := range usualHeaders {
		if !strings.Contains(c.Code, "<"+header+">") && !strings.Contains(c.Code, "<bits/stdc++.h>") {
			headers = append(headers, "-include", header)
		}
	}
	helps := [][]string{{"-std=gnu++2b"}, headers, append([]string{"-std=gnu++11"}, headers...)}
	return slices.DeleteFunc(helps, func(help []string) bool { return help == nil })
}

// standInForStudio supplies what a file from Visual Studio lacks elsewhere, and says what.
func (c *cCompiler) standInForStudio() (notes []string, err error) {
	var supplied []string
	if runtime.GOOS != "windows" && studioCall().MatchString(c.bare) && !sizeMisleads().MatchString(c.Code) && !definesStudio().MatchString(c.Code) {
		c.words = append(c.words, "-Dscanf_s=scanf", "-Dfscanf_s=fscanf", "-Dsscanf_s=sscanf", "-Dprintf_s=printf")
		supplied = append(supplied, "the plain scanf and printf for scanf_s and printf_s")
	}
	if header := studioHeader().FindStringSubmatch(c.Code); header != nil {
		if _, absent := os.Stat(filepath.Join(c.home, header[1])); absent != nil {
			_, err = write(c.Dir, header[1], "#include <stdio.h>\n")
			supplied = append(supplied, "a "+header[1]+" that includes stdio.h")
		}
	}
	if voidMain().MatchString(c.bare) && c.Function == "" {
		supplied = append(supplied, "an int main around its void main")
	}
	if supplied != nil {
		notes = []string{c.Name + " was built with what a judge may not supply: " + strings.Join(supplied, "; ")}
	}
	return notes, err
}

// unit returns the text to compile, whose lines go by a name.
func (c *cCompiler) unit(f *File, name string) string {
	named := "#line 1 " + strconv.Quote(name) + "\n"
	if c.Function != "" {
		at, parameter := c.definition(c.Function), "char *"
		if strings.Contains(c.bare[at[0]:at[1]], "string") && c.language.name == "C++" {
			parameter = "std::string"
		}
		return cBefore + named + f.Text + "\n" + fmt.Sprintf(cAfter, parameter, c.Function)
	}
	at := voidMain().FindStringSubmatchIndex(f.bare)
	if at == nil {
		return named + f.Text + "\n"
	}
	args := ""
	if at[4] >= 0 {
		args = "puzzle_count, puzzle_args"
	}
	return named + f.Text[:at[2]] + "puzzle_main" + f.Text[at[3]:] +
		"\n#undef int\nint main(int puzzle_count, char **puzzle_args) { puzzle_main(" + args + "); return 0; }\n"
}

// compile builds a unit. The user's flags come last, and so prevail.
func (c *cCompiler) compile(ctx context.Context, unit, dir string, flags ...string) (printed string, err error) {
	copied, err := write(dir, copyName(c.File), unit)
	if err != nil {
		return "", err
	}
	return c.run(ctx, dir, []string{"LC_ALL=C"}, slices.Concat(c.words, flags, []string{"-o", executable(dir), copied, "-lm"}, c.Flags)...)
}

func (c *cCompiler) make(ctx context.Context, f *File, dir string) (program.Program, error) {
	_, err := c.compile(ctx, c.unit(f, c.Name), dir, "-O2", "-w")
	return c.command(nil, executable(dir)), err
}

func (c *cCompiler) sanitize(ctx context.Context, f *File, dir string) (program.Program, error) {
	_, err := c.compile(ctx, c.unit(f, c.Name), dir, "-g", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS")
	// A judge does not mind a leak.
	env := []string{"ASAN_OPTIONS=detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:handle_abort=1:color=never", "UBSAN_OPTIONS=print_stacktrace=1:color=never"}
	return c.command(env, executable(dir)), err
}
