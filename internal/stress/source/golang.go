package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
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

func buildGo(ctx context.Context, f *File, b Build) (Command, error) {
	tool, err := f.tool("Go", "go")
	if err != nil {
		return Command{}, err
	}
	text, files := f.text, []string{"program.go"}
	if b.Function != "" {
		if at := goMain().FindStringSubmatchIndex(f.bare); at != nil {
			text = text[:at[2]] + "_" + text[at[3]:]
		}
		files = append(files, "harness.go")
		if _, err := b.write(files[1], fmt.Sprintf(goHarness, b.Function)); err != nil {
			return Command{}, err
		}
	}
	if at := goPackage().FindStringSubmatchIndex(f.bare); at != nil {
		text = text[:at[2]] + "main" + text[at[3]:]
	} else {
		text = "package main; " + text // a function as a judge's editor shows it
	}
	// This makes a panic name the user's file.
	header := "//line " + strings.ReplaceAll(filepath.Join(f.home, filepath.Base(f.name)), "\n", " ") + ":1:1\n"
	text = header + text
	if _, err := b.write(files[0], text); err != nil {
		return Command{}, err
	}
	_, err = b.Run(ctx, []string{"GOWORK=off"}, append([]string{tool, "build", "-C", b.Dir, "-o", b.executable()}, files...)...)
	if _, refused := errors.AsType[*Failure](err); refused && b.Function == "" && !f.changed {
		// A file that is fit to build only as a copy keeps the copy's errors.
		if again := f.buildGoAtHome(ctx, b, tool); again == nil || text == header+f.text {
			err = again
		}
	}
	return Command{Args: []string{b.executable()}}, err
}

// buildGoAtHome builds the file in its own folder, where it finds the other packages of its
// module. If it does not stand alone, the files beside it that hold no program join it.
func (f *File) buildGoAtHome(ctx context.Context, b Build, tool string) error {
	args := []string{tool, "build", "-C", f.home, "-o", b.executable()}
	if module := f.impliedModule(); module != "" {
		mod, err := b.write("implied.mod", "module "+strconv.Quote(module)+"\ngo 1.21\n")
		if err != nil {
			return err
		}
		replace, _ := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(f.home, "go.mod"): mod}}) // strings always do
		overlay, err := b.write("overlay.json", string(replace))
		if err != nil {
			return err
		}
		args = append(args, "-overlay", overlay)
	}
	args = append(args, f.path)
	_, err := b.Run(ctx, nil, args...)
	if _, refused := errors.AsType[*Failure](err); !refused {
		return err
	}
	entries, _ := os.ReadDir(f.home) // then it has no neighbours
	alone := len(args)
	for _, entry := range entries {
		if name := filepath.Join(f.home, entry.Name()); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name != f.path {
			if other, err := os.ReadFile(name); err == nil && !goMain().Match(other) {
				args = append(args, name)
			}
		}
	}
	if len(args) > alone && strings.Contains(err.Error(), "undefined: ") {
		_, err = b.Run(ctx, nil, args...)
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
	parsed, _ := parser.ParseFile(token.NewFileSet(), "", f.text, parser.ImportsOnly) // the compiler reports any error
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
