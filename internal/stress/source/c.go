package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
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

// missingReturn is the warning for a function that may end without its value. Older
// compilers let that pass, and today's assume that it never happens.
var missingReturn = lazy.Compile(`(?m)^.*\[-Wreturn-type\]`)

// Visual Studio allows a main that returns nothing, whose exit status elsewhere is whatever
// was in a register. It also adds headers of its own, and a scanf that takes a size after
// each string, which the usual one ignores unless another conversion follows.
var (
	voidMain      = lazy.Compile(`\bvoid\s+(main)\s*\([^,)]*(,)?`)
	sizeMisleads  = lazy.Compile(`scanf_s\s*\([^;"]*"[^"]*%\d*[sc\[][^"]*%`)
	definesStudio = lazy.Compile(`\b(define|int|void)\s+\w*(scanf|printf)_s\b`)
	studioHeader  = lazy.Compile(`#\s*include\s*"(stdafx\.h|pch\.h)"`)
)

// withIntMain returns the file's text, with a main that returns 0 around one that returns nothing.
func (f *File) withIntMain() string {
	at := voidMain().FindStringSubmatchIndex(f.bare)
	if at == nil {
		return f.text
	}
	args := ""
	if at[4] >= 0 {
		args = "puzzle_count, puzzle_args"
	}
	return f.text[:at[2]] + "puzzle_main" + f.text[at[3]:] + "\n#undef int\nint main(int puzzle_count, char **puzzle_args) { puzzle_main(" + args + "); return 0; }"
}

// standInForStudio supplies what such a file lacks elsewhere, and returns flags for the compiler.
func (f *File) standInForStudio(b Build) (flags []string, err error) {
	if runtime.GOOS != "windows" && !sizeMisleads().MatchString(f.Code) && !definesStudio().MatchString(f.Code) {
		flags = []string{"-Dscanf_s=scanf", "-Dfscanf_s=fscanf", "-Dsscanf_s=sscanf", "-Dprintf_s=printf"}
	}
	if header := studioHeader().FindStringSubmatch(f.Code); header != nil {
		if _, absent := os.Stat(filepath.Join(f.home, header[1])); absent != nil {
			_, err = b.write(header[1], "#include <stdio.h>\n")
		}
	}
	return flags, err
}

// compiler builds C or C++.
type compiler struct {
	language, extension string
	names               []string
}

func (c compiler) build(ctx context.Context, f *File, b Build) (Command, error) {
	tool, err := f.tool(c.language, c.names...)
	if err != nil {
		return Command{}, err
	}
	named := "#line 1 " + strconv.Quote(f.name) + "\n"
	text := named + f.withIntMain() + "\n"
	if b.Function != "" {
		at, parameter := f.definition(b.Function), "char *"
		if strings.Contains(f.bare[at[0]:at[1]], "string") && c.extension != ".c" {
			parameter = "std::string"
		}
		text = cBefore + named + f.text + "\n" + fmt.Sprintf(cAfter, parameter, b.Function)
	}
	copied, err := b.write("program"+c.extension, text)
	if err != nil {
		return Command{}, err
	}
	flags, err := f.standInForStudio(b)
	if err != nil {
		return Command{}, err
	}
	args := append([]string{tool, "-O2", "-w", "-iquote", f.home, "-o", b.executable(), copied, "-lm"}, flags...)
	if b.AsJudge {
		args = append(args, "-DONLINE_JUDGE")
	}
	_, err = b.Run(ctx, nil, args...)
	if _, refused := errors.AsType[*Failure](err); refused && c.extension == ".cpp" {
		for _, header := range usualHeaders {
			args = append(args, "-include", header)
		}
		if _, again := b.Run(ctx, nil, args...); again == nil {
			err = nil
		}
	}
	command := Command{Args: []string{b.executable()}}
	if c.extension == ".cpp" {
		command.Warn = func(ctx context.Context) string {
			printed, _ := b.Run(ctx, nil, slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-w" })...)
			return missingReturn().FindString(printed)
		}
	}
	return command, renamed(err, copied, f.name)
}
