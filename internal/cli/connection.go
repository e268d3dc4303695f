package cli

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"github.com/puzzled/puzzled/client"
	"github.com/puzzled/puzzled/internal/serve/credfile"
	"github.com/puzzled/puzzled/server"
)

// unbounded stands for no limit on the server inside this process, whose one
// caller is its operator.
const unbounded = 365 * 24 * time.Hour

// embeddedMemory is what that server lets searches have. Only the largest maps, with solid
// cells or diagonal steps, ask for more than the default.
const embeddedMemory = 1 << 30

// connection is the way to the service.
type connection struct {
	addr, tokenFile              string
	useTLS, plainToken           bool
	tlsCA, tlsCert, tlsKey, name string

	service  *client.Client
	embedded *server.Server
}

func (c *connection) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.addr, "addr", "", "`host:port` of a running server, or several with commas between (or PUZZLE_ADDR)")
	flags.StringVar(&c.tokenFile, "token-file", "", "`file` that holds a bearer token (or PUZZLE_TOKEN, the token itself)")
	flags.BoolVar(&c.plainToken, "plaintext-token", false, "send the token without TLS even beyond loopback (or PUZZLE_PLAINTEXT_TOKEN=1)")
	flags.BoolVar(&c.useTLS, "tls", false, "connect by TLS, which the other --tls flags imply")
	flags.StringVar(&c.tlsCA, "tls-ca", "", "PEM `file` of the authorities to trust, in place of the system's")
	flags.StringVar(&c.tlsCert, "tls-cert", "", "PEM `file` of a client certificate")
	flags.StringVar(&c.tlsKey, "tls-key", "", "PEM `file` of its key")
	flags.StringVar(&c.name, "tls-server-name", "", "`name` to expect in the server's certificate")
}

// connect returns the client, having started the server if no address was given.
func (c *connection) connect() (_ *client.Client, err error) {
	if c.addr = cmp.Or(c.addr, os.Getenv("PUZZLE_ADDR")); c.addr == "" {
		if c.useTLS || c.tokenFile+c.tlsCA+c.tlsCert+c.tlsKey+c.name != "" {
			return nil, errors.New("the --tls and --token-file flags are for a running server; name it with --addr")
		}
		limits := server.DefaultLimits()
		limits.MaxRequestSize = 4 * maxFile // an input and an output, and both written out
		limits.MaxTimeLimit, limits.StallTimeout, limits.PoolQueue = unbounded, unbounded, limits.MaxStreams
		limits.SearchMemory, limits.PoolMemory = embeddedMemory, embeddedMemory
		if c.embedded, err = server.New(server.Config{Limits: limits}); err != nil {
			return nil, err
		}
		c.service, err = client.New("passthrough:///embedded", client.WithDialOptions(grpc.WithContextDialer(c.embedded.Dial)))
		return c.service, err
	}
	options, err := c.options()
	if err != nil {
		return nil, err
	}
	if c.service, err = client.New(c.addr, options...); errors.Is(err, client.ErrTokenInClear) {
		return nil, fmt.Errorf("the token would be sent in clear to %s; add --tls, or --plaintext-token if the network encrypts on its own", c.addr)
	}
	return c.service, err
}

// connectFor is connect for a command about the named puzzle, which must exist.
func (c *connection) connectFor(name string) (*client.Client, error) {
	if _, err := lookup(name); err != nil {
		return nil, err
	}
	return c.connect()
}

func (c *connection) options() (options []client.Option, err error) {
	tokens, tokenErr := credfile.Tokens(c.tokenFile)
	pair, pairErr := credfile.Pair(c.tlsCert, c.tlsKey)
	roots, rootsErr := credfile.Authorities("--tls-ca", c.tlsCA)
	if token := cmp.Or(append(tokens, os.Getenv("PUZZLE_TOKEN"))...); token != "" {
		if words := strings.Fields(token); len(words) > 0 {
			token = words[0] // a line of the server's own file may go on
		}
		options = append(options, client.WithToken(token))
	}
	if allowed, _ := strconv.ParseBool(os.Getenv("PUZZLE_PLAINTEXT_TOKEN")); allowed || c.plainToken {
		options = append(options, client.WithPlaintextToken())
	}
	if c.useTLS || pair != nil || roots != nil || c.name != "" {
		options = append(options, client.WithTLS(&tls.Config{Certificates: pair, RootCAs: roots, ServerName: c.name}))
	}
	return options, errors.Join(tokenErr, pairErr, rootsErr)
}

// describe words a failure of the service with what to do about it.
func (c *connection) describe(failure *client.Error) string {
	switch {
	case failure.Code == codes.Unavailable && c.addr != "":
		return "cannot reach the server at " + c.addr + ": " + failure.Message
	case failure.Code == codes.Unauthenticated:
		return "the server refused the call: it needs a valid token, from --token-file or PUZZLE_TOKEN"
	case failure.Code == codes.PermissionDenied:
		return "the server refused the call: " + failure.Message + "; its operator can add to the token's allow="
	case failure.RetryAfter > 0:
		return failure.Message + "; try again in " + failure.RetryAfter.Round(time.Millisecond).String()
	}
	return failure.Error()
}

func (c *connection) close() {
	if c.service != nil {
		c.service.Close()
	}
	if c.embedded != nil {
		c.embedded.Shutdown()
	}
}
