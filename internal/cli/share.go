package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

const (
	// linkMark comes before the token in a link. A fragment reaches no proxy.
	linkMark = "#t="
	// viewerPatience is how long a viewer has to show that it is there.
	viewerPatience = 500 * time.Millisecond
)

func (a *app) shareCommand() *cobra.Command {
	var interval, limit, startIn duration
	var once bool
	var viewerURL string
	cmd := &cobra.Command{
		Use:   "share [FILE]",
		Short: "Turn a pinball board into a link that others watch live",
		Long: `Turn the pinball board in FILE or standard input into a token, on standard
output, and a link, on standard error. The token holds the whole game, so it works
on any server and never expires.`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			base := strings.TrimRight(viewerURL, "/")
			if u, err := url.Parse(base); err != nil || u.Host == "" || u.Fragment != "" || u.RawQuery != "" || u.Scheme != "http" && u.Scheme != "https" {
				return fmt.Errorf("--viewer-url is %q, expected an address such as https://puzzled.example.com", viewerURL)
			}
			board, err := a.readBoard(pathAt(args, 0))
			if err != nil {
				return err
			}
			req := &pb.SharePinballRequest{Board: board, TickInterval: interval.value, Loop: !once, TimeLimit: limit.value}
			if startIn.value != nil {
				req.StartTime = timestamppb.New(time.Now().Add(startIn.value.AsDuration()))
			}
			status := newStatusLine("setting the wildcards")
			reply, err := a.service.SharePinball(cmd.Context(), req)
			status.clear()
			if err != nil {
				return err
			}
			a.printf("%s\n", reply.GetToken())
			if err := a.out.Flush(); err != nil {
				return err
			}
			fmt.Fprintln(os.Stderr, base+"/"+linkMark+reply.GetToken())
			if !answers(cmd.Context(), base) {
				say("no viewer answers at %s. Start one with 'puzzled', name another with --viewer-url,\nor watch here with 'puzzle watch --shared TOKEN'", base)
			}
			return a.checkProven(reply)
		},
	}
	flags := cmd.Flags()
	flags.Var(&interval, "tick-interval", "the time between ticks (default 200ms)")
	flags.Var(&startIn, "start-in", "how long from now the game starts")
	flags.BoolVar(&once, "once", false, "play once, instead of in a loop")
	flags.StringVar(&viewerURL, "viewer-url", "http://127.0.0.1:50080", "the `address` of the viewer, for the link")
	addTimeLimit(flags, &limit)
	return cmd
}

// answers reports whether a viewer is running at base.
func answers(ctx context.Context, base string) bool {
	ctx, cancel := context.WithTimeout(ctx, viewerPatience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, base+"/healthz", nil)
	if err != nil {
		return false
	}
	reply, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	reply.Body.Close()
	return reply.StatusCode == http.StatusOK
}
