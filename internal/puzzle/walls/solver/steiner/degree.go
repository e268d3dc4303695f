package steiner

// The degree tests look at one vertex and its neighbours. Each edit queues the
// vertices that it touches, so one deletion can unravel a whole dead end.

// settle applies the degree tests and the nearest-vertex test until no touched
// vertex is left.
func (d *draft) settle() {
	for len(d.pending) > 0 {
		batch := d.pending
		d.pending = nil
		for _, v := range batch {
			d.queued[v] = false
			d.w.spend(scanWork)
			if d.degree[v] == 0 || d.degree[v] > hubDegree {
				continue
			}
			d.dropParallels(v)
			if d.terminal[v] {
				d.contractNearest(v)
			} else {
				d.dropThin(v)
			}
		}
	}
}

// dropParallels keeps only a cheapest edge from v to each neighbour. A tree has
// at most one of them, and may as well have that one.
func (d *draft) dropParallels(v int32) {
	d.w.spend(visitWork * int(d.degree[v]))
	d.seen.clear()
	for i, h := range d.at(v) {
		if d.seen.has(h.far) {
			if h.cost >= d.halves[d.note[h.far]].cost {
				d.deleteEdge(i)
				continue
			}
			d.deleteEdge(d.note[h.far])
		}
		d.seen.add(h.far)
		d.note[h.far] = i
	}
}

// dropThin removes v, which is no terminal, if it has under three neighbours. It
// is never a leaf of an optimal tree, so a tree has both its edges or neither.
func (d *draft) dropThin(v int32) {
	var buffer [3]int32
	switch d.degree[v] {
	case 1:
		d.deleteEdge(d.star(v, buffer[:0])[0])
	case 2:
		d.bypass(v, d.star(v, buffer[:0]))
	}
}

// star appends the halves at v.
func (d *draft) star(v int32, halves []int32) []int32 {
	for h := range d.at(v) {
		halves = append(halves, h)
	}
	return halves
}
