package steiner

// The degree tests look at one vertex and its neighbours. Each edit queues the
// vertices that it touches, so one deletion can unravel a whole dead end.

// applyDegreeTests applies the degree tests and the nearest-vertex test until no touched
// vertex is left.
func (r *reducer) applyDegreeTests() {
	for len(r.pending) > 0 {
		batch := r.pending
		r.pending = nil
		for _, v := range batch {
			r.queued[v] = false
			r.w.spend(scanWork)
			if r.degree[v] == 0 || r.degree[v] > hubDegree {
				continue
			}
			r.dropParallels(v)
			if r.terminal[v] {
				r.contractNearest(v)
			} else {
				r.dropLowDegree(v)
			}
		}
	}
}

// dropParallels keeps only a cheapest edge from v to each neighbour. A tree has
// at most one of them, and may as well have that one.
func (r *reducer) dropParallels(v int32) {
	r.w.spend(visitWork * int(r.degree[v]))
	r.seen.clear()
	for i, h := range r.at(v) {
		if r.seen.has(h.to) {
			if h.cost >= r.halves[r.note[h.to]].cost {
				r.deleteEdge(i)
				continue
			}
			r.deleteEdge(r.note[h.to])
		}
		r.seen.add(h.to)
		r.note[h.to] = i
	}
}

// dropLowDegree removes v, which is no terminal, if it has under three neighbours. It
// is never a leaf of an optimal tree, so a tree has both its edges or neither.
func (r *reducer) dropLowDegree(v int32) {
	var buffer [3]int32
	switch r.degree[v] {
	case 1:
		r.deleteEdge(r.star(v, buffer[:0])[0])
	case 2:
		r.bypass(v, r.star(v, buffer[:0]))
	}
}

// star appends the half-edges at v.
func (r *reducer) star(v int32, halves []int32) []int32 {
	for h := range r.at(v) {
		halves = append(halves, h)
	}
	return halves
}
