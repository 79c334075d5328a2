package weeder_test

import (
	"net/url"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/test/weeder/companion"
)

const (
	etcdWindows   = `weeder_open_windows{service="etcd-main-client"}`
	etcdDeletions = `weeder_pods_deleted_total{service="etcd-main-client"}`
)

var ready, unready = new(true), new(false)

func newPlane() plane {
	namespace := host.NewNamespace(ctx)
	// The next spec's weeder would open windows here.
	DeferCleanup(func() error {
		return host.DeleteAllOf(ctx, &discoveryv1.EndpointSlice{}, client.InNamespace(namespace))
	})
	return plane(namespace)
}

func start(watchDuration string, args ...string) *companion.Program {
	return launch(GinkgoTB(), watchDuration, args...).AwaitReady()
}

var _ = Describe("The weeder", func() {
	var p plane
	BeforeEach(func() { p = newPlane() })

	It("deletes the crash-looping dependants when the Service is back, and no other pod", func() {
		weeder := start("5m")
		p.slice(etcd, "", unready)
		crash(p.pod("crashing", "apiserver"))
		initialising := p.pod("crashing-in-init", "apiserver")
		initialising.Status.InitContainerStatuses = waitingIn("init", "CrashLoopBackOff")
		Expect(host.Status().Update(ctx, initialising)).To(Succeed())

		p.pod("healthy", "apiserver")
		crash(p.pod("unmatched", "scheduler"))
		crash(p.pod("ownerless", "apiserver", func(pod *corev1.Pod) { pod.OwnerReferences = nil }))
		Expect(host.Delete(ctx, crash(p.pod("terminating", "apiserver", func(pod *corev1.Pod) { pod.Finalizers = []string{"example.com/hold"} })))).To(Succeed())
		crash(p.pod("job", "apiserver", func(pod *corev1.Pod) {
			pod.OwnerReferences[0].APIVersion, pod.OwnerReferences[0].Kind, pod.Spec.RestartPolicy = "batch/v1", "Job", corev1.RestartPolicyOnFailure
		}))
		pulling := p.pod("pulling", "apiserver")
		pulling.Status.ContainerStatuses = waitingIn("main", "ImagePullBackOff")
		Expect(host.Status().Update(ctx, pulling)).To(Succeed())
		elsewhere := newPlane()
		crash(elsewhere.pod("crashing", "apiserver"))
		elsewhere.slice("unconfigured", "", ready)
		Consistently(p.pods).Should(HaveLen(8))

		p.slice(etcd, "", ready)
		spared := ConsistOf("healthy", "unmatched", "ownerless", "terminating", "job", "pulling")
		Eventually(p.pods).Should(spared)
		Consistently(p.pods).Should(spared)
		Expect(elsewhere.pods()).To(ConsistOf("crashing"))
		const note = " Weeded: Deleted in CrashLoopBackOff to restart at once, since Service etcd-main-client has become ready"
		Eventually(p.events).Should(ConsistOf("crashing"+note, "crashing-in-init"+note))
		Expect(weeder.Metric(etcdDeletions)()).To(BeEquivalentTo(2))

		By("giving each Service its own dependants")
		p.slice(apiServer, "", ready)
		Eventually(p.pods).Should(ConsistOf("healthy", "ownerless", "terminating", "job", "pulling"))
		weeder.Stop()
	})

	DescribeTable("takes a Service for ready", func(makeReady func()) {
		start("5m")
		crash(p.pod("api", "apiserver"))
		makeReady()
		Eventually(p.pods).Should(BeEmpty())
	},
		Entry("when one of several endpoints is", func() { p.slice(etcd, "", unready, ready, unready) }),
		Entry("when an endpoint does not say", func() { p.slice(etcd, "", nil) }),
		Entry("when one of several slices is", func() {
			p.slice(etcd, "-a")
			p.slice(etcd, "-b", ready)
			p.slice(etcd, "-c", unready)
		}),
	)

	It("deletes nothing at its start, unless a Service has provably just recovered", func() {
		// A rolling update has just given this Service a new pod, and its slices come in both orders.
		p.serve(p.pod("etcd", "main"), time.Now().Add(-time.Minute))
		p.slice(apiServer, "-a", unready)
		p.slice(apiServer, "-b", ready)
		p.slice(apiServer, "-c", unready)
		crash(p.pod("api", "apiserver"))
		crash(p.pod("scheduler", "scheduler"))

		recovered := newPlane()
		recovered.serve(recovered.pod("etcd", "main"), time.Now().Add(-time.Hour))
		crash(recovered.pod("early", "apiserver"))
		late := recovered.pod("late", "apiserver")

		weeder := start("5m")
		Eventually(recovered.pods).Should(ConsistOf("etcd", "late"))
		crash(late)
		Eventually(recovered.pods).Should(ConsistOf("etcd"))
		Expect(p.pods()).To(ConsistOf("etcd", "api", "scheduler"))
		Expect(weeder.Metric(etcdWindows)()).To(BeEquivalentTo(1))
	})

	It("deletes the dependants when a partial outage ends", func() {
		p.slice(etcd, "", ready, ready, ready)
		crash(p.pod("api", "apiserver"))
		start("5m")
		p.slice(etcd, "", ready, unready, unready)
		Consistently(p.pods).Should(ConsistOf("api"))
		p.slice(etcd, "", ready, ready, ready)
		Eventually(p.pods).Should(BeEmpty())
	})

	DescribeTable("ends the window", func(outage func(*discoveryv1.EndpointSlice)) {
		weeder := start("5m")
		slice := p.slice(etcd, "", ready)
		Eventually(weeder.Metric(etcdWindows)).Should(BeEquivalentTo(1))
		outage(slice)
		Eventually(weeder.Metric(etcdWindows)).Should(BeZero())
		crash(p.pod("api", "apiserver"))
		Consistently(p.pods).Should(ConsistOf("api"))

		p.slice(etcd, "", ready)
		Eventually(p.pods).Should(BeEmpty())
	},
		Entry("when the Service goes unready", func(*discoveryv1.EndpointSlice) { p.slice(etcd, "", unready) }),
		Entry("when it is scaled to zero", func(*discoveryv1.EndpointSlice) { p.slice(etcd, "") }),
		Entry("when its slice is deleted", func(slice *discoveryv1.EndpointSlice) { Expect(host.Delete(ctx, slice)).To(Succeed()) }),
		Entry("when its slice passes to another Service", func(slice *discoveryv1.EndpointSlice) {
			slice.Labels[discoveryv1.LabelServiceName] = apiServer
			Expect(host.Update(ctx, slice)).To(Succeed())
		}),
	)

	It("closes the window after watchDuration, and opens the next only after an outage, however short", func() {
		weeder := start("3s")
		crash(p.pod("first", "apiserver"))
		slice := p.slice(etcd, "", ready)
		Eventually(p.pods).Should(BeEmpty())
		Eventually(weeder.Metric(etcdWindows)).Should(BeZero())

		crash(p.pod("second", "apiserver"))
		p.slice(etcd, "", ready, ready)
		Consistently(p.pods).Should(ConsistOf("second"))

		p.slice(etcd, "", unready)
		Expect(p.slice(etcd, "", ready).UID).To(Equal(slice.UID))
		Eventually(p.pods).Should(BeEmpty())
	})

	It("deletes all replicas at once, and spares a replacement that crashes too", func() {
		weeder := start("2h", "--replacement-pause=1h")
		crash(p.pod("api-0", "apiserver", ownedBy("api")))
		crash(p.pod("api-1", "apiserver", ownedBy("api")))
		p.slice(etcd, "", ready)
		Eventually(p.pods).Should(BeEmpty())

		crash(p.pod("api-0", "apiserver", ownedBy("api")))
		crash(p.pod("api-x7k2p", "apiserver", ownedBy("api")))
		crash(p.pod("other", "apiserver"))
		Eventually(p.pods).Should(ConsistOf("api-0", "api-x7k2p"))
		Consistently(p.pods).Should(HaveLen(2))
		Expect(weeder.Metric(etcdDeletions)()).To(BeEquivalentTo(3))
	})

	It("comes back for a replacement when its pause is over", func() {
		start("5m", "--replacement-pause=1s")
		p.slice(etcd, "", ready)
		for range 2 {
			crash(p.pod("api-0", "apiserver"))
			Eventually(p.pods).Should(BeEmpty())
		}
		Eventually(p.events).Should(HaveLen(2))
	})

	DescribeTable("spares a pod that changed while its deletion waited for the rate limiter", func(change func(*corev1.Pod)) {
		pods := map[string]*corev1.Pod{"a": crash(p.pod("a", "apiserver")), "b": crash(p.pod("b", "apiserver"))}
		weeder := start("5m", "--kube-api-qps=0.4", "--kube-api-burst=1")
		p.slice(etcd, "", ready)
		var left []string
		Eventually(func() (_ []string, err error) {
			left, err = p.pods()
			return left, err
		}).Should(HaveLen(1))
		change(pods[left[0]])

		Eventually(weeder.Metric(`rest_client_requests_total{code="409",host="` + hostPort() + `",method="DELETE"}`)).Should(BeEquivalentTo(1))
		Expect(p.pods()).To(Equal(left))
		Expect(weeder.Metric(etcdDeletions)()).To(BeEquivalentTo(1))
	},
		Entry("by being replaced under the same name", func(pod *corev1.Pod) {
			Expect(host.Delete(ctx, pod)).To(Succeed())
			p.pod(pod.Name, "apiserver")
		}),
		Entry("by recovering", func(pod *corev1.Pod) {
			pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
			Expect(host.Status().Update(ctx, pod)).To(Succeed())
		}),
	)

	It("works only as the leader, and hands an open window to the standby", func() {
		election := []string{"--enable-leader-election", "--leader-elect-retry-period=200ms"}
		leader := start("5m", election...)
		p.slice(etcd, "", ready)
		crash(p.pod("first", "apiserver"))
		Eventually(p.pods).Should(BeEmpty())

		standby := start("5m", election...)
		p.slice(etcd, "", unready)
		p.slice(etcd, "", ready)
		crash(p.pod("second", "apiserver"))
		Eventually(leader.Metric(etcdDeletions)).Should(BeEquivalentTo(2))
		Expect(standby.Metric(etcdDeletions)()).To(BeZero())

		leader.Stop()
		crash(p.pod("third", "apiserver"))
		Eventually(standby.Metric(etcdDeletions)).Should(BeEquivalentTo(1))
		Expect(p.pods()).To(BeEmpty())
	})

	DescribeTable("refuses to start", func(watchDuration, arg, cause string) {
		weeder := launch(GinkgoTB(), watchDuration, arg)
		Expect(weeder.ExitCode()).To(Equal(1))
		Expect(weeder.Log()).To(ContainSubstring(cause))
	},
		Entry("with an invalid configuration", "0s", "--concurrent-reconciles=2", "config.yaml: watchDuration"),
		Entry("without one", "5m", "--config-file=", "--config-file is required"),
		Entry("without workers", "5m", "--concurrent-reconciles=0", "--concurrent-reconciles must be at least 1"),
		Entry("without a rate", "5m", "--kube-api-qps=0", "--kube-api-qps and --kube-api-burst must be positive"),
		Entry("with a lease that cannot be renewed", "5m", "--leader-elect-lease-duration=5s", "must be longer than --leader-elect-renew-deadline"),
	)
})

func hostPort() string {
	address, err := url.Parse(host.Config.Host)
	Expect(err).NotTo(HaveOccurred())
	return address.Host
}
