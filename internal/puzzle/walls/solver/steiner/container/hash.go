package container

// Golden is 2^64 over the golden ratio. Multiplying by it scatters the high bits.
const Golden = 0x9e3779b97f4a7c15

// Hash scatters the bits of x, so that sums of hashes tell sets apart.
func Hash(x int32) uint64 {
	h := (uint64(x) + 1) * Golden
	h = (h ^ h>>31) * 0xbf58476d1ce4e5b9
	return h ^ h>>29
}
