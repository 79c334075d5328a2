package e2e_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("One reconcile of the kubeconfig controller", func() {
	var (
		rt   *kimv1.Runtime
		once func(name string) (reconcile.Result, error)
	)
	BeforeEach(func() {
		rt = fromEarlier(onSharedCluster)
		once = startAlone("kubeconfig")
	})

	It("asks for nothing while the kubeconfig is young, and comes back in time to rotate it", func() {
		result, err := once(rt.ID())
		Expect(err).NotTo(HaveOccurred())
		Expect(requests(notWatch, func(r landscape.Request) bool { return r.Resource != "" })).To(BeEmpty())
		Expect(result.RequeueAfter).To(And(BeNumerically(">", 14*time.Hour), BeNumerically("<", 23*time.Hour)))

		old := kubeconfigOf(rt)
		setClockAhead(result.RequeueAfter + time.Second)
		Expect(once(rt.ID())).Error().NotTo(HaveOccurred())
		Expect(kubeconfigOf(rt)).NotTo(Equal(old))
		Expect(requests(isWrite)).To(Equal([]string{"garden POST shoots/adminkubeconfig", "kcp PATCH secrets", "kcp PATCH gardenerclusters/status"}))
	})

	It("keeps the request and the old kubeconfig when the new one cannot be stored", func() {
		old := kubeconfigOf(rt)
		forceRotation(rt)
		inject(landscape.Fault{Status: http.StatusInternalServerError}, isWrite, of("secrets"))
		Expect(once(rt.ID())).Error().To(HaveOccurred())
		Expect(kubeconfigOf(rt)).To(Equal(old))
		Expect(gardenerClusterOf(rt)).To(And(HaveField("Status.State", kimv1.ClusterError), HaveField("Annotations", HaveKey(kimv1.AnnotationForceRotation))))

		world.Traffic.Inject(nil)
		Expect(once(rt.ID())).Error().NotTo(HaveOccurred())
		Expect(kubeconfigOf(rt)).NotTo(Equal(old))
		Expect(gardenerClusterOf(rt)).To(And(HaveField("Status.State", kimv1.ClusterReady), HaveField("Annotations", Not(HaveKey(kimv1.AnnotationForceRotation)))))
	})
})

var _ = Describe("The rollout controller, with no other beside it,", func() {
	var (
		first *kimv1.Runtime
		once  func(name string) (reconcile.Result, error)
	)
	// reconcileOften is enough for a dry run, the start, and a look at the result.
	reconcileOften := func() {
		GinkgoHelper()
		for range 4 {
			Expect(once("alone")).Error().NotTo(HaveOccurred())
		}
	}
	BeforeEach(func() {
		operator := startOperator()
		fleet := provisionFleet(2)
		first = fleet[0]
		for _, rt := range fleet {
			awaitHealth(rt)
		}
		advanceClock(time.Minute)
		expectQuiet()
		operator.Kill()
		once = startAlone("rollout")
		startRollout("alone", `change: {kubernetesVersion: 1.34.5}, maxFailures: 0, timeout: 2h, stages: [{name: all, maxConcurrent: 1}]`)
	})

	It("asks Gardener, writes one Runtime, and halts when nothing has come of it by the timeout", func() {
		reconcileOften()
		Expect(requests(notWatch, to(landscape.Garden), func(r landscape.Request) bool { return r.Method != http.MethodGet })).To(And(Not(BeEmpty()), Equal(requests(isDryRun))), verdictOf("alone"))
		Expect(world.Traffic.Requests(isWrite, of("runtimes"))).To(HaveExactElements(HaveField("Name", first.Name)))
		Expect(current(first)().Spec.Shoot.Kubernetes.Version).To(HaveValue(Equal("1.34.5")))
		setClockAhead(time.Hour)
		reconcileOften()
		Expect(rolloutNamed("alone").Status.Stages[0]).To(And(HaveField("Updating", 1), HaveField("Failed", 0)))

		setClockAhead(2 * time.Hour)
		reconcileOften()
		Expect(verdictOf("alone")).To(HavePrefix("Halted TooManyFailures"))
		Expect(rolloutNamed("alone").Status.Stages[0]).To(And(HaveField("Waiting", 1), HaveField("Failed", 1)))
	})

	It("starts no update that its status does not list", func() {
		inject(landscape.Fault{Status: http.StatusInternalServerError}, isWrite, of("runtimerollouts/status"))
		for range 4 {
			Expect(once("alone")).Error().To(HaveOccurred())
		}
		Expect(requests(isWrite, of("runtimes"))).To(BeEmpty())
	})
})
