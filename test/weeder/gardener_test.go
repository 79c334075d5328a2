package weeder_test

import (
	"net/http"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/weeder/companion"
)

var _ = Describe("On a Seed, the weeder", func() {
	launchAs := func(command string, args ...string) *companion.Program {
		return host.Launch(GinkgoTB(), "--metrics-bind-addr", "--health-bind-addr", append([]string{command, "--config-file=testdata/dep-config.yaml"}, args...)...)
	}

	It("works with Gardener's command line and configuration, under the lease that Gardener's Role allows", func() {
		weeder := launchAs("weeder", "--enable-leader-election=true").AwaitReady()
		p := newPlane()
		crash(p.pod("api", "apiserver"))
		crash(p.pod("scheduler", "scheduler"))
		p.slice(etcd, "", ready)
		Eventually(p.pods).Should(ConsistOf("scheduler"))
		p.slice(apiServer, "", ready)
		Eventually(p.pods).Should(BeEmpty())
		Expect(host.Get(ctx, client.ObjectKey{Namespace: "garden", Name: "dwd-weeder-leader-election"}, &coordinationv1.Lease{})).To(Succeed())
		weeder.Stop()
	})

	It("serves profiles when asked to", func() {
		address, err := landscape.FreeAddress()
		Expect(err).NotTo(HaveOccurred())
		launchAs("weeder", "--pprof-bind-addr="+address, "--zap-log-level=INFO").AwaitReady()
		Eventually(http.Get).WithArguments("http://" + address + "/debug/pprof/cmdline").Should(And(
			HaveHTTPStatus(http.StatusOK), HaveHTTPBody(ContainSubstring("dep-config.yaml"))))
	})

	It("does not pass for Gardener's prober", func() {
		weeder := launchAs("prober")
		Expect(weeder.ExitCode()).To(Equal(1))
		Expect(weeder.Log()).To(And(ContainSubstring("prober"), ContainSubstring("the only command is weeder")))
	})

	It("has the labels that let a pod in the namespace garden reach DNS and the API server", func() {
		var deployment appsv1.Deployment
		Expect(host.Get(ctx, client.ObjectKey{Namespace: "garden", Name: "weeder"}, &deployment)).To(Succeed())
		Expect(deployment.Spec.Template.Labels).To(And(
			HaveKeyWithValue(v1beta1constants.LabelNetworkPolicyToDNS, v1beta1constants.LabelNetworkPolicyAllowed),
			HaveKeyWithValue(v1beta1constants.LabelNetworkPolicyToRuntimeAPIServer, v1beta1constants.LabelNetworkPolicyAllowed)))
	})
})
