package registrycache

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/time/rate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/kube"
)

// recorder notes after what delay each sync was asked for.
type recorder struct {
	kube.Queue

	delays []time.Duration
}

func (r *recorder) AddAfter(_ reconcile.Request, delay time.Duration) {
	r.delays = append(r.delays, delay)
}

func recordingListener() (*listener, *recorder) {
	l, queue := newListener(func(_ context.Context, id string) []string {
		return map[string][]string{"known": {"runtime"}}[id]
	}), &recorder{}
	l.queue = queue
	return l, queue
}

func certificateFor(g Gomega, name string) string {
	public, key, err := ed25519.GenerateKey(rand.Reader)
	g.Expect(err).NotTo(HaveOccurred())
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, key)
	g.Expect(err).NotTo(HaveOccurred())
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func post(events http.Handler, method, header, body string) int {
	request, reply := httptest.NewRequest(method, eventPath, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("X-Forwarded-Client-Cert", header)
	eventServer("", events).Server.Handler.ServeHTTP(reply, request)
	return reply.Code
}

func TestListenerReplies(t *testing.T) {
	g := NewWithT(t)
	cert := func(name string) string {
		return `Hash=1;Cert="` + url.PathEscape(certificateFor(g, name)) + `";Subject="CN=other"`
	}
	for name, c := range map[string]struct {
		method, header, body string
		code, syncs          int
	}{
		"an event":           {"POST", cert("known"), `{"watched":{},"watchedGvk":{}}`, 200, 1},
		"escaped as a query": {"POST", "Cert=" + url.QueryEscape(certificateFor(g, "known")), "{}", 200, 1},
		"at the size limit":  {"POST", cert("known"), "{}" + strings.Repeat(" ", maxBody-2), 200, 1},
		"an unknown runtime": {"POST", cert("stranger"), "{}", 200, 0},
		"another method":     {"GET", cert("known"), "{}", 405, 0},
		"too large":          {"POST", cert("known"), "{}" + strings.Repeat(" ", maxBody-1), 413, 0},
		"no certificate":     {"POST", "", "{}", 401, 0},
		"a bad certificate":  {"POST", `Cert="%zz"`, "{}", 401, 0},
		"no common name":     {"POST", cert(""), "{}", 400, 0},
		"bad JSON":           {"POST", cert("known"), "{", 500, 0},
	} {
		l, queue := recordingListener()
		g.Expect(post(l, c.method, c.header, c.body)).To(Equal(c.code), name)
		g.Expect(queue.delays).To(HaveLen(c.syncs), name)
	}
}

func TestListenerLimitsRequests(t *testing.T) {
	l, _ := recordingListener()
	l.requests = rate.NewLimiter(0, 1)
	NewWithT(t).Expect([]int{post(l, "POST", "", ""), post(l, "POST", "", "")}).To(Equal([]int{http.StatusUnauthorized, http.StatusTooManyRequests}))
}

func TestEventsShareASyncAndTheLastIsNotLost(t *testing.T) {
	l, queue := recordingListener()
	const ms = time.Millisecond
	start := time.Unix(1e9, 0)
	for _, after := range []time.Duration{0, 100, 200, 900, 1500, 9000} {
		l.requestSync("runtime", start.Add(after*ms))
	}
	NewWithT(t).Expect(queue.delays).To(Equal([]time.Duration{0, 900 * ms, 800 * ms, 100 * ms, 500 * ms, 0}))
}
