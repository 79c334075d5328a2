package registrycache

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func standbyFor(address *string) relay {
	unused, _ := recordingListener()
	return newRelay(nil, unused, func(context.Context) (string, error) { return *address, nil })
}

func serve(t *testing.T, events http.Handler) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(eventServer("", events).Server.Handler)
	t.Cleanup(server.Close)
	return server
}

func TestAStandbyGivesTheLeadersAnswer(t *testing.T) {
	g := NewWithT(t)
	l, queue := recordingListener()
	elected := make(chan struct{})
	close(elected)
	standby := standbyFor(new(serve(t, newRelay(elected, l, nil)).Listener.Addr().String()))
	cert := "Cert=" + url.PathEscape(certificateFor(g, "known"))

	g.Expect(post(standby, "POST", "", "{}")).To(Equal(http.StatusUnauthorized))
	g.Expect(post(standby, "POST", cert, "{}"+strings.Repeat(" ", maxBody))).To(Equal(http.StatusRequestEntityTooLarge))
	g.Expect(post(standby, "POST", cert, "{}")).To(Equal(http.StatusOK))
	l.mu.Lock()
	defer l.mu.Unlock()
	g.Expect(queue.delays).To(HaveLen(1))
}

func TestAStandbyAcceptsNothingWithoutALeader(t *testing.T) {
	g := NewWithT(t)
	cert := "Cert=" + url.PathEscape(certificateFor(g, "known"))
	var address string
	standby := standbyFor(&address)
	itself := serve(t, standby)
	address = itself.Listener.Addr().String()
	g.Expect(post(standby, "POST", cert, "{}")).To(Equal(http.StatusServiceUnavailable), "its own address from an earlier term")

	itself.Close()
	g.Expect(post(standby, "POST", cert, "{}")).To(Equal(http.StatusServiceUnavailable), "a leader that has gone")

	standby.leaderAddress = func(context.Context) (string, error) { return "", errors.New("none") }
	g.Expect(post(standby, "POST", cert, "{}")).To(Equal(http.StatusServiceUnavailable), "no address")
}
