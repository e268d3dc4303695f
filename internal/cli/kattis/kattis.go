// Package kattis compares an output with an answer by the rules that the problem package
// format gives its default output validator. They are rules for bytes, so a byte order
// mark is part of a word, and so is a blank from outside ASCII.
package kattis

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
)

const blanks = " \f\n\r\t\v"

// Rules are the validator's flags.
type Rules struct {
	CaseSensitive, SpaceChangeSensitive bool
	// Tolerant has words compared as numbers, wherever the answer's is one. They must then
	// be within either tolerance.
	Tolerant           bool
	absolute, relative float64
}

// Parse reads the flags, and passes over words that are none of them.
func Parse(flags []string) (r Rules, err error) {
	for i, flag := range flags {
		switch flag {
		case "case_sensitive":
			r.CaseSensitive = true
		case "space_change_sensitive":
			r.SpaceChangeSensitive = true
		case "float_tolerance", "float_absolute_tolerance", "float_relative_tolerance":
			tolerance, ok := 0.0, false
			if i+1 < len(flags) {
				tolerance, ok = number(flags[i+1])
			}
			if !ok || tolerance < 0 {
				return r, fmt.Errorf("%s needs a number after it, such as 1e-6", flag)
			}
			r.Tolerant = true
			if flag != "float_relative_tolerance" {
				r.absolute = tolerance
			}
			if flag != "float_absolute_tolerance" {
				r.relative = tolerance
			}
		}
	}
	return r, nil
}

// Difference describes the first place where an output is wrong. It is empty if there is none.
func (r Rules) Difference(output, answer string) string {
	for line := 1; output != "" || answer != ""; {
		var gap, word, rightGap, rightWord string
		gap, word, output = cut(output)
		rightGap, rightWord, answer = cut(answer)
		if r.SpaceChangeSensitive && gap != rightGap {
			return fmt.Sprintf("line %d: wrong spacing: found %q, expected %q", line, gap[:min(len(gap), 20)], rightGap)
		}
		line += strings.Count(gap, "\n")
		if !r.same(word, rightWord) {
			return fmt.Sprintf("line %d: found %s, expected %s", line, describe(word), describe(rightWord))
		}
	}
	return ""
}

// cut returns the blanks that a text opens with, the word after them, and the rest.
func cut(text string) (gap, word, rest string) {
	from := strings.TrimLeft(text, blanks)
	end := strings.IndexAny(from, blanks)
	if end < 0 {
		end = len(from)
	}
	return text[:len(text)-len(from)], from[:end], from[end:]
}

// same compares a word with one in ASCII. Equal lengths keep out the letters of other
// scripts that fold to ASCII ones.
func (r Rules) same(word, right string) bool {
	if want, ok := number(right); ok && r.Tolerant {
		got, ok := number(word)
		return ok && math.Abs(got-want) <= max(r.absolute, r.relative*math.Abs(want))
	}
	return word == right || !r.CaseSensitive && len(word) == len(right) && strings.EqualFold(word, right)
}

// number reads a finite number in decimal. Of words in these characters, ParseFloat takes
// just those that the format does.
func number(word string) (float64, bool) {
	if strings.Trim(word, "0123456789+-.eE") != "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(word, 64)
	return value, err == nil
}

func describe(word string) string {
	if word == "" {
		return "the end of the output"
	}
	return input.Quote(word)
}
