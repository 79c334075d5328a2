package seed

import (
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// Survey judges each Seed for a Shoot that must stay in that Seed's region. in returns the Shoot for a
// region. Another provider's Seed is left out, unless it is one of those that make a region usable.
func (w World) Survey(in func(region string) *gardener.Shoot) []Verdict {
	var survey []Verdict
	usable, judged := w.Regions(in), map[string]bool{}
	for _, seed := range w.Seeds {
		region := seed.Spec.Provider.Region
		if judged[region] {
			continue
		}
		judged[region] = true
		shoot := in(region)
		for _, verdict := range w.Judge(shoot) {
			place := verdict.Seed.Spec.Provider
			if place.Region == region && (place.Type == shoot.Spec.Provider.Type || verdict.Objection == "" && slices.Contains(usable, region)) {
				survey = append(survey, verdict)
			}
		}
	}
	return survey
}
