package kimctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/shoot"
)

// A listed is one Runtime in a list.
type listed struct {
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

func listedOf(rt *kimv1.Runtime) listed {
	running := cmp.Or(rt.Status.Shoot, &kimv1.ShootStatus{})
	return listed{
		Name: rt.Name, State: stateOf(rt), Reason: rt.Summary().Reason, Health: running.Health, Symptoms: shoot.Symptoms(running), CustomerError: running.CustomerError,
		Provider: string(rt.Spec.Shoot.Provider.Type), Region: rt.Spec.Shoot.Region, Seed: running.Seed,
		Kubernetes: running.KubernetesVersion, PoolKubernetes: running.PoolKubernetesVersions, Images: running.Images,
		Shoot: rt.Spec.Shoot.Name, Plan: rt.Labels[kimv1.LabelPlanName], Account: rt.Labels[kimv1.LabelGlobalAccountID], Subaccount: rt.Labels[kimv1.LabelSubaccountID],
		Created: rt.CreationTimestamp.UTC(),
	}
}

func equalsAny(wanted string, values ...string) bool {
	return slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, wanted) })
}

// A filter is a flag of get. It matches a Runtime against one of the flag's values.
type filter struct {
	flag, usage string
	// allowed is nil for a flag that takes any value.
	allowed []string
	matches func(l listed, wanted string) bool
}

const sickFilter = "sick"

var filters = []filter{
	{"state", "Ready, Pending, Failed or Terminating", []string{"Ready", "Pending", "Failed", "Terminating"}, func(l listed, w string) bool { return equalsAny(w, string(l.State)) }},
	{"health", "Healthy, Progressing, Unhealthy, Unknown, Hibernated, Migrating, Deleting, or sick for Unhealthy and Unknown", append(texts(kimv1.Healths), sickFilter),
		func(l listed, w string) bool {
			return equalsAny(w, string(l.Health)) || equalsAny(w, sickFilter) && l.Health.Sick()
		}},
	{"provider", "Such as aws", texts(kimv1.Providers), func(l listed, w string) bool { return equalsAny(w, l.Provider) }},
	{"region", "The workers' region", nil, func(l listed, w string) bool { return equalsAny(w, l.Region) }},
	{"plan", "The name of KEB's plan", nil, func(l listed, w string) bool { return equalsAny(w, l.Plan) }},
	{"account", "A global account or a subaccount", nil, func(l listed, w string) bool { return equalsAny(w, l.Account, l.Subaccount) }},
	{"seed", "The Seed that hosts the control plane", nil, func(l listed, w string) bool { return equalsAny(w, l.Seed) }},
	{"version", "A version of Kubernetes, also a pool's own, or of an image, or its beginning, such as 1.34", nil, func(l listed, w string) bool {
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

func byText(text func(listed) string) func(a, b listed) int {
	return func(a, b listed) int { return cmp.Compare(text(a), text(b)) }
}

var orders = map[string]func(a, b listed) int{
	"name": byText(func(l listed) string { return l.Name }), "state": byText(func(l listed) string { return string(l.State) }),
	"provider": byText(func(l listed) string { return l.Provider }), "region": byText(func(l listed) string { return l.Region }),
	"plan": byText(func(l listed) string { return l.Plan }), "account": byText(func(l listed) string { return l.Account }),
	"seed":    byText(func(l listed) string { return l.Seed }),
	"version": func(a, b listed) int { return inventory.Compare(a.Kubernetes, b.Kubernetes) },
	"age":     func(a, b listed) int { return a.Created.Compare(b.Created) },
	"health": func(a, b listed) int {
		ranks := append(slices.Clone(kimv1.Healths), "")
		return slices.Index(ranks, a.Health) - slices.Index(ranks, b.Health)
	},
}

// A query is one run of get.
type query struct {
	*app
	// wanted holds the values of each of the filters.
	wanted         [][]string
	sortBy, output string
	watch          bool
}

var getFormats = []string{"wide", "json", "yaml", "name", "csv"}

func (a *app) getCommand() *cobra.Command {
	q := &query{app: a, wanted: make([][]string, len(filters))}
	command := &cobra.Command{
		Use:               "get [NAME...]",
		Short:             "List Runtimes with their health, Seed and versions",
		Long:              "List Runtimes with their health, Seed and versions. A filter takes several values with commas, of which one must match.",
		ValidArgsFunction: a.completeName,
		RunE:              func(command *cobra.Command, names []string) error { return q.run(command.Context(), names) },
	}
	flags := command.Flags()
	for i, f := range filters {
		flags.StringSliceVar(&q.wanted[i], f.flag, nil, f.usage)
	}
	flags.StringVar(&q.sortBy, "sort-by", "name", "One of "+strings.Join(slices.Sorted(maps.Keys(orders)), ", "))
	flags.StringVarP(&q.output, "output", "o", "", "One of "+strings.Join(getFormats, ", "))
	flags.BoolVarP(&q.watch, "watch", "w", false, "Go on, and print each Runtime again when its line changes")
	a.bindSelector(command)
	return command
}

func (q *query) validate() error {
	var errs []error
	refuse := func(flag, value string, allowed []string) {
		errs = append(errs, fmt.Errorf("--%s: %q is not one of %s", flag, value, strings.Join(allowed, ", ")))
	}
	for i, f := range filters {
		if q.wanted[i] != nil && len(q.wanted[i]) == 0 {
			errs = append(errs, fmt.Errorf("--%s is empty", f.flag))
		}
		for n, value := range q.wanted[i] {
			q.wanted[i][n] = strings.TrimSpace(value)
			if f.allowed != nil && !equalsAny(q.wanted[i][n], f.allowed...) {
				refuse(f.flag, value, f.allowed)
			}
		}
	}
	q.sortBy = strings.ToLower(q.sortBy)
	if orders[q.sortBy] == nil {
		refuse("sort-by", q.sortBy, slices.Sorted(maps.Keys(orders)))
	}
	if q.output != "" && !slices.Contains(getFormats, q.output) {
		refuse("output", q.output, getFormats)
	}
	return errors.Join(errs...)
}

func (q *query) matches(rt *kimv1.Runtime, names []string) bool {
	l := listedOf(rt)
	for i, f := range filters {
		if len(q.wanted[i]) > 0 && !slices.ContainsFunc(q.wanted[i], func(wanted string) bool { return f.matches(l, wanted) }) {
			return false
		}
	}
	return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return goesBy(rt, name) })
}

func (q *query) run(ctx context.Context, names []string) error {
	if err := q.validate(); err != nil {
		return err
	}
	runtimes, resourceVersion, err := q.briefRuntimes(ctx, q.selector)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !q.watch && !slices.ContainsFunc(runtimes, func(rt kimv1.Runtime) bool { return goesBy(&rt, name) }) {
			return &unknownName{name: name, namespace: q.namespace}
		}
	}
	list := []listed{}
	for i := range runtimes {
		if q.matches(&runtimes[i], names) {
			list = append(list, listedOf(&runtimes[i]))
		}
	}
	slices.SortStableFunc(list, orders[q.sortBy])
	if len(list) == 0 && !q.watch && (q.output == "" || q.output == "wide") {
		q.err.line("No Runtime matches.")
		return nil
	}
	printMore, err := q.printList(list)
	if err != nil || !q.watch {
		return err
	}
	return q.watchRuntimes(ctx, resourceVersion, names, list, printMore)
}
