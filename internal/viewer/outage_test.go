package viewer_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/puzzled/puzzled/server"
)

// unreliable is a proxy before the real server, behind which the API can hang or go away.
// The viewer's files are always served, so that a page can be reloaded meanwhile.
type unreliable struct {
	url string

	mu sync.Mutex
	// down, if set, answers in the API's place.
	down http.HandlerFunc
	// thawed is closed while the API does not hang.
	thawed chan struct{}
}

func serveUnreliably(t *testing.T) *unreliable {
	t.Helper()
	u := &unreliable{thawed: make(chan struct{})}
	u.restore()
	proxy := serve(t, server.Config{}).proxy()
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch down, _ := u.state(); {
		case !strings.Contains(r.URL.Path, "/puzzled.v1."):
			proxy.ServeHTTP(w, r)
		case down != nil:
			down(w, r)
		default:
			proxy.ServeHTTP(held{w, r, u}, r)
		}
	}))
	t.Cleanup(func() {
		u.restore()
		front.Close()
	})
	u.url = front.URL + "/"
	return u
}

func (u *unreliable) state() (down http.HandlerFunc, thawed <-chan struct{}) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.down, u.thawed
}

// hang holds back every reply, and every further message of a stream.
func (u *unreliable) hang() {
	u.restore()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.thawed = make(chan struct{})
}

func (u *unreliable) answer(status int, body string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.down = func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }
}

func (u *unreliable) restore() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.down = nil
	select {
	case <-u.thawed:
	default:
		close(u.thawed)
	}
}

// held is a reply that is written only while the API does not hang.
type held struct {
	http.ResponseWriter
	request *http.Request
	proxy   *unreliable
}

func (h held) Write(data []byte) (int, error) {
	_, thawed := h.proxy.state()
	select {
	case <-thawed:
		return h.ResponseWriter.Write(data)
	case <-h.request.Context().Done():
		return 0, h.request.Context().Err()
	}
}

func (h held) Unwrap() http.ResponseWriter { return h.ResponseWriter }
