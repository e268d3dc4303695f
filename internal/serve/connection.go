package serve

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/time/rate"

	"github.com/puzzled/puzzled/internal/task"
)

// warnEvery keeps a flood of connections from being a flood of log lines too.
const warnEvery = 5 * time.Second

// Listener returns a listener whose connections the gate counts, and can close.
func (g *Gate) Listener(inner net.Listener) net.Listener {
	return &listener{Listener: inner, gate: g, refusals: rate.Sometimes{Interval: warnEvery}, shortages: rate.Sometimes{Interval: warnEvery}}
}

type listener struct {
	net.Listener
	gate                *Gate
	refusals, shortages rate.Sometimes
}

func (l *listener) Accept() (net.Conn, error) {
	for g := l.gate; ; {
		accepted, err := l.Listener.Accept()
		if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
			// Both servers wait and try again, and gRPC's says nothing.
			l.shortages.Do(func() {
				g.Log.Error("out of file descriptors, so no connection can be accepted; raise the limit or lower --max-connections", "error", err)
			})
		}
		if err != nil {
			return nil, err
		}
		c := &conn{Conn: accepted, host: accepted.RemoteAddr().String()}
		if from, err := netip.ParseAddrPort(c.host); err == nil {
			c.host = from.Addr().Unmap().String()
		}
		if err = g.connections.Take(c.host, 1); err == nil {
			c.turns = map[bool]task.Semaphore{false: make(task.Semaphore, membersTurns), true: make(task.Semaphore, strangersTurns)}
			c.open, c.end = context.WithCancel(g.closed)
			context.AfterFunc(c.open, func() { accepted.Close(); g.connections.Give(c.host, 1) })
			return c, nil
		}
		l.refusals.Do(func() {
			g.Log.Warn("refused a connection", "peer.address", accepted.RemoteAddr().String(), "error", err)
		})
		accepted.Close()
	}
}

// conn is a caller's connection.
type conn struct {
	net.Conn
	// host is the caller's address without its port.
	host string
	// open ends when the connection closes.
	open context.Context
	end  context.CancelFunc
	// turns is for its requests, with a token and without.
	turns map[bool]task.Semaphore
	// gRPC does not tell how far an upload has come. So the bytes that are read, and those of the
	// requests that have come whole, are shared evenly among the uploads under way.
	uploads, read, decoded atomic.Int64
	// unsent is the memory of its replies.
	unsent atomic.Int64
}

func (c *conn) apportion(sum *atomic.Int64, bytes int) {
	sum.Add(int64(bytes) / max(1, c.uploads.Load()))
}

func (c *conn) Read(into []byte) (int, error) {
	n, err := c.Conn.Read(into)
	c.apportion(&c.read, n)
	return n, err
}

func (c *conn) Close() error {
	defer c.end()
	return c.Conn.Close()
}

// CloseWrite lets net/http end a reply cleanly where it leaves a request unread.
func (c *conn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return errors.ErrUnsupported
}

// localAddr leads from a call to its connection. Both gRPC and net/http give a handler
// the connection's local address, and neither gives it the connection.
type localAddr struct {
	net.Addr
	conn *conn
}

func (c *conn) LocalAddr() net.Addr { return localAddr{c.Conn.LocalAddr(), c} }
