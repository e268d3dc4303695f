package steiner

// tuning holds the thresholds that choose among the techniques. None of them can
// make a result wrong, only quicker or slower. Tests shrink them, so that graphs
// small enough for a naive solver go down every path.
type tuning struct {
	// The work that a technique may do for each edge of its graph. With 0 it is left out.
	quickFSTs, deepFSTs     int64
	quickTables, deepTables int64
	// firstProof is the same for a subproblem's first proof, if other work is waiting.
	firstProof int64
	// maxQuickFSTs is the most work in all for a quick listing of the FSTs of the whole problem,
	// during which no tree improves.
	maxQuickFSTs int64
	// Past previewWork for each edge, a listing of the whole problem is long enough for a tree to
	// be reported during it.
	previewWork int64

	// ascents is how many roots dual ascent tries.
	ascents int
	// patience is how many turns of the linear programme may pass without progress.
	patience int
	// firstBeam and maxBeam are the fewest and the most forests that a frontier search keeps.
	// With 0 there are no frontier searches.
	firstBeam, maxBeam int
	// maxRelaxedEdges is the largest graph that gets more than one ascent. Past it,
	// no proof is in reach, and time is better spent on the tree.
	maxRelaxedEdges int

	// heuristics allows the techniques that only look for good trees. A good tree
	// hides a bound that is too high, so tests turn them off.
	heuristics bool
}

// standard is the tuning of every search outside the tests.
var standard = tuning{
	quickFSTs: 2_000, deepFSTs: 50_000,
	quickTables: 3_000, deepTables: 100_000,
	firstProof: 50_000, maxQuickFSTs: 500_000_000,
	previewWork: 150,
	ascents:     3, patience: 4, maxRelaxedEdges: 150_000,
	firstBeam: 256, maxBeam: 1 << 20,
	heuristics: true,
}
