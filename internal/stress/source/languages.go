package source

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

// language is how one kind of file is read and built.
type language struct {
	name       string
	extensions []string
	// tools are the programs that can build or run it, the preferred one first.
	tools []string
	build func(context.Context, *job) (*Built, error)
	// noise matches its comments, as the first group, and its strings. A library of lexers
	// would know them better, but would add over 10 ms to the start of every command.
	noise lazy.Pattern
	// defines matches the definition of a function of one parameter, whose name is a %s.
	defines string
	// reads matches code that takes input for itself.
	reads lazy.Pattern
}

const (
	quoted = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`
	// cDefines covers Java too, where a definition may name what it throws.
	cDefines = `\w[\s>*&]+%s\s*\([^,()]*\w[^,()]*\)[\w\s,.]*(\{|=>)`
	// oneParameter is a list in brackets, of which all but the first have defaults.
	oneParameter  = `\s*\w[^,)]*(,[^,)]*=[^,)]*)*(,\s*)?\)`
	pythonDefines = `(?m)^((def\s+%[1]s\s*\(|[ \t]+def\s+%[1]s\s*\(\s*self\s*,)` + oneParameter + `|%[1]s\s*=\s*lambda\b)`
	scriptDefines = `\b(function\s+%[1]s\s*\(` + oneParameter + `|%[1]s\s*=\s*(async\s*)?(function\b|(\w+|\(` + oneParameter +
		`(\s*:\s*\w+)?)\s*=>)|%[1]s\s*\(\s*\w+(\s*:\s*\w+)?\s*\)(\s*:\s*\w+)?\s*\{)`
)

var (
	cNoise      = lazy.Compile(`(//[^\n]*|(?s:/\*.*?\*/))|(?s:""".*?""")|` + quoted + "|`[^`]*`")
	hashNoise   = lazy.Compile(`(#[^\n]*)|(?s:""".*?"""|'''.*?''')|` + quoted)
	rustNoise   = lazy.Compile(`(//[^\n]*|(?s:/\*.*?\*/))|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])'`)
	cReads      = lazy.Compile(`\b(cin|f?scanf(_s)?|getchar|f?gets|stdin|ifstream|fopen)\b`)
	jvmReads    = lazy.Compile(`\b(System\s*\.\s*in\b|read[lL](n|ine)\b|File(Reader|InputStream|s)?\b)`)
	scriptReads = lazy.Compile(`\b(stdin|readline|readFileSync|readFile)\b`)
)

var languages = []language{
	{"Python", []string{".py", ".py3", ".pyw"}, []string{"python3", "python", "py", "pypy3"}, buildPython,
		hashNoise, pythonDefines, lazy.Compile(`\b((raw_)?input\s*\(|stdin|fileinput|open\s*\()`)},
	{"JavaScript", []string{".js", ".mjs", ".cjs"}, []string{"node", "nodejs"}, buildJavaScript, cNoise, scriptDefines, scriptReads},
	{"TypeScript", []string{".ts"}, []string{"tsc"}, buildTypeScript, cNoise, scriptDefines, scriptReads},
	{"C", []string{".c"}, []string{"gcc", "cc", "clang"}, buildC, cNoise, cDefines, cReads},
	{"C++", []string{".cpp", ".cc", ".cxx", ".c++"}, []string{"g++", "c++", "clang++"}, buildC, cNoise, cDefines, cReads},
	{"Java", []string{".java"}, []string{"javac"}, buildJava, cNoise, cDefines, jvmReads},
	{"Kotlin", []string{".kt"}, []string{"kotlinc"}, buildKotlin, cNoise, `\bfun\s+%s\s*\(` + oneParameter, jvmReads},
	{"C#", []string{".cs"}, []string{"dotnet", "mcs"}, buildCSharp, cNoise, cDefines, lazy.Compile(`\b(Console\s*\.\s*(Read|In|OpenStandardInput)|File|StreamReader)`)},
	{"Go", []string{".go"}, []string{"go"}, buildGo,
		cNoise, `\bfunc\s+%s\s*\(\s*\w+\s+string\s*\)`, lazy.Compile(`\b(Stdin|fmt\.Scan\w*|ReadFile|os\.Open)\b`)},
	{"Rust", []string{".rs"}, []string{"rustc"}, buildRust, rustNoise, `\bfn\s+%s\s*\(` + oneParameter, lazy.Compile(`\b(stdin|File|read_to_string)\b`)},
	{"Ruby", []string{".rb"}, []string{"ruby"}, buildRuby,
		hashNoise, `(?m)^\s*def\s+(self\.)?%s\s*[( ]\s*\w+\s*(\)|$)`, lazy.Compile(`\b(gets|readlines?|STDIN|stdin|ARGF|File)\b`)},
}

// foreign are the extensions of languages that people solve puzzles in, and that have no row.
var foreign = strings.Fields(".clj .cr .d .dart .erl .ex .exs .f90 .fs .groovy .hs .jl .lisp .lua .m .ml .nim .pas .php .pl .r .rkt .scala .scm .swift .vb .zig")

func languageOf(path string) *language {
	extension := filepath.Ext(path)
	if extension == ".C" {
		extension = ".cpp"
	}
	for i := range languages {
		if slices.Contains(languages[i].extensions, strings.ToLower(extension)) {
			return &languages[i]
		}
	}
	return nil
}

// Known reports whether a path is named as a source file that can be built.
func Known(path string) bool { return languageOf(path) != nil }

// Foreign reports whether it is named as one that cannot.
func Foreign(path string) bool { return slices.Contains(foreign, strings.ToLower(filepath.Ext(path))) }

// Extensions lists the usual one of each language.
func Extensions() string {
	var usual []string
	for _, l := range languages {
		usual = append(usual, l.extensions[0])
	}
	return strings.Join(usual[:len(usual)-1], ", ") + " or " + usual[len(usual)-1]
}
