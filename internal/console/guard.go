package console

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/cache"
)

// A Guard says who may see the fleet.
type Guard interface {
	// Serves tells whether the console answers to a request's Host header.
	Serves(host string) bool
	// Admit is asked for each request, and again while a stream lasts. It may add headers to the answer.
	Admit(answer http.Header, r *http.Request) error
}

// IsLoopback takes a host, with or without a port.
func IsLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

const tokenParameter = "token"

// A LinkGuard is for a workstation. It keeps out the machine's other users, and the websites that its user has open.
type LinkGuard struct {
	token, cookie string
}

// NewLinkGuard draws a token, and returns the link with it for a console that listens at an address.
func NewLinkGuard(listening *net.TCPAddr) (_ *LinkGuard, link string) {
	// Cookies are not kept apart by port, and an SRE may run one console for each landscape.
	g := &LinkGuard{token: rand.Text(), cookie: fmt.Sprint("kim-console-", listening.Port)}
	return g, "http://" + listening.String() + "/?" + tokenParameter + "=" + g.token
}

// Serves refuses any other name. A website could point one of its own at loopback, and then read the pages.
func (*LinkGuard) Serves(host string) bool {
	return IsLoopback(host)
}

// Admit takes the token from the link, and from then on from a cookie. It sends no redirect,
// since a browser that came from another site would not send the cookie along with that.
func (g *LinkGuard) Admit(answer http.Header, r *http.Request) error {
	if g.is(r.URL.Query().Get(tokenParameter)) {
		//nolint:gosec // On loopback there is no TLS, and not every browser would take a secure cookie.
		answer.Add("Set-Cookie", (&http.Cookie{Name: g.cookie, Value: g.token, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode}).String())
		return nil
	}
	if cookie, err := r.Cookie(g.cookie); err == nil && g.is(cookie.Value) {
		return nil
	}
	return &failure{
		Status: http.StatusUnauthorized, Title: "Open the console's link first",
		Cause: "'kimctl console' printed the link as its first line, and each start has a new one. If you have opened that link and came here from another site, press Enter in the address bar.",
	}
}

func (g *LinkGuard) is(token string) bool {
	return subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) == 1
}

const (
	// reviewLasts is how long KCP's answer about a token is used. It bounds how long access outlives its removal.
	reviewLasts = 10 * time.Second
	// The limits keep a flood of made-up tokens away from KCP.
	reviewsPerSecond, reviewBurst = 50, 500
	maxRememberedTokens           = 5000
)

// A TokenGuard is for a shared console. It admits those whom KCP would let list the Runtimes.
type TokenGuard struct {
	// mayList asks KCP as the token's user. It fails with Unauthorized if KCP does not know the token.
	mayList func(ctx context.Context, token string) (bool, error)
	// admitted has the digests of the tokens that KCP has accepted lately.
	admitted *cache.LRUExpireCache
	reviews  *rate.Limiter
}

// NewTokenGuard takes the function that asks KCP.
func NewTokenGuard(mayList func(ctx context.Context, token string) (bool, error)) *TokenGuard {
	return &TokenGuard{mayList: mayList, admitted: cache.NewLRUExpireCache(maxRememberedTokens), reviews: rate.NewLimiter(reviewsPerSecond, reviewBurst)}
}

// Serves takes any name, since a proxy in front may have one of its own.
func (*TokenGuard) Serves(string) bool {
	return true
}

// Admit takes a bearer token, and nothing else.
func (g *TokenGuard) Admit(answer http.Header, r *http.Request) error {
	unknown := func(cause string) error {
		answer.Set("WWW-Authenticate", "Bearer")
		return &failure{Status: http.StatusUnauthorized, Title: "You are not logged in", Cause: cause}
	}
	words := strings.Fields(r.Header.Get("Authorization"))
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return unknown("This console needs a bearer token that KCP accepts, in the header Authorization.")
	}
	digest := sha256.Sum256([]byte(words[1]))
	if _, known := g.admitted.Get(digest); known {
		return nil
	}
	if !g.reviews.Allow() {
		answer.Set("Retry-After", "1")
		return &failure{Status: http.StatusTooManyRequests, Title: "Too many tokens to check", Cause: "Try again in a moment."}
	}
	allowed, err := g.mayList(r.Context(), words[1])
	switch {
	case apierrors.IsUnauthorized(err):
		return unknown("KCP does not accept your token. It may have expired.")
	case err != nil && !apierrors.IsForbidden(err):
		return fmt.Errorf("checking a token: %w", err)
	case !allowed:
		return &failure{Status: http.StatusForbidden, Title: "You lack the right to see the fleet", Cause: "KCP does not let you list Runtimes. Ask for the role kim-viewer."}
	}
	g.admitted.Add(digest, struct{}{}, reviewLasts)
	return nil
}
