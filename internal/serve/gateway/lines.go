package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"connectrpc.com/connect"
)

// serveLines serves a stream to a plain JSON request, a message to a line, since curl cannot
// write the binary prefix that Connect asks of one. To connect it is a unary call, whose reply
// is empty. A failure before the first message is that call's; a later one is the last line.
func serveLines(ctx context.Context, req *connect.Request[[]byte]) (*connect.Response[[]byte], error) {
	x, trailer := exchangeOf(ctx), http.Header{}
	err := x.forward(ctx, req.Msg, x.out.Header(), trailer, func(line []byte) error {
		x.lines.begun = true
		x.out.Header().Set("Content-Type", "application/x-ndjson")
		_, err := x.out.Write(append(line, '\n'))
		return errors.Join(err, http.NewResponseController(x.out).Flush())
	})
	if failure, ok := errors.AsType[*connect.Error](err); ok {
		trailer = failure.Meta()
	}
	for name, values := range trailer {
		if x.lines.begun {
			x.out.Header()[http.TrailerPrefix+name] = values
		}
	}
	return connect.NewResponse(new([]byte)), err
}

// lineWriter takes what connect writes. Once lines have begun, that can be only an error's body.
type lineWriter struct {
	http.ResponseWriter
	begun bool
}

func (w *lineWriter) WriteHeader(status int) {
	if !w.begun {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *lineWriter) Write(data []byte) (int, error) {
	if !w.begun || len(data) == 0 {
		return w.ResponseWriter.Write(data)
	}
	_, err := fmt.Fprintf(w.ResponseWriter, "{\"error\":%s}\n", withReason(data, w.Header()))
	return len(data), err
}
