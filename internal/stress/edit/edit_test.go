package edit

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var noise = regexp.MustCompile(`(#[^\n]*)|"(?:\\.|[^"\\\n])*"`)

func edited(text string) (texts []string) {
	for _, e := range All(text, noise, Hints{[]Miss{{"Yse", "Yes"}}, []string{"cd"}}) {
		texts = append(texts, e.Apply(text))
	}
	return texts
}

func TestUsualSlipsAreUndone(t *testing.T) {
	for _, test := range [][2]string{
		{"if (a < b) f();", "if (a <= b) f();"},
		{"x = range(n)", "x = range(n + 1)"},
		{"x = a[i + 1];", "x = a[i];"},
		{"int a[100];", "int a[101];"},
		{"x = 1e9;", "x = 1e18;"},
		{"x = 10LL;", "x = 9LL;"},
		{"d = {1, 0, 1}", "d = {1, 0, -1}"},
		{"d = {0, 1, 2}", "d = {1, 0, 2}"},
		{"x = g[c][r];", "x = g[r][c];"},
		{"x = a / 2", "x = a // 2"},
		{"if not a: b()", "if a: b()"},
		{`print("Yse")`, `print("Yes")`},
		{`print(f"Case #{t}:")`, `print(f"Case #{t + 1}:")`},
		{"print(i)\r\nprint(j)\r\n", "\r\nprint(j)\r\n"},
		{"for i in a:\n    s += i\n    print(s)\n", "for i in a:\n    s += i\nprint(s)\n"},
		{"if a > 1 or b: f()", "if (a > 1 or b) and a != 0: f()"},
		{"if (g[i] > 1) f();", "if (g[i] > 1 || g[i] == 0) f();"},
		{"if a < b && c {", "if a < b {"},
		{"x = 1 < a < 9", "x = 1 <= a <= 9"},
		{"x = range(0, n)", "x = range(1, n + 1)"},
		{"x = range(n)", "x = range(1, n + 1)"},
		{"x = a - b", "x = abs(a - b)"},
		{`x = ["aa", "ab"]`, `x = ["aa", "ab", "cd"]`},
		{"n = m = 1\nf(n)", "n = m = 1\nf(m)"},
	} {
		if !slices.Contains(edited(test[0]), test[1]) {
			t.Errorf("%q does not become %q", test[0], test[1])
		}
	}
}

func TestWhatHoldsNoLogicIsLeftAlone(t *testing.T) {
	const start = "import a, b  # 1 < 2\nMap<String, List<Integer>> "
	for _, text := range edited(start + "m = f(\n1);") {
		if !strings.HasPrefix(text, start) {
			t.Errorf("got %q", text)
		}
	}
}

func TestAnyTextGivesEditsOfOneLine(t *testing.T) {
	pieces := strings.Split(`a|b|f|1|2.5|(|)|[|]|{|}|<|>|+|-|,|.|;|:|=|"|"{a}"|#| |`+"\n|\n  |if|not|else|print|import|é", "|")
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var text strings.Builder
		for range r.IntN(14) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		for _, e := range All(text.String(), noise, Hints{}) {
			number, _, after := e.Line(text.String())
			want := strings.Split(text.String(), "\n")
			if want[number-1] = after; e.Apply(text.String()) != strings.Join(want, "\n") {
				t.Fatalf("%q: %+v", &text, e)
			}
		}
	}
}
