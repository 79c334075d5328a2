package seed

import (
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// Survey judges each Seed for a Shoot that must stay in that Seed's region. in returns the Shoot for a
// region. Another provider's Seed is left out, unless it is one of those that make a region usable.
func (w World) Survey(in func(region string) *gardener.Shoot) []Fit {
	var survey []Fit
	usable, judged := w.Regions(in), map[string]bool{}
	for _, seed := range w.Seeds {
		region := seed.Spec.Provider.Region
		if judged[region] {
			continue
		}
		judged[region] = true
		shoot := in(region)
		for _, fit := range w.Judge(shoot) {
			place := fit.Seed.Spec.Provider
			if place.Region == region && (place.Type == shoot.Spec.Provider.Type || fit.Objection == "" && slices.Contains(usable, region)) {
				survey = append(survey, fit)
			}
		}
	}
	return survey
}
