package client_test

import (
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"

	"github.com/puzzled/puzzled/client"
	"github.com/puzzled/puzzled/internal/dev/testbed"
)

// New connects to nothing, so none of these targets is dialled.
func opens(target string, options ...client.Option) error {
	c, err := client.New(target, options...)
	if err == nil {
		c.Close()
	}
	return err
}

func TestATokenStaysOnThisMachineUnlessItIsEncryptedOrAllowedOut(t *testing.T) {
	token := client.WithToken("secret")
	for _, target := range []string{"127.0.0.1:1", "127.9.9.9:1", "[::1]:1", "localhost:1", "LOCALHOST:1", ":1", "dns:///localhost:1", "unix:///run/p", "unix:p", "passthrough:///memory", "127.0.0.1:1,localhost:2"} {
		if err := opens(target, token); err != nil {
			t.Errorf("%s: %v", target, err)
		}
	}
	for _, target := range []string{"192.0.2.1:1", "puzzled.test:1", "puzzled", "localhost.test:1", "dns:///puzzled:1", "dns://127.0.0.1/puzzled:1", "passthrough:///192.0.2.1:1", "127.0.0.1:1,192.0.2.1:1",
		"dns:///192.0.2.1:1?a=/", "192.0.2.1:1#/", "192.0.2.1:1?/localhost:1", "passthrough:///192.0.2.1%3A1"} {
		if err := opens(target, token); !errors.Is(err, client.ErrTokenInClear) {
			t.Errorf("%s: got %v", target, err)
		}
		ownTLS := client.WithDialOptions(grpc.WithTransportCredentials(credentials.NewTLS(nil)))
		if err := errors.Join(opens(target), opens(target, token, client.WithTLS(&tls.Config{})), opens(target, ownTLS, token), opens(target, client.WithPlaintextToken(), token)); err != nil {
			t.Errorf("%s: %v", target, err)
		}
	}
}

func TestATargetThatCannotWorkIsRefusedAtOnce(t *testing.T) {
	for _, target := range []string{"", "http://a:1", "https://a", "grpc://a:1", "a:1/path", "a:b", "a:70000", "a:1:2", "a:1,", "a:1,b", "a:1;b:2", "a:1 b:2", "dns:///a:1,b:2", "http://a:1,http://b:2"} {
		if _, refused := errors.AsType[*client.Error](opens(target)); !refused {
			t.Errorf("%q was taken", target)
		}
	}
}

func TestCallsGoRoundAListOfAddresses(t *testing.T) {
	first, second := testbed.Listen(t), testbed.Listen(t)
	for _, port := range []net.Listener{first, second} {
		replica := newServer(t)
		go func() { _ = replica.Serve(port) }()
	}
	_, number, _ := net.SplitHostPort(second.Addr().String())
	c, reached := newClient(t, first.Addr().String()+", localhost:"+number), map[string]bool{}
	testbed.Eventually(t, "both have answered", func() bool {
		var from peer.Peer
		if _, err := c.ScoreDarts(testbed.Context(t), aGame, grpc.Peer(&from)); err != nil {
			t.Fatal(err)
		}
		reached[from.Addr.String()] = true
		return len(reached) == 2
	})
}

func TestNoLookUpAsksForATXTRecord(t *testing.T) {
	port, replica := testbed.Listen(t), newServer(t)
	go func() { _ = replica.Serve(port) }()
	var current atomic.Pointer[netip.Addr]
	current.Store(new(netip.MustParseAddr("127.0.0.1")))
	_, number, _ := net.SplitHostPort(port.Addr().String())
	// The name server fails the test if it is asked for one.
	c := newClient(t, "dns://"+testbed.ServeDNS(t, &current)+"/puzzled.test.:"+number, grpc.WithNoProxy())
	if _, err := c.ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Error(err)
	}
}
