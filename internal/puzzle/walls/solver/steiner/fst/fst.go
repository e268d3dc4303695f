// Package fst finds the few edges of any graph that an optimal tree may need.
//
// Cut a tree at its terminals and it falls into full Steiner trees (FSTs), which have
// terminals as leaves only. This package lists those of three or more terminals that an
// optimal tree may need. Together with the terminals' minimum spanning tree, whose links
// serve for the FSTs of two, they hold an optimal tree, and they have few of the edges.
//
// The method is Dreyfus and Wagner's dynamic programme, pruned. A label is the least cost
// of a part of an FST that joins a subset of the terminals to one more vertex. Subsets
// are taken smallest first. Their labels start where those of two smaller subsets meet,
// and spread by Dijkstra's algorithm. A label that reaches a terminal closes an FST.
//
// Why no needed FST is missed: prune.go fixes one optimal tree, and rejects no part of it.
// Hang one of its FSTs from any of its terminals. Each part of that is made of parts with
// fewer terminals or a lower cost, which have their labels by then. So the FST is closed
// at every one of its terminals, and one that is not closed at them all is not needed.
//
// A label never passes a terminal, so it stays in one cluster: a connected set of the
// other vertices. A cluster in which no labels are waiting to be merged has all its FSTs
// listed. A run that is out of work or memory still clears those clusters.
//
// The cost is in proportion to the labels. A map has a few for each vertex where its
// terminals are large, and some dozens where they are scattered points, however far apart.
// A regular pattern has too many to list.
//
// For other ways to prune this programme, see Hougardy, Silvanus and Vygen, "Dijkstra meets
// Steiner" (2017), and Iwata and Shigemura, "Separator-based pruned dynamic programming for
// Steiner tree" (2019).
package fst

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// generator is one run of the dynamic programme.
type generator struct {
	*graph.Graph
	w       *work.Worker
	nearest *graph.Voronoi
	subsets subsets
	labels  labels
	waiting [][]*subset // by size: those that have merges, and no labels yet

	// The subset that is being labelled, and what is known of it so far.
	current *subset
	best    []int32         // by slot: a label's cost, or the cost from which one is rejected
	live    []uint16        // by page: the slots that have a label
	opened  container.Marks // the pages for which those two are set
	pages   []int32         // the same, as a list
	queue   container.Buckets[int32]
	met     container.Marks // the ranks of the terminals for which toward is set
	toward  []extension     // by rank
	closed  []int32         // the ranks at which it has closed an FST
}

// observer is called when the FSTs of up to size terminals are listed, and more may follow.
// It may call found for their arcs, with those of the spanning tree.
type observer func(size int, found func() []bool)

// UselessArcs returns arcs of g, with their twins, without which it still has an optimal
// tree. It reports whether the given work and the memory were enough to list the FSTs of
// every cluster. It tells observe of its progress, unless that is nil.
func UselessArcs(w *work.Worker, g *graph.Graph, limit int64, observe observer) (useless []bool, finished bool) {
	defer w.Release(w.Held)
	f := &generator{Graph: g, w: w}
	finished = w.Attempt(limit, func() { f.run(observe) })
	if !finished && (f.current == nil || len(f.current.members) == 1) {
		return make([]bool, len(g.Arcs)), false
	}
	keep := f.nearest.OnTree
	f.drawNeeded(keep)
	if !finished {
		f.keepUnfinished(keep)
	}
	w.Spend(len(keep))
	for a := range keep {
		keep[a] = !keep[a]
	}
	return keep, finished
}

func (f *generator) run(observe observer) {
	const vertexBytes, terminalBytes = 12, 28 // best and a queue or a forest; the lists by rank
	count := len(f.Terminals)
	if f.nearest = graph.NewVoronoi(f.w, f.Graph); len(f.nearest.Links) < count-1 {
		return // there is no tree
	}
	f.w.Claim(vertexBytes*int(f.Size()) + terminalBytes*count)
	f.subsets = newSubsets(f.w, f.nearest)
	f.labels = newLabels(f.w, f.Graph, f.subsets.Rank)
	pages := int32(len(f.labels.tiles))
	f.best, f.live, f.opened = make([]int32, pages*pageSize), make([]uint16, pages), container.NewMarks(pages)
	f.met, f.toward = container.NewMarks(int32(count)), make([]extension, count)
	for rank := range int32(count) {
		f.label(f.subsets.At(rank))
	}
	for size := 2; size < len(f.waiting); size++ {
		if observe != nil {
			observe(size, f.found)
		}
		// Subsets with ranks close together have their labels close together too.
		f.w.Spend(work.Sort * len(f.waiting[size]))
		slices.SortFunc(f.waiting[size], func(x, y *subset) int { return cmp.Compare(x.members[0], y.members[0]) })
		for _, s := range f.waiting[size] {
			f.label(s)
		}
	}
}

// label finds all the labels of a subset, the FSTs that they close, and the merges that
// they take part in.
func (f *generator) label(s *subset) {
	f.current, f.pages, f.closed = s, f.pages[:0], f.closed[:0]
	f.opened.Clear()
	f.met.Clear()
	if len(s.members) == 1 {
		f.grow(s.terminal, 0)
	}
	for _, m := range s.merges {
		f.merge(m)
	}
	f.spread()
	slices.Sort(f.pages)
	f.pages = slices.DeleteFunc(f.pages, func(page int32) bool { return f.live[page] == 0 })
	f.labels.reserve(s, len(f.pages))
	for _, page := range f.pages {
		t := tile{subset: s.id, live: f.live[page]}
		for i := range members(t.live) {
			t.cost[i] = uint16(f.best[page*pageSize+i])
		}
		f.findMerges(&t, f.labels.tiles[page])
		f.labels.add(s, page, t)
	}
	// Only now can an FST that the subset has closed be retraced.
	for _, rank := range f.closed {
		f.subsets.union(s, f.subsets.At(rank)).record(f.toward[rank].fst)
	}
	s.labelled = true
}

// merge starts labels wherever those of two parts of the current subset meet.
func (f *generator) merge(m merge) {
	s, x, y := f.current, f.subsets.At(m.x), f.subsets.At(m.y)
	apart := f.subsets.apart(x, y)
	s.splitsAt(x.rejoin + y.rejoin + apart)
	f.w.Spend(work.Edit + work.Scan*(len(s.members)+len(x.tiles)+len(y.tiles)))
	for at, other := range common(x.tiles, y.tiles) {
		a, b := f.labels.tile(at), f.labels.tile(other)
		f.w.Spend(work.Visit * (1 + bits.OnesCount16(a.live&b.live)))
		for i := range members(a.live & b.live) {
			if u, v := int32(a.cost[i]), int32(b.cost[i]); x.fits(u, apart) && y.fits(v, apart) {
				s.rejoin = min(s.rejoin, u+v)
				f.offer(at.page*pageSize+i, u+v)
			}
		}
	}
}

// offer gives a slot a label, if that is its cheapest and passes the tests.
func (f *generator) offer(slot, cost int32) (taken bool) {
	page := slot / pageSize
	if f.opened.Has(page) && cost >= f.best[slot] || f.outrun(f.labels.vertex[slot], cost) {
		return false
	}
	if !f.opened.Has(page) {
		f.opened.Add(page)
		f.pages, f.live[page] = append(f.pages, page), 0
		f.dominate(f.best[page*pageSize:][:pageSize], f.labels.tiles[page])
	}
	if cost >= f.best[slot] {
		return false
	}
	f.best[slot] = cost
	f.live[page] |= 1 << (slot % pageSize)
	return true
}

// spread runs Dijkstra's algorithm from the labels that the current subset has.
func (f *generator) spread() {
	f.queue.Restart(f.current.rejoin)
	for _, page := range f.pages {
		for i := range members(f.live[page]) {
			f.queue.Add(f.best[page*pageSize+i], page*pageSize+i)
		}
	}
	for cost, slot := range f.queue.Drain() {
		switch v := f.labels.vertex[slot]; {
		case cost > f.best[slot]:
		case f.outrun(v, cost): // an FST that has closed since may have made it so
			f.live[slot/pageSize] &^= 1 << (slot % pageSize)
		case cost > math.MaxUint16:
			f.w.GiveUp()
		default:
			f.grow(v, cost)
		}
	}
}

// grow extends a label along each edge of its vertex.
func (f *generator) grow(v, cost int32) {
	f.w.Spend(work.Edit + work.Scan*f.Degree(v))
	for i, a := range f.At(v) {
		switch slot, next := f.labels.slot[a.Tail], cost+a.Cost; {
		case slot < 0:
			f.close(^slot, closing{f.current, i, next})
		case f.opened.Has(slot/pageSize) && next >= f.best[slot]:
		case f.offer(slot, next) && cost > 0:
			f.queue.Add(next, slot)
		}
	}
}

// close notes an FST on the current subset and one more terminal, unless something
// else is known to join them for less.
func (f *generator) close(rank int32, c closing) {
	s := f.current
	if len(s.members) == 1 {
		return
	}
	e := f.extend(rank)
	if !s.fits(c.cost, e.apart) || c.cost > e.rejoin || e.apart == 0 {
		return
	}
	if e.fst.rest == nil {
		f.closed = append(f.closed, rank)
	}
	e.fst, e.rejoin = c, c.cost
}

// findMerges notes, once for each, the subsets with a label on one page that can merge
// with one of the current subset.
func (f *generator) findMerges(own *tile, others []tile) {
	s := f.current
	f.w.Spend(work.Scan * len(others))
	for i := range others {
		other := &others[i]
		both := own.live & other.live
		if both == 0 {
			continue
		}
		p := f.subsets.At(other.subset)
		if p.pairedWith != s {
			f.w.Spend(work.Visit + len(s.members) + len(p.members))
			p.pairedWith, p.apart = s, f.subsets.apart(s, p)
		}
		if p.apart == 0 {
			continue
		}
		f.w.Spend(bits.OnesCount16(both))
		for j := range members(both) {
			if s.fits(int32(own.cost[j]), p.apart) && p.fits(int32(other.cost[j]), p.apart) {
				f.await(f.subsets.union(s, p), merge{s.id, p.id})
				p.apart = 0
				break
			}
		}
	}
}

// await leaves a merge for the turn of its subset.
func (f *generator) await(s *subset, m merge) {
	const mergeBytes = 16 // with the slack of a slice that grows
	f.w.Claim(mergeBytes)
	for len(f.waiting) <= len(s.members) {
		f.waiting = append(f.waiting, nil)
	}
	if len(s.merges) == 0 {
		f.waiting[len(s.members)] = append(f.waiting[len(s.members)], s)
	}
	s.merges = append(s.merges, m)
}

// keepUnfinished marks the arcs of the clusters that may have FSTs not yet listed, once
// each lone terminal has its labels.
func (f *generator) keepUnfinished(keep []bool) {
	clusters := container.NewUnionFind(f.Size())
	for i, a := range f.Arcs {
		f.w.Spend(work.Scan)
		if int32(i) < a.Twin && !f.Terminal[a.Tail] && !f.Terminal[f.Head(int32(i))] {
			clusters.Unite(a.Tail, f.Head(int32(i)))
		}
	}
	open, seen := container.NewSet(int(f.Size())), container.NewSet(int(f.subsets.Len))
	for id := range f.subsets.Len {
		s := f.subsets.At(id)
		f.w.Spend(work.Visit + len(s.merges))
		for _, m := range s.merges {
			if s.labelled || seen.Has(m.x) {
				continue
			}
			seen.Add(m.x)
			for v := range f.labels.vertices(f.subsets.At(m.x)) {
				f.w.Spend(work.Visit)
				open.Add(clusters.Find(v))
			}
		}
	}
	for v := range f.Size() {
		f.w.Spend(work.Visit)
		if open.Has(clusters.Find(v)) {
			for i, a := range f.At(v) {
				keep[i], keep[a.Twin] = true, true
			}
		}
	}
}

func (f *generator) found() []bool {
	arcs := slices.Clone(f.nearest.OnTree)
	f.drawNeeded(arcs)
	return arcs
}

// drawNeeded marks the arcs of the needed FSTs.
func (f *generator) drawNeeded(keep []bool) {
	for id := range f.subsets.Len {
		f.w.Spend(work.Visit)
		if s := f.subsets.At(id); s.needed() {
			keep[s.fst.arc], keep[f.Arcs[s.fst.arc].Twin] = true, true
			f.retrace(s.fst.rest, f.Head(s.fst.arc), keep)
		}
	}
}

// retrace marks the arcs of a label, by finding again the labels that it was made of.
func (f *generator) retrace(s *subset, v int32, keep []bool) {
	for step := f.stepBack(s, v); step != graph.None; step = f.stepBack(s, v) {
		keep[step], keep[f.Arcs[step].Twin] = true, true
		if v = f.Arcs[step].Tail; f.Terminal[v] {
			return
		}
	}
	for _, m := range s.merges {
		f.w.Spend(3 * work.Map)
		if x, y := f.subsets.At(m.x), f.subsets.At(m.y); f.labels.cost(x, v)+f.labels.cost(y, v) == f.labels.cost(s, v) {
			f.retrace(x, v, keep)
			f.retrace(y, v, keep)
			return
		}
	}
	work.Contradict("a label of vertex %d comes from no other", v)
}

// stepBack returns an arc along which a label may have grown to its vertex, or none.
func (f *generator) stepBack(s *subset, v int32) int32 {
	cost := f.labels.cost(s, v)
	for i, a := range f.At(v) {
		f.w.Spend(work.Map)
		if f.labels.cost(s, a.Tail)+a.Cost == cost {
			return i
		}
	}
	return graph.None
}
