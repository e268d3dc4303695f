package steinertest

import (
	"math/rand/v2"
	"testing"
)

func TestNaiveSolversAgree(t *testing.T) {
	for seed := range uint64(300) {
		in := Tangle(rand.New(rand.NewPCG(seed, 2)))
		if a, b := in.trySubsets(), in.dreyfusWagner(); a != b {
			t.Fatalf("subsets give %d and Dreyfus-Wagner %d\n%v", a, b, in)
		}
	}
}
