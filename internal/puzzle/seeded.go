package puzzle

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
)

// A public set took a long search, and owes its strength to rare cases that no quick draw
// would find. So a seeded set is made from it: each case is changed as far as it can be
// while it keeps the traits that make it hard. Judges keep these sets, so they are a stored
// format, and no variation may depend on a list that grows, such as the known mistakes.

// Variation returns a case within the contest's limits that catches what the given one
// does. That may be the same case, if it is the only one of its kind.
type Variation func(*pb.Case) *pb.Case

// variationTries bounds the draws for a test that is neither public nor in the set already.
const variationTries = 8

// SeededTests returns the samples, and then a variation of each secret test. They come in
// a new order and under plain names, since a name such as "at-the-cap" tells the answer.
func (p *Puzzle) SeededTests(seed uint64) []Test {
	// Enough draws give away the state of a Random. The hash keeps that from giving away
	// the seed, and with it the other puzzles' sets.
	sum := sha256.Sum256(binary.BigEndian.AppendUint64([]byte(p.Name), seed))
	r := contest.NewRandom(binary.BigEndian.Uint64(sum[:]))
	vary, tests := p.Posing.Vary(r), p.Posing.Tests()
	taken := map[string]bool{}
	for _, test := range tests {
		taken[test.Input] = true
	}
	secret := tests[len(p.Posing.Statement.Samples):]
	for i, public := range secret {
		secret[i].Purpose = "Catches slips of the same kind as the public test " + public.Name + ", of which it is a variation."
		for range variationTries {
			if input := p.varied(r, vary, public.Input); !taken[input] {
				secret[i].Input, taken[input] = input, true
				break
			}
		}
	}
	contest.Shuffle(r, secret)
	slices.SortStableFunc(secret, func(a, b Test) int { return cmp.Compare(len(a.Input), len(b.Input)) })
	for i := range secret {
		secret[i].Name = fmt.Sprintf("%03d-secret", i+1)
	}
	return tests
}

// varied returns an input with its cases varied and shuffled. Cases that were equal stay so.
func (p *Puzzle) varied(r *contest.Random, vary Variation, input string) string {
	doc, _ := p.Read(input, contest.Options{}) // a test validates every public input
	made := map[string]*pb.Case{}
	for i, c := range doc.Cases {
		text := p.WriteCase(c)
		if made[text] == nil {
			made[text] = vary(c)
		}
		doc.Cases[i] = made[text]
	}
	contest.Shuffle(r, doc.Cases)
	return p.Input(doc.Cases...)
}
