package shoot_test

import (
	"fmt"
	"strings"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

func built(t *testing.T) *story {
	t.Helper()
	s := newStory(t, "aws")
	s.Expect(s.step()).To(Succeed())
	s.Live.UID, s.Live.Status.LastOperation = "shoot", &gardener.LastOperation{State: gardener.LastOperationStateSucceeded}
	s.Runtime.Status.Checkpoint = &kimv1.Checkpoint{UID: s.Runtime.UID, ShootUID: s.Live.UID, Operation: 1}
	return s
}

// look plans without a new generation, and keeps the baseline as the controller does.
func (s *story) look() shoot.Plan {
	var baseline bool
	s.Applied, baseline = s.LastApplied(s.Input)
	if baseline {
		s.Runtime.Status.Checkpoint = s.Checkpoint()
		s.Runtime.Status.Checkpoint.Baseline = s.Applied.String()
	}
	plan, err := s.Plan(s.Input)
	s.Expect(err).NotTo(HaveOccurred())
	s.saveWrite(plan.Shoot)
	return plan
}

func TestANewPartIsNotRolledOverTheFleet(t *testing.T) {
	for _, stored := range []string{"", "asked for long ago"} {
		t.Run(stored, func(t *testing.T) {
			s := built(t)
			s.Runtime.Annotations = map[string]string{"later": stored}
			shoot.AddPart(t, "later", func(live *gardener.Shoot) { live.Labels["later"] = "applied" })
			s.Expect(s.look().Shoot).To(BeNil())
			s.Expect(shoot.Paths(s.Review(s.Input).Differences)).To(Equal([]string{"metadata.labels.later"}))

			edited := *s
			edited.Runtime = s.Runtime.DeepCopy()
			edited.Runtime.Annotations["later"] = "asked for now"
			s.Expect(edited.step()).To(Succeed())
			s.Expect(edited.Live.Labels).To(HaveKey("later"), "the first change of its input counts")

			s.Runtime.Spec.Shoot.Provider.Workers[0].Maximum++
			s.Expect(s.step()).To(Succeed())
			s.Expect(s.Live.Labels).NotTo(HaveKey("later"), "another edit does not bring it along")
		})
	}
}

func TestAPartCannotWipeWhatTheCacheDrops(t *testing.T) {
	s := built(t)
	shoot.Slim(s.Live)
	shoot.AddPart(t, "later", func(live *gardener.Shoot) {
		live.Spec.Kubernetes.VerticalPodAutoscaler = &gardener.VerticalPodAutoscaler{Enabled: true}
	})
	s.Force = true
	s.Expect(s.step()).To(MatchError(And(ContainSubstring("spec.kubernetes.verticalPodAutoscaler"), ContainSubstring("shoot.Slim"))))
}

func TestARestoredRuntimeIsComparedWithTheRecord(t *testing.T) {
	s := built(t)
	s.Runtime.UID, s.Runtime.Status = "restored", kimv1.RuntimeStatus{}
	edited := *s
	edited.Runtime = s.Runtime.DeepCopy()
	edited.Runtime.Spec.Shoot.Provider.Workers[0].Maximum++
	s.Expect(s.look().Shoot).To(BeNil())
	s.Expect(shoot.Paths(edited.look().Changes)).To(Equal([]string{"spec.provider.workers[cpu-worker-0].maximum"}))
}

func TestAnUpdateIsAwaitedAfterTheGardenWentBack(t *testing.T) {
	for _, recordLost := range []bool{false, true} {
		s := built(t)
		s.Runtime.Status.Checkpoint.Operation = 2
		if recordLost {
			delete(s.Live.Annotations, kimv1.AnnotationShootApplied)
		}
		s.Runtime.Spec.Shoot.Provider.Workers[0].Maximum = 77
		s.Expect(s.step()).To(Succeed())
		s.Expect(s.Live.Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(77))
		s.Expect(s.look().Shoot).To(BeNil())
		s.Expect(s.Awaited()).To(BeTrue())
	}
}

func TestARecordMustFitInAnAnnotation(t *testing.T) {
	s := built(t)
	for i := range 5 {
		pool := kimv1.Worker{Name: fmt.Sprint("pool", i), Zones: []string{"eu-central-1a"}, Annotations: map[string]string{}}
		for j := range 200 {
			pool.Annotations[fmt.Sprint(strings.Repeat("a", 250), "/key", j)] = "value"
		}
		s.Runtime.Spec.Shoot.Provider.AdditionalWorkers = append(s.Runtime.Spec.Shoot.Provider.AdditionalWorkers, pool)
	}
	s.Expect(s.step()).To(MatchError(ContainSubstring("above the limit of 200 KiB")))
}

func TestAnyTextSurvivesInARequiredClaim(t *testing.T) {
	for _, text := range []string{"a\u009cb", "a\u0085b", "a\u2028b", "a: b\n- c", "true"} {
		s := newStory(t, "aws")
		s.Runtime.Spec.Shoot.Kubernetes.KubeAPIServer.OidcConfig = kimv1.OIDCConfig{ClientID: "c", IssuerURL: "https://i", RequiredClaims: map[string]string{"team": text}}
		s.Expect(s.step()).To(Succeed())
		var written struct {
			JWT []struct {
				ClaimValidationRules []struct{ RequiredValue string }
			}
		}
		s.Expect(yaml.Unmarshal([]byte(s.Login.Data[shoot.LoginKey]), &written)).To(Succeed())
		s.Expect(written.JWT).To(ConsistOf(HaveField("ClaimValidationRules", ConsistOf(HaveField("RequiredValue", text)))))
	}
}
