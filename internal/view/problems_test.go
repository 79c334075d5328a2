package view_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/view"
)

// A crowd is some Runtimes that are alike. With a reason, they are Failed.
type crowd struct {
	count        int
	region, seed string
	health       kimv1.Health
	reason       string
}

func fleetOf(crowds ...crowd) (fleet []kimv1.Runtime) {
	for _, c := range crowds {
		for range c.count {
			rt := *well().Runtime
			rt.Name, rt.Spec.Shoot.Region, rt.Status.Shoot.Seed, rt.Status.Shoot.Health = fmt.Sprintf("r%03d", len(fleet)), c.region, c.seed, c.health
			if c.health == kimv1.HealthUnhealthy {
				rt.Status.Shoot.Conditions = []kimv1.HealthCondition{{Type: gardener.ShootEveryNodeReady, Status: gardener.ConditionFalse}}
			}
			if c.reason != "" {
				rt.Status.State, rt.Status.Conditions[0].Status, rt.Status.Conditions[0].Reason = kimv1.StateFailed, "False", c.reason
			}
			fleet = append(fleet, rt)
		}
	}
	return fleet
}

func TestAnOutageIsOneProblem(t *testing.T) {
	const sick, fine = kimv1.HealthUnhealthy, kimv1.HealthHealthy
	for name, test := range map[string]struct {
		crowds []crowd
		want   []string
	}{
		"nothing":               {[]crowd{{5, "eu", "a", fine, ""}}, nil},
		"two are no outage":     {[]crowd{{2, "eu", "a", sick, ""}}, []string{"Sick: EveryNodeReady is false 2"}},
		"nor is less than half": {[]crowd{{3, "eu", "a", sick, ""}, {4, "eu", "a", fine, ""}}, []string{"Sick: EveryNodeReady is false 3"}},
		"sleepers do not count": {[]crowd{{3, "eu", "a", sick, ""}, {9, "eu", "a", kimv1.HealthHibernated, ""}}, []string{"Most clusters on the Seed a are sick 3"}},
		"a region on two Seeds": {[]crowd{{3, "eu", "a", sick, ""}, {3, "eu", "b", sick, ""}, {1, "us", "c", kimv1.HealthUnknown, ""}},
			[]string{"Most clusters in aws eu are sick 6", "Sick: Gardener cannot check the cluster 1"}},
		"a Seed that is down takes Gardener's errors along, and leaves other causes": {
			[]crowd{{4, "eu", "down", kimv1.HealthUnknown, ""}, {2, "eu", "down", fine, kimv1.ReasonGardenerErr}, {1, "eu", "down", fine, kimv1.ReasonConflict}, {1, "eu", "a", fine, kimv1.ReasonGardenerErr}},
			[]string{"The Seed down is unavailable 7", "Failed: Conflict 1", "Failed: GardenerErr 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := view.FleetFacts{Runtimes: fleetOf(test.crowds...), Inventory: inventory.Inventory{Seeds: []inventory.Seed{{Name: "down"}}}, Now: now}
			var got []string
			for _, problem := range view.ProblemsOf(f, view.OverviewOf(f), view.Versions{}, deletion.Brake{}) {
				got = append(got, fmt.Sprint(problem.Title, " ", len(problem.Runtimes)))
			}
			NewWithT(t).Expect(got).To(Equal(test.want))
		})
	}
}

func TestAFacetCountsWhatItsFilterWouldShow(t *testing.T) {
	g, random := NewWithT(t), rand.New(rand.NewPCG(1, 2))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	for range 30 {
		var crowds []crowd
		for range 25 {
			crowds = append(crowds, crowd{1, pick("eu", "EU", "us"), pick("a", "b", ""), kimv1.Healths[random.IntN(4)], pick("", "", kimv1.ReasonConflict)})
		}
		fleet := fleetOf(crowds...)
		var list []*view.Listed
		for i := range fleet {
			running := fleet[i].Status.Shoot
			running.KubernetesVersion, running.PoolKubernetesVersions = pick("1.34.1", "1.34.10"), []string{pick("1.34.1", "1.33.2")}
			running.Images = []kimv1.Image{{Version: pick("1877.8.0", "1877.8.0-gvisor")}, {Version: pick("1877.8.0", "1900.0.0")}}
			list = append(list, new(view.ListedOf(&fleet[i])))
		}
		query := view.Query{"seed": {"a", pick("a", "b")}, "health": {pick("sick", "Healthy")}}
		matching, facets := query.Narrow(list)
		g.Expect(matching).To(HaveLen(len(view.Where(fleet, query.Matches))))
		g.Expect(facets).NotTo(BeEmpty())
		for _, facet := range facets {
			for _, value := range facet.Values {
				other := view.Query{"seed": query["seed"], "health": query["health"]}
				other[facet.Filter] = []string{value.Value}
				g.Expect(view.Where(fleet, other.Matches)).To(HaveLen(value.Count), "%v", other)
			}
		}
	}
}
