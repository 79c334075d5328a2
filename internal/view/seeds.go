package view

import (
	"cmp"
	"fmt"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/seed"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Survey judges the Seeds for a provider in general, or for one Runtime.
type Survey struct {
	Provider kimv1.ProviderType `json:"provider"`
	Runtime  string             `json:"runtime,omitempty"`
	// Regions are where a Shoot could stay in its own region; for a Runtime, where its usable Seeds are.
	Regions []string  `json:"usableRegions"`
	Seeds   []SeedFit `json:"seeds"`
	Refusal string    `json:"refusal,omitempty"`
}

// SeedFit says whether one Seed can host the Shoot.
type SeedFit struct {
	Name      string `json:"name"`
	Provider  string `json:"provider"`
	Region    string `json:"region"`
	Objection string `json:"objection,omitempty"`
}

// SurveyFor judges the Seeds for a new Shoot of a Runtime.
func SurveyFor(rt *kimv1.Runtime, builder shoot.Builder, world seed.World) (Survey, error) {
	builder.ACL = false // It has no say in scheduling, and would need addresses from KCP.
	plan, err := builder.Plan(shoot.Input{Runtime: rt})
	if err != nil {
		return Survey{}, err
	}
	provider := rt.Spec.Shoot.Provider.Type
	s := Survey{Provider: provider, Runtime: rt.Name, Regions: []string{}, Seeds: listFits(world.Judge(plan.Shoot))}
	for _, fit := range s.Seeds {
		if fit.Objection == "" && !slices.Contains(s.Regions, fit.Region) {
			s.Regions = append(s.Regions, fit.Region)
		}
	}
	if plan.Shoot.Spec.SeedSelector != nil {
		s.Refusal = world.Refusal(plan.Shoot, func(region string) *gardener.Shoot { return builder.Placement(provider, region) })
	}
	return s, nil
}

func listFits(fits []seed.Fit) []SeedFit {
	listed := []SeedFit{}
	for _, v := range fits {
		listed = append(listed, SeedFit{Name: v.Seed.Name, Provider: v.Seed.Spec.Provider.Type, Region: v.Seed.Spec.Provider.Region, Objection: v.Objection})
	}
	slices.SortFunc(listed, func(a, b SeedFit) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Name, b.Name))
	})
	return listed
}

// SurveyOfProviders judges the Seeds for each provider.
func SurveyOfProviders(builder shoot.Builder, world seed.World) (all []Survey) {
	for _, provider := range kimv1.Providers {
		in := func(region string) *gardener.Shoot { return builder.Placement(provider, region) }
		all = append(all, Survey{Provider: provider, Regions: world.Regions(in), Seeds: listFits(world.Survey(in))})
	}
	return all
}

// SeedDetails say who is hit if a Seed fails.
type SeedDetails struct {
	inventory.Seed
	// Runtimes are those on it, the sickest first.
	Runtimes []Listed `json:"runtimes"`
}

// SeedDetailsOf takes the whole fleet.
func SeedDetailsOf(host inventory.Seed, runtimes []kimv1.Runtime) SeedDetails {
	details := SeedDetails{Seed: host, Runtimes: []Listed{}}
	for i := range runtimes {
		if rt := &runtimes[i]; seedOf(rt) == host.Name {
			details.Runtimes = append(details.Runtimes, ListedOf(rt))
		}
	}
	slices.SortStableFunc(details.Runtimes, Orders["health"])
	return details
}

// Room says how many more Shoots the Seed can host.
func (d SeedDetails) Room() string {
	switch {
	case d.Objection != "":
		return "none, because it " + d.Objection
	case d.Capacity == nil:
		return "it sets no limit"
	}
	return fmt.Sprintf("at most %d of %d places, since other projects' Shoots are not counted", max(0, *d.Capacity-int64(len(d.Runtimes))), *d.Capacity)
}

// Hit counts the sick clusters on the Seed, and the global accounts of all.
func (d SeedDetails) Hit() (sick, accounts int) {
	seen := sets.New[string]()
	for _, l := range d.Runtimes {
		seen.Insert(l.Account)
		sick += rank(l.Health.Sick())
	}
	return sick, seen.Len()
}
