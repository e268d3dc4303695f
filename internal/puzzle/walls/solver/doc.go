// Package solver breaks the fewest walls of a grid so that all its open cells are
// connected: the node-weighted Steiner tree problem.
//
// [Solve] returns breaks that connect the grid and a bound that every answer reaches, and
// calls the breaks optimal only when the two meet. The rules are in rules.go.
//
// # The stages
//
// A grid of contest size is solved exactly, by iterative deepening on bit sets (contest.go).
// A larger one goes through these stages (stages.go), until it has a proof or its time ends:
//
//  1. A first answer in linear time, from the minimum spanning tree of the regions
//     (first.go), or else a comb (comb.go).
//  2. If it has solid cells or diagonal steps, a relaxation: an easier grid that gives a true
//     bound, and an answer to repair in a corridor. Solid cells are taken for walls
//     (relax.go), diagonal steps become steps through sides on a rotated grid (rotate.go),
//     and a diagonal grid that is too large is cut into tiles (tiles.go).
//  3. A choice of the steps that a best answer may need (steps.go). On a plain grid, package
//     hwang lists the full Steiner trees by their shapes. With solid cells the choice is the
//     Hanan grid, and with diagonal steps it is nearly every step.
//  4. The search of those steps' graph (problem.go) by package steiner, which knows nothing
//     of grids. Each region is a terminal, each wall a vertex, and each step an edge of cost 1.
//
// Past contest size workers race, so two runs may give different breaks of the same count.
//
// # What keeps out a false proof
//
// Each technique returns the bound that it proved, so one that is cut short leaves a gap.
// Bounds are worked out in integers, even where floating point found their prices. Every
// answer is replayed by the rules. A failed replay, or a bound above a known answer, gives
// [search.ErrUnsound] in place of a result.
//
// None of that can notice a reduction that deletes every optimal tree. So each one has its
// proof in its file, and the tests compare it with naive solvers. They turn the heuristics
// off, since a good tree hides a bound that is too high. For grids beyond the naive solvers,
// testdata has answers that no bound may pass, which "go test -run Witness -update" rewrites.
//
// # What stays hard
//
//   - A wide regular pattern, such as a checkerboard, ties everywhere. Little can be reduced,
//     and the cost of a proof is exponential in its shorter side.
//   - A thousand or more scattered single cells stay one block, whose gap gets small but may
//     not close.
//   - A large grid with tiny regions and either diagonal steps or many solid cells has more
//     full Steiner trees than the default memory holds. It keeps the gap of its relaxation,
//     which is usually a few percent. [Grid.Memory] says how much more it can use.
package solver
