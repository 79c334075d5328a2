package view

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A Filter matches a Runtime against one value.
type Filter struct {
	Name, Usage string
	// Allowed is nil for a filter that takes any value.
	Allowed []string
	Matches func(l Listed, wanted string) bool
}

const sickFilter = "sick"

// Filters are those by which a list, or a request, picks Runtimes.
var Filters = []Filter{
	{"state", "Ready, Pending, Failed or Terminating", []string{"Ready", "Pending", "Failed", "Terminating"}, func(l Listed, w string) bool { return equalsAny(w, string(l.State)) }},
	{"health", "Healthy, Progressing, Unhealthy, Unknown, Hibernated, Migrating, Deleting, or sick for Unhealthy and Unknown", append(texts(kimv1.Healths), sickFilter),
		func(l Listed, w string) bool {
			return equalsAny(w, string(l.Health)) || equalsAny(w, sickFilter) && l.Health.Sick()
		}},
	{"status-reason", "The reason of the state, of a false condition or of a finding, such as SeedNotFound or ERR_INFRA_QUOTA_EXCEEDED", nil, func(l Listed, w string) bool { return equalsAny(w, l.Reasons...) }},
	{"provider", "Such as aws", texts(kimv1.Providers), func(l Listed, w string) bool { return equalsAny(w, l.Provider) }},
	{"region", "The workers' region", nil, func(l Listed, w string) bool { return equalsAny(w, l.Region) }},
	{"plan", "The name of KEB's plan", nil, func(l Listed, w string) bool { return equalsAny(w, l.Plan) }},
	{"account", "A global account or a subaccount", nil, func(l Listed, w string) bool { return equalsAny(w, l.Account, l.Subaccount) }},
	{"cloud-account", "The binding of the cloud account in the garden", nil, func(l Listed, w string) bool { return equalsAny(w, l.CloudAccount) }},
	{"seed", "The Seed that hosts the control plane", nil, func(l Listed, w string) bool { return equalsAny(w, l.Seed) }},
	{"version", "A version of Kubernetes, also a pool's own, or of an image, or its beginning, such as 1.34", nil, func(l Listed, w string) bool {
		return (&kimv1.ShootStatus{KubernetesVersion: l.Kubernetes, PoolKubernetesVersions: l.PoolKubernetes, Images: l.Images}).Runs(w)
	}},
	truthFilter("suspended", "Those that are suspended", func(l Listed) bool { return l.Suspended }),
	truthFilter("protected", "Those that are protected from deletion", func(l Listed) bool { return l.Protected }),
	truthFilter("out-of-sync", "Those that a forced update would change", func(l Listed) bool { return l.OutOfSync }),
}

var truths = []string{"true", "false"}

func truthFilter(name, usage string, isTrue func(Listed) bool) Filter {
	return Filter{name, usage + "; =false picks the others", truths, func(l Listed, w string) bool { return equalsAny(w, strconv.FormatBool(isTrue(l))) }}
}

// IsTruth tells whether the filter takes only true and false.
func (f Filter) IsTruth() bool {
	return slices.Equal(f.Allowed, truths)
}

// A Query has the wanted values of some of the Filters, by their names. A Runtime has to match one value of each.
type Query map[string][]string

// Add refuses a value that the filter does not take. An empty one comes from a variable that was not set, and must not widen a request.
func (q Query) Add(f Filter, value string) error {
	value = strings.TrimSpace(value)
	if value == "" {
		return errors.New("a value is empty")
	}
	if f.Allowed != nil && !equalsAny(value, f.Allowed...) {
		return fmt.Errorf("%q is not one of %s", value, strings.Join(f.Allowed, ", "))
	}
	if f.Name == "status-reason" && equalsAny(value, ReasonSeedDown, ReasonNoProgress, ReasonRotationUnfinished, ReasonKubeconfigUnusable) {
		return fmt.Errorf("only describe finds %s, since a Runtime's status does not show it; status lists the Seeds that are down", value)
	}
	q[f.Name] = append(q[f.Name], value)
	return nil
}

// Matches needs only the fields of a brief Runtime.
func (q Query) Matches(rt *kimv1.Runtime) bool {
	if len(q) == 0 {
		return true
	}
	l := ListedOf(rt)
	return !slices.ContainsFunc(Filters, func(f Filter) bool { return !q.passes(f, &l) })
}

func (q Query) passes(f Filter, l *Listed) bool {
	return len(q[f.Name]) == 0 || slices.ContainsFunc(q[f.Name], func(wanted string) bool { return f.Matches(*l, wanted) })
}

// LastingFilters are those that a RuntimeSelection has too.
var LastingFilters = []string{"seed", "region", "provider", "version"}

// Selection is what a rollout stores for the query. If a filter asks about a state that passes, that is the names of the Runtimes that match now.
func (q Query) Selection(matching []kimv1.Runtime) *kimv1.RuntimeSelection {
	if len(q) == 0 {
		return nil
	}
	for name := range q {
		if !slices.Contains(LastingFilters, name) {
			return &kimv1.RuntimeSelection{Names: Names(matching)}
		}
	}
	selection := &kimv1.RuntimeSelection{Seeds: q["seed"], Regions: q["region"], Versions: q["version"]}
	for _, provider := range q["provider"] {
		selection.Providers = append(selection.Providers, kimv1.ProviderType(strings.ToLower(provider)))
	}
	return selection
}

func texts[T ~string](values []T) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}
