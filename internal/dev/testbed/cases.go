package testbed

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

// Generate returns the first case of a generated input, with no cap on breaks.
func Generate(t testing.TB, req *pb.GenerateInputRequest) *pb.Case {
	t.Helper()
	p, err := catalog.Named(req.GetPuzzle())
	if err != nil {
		t.Fatal(err)
	}
	plan, err := p.Plan(req)
	if err != nil {
		t.Fatal(err)
	}
	opts, err := p.Settings.Options(&pb.ParseTextRequest{NoCap: true})
	if err != nil {
		t.Fatal(err)
	}
	doc, err := p.Read(plan.Text(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return doc.Cases[0]
}

// HardWalls returns a grid that is far past any proof, and so searches until it is stopped.
func HardWalls(t testing.TB) *pb.ConnectRegionsRequest {
	t.Helper()
	return Generate(t, &pb.GenerateInputRequest{Puzzle: "walls", Style: "knight", Size: new(int32(200))}).GetWalls()
}

// Board returns a random board.
func Board(t testing.TB, seed uint64, size, wildcards int32) *pb.Board {
	t.Helper()
	return Generate(t, &pb.GenerateInputRequest{
		Puzzle: "pinball", Style: "random", Seed: seed, Size: &size, Wildcards: &wildcards, Density: new(0.3),
	}).GetPinball().GetBoard()
}

// HardBoard returns a large board that takes seconds at the least: every slot is
// loaded, and half of the cells are wildcards.
func HardBoard(t testing.TB, size int32) *pb.Board {
	t.Helper()
	board := Board(t, 1, size, size*size/2)
	board.Launch = strings.Repeat("1", len(board.GetLaunch()))
	return board
}

// Straight returns an empty board whose top and bottom slots are all loaded. At an
// even size the balls trade cells and all escape, so every frame is full.
func Straight(size int) *pb.Board {
	return &pb.Board{
		Rows:   slices.Repeat([]string{strings.Repeat(".", size)}, size),
		Launch: strings.Repeat(strings.Repeat("1", size)+strings.Repeat("0", size), 2),
	}
}

// Example returns the request in a method's comment, as JSON and as a message.
func Example(t testing.TB, method protoreflect.MethodDescriptor) (string, proto.Message) {
	t.Helper()
	example, ok := schema.Example(method)
	if !ok {
		t.Fatalf("the comment of %s has no grpcurl line that calls it", method.FullName())
	}
	req := schema.New(method.Input())
	if err := protojson.Unmarshal([]byte(example), req); err != nil {
		t.Fatalf("the example of %s: %v", method.FullName(), err)
	}
	return example, req
}
