package source

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// Nearly all the time to build a short C++ file goes on the library's headers and templates.
// So drafts share one unit, each in a namespace of its own, and a variable chooses which one
// runs. A file that means something else in a namespace is found out by a draft of its own text.

var (
	libraryHeader = lazy.Compile(`(?m)^[ \t]*#[ \t]*include[ \t]*(<.+?>)`)
	macro         = lazy.Compile(`(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)`)
	intMain       = lazy.Compile(`\b(?:int|signed|int32_t)\s+main\s*\([^)]*\)\s*\{`)
	// plainStruct has only numbers in it, and so can stand outside the namespaces.
	plainStruct = lazy.Compile(`(?m)^struct\s+\w+\s*\{(\s*(int|long|short|char|bool|float|double)\b[\w\s,]+;)+\s*\}\s*;`)
	draftNumber = lazy.Compile(`puzzle_draft_(\d+)`)
)

func (c *cCompiler) draft(ctx context.Context, files []*File, dir string) []*program.Program {
	left := map[int]*File{}
	for i, f := range files {
		left[i] = f
	}
	// A draft that is named in an error is dropped, and the rest are built again.
	for len(left) > 0 {
		printed, err := c.compile(ctx, c.sharedUnit(left), dir, "-O0", "-w")
		if err == nil {
			break
		}
		before := len(left)
		for _, named := range draftNumber().FindAllStringSubmatch(printed, -1) {
			i, _ := strconv.Atoi(named[1])
			delete(left, i)
		}
		if len(left) == before {
			clear(left)
		}
	}
	programs := make([]*program.Program, len(files))
	for i := range left {
		programs[i] = new(c.command([]string{"PUZZLE_DRAFT=" + strconv.Itoa(i)}, executable(dir)))
	}
	return programs
}

func (c *cCompiler) sharedUnit(drafts map[int]*File) string {
	var unit, choices strings.Builder
	unit.WriteString("#include <stdlib.h>\n")
	for _, header := range libraryHeader().FindAllStringSubmatch(c.unit(c.File, ""), -1) {
		fmt.Fprintf(&unit, "#if __has_include(%s)\n#include %[1]s\n#endif\n", header[1])
	}
	// With one type for all, a container of it is instantiated once.
	var shared []string
	for _, at := range plainStruct().FindAllStringIndex(c.bare, -1) {
		if text := c.Text[at[0]:at[1]]; !strings.Contains(c.bare, "#define int") {
			unit.WriteString(text + "\n")
			shared = append(shared, text, "")
		}
	}
	for i, f := range drafts {
		f = f.with(strings.NewReplacer(shared...).Replace(f.Text))
		name := "puzzle_draft_" + strconv.Itoa(i)
		fmt.Fprintf(&unit, "namespace %s {\n%s\n}\n", name, c.unit(f.returning(), name))
		for _, defined := range macro().FindAllStringSubmatch(f.bare, -1) {
			fmt.Fprintf(&unit, "#undef %s\n", defined[1])
		}
		fmt.Fprintf(&choices, "case %d: return ((int (*)(int, char **))%s::main)(count, args);\n", i, name)
	}
	fmt.Fprintf(&unit, "#line 1 \"main\"\nint main(int count, char **args) { switch (atoi(getenv(\"PUZZLE_DRAFT\"))) {\n%s} }\n", &choices)
	return unit.String()
}

// returning ends main with the "return 0" that it has unwritten only outside a namespace.
func (f *File) returning() *File {
	at := intMain().FindStringIndex(f.bare)
	if at == nil {
		return f
	}
	depth := 1
	end := slices.IndexFunc([]byte(f.bare[at[1]:]), func(c byte) bool {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		return depth == 0
	})
	return f.with(f.Text[:at[1]+end] + "return 0;" + f.Text[at[1]+end:])
}
