package main

import (
	"regexp"
	"slices"
)

// puzzle is what differs between the two engines.
type puzzle struct {
	name  string
	flags []string // of puzzle solve
	// answer and bound are fields of the reply, and heading names them in a table.
	answer, bound, heading string
	// sign makes a smaller answer the better one.
	sign int
}

var (
	walls   = &puzzle{"walls", []string{"--max-breaks", "none"}, "breakCount", "lowerBound", "breaks (at least)", 1}
	pinball = &puzzle{"pinball", nil, "escaped", "upperBound", "escaped (at most)", -1}
)

// family is the options of puzzle gen, and a range of seeds. On a lattice the seed
// picks which cells are open, and 3 opens the top left corner.
type family struct {
	options     string
	first, last int
}

// table is the families that are printed together.
type table struct {
	puzzle   *puzzle
	group    string
	terrain  *terrain // nil for cases as puzzle gen makes them
	families []family
}

var tables = []table{
	{walls, "ordinary", nil, []family{
		{"--style cave --size 64", 1, 3},
		{"--style cave --size 256", 1, 3},
		{"--style dungeon --size 50", 1, 3},
		{"--style few", 1, 3},
		{"--style strip", 1, 3},
		{"--style noise --size 20", 1, 3},
		{"--style noise --size 128 --density 0.75", 1, 3},
		{"--style noise --size 256 --density 0.6", 1, 3},
		{"--style sparse --size 64", 1, 3},
		{"--style scatter --size 64", 1, 3},
	}},
	{walls, "hard", nil, []family{
		{"--style scatter --size 128", 1, 1},
		{"--style points --size 150 --density 0.9911", 1, 1},
		{"--style points --size 300 --density 0.99833", 1, 1},
		{"--style points --size 1000 --density 0.99993", 1, 1},
		{"--style points --size 1000 --density 0.999", 1, 1},
		{"--style discs --size 500 --density 0.975", 1, 1},
		{"--style discs --size 1000 --density 0.925", 1, 1},
		{"--style noise --size 512 --density 0.6", 1, 1},
		{"--style noise --size 724 --density 0.6", 1, 1},
		{"--style noise --size 1000 --density 0.6", 1, 1},
		{"--style cave --size 1000", 1, 1},
		{"--style stagger --size 17", 1, 1},
		{"--style flawed --size 11 --cols 19", 1, 1},
		{"--style diagonals --size 25 --cols 22", 1, 1},
		{"--style thirds --size 24", 3, 3},
		{"--style diamonds --size 17", 1, 1},
		{"--style knight --size 21", 3, 3},
		{"--style checker --size 15", 3, 3},
		{"--style checker --size 20", 1, 1},
		{"--style checker --size 28 --cols 25", 1, 1},
		{"--style checker --size 40", 1, 1},
	}},
	{walls, "diagonal", diagonal, []family{
		{"--style points --size 512 --density 0.999981", 1, 1},
		{"--style points --size 160 --density 0.99922", 1, 1},
		{"--style points --size 128 --density 0.99695", 1, 1},
		{"--style dungeon --size 200 --cols 200 --density 0.95", 1, 1},
		{"--style dungeon --size 400 --cols 400 --density 0.95", 1, 1},
		{"--style dungeon --size 200 --cols 200 --density 0.86", 1, 1},
		{"--style dungeon --size 640 --cols 640 --density 0.86", 1, 1},
		{"--style cave --size 256", 1, 1},
		{"--style cave --size 1024", 1, 1},
		{"--style noise --size 1024 --density 0.97", 1, 1},
	}},
	{walls, "one-solid", oneSolid, []family{
		{"--style points --size 300 --density 0.99778", 1, 1},
		{"--style noise --size 200 --density 0.97", 1, 1},
		{"--style cave --size 1024", 1, 1},
	}},
	{walls, "dust", dust, []family{
		{"--style points --size 512 --density 0.999981", 1, 1},
	}},
	{walls, "rocks", rocks, []family{
		{"--style points --size 200 --density 0.99875", 1, 1},
		{"--style dungeon --size 400 --cols 400 --density 0.95", 1, 1},
		{"--style cave --size 256", 1, 1},
		{"--style points --size 1024 --density 0.999952", 1, 1},
	}},
	{pinball, "ordinary", nil, []family{
		{"--style random --size 10 --wildcards 16", 1, 3},
		{"--style random --size 10 --wildcards 40", 1, 3},
		{"--style random --size 10 --wildcards 100", 1, 3},
		{"--style random --size 20 --wildcards 30", 1, 3},
		{"--style random --size 20 --wildcards 60", 1, 3},
		{"--style random --size 50 --wildcards 40", 1, 3},
		{"--style random --size 200 --wildcards 40", 1, 3},
	}},
	{pinball, "hard", nil, []family{
		{"--style checker --size 13", 1, 1},
		{"--style checker --size 30", 1, 1},
		{"--style checker --size 31", 1, 1},
		{"--style checker --size 40", 1, 1},
		{"--style checker --size 101", 1, 1},
		{"--style checker --size 100 --density 1", 1, 3},
		{"--style checker-loose --size 11", 1, 3},
		{"--style checker-loose --size 60", 1, 3},
		{"--style dots --size 11", 1, 1},
		{"--style dots --size 31", 1, 1},
		{"--style dots --size 17 --density 0.03", 1, 3},
		{"--style dots-loose --size 15", 1, 3},
		{"--style rows --size 21", 1, 1},
		{"--style random --size 1000 --wildcards 10000 --density 0.3", 1, 2},
	}},
}

// pick returns the tables, cut down to the families whose names match.
func pick(only *regexp.Regexp) (picked []table) {
	for _, t := range tables {
		t.families = slices.DeleteFunc(slices.Clone(t.families), func(f family) bool {
			return !only.MatchString(t.puzzle.name + " " + t.group + " " + f.options)
		})
		if len(t.families) > 0 {
			picked = append(picked, t)
		}
	}
	return picked
}
