// Package scheduler_test holds our rule for Seeds, and the stand-in gardenlet's, to Gardener's own code. It is a package of its
// own because that code takes minutes to compile.
package scheduler_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	schedulerv1alpha1 "github.com/gardener/gardener/pkg/apis/config/scheduler/v1alpha1"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	scheduler "github.com/gardener/gardener/pkg/scheduler/controller/shoot"
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/seed"
)

const cases = 20000

func TestWeRefuseExactlyWhenTheSchedulerDoes(t *testing.T) {
	g := NewWithT(t)
	refusals, decisive := 0, map[string]bool{}
	for n := range uint64(cases) {
		d := dice{rand.New(rand.NewPCG(2026, n))}
		theirs, shoot := d.garden(), d.shoot()
		chosen, refusal := (&scheduler.Reconciler{
			Client: theirs, GardenNamespace: "garden", Config: &schedulerv1alpha1.ShootSchedulerConfiguration{Strategy: schedulerv1alpha1.MinimalDistance},
		}).DetermineSeed(t.Context(), logr.Discard(), shoot.DeepCopy())

		world := theirs.asWeSeeIt()
		ours := world.Refusal(shoot, func(string) *gardener.Shoot { return shoot })
		if (ours != "") != (refusal != nil) {
			t.Fatalf("case %d: we say %q, the scheduler says %v", n, ours, refusal)
		}

		verdicts := world.Judge(shoot)
		if refusal == nil {
			g.Expect(verdicts).To(ContainElement(And(HaveField("Seed.Name", chosen.Name), HaveField("Objection", ""))), "case %d", n)
			continue
		}
		refusals++
		for _, verdict := range verdicts {
			decisive[verdict.Objection] = true
		}
	}

	// The agreement means something only if both answers are common, and every rule has had its say.
	t.Logf("%d cases, %d refusals", cases, refusals)
	g.Expect(refusals).To(BeNumerically("~", cases/2, cases/4))
	for _, objection := range []string{"being deleted", "not visible", "never been reconciled", "GardenletReady", "BackupBucketsReady",
		"CloudProfile's seed selector", "Shoot's seed selector", "another provider", "fewer than the 3 zones", "control plane's zone", "takes only Shoots",
		"prefers another", "access restriction", "serve the domain", "emergency stop", "networks", "taints", "capacity"} {
		g.Expect(decisive).To(HaveKey(ContainSubstring(objection)))
	}
}

// garden answers the reads of DetermineSeed from values.
type garden struct {
	client.Client

	seeds   []gardener.Seed
	shoots  []gardener.Shoot
	profile gardener.CloudProfile
}

func (g *garden) Get(_ context.Context, _ client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	profile, ok := object.(*gardener.CloudProfile)
	if !ok {
		return fmt.Errorf("the scheduler now reads a %T too", object)
	}
	g.profile.DeepCopyInto(profile)
	return nil
}

func (g *garden) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	switch list := list.(type) {
	case *gardener.SeedList:
		list.Items = slices.Clone(g.seeds)
	case *gardener.ShootList:
		list.Items = g.shoots
	case *gardener.ProjectList:
		list.Items = []gardener.Project{{ObjectMeta: metav1.ObjectMeta{Name: "kyma"}}}
	case *corev1.ConfigMapList:
	default:
		return fmt.Errorf("the scheduler now reads a %T too", list)
	}
	return nil
}

// asWeSeeIt slims the objects as the operator's cache does.
func (g *garden) asWeSeeIt() seed.World {
	profile := g.profile.DeepCopy()
	seed.SlimProfile(profile)
	world := seed.World{Project: "kyma", Profiles: map[string]gardener.CloudProfileSpec{profile.Name: profile.Spec}, Usage: map[string]int{}}
	for _, full := range g.seeds {
		slimmed := full.DeepCopy()
		seed.Slim(slimmed)
		world.Seeds = append(world.Seeds, *slimmed)
	}
	for _, shoot := range g.shoots {
		world.Usage[*shoot.Spec.SeedName]++
	}
	return world
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool {
	return d.IntN(n) == 0
}

// mostly returns the first choice, and now and then any.
func mostly[T any](d dice, choices ...T) T {
	if d.oneIn(5) {
		return choices[d.IntN(len(choices))]
	}
	return choices[0]
}

func (d dice) zones() []string {
	return slices.DeleteFunc([]string{"a", "b", "c", "d"}, func(string) bool { return d.oneIn(2) })
}

func (d dice) garden() *garden {
	g := &garden{profile: gardener.CloudProfile{ObjectMeta: metav1.ObjectMeta{Name: "aws"}}}
	g.profile.Spec.SeedSelector = mostly(d, nil, &gardener.SeedSelector{ProviderTypes: []string{"*"}}, &gardener.SeedSelector{ProviderTypes: []string{"gcp"}},
		&gardener.SeedSelector{LabelSelector: metav1.LabelSelector{MatchLabels: map[string]string{"tier": "gold"}}})
	for i := range d.IntN(7) {
		g.seeds = append(g.seeds, d.seed(fmt.Sprint("seed-", i)))
		for range d.IntN(3) {
			g.shoots = append(g.shoots, gardener.Shoot{Spec: gardener.ShootSpec{SeedName: &g.seeds[i].Name}})
		}
	}
	return g
}

func (d dice) seed(name string) gardener.Seed {
	region, holds := mostly(d, "here", "there", "there"), func() gardener.ConditionStatus {
		return mostly(d, gardener.ConditionTrue, gardener.ConditionFalse, gardener.ConditionTrue, gardener.ConditionProgressing)
	}
	s := gardener.Seed{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, DeletionTimestamp: mostly(d, nil, nil, nil, new(metav1.Now())),
			Labels:      map[string]string{constants.LabelSeedRegion: region, "tier": mostly(d, "gold", "iron", "iron")},
			Annotations: map[string]string{constants.AnnotationEmergencyStopShootReconciliations: mostly(d, "", "false", "true")},
		},
		Spec: gardener.SeedSpec{
			Provider:           gardener.SeedProvider{Type: mostly(d, "aws", "gcp"), Region: region, Zones: d.zones()},
			Backup:             mostly(d, nil, &gardener.Backup{}, &gardener.Backup{}),
			AccessRestrictions: mostly(d, []gardener.AccessRestriction{{Name: "eu-access-only"}}, nil, []gardener.AccessRestriction{{Name: "other"}}),
			Networks:           gardener.SeedNetworks{Pods: mostly(d, "172.17.0.0/16", "10.96.0.0/13", "fd00:1::/48"), Services: "172.18.0.0/16"},
			Taints:             mostly(d, nil, []gardener.SeedTaint{{Key: "dedicated"}}, []gardener.SeedTaint{{Key: "dedicated", Value: new("x")}}, []gardener.SeedTaint{{Key: "dedicated"}, {Key: "other"}}),
			DNS:                gardener.SeedDNS{Defaults: []gardener.SeedDNSProviderConfig{{Domain: mostly(d, "shoots.example.org", "example.org", "elsewhere.org")}}},
			Settings:           &gardener.SeedSettings{Scheduling: &gardener.SeedSettingScheduling{Visible: mostly(d, true, true, false)}},
		},
		Status: gardener.SeedStatus{
			LastOperation: mostly(d, &gardener.LastOperation{}, &gardener.LastOperation{State: gardener.LastOperationStateFailed}, nil),
			Conditions:    []gardener.Condition{{Type: gardener.SeedBackupBucketsReady, Status: holds()}, {Type: gardener.GardenletReady, Status: holds()}}[mostly(d, 0, 0, 1, 2):],
		},
	}
	if d.oneIn(3) {
		modes := []gardener.ZoneSelectionMode{gardener.ZoneSelectionModePrefer, gardener.ZoneSelectionModeEnforce}
		s.Spec.Settings.ZoneSelection = &gardener.SeedSettingZoneSelection{Mode: modes[d.IntN(2)]}
	}
	if d.oneIn(4) {
		s.Status.Allocatable = corev1.ResourceList{gardener.ResourceShoots: *resource.NewQuantity(d.Int64N(4), resource.DecimalSI)}
	}
	return s
}

func (d dice) shoot() *gardener.Shoot {
	tolerance := func(kind gardener.FailureToleranceType) *gardener.ControlPlane {
		return &gardener.ControlPlane{HighAvailability: &gardener.HighAvailability{FailureTolerance: gardener.FailureTolerance{Type: kind}}}
	}
	controlPlanes := []*gardener.ControlPlane{nil, nil, tolerance(gardener.FailureToleranceTypeNode), tolerance(gardener.FailureToleranceTypeZone), {Zones: []string{"a"}}}
	return &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{Namespace: "garden-kyma", Name: "c-1"}, Spec: gardener.ShootSpec{
		CloudProfile: &gardener.CloudProfileReference{Kind: "CloudProfile", Name: "aws"},
		Region:       "here",
		SeedSelector: &gardener.SeedSelector{LabelSelector: metav1.LabelSelector{MatchLabels: map[string]string{constants.LabelSeedRegion: "here"}}},
		Purpose:      new(mostly(d, gardener.ShootPurposeProduction, gardener.ShootPurposeTesting, gardener.ShootPurposeTesting)),
		Provider:     gardener.Provider{Type: "aws", Workers: []gardener.Worker{{Zones: d.zones()}, {Zones: d.zones()}}[:1+d.IntN(2)]},
		ControlPlane: controlPlanes[d.IntN(len(controlPlanes))],
		DNS: mostly(d, &gardener.DNS{Domain: new("c-1.customers.com")}, nil,
			&gardener.DNS{Domain: new("c-1.kyma.shoots.example.org")}, &gardener.DNS{Domain: new("c-1.kyma.example.org")}),
		Networking: &gardener.Networking{
			Nodes: new(mostly(d, "10.250.0.0/16", "172.17.0.0/16", "242.0.0.0/16")), Pods: new(mostly(d, "10.96.0.0/13", "fd00:1::/56")), Services: new("10.104.0.0/13"),
		},
		Tolerations:        mostly(d, nil, []gardener.Toleration{{Key: "dedicated"}}, []gardener.Toleration{{Key: "dedicated", Value: new("x")}}),
		AccessRestrictions: mostly(d, nil, []gardener.AccessRestrictionWithOptions{{AccessRestriction: gardener.AccessRestriction{Name: "eu-access-only"}}}),
	}}
}
