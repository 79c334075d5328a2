package e2e_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"

	"github.com/kyma-project/kim/config"
)

var _ = It("With no flag set, the manager takes the lease, and only those whom KCP allows get the metrics, over TLS", func() {
	dir := GinkgoT().TempDir()
	missing := launchManager("--metrics-secure", "--metrics-cert-path="+dir)
	Eventually(missing.Exited()).Should(BeClosed())
	Expect(missing.Log()).To(ContainSubstring("--metrics-cert-path: open"))

	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	Expect(err).NotTo(HaveOccurred())
	Expect(os.WriteFile(filepath.Join(dir, "tls.crt"), certificate, 0o600)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(dir, "tls.key"), key, 0o600)).To(Succeed())
	Expect(world.KCP.ApplyFiles(ctx, config.Files, "features/secure-metrics/kcp.yaml")).To(Succeed())
	for _, account := range []string{"prometheus", "stranger"} {
		kubectlInKCP("create", "serviceaccount", account)
		DeferCleanup(func() { kubectlInKCP("delete", "serviceaccount", account) })
	}
	kubectlInKCP("create", "clusterrolebinding", "prometheus", "--clusterrole=kim-metrics-reader", "--serviceaccount=kcp-system:prometheus")
	DeferCleanup(func() { kubectlInKCP("delete", "clusterrolebinding", "prometheus") })
	operator := startWithDefaults("--metrics-cert-path=" + dir)
	Eventually(kubectlInKCP).WithArguments("get", "leases", "-o", "name").Should(ContainSubstring("f1c68560.kyma-project.io"))

	scrape := func(account string) (string, error) {
		settings := &rest.Config{TLSClientConfig: rest.TLSClientConfig{CAData: certificate}}
		if account != "" {
			settings.BearerToken = strings.TrimSpace(kubectlInKCP("create", "token", account))
		}
		client, err := rest.HTTPClientFor(settings)
		Expect(err).NotTo(HaveOccurred())
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+operator.MetricsAddress+"/metrics", nil)
		Expect(err).NotTo(HaveOccurred())
		response, err := client.Do(request)
		if err != nil {
			return "", err
		}
		defer func() { Expect(response.Body.Close()).To(Succeed()) }()
		body, err := io.ReadAll(response.Body)
		return response.Status + "\n" + string(body), err
	}
	Eventually(scrape).WithArguments("prometheus").Should(And(HavePrefix("200"), ContainSubstring("im_build_info")))
	Expect(scrape("stranger")).To(HavePrefix("403"))
	Expect(scrape("")).To(HavePrefix("401"))
	_, err = operator.Metrics(ctx)
	Expect(err).To(MatchError(ContainSubstring("an HTTP request to an HTTPS server")))
})
