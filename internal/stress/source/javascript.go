package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

// javaScriptHarness follows the file's own text, so that it sees what the file does not
// export. Its verbs are expressions for the function, for Node's fs, and to load the file anew,
// upon which it only hands its function over.
const javaScriptHarness = `
;(async () => {
  const loadedBefore = globalThis.puzzleCall;
  globalThis.puzzleCall = (puzzleCase) => %s(puzzleCase);
  if (loadedBefore) return;
  const fs = %s, [given, taken] = process.argv.slice(-2), out = fs.openSync(taken, "w");
  for (const [i, one] of fs.readFileSync(given, "utf8").trim().split("\n").entries()) {
    if (i) %s;
    fs.writeSync(out, (i ? "\n" : "") + String(await globalThis.puzzleCall(one)));
  }
  process.exit(0);
})();
`

var (
	isModule    = lazy.Compile(`(?m)^\s*(export\s|import\s[^(])`)
	className   = lazy.Compile(`\bclass\s+([\pL\d_$]+)[^{]*$`)
	declaration = lazy.Compile(`^\s*(export|function|class|const|let|var|async|module)\b`)
)

func buildJavaScript(ctx context.Context, f *File, b Build) (Command, error) {
	node, err := f.tool("JavaScript", "node", "nodejs")
	if err != nil {
		return Command{}, err
	}
	name, load, reload := "program.cjs", `require("fs")`, `delete require.cache[__filename], require(__filename)`
	module := isModule().MatchString(f.bare) || strings.EqualFold(filepath.Ext(f.path), ".mjs")
	if module {
		name, load, reload = "program.mjs", `await import("node:fs")`, `await import(import.meta.url + "?" + i)`
	}
	// A solution needs no certificates, and reading them can take Node longer than the rest of a run.
	env := []string{searchPath("NODE_PATH", moduleFolders(f.home)...), "NODE_EXTRA_CA_CERTS="}
	command := Command{Args: []string{node, f.path}, Env: env, Script: f.path, Batches: b.Function != ""}
	// Node tells a module by its name, so one that is named .js runs as a copy.
	if b.Function != "" || module && !strings.HasSuffix(f.path, ".mjs") {
		text := f.text
		if b.Function != "" {
			text = f.withoutCallsOf(b.Function) + fmt.Sprintf(javaScriptHarness, f.javaScriptFunction(b.Function), load, reload)
		}
		if command.Script, err = b.write(name, text); err != nil {
			return Command{}, err
		}
		command.Args[1] = command.Script
	}
	_, err = b.Run(ctx, nil, node, "--check", command.Script)
	return command, renamed(err, command.Script, f.name)
}

// moduleFolders lists where Node looks for the libraries of a file in a folder, so that a
// copy of the file finds them too.
func moduleFolders(dir string) (all []string) {
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		all = append(all, filepath.Join(dir, "node_modules"))
	}
	return all
}

// javaScriptFunction returns an expression for a function, which may belong to a class.
func (f *File) javaScriptFunction(function string) string {
	if owner := className().FindStringSubmatch(f.blockHeading(f.definition(function)[0])); owner != nil {
		return fmt.Sprintf("(%[1]s.%[2]s ? %[1]s : new %[1]s()).%[2]s", owner[1], function)
	}
	return function
}

// blockHeading returns the code that leads up to the outermost braces around an offset,
// or nothing if there are none.
func (f *File) blockHeading(offset int) string {
	depth, from, heading := 0, 0, ""
	for i := range offset {
		switch f.bare[i] {
		case '{':
			if depth++; depth == 1 {
				heading = f.bare[from:i]
			}
		case '}':
			if depth--; depth == 0 {
				from, heading = i+1, ""
			}
		}
	}
	return heading
}

// withoutCallsOf blanks each line outside any brackets that is a whole statement and calls
// the function: a sample call may fail, or leave something behind in a global.
func (f *File) withoutCallsOf(function string) string {
	calls := regexp.MustCompile(`^\s*([\w.]+\s*\(.*)?\b` + function + `\s*\(.*\)\s*;?\s*$`)
	text, at, depth := []byte(f.text), 0, 0
	for line := range strings.Lines(f.bare) {
		opened := 0
		for i, bracket := range []string{"(", ")", "{", "}", "[", "]"} {
			opened += strings.Count(line, bracket) * (1 - i%2*2)
		}
		if depth == 0 && opened == 0 && calls.MatchString(line) && !declaration().MatchString(line) && !strings.Contains(f.text[at:at+len(line)], "/*") {
			blank(text[at : at+len(line)])
			text[at] = ';'
		}
		at, depth = at+len(line), depth+opened
	}
	return string(text)
}

// renamed makes a tool's complaints name the user's file in place of its copy.
func renamed(err error, copied, name string) error {
	if failure, ok := err.(*Failure); ok { //nolint:errorlint // Run returns it as it is
		return &Failure{strings.NewReplacer(copied, name, filepath.Dir(copied)+string(os.PathSeparator), "").Replace(failure.Printed)}
	}
	return err
}
