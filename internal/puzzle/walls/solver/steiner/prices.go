package steiner

// prices is the restated dual.
type prices struct {
	root    int32
	dropped []bool  // arcs
	weight  []int64 // of each arc's edge
	credit  []int64
	sets    []pricedSet
	ofEnd   []int64 // for each arc, of the rule for its edge at its vertex
	ofFork  []int64 // for each vertex, of the rule that it is no leaf
}

type pricedSet struct {
	members []int32
	price   int64
}

// undirected restates the relaxation's mean prices.
func (r *relaxation) undirected() *prices {
	const (
		arcBytes    = 16
		vertexBytes = 16
		setBytes    = 64
		memberBytes = 32 // here, and while a plan is made
	)
	r.w.claim(arcBytes*len(r.arcs) + vertexBytes*int(r.size()))
	p := &prices{
		root: r.dual.root, dropped: r.dual.dropped,
		weight: make([]int64, len(r.arcs)), ofEnd: make([]int64, len(r.arcs)),
		credit: make([]int64, r.size()), ofFork: make([]int64, r.size()),
	}
	for i, a := range r.arcs {
		p.weight[i] = int64(a.cost) * unit
	}
	weigh := func(a int32, change int64) {
		p.weight[a] += change
		p.weight[r.arcs[a].twin] += change
	}
	inside, inCut := newMarks(r.size()), newMarks(int32(len(r.arcs)))
	for _, row := range r.rows {
		r.w.spend(visitWork)
		switch price := row.wholePrice(); {
		case price == 0:
		case row.rule == cutRule:
			members := r.enclosed(row, &inside, &inCut)
			r.w.claim(setBytes + memberBytes*len(members))
			p.sets = append(p.sets, pricedSet{members, price})
			for _, v := range members {
				p.credit[v] += price
				for i, a := range r.at(v) {
					if inside.has(a.tail) {
						p.weight[i] += price
					}
				}
			}
		case row.rule == edgeRule:
			p.ofEnd[row.subject] += price
			p.credit[r.head(row.subject)] += price
			weigh(row.subject, price)
		case row.rule == leafRule:
			p.ofFork[row.subject] += price
			p.credit[row.subject] -= 2 * price
			for i := range r.at(row.subject) {
				weigh(i, -price)
			}
		}
	}
	return p
}

// enclosed returns the vertices that reach a cut's terminal without crossing the cut,
// and leaves them in inside.
func (r *relaxation) enclosed(cut row, inside, inCut *marks) []int32 {
	inside.clear()
	inCut.clear()
	for _, a := range r.entries[cut.plus:cut.minus] {
		inCut.add(a)
	}
	members := []int32{cut.subject}
	inside.add(cut.subject)
	for next := 0; next < len(members); next++ {
		r.w.spend(editWork * r.degree(members[next]))
		for i, a := range r.at(members[next]) {
			if !inCut.has(i) && !r.dual.dropped[i] && !inside.has(a.tail) {
				inside.add(a.tail)
				members = append(members, a.tail)
			}
		}
	}
	return members
}
