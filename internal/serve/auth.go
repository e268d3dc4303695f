package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"google.golang.org/grpc/codes"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

var errUnauthenticated = &Failure{
	code:    codes.Unauthenticated,
	reason:  pb.ErrorReason_ERROR_REASON_UNAUTHENTICATED,
	message: `this server needs a valid token, sent as "authorization: Bearer TOKEN"`,
}

// Tokens is the bearer tokens accepted. The zero value has none, and so needs none.
type Tokens struct {
	// Digests are all one length, so comparing them tells nothing of a token's length either.
	digests atomic.Pointer[[][sha256.Size]byte]
}

// SetTokens replaces the tokens, for the calls that begin afterwards.
// It refuses a token that no header could carry, without showing it.
func (t *Tokens) SetTokens(tokens []string) error {
	keys := make([][sha256.Size]byte, len(tokens))
	for i, token := range tokens {
		if !isHeaderWord(token) {
			return fmt.Errorf("token %d must be printable ASCII with no blanks", i+1)
		}
		keys[i] = sha256.Sum256([]byte(token))
	}
	t.digests.Store(&keys)
	return nil
}

// holder names the holder of the token in an authorization header, if it is one of these. The
// name outlasts a reload. It takes the same time whichever token matches, if any.
func (t *Tokens) holder(authorization string) (name string, stranger bool) {
	keys := t.digests.Load()
	if keys == nil || len(*keys) == 0 {
		return "", false
	}
	scheme, token, _ := strings.Cut(authorization, " ")
	digest, found := sha256.Sum256([]byte(token)), 0
	for _, key := range *keys {
		found |= subtle.ConstantTimeCompare(key[:], digest[:])
	}
	if found == 0 || !strings.EqualFold(scheme, "bearer") {
		return "", true
	}
	return "token " + string(digest[:]), false
}

// Authenticate is for the middleware's auth. The gate has already looked the token up, since
// it reads no request of a stranger's that would be refused here.
func Authenticate(ctx context.Context) (context.Context, error) {
	if CallOf(ctx).Stranger {
		return nil, errUnauthenticated
	}
	return ctx, nil
}

// NeedToken demands a token on a route that is no gRPC method, and so is outside the chain.
func NeedToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if CallOf(r.Context()).Stranger {
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.Header().Set(ReasonTrailer, errUnauthenticated.reason.String())
			http.Error(w, errUnauthenticated.message, http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func isHeaderWord(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}
