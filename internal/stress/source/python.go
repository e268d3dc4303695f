package source

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

// pythonProbe prints the interpreter's own path, which starts far sooner than a version
// manager's stand-in for it, and then checks the file's syntax.
const pythonProbe = `import sys, traceback
print("interpreter " + sys.executable)
sys.stdout.flush()
try:
    compile(open(sys.argv[1], "rb").read(), sys.argv[2], "exec")
except (SyntaxError, ValueError):
    sys.exit("".join(traceback.format_exception_only(*sys.exc_info()[:2])))
`

// pythonIsolator makes an empty virtual environment for a file that imports only the
// standard library, and fails for any other. Installed packages may hook into every start of
// the interpreter and make it several times slower, and the start is most of a run.
const pythonIsolator = `import ast, sys, venv
for node in ast.walk(ast.parse(open(sys.argv[1], "rb").read())):
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
    if isinstance(node, ast.ImportFrom):
        names = [node.module or "."]
    if isinstance(node, ast.Name) and node.id == "__import__" or "importlib" in names:
        sys.exit(1)
    if any(name.split(".")[0] not in sys.stdlib_module_names for name in names):
        sys.exit(1)
venv.create(sys.argv[2], symlinks=True)
`

// pythonHarness runs the file as a module, less the statements outside any function that
// use the solution or what it returned: a sample call may fail, or leave something behind
// in a global.
const pythonHarness = `import sys, _ast
path, name, given, taken = sys.argv[1:]
def report(kind, error, trace):
    import traceback
    traceback.print_exception(kind, error, trace.tb_next)
sys.excepthook = report
unwanted = {name}
def uses(node):
    if isinstance(node, list):
        return any(uses(item) for item in node)
    if isinstance(node, _ast.Name):
        return node.id in unwanted and isinstance(node.ctx, _ast.Load)
    if isinstance(node, _ast.Attribute) and node.attr == name:
        return True
    if isinstance(node, (_ast.FunctionDef, _ast.ClassDef, _ast.Lambda)):
        return False
    return any(uses(getattr(node, field, None)) for field in getattr(node, "_fields", ()))
tree = compile(open(path, "rb").read(), path, "exec", _ast.PyCF_ONLY_AST)
kept = []
for statement in tree.body:
    if uses(statement):
        unwanted.update(getattr(target, "id", "") for target in getattr(statement, "targets", ()))
    else:
        kept.append(statement)
tree.body = kept
code, out = compile(tree, path, "exec"), open(taken, "w")
for i, case in enumerate(open(given).read().split()):
    space = {"__name__": "solution", "__file__": path}
    exec(code, space)
    function = space.get(name)
    if not callable(function):
        function = [getattr(owner(), name) for owner in list(space.values()) if isinstance(owner, type) and name in vars(owner)][-1]
    answer = function(case)
    if isinstance(answer, float) and answer.is_integer():
        answer = int(answer)
    out.write(("\n" if i else "") + str(answer))
    out.flush()
`

var (
	pythonInterpreter = lazy.Compile(`(?m)^interpreter (.+?)\r?\n`)
	// python2Names are gone from Python 3, unless the file brings them back.
	python2Names   = lazy.Compile(`\b(raw_input|xrange)\s*\(|\.(iter(items|keys|values)\s*\(\s*\)|has_key\s*\()|\bsys\.maxint\b`)
	python2Line    = lazy.Compile(`^#!.*\bpython2`)
	restoresNames  = lazy.Compile(`\b(raw_input|xrange)\s*=[^=]|\b(import|as|def)\b.*\b(raw_input|xrange)\b *(\(.*\):|,|\r?\n)`)
	python2Printer = lazy.Compile(`(?m)(^|:)\s*print\b\s*[^(\s]|Missing parentheses`)
)

func buildPython(ctx context.Context, f *File, b Build) (Command, error) {
	interpreter, err := f.probePython(ctx, b, "Python", "python3", "python", "py", "pypy3")
	if f.seemsPython2(err) {
		older, olderErr := f.probePython(ctx, b, "Python 2", "python2", "python2.7", "pypy")
		if _, alsoRefused := errors.AsType[*Failure](olderErr); !alsoRefused {
			interpreter, err = older, errors.Join(olderErr, ifFailed(olderErr, err))
		}
	}
	if err != nil {
		return Command{}, err
	}
	interpreter = f.isolated(ctx, b, interpreter)
	command := Command{Args: []string{interpreter, "-B", f.path}, Env: []string{searchPath("PYTHONPATH", f.home)}, Script: f.path}
	if b.Function != "" {
		harness, err := b.write("harness.py", pythonHarness)
		return Command{Args: []string{interpreter, "-B", harness, f.path, b.Function}, Env: command.Env, Batches: true}, err
	}
	return command, nil
}

// isolated returns an interpreter that starts sooner, or else the one that it was given.
// On Windows an environment would add a process to each start.
func (f *File) isolated(ctx context.Context, b Build, interpreter string) string {
	if runtime.GOOS == "windows" {
		return interpreter
	}
	dir := filepath.Join(b.Dir, "environment")
	if _, err := b.Run(ctx, nil, interpreter, "-I", "-c", pythonIsolator, f.path, dir); err != nil {
		return interpreter
	}
	return filepath.Join(dir, "bin", "python")
}

// seemsPython2 goes by the file, and by how it fared with Python 3.
func (f *File) seemsPython2(newer error) bool {
	if failure, refused := errors.AsType[*Failure](newer); refused && python2Printer().MatchString(f.Code+failure.Printed) {
		return true
	}
	return python2Line().MatchString(f.text) || python2Names().MatchString(f.bare) && !restoresNames().MatchString(f.bare)
}

// ifFailed returns what Python 3 said of a file, to go with a failure to find Python 2.
func ifFailed(older, newer error) error {
	if older == nil || newer == nil {
		return nil
	}
	return errors.New("Python 3 says:\n" + newer.Error())
}

// probePython returns the first interpreter that works. A stand-in may be on the PATH for
// one that is not installed.
func (f *File) probePython(ctx context.Context, b Build, language string, names ...string) (string, error) {
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			continue
		}
		printed, err := b.Run(ctx, nil, name, "-c", pythonProbe, f.path, f.name)
		failure, failed := errors.AsType[*Failure](err)
		if failed {
			printed = failure.Printed
		}
		switch found := pythonInterpreter().FindStringSubmatch(printed); {
		case found == nil && (failed || err == nil):
		case failed:
			return "", &Failure{strings.Replace(printed, found[0], "", 1)}
		case err != nil:
			return "", err
		default:
			return found[1], nil
		}
	}
	return "", f.missing(language, names[:1])
}
