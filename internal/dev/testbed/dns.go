package testbed

import (
	"net"
	"net/netip"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// ServeDNS answers every query for an IPv4 address with the one that is current. It
// returns its own address.
func ServeDNS(t testing.TB, current *atomic.Pointer[netip.Addr]) string {
	port, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { port.Close() })
	go func() {
		packet := make([]byte, 1500)
		for {
			n, asker, err := port.ReadFrom(packet)
			var m dnsmessage.Message
			if err != nil || m.Unpack(packet[:n]) != nil {
				return
			}
			m.Response, m.Authoritative, m.Additionals = true, true, nil
			if q := m.Questions[0]; q.Type == dnsmessage.TypeTXT {
				t.Errorf("%s was asked for a TXT record, which some networks never answer", q.Name)
			} else if q.Type == dnsmessage.TypeA {
				m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: &dnsmessage.AResource{A: current.Load().As4()}}}
			}
			answer, _ := m.Pack()
			_, _ = port.WriteTo(answer, asker)
		}
	}()
	return port.LocalAddr().String()
}
