package e2e_test

import (
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityv1alpha1 "github.com/gardener/gardener/pkg/apis/security/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// offer adds a machine type to the CloudProfile aws for good, with an image version that fits it.
func offer(machineType, architecture, imageVersion string) {
	GinkgoHelper()
	profile := &gardener.CloudProfile{ObjectMeta: metav1.ObjectMeta{Name: "aws"}}
	Expect(modify(world.Garden, profile, func() {
		spec := &profile.Spec
		if !slices.ContainsFunc(spec.MachineTypes, func(m gardener.MachineType) bool { return m.Name == machineType }) {
			spec.MachineTypes = append(spec.MachineTypes, gardener.MachineType{Name: machineType, Architecture: &architecture, CPU: resource.MustParse("2"), Memory: resource.MustParse("8Gi")})
		}
		versions := &spec.MachineImages[0].Versions
		i := slices.IndexFunc(*versions, func(v gardener.MachineImageVersion) bool { return v.Version == imageVersion })
		if i < 0 {
			i, *versions = len(*versions), append(*versions, *(*versions)[0].DeepCopy())
			(*versions)[i].Version = imageVersion
		}
		if !slices.Contains((*versions)[i].Architectures, architecture) {
			(*versions)[i].Architectures = append((*versions)[i].Architectures, architecture)
		}
	})).To(Succeed())
}

func image(version string) edit {
	return func(rt *kimv1.Runtime) {
		rt.Spec.Shoot.Provider.Workers[0].Machine.Image = &gardener.ShootMachineImage{Name: "gardenlinux", Version: &version}
	}
}

func account(name string) edit {
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.SecretBindingName = name }
}

// ensureInGarden creates what the garden lacks, for good. Admission takes a moment to see what an object refers to.
func ensureInGarden(objects ...client.Object) {
	GinkgoHelper()
	for _, object := range objects {
		Eventually(func() error { return client.IgnoreAlreadyExists(world.Garden.Create(ctx, object)) }).Should(Succeed())
	}
}

func awsBinding(name, apiVersion, kind, target string) *securityv1alpha1.CredentialsBinding {
	return &securityv1alpha1.CredentialsBinding{
		ObjectMeta: inGarden(name), Provider: securityv1alpha1.CredentialsBindingProvider{Type: "aws"},
		CredentialsRef: corev1.ObjectReference{APIVersion: apiVersion, Kind: kind, Namespace: landscape.ProjectNamespace, Name: target},
	}
}

var _ = Describe("An update agrees with Gardener", func() {
	var rt *kimv1.Runtime
	mainPool := func() gardener.Worker { return shootOf(rt).Spec.Provider.Workers[0] }

	BeforeEach(func() {
		rt = sample("aws")
		play(rt, landscape.Script{SharedCluster: true})
	})

	It("on the flavour of an image, which changes together with the machine type", func() {
		offer("gen2.large", "amd64", "1877.8.0-gen2")
		startOperator()
		provision(rt, image("1877.8.0"))
		update(rt, machine("gen2.large"), image("1877.8.0-gen2"))
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionSpecHonoured, true, "")))
		Expect(mainPool().Machine).To(And(HaveField("Type", "gen2.large"), HaveField("Image.Version", HaveValue(Equal("1877.8.0-gen2")))))
	})

	It("on the architecture, which Gardener derives anew from another machine type", func() {
		offer("graviton.large", "arm64", "1877.8.0")
		startOperator()
		provision(rt, image("1877.8.0"))
		update(rt, machine("graviton.large"))
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, "")))
		Expect(mainPool().Machine.Architecture).To(HaveValue(Equal("arm64")))
	})

	It("on a binding that Gardener has migrated, also when it is forced", func() {
		ensureInGarden(awsBinding("force-migrated-aws-account", "v1", "Secret", "aws-account"))
		startOperator()
		provision(rt)
		Eventually(world.Garden.Patch).WithArguments(ctx, shootOf(rt), merge(`{"spec":{"credentialsBindingName":"force-migrated-aws-account"}}`)).Should(Succeed())
		awaitShoot(rt)
		forceUpdate(rt)
		Expect(shootOf(rt).Spec.CredentialsBindingName).To(HaveValue(Equal("force-migrated-aws-account")))
		Expect(current(rt)()).To(And(haveCondition(kimv1.ConditionShootInSync, true, ""), haveCondition(kimv1.ConditionSpecHonoured, true, "")))
	})

	It("on a binding to a WorkloadIdentity, with the rights in config/", func() {
		ensureInGarden(&securityv1alpha1.WorkloadIdentity{ObjectMeta: inGarden("identity"), Spec: securityv1alpha1.WorkloadIdentitySpec{
			Audiences: []string{"sts"}, TargetSystem: securityv1alpha1.TargetSystem{Type: "aws"},
		}}, awsBinding("identity", securityv1alpha1.SchemeGroupVersion.String(), "WorkloadIdentity", "identity"))
		startOperator()
		provision(rt)
		update(rt, account("identity"))
		Eventually(current(rt)).Should(beReady())
		Expect(shootOf(rt).Spec.CredentialsBindingName).To(HaveValue(Equal("identity")))
	})

	It("on a confined rollout: it is not Ready before Gardener has run an operation for it", func() {
		startOperator()
		provision(rt)
		editShoot(rt, func(live *gardener.Shoot) { live.Spec.Maintenance.ConfineSpecUpdateRollout = new(true) })
		play(rt, landscape.Script{Hold: true})
		update(rt, machine("m6i.2xlarge"))
		Eventually(current(rt)).Should(And(be(kimv1.StatePending, kimv1.ReasonShootUpdating),
			HaveField("Status.ShootLastOperation.State", gardener.LastOperationStateProcessing)))
		Expect(infoOf(rt)).NotTo(ContainSubstring("m6i.2xlarge"))
		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(beReady())
		Expect(infoOf(rt)).To(ContainSubstring("m6i.2xlarge"))
	})

	It("on what a new Kubernetes version has dropped, also when it is forced afterwards", func() {
		startOperator(configWith("  kubernetes:\n", "  kubernetes:\n    kubelet: {featureGates: {ComponentSLIs: true, GracefulNodeShutdown: true}}\n"))
		provision(rt, version("1.34.3"), func(rt *kimv1.Runtime) {
			rt.Spec.Shoot.Provider.Workers[0].Kubernetes = &gardener.WorkerKubernetes{Kubelet: &gardener.KubeletConfig{MaxPods: new(int32(100))}}
		})
		Expect(mainPool().Kubernetes.Kubelet.FeatureGates).To(HaveLen(2))
		editShoot(rt, func(live *gardener.Shoot) {
			live.Spec.Kubernetes.KubeScheduler.FeatureGates = map[string]bool{"ComponentSLIs": true}
			live.Spec.Kubernetes.KubeScheduler.KubeMaxPDVols = new("10")
			live.Spec.Kubernetes.KubeAPIServer.RuntimeConfig = map[string]bool{"storagemigration.k8s.io/v1alpha1": true}
		})
		update(rt, version("1.35.2"))
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, "")))
		forceUpdate(rt)
		left := map[string]bool{"GracefulNodeShutdown": true}
		Expect(shootOf(rt).Spec.Kubernetes).To(And(HaveField("Kubelet.FeatureGates", left), HaveField("KubeScheduler.Profile", Not(BeNil()))))
		Expect(mainPool().Kubernetes.Kubelet.FeatureGates).To(Equal(left))
	})

	It("on the resource that the DNS extension's config names, when the DNS Secret changes", func() {
		ensureInGarden(&corev1.Secret{ObjectMeta: inGarden("dns-next")})
		operator := startOperator()
		provision(rt)
		operator.Kill()
		startOperator(configWith("dns-credentials", "dns-next"))
		forceUpdate(rt)
		Expect(string(extensionOf(rt, "shoot-dns-service").ProviderConfig.Raw)).To(ContainSubstring(`"shoot-dns-service-dns-next"`))
		Expect(shootOf(rt).Spec.Resources).To(ContainElement(And(HaveField("Name", "shoot-dns-service-dns-next"), HaveField("ResourceRef.Name", "dns-next"))))
	})
})
