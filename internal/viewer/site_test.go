package viewer_test

import (
	"context"
	"flag"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/puzzled/puzzled/internal/dev/testbed"
	interceptors "github.com/puzzled/puzzled/internal/serve"
	"github.com/puzzled/puzzled/server"
)

var lag = flag.Duration("lag", 0, "hold up each call for a random time of at most this, to bring out races")

// site is the real server, on its HTTP port.
type site struct {
	addr, url string
	stop      func()
}

func serve(t *testing.T, config server.Config) site {
	t.Helper()
	return serveAt(t, config, "127.0.0.1:0")
}

func serveAt(t *testing.T, config server.Config, addr string) site {
	t.Helper()
	// A connection that the browser has opened ahead of need would hold a drain for 5 s.
	if config.Limits == nil {
		config.Limits = server.DefaultLimits()
	}
	config.Limits.DrainTimeout = 100 * time.Millisecond
	if *lag > 0 {
		holdUp := interceptors.Around(func(_ context.Context, next func() error) error {
			time.Sleep(rand.N(*lag))
			return next()
		})
		config.UnaryInterceptors = append(config.UnaryInterceptors, holdUp.Unary)
		config.StreamInterceptors = append(config.StreamInterceptors, holdUp.Stream)
	}
	service, err := server.New(config)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error, 1)
	go func() { served <- service.ServeWeb(listener) }()
	stop := sync.OnceFunc(func() {
		service.Shutdown()
		if err := testbed.Receive(t, "the HTTP port to close", served); err != nil {
			t.Errorf("serving: %v", err)
		}
	})
	t.Cleanup(stop)
	return site{listener.Addr().String(), "http://" + listener.Addr().String() + "/", stop}
}

func (s site) proxy() http.Handler {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.addr})
	proxy.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError) // it reports each stream that a page ends
	return proxy
}
