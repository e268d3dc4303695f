package source

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/puzzled/puzzled/internal/stress/program"
)

// kotlinHarness follows the file's text. It takes the file of the function's argument, and one for its answer.
const kotlinHarness = `
object PuzzleHarness {
    @JvmStatic fun main(args: Array<String>) = java.io.File(args[1]).writeText(%s(java.io.File(args[0]).readText().trim()).toString())
}
`

func buildKotlin(ctx context.Context, j *job) (*Built, error) {
	kotlinc, err := j.ownTool()
	if err != nil {
		return nil, err
	}
	java, err := j.tool("java")
	if err != nil {
		return nil, err
	}
	harness := ""
	if j.Function != "" {
		function := j.qualified(".", func(c class) string { return c.name + map[string]string{"class": "()"}[c.kind] })
		// What is in a companion object is called on the class itself.
		harness = fmt.Sprintf(kotlinHarness, strings.Replace(function, "().object.", ".", 1))
	}
	return j.first(ctx, &Built{traced: []string{copyName(j.File)}, make: func(ctx context.Context, f *File, dir string) (program.Program, error) {
		jar := filepath.Join(dir, "program.jar")
		entry := []string{"-jar", jar}
		if name := jvmPackage().FindStringSubmatch(f.bare); harness != "" && name != nil {
			entry = []string{name[1] + ".PuzzleHarness"}
		} else if harness != "" {
			entry = []string{"PuzzleHarness"}
		}
		path, err := write(dir, copyName(f), f.Text+harness)
		if err == nil {
			_, err = j.run(ctx, dir, javaLocale(), append([]string{kotlinc, "-nowarn", "-include-runtime", "-d", jar, path}, j.Flags...)...)
		}
		return j.jvm(java, jar, entry...), err
	}})
}
