package shoot_test

import (
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

func (s *story) askedPool() *kimv1.Worker {
	return &s.Runtime.Spec.Shoot.Provider.Workers[0]
}

func (s *story) livePool() *gardener.Worker {
	return &s.Live.Spec.Provider.Workers[0]
}

func TestAnImagesSuffixIsAFlavour(t *testing.T) {
	// An empty version is the configured one, 1877.8.0. Each case is sent by force, which also sends what has changed.
	for _, c := range []struct{ before, live, asked, want string }{
		{"1877.8.0", "1877.8.0", "1877.8.0-gen2", "1877.8.0-gen2"},
		{"1877.8.0-gen2", "1877.8.0-gen2", "1877.8.0", "1877.8.0"},
		{"1877.8.0", "1877.10.0", "1877.8.0-gen2", "1877.8.0-gen2"},
		{"1877.8.0-gen2", "1877.8.0-gen2", "1877.10.0-gen2", "1877.10.0-gen2"},
		{"1877.8.0-gen2", "1877.10.0-gen2", "1877.9.0-gen2", "1877.10.0-gen2"},
		{"1877.8.0-gen2", "1877.10.0", "1877.8.0-gen2", "1877.10.0"},
		{"1877.8.0-gen2", "1877.8.0", "1877.8.0-gen2", "1877.8.0-gen2"},
		{"", "1877.8.0-gen2", "", "1877.8.0-gen2"},
		{"1877.8.0-gen2", "1877.8.0-gen2", "", "1877.8.0-gen2"},
		{"1877.10.0-gen2", "1877.10.0-gen2", "", "1877.10.0-gen2"},
	} {
		s := newStory(t, "azure")
		ask := func(version string) {
			s.askedPool().Machine.Image = nil
			if version != "" {
				s.askedPool().Machine.Image = &gardener.ShootMachineImage{Name: "gardenlinux", Version: &version}
			}
		}
		ask(c.before)
		s.Expect(s.step()).To(Succeed())
		s.livePool().Machine.Image.Version, s.Force = &c.live, true
		ask(c.asked)
		s.Expect(s.step()).To(Succeed())
		s.Expect(*s.livePool().Machine.Image.Version).To(Equal(c.want), "%+v", c)
	}
}

func TestAnImageThatIsLeftToTheConfigurationLosesItsFlavourOnlyWithItsMachine(t *testing.T) {
	s := newStory(t, "azure")
	s.askedPool().Machine.Image = &gardener.ShootMachineImage{Name: "gardenlinux", Version: new("1877.8.0-gen2")}
	s.Expect(s.step()).To(Succeed())
	s.askedPool().Machine = gardener.Machine{Type: "Standard_D2s_v3"}
	s.Expect(s.step()).To(Succeed())
	s.Expect(*s.livePool().Machine.Image.Version).To(Equal("1877.8.0"))
}

func TestAFlavourThatMaintenanceHasDroppedIsReported(t *testing.T) {
	s := newStory(t, "azure")
	s.askedPool().Machine.Image = &gardener.ShootMachineImage{Name: "gardenlinux", Version: new("1877.8.0-gen2")}
	s.Expect(s.step()).To(Succeed())
	s.livePool().Machine.Image.Version = new("1877.10.0")
	s.Applied, _ = s.LastApplied(s.Input)
	s.Expect(s.Review(s.Input).Notes).To(ContainElement(And(
		HaveField("Reason", kimv1.ReasonIrreversible), HaveField("Message", MatchRegexp(`1877.8.0-gen2, but .* 1877.10.0, .*another flavour`)))))
}

func TestADerivedDefaultGoesWithItsSource(t *testing.T) {
	reserved := func() *gardener.KubeletConfig {
		return &gardener.KubeletConfig{KubeReserved: &gardener.KubeletConfigReserved{CPU: new(resource.MustParse("70m"))}}
	}
	const pool = "spec.provider.workers[cpu-worker-0]."
	newMachine := func(w *kimv1.Worker) { w.Machine.Type = "m8g.large" }
	for name, c := range map[string]struct {
		before, after func(*kimv1.Worker)
		defaulted     func(*gardener.Shoot, *gardener.Worker)
		want          []string
	}{
		"the architecture": {
			defaulted: func(_ *gardener.Shoot, w *gardener.Worker) { w.Machine.Architecture = new("amd64") },
			after:     newMachine, want: []string{pool + "machine.architecture", pool + "machine.type"},
		},
		"but not one that the Runtime sets": {
			before: func(w *kimv1.Worker) { w.Machine.Architecture = new("arm64") },
			after:  newMachine, want: []string{pool + "machine.type"},
		},
		"nor when the pool is only scaled": {
			defaulted: func(_ *gardener.Shoot, w *gardener.Worker) { w.Machine.Architecture = new("amd64") },
			after:     func(w *kimv1.Worker) { w.Maximum++ }, want: []string{pool + "maximum"},
		},
		"a reservation by machine type": {
			defaulted: func(_ *gardener.Shoot, w *gardener.Worker) {
				w.Kubernetes = &gardener.WorkerKubernetes{Kubelet: reserved()}
			},
			after: newMachine, want: []string{pool + "kubernetes", pool + "machine.type"},
		},
		"but not one that a person has set": {
			defaulted: func(live *gardener.Shoot, w *gardener.Worker) {
				live.Spec.Kubernetes.Kubelet, w.Kubernetes = reserved(), &gardener.WorkerKubernetes{Kubelet: reserved()}
			},
			after: newMachine, want: []string{pool + "machine.type"},
		},
		"the surge of an update strategy": {
			before: func(w *kimv1.Worker) {
				w.UpdateStrategy, w.MaxSurge, w.MaxUnavailable = new(gardener.AutoInPlaceUpdate), nil, nil
			},
			defaulted: func(_ *gardener.Shoot, w *gardener.Worker) { w.MaxSurge = new(intstr.FromInt32(0)) },
			after:     func(w *kimv1.Worker) { w.UpdateStrategy = new(gardener.ManualInPlaceUpdate) },
			want:      []string{pool + "maxSurge", pool + "updateStrategy"},
		},
	} {
		s := newStory(t, "aws")
		if c.before != nil {
			c.before(s.askedPool())
		}
		s.Expect(s.step()).To(Succeed())
		if c.defaulted != nil {
			c.defaulted(s.Live, s.livePool())
		}
		c.after(s.askedPool())
		s.Expect(shoot.Paths(s.look().Changes)).To(Equal(c.want), name)
	}
}

func TestAPoolWithKubeletSettingsKeepsTheShootsGates(t *testing.T) {
	s := newStory(t, "aws")
	s.Config.Kubernetes.Kubelet.FeatureGates = map[string]bool{"A": true, "B": true}
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.livePool().Kubernetes).To(BeNil())

	// A later configuration is not rolled out by an edit of the pool.
	s.Config.Kubernetes.Kubelet.FeatureGates = map[string]bool{"A": true, "B": true, "C": true}
	kubelet := &gardener.KubeletConfig{MaxPods: new(int32(100)), KubernetesConfig: gardener.KubernetesConfig{FeatureGates: map[string]bool{"B": false}}}
	s.askedPool().Kubernetes = &gardener.WorkerKubernetes{Kubelet: kubelet}
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.livePool().Kubernetes.Kubelet.FeatureGates).To(Equal(map[string]bool{"A": true, "B": false}))

	s.Force = true
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.livePool().Kubernetes.Kubelet.FeatureGates).To(Equal(map[string]bool{"A": true, "B": false, "C": true}))

	s.Force, kubelet.FeatureGates = false, nil
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.livePool().Kubernetes.Kubelet.FeatureGates).To(Equal(map[string]bool{"A": true, "B": true, "C": true}))

	s.askedPool().Kubernetes = nil
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.livePool().Kubernetes).To(BeNil())
}

func TestABindingThatGardenerChoseStaysUntilTheRuntimeNamesAnother(t *testing.T) {
	s := built(t)
	s.Live.Spec.CredentialsBindingName, s.Force = new("same-secret"), true
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.Live.Spec.CredentialsBindingName).To(HaveValue(Equal("same-secret")))
	s.Expect(s.Review(s.Input).Notes).To(ConsistOf(HaveField("Message", ContainSubstring("stays on same-secret"))))

	s.Runtime.Spec.Shoot.SecretBindingName, s.Force = "next", false
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.Live.Spec.CredentialsBindingName).To(HaveValue(Equal("next")))
}

func TestTheDNSResourceFollowsTheSecret(t *testing.T) {
	s := built(t)
	s.Force = true
	for _, secret := range []string{"second", "third"} {
		s.Config.DNS.SecretName = secret
		s.Expect(s.step()).To(Succeed())
		s.Expect(s.Live.Spec.Resources).To(ConsistOf(HaveField("Name", "auditlog-credentials"),
			And(HaveField("Name", "shoot-dns-service-"+secret), HaveField("ResourceRef.Name", secret))))
	}
}
