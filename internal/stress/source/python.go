package source

import (
	"context"
	"encoding/hex"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// pythonProbe prints the interpreter's own path, which starts far sooner than a version
// manager's stand-in for it. In hexadecimal, no console's encoding can spoil it. It
// then checks the syntax of the file and of the neighbours that it imports, and prints
// whether they need only the standard library.
const pythonProbe = `import ast, binascii, os, sys, traceback
path = sys.executable
if hasattr(os, "fsencode"):
    path = os.fsencode(path)
elif os.name == "nt":
    path = path.decode("mbcs").encode("utf-8")
print("interpreter " + binascii.hexlify(path).decode())
sys.stdout.flush()
files, standard = [sys.argv[1]], True
for file in files:
    try:
        text = open(file, "rb").read()
        compile(text, file, "exec", 0, True)
    except (SyntaxError, ValueError):
        sys.exit("".join(traceback.format_exception_only(*sys.exc_info()[:2])))
    standard = standard and b"__import__" not in text and b"importlib" not in text
    for node in ast.walk(ast.parse(text)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            names = [node.module or "."]
        for name in names:
            beside = os.path.join(sys.argv[2], name + ".py")
            if not os.path.isfile(beside):
                standard = standard and name.split(".")[0] in getattr(sys, "stdlib_module_names", ())
            elif beside not in files:
                files.append(beside)
if standard:
    print("only the standard library")
`

// pythonHarness runs the whole file as a module, and then calls the function.
const pythonHarness = `import sys
name, path, given, taken = sys.argv[1:]
def report(kind, error, trace):
    import traceback
    traceback.print_exception(kind, error, trace.tb_next)
sys.excepthook = report
code, out = compile(open(path, "rb").read(), path, "exec"), open(taken, "w")
for i, case in enumerate(open(given).read().split()):
    space = {"__name__": "solution", "__file__": path}
    exec(code, space)
    function = space.get(name)
    if not callable(function):
        owners = [owner for owner in space.values() if isinstance(owner, type) and name in vars(owner)]
        function = getattr(owners[-1](), name) if owners else sys.exit("` + OutOfReach + `")
    answer = function(case)
    if isinstance(answer, float) and answer.is_integer():
        answer = int(answer)
    out.write(("\n" if i else "") + str(answer))
    out.flush()
`

var (
	pythonInterpreter = lazy.Compile(`(?m)^interpreter ([0-9a-f]+)\r?\n`)
	// python2Names are gone from Python 3, unless the file brings them back.
	python2Names   = lazy.Compile(`\b(raw_input|xrange)\s*\(|\.(iter(items|keys|values)\s*\(\s*\)|has_key\s*\()|\bsys\.maxint\b`)
	restoresNames  = lazy.Compile(`\b(raw_input|xrange)\s*=[^=]|\b(import|as|def)\b.*\b(raw_input|xrange)\b *(\(.*\):|,|\r?\n)`)
	python2Printer = lazy.Compile(`(?m)(^|:)\s*print\b\s*[^(\s]|Missing parentheses`)
)

// python is an interpreter that works, and whether the file needs only its standard library.
type python struct {
	path     string
	standard bool
}

func buildPython(ctx context.Context, j *job) (*Built, error) {
	found, err := j.probePython(ctx, "Python", j.language.tools...)
	if j.seemsPython2(err) {
		older, olderErr := j.probePython(ctx, "Python 2", "python2", "python2.7", "pypy")
		switch {
		case olderErr == nil:
			found, err = older, nil
		case refused(olderErr): // then it is no Python 2 either
		case refused(err):
			err = fmt.Errorf("%w\nPython 3 says:\n%s", olderErr, err.Error())
		default:
			err = olderErr
		}
	}
	if err != nil {
		return nil, err
	}
	words := slices.Concat([]string{j.isolated(ctx, found), "-B"}, j.Flags)
	if j.Function != "" {
		harness, err := write(j.Dir, "harness.py", pythonHarness)
		if err != nil {
			return nil, err
		}
		words = append(words, harness, j.Function)
	}
	env := []string{searchPath("PYTHONPATH", j.home), "PYTHONUTF8=1"}
	return j.first(ctx, &Built{Batches: j.batches(), innermostLast: true, make: func(_ context.Context, f *File, dir string) (program.Program, error) {
		path, err := onDisk(f, dir, "")
		return j.script(env, append(slices.Clip(words), path)...), err
	}})
}

// isolated returns the interpreter of an empty virtual environment, if that will do. Installed
// packages may hook into every start of the interpreter and make it several times slower, and
// the start is most of a run. On Windows an environment would add a process to each start.
func (j *job) isolated(ctx context.Context, p python) string {
	if runtime.GOOS == "windows" || !p.standard {
		return p.path
	}
	dir := filepath.Join(j.Dir, "environment")
	if _, err := j.run(ctx, j.Dir, nil, p.path, "-I", "-m", "venv", "--without-pip", "--symlinks", dir); err != nil {
		return p.path
	}
	return filepath.Join(dir, "bin", "python")
}

// seemsPython2 goes by the file, and by how it fared with the first interpreter.
func (f *File) seemsPython2(first error) bool {
	if refused(first) && python2Printer().MatchString(f.Code+first.Error()) {
		return true
	}
	name, _ := f.interpreter()
	return strings.Contains(filepath.Base(name), "python2") || python2Names().MatchString(f.bare) && !restoresNames().MatchString(f.bare)
}

// probePython returns the first interpreter that works. A stand-in may be on the PATH for
// one that is not installed.
func (j *job) probePython(ctx context.Context, language string, names ...string) (found python, err error) {
	file, err := onDisk(j.File, j.Dir, "")
	if err != nil {
		return found, err
	}
	// As a file here, and not after -c, it cannot import the user's files in place of the library's.
	probe, err := write(j.Dir, "probe.py", pythonProbe)
	if err != nil {
		return found, err
	}
	candidates := j.preferring(names)
	if language == "Python 2" && !strings.Contains(filepath.Base(candidates[0]), "2") {
		candidates = names
	}
	for _, name := range candidates {
		if _, err := exec.LookPath(name); err != nil {
			continue
		}
		printed, err := j.run(ctx, j.Dir, nil, name, probe, file, j.home)
		switch said := pythonInterpreter().FindStringSubmatch(printed); {
		case err != nil && !refused(err):
			return found, err
		case said == nil:
		case err != nil:
			return found, refusal(strings.TrimSpace(strings.Replace(printed, said[0], "", 1)))
		default:
			path, err := hex.DecodeString(said[1])
			return python{string(path), strings.Contains(printed, "only the standard library")}, err
		}
	}
	return found, j.missing(language, names[0])
}
