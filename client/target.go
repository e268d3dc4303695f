package client

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
)

// listScheme is that of a target which is a list of addresses.
const listScheme = "puzzled-list"

// listed returns the target and the option by which gRPC calls each of some addresses. A name
// among them is looked up each time that it is dialled, and is the one that TLS checks.
func listed(addresses []string) (string, grpc.DialOption) {
	var state resolver.State
	for _, address := range addresses {
		state.Endpoints = append(state.Endpoints, resolver.Endpoint{Addresses: []resolver.Address{{Addr: address, ServerName: address}}})
	}
	names := manual.NewBuilderWithScheme(listScheme)
	names.InitialState(state)
	return listScheme + ":///" + addresses[0], grpc.WithResolvers(names)
}

// splitList returns the addresses of a target such as "a:1,b:2", or nil if it is no list.
func splitList(target string) (addresses []string) {
	if !strings.Contains(target, ",") || strings.Contains(target, "/") {
		return nil
	}
	for address := range strings.SplitSeq(target, ",") {
		addresses = append(addresses, strings.TrimSpace(address))
	}
	return addresses
}

// checkAddress refuses what is not a host with a port, or else a host alone where that is allowed.
func checkAddress(address string, needsPort bool) error {
	host, port, err := net.SplitHostPort(address)
	if _, notIP := netip.ParseAddr(strings.Trim(address, "[]")); !needsPort && address != "" && (notIP == nil || !strings.Contains(address, ":")) {
		host, port, err = address, "443", nil // gRPC's default
	}
	if number, notNumber := strconv.ParseUint(port, 10, 16); err != nil || notNumber != nil || number == 0 || strings.ContainsAny(host, "/, ") {
		return fmt.Errorf("the address %q is not HOST:PORT, a list of those with commas between, or a gRPC target such as dns:///HOST:PORT", address)
	}
	return nil
}

// parts returns the scheme of a target in canonical form, and what gRPC will dial or look up.
func parts(canonical string) (scheme, address string) {
	scheme, rest, _ := strings.Cut(canonical, "://")
	_, address, _ = strings.Cut(rest, "/")
	return scheme, address
}

// hostOf returns the host in an address, which may have no port.
func hostOf(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return strings.Trim(address, "[]")
}

func isLoopback(address string) bool {
	host := hostOf(address)
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost") || host == "" && strings.HasPrefix(address, ":")
}

// isLocal reports whether all that is sent to a target in canonical form stays on this machine,
// provided that no proxy is used.
func isLocal(canonical string) bool {
	switch scheme, address := parts(canonical); scheme {
	case "unix", "unix-abstract":
		return true
	case "passthrough": // with no port, no network can dial it, so it is in memory
		return isLoopback(address) || !strings.Contains(address, ":")
	case "dns":
		return isLoopback(address)
	}
	return false
}

// canMove reports whether a target in canonical form may come to mean other addresses.
func canMove(canonical string) bool {
	scheme, address := parts(canonical)
	_, err := netip.ParseAddr(hostOf(address))
	return err != nil && scheme != "passthrough" && scheme != listScheme && !isLocal(canonical)
}
