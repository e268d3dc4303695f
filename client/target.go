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

// hostOf returns the host in an address, or at the end of a target.
func hostOf(target string) string {
	host := target[strings.LastIndexByte(target, '/')+1:]
	if alone, _, err := net.SplitHostPort(strings.TrimPrefix(host, "dns:")); err == nil {
		return alone
	}
	return host
}

// isLocal reports whether all that is sent to a target stays on this machine.
func isLocal(target string) bool {
	scheme, rest, hasScheme := strings.Cut(target, ":/")
	switch {
	case strings.HasPrefix(target, "unix:") || strings.HasPrefix(target, "unix-abstract:"):
		return true
	case hasScheme && scheme == "passthrough" && !strings.Contains(rest, ":"): // no network can dial that, so it is in memory
		return true
	case hasScheme && scheme != "dns" && scheme != "passthrough":
		return false
	}
	host := hostOf(target)
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || host == "localhost" || host == ""
}

// canMove reports whether a target, in canonical form, may come to mean other addresses.
func canMove(target string) bool {
	if strings.HasPrefix(target, "passthrough:") || strings.HasPrefix(target, "unix") || strings.HasPrefix(target, listScheme) {
		return false
	}
	_, err := netip.ParseAddr(hostOf(target))
	return err != nil && !isLocal(target)
}
