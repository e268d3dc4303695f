package dp

// maxBag is the most vertices in one table. A partition has room for 12.
const maxBag = 11

// partition says which vertices of a table are connected. Four bits for each give the
// first vertex of its class. Above those, a bit for each first vertex says that its
// class has a terminal behind it, and so must not be left cut off.
type partition uint64

const owingShift = 48

func (p partition) leader(i int) int { return int(p >> (4 * i) & 15) }
func (p partition) owing() uint16    { return uint16(p >> owingShift) }

// classes is a partition unpacked.
type classes struct {
	leader [maxBag]uint8
	owing  uint16
}

// unite merges the classes of two vertices, which are apart.
func (c *classes) unite(i, j uint8) {
	low, high := min(c.leader[i], c.leader[j]), max(c.leader[i], c.leader[j])
	for k := int(high); k < maxBag; k++ {
		if c.leader[k] == high {
			c.leader[k] = low
		}
	}
	c.owing = c.owing&^(1<<high) | c.owing>>high&1<<low
}

// with returns c with the connections and the debts of a partition, whose vertex i is
// vertex place[i] of c. It fails if the two together have a cycle.
func (c classes) with(p partition, place []uint8) (both classes, acyclic bool) {
	for i, at := range place {
		if leader := p.leader(i); leader != i {
			if c.leader[at] == c.leader[place[leader]] {
				return c, false
			}
			c.unite(at, place[leader])
		}
		c.owing |= p.owing() >> i & 1 << c.leader[at]
	}
	return c, true
}

func (c *classes) pack() partition {
	p := partition(c.owing) << owingShift
	for i, leader := range c.leader {
		p |= partition(leader) << (4 * i)
	}
	return p
}

func (p partition) unpack() classes {
	c := classes{owing: p.owing()}
	for i := range c.leader {
		c.leader[i] = uint8(p.leader(i))
	}
	return c
}

// allApart is the partition in which each vertex is a class of its own.
const allApart partition = 0xba9876543210 & (1<<(4*maxBag) - 1)
