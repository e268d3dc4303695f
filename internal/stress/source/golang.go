package source

import (
	"context"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/stress/program"
)

const goHarness = `package main

import (
	puzzlefmt "fmt"
	puzzleos "os"
	puzzlestrings "strings"
)

func main() {
	given, err := puzzleos.ReadFile(puzzleos.Args[1])
	if err == nil {
		err = puzzleos.WriteFile(puzzleos.Args[2], []byte(puzzlefmt.Sprint(%s(puzzlestrings.TrimSpace(string(given))))), 0600)
	}
	if err != nil {
		panic(err)
	}
}
`

var (
	goPackage = lazy.Compile(`(?m)^\s*package\s+(\S+?)[\s;]`)
	goMain    = lazy.Compile(`(?m)^func\s+(main)\s*\(`)
)

func buildGo(ctx context.Context, j *job) (*Built, error) {
	tool, err := j.ownTool()
	if err != nil {
		return nil, err
	}
	return j.first(ctx, &Built{make: func(ctx context.Context, f *File, dir string) (program.Program, error) {
		return j.command(nil, executable(dir)), j.compileGo(ctx, tool, f, dir)
	}})
}

func (j *job) compileGo(ctx context.Context, tool string, f *File, dir string) error {
	text, files := f.Text, []string{"program.go"}
	if j.Function != "" {
		if at := goMain().FindStringSubmatchIndex(f.bare); at != nil {
			text = text[:at[2]] + "_" + text[at[3]:]
		}
		files = append(files, "harness.go")
		if _, err := write(dir, files[1], fmt.Sprintf(goHarness, j.Function)); err != nil {
			return err
		}
	}
	if at := goPackage().FindStringSubmatchIndex(f.bare); at != nil {
		text = text[:at[2]] + "main" + text[at[3]:]
	} else {
		text = "package main; " + text // a function as a judge's editor shows it
	}
	// This makes a panic name the user's file.
	if _, err := write(dir, files[0], "//line "+strings.ReplaceAll(f.path, "\n", " ")+":1:1\n"+text); err != nil {
		return err
	}
	_, err := j.run(ctx, dir, []string{"GOWORK=off"}, slices.Concat([]string{tool, "build", "-C", dir, "-o", executable(dir)}, j.Flags, files)...)
	if refused(err) && j.Function == "" && f.saved {
		// A file that is fit to build only as a copy keeps the copy's errors.
		if again := j.buildGoAtHome(ctx, tool); again == nil || text == f.Text {
			err = again
		}
	}
	return err
}

// buildGoAtHome builds the file in its own folder, where it finds the other packages of its
// module. If it does not stand alone, the files beside it that hold no program join it.
func (j *job) buildGoAtHome(ctx context.Context, tool string) error {
	args := []string{tool, "build", "-C", j.home, "-o", executable(j.Dir)}
	if module := j.impliedModule(); module != "" {
		mod, err := write(j.Dir, "implied.mod", "module "+strconv.Quote(module)+"\ngo 1.21\n")
		if err != nil {
			return err
		}
		replace, _ := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(j.home, "go.mod"): mod}}) // strings always do
		overlay, err := write(j.Dir, "overlay.json", string(replace))
		if err != nil {
			return err
		}
		args = append(args, "-overlay", overlay)
	}
	args = slices.Concat(args, j.Flags, []string{j.path})
	_, err := j.run(ctx, j.Dir, nil, args...)
	if !refused(err) {
		return err
	}
	entries, _ := os.ReadDir(j.home) // then it has no neighbours
	alone := len(args)
	for _, entry := range entries {
		if name := filepath.Join(j.home, entry.Name()); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name != j.path {
			if other, err := os.ReadFile(name); err == nil && !goMain().Match(other) {
				args = append(args, name)
			}
		}
	}
	if len(args) > alone && strings.Contains(err.Error(), "undefined: ") {
		_, err = j.run(ctx, j.Dir, nil, args...)
	}
	return err
}

// impliedModule returns the path by which a program from before modules imports the folders
// beside it, or nothing if it imports none or has a module.
func (f *File) impliedModule() string {
	for below, dir := "", f.home; dir != below; below, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return ""
		}
	}
	parsed, _ := parser.ParseFile(token.NewFileSet(), "", f.Text, parser.ImportsOnly) // the compiler reports any error
	for _, spec := range parsed.Imports {
		parts := strings.Split(strings.Trim(spec.Path.Value, "\"`"), "/")
		for i := 1; i < len(parts); i++ {
			if info, err := os.Stat(filepath.Join(f.home, path.Join(parts[i:]...))); err == nil && info.IsDir() {
				return path.Join(parts[:i]...)
			}
		}
	}
	return ""
}
