package seed

import (
	"fmt"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// Regions lists, sorted, where a Shoot could stay in its own region. in returns the Shoot for a region.
func (w World) Regions(in func(region string) *gardener.Shoot) []string {
	regions := []string{}
	for _, seed := range w.Seeds {
		region := seed.Spec.Provider.Region
		if slices.Contains(regions, region) {
			continue
		}
		// A profile may allow the Seeds of other providers, whose regions mean nothing to this one.
		shoot := in(region)
		known := seed.Spec.Provider.Type == shoot.Spec.Provider.Type ||
			slices.ContainsFunc(w.profileOf(shoot).Regions, func(r gardener.Region) bool { return r.Name == region })
		if known && w.CanHost(shoot) {
			regions = append(regions, region)
		}
	}
	slices.Sort(regions)
	return regions
}

// Refusal says why no Seed can host a Shoot that must stay in its region, and which regions would
// work. It is empty if one can. placement returns the tolerations and the seed selector of a region.
func (w World) Refusal(shoot *gardener.Shoot, placement func(region string) *gardener.Shoot) string {
	var objections []string
	for _, fit := range w.Judge(shoot) {
		if fit.Objection == "" {
			return ""
		}
		if fit.Seed.Spec.Provider.Region == shoot.Spec.Region {
			objections = append(objections, fit.Seed.Name+" "+fit.Objection)
		}
	}
	if len(objections) == 0 {
		objections = []string{"the region has no Seed"}
	}
	advice := "No other region would work either"
	regions := w.Regions(func(region string) *gardener.Shoot { return moved(shoot, placement(region)) })
	regions = slices.DeleteFunc(regions, func(region string) bool { return region == shoot.Spec.Region })
	if len(regions) > 0 {
		advice = "Regions that would work: " + strings.Join(regions, ", ")
	}
	return fmt.Sprintf("enforceSeedLocation is set, and no Seed in %s can host this Shoot: %s. %s. Provisioning goes on when a Seed becomes usable.",
		shoot.Spec.Region, strings.Join(objections, "; "), advice)
}

// moved returns the Shoot as it would be in another region, where its zones are still to be chosen.
func moved(shoot, place *gardener.Shoot) *gardener.Shoot {
	shoot = shoot.DeepCopy()
	shoot.Spec.Region, shoot.Spec.SeedSelector, shoot.Spec.Tolerations = place.Spec.Region, place.Spec.SeedSelector, place.Spec.Tolerations
	shoot.Spec.Provider.Workers = nil
	if shoot.Spec.ControlPlane != nil {
		shoot.Spec.ControlPlane.Zones = nil
	}
	return shoot
}
