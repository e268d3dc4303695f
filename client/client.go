// Package client is the Go SDK for puzzled.
//
// A [Client] has every method of the API under its own name. It spreads calls
// over all the addresses of its target, retries those that fail with
// UNAVAILABLE, splits batches to fit, and resumes a broken stream on another
// replica. Every error that it returns is an [*Error].
package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
)

const roundRobin = `{"loadBalancingConfig": [{"round_robin": {}}]}`

// The flow-control windows are fixed. Sizing them takes a ping for each frame of a
// paced game, and would let a slow watcher fall megabytes behind before it skipped.
// A larger message still passes whole.
const (
	streamWindow = 64 << 10
	connWindow   = 4 << 20
)

// pings finds a replica that has died in the middle of a quiet stream. The
// server's default policy allows a ping every 10 seconds.
var pings = keepalive.ClientParameters{Time: 30 * time.Second, Timeout: 10 * time.Second}

// reconnects is gRPC's default, but for the longest wait. Each failure to connect is what
// prompts a new look-up, and two minutes between them would outlast any rolling update.
var reconnects = grpc.ConnectParams{
	Backoff:           backoff.Config{BaseDelay: time.Second, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 5 * time.Second},
	MinConnectTimeout: 20 * time.Second,
}

// Client calls a puzzled service. It is safe for concurrent use.
//
// Besides the methods below, it has every unary method of the API, as the generated
// clients declare it.
type Client struct {
	stubs

	conn    *grpc.ClientConn
	retries *retrier
}

// Option changes how a Client connects.
type Option func(*settings)

type settings struct {
	attempts   int
	token      string
	plainToken bool
	dial       []grpc.DialOption
}

// WithTLS connects by TLS. For mutual TLS, give the config a certificate.
// Without this option the connection is plain text.
func WithTLS(config *tls.Config) Option {
	return WithDialOptions(grpc.WithTransportCredentials(credentials.NewTLS(config)))
}

// WithToken sends a bearer token with each call. Beyond loopback that needs [WithTLS] or
// [WithPlaintextToken], and New fails without one of them.
func WithToken(token string) Option {
	return func(s *settings) { s.token = token }
}

// WithPlaintextToken lets the token travel without TLS to any address. It is for a network
// that encrypts on its own, such as a service mesh.
func WithPlaintextToken() Option {
	return func(s *settings) { s.plainToken = true }
}

// ErrTokenInClear is matched by New's error if a token would be sent where others could read it.
var ErrTokenInClear = errors.New("a token would be sent in clear beyond this machine")

// WithAttempts sets how many times in a row a call or a stream is tried. The
// default is 7, over about three seconds; 1 turns retries off. By default, a client whose
// target is a name also keeps trying for 45 seconds after it has lost a service that was
// answering, since the name may be about to lead to new replicas.
func WithAttempts(attempts int) Option {
	return func(s *settings) { s.attempts = max(attempts, 1) }
}

// WithDialOptions adds options for grpc.NewClient, after the SDK's own.
func WithDialOptions(options ...grpc.DialOption) Option {
	return func(s *settings) { s.dial = append(s.dial, options...) }
}

// New returns a client for a target such as "127.0.0.1:50051", "a:50051,b:50051" or
// "dns:///puzzled.default.svc:50051". It refuses any other form, and connects on the first call.
//
// gRPC looks a name up again when a connection is lost, but at most every 30 seconds. A
// program can shorten that with SetMinResolutionInterval in google.golang.org/grpc/resolver/dns.
func New(target string, options ...Option) (*Client, error) {
	retries := &retrier{}
	s := settings{dial: []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultServiceConfig(roundRobin),
		grpc.WithDisableServiceConfig(), // or each look-up would also wait for a TXT record
		grpc.WithKeepaliveParams(pings),
		grpc.WithConnectParams(reconnects),
		grpc.WithStaticStreamWindowSize(streamWindow),
		grpc.WithStaticConnWindowSize(connWindow),
		grpc.WithChainUnaryInterceptor(retries.unary),
	}}
	for _, option := range options {
		option(&s)
	}
	conn, err := s.connect(target)
	if err != nil {
		return nil, &Error{Code: codes.InvalidArgument, Message: err.Error(), cause: err}
	}
	retries.attempts = cmp.Or(s.attempts, defaultAttempts)
	retries.waitsForNames = s.attempts == 0 && canMove(conn.CanonicalTarget())
	return &Client{newStubs(apiConn{conn}), conn, retries}, nil
}

func (s *settings) connect(target string) (*grpc.ClientConn, error) {
	addresses := splitList(target)
	local := addresses != nil
	if addresses != nil {
		for _, address := range addresses {
			if err := checkAddress(address, true); err != nil {
				return nil, err
			}
			local = local && isLoopback(address)
		}
		var names grpc.DialOption
		target, names = listed(addresses)
		s.dial = append(s.dial, names)
	}
	// The first client, which connects to nothing, finds the faults that are not the token's.
	conn, err := grpc.NewClient(target, s.dial...)
	if err != nil {
		return nil, err
	}
	// gRPC takes a target whose scheme it does not know for a name to look up.
	if scheme, address := parts(conn.CanonicalTarget()); scheme == "dns" {
		err = checkAddress(address, false)
	}
	if err == nil && s.token == "" {
		return conn, nil
	}
	if conn.Close(); err != nil {
		return nil, err
	}
	if local = local || isLocal(conn.CanonicalTarget()); local {
		s.dial = append(s.dial, grpc.WithNoProxy()) // since a proxy may be elsewhere
	}
	conn, err = grpc.NewClient(target, append(s.dial, grpc.WithPerRPCCredentials(bearer{"Bearer " + s.token, !local && !s.plainToken}))...)
	if err != nil {
		return nil, fmt.Errorf("%w; add WithTLS, or WithPlaintextToken if the network encrypts on its own", ErrTokenInClear)
	}
	return conn, nil
}

// Conn returns the connection, for health checks and other generated clients.
func (c *Client) Conn() grpc.ClientConnInterface { return c.conn }

// Close ends all calls and closes the connection.
func (c *Client) Close() error { return c.conn.Close() }

type bearer struct {
	header   string
	needsTLS bool
}

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": b.header}, nil
}

func (b bearer) RequireTransportSecurity() bool { return b.needsTLS }
