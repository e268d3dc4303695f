// Puzzle is the command line of puzzled. docs/cli.md describes it.
package main

import (
	"os"
	"time"

	"google.golang.org/grpc/resolver/dns"

	"github.com/puzzled/puzzled/internal/cli"
)

func main() {
	dns.SetMinResolutionInterval(time.Second) // so that a game soon finds the replica that has replaced its own
	os.Exit(cli.Main(os.Args[1:]))
}
