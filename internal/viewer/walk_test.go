package viewer_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/server/servertest"
)

var (
	walkSeed  = flag.Uint64("walk-seed", 1, "the seed of the first random walk")
	walkCount = flag.Uint64("walks", 1, "how many random walks to take, with seeds that count up")
	walkSteps = flag.Int("walk-steps", 40, "the steps of each random walk")
)

// work is all that a user can edit on a page.
type work struct{ Text, Mine, Cap, Wall, Diagonal string }

// sight is what a page shows at one moment.
type sight struct {
	work
	Field, Place, Answer, Verdict, Output string
}

// version is an earlier state of a page's work. One that is midway, between two keys, may
// be passed over by an undo.
type version struct {
	work
	midway bool
}

// history is what a page's document ought to hold.
type history struct {
	now    work
	place  string
	typing bool // whether the last edit was a key
	past   []version
	future []work
}

type walker struct {
	*page
	*rand.Rand
	api       *client.Client
	proxy     *unreliable
	away      bool
	puzzle    string
	histories map[string]*history
	answered  int
}

// The walk keeps its own account of each page's work, and asks the API for each answer.
func TestARandomWalkLosesNothingAndShowsOnlyTrueAnswers(t *testing.T) {
	t.Parallel()
	for seed := *walkSeed; seed < *walkSeed+*walkCount; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &walker{Rand: rand.New(rand.NewPCG(seed, 0)), api: servertest.New(t), proxy: serveUnreliably(t), histories: map[string]*history{}}
			w.page = open(t, w.proxy.url, stillness)
			w.navigate()
			steps := []struct {
				name   string
				weight int
				take   func()
			}{
				{"paste", 5, w.pasteInput}, {"type", 4, w.typeKeys}, {"edit in place", 6, w.editInPlace}, {"set", 3, w.changeSetting},
				{"undo", 5, w.takeBack}, {"redo", 3, w.doAgain}, {"reload", 1, w.reloadPage}, {"navigate", 3, w.navigate},
				{"watch a link", 1, w.watchALink}, {"outage", 2, w.toggleOutage},
			}
			var bag []int
			for i, step := range steps {
				bag = append(bag, slices.Repeat([]int{i}, step.weight)...)
			}
			var trail []string
			defer func() {
				t.Logf("%d answers were checked; the last steps were %v", w.answered, trail[max(0, len(trail)-12):])
			}()
			for range *walkSteps {
				step := steps[bag[w.IntN(len(bag))]]
				if w.away && w.IntN(4) == 0 { // or half of a walk would show no answer to check
					step = steps[len(steps)-1]
				}
				trail = append(trail, w.puzzle+": "+step.name+";")
				step.take()
				w.check()
			}
			if w.answered == 0 {
				t.Error("no answer was ever shown")
			}
		})
	}
}

func (w *walker) look() (s sight) {
	seen := w.eval(`JSON.stringify(Object.fromEntries(Object.entries({
		Text: "#text", Mine: "#mine", Cap: "#cap", Wall: "[name=wall]", Diagonal: "[name=diagonal]:checked",
		Field: "#case", Place: "#place", Answer: "#answer", Verdict: "#verdict", Output: "#output",
	}).map(([name, selector]) => [name, ((e) => e?.value ?? e?.textContent ?? "")(document.querySelector(selector))])))`)
	if err := json.Unmarshal([]byte(seen), &s); err != nil {
		w.t.Fatal(err)
	}
	return s
}

// check holds the page to both promises at every moment, until it has come to rest.
func (w *walker) check() {
	h := w.histories[w.puzzle]
	w.until("the page to come to rest", func() bool {
		s := w.look()
		if s.work != h.now || h.place != "" && s.Place != h.place {
			w.t.Fatalf("the page holds %+q at case %s, want %+q at case %s", s.work, s.Place, h.now, h.place)
		}
		h.place = s.Place
		answer, output := w.truth(s)
		if s.Answer != "–" && s.Verdict != "Searching" && s.Answer != answer || s.Output != "" && s.Output != output {
			w.t.Fatalf("the page shows %+q, and the API says %q and %q", s, answer, output)
		}
		if s.Answer == answer {
			w.answered++
		}
		return w.away || s.Verdict != "Waiting" && s.Verdict != "Searching" && (s.Answer == answer || answer == "")
	})
}

// truth returns the API's answer to the case on show and its output, each "" if there is none.
func (w *walker) truth(s sight) (answer, output string) {
	ctx := w.t.Context()
	solved, err := w.api.SolveText(ctx, &pb.SolveTextRequest{Puzzle: w.puzzle, Text: s.Text})
	output = solved.GetOutput()
	switch {
	case w.puzzle == "walls":
		return w.breaks(s.work), output
	case err != nil || w.puzzle == "pinball":
		return strings.TrimSpace(output), output
	}
	lastWord := func(line string) string { return line[strings.LastIndex(line, " ")+1:] }
	alone, err := w.api.SolveText(ctx, &pb.SolveTextRequest{Puzzle: w.puzzle, Text: map[bool]string{true: "1\n"}[w.puzzle != "darts"] + s.Field})
	if err != nil {
		return "", output
	}
	place, _ := strconv.Atoi(s.Place)
	answer = lastWord(strings.Split(output, "\n")[place-1])
	if answer != lastWord(strings.TrimSpace(alone.GetOutput())) {
		w.t.Fatalf("the field is not case %d of the input: %+q", place, s)
	}
	return answer, output
}

// grid returns the rows of a board or a map, and whether it is a contest text.
func (w *walker) grid(of work) (rows []string, isContest bool) {
	ctx := w.t.Context()
	parsed, err := w.api.ParseText(ctx, &pb.ParseTextRequest{Puzzle: w.puzzle, Text: of.Text})
	if err == nil && of.Wall == "" {
		first := parsed.GetCases()[0]
		return append(first.GetWalls().GetRows(), first.GetPinball().GetBoard().GetRows()...), true
	}
	if w.puzzle != "walls" {
		return nil, false
	}
	m, _ := w.api.EditMap(ctx, &pb.EditMapRequest{Text: of.Text, Wall: of.Wall, Explain: true})
	return m.GetRows(), false
}

func (w *walker) breaks(of work) string {
	rows, isContest := w.grid(of)
	req := &pb.ConnectRegionsRequest{Rows: rows, Diagonal: of.Diagonal != ""}
	if isContest && of.Cap == "contest" && !req.GetDiagonal() {
		req.MaxBreaks = new(int32(6))
	}
	switch reply, err := w.api.ConnectRegions(w.t.Context(), req); {
	case err != nil:
		return ""
	case reply.BreakCount == nil:
		return "-1"
	default:
		return fmt.Sprint(reply.GetBreakCount())
	}
}

// edited records an edit, given what it should have done.
func (w *walker) edited(byKey bool, change func(*work)) {
	h := w.histories[w.puzzle]
	before := h.now
	if change(&h.now); h.now != before {
		h.past, h.future = append(h.past, version{before, byKey && h.typing}), nil
		h.typing, h.place = byKey, ""
	}
}

func (w *walker) pasteInput() {
	reply, err := w.api.GenerateInput(w.t.Context(), &pb.GenerateInputRequest{Puzzle: w.puzzle, Seed: w.Uint64()})
	if err != nil {
		w.t.Fatal(err)
	}
	text := reply.GetText()
	switch at := w.IntN(len(text)); w.IntN(6) {
	case 0:
		text = text[:at] + "x" + text[at:]
	case 1:
		text = "Sample Input\n" + text
	case 2:
		text = map[string]string{"darts": text + "1S2S3S\n" + text, "walls": "# #>#\n#####\n$## #\n"}[w.puzzle]
		text = cmp.Or(text, reply.GetText())
	}
	w.paste("#text", text)
	w.edited(false, func(now *work) { now.Text, now.Wall, now.Diagonal = text, "", "" })
}

func (w *walker) typeKeys() {
	field, part := "#text", func(now *work) *string { return &now.Text }
	if w.IntN(3) == 0 {
		field, part = "#mine", func(now *work) *string { return &now.Mine }
	}
	w.do(chromedp.Focus(chromedp.CSS(field)))
	w.eval("document.activeElement.setSelectionRange(1e9, 1e9)")
	for range 1 + w.IntN(2) {
		key := string("  1+"[w.IntN(4)])
		w.do(chromedp.KeyEvent(key))
		w.edited(true, func(now *work) { *part(now) += key })
	}
}

// editInPlace types in the main field, or clicks the board. Either may change only its own
// part of the text.
func (w *walker) editInPlace() {
	before := w.look()
	if before.Place != "" {
		key := string("07+-*"[w.IntN(5)])
		w.press("#case", kb.End, key)
		after := w.look()
		if after.Field != before.Field+key || after.Place != before.Place || len(after.Text) != len(before.Text)+1 {
			w.t.Fatalf("typing %s made %+q of %+q", key, after, before)
		}
		w.edited(true, func(now *work) { now.Text = after.Text })
		return
	}
	rows, isContest := w.grid(before.work)
	if w.away && rows != nil && !isContest {
		return // a map's text changes only once the server is back
	}
	w.click("#board")
	if rows != nil && !isContest {
		w.await("the map's text to be written", `verdict.textContent !== "Waiting"`)
	}
	after := w.look()
	changed, _ := w.grid(after.work)
	was, is, differing := strings.Join(rows, ""), strings.Join(changed, ""), 0
	for i := range min(len(was), len(is)) {
		if was[i] != is[i] {
			differing++
		}
	}
	if after.Text != before.Text && (len(was) != len(is) || differing != 1) || after.Text == before.Text && isContest && !w.away {
		w.t.Fatalf("a click made %q of %q", after.Text, before.Text)
	}
	w.edited(false, func(now *work) { now.Text = after.Text })
}

func (w *walker) changeSetting() {
	h := w.histories[w.puzzle]
	other := func(now, a, b string) string { return map[bool]string{true: b, false: a}[now == a] }
	switch choice := w.IntN(3); {
	case w.puzzle == "pinball":
		w.set("#speed", "30")
	case w.puzzle != "walls":
		w.set("#place", strconv.Itoa(1+w.IntN(12)))
		h.place = ""
	case choice == 0:
		w.edited(false, func(now *work) { now.Cap = other(now.Cap, "none", "contest") })
		w.set("#cap", h.now.Cap)
	case choice == 1:
		w.edited(true, func(now *work) { now.Wall = other(now.Wall, "", "#") })
		w.set("[name=wall]", h.now.Wall)
	default:
		w.edited(false, func(now *work) { now.Diagonal = other(now.Diagonal, "", "on") })
		w.press("[name=diagonal]", " ")
	}
}

func (w *walker) takeBack() {
	h := w.histories[w.puzzle]
	w.press("#text")
	w.undo()
	if len(h.past) == 0 {
		return
	}
	last, shown := len(h.past)-1, w.look().work
	for h.past[last].midway && h.past[last].work != shown {
		last--
	}
	h.future = append(h.future, h.now)
	h.now, h.past, h.typing, h.place = h.past[last].work, h.past[:last], false, ""
}

func (w *walker) doAgain() {
	h := w.histories[w.puzzle]
	w.press("#text")
	w.redo()
	if last := len(h.future) - 1; last >= 0 {
		h.past = append(h.past, version{work: h.now})
		h.now, h.future, h.typing, h.place = h.future[last], h.future[:last], false, ""
	}
}

func (w *walker) reloadPage() {
	w.do(chromedp.Reload())
	w.away = false
	w.proxy.restore()
	w.do(chromedp.WaitReady(chromedp.CSS(".stage")))
}

func (w *walker) navigate() {
	w.puzzle = []string{"pinball", "walls", "darts", "sheep", "pancakes"}[w.IntN(5)]
	w.goTo(w.puzzle)
	if w.histories[w.puzzle] == nil {
		w.histories[w.puzzle] = &history{now: w.look().work}
	}
}

func (w *walker) watchALink() {
	w.eval("location.href = %q", linkAtTick(w.t, w.proxy.url, 1))
	w.expect("#live", map[bool]string{true: "Connecting", false: "Live"}[w.away])
	w.eval("history.back()")
	w.await("the page before the link", fmt.Sprintf(`document.querySelector(".stage.%s") && !document.querySelector("#live")?.textContent`, w.puzzle))
}

func (w *walker) toggleOutage() {
	switch w.away = !w.away; {
	case !w.away:
		w.proxy.restore()
	case w.IntN(2) == 0:
		w.proxy.hang()
	default:
		w.proxy.answer(http.StatusServiceUnavailable, "no replica is up")
	}
}
