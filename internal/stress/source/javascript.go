package source

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// nodeLoader runs a copy of a file so that it imports what the file itself would. Its verbs
// are the file's path, and whether the copy hands over a function to call on each case.
const nodeLoader = `const fs = require("fs"), modules = require("module"), { dirname } = require("path"), { pathToFileURL } = require("url");
const home = %s, called = %t, [copy] = process.argv.splice(2, 1);
process.argv[1] = copy;
const url = pathToFileURL(fs.realpathSync(copy)).href;
if (copy.endsWith(".mjs")) {
  const hook = "export const resolve = (name, context, next) => next(name, context.parentURL?.split('?')[0] === " + JSON.stringify(url) +
    " ? { ...context, parentURL: " + JSON.stringify(pathToFileURL(home).href) + " } : context);";
  modules.register?.("data:text/javascript," + encodeURIComponent(hook));
}
function load(turn) {
  if (copy.endsWith(".mjs")) return import(url + "?" + turn);
  if (copy === home) return delete require.cache[require.resolve(copy)], require(copy);
  const own = { exports: {} }, near = Object.assign(modules.createRequire(home), called ? {} : { main: own });
  const text = fs.readFileSync(copy, "utf8").replace(/^#!/, "//");
  const folder = dirname(copy) === process.cwd() ? dirname(copy) : dirname(home);
  require("vm").compileFunction(text, ["exports", "require", "module", "__filename", "__dirname"], { filename: home })
    .call(own.exports, own.exports, near, own, home, folder);
}
if (!called) load(0);
else (async () => {
  const [given, taken] = process.argv.slice(2), out = fs.openSync(taken, "w");
  for (const [turn, one] of fs.readFileSync(given, "utf8").trim().split("\n").entries()) {
    await load(turn);
    fs.writeSync(out, (turn ? "\n" : "") + String(await globalThis.puzzleCall(one)));
  }
  process.exit(0);
})();
`

// nodeHarness hands over the function that its first verb names.
const nodeHarness = `
;globalThis.puzzleCall = (puzzleCase) => {
  try { %[1]s.call; } catch { throw %[2]q; }
  return %[1]s(puzzleCase);
};
`

var (
	isModule = lazy.Compile(`(?m)^\s*(export\s|import\s[^(])`)
	// typeScriptSyntax matches tsc's errors of syntax. Those of types do not keep a program from running.
	typeScriptSyntax = lazy.Compile(`(?m)^.*error TS1\d{3}:.*$`)
	typeScriptOutput = lazy.Compile(`(?m)^TSFILE: (.+?)\r?$`)
)

// node is how to start Node for a file.
type node struct {
	*job
	words, env []string
}

func (j *job) node(names ...string) (node, error) {
	path, err := j.tool(names...)
	// A solution needs no certificates, and reading them can take Node longer than the rest of a run.
	n := node{j, []string{path}, []string{"NODE_EXTRA_CA_CERTS="}}
	if runtime.GOOS == "linux" { // elsewhere the system's stack is smaller
		n.words = append(n.words, fmt.Sprint("--stack-size=", program.Stack/4>>10))
	}
	return n, err
}

// through returns the program that runs a copy of the file at home.
func (n node) through(dir, home, copied string) (program.Program, error) {
	quoted, _ := json.Marshal(home) // a string always does
	loader, err := write(dir, "loader.cjs", fmt.Sprintf(nodeLoader, quoted, n.Function != ""))
	return n.script(n.env, append(slices.Clip(n.words), loader, copied)...), err
}

// harness follows the file's own text, so that it sees what the file does not export.
func (n node) harness() string {
	if n.Function == "" {
		return ""
	}
	function := n.Function
	if around, _ := n.classesAround(n.definition(function)[0]); len(around) > 0 {
		function = fmt.Sprintf("(%[1]s.%[2]s ? %[1]s : new %[1]s()).%[2]s", around[0].name, function)
	}
	return fmt.Sprintf(nodeHarness, function, OutOfReach)
}

func buildJavaScript(ctx context.Context, j *job) (*Built, error) {
	n, err := j.node(j.preferring(j.language.tools)...)
	if err != nil {
		return nil, err
	}
	n.words = append(n.words, j.Flags...)
	// Node tells a module by its name.
	name, rightlyNamed := "Program.cjs", true
	if ending := filepath.Ext(j.path); isModule().MatchString(j.bare) || ending == ".mjs" {
		name, rightlyNamed = "Program.mjs", ending == ".mjs"
	}
	b, err := j.first(ctx, &Built{Batches: j.batches(), traced: []string{name}, make: func(_ context.Context, f *File, dir string) (program.Program, error) {
		copied, err := write(dir, name, f.Text+n.harness())
		if err != nil {
			return program.Program{}, err
		}
		if f.saved && j.Function == "" && !j.Base.NamesFiles() && rightlyNamed {
			return j.script(n.env, append(slices.Clip(n.words), f.path)...), nil
		}
		return n.through(dir, j.path, copied)
	}})
	if err != nil {
		return nil, err
	}
	copied := filepath.Join(j.Dir, name)
	if _, err = j.run(ctx, j.Dir, nil, n.words[0], "--check", copied); refused(err) {
		err = refusal(strings.ReplaceAll(err.Error(), copied, j.Name))
	}
	return b, err
}

func buildTypeScript(ctx context.Context, j *job) (*Built, error) {
	tsc, err := j.ownTool()
	if err != nil {
		return nil, err
	}
	n, err := j.node("node", "nodejs")
	if err != nil {
		return nil, err
	}
	n.words = append(n.words, "--enable-source-maps")
	var libraries []string // where Node would look from the file's own folder
	for below, dir := "", j.home; dir != below; below, dir = dir, filepath.Dir(dir) {
		libraries = append(libraries, filepath.Join(dir, "node_modules"))
	}
	n.env = append(n.env, searchPath("NODE_PATH", libraries...))
	return j.first(ctx, &Built{Batches: j.batches(), make: func(ctx context.Context, f *File, dir string) (p program.Program, err error) {
		emitted, err := j.transpile(ctx, tsc, f, dir)
		if err != nil || j.Function == "" {
			return j.command(n.env, append(slices.Clip(n.words), emitted)...), err
		}
		text, err := os.ReadFile(emitted)
		if err == nil {
			err = os.WriteFile(emitted, append(text, n.harness()...), 0o600)
		}
		if err != nil {
			return p, err
		}
		return n.through(dir, emitted, emitted)
	}})
}

// transpile turns a file and those that it imports into JavaScript, and returns the file's own.
func (j *job) transpile(ctx context.Context, tsc string, f *File, dir string) (string, error) {
	path, err := onDisk(f, dir, "")
	if err != nil {
		return "", err
	}
	config, _ := json.Marshal(map[string]any{"files": []string{path}, "compilerOptions": map[string]any{ // plain values always do
		"module": "commonjs", "target": "es2020", "lib": []string{"es5"}, "types": []string{}, "skipLibCheck": true, "esModuleInterop": true,
		"inlineSourceMap": true, "listEmittedFiles": true, "outDir": "out", "rootDir": filepath.VolumeName(path) + "/",
	}})
	if _, err := write(dir, "tsconfig.json", string(config)); err != nil {
		return "", err
	}
	printed, err := j.run(ctx, dir, nil, append([]string{tsc, "--pretty", "false", "--project", dir}, j.Flags...)...)
	if faults := typeScriptSyntax().FindAllString(printed, -1); faults != nil {
		return "", refusal(strings.Join(faults, "\n"))
	}
	// A file is written after those that it imports.
	if emitted := typeScriptOutput().FindAllStringSubmatch(printed, -1); emitted != nil {
		return filepath.FromSlash(emitted[len(emitted)-1][1]), nil
	}
	return "", err
}
