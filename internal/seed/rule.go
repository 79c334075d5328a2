// Package seed says which Seeds can host a Shoot, and why the others cannot. It follows Gardener's
// scheduler, and a property test holds it to that.
package seed

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	cidrvalidation "github.com/gardener/gardener/pkg/utils/validation/cidr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// World is what the scheduler knows, as far as we can see it.
type World struct {
	Seeds []gardener.Seed
	// Profiles are the CloudProfiles by name.
	Profiles map[string]gardener.CloudProfileSpec
	// Usage counts the Shoots on each Seed. We see only those of our own project.
	Usage map[string]int
	// Project is the name of the Shoots' project.
	Project string
}

// Fit says whether one Seed can host a Shoot.
type Fit struct {
	Seed *gardener.Seed
	// Objection is why it cannot, or empty.
	Objection string
}

// A rule returns its objection to a Seed. It sees the Seeds that the rules before it have left.
type rule func(s *scheduling, seed *gardener.Seed) string

// rules are in the scheduler's order, which matters to those that look at the other candidates.
var rules = []rule{usable, selected, sameProvider, enoughZones, matchingZones, preferredZones, accessRestrictions,
	servesDomain, reconciling, disjointNetworks, tolerated, hasCapacity, testingProvider}

type scheduling struct {
	World
	shoot      *gardener.Shoot
	profile    gardener.CloudProfileSpec
	candidates []*gardener.Seed
}

// Judge says how well every Seed fits, sorted by name.
func (w World) Judge(shoot *gardener.Shoot) []Fit {
	s := &scheduling{World: w, shoot: shoot, profile: w.profileOf(shoot)}
	fits := make([]Fit, len(w.Seeds))
	for i := range w.Seeds {
		fits[i].Seed = &w.Seeds[i]
	}
	for _, objection := range rules {
		s.candidates = s.candidates[:0]
		for _, fit := range fits {
			if fit.Objection == "" {
				s.candidates = append(s.candidates, fit.Seed)
			}
		}
		for i := range fits {
			if fits[i].Objection == "" {
				fits[i].Objection = objection(s, fits[i].Seed)
			}
		}
	}
	slices.SortFunc(fits, func(a, b Fit) int { return strings.Compare(a.Seed.Name, b.Seed.Name) })
	return fits
}

// CanHost tells whether the scheduler would find a Seed for the Shoot.
func (w World) CanHost(shoot *gardener.Shoot) bool {
	return slices.ContainsFunc(w.Judge(shoot), func(v Fit) bool { return v.Objection == "" })
}

func (w World) profileOf(shoot *gardener.Shoot) gardener.CloudProfileSpec {
	return w.Profiles[ptr.Deref(shoot.Spec.CloudProfile, gardener.CloudProfileReference{}).Name]
}

func usable(_ *scheduling, seed *gardener.Seed) string {
	return Unusable(seed)
}

// Unusable says why a Seed takes no Shoot at all, or is empty.
func Unusable(seed *gardener.Seed) string {
	isTrue := func(conditionType gardener.ConditionType) bool {
		condition := helper.GetCondition(seed.Status.Conditions, conditionType)
		return condition != nil && condition.Status == gardener.ConditionTrue
	}
	switch settings := seed.Spec.Settings; {
	case seed.DeletionTimestamp != nil:
		return "is being deleted"
	case settings != nil && settings.Scheduling != nil && !settings.Scheduling.Visible:
		return "is not visible to the scheduler"
	case seed.Status.LastOperation == nil:
		return "has never been reconciled"
	case !isTrue(gardener.GardenletReady):
		return "is not ready (GardenletReady)"
	case seed.Spec.Backup != nil && !isTrue(gardener.SeedBackupBucketsReady):
		return "has no working backup (BackupBucketsReady)"
	}
	return ""
}

func selected(s *scheduling, seed *gardener.Seed) string {
	for i, wanted := range []*gardener.SeedSelector{s.profile.SeedSelector, s.shoot.Spec.SeedSelector} {
		if wanted == nil {
			continue
		}
		if selector, err := metav1.LabelSelectorAsSelector(&wanted.LabelSelector); err != nil || !selector.Matches(labels.Set(seed.Labels)) {
			return fmt.Sprintf("does not match the %s's seed selector (%s)", []string{"CloudProfile", "Shoot"}[i], metav1.FormatLabelSelector(&wanted.LabelSelector))
		}
	}
	return ""
}

func sameProvider(s *scheduling, seed *gardener.Seed) string {
	allowed := ptr.Deref(s.profile.SeedSelector, gardener.SeedSelector{}).ProviderTypes
	if len(allowed) == 0 {
		allowed = []string{s.shoot.Spec.Provider.Type}
	}
	return unless(slices.Contains(allowed, "*") || slices.Contains(allowed, seed.Spec.Provider.Type), "runs on another provider, ", seed.Spec.Provider.Type)
}

func enoughZones(s *scheduling, seed *gardener.Seed) string {
	return unless(!helper.IsMultiZonalShootControlPlane(s.shoot) || len(seed.Spec.Provider.Zones) >= 3,
		"has fewer than the 3 zones that zone failure tolerance needs")
}

func matchingZones(s *scheduling, seed *gardener.Seed) string {
	if helper.IsMultiZonalShootControlPlane(s.shoot) {
		return ""
	}
	for _, zone := range s.controlPlaneZones() {
		if !slices.Contains(seed.Spec.Provider.Zones, zone) {
			return "lacks the control plane's zone " + zone
		}
	}
	return unless(!s.missesZones(seed, gardener.ZoneSelectionModeEnforce), "takes only Shoots with a pool in one of its zones, ", seed.Spec.Provider.Zones)
}

// preferredZones drops a Seed for good, even if a later rule drops the ones that were preferred.
func preferredZones(s *scheduling, seed *gardener.Seed) string {
	preferred := func(other *gardener.Seed) bool { return !s.missesZones(other, gardener.ZoneSelectionModePrefer) }
	return unless(preferred(seed) || !slices.ContainsFunc(s.candidates, preferred), "shares no zone with the pools, so the scheduler prefers another Seed")
}

func (s *scheduling) controlPlaneZones() []string {
	return ptr.Deref(s.shoot.Spec.ControlPlane, gardener.ControlPlane{}).Zones
}

// missesZones tells whether a Seed selects zones in this mode, and has none of the pools'.
func (s *scheduling) missesZones(seed *gardener.Seed, mode gardener.ZoneSelectionMode) bool {
	if helper.SeedSettingZoneSelectionMode(seed.Spec.Settings) != mode || helper.IsMultiZonalShootControlPlane(s.shoot) || len(s.controlPlaneZones()) > 0 {
		return false
	}
	var zones []string
	for _, pool := range s.shoot.Spec.Provider.Workers {
		zones = append(zones, pool.Zones...)
	}
	return len(zones) > 0 && !slices.ContainsFunc(zones, func(zone string) bool { return slices.Contains(seed.Spec.Provider.Zones, zone) })
}

func accessRestrictions(s *scheduling, seed *gardener.Seed) string {
	for _, wanted := range s.shoot.Spec.AccessRestrictions {
		if !slices.Contains(seed.Spec.AccessRestrictions, wanted.AccessRestriction) {
			return "lacks the access restriction " + wanted.Name
		}
	}
	return ""
}

// servesDomain applies when the Shoot's domain lies below a default domain of any candidate.
func servesDomain(s *scheduling, seed *gardener.Seed) string {
	domain := ptr.Deref(ptr.Deref(s.shoot.Spec.DNS, gardener.DNS{}).Domain, "")
	above := func(d gardener.SeedDNSProviderConfig) bool { return strings.HasSuffix(domain, "."+d.Domain) }
	exact := func(d gardener.SeedDNSProviderConfig) bool { return domain == s.shoot.Name+"."+s.Project+"."+d.Domain }
	managed := slices.ContainsFunc(s.candidates, func(other *gardener.Seed) bool { return slices.ContainsFunc(other.Spec.DNS.Defaults, above) })
	return unless(!managed || slices.ContainsFunc(seed.Spec.DNS.Defaults, exact), "does not serve the domain ", domain)
}

func reconciling(_ *scheduling, seed *gardener.Seed) string {
	return unless(!helper.HasShootReconciliationsDisabledAnnotation(seed), "is under an emergency stop")
}

func disjointNetworks(s *scheduling, seed *gardener.Seed) string {
	networking, own := s.shoot.Spec.Networking, seed.Spec.Networks
	if networking == nil {
		return ""
	}
	errs := cidrvalidation.ValidateNetworkDisjointedness(field.NewPath("spec", "shoot", "networking"),
		networking.Nodes, networking.Pods, networking.Services, own.Nodes, own.Pods, own.Services)
	return unless(len(errs) == 0, "cannot take the networks: ", errs.ToAggregate())
}

func tolerated(s *scheduling, seed *gardener.Seed) string {
	if helper.TaintsAreTolerated(seed.Spec.Taints, s.shoot.Spec.Tolerations) {
		return ""
	}
	keys := make([]string, len(seed.Spec.Taints))
	for i, taint := range seed.Spec.Taints {
		keys[i] = taint.Key
	}
	return fmt.Sprintf("has taints that are not all tolerated (%s)", strings.Join(keys, ", "))
}

func hasCapacity(s *scheduling, seed *gardener.Seed) string {
	capacity, limited := seed.Status.Allocatable[gardener.ResourceShoots]
	return unless(!limited || int64(s.Usage[seed.Name]) < capacity.Value(), "has no free capacity")
}

// testingProvider is the scheduler's last word: testing Shoots never cross providers.
func testingProvider(s *scheduling, seed *gardener.Seed) string {
	return unless(ptr.Deref(s.shoot.Spec.Purpose, "") != gardener.ShootPurposeTesting || seed.Spec.Provider.Type == s.shoot.Spec.Provider.Type,
		"runs on another provider, ", seed.Spec.Provider.Type)
}

func unless(ok bool, objection ...any) string {
	if ok {
		return ""
	}
	return fmt.Sprint(objection...)
}
