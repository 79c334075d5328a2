package console_test

import (
	"bytes"
	"crypto/x509"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/test/landscape"
)

func tokenIn(kubeconfig string) string {
	GinkgoHelper()
	server, err := landscape.Connect(kubeconfig)
	Expect(err).NotTo(HaveOccurred())
	return server.Config.BearerToken
}

// expectNothing asks for each page, each file and a stream.
func expectNothing(s *site, status int, cause string) {
	GinkgoHelper()
	stream := s.request("/fleet")
	stream.Header.Set("Accept", "text/event-stream")
	replies := []reply{s.send(stream)}
	for _, path := range append(pagePaths(), "/runtimes/private", "/search?q=priv", "/fleet.csv", "/rollouts/upgrade/members.csv", "/elsewhere") {
		replies = append(replies, s.get(path))
	}
	Expect(replies).To(HaveEach(And(HaveField("Status", status), say("main", cause), HaveField("Body", Not(MatchRegexp("private|kcp-system|landscape"))))))
}

var _ = Describe("Who may see the fleet", func() {
	BeforeEach(func() {
		DeferCleanup(emptyKCP)
		store("private")
	})

	It("is, on a workstation, whoever has opened the link", func() {
		s, other := launch(viewer), launch(viewer)
		Expect(s.link).To(MatchRegexp(`^http://127\.0\.0\.1:\d+/\?token=\w{26}$`))
		expectNothing(s, http.StatusUnauthorized, "printed the link")
		Expect(s.get(strings.TrimPrefix(other.link, other.base)).Status).To(Equal(http.StatusUnauthorized))

		token := s.link[len(s.link)-26:]
		Eventually(s.getting("/fleet?token=" + token)).Should(And(say("tbody", "private"), HaveField("Body", Not(ContainSubstring(token)))))
		first := s.get("/?token=" + token)
		Expect(first.Header.Get("Set-Cookie")).To(HaveSuffix("; HttpOnly; SameSite=Strict"))
		Expect(first.Header.Get("Content-Security-Policy")).To(And(HavePrefix("default-src 'none'"), ContainSubstring("frame-ancestors 'none'"), Not(ContainSubstring("unsafe"))))

		By("keeping two consoles in one browser apart")
		other.visitor = s.visitor
		other.enter()
		Expect(s.get("/fleet")).To(say("tbody", "private"))

		By("refusing a name that a website has pointed at loopback")
		rebound := s.request("/fleet?token=" + token)
		rebound.Host = "rebound.example.org"
		Expect(s.send(rebound)).To(And(HaveField("Status", http.StatusMisdirectedRequest), HaveField("Body", Not(ContainSubstring("private")))))

		write := s.request("/fleet")
		write.Method = http.MethodPost
		Expect(s.send(write).Status).To(Equal(http.StatusMethodNotAllowed))
	})

	DescribeTable("is never everybody, because the console does not start", func(flags, cause string) {
		code, output := run(append([]string{"console", "--kubeconfig", viewer}, strings.Fields(flags)...)...)
		Expect(output).To(And(HavePrefix("error: "), ContainSubstring(cause)))
		Expect(code).To(Equal(1))
	},
		Entry(nil, "--listen :8080", "not on loopback"),
		Entry(nil, "--listen 0.0.0.0:8080", "not on loopback"),
		Entry(nil, "--listen [::]:8080", "not on loopback"),
		Entry(nil, "--listen 8080", "want HOST:PORT"),
		Entry(nil, "--cert-path /nowhere", "needs --shared"),
		Entry(nil, "--shared --cert-path /nowhere", "/nowhere/tls.crt"),
		Entry(nil, "--gardener-dashboard-url javascript:alert(1)", "want a URL"),
	)

	It("is not left to a proxy that would answer for any token", func() {
		code, output := run("console", "--shared", "--kubeconfig", kubeconfigFor("http://127.0.0.1:1"))
		Expect(output).To(ContainSubstring("has no TLS"))
		Expect(code).To(Equal(1))
	})

	It("is, in the chart's console, whoever KCP lets list Runtimes", Label("chart"), func() {
		rendered, err := exec.Command(filepath.Join(landscape.RepositoryBin(), "helm"), "template", "kim", "../../config/chart", "--namespace=kcp-system", "--kube-version=1.34.0",
			"--set-file=config=../../config/samples/operator/config.yaml", "--set=console.enabled=true,console.certificateSecret=tls", "--show-only=templates/console.yaml").Output()
		Expect(err).NotTo(HaveOccurred())
		directory := GinkgoT().TempDir()
		certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
		Expect(err).NotTo(HaveOccurred())
		for name, content := range map[string][]byte{"console.yaml": rendered, "tls.crt": certificate, "tls.key": key} {
			Expect(os.WriteFile(filepath.Join(directory, name), content, 0o600)).To(Succeed())
		}
		Expect(world.KCP.ApplyFiles(ctx, os.DirFS(directory), "console.yaml")).To(Succeed())
		deployment := &appsv1.Deployment{ObjectMeta: inKCP("kim-console")}
		Expect(world.KCP.Get(ctx, client.ObjectKeyFromObject(deployment), deployment)).To(Succeed())
		pod := deployment.Spec.Template.Spec

		// As the kubelet would run it, with the rights that the chart gives, but on loopback.
		s := launch(account(pod.ServiceAccountName), slices.Concat(pod.Containers[0].Args[1:], []string{"--listen=127.0.0.1:0", "--cert-path=" + directory})...)
		trusted := s.visitor.Transport.(*http.Transport).TLSClientConfig
		trusted.InsecureSkipVerify, trusted.RootCAs = false, x509.NewCertPool()
		Expect(trusted.RootCAs.AppendCertsFromPEM(bytes.Clone(certificate))).To(BeTrue())
		Eventually(s.getting(pod.Containers[0].ReadinessProbe.HTTPGet.Path)).Should(HaveField("Status", http.StatusOK))
		Expect(s.get(pod.Containers[0].LivenessProbe.HTTPGet.Path).Status).To(Equal(http.StatusOK))

		expectNothing(s, http.StatusUnauthorized, "needs a bearer token")
		s.header.Set("Authorization", "Bearer made-up")
		expectNothing(s, http.StatusUnauthorized, "does not accept your token")
		s.header.Set("Authorization", "Bearer "+tokenIn(account("stranger")))
		expectNothing(s, http.StatusForbidden, "Ask for the role kim-viewer")

		By("admitting nobody while KCP cannot be asked")
		s.header.Set("Authorization", "Bearer "+tokenIn(account("supporter", "kim-viewer")))
		failWith(http.StatusServiceUnavailable, "selfsubjectaccessreviews")
		expectNothing(s, http.StatusServiceUnavailable, "KCP does not answer")
		world.Traffic.Inject(nil)
		Eventually(s.getting("/runtimes/private")).Should(And(say("h1", "private"), say("code", "kimctl check private")))

		By("ending a stream when its visitor loses the right")
		tab := s.stream("/fleet")
		Eventually(tab).Should(gbytes.Say("private"))
		Expect(world.KCP.Delete(ctx, &rbacv1.RoleBinding{ObjectMeta: inKCP("supporter-kim-viewer")})).To(Succeed())
		Eventually(tab).Should(gbytes.Say("event: reload"))
		Eventually(tab.Closed).Should(BeTrue())
		expectNothing(s, http.StatusForbidden, "Ask for the role kim-viewer")
	})
})
