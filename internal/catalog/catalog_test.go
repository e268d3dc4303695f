package catalog

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

// A field of the batch's oneof that no entry owns would be refused as an empty case.
func TestEveryCaseOfABatchHasOneOwner(t *testing.T) {
	fields := (&pb.Case{}).ProtoReflect().Descriptor().Fields()
	if fields.Len() != len(Puzzles) {
		t.Errorf("a batch has %d kinds of case, and the catalog %d puzzles", fields.Len(), len(Puzzles))
	}
	for i := range fields.Len() {
		c := &pb.Case{}
		c.ProtoReflect().Mutable(fields.Get(i))
		if p, err := Owner(c); err != nil || p.Name != string(fields.Get(i).Name()) {
			t.Errorf("%s: got %v", fields.Get(i).Name(), err)
		}
	}
}

// Generic code goes by the catalog. These files may not: they are the SDK's streams,
// their use by the command line, and the commands that exist for one puzzle.
var particular = regexp.MustCompile(`^(client/(stubs|streams|searches)\.go|internal/cli/(streams\.go|dig\.go|watch\.go|share\.go|player/.*))$`)

func TestOnlyAPuzzlesFolderNamesItsMethods(t *testing.T) {
	var names []string
	for _, p := range Puzzles {
		field := strings.ToUpper(p.Name[:1]) + p.Name[1:]
		names = append(names, "Get"+field, "Case_"+field, "CaseResult_"+field, field+"Service")
		for _, method := range schema.Methods() {
			if strings.HasPrefix(p.Service.Method, "/"+string(method.Parent().FullName())+"/") {
				names = append(names, string(method.Name()))
			}
		}
	}
	named := regexp.MustCompile(`(?m)^[^/"'\n]*\.\w*(` + strings.Join(names, "|") + `)`)
	skipped := regexp.MustCompile(`^(\.git|gen|internal/(dev|viewer)|internal/puzzle/\w+)$`)
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && skipped.MatchString(path) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || particular.MatchString(path) {
			return err
		}
		source, err := fs.ReadFile(root, path)
		if found := named.Find(source); found != nil {
			t.Errorf("%s names a puzzle: %s", path, found)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
