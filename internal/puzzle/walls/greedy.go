package walls

import "slices"

// These rules of thumb are nearly always right, so the tests need grids on which they fail.

// nearestFirst reports whether so many breaks can be enough, for a program that again and
// again digs a shortest way between two regions that are nearest of all. Where home is not
// 0, one of the two is always its region.
func nearestFirst(g smallGrid, home uint64, breaks int) bool {
	regions := g.regions()
	if len(regions) == 1 {
		return true
	}
	if home != 0 {
		regions = []uint64{g.reach(home)}
	}
	nearest := noWay
	for _, region := range regions {
		nearest = min(nearest, g.gap(region, g.open&^region))
	}
	var dig func(g smallGrid, from, to uint64, gap int) bool
	dig = func(g smallGrid, from, to uint64, gap int) bool {
		if gap == 0 {
			return nearestFirst(g, home, breaks-nearest)
		}
		return anyCell(g.around(from)&g.walls, func(wall uint64) bool { return g.gap(wall, to) == gap-1 && dig(g.broken(wall), wall, to, gap-1) })
	}
	return nearest <= breaks && slices.ContainsFunc(regions, func(region uint64) bool { return dig(g, region, g.open&^region, nearest) })
}

// busiestFirst is the same for a program that breaks a wall which touches the most regions.
func busiestFirst(g smallGrid, breaks int) bool {
	if regions := len(g.regions()); regions == 1 || !g.joinable(breaks) {
		return regions == 1
	}
	left := noWay
	anyCell(g.walls, func(wall uint64) bool { left = min(left, len(g.broken(wall).regions())); return false })
	return anyCell(g.walls, func(wall uint64) bool {
		return len(g.broken(wall).regions()) == left && busiestFirst(g.broken(wall), breaks-1)
	})
}

func anyCell(cells uint64, test func(cell uint64) bool) bool {
	for ; cells != 0; cells &= cells - 1 {
		if test(cells & -cells) {
			return true
		}
	}
	return false
}
