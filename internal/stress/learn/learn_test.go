package learn

import (
	"math/rand/v2"
	"testing"

	"github.com/puzzled/puzzled/internal/feature"
)

var features = feature.List{
	{Says: "it has %s cells"}, {Says: "it is red", Denies: "it is not red"}, {Says: "it is round", Denies: "it is not round"}, {Says: "it weighs %s"},
}

// inquire runs the whole loop against a program that fails where it is told to.
func inquire(fails func(r *rand.Rand, values []int) bool) string {
	r, theory := rand.New(rand.NewPCG(1, 1)), Theory{Features: features}
	draw := func() []int { return []int{r.IntN(40), r.IntN(2), r.IntN(2), r.IntN(1000)} }
	for failed := false; !failed; {
		values := draw()
		failed = fails(r, values)
		theory.Observe(Sample{values, failed})
	}
	for range 20 {
		untried := make([][]int, 200)
		for i := range untried {
			untried[i] = draw()
		}
		for _, i := range theory.Revise().Choose(r, theory.Samples, untried, 15) {
			theory.Observe(Sample{untried[i], fails(r, untried[i])})
		}
	}
	theory.Revise()
	claim, ok := theory.Best(Counts{Inside: 10, Outside: 15})
	if !ok {
		return "nothing"
	}
	text, _ := claim.Words(features)
	return text
}

func TestTheTrueConditionSurvives(t *testing.T) {
	for want, fails := range map[string]func(*rand.Rand, []int) bool{
		"it has more than 18 cells":                   func(_ *rand.Rand, v []int) bool { return v[0] > 18 },
		"it has exactly 1 cell":                       func(_ *rand.Rand, v []int) bool { return v[0] == 1 },
		"it has at most 9 cells\n  and it is not red": func(_ *rand.Rand, v []int) bool { return v[0] <= 9 && v[1] == 0 },
		"it is red\nor it is round":                   func(_ *rand.Rand, v []int) bool { return v[1]+v[2] > 0 },
		"it has no cells":                             func(_ *rand.Rand, v []int) bool { return v[0] == 0 },
		"it is round":                                 func(r *rand.Rand, v []int) bool { return v[2] == 1 && r.IntN(10) > 0 },
		"always":                                      func(*rand.Rand, []int) bool { return true },
	} {
		if got := inquire(fails); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAConditionMustAccountForMostPasses(t *testing.T) {
	// It holds of all but a few inputs, so it mostly fails just as they all do.
	if got := inquire(func(r *rand.Rand, v []int) bool { return v[0] > 0 && r.IntN(7) > 0 }); got != "nothing" {
		t.Errorf("got %q", got)
	}
}

func TestOneFailureIsToldFromOnePass(t *testing.T) {
	samples := []Sample{{[]int{1, 1, 0, 0}, true}, {[]int{1, 0, 0, 0}, false}}
	for cells := 2; cells < 40; cells++ {
		samples = append(samples, Sample{[]int{cells, cells % 2, 0, 0}, false})
	}
	if got, _ := Learn(features, samples).Words(features); got != "it has exactly 1 cell\n  and it is red" {
		t.Errorf("got %q", got)
	}
}

func TestAWholeExplanationDoesNotStandInForALimit(t *testing.T) {
	var samples []Sample
	var described feature.List
	for cells := range 40 {
		described = nil
		described.Number("it has %s cells", cells)
		described.Is("it", "red", cells%2 == 1)
		described.HangsOn("it were wet", cells < 20)
		samples = append(samples, Sample{[]int{cells, cells % 2, described[2].Value}, cells%2 == 1 && cells < 20})
	}
	if got, _ := Learn(described, samples).Words(described); got != "it has at most 20 cells\n  and it is red" {
		t.Errorf("got %q", got)
	}
}

func TestOneIsSingular(t *testing.T) {
	got, _ := test{sure: span{1, 1}}.words(feature.Feature{Says: "it has %s open cells in its rows"})
	if want := "it has exactly 1 open cell in its rows"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNothingIsSaidOfWhatTheFeaturesDoNotExplain(t *testing.T) {
	for name, fails := range map[string]func(*rand.Rand, []int) bool{
		"seldom":    func(r *rand.Rand, _ []int) bool { return r.IntN(20) == 0 },
		"often":     func(r *rand.Rand, _ []int) bool { return r.IntN(6) > 0 },
		"by sevens": func(_ *rand.Rand, v []int) bool { return v[3]%7 == 0 },
	} {
		if got := inquire(fails); got != "nothing" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
