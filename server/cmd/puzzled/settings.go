package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	_ "net/http/pprof" // on the default mux, which only --pprof serves
	"os"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"

	"github.com/puzzled/puzzled/server"
)

const usage = `puzzled solves, explains and checks five contest puzzles over gRPC and HTTP.

Usage:
  puzzled [flags]

Each flag is also PUZZLED_ and its name in the environment, as in PUZZLED_HTTP_ADDR.
The standard OTEL_* variables turn on tracing.

Flags:
`

type settings struct {
	addr, httpAddr                          string
	tlsCert, tlsKey, tlsClientCA, tokenFile string
	allowHosts, corsOrigins, frameAncestors []string
	logLevel                                slog.Level
	logFormat                               string
	publicWatch, pprof, version             bool
	limits                                  *server.Limits
	healthCheck                             bool
}

func (s *settings) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("puzzled", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() { fmt.Print(usage, flags.FlagUsages()) }
	flags.StringVar(&s.addr, "addr", "127.0.0.1:50051", "where to serve gRPC")
	flags.StringVar(&s.httpAddr, "http-addr", "127.0.0.1:50080", "where to serve the viewer, JSON calls and /metrics; empty turns it off")
	flags.StringVar(&s.tlsCert, "tls-cert", "", "PEM `file` of the certificate for both ports")
	flags.StringVar(&s.tlsKey, "tls-key", "", "PEM `file` of its key")
	flags.StringVar(&s.tlsClientCA, "tls-client-ca", "", "PEM `file` of the authorities whose client certificates are required")
	flags.StringVar(&s.tokenFile, "token-file", "", "`file` of the bearer tokens accepted, one a line, each with any name=NAME and allow=SCOPES")
	flags.StringSliceVar(&s.allowHosts, "allow-hosts", nil, "more `names` by which a loopback HTTP port with no tokens may be called")
	flags.StringSliceVar(&s.corsOrigins, "cors-origins", nil, "other `origins` whose pages may call the HTTP port")
	flags.BoolVar(&s.publicWatch, "public-watch", false, "let WatchPinball, and no other method, go without a token")
	flags.StringSliceVar(&s.frameAncestors, "frame-ancestors", nil, "`origins` whose pages may embed a live link")
	flags.TextVar(&s.logLevel, "log-level", slog.LevelInfo, "least `level` logged: debug (every call), info, warn or error")
	flags.StringVar(&s.logFormat, "log-format", "text", "text or json")
	flags.BoolVar(&s.pprof, "pprof", false, "serve /debug/pprof/ on the HTTP port")
	limits := flag.NewFlagSet("", flag.ContinueOnError)
	s.limits.RegisterFlags(limits)
	flags.AddGoFlagSet(limits)
	flags.BoolVar(&s.healthCheck, "health-check", false, "ask the daemon that has these settings whether it is serving, and exit 0 if so")
	flags.BoolVar(&s.version, "version", false, "print the version")
	return flags
}

// parseSettings reads the flags, and the environment for those not given.
func parseSettings(args []string) (*settings, error) {
	s := &settings{limits: server.DefaultLimits()}
	flags := s.flags()
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	var faults []error
	if flags.NArg() > 0 {
		faults = append(faults, fmt.Errorf("found the argument %q, expected only flags", flags.Arg(0)))
	}
	flags.VisitAll(func(f *pflag.Flag) {
		variable := "PUZZLED_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if value, set := os.LookupEnv(variable); set && !f.Changed && f.Name != "version" && f.Name != "health-check" {
			if err := flags.Set(f.Name, value); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", variable, err))
			}
		}
	})
	if _, _, err := net.SplitHostPort(s.addr); err != nil {
		faults = append(faults, fmt.Errorf("--addr: %w", err))
	}
	if _, _, err := net.SplitHostPort(s.httpAddr); err != nil && s.httpAddr != "" {
		faults = append(faults, fmt.Errorf("--http-addr: %w", err))
	}
	if s.pprof && s.httpAddr == "" {
		faults = append(faults, errors.New("--pprof needs --http-addr"))
	}
	if len(s.frameAncestors) > 0 && s.httpAddr == "" {
		faults = append(faults, errors.New("--frame-ancestors needs --http-addr"))
	}
	return s, errors.Join(faults...)
}

// config reads the files that the settings name.
func (s *settings) config(secrets *credentials, log *lossyLog) (server.Config, error) {
	logger, logErr := s.logger(log)
	secure, tlsErr := secrets.tls(s)
	tokens, tokenErr := secrets.tokens(s)
	config := server.Config{
		Logger: logger, TLS: secure, Tokens: tokens, Limits: s.limits,
		Collectors: []prometheus.Collector{log.dropped}, AllowHosts: s.allowHosts,
		CORSOrigins: s.corsOrigins, PublicWatch: s.publicWatch, FrameAncestors: s.frameAncestors,
	}
	if s.pprof {
		config.Debug = http.DefaultServeMux
	}
	return config, errors.Join(logErr, tlsErr, tokenErr)
}

func (s *settings) logger(out io.Writer) (*slog.Logger, error) {
	options := &slog.HandlerOptions{Level: s.logLevel}
	switch s.logFormat {
	case "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(out, options)), nil
	}
	return nil, fmt.Errorf("--log-format is %q, expected text or json", s.logFormat)
}

// exposes reports whether strangers could call a listener at addr.
func (s *settings) exposes(addr net.Addr) bool {
	return !addr.(*net.TCPAddr).IP.IsLoopback() && s.tokenFile == "" && s.tlsClientCA == ""
}
