package e2e_test

import (
	"net/http"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// applyOnce expects a change to end Ready and in sync, after exactly one write to the Shoot.
func applyOnce(rt *kimv1.Runtime, edits ...edit) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		// The stand-in gardenlet has finished, so no write of ours can meet a conflict.
		g.Expect(shootOf(rt)).To(Satisfy(shoot.Succeeded))
		g.Expect(current(rt)().Status.ShootLastOperation).To(Equal(shootOf(rt).Status.LastOperation))
	}).Should(Succeed())
	world.Traffic.Reset()
	update(rt, edits...)
	Eventually(current(rt)).Should(beReady())
	Expect(requests(isWrite, of("shoots"))).To(Equal([]string{"garden PATCH shoots"}))
}

func mainPool(change func(*kimv1.Worker)) edit {
	return func(rt *kimv1.Runtime) { change(&rt.Spec.Shoot.Provider.Workers[0]) }
}

var _ = Describe("An update", func() {
	It("shows as Pending before any call to the garden, and while the garden is down", func() {
		startOperator()
		rt := provision(sample("aws"))
		expectQuiet()
		world.Traffic.Reset()
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, to(landscape.Garden))
		update(rt, maximum(11))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonGardenErr, "writing the Shoot"))
		// The work inside the cluster begins with a read in KCP, and does not wait for the status.
		Expect(requests(notWatch, func(r landscape.Request) bool {
			return r.Target == landscape.Garden || r.Target == landscape.KCP && r.Write()
		})[0]).To(Equal("kcp PATCH runtimes/status"))
		world.Traffic.Inject(nil)
		Eventually(current(rt)).Should(beReady())
	})

	It("shows as Pending while every worker waits for the garden", func() {
		startOperator("--runtime-ctrl-workers-cnt=1")
		rt := provision(sample("aws"))
		world.Traffic.Reset()
		inject(landscape.Fault{Hang: make(chan struct{})}, to(landscape.Garden))
		create(sample("gcp"))
		Eventually(requests).WithArguments(isWrite, to(landscape.Garden)).ShouldNot(BeEmpty())
		update(rt, maximum(11))
		Eventually(current(rt), "10s").Should(be(kimv1.StatePending, kimv1.ReasonNewGeneration))
	})

	It("never takes Gardener's verdict on an older generation for its own", func() {
		startOperator()
		rt := provision(sample("aws"))
		for _, verdict := range []struct {
			script landscape.Script
			state  kimv1.State
			reason string
		}{
			{landscape.Script{Fail: gardener.ErrorInfraUnauthorized}, kimv1.StateFailed, kimv1.ReasonGardenerErr},
			{landscape.Script{}, kimv1.StateReady, kimv1.ReasonReady},
		} {
			play(rt, landscape.Script{Ignore: true})
			update(rt, maximum(rt.Spec.Shoot.Provider.Workers[0].Maximum+1))
			Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonShootUpdating))
			expectToStay(current(rt), be(kimv1.StatePending, kimv1.ReasonShootUpdating))
			play(rt, verdict.script)
			Eventually(current(rt)).Should(be(verdict.state, verdict.reason))
		}
	})

	It("takes each mutable field there and back, in one write each way", func() {
		startOperator()
		a, b := pool("a", "eu-central-1a"), pool("b", "eu-central-1b")
		rt := provision(sample("aws"), pools(a, b))
		original, spec, login := shootOf(rt), current(rt)().Spec, loginOf(rt)
		const main = "spec.provider.workers[cpu-worker-0]."
		larger := b
		larger.Machine.Type = "m6i.2xlarge"

		for _, c := range []struct {
			change edit
			fields []string
		}{
			{maximum(40), []string{main + "maximum"}},
			{mainPool(func(w *kimv1.Worker) { w.Minimum, w.MaxSurge = 6, new(intstr.FromInt32(6)) }), []string{main + "minimum", main + "maxSurge"}},
			{machine("m6i.xlarge"), []string{main + "machine.type"}},
			{mainPool(func(w *kimv1.Worker) { w.Volume = &gardener.Volume{Type: new("gp2"), VolumeSize: "90Gi"} }), []string{main + "volume.size", main + "volume.type"}},
			{mainPool(func(w *kimv1.Worker) {
				w.Labels, w.Annotations = map[string]string{"example.org/team": "shop"}, map[string]string{"example.org/note": "a~b"}
			}), []string{main + "labels", main + "annotations"}},
			{mainPool(func(w *kimv1.Worker) {
				w.Taints = []corev1.Taint{{Key: "busy", Effect: corev1.TaintEffectPreferNoSchedule}}
			}), []string{main + "taints"}},
			{mainPool(func(w *kimv1.Worker) {
				w.Kubernetes = &gardener.WorkerKubernetes{Kubelet: &gardener.KubeletConfig{MaxPods: new(int32(100))}}
			}), []string{main + "kubernetes"}},
			{mainPool(func(w *kimv1.Worker) {
				w.ProviderConfig = &runtime.RawExtension{Raw: []byte(`{"volume":{"iops":4000}}`)}
			}), []string{main + "providerConfig.volume"}},
			{pools(a, b, pool("c", "eu-central-1c")), []string{"spec.provider.workers[c]"}},
			{pools(a, larger), []string{"spec.provider.workers[b].machine.type"}},
			{pools(a), []string{"spec.provider.workers[b]"}},
			{pools(b, a), nil},
			{mainPool(func(w *kimv1.Worker) { w.Zones = []string{"eu-central-1c", "eu-central-1a", "eu-central-1b"} }), nil},
			{func(rt *kimv1.Runtime) { rt.Spec.Security.Networking.Filter.Egress.Enabled = false }, []string{"spec.extensions[shoot-networking-filter].disabled"}},
			{func(rt *kimv1.Runtime) { rt.Spec.Security.Networking.Filter.Ingress = &kimv1.Ingress{Enabled: true} }, []string{"spec.extensions[shoot-networking-filter].providerConfig"}},
			{func(rt *kimv1.Runtime) { rt.Spec.Shoot.Purpose = gardener.ShootPurposeDevelopment }, []string{"spec.purpose"}},
			{func(rt *kimv1.Runtime) { rt.Spec.Shoot.PlatformRegion = "cf-eu11" }, []string{"spec.accessRestrictions"}},
			{func(rt *kimv1.Runtime) { rt.Spec.Shoot.LicenceType = new("Partner") }, nil},
			{mainLogin(oidc("customer")), nil},
		} {
			changed := func() (fields []string) {
				for _, path := range shoot.Paths(shoot.Diff(original, shootOf(rt))) {
					if strings.HasPrefix(path, "spec.") {
						fields = append(fields, path)
					}
				}
				return fields
			}
			applyOnce(rt, c.change)
			Expect(changed()).To(ConsistOf(c.fields))
			Expect(current(rt)()).To(haveCondition(kimv1.ConditionShootInSync, true, ""))
			applyOnce(rt, func(rt *kimv1.Runtime) { rt.Spec = *spec.DeepCopy() })
			Expect(changed()).To(BeEmpty())
		}
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(Equal(login))
		Expect(shootOf(rt).Annotations).NotTo(HaveKey(kimv1.AnnotationShootLicenceType))
	})

	It("that Gardener refuses is Failed, changes nothing, and heals when it is taken back", func() {
		startOperator()
		rt := provision(sample("aws"))
		before, login, info := shootOf(rt), loginOf(rt), infoOf(rt)
		update(rt, machine("no-such-machine"), mainLogin(oidc("customer")))
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonUpdateErr, "machine.type"))
		expectOnlyCopy(rt, before)
		expectQuiet()
		Expect(infoOf(rt)).To(Equal(info))

		applyOnce(rt, machine("m6i.large"), mainLogin(kimv1.OIDCConfig{}))
		Expect(shootOf(rt).Spec).To(Equal(before.Spec))
		Expect(loginOf(rt)).To(Equal(login))
	})

	It("explains why versions, zones and the failure tolerance do not go back", func() {
		startOperator()
		image := func(version string) edit {
			return mainPool(func(w *kimv1.Worker) {
				w.Machine.Image = &gardener.ShootMachineImage{Name: "gardenlinux", Version: &version}
			})
		}
		rt := provision(sample("aws"), version("1.34.3"), image("1877.8.0"))
		spec := current(rt)().Spec
		applyOnce(rt, version("1.35.2"), image("1877.10.0"), zoneTolerance, mainPool(func(w *kimv1.Worker) { w.Zones, w.Minimum = append(w.Zones, "eu-central-1d"), 3 }))
		raised := shootOf(rt)
		Expect(raised.Spec.Kubernetes.Version).To(Equal("1.35.2"))

		applyOnce(rt, func(rt *kimv1.Runtime) { rt.Spec = spec })
		Expect(shootOf(rt).Generation).To(Equal(raised.Generation))
		Expect(current(rt)()).To(And(haveCondition(kimv1.ConditionShootInSync, true, ""), haveCondition(kimv1.ConditionSpecHonoured, false, kimv1.ReasonIrreversible,
			"stays at 1.35.2", "stays at 1877.10.0", "zone eu-central-1d stays", `failure tolerance stays "zone"`)))
	})

	It("that stops naming the versions keeps what runs, until it is forced", func() {
		startOperator(configWith(`defaultVersion: "1877.8.0"`, `defaultVersion: "1877.10.0"`))
		image := func(named *gardener.ShootMachineImage) edit {
			return mainPool(func(w *kimv1.Worker) { w.Machine.Image = named })
		}
		running := func(rt *kimv1.Runtime) []string {
			spec := shootOf(rt).Spec
			return []string{spec.Kubernetes.Version, *spec.Provider.Workers[0].Machine.Image.Version}
		}
		rt := provision(sample("aws"), onSharedCluster, version("1.33.8"), image(&gardener.ShootMachineImage{Name: "gardenlinux", Version: new("1877.8.0")}))
		update(rt, image(nil), func(rt *kimv1.Runtime) { rt.Spec.Shoot.Kubernetes.Version = nil })
		Eventually(current(rt)).Should(beReady())
		Expect(running(rt)).To(Equal([]string{"1.33.8", "1877.8.0"}))
		forceUpdate(rt)
		Expect(running(rt)).To(ConsistOf(HavePrefix("1.34."), "1877.10.0"))
	})

	It("moves no subnet when a zone's pool goes and another comes", func() {
		startOperator()
		rt := provision(sample("aws"), mainPool(func(w *kimv1.Worker) { w.Zones = []string{"eu-central-1a"} }), pools(pool("b", "eu-central-1b")))
		applyOnce(rt, pools(pool("c", "eu-central-1c")))
		Expect(shootOf(rt).Spec.Provider.InfrastructureConfig.Raw).To(MatchJSON(`{
			"apiVersion": "aws.provider.extensions.gardener.cloud/v1alpha1", "kind": "InfrastructureConfig",
			"networks": {"vpc": {"cidr": "10.250.0.0/16"}, "zones": [
				{"name": "eu-central-1a", "workers": "10.250.0.0/19", "public": "10.250.32.0/20", "internal": "10.250.48.0/20"},
				{"name": "eu-central-1b", "workers": "10.250.64.0/19", "public": "10.250.96.0/20", "internal": "10.250.112.0/20"},
				{"name": "eu-central-1c", "workers": "10.250.128.0/19", "public": "10.250.160.0/20", "internal": "10.250.176.0/20"}]}}`))
	})

	It("of the account label reaches the Shoot, the GardenerCluster, the Secret and the provisioning info", func() {
		startOperator()
		rt := provision(sample("aws"))
		generation := shootOf(rt).Generation
		update(rt, func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelGlobalAccountID] = "moved" })
		Eventually(shootOf).WithArguments(rt).Should(HaveField("Labels", HaveKeyWithValue("account", "moved")))
		Eventually(gardenerClusterOf).WithArguments(rt).Should(HaveField("Labels", HaveKeyWithValue(kimv1.LabelGlobalAccountID, "moved")))
		Eventually(secretOf).WithArguments(rt).Should(HaveField("Labels", HaveKeyWithValue(kimv1.LabelGlobalAccountID, "moved")))
		Eventually(infoOf).WithArguments(rt).Should(ContainSubstring("globalAccountID: moved"))
		Eventually(current(rt)).Should(beReady())
		Expect(shootOf(rt).Generation).To(Equal(generation))
	})

	DescribeTable("of the main login is rolled out before Ready, even after a crash between the two writes", func(prepare func(*kimv1.Runtime)) {
		operator := startManager()
		rt := provision(sample("aws"))
		prepare(rt)
		play(rt, landscape.Script{Hold: true})
		inject(landscape.Fault{After: operator.Kill, LoseReply: true}, to(landscape.Garden), isWrite)
		update(rt, mainLogin(oidc("customer")))
		Eventually(operator.Exited()).Should(BeClosed())
		Expect(loginOf(rt)).To(ContainSubstring("customer"))
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).NotTo(ContainSubstring("customer"))

		world.Traffic.Inject(nil)
		startOperator()
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonShootUpdating))
		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(beReady())
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(ContainSubstring("customer"))
	}, Entry("on a healthy Shoot", func(*kimv1.Runtime) {}), Entry("on a Failed Shoot", failMaintenance))

	It("waits while the Runtime is suspended, except for revoking access and deletion", func() {
		startOperator()
		rt := provision(sample("aws"), administrators("stays", "leaves"), logins("leaves", "stays"))
		update(rt, annotate(kimv1.AnnotationSuspend, "true"))
		expectToStay(current(rt), beReady())

		before := shootOf(rt)
		update(rt, maximum(30), administrators("stays", "joins"), logins("stays", "joins"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonSuspended))
		Eventually(administratorsOf).WithArguments(rt).Should(Equal([]string{"stays"}))
		Eventually(loginsOf).WithArguments(rt).Should(Equal([]string{"stays"}))
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionConfigured, false, kimv1.ReasonSuspended))
		expectOnlyCopy(rt, before)
		expectQuiet()

		update(rt, unannotate(kimv1.AnnotationSuspend), annotate(kimv1.AnnotationExperimentalAuditPolicy, "true"))
		Eventually(current(rt)).Should(beReady())
		Expect(administratorsOf(rt)).To(Equal([]string{"joins", "stays"}))
		Expect(loginsOf(rt)).To(Equal([]string{"stays", "joins"}))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(30))
		Expect(shootOf(rt).Spec.Kubernetes.KubeAPIServer.AuditConfig.AuditPolicy.ConfigMapRef.Name).To(Equal("experimental-audit-policy"))

		update(rt, annotate(kimv1.AnnotationSuspend, "true"))
		deprovision(rt)
	})
})
