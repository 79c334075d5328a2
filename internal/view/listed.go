package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Listed is one Runtime in a list.
type Listed struct {
	Name           string        `json:"name"`
	State          kimv1.State   `json:"state"`
	Reason         string        `json:"reason"`
	Health         kimv1.Health  `json:"health"`
	Symptoms       string        `json:"symptoms,omitempty"`
	CustomerError  bool          `json:"customerError"`
	Provider       string        `json:"provider"`
	Region         string        `json:"region"`
	Seed           string        `json:"seed"`
	Kubernetes     string        `json:"kubernetesVersion"`
	PoolKubernetes []string      `json:"poolKubernetesVersions,omitempty"`
	Images         []kimv1.Image `json:"images"`
	Shoot          string        `json:"shoot"`
	Plan           string        `json:"plan"`
	Account        string        `json:"globalAccount"`
	Subaccount     string        `json:"subaccount"`
	Created        time.Time     `json:"created"`
}

// ListedOf needs only the fields of a brief Runtime.
func ListedOf(rt *kimv1.Runtime) Listed {
	running := cmp.Or(rt.Status.Shoot, &kimv1.ShootStatus{})
	return Listed{
		Name: rt.Name, State: StateOf(rt), Reason: rt.Summary().Reason, Health: running.Health, Symptoms: shoot.Symptoms(running), CustomerError: running.CustomerError,
		Provider: string(rt.Spec.Shoot.Provider.Type), Region: rt.Spec.Shoot.Region, Seed: running.Seed,
		Kubernetes: running.KubernetesVersion, PoolKubernetes: running.PoolKubernetesVersions, Images: running.Images,
		Shoot: rt.Spec.Shoot.Name, Plan: rt.Labels[kimv1.LabelPlanName], Account: rt.Labels[kimv1.LabelGlobalAccountID], Subaccount: rt.Labels[kimv1.LabelSubaccountID],
		Created: rt.CreationTimestamp.UTC(),
	}
}

// A Filter matches a Runtime against one value.
type Filter struct {
	Name, Usage string
	// Allowed is nil for a filter that takes any value.
	Allowed []string
	Matches func(l Listed, wanted string) bool
}

const sickFilter = "sick"

// Filters are those of a list of Runtimes.
var Filters = []Filter{
	{"state", "Ready, Pending, Failed or Terminating", []string{"Ready", "Pending", "Failed", "Terminating"}, func(l Listed, w string) bool { return equalsAny(w, string(l.State)) }},
	{"health", "Healthy, Progressing, Unhealthy, Unknown, Hibernated, Migrating, Deleting, or sick for Unhealthy and Unknown", append(texts(kimv1.Healths), sickFilter),
		func(l Listed, w string) bool {
			return equalsAny(w, string(l.Health)) || equalsAny(w, sickFilter) && l.Health.Sick()
		}},
	{"provider", "Such as aws", texts(kimv1.Providers), func(l Listed, w string) bool { return equalsAny(w, l.Provider) }},
	{"region", "The workers' region", nil, func(l Listed, w string) bool { return equalsAny(w, l.Region) }},
	{"plan", "The name of KEB's plan", nil, func(l Listed, w string) bool { return equalsAny(w, l.Plan) }},
	{"account", "A global account or a subaccount", nil, func(l Listed, w string) bool { return equalsAny(w, l.Account, l.Subaccount) }},
	{"seed", "The Seed that hosts the control plane", nil, func(l Listed, w string) bool { return equalsAny(w, l.Seed) }},
	{"version", "A version of Kubernetes, also a pool's own, or of an image, or its beginning, such as 1.34", nil, func(l Listed, w string) bool {
		w = strings.TrimPrefix(w, "v")
		runs := func(version string) bool {
			return version == w || strings.HasPrefix(version, w+".") || strings.HasPrefix(version, w+"-")
		}
		return runs(l.Kubernetes) || slices.ContainsFunc(l.PoolKubernetes, runs) || slices.ContainsFunc(l.Images, func(image kimv1.Image) bool { return runs(image.Version) })
	}},
}

func texts[T ~string](values []T) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}

func byText(text func(Listed) string) func(a, b Listed) int {
	return func(a, b Listed) int { return cmp.Compare(text(a), text(b)) }
}

// Orders are those in which a list can be sorted.
var Orders = map[string]func(a, b Listed) int{
	"name": byText(func(l Listed) string { return l.Name }), "state": byText(func(l Listed) string { return string(l.State) }),
	"provider": byText(func(l Listed) string { return l.Provider }), "region": byText(func(l Listed) string { return l.Region }),
	"plan": byText(func(l Listed) string { return l.Plan }), "account": byText(func(l Listed) string { return l.Account }),
	"seed":    byText(func(l Listed) string { return l.Seed }),
	"version": func(a, b Listed) int { return inventory.Compare(a.Kubernetes, b.Kubernetes) },
	"age":     func(a, b Listed) int { return a.Created.Compare(b.Created) },
	"health": func(a, b Listed) int {
		ranks := append(slices.Clone(kimv1.Healths), "")
		return slices.Index(ranks, a.Health) - slices.Index(ranks, b.Health)
	},
}

// Allows tells whether a value is one that the filter takes, in any letter case.
func (f Filter) Allows(value string) bool {
	return f.Allowed == nil || equalsAny(value, f.Allowed...)
}
