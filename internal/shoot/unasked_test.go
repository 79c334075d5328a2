package shoot_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/shoot"
)

func TestAVersionThatIsNoLongerNamedStaysUntilAForcedUpdate(t *testing.T) {
	for name, c := range map[string]struct {
		name, drop func(*story)
		path       string
	}{
		"Kubernetes": {
			func(s *story) { s.Runtime.Spec.Shoot.Kubernetes.Version = new("1.33.5") },
			func(s *story) { s.Runtime.Spec.Shoot.Kubernetes.Version = nil }, "spec.kubernetes.version",
		},
		"an image": {
			func(s *story) {
				s.askedPool().Machine.Image = &gardener.ShootMachineImage{Name: "gardenlinux", Version: new("1.0.0")}
			},
			func(s *story) { s.askedPool().Machine.Image.Version = nil }, "spec.provider.workers[cpu-worker-0].machine.image.version",
		},
		"an image of another name": {
			func(s *story) {
				s.askedPool().Machine.Image = &gardener.ShootMachineImage{Name: "suse", Version: new("1.0.0")}
			},
			func(s *story) { s.askedPool().Machine.Image = nil }, "spec.provider.workers[cpu-worker-0].machine.image.name",
		},
		"a pool's Kubernetes": {
			func(s *story) { s.askedPool().Kubernetes = &gardener.WorkerKubernetes{Version: new("1.33.5")} },
			func(s *story) { s.askedPool().Kubernetes = nil }, "spec.provider.workers[cpu-worker-0].kubernetes",
		},
	} {
		s := newStory(t, "aws")
		c.name(s)
		s.Expect(s.step()).To(Succeed())
		before := s.Live.DeepCopy()
		c.drop(s)
		s.askedPool().Maximum++
		s.Expect(s.step()).To(Succeed())
		before.Spec.Provider.Workers[0].Maximum++
		s.Expect(s.Live.Spec).To(Equal(before.Spec), name)
		s.Expect(shoot.Paths(s.Review(s.Input).Differences)).To(ContainElement(c.path), name)

		s.Force = true
		s.Expect(s.step()).To(Succeed())
		s.Expect(shoot.Paths(shoot.Diff(before, s.Live))).To(ContainElement(c.path), name)
	}
}

func TestALongKeyWithManyChildrenIsRefusedWithoutBuildingItsPaths(t *testing.T) {
	children := map[string]int{}
	for i := range 10000 {
		children[fmt.Sprint(i)] = i
	}
	s := built(t)
	text, err := json.Marshal(map[string]map[string]int{strings.Repeat("k", 100_000): children})
	s.Expect(err).NotTo(HaveOccurred())
	s.askedPool().ProviderConfig = &runtime.RawExtension{Raw: text}
	s.Expect(s.step()).To(MatchError(ContainSubstring("limit of 4 MiB")))
	s.Expect(s.Review(s.Input).Err).To(MatchError(ContainSubstring("limit of 4 MiB")))

	s.livePool().ProviderConfig, s.askedPool().ProviderConfig = s.askedPool().ProviderConfig, nil
	s.askedPool().Maximum++
	s.Expect(s.step()).To(MatchError(ContainSubstring("limit of 4 MiB")), "somebody has put it on the Shoot")
}

func TestTheDigestOfTheConfigurationIsThatOfFormat2(t *testing.T) {
	settings, _, err := config.Load("testdata/format2/config.yaml")
	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(shoot.Builder{Config: settings, Features: config.Features{AuditLogMandatory: true, NetworkRestriction: true}}.Digest()).To(Equal("dUgB2xRP"))
}

func TestAVersionWithoutAPatchIsHonouredByAnyPatch(t *testing.T) {
	for asked, honoured := range map[string]bool{"1.34": true, "1.34.5": true, "1.34.0": false, "1.33": false, "1.3": false} {
		s := newStory(t, "aws")
		s.Runtime.Spec.Shoot.Kubernetes.Version = &asked
		s.Expect(s.step()).To(Succeed())
		s.Live.Spec.Kubernetes.Version = "1.34.5"
		s.Expect(s.Review(s.Input).Notes).To(WithTransform(func(notes []shoot.Note) bool { return len(notes) == 0 }, Equal(honoured)), asked)
	}
}
