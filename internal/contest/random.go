package contest

import "math/bits"

// Random is SplitMix64. People keep seeds, so the sequence and the order of
// every draw from it are a stored format. math/rand promises neither, and
// floating point, which platforms round differently, is kept out of all draws.
type Random struct{ state uint64 }

// NewRandom returns the sequence of a seed.
func NewRandom(seed uint64) *Random { return &Random{seed} }

// Certain is a probability of 1, as Chance takes it.
const Certain = 1 << 20

func (r *Random) next() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := r.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Intn returns a number from 0 to n-1.
func (r *Random) Intn(n int) int {
	high, _ := bits.Mul64(r.next(), uint64(n))
	return int(high)
}

// Between returns a number from low to high, both included.
func (r *Random) Between(low, high int) int { return low + r.Intn(high-low+1) }

// Chance reports true with the given probability, out of Certain.
func (r *Random) Chance(probability int) bool { return r.Intn(Certain) < probability }

// Fill sets each cell to yes with the given probability, and otherwise to no.
func (r *Random) Fill(cells []byte, probability int, yes, no byte) {
	for i := range cells {
		cells[i] = no
		if r.Chance(probability) {
			cells[i] = yes
		}
	}
}

// Pick returns one of the choices.
func Pick[T any](r *Random, choices ...T) T { return choices[r.Intn(len(choices))] }

// Shuffle puts the items in a random order.
func Shuffle[T any](r *Random, items []T) {
	for i := range items {
		j := r.Intn(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}

// Percent returns a percentage as a probability, out of Certain.
func Percent(p int) int { return Certain * p / 100 }
