package steiner

import (
	"cmp"
	"math"
	"slices"
)

// A frontier search takes the vertices in some order. Its frontier is the vertices that it has
// taken and that have a neighbour to come, and its cost grows exponentially with the
// frontier. The narrowest order is hard to find (its width is the graph's pathwidth),
// so this file tries a few that cross the graph as a wave does: outward from a far
// corner, or from one far corner toward another. Each costs one sort.

const (
	// maxFrontier is the widest frontier: a word has a bit for each vertex of it.
	maxFrontier = 64
	// landmarks is how many far corners the orders start from.
	landmarks = 4
	// frontierGrowth is about how much each vertex of the frontier multiplies a search's cost.
	frontierGrowth = 1.5
)

// order lists all vertices of a graph, and ends in a terminal.
type order struct {
	vertices []int32
	width    int     // of the widest frontier, with the vertex that is being taken
	burden   float64 // an estimate of a frontier search's cost
}

// frontierOrder returns the lightest order that it finds whose frontiers fit a word.
func frontierOrder(w *worker, g *graph) (best order, found bool) {
	const lists = landmarks + 8 // the distances, two orders, and what it takes to make one
	w.claim(lists * indexBytes * int(g.size()))
	try := func(key func(v int32) int32, tie []int32) {
		w.spend(sortWork * int(g.size()))
		vertices := []int32(NewUnionFind(g.size()))
		slices.SortFunc(vertices, func(u, v int32) int { return cmp.Or(cmp.Compare(key(u), key(v)), cmp.Compare(tie[u], tie[v])) })
		if o := tighten(w, g, vertices); o.width <= maxFrontier && (!found || o.burden < best.burden) {
			best, found = o, true
		}
	}
	corners := farCorners(w, g)
	for i, from := range corners {
		tie := corners[(i+1)%len(corners)]
		try(func(v int32) int32 { return from[v] }, tie)
		for j, to := range corners {
			if i != j {
				try(func(v int32) int32 { return from[v] - to[v] }, from)
			}
		}
	}
	return best, found
}

// farCorners returns the distances from each of a few vertices that lie far apart.
func farCorners(w *worker, g *graph) (corners [][]int32) {
	nearest := distancesFrom(w, g, g.anyTerminal(w))
	for range landmarks {
		from := distancesFrom(w, g, int32(slices.Index(nearest, slices.Max(nearest))))
		for v, distance := range from {
			if len(corners) == 0 || distance < nearest[v] {
				nearest[v] = distance
			}
		}
		corners = append(corners, from)
	}
	return corners
}

func distancesFrom(w *worker, g *graph, source int32) []int32 {
	distance := filled(g.size(), int32(unreached))
	distance[source] = 0
	var queue heap
	queue.push(0, source)
	for len(queue) > 0 {
		key, v := queue.pop()
		w.spend(heapWork + g.degree(v))
		for _, a := range g.at(v) {
			if next := int32(key) + a.cost; next < distance[a.tail] {
				distance[a.tail] = next
				queue.push(int64(next), a.tail)
			}
		}
	}
	return distance
}

// tighten follows a list of the vertices, but takes at once any vertex that does not
// widen the frontier. It keeps the list's last terminal for the end.
func tighten(w *worker, g *graph, list []int32) (o order) {
	var last int32
	waiting := make([]int32, g.size()) // each vertex's arcs from vertices to come
	for _, v := range list {
		waiting[v] = int32(g.degree(v))
		if g.terminal[v] {
			last = v
		}
	}
	taken := make([]bool, g.size())
	var free []int32
	// notice queues a vertex with no neighbour to come, or the only one that v awaits.
	notice := func(v int32) {
		switch {
		case !taken[v] && waiting[v] == 0:
			free = append(free, v)
		case taken[v] && waiting[v] == 1:
			for _, a := range g.at(v) {
				free = append(free, a.tail)
			}
		}
	}
	frontier := 0
	take := func(v int32) {
		w.spend(editWork * (1 + g.degree(v)))
		taken[v], o.vertices = true, append(o.vertices, v)
		o.width = max(o.width, frontier+1)
		if waiting[v] > 0 {
			frontier++
		}
		for _, a := range g.at(v) {
			waiting[a.tail]--
			if taken[a.tail] && waiting[a.tail] == 0 {
				frontier--
			}
			notice(a.tail)
		}
		notice(v)
		o.burden += math.Pow(frontierGrowth, float64(frontier))
	}
	for _, next := range list {
		free = append(free, next)
		for len(free) > 0 {
			v := free[0]
			free = free[1:]
			if !taken[v] && v != last {
				take(v)
			}
		}
	}
	take(last)
	return o
}
