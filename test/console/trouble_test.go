package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

func failWith(status int, resource string) {
	world.Traffic.Inject(func(r landscape.Request) landscape.Fault {
		if resource == "" || r.Resource == resource {
			return landscape.Fault{Status: status}
		}
		return landscape.Fault{}
	})
}

// kubeconfigFor has no credentials.
func kubeconfigFor(server string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	text := "{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}"
	Expect(os.WriteFile(path, fmt.Appendf(nil, text, server), 0o600)).To(Succeed())
	return path
}

var _ = Describe("A console in trouble", func() {
	BeforeEach(func() {
		DeferCleanup(emptyKCP)
		store("one")
	})

	expectOnEveryPage := func(s *site, heading string, texts ...string) {
		GinkgoHelper()
		Eventually(s.getting("/")).Should(have(http.StatusServiceUnavailable, heading, texts...))
		for _, path := range append(pagePaths(), "/fleet.csv", "/search?q=one") {
			Expect(s.get(path)).To(have(http.StatusServiceUnavailable, heading, texts...), path)
		}
	}

	It("says that nothing listens where KCP should be", func() {
		address, err := landscape.FreeAddress()
		Expect(err).NotTo(HaveOccurred())
		expectOnEveryPage(launch(kubeconfigFor("https://"+address)).enter(), "KCP cannot be read", "connection refused")
	})

	It("does not take a wrong namespace for an empty fleet", func() {
		expectOnEveryPage(launch(world.Path("kcp.kubeconfig"), "-n", "wrong").enter(), "does not seem to run in this namespace", "usually in kcp-system")
	})

	It("says that it lacks the role, and goes on when it gets that", func() {
		s := launch(account("newcomer")).enter()
		expectOnEveryPage(s, "lacks a right", "kim-viewer", `cannot list resource "runtimes"`)
		tab := s.stream("/fleet")
		account("newcomer", "kim-viewer")
		Eventually(tab).Should(gbytes.Say("1 Runtime<"))
	})

	DescribeTable("names the cause of a refusal", func(status int, heading string) {
		failWith(status, "")
		expectOnEveryPage(launch(viewer).enter(), heading)
	},
		Entry(nil, http.StatusUnauthorized, "does not accept the console's credentials"),
		Entry(nil, http.StatusNotFound, "lacks an API of KIM"),
	)

	It("is not ready, and shows no fleet, while its first list is under way", func() {
		answer := make(chan struct{})
		world.Traffic.Inject(func(r landscape.Request) landscape.Fault {
			if r.Resource == "runtimes" {
				return landscape.Fault{Hang: answer}
			}
			return landscape.Fault{}
		})
		s := launch(viewer).enter()
		expectOnEveryPage(s, "Reading the fleet")
		Expect(s.get("/readyz").Status).To(Equal(http.StatusServiceUnavailable))
		close(answer)
		Eventually(s.getting("/readyz")).Should(HaveField("Status", http.StatusOK))
	})

	It("shows the Runtimes without what it may not read, and calls nothing well that it could not check", func() {
		world.Traffic.Inject(func(r landscape.Request) landscape.Fault {
			if r.Resource == "configmaps" || r.Resource == "runtimerollouts" {
				return landscape.Fault{Status: http.StatusForbidden}
			}
			return landscape.Fault{}
		})
		s := open()
		Expect(s.get("/")).To(And(say(".notice", "Versions were not checked"), say("#problems", "in what could be checked"), say("#rollouts", "could not be read")))
		Expect(s.get("/deletions")).To(say("#brake", "not known"))
		Expect(s.get("/map")).To(say(".notice", "not checked"))
		for _, path := range []string{"/versions", "/rollouts", "/seeds/frankfurt"} {
			Expect(s.get(path)).To(have(http.StatusServiceUnavailable, "lacks a right"), path)
		}
	})

	DescribeTable("keeps the fleet under a banner with its age, until it has caught up", func(lose func()) {
		s := open()
		lose()
		Eventually(s.getting("/fleet")).Should(And(say("#lost", "lost its watch", "s ago"), say("h1", "1 Runtime")))
		Expect(s.get("/fleet.csv").Status).To(Equal(http.StatusServiceUnavailable))
		store("two")
		world.Traffic.Inject(nil)
		Eventually(s.getting("/fleet")).Should(And(Not(say("#lost")), say("h1", "2 Runtimes")))
	},
		Entry("when a watch cannot be resumed", func() {
			failWith(http.StatusServiceUnavailable, "runtimes")
			world.Traffic.Disconnect(landscape.KCP)
		}),
		Entry("when KCP hangs", func() {
			world.Traffic.Inject(func(landscape.Request) landscape.Fault { return landscape.Fault{Hang: make(chan struct{})} })
		}),
	)

	It("starts afresh when KCP has gone back to an earlier state", func() {
		restored, err := landscape.Start(ctx, landscape.Options{Bin: landscape.RepositoryBin(), OnlyKCP: true})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(restored.Stop)
		storeGarden(restored.KCP)
		// The first KCP must be further on than the second will get.
		for i := range 300 {
			Expect(world.KCP.Create(ctx, &corev1.ConfigMap{ObjectMeta: inKCP(fmt.Sprint("filler-", i))})).To(Succeed())
		}
		setHealth("one", kimv1.HealthUnhealthy)

		var current atomic.Pointer[httputil.ReverseProxy]
		use := func(server *landscape.Server) {
			target, err := url.Parse(server.Config.Host)
			Expect(err).NotTo(HaveOccurred())
			proxy := httputil.NewSingleHostReverseProxy(target)
			proxy.Transport, err = rest.TransportFor(server.Config)
			Expect(err).NotTo(HaveOccurred())
			current.Store(proxy)
		}
		use(world.KCP)
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().ServeHTTP(w, r) }))
		DeferCleanup(front.Close)
		s := launch(kubeconfigFor(front.URL)).enter()
		Eventually(s.getting("/fleet")).Should(say("h1", "1 Runtime"))
		// A watch that ends within a second and without an event is followed by a new list anyway.
		setHealth("one", kimv1.HealthHealthy)
		Eventually(s.getting("/fleet")).Should(say("tbody", "Healthy"))

		use(restored.KCP)
		front.CloseClientConnections()
		Eventually(s.getting("/fleet")).Should(And(have(http.StatusOK, "0 Runtimes", "KCP answers, and has no Runtime"), Not(say("#lost"))))
	})
})
