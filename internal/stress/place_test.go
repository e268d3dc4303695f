package stress

import "testing"

func TestALineIsNamedOnlyIfItStandsOut(t *testing.T) {
	mends := []Mend{{Line: 4}, {Line: 2}, {Line: 9}}
	for _, test := range []struct {
		place Place
		want  int
	}{
		{Place{Frame: 7}, 7},
		{Place{Frame: 7, Mends: mends[:2]}, 4},
		{Place{Frame: 7, Mends: mends}, 7},
		{Place{Mends: mends}, 0},
	} {
		if got := test.place.Line(); got != test.want {
			t.Errorf("%+v names line %d, want %d", test.place, got, test.want)
		}
	}
}
