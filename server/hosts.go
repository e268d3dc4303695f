package server

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/input"
)

// checkHost guards a loopback port that nothing else does. Any web page can reach such a port
// by making its own name lead to 127.0.0.1, and the browser then lets it read the replies. That
// name is in the Host header. An address, or a name under localhost, cannot be any page's own.
func (s *Server) checkHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		local, _ := netip.ParseAddrPort(r.Context().Value(http.LocalAddrContextKey).(net.Addr).String())
		guarded := s.gate.HasTokens() || r.TLS != nil && len(r.TLS.VerifiedChains) > 0 || !local.Addr().IsLoopback()
		name := hostName(r.Host)
		if _, err := netip.ParseAddr(name); guarded || err == nil || name == "" || strings.HasSuffix("."+name, ".localhost") ||
			slices.Contains(s.config.AllowHosts, name) {
			next.ServeHTTP(w, r)
			return
		}
		s.log.Warn("refused a host", "host", input.Quote(name), "peer.address", r.RemoteAddr)
		http.Error(w, fmt.Sprintf("this server does not answer to the name %s; add it to --allow-hosts, or require tokens", input.Quote(name)), http.StatusForbidden)
	})
}

// hostName returns the name in a Host header, without its port.
func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// parseHosts returns names as checkHost compares them.
func parseHosts(hosts []string) (names []string, err error) {
	for _, host := range hosts {
		name := hostName(strings.TrimSpace(host))
		if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
			return nil, fmt.Errorf("allow-hosts has %q, expected a name such as puzzled.example", host)
		}
		names = append(names, name)
	}
	return names, nil
}
