package gateway

import (
	"io"
	"net"
	"net/http"
	"net/netip"
	"time"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/serve"
)

// lingering is how long the rest of an HTTP/2 request is read after its reply. Some
// clients lose the reply if their upload is reset first.
const lingering = 250 * time.Millisecond

// Admit opens a call at the gate for every request of the HTTP port, and bounds its writes.
// A reply that is never read holds its handler, be it only one of the viewer's files.
func Admit(gate *serve.Gate, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		remote, _ := netip.ParseAddrPort(r.RemoteAddr)
		from := &peer.Peer{Addr: net.TCPAddrFromAddrPort(remote), LocalAddr: r.Context().Value(http.LocalAddrContextKey).(net.Addr)}
		if r.TLS != nil {
			from.AuthInfo = credentials.TLSInfo{State: *r.TLS}
		}
		call, err := gate.Open(from, r.URL.Path, r.Header.Get)
		if err != nil {
			// A body could block in its turn, and headers cannot.
			w.Header().Set(serve.ReasonTrailer, pb.ErrorReason_ERROR_REASON_SERVER_BUSY.String())
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		defer call.Close()
		call.Watchdog.Stop()
		timed := &timedWriter{ResponseWriter: w, control: http.NewResponseController(w), watchdog: &call.Watchdog}
		next.ServeHTTP(timed, r.WithContext(call.Into(r.Context())))
		if r.ProtoMajor != 2 {
			timed.arm() // for what net/http still has to flush
			return
		}
		// A deadline left on a stream may take effect after the stream has closed, and its timer
		// then keeps the stream in memory. Once flushed, a stream's end needs no window.
		timed.Flush()
		_ = timed.control.SetReadDeadline(time.Now().Add(lingering))
		_, _ = io.Copy(io.Discard, r.Body)
	})
}

// timedWriter gives each write a time of its own, since a server-wide write timeout would end
// a long stream whose reader is keeping up. When the watchdog fires, it ends the forwarded
// stream. The write has as long again, so that a reader who comes back is told why.
type timedWriter struct {
	http.ResponseWriter
	control  *http.ResponseController
	watchdog *serve.Watchdog
}

// Setting a deadline fails only on a closed connection, which the write then reports.
func (w *timedWriter) arm() { _ = w.control.SetWriteDeadline(time.Now().Add(2 * w.watchdog.Start())) }

// disarm follows each write, since HTTP/2 resets a stream whose deadline passes while it is idle.
func (w *timedWriter) disarm() {
	w.watchdog.Stop()
	_ = w.control.SetWriteDeadline(time.Time{})
}

func (w *timedWriter) Write(data []byte) (int, error) {
	w.watchdog.Count(len(data))
	w.arm()
	defer w.disarm()
	return w.ResponseWriter.Write(data)
}

// FlushError is what http.ResponseController calls.
func (w *timedWriter) FlushError() error {
	w.arm()
	defer w.disarm()
	return w.control.Flush()
}

func (w *timedWriter) Flush() { _ = w.FlushError() } // the next Write reports a failure

func (w *timedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
