package dp

import (
	"cmp"
	"math"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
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

// Order lists all vertices of a graph, and ends in a terminal.
type Order struct {
	vertices []int32
	width    int     // of the widest frontier, with the vertex that is being taken
	burden   float64 // an estimate of a frontier search's cost
}

// FrontierOrder returns the lightest order that it finds whose frontiers fit a word.
func FrontierOrder(w *work.Worker, g *graph.Graph) (best Order, found bool) {
	const lists = landmarks + 8 // the distances, two orders, and what it takes to make one
	w.Claim(lists * work.IndexBytes * int(g.Size()))
	try := func(key func(v int32) int32, tie []int32) {
		w.Spend(work.Sort * int(g.Size()))
		vertices := []int32(container.NewUnionFind(g.Size()))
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
func farCorners(w *work.Worker, g *graph.Graph) (corners [][]int32) {
	nearest := distancesFrom(w, g, g.AnyTerminal(w))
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

func distancesFrom(w *work.Worker, g *graph.Graph, source int32) []int32 {
	distance := container.Filled(g.Size(), int32(graph.Unreached))
	distance[source] = 0
	var queue container.Heap
	queue.Push(0, source)
	for len(queue) > 0 {
		key, v := queue.Pop()
		w.Spend(work.Heap + g.Degree(v))
		for _, a := range g.At(v) {
			if next := int32(key) + a.Cost; next < distance[a.Tail] {
				distance[a.Tail] = next
				queue.Push(int64(next), a.Tail)
			}
		}
	}
	return distance
}

// tighten follows a list of the vertices, but takes at once any vertex that does not
// widen the frontier. It keeps the list's last terminal for the end.
func tighten(w *work.Worker, g *graph.Graph, list []int32) (o Order) {
	var last int32
	waiting := make([]int32, g.Size()) // each vertex's arcs from vertices to come
	for _, v := range list {
		waiting[v] = int32(g.Degree(v))
		if g.Terminal[v] {
			last = v
		}
	}
	taken := make([]bool, g.Size())
	var free []int32
	// notice queues a vertex with no neighbour to come, or the only one that v awaits.
	notice := func(v int32) {
		switch {
		case !taken[v] && waiting[v] == 0:
			free = append(free, v)
		case taken[v] && waiting[v] == 1:
			for _, a := range g.At(v) {
				free = append(free, a.Tail)
			}
		}
	}
	frontier := 0
	take := func(v int32) {
		w.Spend(work.Edit * (1 + g.Degree(v)))
		taken[v], o.vertices = true, append(o.vertices, v)
		o.width = max(o.width, frontier+1)
		if waiting[v] > 0 {
			frontier++
		}
		for _, a := range g.At(v) {
			waiting[a.Tail]--
			if taken[a.Tail] && waiting[a.Tail] == 0 {
				frontier--
			}
			notice(a.Tail)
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
