package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"google.golang.org/grpc/codes"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

var (
	errUnauthenticated = &Failure{
		code: codes.Unauthenticated, reason: pb.ErrorReason_ERROR_REASON_UNAUTHENTICATED,
		message: `this server needs a valid token, sent as "authorization: Bearer TOKEN"`,
	}
	errDenied = &Failure{code: codes.PermissionDenied, reason: pb.ErrorReason_ERROR_REASON_PERMISSION_DENIED, message: "this token is not allowed to do that"}
)

// Tokens is the bearer tokens accepted. The zero value has none, and so needs none.
type Tokens struct{ grants atomic.Pointer[[]grant] }

// grant is one token, and what its holder may do.
type grant struct {
	// Digests are all one length, so comparing them tells nothing of a token's length either.
	digest [sha256.Size]byte
	// name is for the log. caller is for the limits, and outlasts a reload.
	name, caller string
	// allow is nil if everything is allowed.
	allow []string
}

// SetTokens replaces the tokens, for the calls that begin afterwards. Each line is
// "TOKEN [name=NAME] [allow=SCOPE,...]". An error repeats none of it, since that may be a secret.
func (t *Tokens) SetTokens(lines []string) error {
	grants := make([]grant, len(lines))
	for i, line := range lines {
		token, rest, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " ")
		g := &grants[i]
		g.digest, g.name = sha256.Sum256([]byte(token)), fmt.Sprint("token-", i+1)
		g.caller = "token " + string(g.digest[:])
		sound := isHeaderWord(token) && !strings.HasPrefix(token, "name=") && !strings.HasPrefix(token, "allow=")
		for word := range strings.FieldsSeq(rest) {
			switch key, value, _ := strings.Cut(word, "="); {
			case key == "name" && value != "":
				g.name, g.caller = value, "name "+value
			case key == "allow":
				g.allow = append(g.allow, strings.Split(strings.ReplaceAll(value, "puzzled.v1.", ""), ",")...)
			default:
				sound = false
			}
		}
		if !sound {
			return fmt.Errorf("token %d must be one word of printable ASCII, followed only by name=NAME and allow=SCOPE,SCOPE", i+1)
		} else if at := slices.IndexFunc(g.allow, func(scope string) bool { return !isScope(scope) }); at >= 0 {
			return fmt.Errorf("token %d: item %d of allow= is not a service such as PinballService, a method such as JudgeService/CheckOutput, ServerReflection, metrics or debug", i+1, at+1)
		} else if slices.ContainsFunc(grants[:i], func(earlier grant) bool { return earlier.digest == g.digest && !slices.Equal(earlier.allow, g.allow) }) {
			return fmt.Errorf("token %d repeats an earlier one, and allows something else", i+1)
		}
	}
	t.grants.Store(&grants)
	return nil
}

// scopesOf returns the words that allow a path, such as "JudgeService" and
// "JudgeService/CheckOutput". That of /metrics is "metrics".
func scopesOf(path string) (service, method string) {
	service, method, _ = strings.Cut(strings.TrimPrefix(path, "/"), "/")
	service = service[strings.LastIndexByte(service, '.')+1:]
	return service, service + "/" + method
}

func isScope(word string) bool {
	for _, m := range schema.Methods() {
		if service, method := scopesOf(schema.Path(m)); word == service || word == method {
			return true
		}
	}
	return word == "ServerReflection" || word == "metrics" || word == "debug"
}

// HasTokens reports whether callers need one.
func (t *Tokens) HasTokens() bool {
	grants := t.grants.Load()
	return grants != nil && len(*grants) > 0
}

// check returns the grant of the token in an authorization header, and the reason why it may not
// have a path, if there is one. It takes the same time whichever token matches, if any.
func (t *Tokens) check(authorization, path string) (grant, *Failure) {
	if !t.HasTokens() {
		return grant{}, nil
	}
	scheme, token, _ := strings.Cut(authorization, " ")
	grants, digest, found := *t.grants.Load(), sha256.Sum256([]byte(token)), -1
	for i := range grants {
		found = subtle.ConstantTimeSelect(subtle.ConstantTimeCompare(grants[i].digest[:], digest[:]), i, found)
	}
	if found < 0 || !strings.EqualFold(scheme, "bearer") {
		return grant{}, errUnauthenticated
	}
	g := grants[found]
	if service, method := scopesOf(path); g.allow != nil && !slices.Contains(g.allow, service) && !slices.Contains(g.allow, method) {
		return g, errDenied
	}
	return g, nil
}

// Authenticate is for the middleware's auth. The gate has already checked the token, since it
// reads no request that would be refused here.
func Authenticate(ctx context.Context) (context.Context, error) {
	if denied := CallOf(ctx).denied; denied != nil {
		return nil, denied
	}
	return ctx, nil
}

// NeedToken does the same for a route that is no gRPC method, and so is outside the chain.
func NeedToken(log *slog.Logger, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		call := CallOf(r.Context())
		denied, status, fields := call.denied, http.StatusForbidden, []any{"route", r.Pattern, "caller", call.LogName, "peer.address", r.RemoteAddr}
		if denied == nil {
			log.Debug("served a route", fields...)
			next.ServeHTTP(w, r)
			return
		}
		if denied == errUnauthenticated {
			status = http.StatusUnauthorized
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
		log.Warn("refused a route", append(fields, "reason", denied.reason.String())...)
		w.Header().Set(ReasonTrailer, denied.reason.String())
		http.Error(w, denied.message, status)
	})
}

func isHeaderWord(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}
