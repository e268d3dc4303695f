// Puzzled is the daemon: the service on a gRPC port and an HTTP port.
// docs/operating.md and docs/limits.md describe its settings.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"google.golang.org/grpc/grpclog"

	"github.com/puzzled/puzzled/internal/version"
	"github.com/puzzled/puzzled/server"
)

const (
	exitFailed     = 1
	exitBadSetting = 2
)

// stderr takes all that the daemon says, so that nothing waits for whoever reads it.
var stderr = newLossyLog(os.Stderr)

// lastWords is how long the daemon waits for its log before it exits.
const lastWords = 250 * time.Millisecond

func main() {
	defer stderr.flush(lastWords)
	signal.Ignore(syscall.SIGPIPE) // which a write would raise once the log's reader has gone
	log.SetOutput(stderr)
	if os.Getenv("GRPC_GO_LOG_SEVERITY_LEVEL") == "" {
		grpclog.SetLoggerV2(grpclog.NewLoggerV2(io.Discard, io.Discard, stderr))
	}
	settings, err := parseSettings(os.Args[1:])
	if errors.Is(err, pflag.ErrHelp) {
		return
	}
	exitOn(err, exitBadSetting)
	if settings.version {
		fmt.Println("puzzled version", version.String())
		return
	}
	if settings.healthCheck {
		exitOn(checkHealth(settings), exitFailed)
		return
	}
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	secrets := &credentials{}
	config, err := settings.config(secrets, stderr)
	exitOn(err, exitBadSetting)
	flushTraces := startTracing(&config)
	secrets.service, err = server.New(config)
	exitOn(err, exitBadSetting)

	go manageMemory(context.Background(), config.Limits)
	go keepFresh(context.Background(), secrets.sources, hangUps, config.Logger)
	err = serve(secrets.service, settings, config.Logger)
	flushTraces(config.Limits.DrainTimeout / 20)
	exitOn(err, exitFailed)
}

func exitOn(err error, code int) {
	if err != nil {
		fmt.Fprintln(stderr, "puzzled:", err)
		stderr.flush(lastWords)
		os.Exit(code)
	}
}

// serve listens until a signal comes or a port fails, and then drains.
func serve(service *server.Server, s *settings, log *slog.Logger) error {
	signalled, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	failed := make(chan error, 2)
	listening := []any{"version", version.String()}
	for _, port := range []struct {
		flag, addr string
		serve      func(net.Listener) error
	}{{"addr", s.addr, service.Serve}, {"http-addr", s.httpAddr, service.ServeWeb}} {
		if port.addr == "" {
			continue
		}
		listener, err := net.Listen("tcp", port.addr)
		if err != nil {
			return fmt.Errorf("--%s: %w", port.flag, err)
		}
		if s.exposes(listener.Addr()) {
			log.Warn("listening beyond loopback with no auth; set --token-file or --tls-client-ca", port.flag, listener.Addr().String())
		}
		listening = append(listening, port.flag, listener.Addr().String())
		go func() { failed <- port.serve(listener) }()
	}
	log.Info("serving", listening...)

	var err error
	select {
	case <-signalled.Done():
	case err = <-failed:
	}
	stop() // a second signal now ends the process at once
	log.Info("draining")
	service.Shutdown()
	log.Info("stopped")
	return err
}
