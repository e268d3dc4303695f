package gateway

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"connectrpc.com/connect"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/serve"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

// A request that never reaches a method is most often someone's first try with curl. It
// keeps its HTTP status, and gets a body in the form of any other failure, which says what
// to send.

func refuse(w http.ResponseWriter, status int, code connect.Code, reason pb.ErrorReason, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set(serve.ReasonTrailer, reason.String())
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"code": code.String(), "message": message, "reason": reason.String()}) // nobody is left to tell
}

// wording gives a body to connect's refusals of a verb or a content type, which have none,
// and adds the reason to any other failure that is JSON.
type wording struct {
	http.ResponseWriter
	request *http.Request
}

func (w wording) WriteHeader(status int) {
	switch status {
	case http.StatusMethodNotAllowed:
		refuse(w.ResponseWriter, status, connect.CodeUnimplemented, pb.ErrorReason_ERROR_REASON_UNIMPLEMENTED,
			fmt.Sprintf("found the verb %s, expected POST; %s", input.Quote(w.request.Method), advice(w.request.URL.Path)))
	case http.StatusUnsupportedMediaType:
		refuse(w.ResponseWriter, status, connect.CodeInvalidArgument, pb.ErrorReason_ERROR_REASON_MALFORMED_INPUT,
			fmt.Sprintf("found the content type %s, expected application/json; %s", input.Quote(w.request.Header.Get("Content-Type")), advice(w.request.URL.Path)))
	default:
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w wording) Write(data []byte) (int, error) {
	if w.Header().Get("Content-Type") != "application/json" {
		return w.ResponseWriter.Write(data)
	}
	_, err := w.ResponseWriter.Write(withReason(data, w.Header()))
	return len(data), err
}

// withReason adds any reason in the header to an error's JSON, where Connect has it only in a detail.
func withReason(failure []byte, header http.Header) []byte {
	rest, isError := bytes.CutPrefix(failure, []byte(`{"code":`))
	if reason := header.Get(serve.ReasonTrailer); isError && reason != "" {
		return fmt.Appendf(nil, `{"code":%s,"reason":%q}`, bytes.TrimSuffix(rest, []byte("}")), reason)
	}
	return failure
}

func (w wording) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() } // the next Write reports a failure

func (w wording) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// advice gives a call of a method that works.
func advice(route string) string {
	example := "{}"
	for _, m := range schema.Methods() {
		if schema.Path(m) == route {
			example, _ = schema.Example(m)
		}
	}
	return fmt.Sprintf("send the request as application/json, as in: curl --json '%s' HOST%s", example, route)
}

// isCall reports whether a request for no route was meant for a method, and not for a file.
func isCall(r *http.Request) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return r.Method != http.MethodGet && r.Method != http.MethodHead && r.URL.Path != "/" ||
		strings.HasPrefix(first, "puzzled.") || strings.HasPrefix(first, "grpc.") || strings.HasSuffix(first, "Service")
}

// unknownMethod names the routes that may have been meant: one whose method has that name,
// or else those of that service, or else all.
func unknownMethod(routes []string) http.HandlerFunc {
	all := slices.Sorted(slices.Values(routes))
	return func(w http.ResponseWriter, r *http.Request) {
		asked, meant := strings.ToLower(r.URL.Path), all
		for _, part := range []func(string) string{path.Dir, path.Base} {
			if like := slices.DeleteFunc(slices.Clone(all), func(route string) bool { return part(strings.ToLower(route)) != part(asked) }); len(like) > 0 {
				meant = like
			}
		}
		refuse(w, http.StatusNotFound, connect.CodeUnimplemented, pb.ErrorReason_ERROR_REASON_UNIMPLEMENTED,
			fmt.Sprintf("there is no such method; POST JSON to %s, which GET /openapi.json describes", strings.Join(meant, " or ")))
	}
}
