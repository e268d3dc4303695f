package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog/pack"
	"github.com/puzzled/puzzled/internal/input/lazy"
)

// shortName is what the format allows as the name of a package's folder.
var shortName = lazy.Compile(`^[a-z0-9]+$`)

func (a *app) packCommand() *cobra.Command {
	req := &pb.GetPackageRequest{}
	cmd := &cobra.Command{
		Use:   "pack NAME DIR|FILE.zip",
		Short: "Write a puzzle as a Kattis problem package",
		Long: `Write a Kattis problem package: problem.yaml, statements, sample and secret data, an
input validator, and right and wrong solutions. It needs no puzzle program on the
judge. A folder must be new or empty, and a zip file new.`,
		Example: `  puzzle pack walls problems/walls
  puzzle pack darts darts.zip --format 2025-09 --seed "$(cat secret-seed)"`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			path := args[1]
			if path == "" || path == stdinPath {
				return usageError(cmd, errors.New("a package needs the name of a folder or of a zip file"))
			}
			service, err := a.connectFor(args[0])
			if err != nil {
				return err
			}
			req.Puzzle = args[0]
			reply, err := service.GetPackage(cmd.Context(), req)
			if err != nil {
				return err
			}
			_, done := interruptible(cmd.Context()) // so that Ctrl-C leaves no draft: saving takes moments
			defer done()
			if err := pack.Save(path, reply.GetFiles()); err != nil {
				return err
			}
			say("wrote %d files to %s", len(reply.GetFiles()), path)
			if name := packageName(path); !shortName().MatchString(name) {
				say("Kattis takes %q for the problem's short name, and allows only a-z and 0-9 in one", name)
			}
			return nil
		},
	}
	addSecretSeed(cmd, &req.Seed)
	cmd.Flags().StringVar(&req.Format, "format", "", "the format's `version`: 2023-07-draft for Kattis and DOMjudge (the default), or 2025-09 for BAPCtools")
	return cmd
}

func packageName(path string) string {
	if pack.IsZip(path) {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	if whole, err := filepath.Abs(path); err == nil {
		path = whole
	}
	return filepath.Base(path)
}
