package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// rustHarness follows the file's text. It takes the file of the function's argument, and one for its answer.
const rustHarness = `
fn main() {
    let args: Vec<String> = std::env::args().collect();
    let given = std::fs::read_to_string(&args[1]).unwrap().trim().to_string();
    std::fs::write(&args[2], %s(%sgiven).to_string()).unwrap();
}
`

var rustMain = lazy.Compile(`\bfn\s+(main)\s*\(`)

func buildRust(ctx context.Context, j *job) (*Built, error) {
	rustc, err := j.ownTool()
	if err != nil {
		return nil, err
	}
	words := append([]string{rustc, "-O", "-Awarnings", "--crate-name=program"}, j.Flags...)
	if !strings.Contains(strings.Join(j.Flags, " "), "--edition") {
		words = append(words, "--edition=2021")
	}
	return j.first(ctx, &Built{make: func(ctx context.Context, f *File, dir string) (program.Program, error) {
		harness := ""
		if j.Function != "" {
			at, borrow := j.definition(j.Function), ""
			if strings.Contains(j.bare[at[0]:at[1]], "&") {
				borrow = "&"
			}
			harness = fmt.Sprintf(rustHarness, j.qualified("::", func(c class) string { return c.name }), borrow)
			if at := rustMain().FindStringSubmatchIndex(f.bare); at != nil {
				f = f.with(f.Text[:at[2]] + "puzzle_sample_main" + f.Text[at[3]:])
			}
		}
		path, err := onDisk(f, dir, harness)
		if err == nil {
			_, err = j.run(ctx, dir, nil, append(slices.Clip(words), "-o", executable(dir), path)...)
		}
		return j.command(nil, executable(dir)), err
	}})
}
