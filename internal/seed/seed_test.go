package seed_test

import (
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyma-project/kim/internal/seed"
)

func usableSeed(name, region string) gardener.Seed {
	return gardener.Seed{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: gardener.SeedSpec{
			Provider: gardener.SeedProvider{Type: "aws", Region: region, Zones: []string{"a"}},
			Networks: gardener.SeedNetworks{Pods: "10.1.0.0/16", Services: "10.2.0.0/16"},
		},
		Status: gardener.SeedStatus{
			LastOperation: &gardener.LastOperation{Description: "done"},
			Conditions:    []gardener.Condition{{Type: gardener.GardenletReady, Status: gardener.ConditionTrue, Message: "alive"}},
		},
	}
}

func in(region string) *gardener.Shoot {
	return &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{Name: "shoot"}, Spec: gardener.ShootSpec{
		Region: region, Provider: gardener.Provider{Type: "aws", Workers: []gardener.Worker{{Zones: []string{"b"}}}},
		SeedSelector: &gardener.SeedSelector{LabelSelector: metav1.LabelSelector{MatchLabels: map[string]string{"region": region}}},
	}}
}

func labelled(s gardener.Seed) gardener.Seed {
	s.Labels = map[string]string{"region": s.Spec.Provider.Region}
	return s
}

// Whether the scheduler agrees is for the property test in test/scheduler. These are the words that people read.
func TestEachObjectionNamesItsCause(t *testing.T) {
	for want, change := range map[string]func(*gardener.Seed, *gardener.Shoot){
		"":                          func(*gardener.Seed, *gardener.Shoot) {},
		"is being deleted":          func(s *gardener.Seed, _ *gardener.Shoot) { s.DeletionTimestamp = new(metav1.Now()) },
		"has never been reconciled": func(s *gardener.Seed, _ *gardener.Shoot) { s.Status.LastOperation = nil },
		"is not visible to the scheduler": func(s *gardener.Seed, _ *gardener.Shoot) {
			s.Spec.Settings = &gardener.SeedSettings{Scheduling: &gardener.SeedSettingScheduling{}}
		},
		"is not ready (GardenletReady)":                          func(s *gardener.Seed, _ *gardener.Shoot) { s.Status.Conditions[0].Status = gardener.ConditionUnknown },
		"has no working backup (BackupBucketsReady)":             func(s *gardener.Seed, _ *gardener.Shoot) { s.Spec.Backup = &gardener.Backup{} },
		"does not match the Shoot's seed selector (region=west)": func(s *gardener.Seed, _ *gardener.Shoot) { s.Labels = nil },
		"runs on another provider, gcp":                          func(s *gardener.Seed, _ *gardener.Shoot) { s.Spec.Provider.Type = "gcp" },
		"lacks the control plane's zone c": func(_ *gardener.Seed, shoot *gardener.Shoot) {
			shoot.Spec.ControlPlane = &gardener.ControlPlane{Zones: []string{"c"}}
		},
		"lacks the access restriction eu-access-only": func(_ *gardener.Seed, shoot *gardener.Shoot) {
			shoot.Spec.AccessRestrictions = []gardener.AccessRestrictionWithOptions{{AccessRestriction: gardener.AccessRestriction{Name: "eu-access-only"}}}
		},
		"does not serve the domain other.example.org": func(s *gardener.Seed, shoot *gardener.Shoot) {
			s.Spec.DNS.Defaults, shoot.Spec.DNS = []gardener.SeedDNSProviderConfig{{Domain: "example.org"}}, &gardener.DNS{Domain: new("other.example.org")}
		},
		"has taints that are not all tolerated (protected)": func(s *gardener.Seed, _ *gardener.Shoot) { s.Spec.Taints = []gardener.SeedTaint{{Key: "protected"}} },
		"has no free capacity": func(s *gardener.Seed, _ *gardener.Shoot) {
			s.Status.Allocatable = corev1.ResourceList{gardener.ResourceShoots: resource.MustParse("3")}
		},
	} {
		t.Run(want, func(t *testing.T) {
			candidate, shoot := labelled(usableSeed("one", "west")), in("west")
			change(&candidate, shoot)
			slimmed := candidate.DeepCopy()
			seed.Slim(slimmed)
			for _, s := range []gardener.Seed{candidate, *slimmed} {
				world := seed.World{Seeds: []gardener.Seed{s}, Usage: map[string]int{"one": 3}, Project: "kyma"}
				NewWithT(t).Expect(world.Judge(shoot)).To(ConsistOf(HaveField("Objection", want)))
			}
		})
	}
}

func TestARefusalSaysWhatWouldWork(t *testing.T) {
	g := NewWithT(t)
	deleted := labelled(usableSeed("going", "west"))
	deleted.DeletionTimestamp = new(metav1.Now())
	world := seed.World{Seeds: []gardener.Seed{labelled(usableSeed("s", "south")), deleted, labelled(usableSeed("e", "east"))}}

	g.Expect(world.Regions(in)).To(Equal([]string{"east", "south"}))
	g.Expect(world.Refusal(in("east"), in)).To(BeEmpty())
	g.Expect(world.Refusal(in("west"), in)).To(ContainSubstring("no Seed in west can host this Shoot: going is being deleted. Regions that would work: east, south."))
	g.Expect(seed.World{}.Refusal(in("west"), in)).To(ContainSubstring("the region has no Seed. No other region would work either."))
}
