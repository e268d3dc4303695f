package solver

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
)

// problem returns the graph of some steps, and the cell of each of its vertices, which are
// in reading order. A region is one terminal, at its first cell. It writes over ids.
func (g *Grid) problem(ids []int32, useful steps) (p steiner.Problem, cells []int32) {
	// Taking the directions in turns, a word of cells at a time, keeps each to the cache.
	eachStep := func(yield func(cell, next int32) bool) {
		for word := range useful[0].from {
			for _, d := range useful {
				for bit := range d.from[word : word+1].All() {
					if cell := int32(64*word) + bit; !yield(cell, cell+int32(d.down*g.cols+d.right)) {
						return
					}
				}
			}
		}
	}
	stepped := container.NewSet(len(ids))
	for cell, next := range eachStep {
		stepped.Add(cell)
		stepped.Add(next)
	}
	cells, p.Terminal = make([]int32, 0, stepped.Len()), make([]bool, 0, stepped.Len())
	ofRegion := []int32{0}
	vertex := ids
	for cell, id := range ids {
		switch {
		case id > 0 && int(id) < len(ofRegion):
			vertex[cell] = ofRegion[id]
			continue
		case id > 0:
			ofRegion = append(ofRegion, int32(len(cells)))
		case !stepped.Has(int32(cell)):
			continue
		}
		vertex[cell] = int32(len(cells))
		cells, p.Terminal = append(cells, int32(cell)), append(p.Terminal, id > 0)
	}
	p.Edges = func(yield func(u, v int32) bool) {
		eachStep(func(cell, next int32) bool { return yield(vertex[cell], vertex[next]) })
	}
	p.FSTsListed = g.plain()
	return p, cells
}
