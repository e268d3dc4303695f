package kattis

import (
	"strings"
	"testing"
)

func TestTheRulesOfTheDefaultValidator(t *testing.T) {
	const answer = "Case #1: 200\n"
	for _, test := range []struct {
		flags        string
		right, wrong []string
	}{
		{"", []string{answer, "\v case\f#1:\r\n200"}, []string{
			"", "\ufeff" + answer, "Case\u00a0#1: 200", "Caſe #1: 200", "Case #1: 200.0", "Case #1: 200\x00", answer + "0", "Case #1:200",
		}},
		{"case_sensitive unknown", []string{"Case #1:  200"}, []string{"case #1: 200\n"}},
		{"space_change_sensitive", []string{"case #1: 200\n"}, []string{
			"Case #1: 200", "Case #1: 200\r\n", "Case #1: 200 \n", answer + "\n", " " + answer, "Case #1:\t200\n",
		}},
		{"float_tolerance 0", []string{"Case #1: 200.", "Case #1: +0200", "Case #1: .2E3"}, []string{
			"Case #1: 200.1", "Case #1.0: 200", "Case #1: 0xc8p0", "Case #1: 2_00", "Case #1: 200e", "Case #1: nan", "Case #1:",
		}},
		{"float_absolute_tolerance 0.5", []string{"Case #1: 200.5"}, []string{"Case #1: 201"}},
		{"float_relative_tolerance 0.5", []string{"Case #1: 100", "Case #1: 300"}, []string{"Case #1: 301"}},
		{"float_relative_tolerance 1e-9 float_absolute_tolerance 2", []string{"Case #1: 198"}, []string{"Case #1: 197"}},
	} {
		rules, err := Parse(strings.Fields(test.flags))
		if err != nil {
			t.Fatal(err)
		}
		for _, output := range test.right {
			if difference := rules.Difference(output, answer); difference != "" {
				t.Errorf("%q with %q: %s", output, test.flags, difference)
			}
		}
		for _, output := range test.wrong {
			if rules.Difference(output, answer) == "" {
				t.Errorf("%q passes with %q", output, test.flags)
			}
		}
	}
}

func TestAToleranceNeedsItsNumber(t *testing.T) {
	for _, flags := range []string{"float_tolerance", "float_tolerance case_sensitive", "float_absolute_tolerance inf", "float_relative_tolerance -1"} {
		if _, err := Parse(strings.Fields(flags)); err == nil {
			t.Errorf("%q passes", flags)
		}
	}
}
