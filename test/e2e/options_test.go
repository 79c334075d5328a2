package e2e_test

import (
	"fmt"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

const aclFlag = "--api-server-acl-enabled"

func allowOnly(cidrs ...string) edit {
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Kubernetes.KubeAPIServer.ACL = &kimv1.ACL{AllowedCIDRs: cidrs} }
}

func setOperatorList(list string) {
	GinkgoHelper()
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "acl-ip-list"}}
	Expect(modify(world.KCP, configMap, func() { configMap.Data["acl-list.json"] = list })).To(Succeed())
}

func aclRule(cidrs string) string {
	return `{"rule":{"action":"ALLOW","type":"remote_ip","cidrs":[` + cidrs + `,"192.0.2.200/32"]}}`
}

func addZone(zone string) edit {
	return func(rt *kimv1.Runtime) {
		rt.Spec.Shoot.Provider.Workers[0].Zones = append(rt.Spec.Shoot.Provider.Workers[0].Zones, zone)
	}
}

var _ = Describe("Shoot options", func() {
	It("gives a new zone on alicloud the next subnet, and refuses one on gdch", func() {
		startOperator()
		ali, gdch := sample("alicloud"), sample("gdch")
		play(ali, landscape.Script{SharedCluster: true})
		play(gdch, landscape.Script{SharedCluster: true})
		provision(ali)
		provision(gdch)
		before := shootOf(gdch).Spec
		Expect(string(before.Provider.InfrastructureConfig.Raw)).To(ContainSubstring(`{"CIDR":"10.250.128.0/17","name":"gdc-west1-b"}`))

		update(ali, addZone("cn-shanghai-n"))
		update(gdch, addZone("gdc-west1-c"))
		Eventually(current(ali)).Should(beReady())
		Expect(shootOf(ali).Spec.Provider.InfrastructureConfig.Raw).To(MatchJSON(`{
			"apiVersion":"alicloud.provider.extensions.gardener.cloud/v1alpha1","kind":"InfrastructureConfig",
			"networks":{"vpc":{"cidr":"10.250.0.0/16"},"zones":[
				{"name":"cn-shanghai-l","worker":"","workers":"10.250.0.0/19"},
				{"name":"cn-shanghai-m","worker":"","workers":"10.250.32.0/19"},
				{"name":"cn-shanghai-n","worker":"","workers":"10.250.64.0/19"}]}}`))
		Eventually(current(gdch)).Should(be(kimv1.StateFailed, kimv1.ReasonConversionErr, "no room for zone gdc-west1-c"))
		Expect(shootOf(gdch).Spec).To(Equal(before))
		deprovision(ali)
		deprovision(gdch)
	})

	It("turns dual stack, gVisor, maxPods and NVIDIA on, changes them and turns them off", func() {
		startOperator()
		rt := provision(sample("options"))
		workers := func() []gardener.Worker { return shootOf(rt).Spec.Provider.Workers }
		Expect(shoot.DualStack(shootOf(rt))).To(BeTrue())
		Expect(infoOf(rt)).To(ContainSubstring("dualStackIPEnabled: true"))
		Expect(workers()[0].Kubernetes.Kubelet.MaxPods).To(HaveValue(BeEquivalentTo(200)))
		Expect(string(workers()[1].CRI.ContainerRuntimes[0].ProviderConfig.Raw)).To(ContainSubstring(`"net-raw":"true"`))
		Expect(extensionOf(rt, "shoot-nvidia-openshell").Disabled).To(HaveValue(BeFalse()))
		Expect(extensionOf(rt, "acl")).To(BeNil())
		Expect(current(rt)()).To(haveCondition(kimv1.ConditionSpecHonoured, false, kimv1.ReasonFeatureUnavailable, "acl is not enforced", aclFlag))

		update(rt, func(rt *kimv1.Runtime) {
			provider := &rt.Spec.Shoot.Provider
			provider.Workers[0].Kubernetes.Kubelet.MaxPods = new(int32(300))
			provider.AdditionalWorkers[0].CRI.ContainerRuntimes[0].ProviderConfig = &runtime.RawExtension{Raw: []byte(`{"configFlags":{"net-raw":"false"}}`)}
		})
		Eventually(current(rt)).Should(beReady())
		Expect(workers()[0].Kubernetes.Kubelet.MaxPods).To(HaveValue(BeEquivalentTo(254)))
		Expect(string(workers()[1].CRI.ContainerRuntimes[0].ProviderConfig.Raw)).To(ContainSubstring(`"net-raw":"false"`))

		update(rt, allowOnly(), func(rt *kimv1.Runtime) {
			spec := &rt.Spec.Shoot
			spec.EnableNvidiaOpenshell, spec.Networking.DualStack = nil, nil
			spec.Provider.Workers[0].Kubernetes, spec.Provider.AdditionalWorkers[0].CRI = nil, nil
		})
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionSpecHonoured, false, kimv1.ReasonIrreversible, "dualStack")))
		Expect(shoot.DualStack(shootOf(rt))).To(BeTrue())
		Expect(extensionOf(rt, "shoot-nvidia-openshell").Disabled).To(HaveValue(BeTrue()))
		Expect(workers()[1].CRI.ContainerRuntimes).To(BeEmpty())
		if k := workers()[0].Kubernetes; k != nil && k.Kubelet != nil {
			Expect(k.Kubelet.MaxPods).To(BeNil())
		}
	})

	It("says what a Runtime asks for in vain, and neither watches nor reads for a feature that is off", func() {
		startOperator()
		rt := provision(sample("azure"), ownAuditLog, func(rt *kimv1.Runtime) {
			rt.Spec.Shoot.Networking.DualStack = new(true)
			rt.Spec.ImageRegistryCache = []kimv1.ImageRegistryCache{{Name: "a", Namespace: "default", UID: "1", Config: kimv1.RegistryCacheConfigSpec{Upstream: "a.example.org"}}}
		})
		Expect(current(rt)()).To(haveCondition(kimv1.ConditionSpecHonoured, false, kimv1.ReasonFeatureUnavailable,
			"azure has no dual stack", dedicatedAuditFlag+" is off", registryCacheFlag+" is off"))
		Expect(extensionOf(rt, "registry-cache")).To(BeNil())
		ofFeatures := MatchRegexp("auditlogs|kymas|registrycacheconfigs|deployments|clustertrustbundles|garden .* secrets")
		Expect(requests()).NotTo(ContainElement(ofFeatures))

		By("looking once for what it may have left, when the Runtime is deleted")
		deprovision(rt)
		Expect(requests(func(r landscape.Request) bool { return !notWatch(r) || r.Write() })).NotTo(ContainElement(ofFeatures))
	})
})

var _ = Describe("The API server ACL", func() {
	It("waits for KCP's address, follows both lists, outlasts a malformed ConfigMap, and can be lifted", func() {
		operator := startOperator(aclFlag)
		rt := create(sample("aws"), allowOnly("198.51.100.0/24"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonKCPErr, "acl-ip-list"))
		Expect(shootOf(rt)).To(BeNil())
		install(world.KCP, "samples/features/acl.yaml")
		Eventually(current(rt)).Should(beReady())
		Expect(extensionConfigOf(rt, "acl")).To(MatchJSON(aclRule(`"198.51.100.0/24","192.0.2.0/28"`)))

		setOperatorList(`["192.0.2.0/33"]`)
		Eventually(operator.Log).Should(ContainSubstring(`acl-list.json: \"192.0.2.0/33\" is not a CIDR`))
		update(rt, allowOnly("198.51.100.0/25"))
		Eventually(current(rt)).Should(beReady())
		Expect(extensionConfigOf(rt, "acl")).To(MatchJSON(aclRule(`"198.51.100.0/25","192.0.2.0/28"`)))
		Expect(infoOf(rt)).To(ContainSubstring("198.51.100.0/25"))

		By("picking up a change from the time when it was down, and no other difference")
		operator.Kill()
		setOperatorList(`["192.0.2.16/28"]`)
		startOperator(aclFlag, configWith("enableKubernetesVersionAutoUpdate: true", "enableKubernetesVersionAutoUpdate: false"))
		Eventually(extensionConfigOf).WithArguments(rt, "acl").Should(MatchJSON(aclRule(`"198.51.100.0/25","192.0.2.16/28"`)))
		Expect(shootOf(rt).Spec.Maintenance.AutoUpdate.KubernetesVersion).To(BeTrue())

		update(rt, allowOnly())
		Eventually(current(rt)).Should(beReady())
		Expect(extensionOf(rt, "acl")).To(Equal(&gardener.Extension{Type: "acl", Disabled: new(true)}))
	})

	It("brings a new list to the affected Shoots only, and lets a new Runtime pass", Label("faults"), func() {
		size := 6
		if allFaults {
			size = 200
		}
		install(world.KCP, "samples/features/acl.yaml")
		startOperator(aclFlag)
		var fleet, affected []*kimv1.Runtime
		for i := range size {
			rt := sample("aws")
			play(rt, landscape.Script{SharedCluster: true})
			fleet = append(fleet, rt)
			if i%4 != 0 {
				affected = append(affected, rt)
				allowOnly("198.51.100.0/24")(rt)
			}
			create(rt)
		}
		before := map[string]*gardener.Shoot{}
		for _, rt := range fleet {
			Eventually(current(rt), "5m", "200ms").Should(And(beReady(), HaveField("Annotations", HaveKey(kimv1.AnnotationProvisioned))))
			before[rt.Name] = shootOf(rt)
		}
		expectQuiet()
		world.Traffic.Reset()
		forgetHistory()

		By("holding every write of the new list")
		held := make(chan struct{})
		isPatch := func(r landscape.Request) bool { return r.Method == "PATCH" && r.Resource == "shoots" }
		inject(landscape.Fault{Hang: held}, isPatch)
		setOperatorList(`["192.0.2.16/28"]`)
		Eventually(requests).WithArguments(isPatch).ShouldNot(BeEmpty())
		newcomer := sample("aws")
		play(newcomer, landscape.Script{SharedCluster: true})
		provision(newcomer)
		for _, rt := range affected {
			Expect(shootOf(rt).Generation).To(Equal(before[rt.Name].Generation))
		}

		close(held)
		var names []string
		for _, rt := range affected {
			Eventually(extensionConfigOf, "5m", "200ms").WithArguments(rt, "acl").Should(MatchJSON(aclRule(`"198.51.100.0/24","192.0.2.16/28"`)))
			names = append(names, fmt.Sprint("garden PATCH shoots ", rt.Name))
		}
		Eventually(shoots, "5m", "200ms").Should(HaveEach(Satisfy(func(live gardener.Shoot) bool { return shoot.Succeeded(&live) })))
		var patches []string
		for _, r := range world.Traffic.Requests(isPatch) {
			patches = append(patches, r.String())
		}
		slices.Sort(patches)
		Expect(patches).To(Equal(names))
		for _, rt := range fleet {
			spec := shootOf(rt).Spec
			for i, extension := range spec.Extensions {
				if extension.Type == "acl" {
					spec.Extensions[i].ProviderConfig = before[rt.Name].Spec.Extensions[i].ProviderConfig
				}
			}
			Expect(spec).To(Equal(before[rt.Name].Spec))
			Expect(statesOf(rt)).NotTo(ContainElement(Not(Equal(kimv1.StateReady))))
		}
	})
})
