package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// graph is a walls grid as a Steiner tree problem in which every edge costs 1. Each
// region of open cells is one terminal, and each wall is one more node. A tree that
// joins K regions through B walls has K + B - 1 edges, so the cheapest tree breaks
// the fewest walls.
type graph struct {
	// Nodes count from 1, and the terminals come first.
	nodes, terminals int
	edges            [][2]int
}

// newGraph reads the rows of a grid, after its size if it has one.
func newGraph(text string, diagonal bool) graph {
	rows := strings.Fields(strings.TrimLeft(text, "0123456789 "))
	cells, width := strings.Join(rows, ""), len(rows[0])
	neighbours := func(at int) (near []int) {
		for i := range 9 {
			down, right := i/3-1, i%3-1
			row, col := at/width+down, at%width+right
			inside := row >= 0 && row < len(rows) && col >= 0 && col < width
			if inside && rows[row][col] != '@' && cells[at] != '@' && (diagonal || down*right == 0) {
				near = append(near, row*width+col)
			}
		}
		return near
	}
	var g graph
	node := make([]int, len(cells))
	for start := range cells {
		if cells[start] != '.' || node[start] != 0 {
			continue
		}
		g.terminals++
		node[start] = g.terminals
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			for _, next := range neighbours(queue[0]) {
				if cells[next] == '.' && node[next] == 0 {
					node[next], queue = g.terminals, append(queue, next)
				}
			}
		}
	}
	g.nodes = g.terminals
	for at := range node {
		if cells[at] == '#' {
			g.nodes++
			node[at] = g.nodes
		}
	}
	for at := range node {
		for _, next := range neighbours(at) {
			if node[at] < node[next] {
				g.edges = append(g.edges, [2]int{node[at], node[next]})
			}
		}
	}
	slices.SortFunc(g.edges, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
	g.edges = slices.Compact(g.edges)
	return g
}

// offset is what a tree costs besides its breaks.
func (g graph) offset() int { return max(0, g.terminals-1) }

// stp returns the graph in SteinLib's STP format.
func (g graph) stp() []byte {
	text := fmt.Appendf(nil, "33D32945 STP File, STP Format Version 1.0\n\nSECTION Comment\nName \"walls\"\nEND\n\n")
	text = fmt.Appendf(text, "SECTION Graph\nNodes %d\nEdges %d\n", g.nodes, len(g.edges))
	for _, e := range g.edges {
		text = fmt.Appendf(text, "E %d %d 1\n", e[0], e[1])
	}
	text = fmt.Appendf(text, "END\n\nSECTION Terminals\nTerminals %d\n", g.terminals)
	for t := range g.terminals {
		text = fmt.Appendf(text, "T %d\n", t+1)
	}
	return append(text, "END\n\nEOF\n"...)
}
