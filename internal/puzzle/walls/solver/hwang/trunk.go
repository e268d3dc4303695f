package hwang

import "slices"

// A walk carries subtrees: a trunk from the root with some of its legs. At each wall it
// drops the subtrees that fail a test, tries to end the others, and gives them new legs.
//
// Each test takes a piece out of the fixed best answer, and joins the parts again for
// less, or for the same cost with more FSTs. So an FST of that answer
// passes them all, however it is drawn. Two facts serve throughout: every region is
// in one of the parts, and two parts with regions can be joined by a link that is no
// longer than the bottleneck distance between those regions.

// subtree is a partial FST, given by its last leaf and the subtree before that.
type subtree struct {
	before *subtree // nil for the root alone
	rank   int32    // of the last leaf's region
	leaves int32

	along int32   // the steps from the root to the last fork, if that is on the trunk
	side  heading // of the last leg
	gap   int32   // the length of the edge between the last two forks
	leg   int32   // the length of the edge from the last fork to the last leaf

	cost int32 // of all its edges
	// If each leaf is in its own part of a tree, links can join those parts for this much.
	spanning int32
}

const (
	// maxSubtrees is the most subtrees that one walk may make, and maxLeaves the most
	// leaves of an FST. A grid with more has too many FSTs to list.
	maxSubtrees = 1 << 14
	maxLeaves   = 64
	// endLeaves is the most that an end adds to a subtree.
	endLeaves = 2
)

// trunk is the state of a walk.
type trunk struct {
	*plane
	harvest     *harvest
	root        point
	ahead       heading
	subtrees    pool
	live        []*subtree
	bottlenecks [maxLeaves]int32 // scratch: from a new leaf to each leaf of a subtree
}

// pool holds a walk's subtrees, in blocks that never move and that later walks use again.
type pool struct {
	blocks []*[poolBlock]subtree
	size   int
}

const poolBlock = 64

func (p *pool) add(s subtree) *subtree {
	if p.size == poolBlock*len(p.blocks) {
		p.blocks = append(p.blocks, new([poolBlock]subtree))
	}
	kept := &p.blocks[p.size/poolBlock][p.size%poolBlock]
	*kept = s
	p.size++
	return kept
}

// walk finds the FSTs whose trunk leaves root on a heading.
func (t *trunk) walk(root point, ahead heading) {
	t.root, t.ahead, t.subtrees.size = root, ahead, 0
	t.live = append(t.live[:0], t.subtrees.add(subtree{rank: t.at(root).rank, leaves: 1, side: ahead}))
	along := int32(1)
	for ; t.isWall(root.moved(ahead, along)); along++ {
		t.live = slices.DeleteFunc(t.live, func(s *subtree) bool { return !t.reaches(s, along) })
		t.spend(testWork * (1 + len(t.live)))
		if len(t.live) == 0 || t.spent() {
			return
		}
		for _, s := range t.live {
			if s.before != nil {
				t.bend(s, along)
			}
		}
		t.sprout(along, ahead.left())
		t.sprout(along, ahead.right())
	}
	last := root.moved(ahead, along-1)
	if t.at(last).reach[ahead] == 0 {
		return // the walk has left the grid
	}
	rank := t.at(last.moved(ahead, 1)).rank
	for _, s := range t.live {
		if whole, ok := t.extend(s, rank, 0, along-s.along); ok && whole.worthwhile() {
			t.keep(&whole, s, along)
		}
	}
}

// reaches reports whether the trunk of s may go on, without a fork, to a wall.
func (t *trunk) reaches(s *subtree, along int32) bool {
	if s.before == nil {
		return along <= int32(t.at(t.root).reach[t.ahead.back()])
	}
	fork, gap := t.root.moved(t.ahead, s.along), along-s.along
	return t.clearBeside(fork, t.ahead, gap) && t.clearBetween(fork, t.ahead, gap, s.side, s.leg-1) &&
		!t.outrun(s, gap, fork.moved(t.ahead, gap))
}

// outrun reports whether the region nearest to a wall makes s needless, with an edge
// of the given length to that wall. Take both out, and link the leaves. If the region
// is in one of their parts, the path from it to the wall completes the repair. If it
// is in the wall's part, one more link does.
func (t *trunk) outrun(s *subtree, edge int32, wall point) bool {
	near := t.at(wall)
	spare := s.cost + edge - s.spanning
	for leaf := s; leaf != nil && spare >= int32(near.depth); leaf = leaf.before {
		if t.Bottleneck(leaf.rank, near.rank) <= spare {
			return true
		}
	}
	return false
}

// extend returns s with an edge of length gap to a new fork, and one of length leg
// from there to a region. It fails if links can replace an edge on the way from that
// region to another leaf, or all that lies behind one of the forks.
func (t *trunk) extend(s *subtree, rank, gap, leg int32) (next subtree, ok bool) {
	t.spend(testWork * int(s.leaves))
	longest := max(gap, leg)
	for leaf := s; leaf != nil; leaf = leaf.before {
		bottleneck := t.Bottleneck(leaf.rank, rank)
		if bottleneck <= max(longest, leaf.leg) {
			return subtree{}, false
		}
		t.bottlenecks[leaf.leaves-1], longest = bottleneck, max(longest, leaf.gap)
	}
	for i := int32(1); i < s.leaves; i++ {
		t.bottlenecks[i] = min(t.bottlenecks[i], t.bottlenecks[i-1])
	}
	for part, edge := s, gap; part != nil; part, edge = part.before, part.gap {
		if part.cost+edge >= part.spanning+t.bottlenecks[part.leaves-1] {
			return subtree{}, false
		}
	}
	return subtree{
		before: s, rank: rank, leaves: s.leaves + 1, gap: gap, leg: leg,
		cost: s.cost + gap + leg, spanning: s.spanning + t.bottlenecks[s.leaves-1],
	}, true
}

// worthwhile reports whether a whole FST beats the links between its leaves.
func (s *subtree) worthwhile() bool { return s.cost < s.spanning }

// sprout gives a leg on one side of a wall to each subtree whose last leg is not on that side.
func (t *trunk) sprout(along int32, side heading) {
	fork := t.root.moved(t.ahead, along)
	leg, rank := t.leg(fork, side)
	if leg == 0 {
		return
	}
	for _, s := range t.live {
		gap := along - s.along
		if s.side == side || !t.clearBetween(fork, t.ahead.back(), gap-1, side, leg-1) {
			continue
		}
		next, ok := t.extend(s, rank, gap, leg)
		next.along, next.side = along, side
		if ok && !t.outrun(&next, 0, fork) && !slices.ContainsFunc(t.live, next.yieldsTo) {
			t.spend(len(t.live))
			t.live = append(t.live, t.subtrees.add(next))
			if t.subtrees.size > maxSubtrees || next.leaves+endLeaves > maxLeaves {
				t.giveUp()
			}
		}
	}
}

// yieldsTo reports whether an earlier subtree can stand in for s: it has the same
// regions, its last leg on the same side, and costs no more with its trunk as long.
func (s *subtree) yieldsTo(other *subtree) bool {
	if other.side != s.side || other.leaves != s.leaves || other.cost-other.along > s.cost-s.along {
		return false
	}
	for s != other && s.rank == other.rank {
		s, other = s.before, other.before
	}
	return s == other
}

// bend tries the ends that turn at a wall, away from the last leg of s. An edge with
// a corner can be redrawn through any cell of its rectangle, so none of those is open.
func (t *trunk) bend(s *subtree, along int32) {
	fork, corner := t.root.moved(t.ahead, s.along), t.root.moved(t.ahead, along)
	side, gap := s.side.back(), along-s.along
	length := int32(t.at(corner).reach[side])
	if length == 0 {
		return
	}
	tip := corner.moved(side, length)
	rank, longestLeg := t.at(tip).rank, int32(t.at(tip).reach[side])
	if length <= longestLeg && t.openIn(fork, tip) == 1 {
		if whole, ok := t.extend(s, rank, 0, gap+length); ok && whole.worthwhile() {
			t.keep(&whole, s, along, stretch{corner, side, length})
		}
	}
	for out := max(1, length-longestLeg); out < length; out++ {
		last := corner.moved(side, out)
		t.spend(testWork)
		if t.openIn(fork, last) > 0 || t.outrun(s, gap+out, last) {
			return
		}
		leg, legRank := t.leg(last, t.ahead)
		if leg == 0 || !t.clearBetween(last, t.ahead, leg-1, side, length-out-1) {
			continue
		}
		if forked, ok := t.extend(s, legRank, gap+out, leg); ok {
			if whole, ok := t.extend(&forked, rank, 0, length-out); ok && whole.worthwhile() {
				t.keep(&whole, s, along, stretch{corner, side, length}, stretch{last, t.ahead, leg})
			}
		}
	}
}

// keep hands a whole FST to the harvest. It is drawn as a trunk of the given
// length, the legs of s, and the stretches of its end.
func (t *trunk) keep(whole, s *subtree, length int32, end ...stretch) {
	var rankBuffer [maxLeaves]int32
	var buffer [maxLeaves + 1]stretch
	ranks := rankBuffer[:0]
	for leaf := whole; leaf != nil; leaf = leaf.before {
		ranks = append(ranks, leaf.rank)
	}
	drawing := append(append(buffer[:0], stretch{t.root, t.ahead, length}), end...)
	for ; s.before != nil; s = s.before {
		drawing = append(drawing, stretch{t.root.moved(t.ahead, s.along), s.side, s.leg})
	}
	t.harvest.add(ranks, whole.cost, drawing)
}
