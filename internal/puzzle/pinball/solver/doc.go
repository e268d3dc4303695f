// Package solver plays and solves Codetree's Complex Pinball Game: set the
// wildcards of a board of mirrors so that the most balls escape.
//
// The rules are in rules.go, which shares nothing with the engines, and every answer
// is replayed through them. A board of contest size is searched whole (contest.go).
// On any other, two workers close in on the optimum, and share only the best answer
// and the best proofs (record.go). Both rest on two facts: one ball more or less
// changes a game along a single path (ripple.go), and balls meet only those that
// start on their own colour of a chessboard (team.go).
//
// One worker finds settings. It cuts the board into fixed tracks (tracks.go), anneals
// (anneal.go), and escapes by maximum flows where small changes cannot (reroute.go).
//
// The other proves bounds (panel.go, prove.go). It unrolls the game in time as
// weighted MaxSAT (model.go), which package sat minimises by unsatisfiable cores: the
// OLL method of Morgado, Dodaro and Marques-Silva, CP 2014. Pigeonhole arguments are
// added as lazy constraints (bottleneck.go, count.go).
//
// A bound is never clipped to the best answer. One that contradicts an answer stops
// the search with [search.ErrUnsound]. The tests draw the thresholds of tuning.go at
// random, so that boards small enough for brute force go down every path.
package solver
