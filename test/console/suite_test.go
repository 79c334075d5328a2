// Package console_test runs 'kimctl console' on a real API server, with only the role kim-viewer. No operator runs, so the specs
// write each status themselves. test/demo has the console on the real operator.
package console_test

import (
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/kimctl"
	"github.com/kyma-project/kim/test/landscape"
)

var (
	ctx   = context.Background()
	world *landscape.Landscape
	// viewer is a kubeconfig with the role kim-viewer, which leads through the landscape's proxy.
	viewer string
)

func TestConsole(t *testing.T) {
	t.Setenv("KUBECONFIG", os.DevNull)
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv("GARDENER_KUBECONFIG", "")
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Console")
}

var _ = BeforeSuite(func() {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	var err error
	world, err = landscape.Start(ctx, landscape.Options{Bin: landscape.RepositoryBin(), OnlyKCP: true, Intercept: true})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(world.Stop)
	viewer = account("viewer", "kim-viewer")
})

var _ = AfterEach(func() { world.Traffic.Inject(nil) })

func account(name string, roles ...string) (kubeconfig string) {
	GinkgoHelper()
	kubeconfig, err := world.Account(ctx, name, roles...)
	Expect(err).NotTo(HaveOccurred())
	return kubeconfig
}

// run is kimctl to its end.
func run(args ...string) (code int, output string) {
	text := gbytes.NewBuffer()
	return kimctl.Run(ctx, "1.2.3", append([]string{"kimctl"}, args...), strings.NewReader(""), text, text), string(text.Contents())
}

// A site is a running console, with a visitor who keeps its cookie.
type site struct {
	link, base string
	visitor    *http.Client
	// header goes with each request.
	header http.Header
	stop   func()
}

// launch runs the console in this process, where the race detector sees it. It does not open the link.
func launch(kubeconfig string, args ...string) *site {
	GinkgoHelper()
	running, interrupt := context.WithCancel(ctx)
	out, ended := gbytes.NewBuffer(), make(chan int, 1)
	go func() {
		defer close(ended)
		ended <- kimctl.Run(running, "1.2.3", append([]string{"kimctl", "console", "--kubeconfig", kubeconfig}, args...), strings.NewReader(""), out, GinkgoWriter)
	}()
	s := &site{header: http.Header{}, stop: func() {
		interrupt()
		Expect(<-ended).To(BeZero(), "the exit code after Ctrl-C")
	}}
	DeferCleanup(s.stop)
	Eventually(out).Should(gbytes.Say(`^https?://\S+\n$`))
	s.link = strings.TrimSpace(string(out.Contents()))
	address, err := url.Parse(s.link)
	Expect(err).NotTo(HaveOccurred())
	s.base = address.Scheme + "://127.0.0.1:" + address.Port()
	jar, err := cookiejar.New(nil)
	Expect(err).NotTo(HaveOccurred())
	s.visitor = &http.Client{Jar: jar, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	DeferCleanup(s.visitor.CloseIdleConnections)
	return s
}

// enter opens the link, whatever the page then says.
func (s *site) enter() *site {
	GinkgoHelper()
	s.get(strings.TrimPrefix(s.link, s.base))
	return s
}

// open starts a console, and waits until it has read all that it watches.
func open(args ...string) *site {
	GinkgoHelper()
	s := launch(viewer, args...).enter()
	Eventually(s.getting("/")).Should(And(HaveField("Status", http.StatusOK), Not(say("main", "still under way"))))
	Eventually(s.getting("/deletions")).ShouldNot(say("main", "still under way"))
	return s
}

// A reply is a page, after any redirects.
type reply struct {
	Status int
	Path   string
	Header http.Header
	Body   string
}

func (s *site) request(path string) *http.Request {
	GinkgoHelper()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.base+path, nil)
	Expect(err).NotTo(HaveOccurred())
	request.Header = s.header.Clone()
	return request
}

func (s *site) get(path string) reply {
	GinkgoHelper()
	return s.send(s.request(path))
}

func (s *site) getting(path string) func() reply {
	return func() reply { return s.get(path) }
}

func (s *site) send(request *http.Request) reply {
	GinkgoHelper()
	response, err := s.visitor.Do(request)
	Expect(err).NotTo(HaveOccurred())
	body, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	Expect(response.Body.Close()).To(Succeed())
	return reply{Status: response.StatusCode, Path: response.Request.URL.RequestURI(), Header: response.Header, Body: string(body)}
}

// stream returns what the console sends a live tab. It is closed when the stream ends.
func (s *site) stream(path string) *gbytes.Buffer {
	GinkgoHelper()
	request := s.request(path)
	request.Header.Set("Accept", "text/event-stream")
	response, err := s.visitor.Do(request) //nolint:bodyclose // At the end of the spec.
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(response.Body.Close)
	return gbytes.BufferReader(response.Body)
}

func (r reply) find(selector string) *goquery.Selection {
	GinkgoHelper()
	document, err := goquery.NewDocumentFromReader(strings.NewReader(r.Body))
	Expect(err).NotTo(HaveOccurred())
	document.Find("button.copy").Remove()
	return document.Find(selector)
}

// texts has the words of each element that a selector finds.
func (r reply) texts(selector string) []string {
	return r.find(selector).Map(func(_ int, one *goquery.Selection) string { return strings.Join(strings.Fields(one.Text()), " ") })
}

func (r reply) link(selector string) string {
	GinkgoHelper()
	href, found := r.find(selector).Attr("href")
	Expect(found).To(BeTrue(), "a link at %s", selector)
	return href
}

// say matches a reply in which some element has all of the texts.
func say(selector string, texts ...string) OmegaMatcher {
	var all []OmegaMatcher
	for _, text := range texts {
		all = append(all, ContainSubstring(text))
	}
	return WithTransform(func(r reply) []string { return r.texts(selector) }, ContainElement(And(all...)))
}

func have(status int, heading string, texts ...string) OmegaMatcher {
	return And(HaveField("Status", status), say("h1", heading), say("main", texts...))
}
