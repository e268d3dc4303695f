package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"iter"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/walls"
	"github.com/puzzled/puzzled/internal/puzzle/walls/maps"
)

type digFlags struct {
	// request holds the flags that DigMap has too.
	request *pb.DigMapRequest
	limit   duration
	asJSON  bool
	picture string
}

func (a *app) digCommand() *cobra.Command {
	f := digFlags{request: &pb.DigMapRequest{}}
	cmd := &cobra.Command{
		Use:   "dig [FILE]",
		Short: "Join a map's rooms by digging the fewest cells",
		Long: `Read a map from FILE or standard input, and print the same map with the fewest
walls dug that join all its open cells. The map is a grid of glyphs, a table such
as CSV, JSON, a Tiled map, a Moving AI .map, an ESRI grid or a Sokoban level. Any
other file is refused, and so is one that could be read in two ways.

With no legend, # is a wall and . is open, and a .map has its own. With --wall or
--solid, a glyph that is not named is open, except that # stays the wall while
--wall is absent. With only --open, the rest are walls.

If time runs out, or on Ctrl-C, it prints the best map so far and exits with status 3.`,
		Example: `  puzzle dig level.txt --wall '#' --keep-border > joined.txt
  puzzle dig tiles.csv --wall 1,12 --solid 7 --floor 0
  puzzle dig cave.tmx --layer Walls --open 0 --fill-below 4 --png dug.png > dug.tmx`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.dig(cmd.Context(), pathAt(args, 0), f) },
	}
	flags, req := cmd.Flags(), f.request
	for _, part := range []struct {
		name, help string
		into       *string
	}{
		{"wall", "the `glyphs` that may be dug; numbers or words have commas between", &req.Wall},
		{"open", "the `glyphs` that must be joined", &req.Open},
		{"solid", "the `glyphs` that can be neither dug nor crossed", &req.Solid},
		{"floor", "the `glyph` that a dug cell becomes (default the commonest open one)", &req.Floor},
	} {
		flags.Func(part.name, part.help, func(value string) error {
			if value == "" || *part.into != "" {
				return errors.New("expected it once, with one or more glyphs in quotes")
			}
			*part.into = value
			return nil
		})
	}
	flags.StringVar(&req.Format, "format", "", "what the file is, by `name`: text, csv, json, tmx, tmj, map, asc or xsb")
	flags.StringVar(&req.Layer, "layer", "", "the `name` of the Tiled layer, or the JSON key, that holds the map")
	flags.StringVar(&req.Lines, "lines", "", "the lines that are the map's rows, as `FIRST-LAST`")
	flags.StringVar(&req.Margin, "margin", "", "`what` the blanks that reach the edge are: outside or cells")
	flags.Int32Var(&req.FillBelow, "fill-below", 0, "make wall of the regions of fewer than `N` cells")
	flags.BoolVar(&req.Diagonal, "diagonal", false, "allow steps through corners")
	flags.BoolVar(&req.KeepBorder, "keep-border", false, "never dig the outermost walls")
	flags.Func("max-breaks", "dig at most `N` cells (default none, which is no cap)", func(value string) (err error) {
		req.MaxBreaks, err = walls.ParseCap(value)
		return err
	})
	addTimeLimit(flags, &f.limit)
	flags.BoolVar(&req.Explain, "explain", false, "mark the dug cells, instead of making them floor")
	flags.BoolVar(&f.asJSON, "json", false, "print the reply of DigMap as JSON")
	flags.StringVar(&f.picture, "png", "", "also draw the map in this `file`, with the dug cells in orange")
	return cmd
}

func (a *app) dig(ctx context.Context, path string, f digFlags) error {
	file, m, err := readMap(path, f.request)
	if err != nil {
		return err
	}
	if _, err := a.connect(); err != nil {
		return err
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(embeddedMemory)
	}
	req := &pb.SearchWallsRequest{Rows: m.Rows, Diagonal: f.request.GetDiagonal(), MaxBreaks: f.request.MaxBreaks, TimeLimit: f.limit.value, CountRegions: true}
	result, err := followStream(ctx, &walls.Puzzle, func(ctx context.Context) iter.Seq2[*pb.CaseResult, error] { return followWalls(ctx, a.service, req) })
	if failure, ok := errors.AsType[*client.Error](err); ok && failure.Reason == pb.ErrorReason_ERROR_REASON_NO_ANSWER {
		if f.request.GetExplain() && !f.asJSON {
			a.printf("%s\n", strings.Join(m.Parts(), "\n"))
			say("each open cell is marked by its part; # is a wall, and @ is solid")
		}
		apart := fmt.Errorf("%s: %s", displayName(path), strings.TrimPrefix(failure.Message, failure.Field+": "))
		return cmp.Or(a.out.Flush(), writePicture(f.picture, m, nil), apart)
	} else if err != nil {
		return err
	}
	reply, err := walls.DugMap(m, result.GetWalls(), f.request.GetExplain())
	if err != nil {
		return mapFault(path, err)
	}
	if err := a.printMap(file, m, reply, f); err != nil {
		return err
	}
	status := sayDug(reply, f.request)
	a.sayWhatHelps(reply.GetStopReason())
	if reply.BreakCount == nil {
		return status
	}
	return cmp.Or(writePicture(f.picture, m, reply.GetBreaks()), status)
}

func writePicture(path string, m *maps.Map, dug []*pb.Position) error {
	if path == "" {
		return nil
	}
	var picture bytes.Buffer
	if err := errors.Join(png.Encode(&picture, m.Picture(walls.Positions(dug))), os.WriteFile(path, picture.Bytes(), 0o666)); err != nil {
		return fmt.Errorf("--png: %w", err)
	}
	return nil
}

// mapFault words a fault in a map for a command line, where no field is called text.
func mapFault(path string, err error) error {
	if fault, ok := errors.AsType[*input.Error](err); ok && fault.Line == 0 && (fault.Field == "text" || fault.Kind == input.Missing) {
		err = errors.New(fault.Cause)
	}
	return fmt.Errorf("%s: %w", displayName(path), err)
}

// readMap returns a file's bytes and its map, and tells the user of anything decided.
func readMap(path string, req *pb.DigMapRequest) (file []byte, m *maps.Map, err error) {
	if file, err = readAll(path); err != nil {
		return nil, nil, err
	}
	options := walls.MapOptions(req)
	options.Name, options.AsFlags = path, true
	text, _ := contest.Decode(file) // the reader refuses what is no text, by its format if it can
	if m, err = maps.Read(text, options); err != nil {
		return nil, nil, mapFault(path, err)
	}
	for _, note := range m.Notes {
		say("%s: %s", displayName(path), note)
	}
	return file, m, nil
}

func (a *app) printMap(file []byte, m *maps.Map, reply *pb.DigMapResponse, f digFlags) error {
	switch {
	case f.asJSON:
		if err := printJSON(a.out, reply); err != nil {
			return err
		}
	case reply.BreakCount == nil:
	case f.request.GetExplain():
		marked, mark := m.Mark(walls.Positions(reply.GetBreaks()))
		a.printf("%s\n", strings.TrimRight(marked, "\r\n"))
		defer say("%s marks a dug cell", mark)
	default:
		dug, err := contest.EncodeLike(file, reply.GetText())
		if err != nil {
			return err
		}
		a.printf("%s", dug)
	}
	return a.out.Flush()
}

// sayDug tells what was dug and how much is proven, and returns the exit status.
func sayDug(reply *pb.DigMapResponse, req *pb.DigMapRequest) error {
	dug, regions := input.Count(int(reply.GetBreakCount()), "cell"), input.Count(int(reply.GetRegionCount()), "region")
	filled := ""
	if reply.GetFilledCount() > 0 {
		filled = fmt.Sprintf("filled %s in %s, and ", input.Count(int(reply.GetFilledCount()), "cell"), input.Count(int(reply.GetFilledRegionCount()), "pocket"))
	}
	switch status := reply.GetStatus(); {
	case status == pb.SearchStatus_SEARCH_STATUS_INFEASIBLE:
		say("joining its %s takes at least %s, and --max-breaks is %d", regions, input.Count(int(reply.GetLowerBound()), "cell"), req.GetMaxBreaks())
		return exitUsage
	case status == pb.SearchStatus_SEARCH_STATUS_UNDECIDED:
		say("stopped before finding a way to join its %s within --max-breaks; it takes at least %d", regions, reply.GetLowerBound())
		return exitUnproven
	case status == pb.SearchStatus_SEARCH_STATUS_FEASIBLE:
		say("%sdug %s to join %s; not proven the fewest, which is at least %d", filled, dug, regions, reply.GetLowerBound())
		return exitUnproven
	case reply.GetRegionCount() < 2:
		say("%sdug %s, since the map has %s; proven the fewest", filled, dug, regions)
	default:
		say("%sdug %s to join %s; proven the fewest", filled, dug, regions)
	}
	return nil
}
