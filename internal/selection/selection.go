// Package selection says which Runtimes a rollout or a calendar is about. It is pure.
package selection

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A Selection is a label selector with the lists beside it. The zero value matches nothing.
type Selection struct {
	labels           labels.Selector
	include, exclude []list
}

// A list is one of those in a RuntimeSelection.
type list struct {
	field  string
	values sets.Set[string]
	// has tells whether a Runtime has one of the values. known is false if its status cannot say.
	has func(rt *kimv1.Runtime, values sets.Set[string]) (has, known bool)
}

// New takes nil for a part that is left out.
func New(selector *metav1.LabelSelector, include, exclude *kimv1.RuntimeSelection) (s Selection, err error) {
	s = Selection{labels: labels.Everything(), include: listsOf("include", include), exclude: listsOf("exclude", exclude)}
	if selector != nil {
		s.labels, err = metav1.LabelSelectorAsSelector(selector)
	}
	if err != nil {
		return Selection{}, fmt.Errorf("spec.selector: %w", err)
	}
	return s, nil
}

func listsOf(name string, s *kimv1.RuntimeSelection) []list {
	if s == nil {
		return nil
	}
	hasAny := func(values sets.Set[string], texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return values.Has(strings.ToLower(text)) })
	}
	return slices.DeleteFunc([]list{
		{name + ".names", lowered(s.Names), func(rt *kimv1.Runtime, values sets.Set[string]) (bool, bool) {
			return hasAny(values, rt.Name, rt.ID(), rt.Spec.Shoot.Name), true
		}},
		{name + ".seeds", lowered(s.Seeds), func(rt *kimv1.Runtime, values sets.Set[string]) (bool, bool) {
			known := rt.Status.Shoot != nil && rt.Status.Shoot.Seed != ""
			return known && hasAny(values, rt.Status.Shoot.Seed), known
		}},
		{name + ".regions", lowered(s.Regions), func(rt *kimv1.Runtime, values sets.Set[string]) (bool, bool) {
			return hasAny(values, rt.Spec.Shoot.Region), true
		}},
		{name + ".providers", lowered(s.Providers), func(rt *kimv1.Runtime, values sets.Set[string]) (bool, bool) {
			return hasAny(values, string(rt.Spec.Shoot.Provider.Type)), true
		}},
		{name + ".versions", lowered(s.Versions), func(rt *kimv1.Runtime, values sets.Set[string]) (bool, bool) {
			known := rt.Status.Shoot != nil && rt.Status.Shoot.KubernetesVersion != ""
			return known && slices.ContainsFunc(values.UnsortedList(), rt.Status.Shoot.Runs), known
		}},
	}, func(l list) bool { return len(l.values) == 0 })
}

func lowered[T ~string](texts []T) sets.Set[string] {
	values := sets.New[string]()
	for _, text := range texts {
		values.Insert(strings.ToLower(strings.TrimSpace(string(text))))
	}
	return values
}

// Matches is false for a Runtime whose status does not say whether it is selected.
func (s Selection) Matches(rt *kimv1.Runtime) bool {
	return s.matches(rt, false)
}

// MayMatch is true for such a Runtime.
func (s Selection) MayMatch(rt *kimv1.Runtime) bool {
	return s.matches(rt, true)
}

func (s Selection) matches(rt *kimv1.Runtime, inDoubt bool) bool {
	ruledOut := func(lists []list, wanted bool) bool {
		return slices.ContainsFunc(lists, func(l list) bool {
			has, known := l.has(rt, l.values)
			return known && has != wanted || !known && !inDoubt
		})
	}
	return s.labels != nil && s.labels.Matches(labels.Set(rt.Labels)) && !ruledOut(s.include, true) && !ruledOut(s.exclude, false)
}

// Unmatched lists the values that none of some Runtimes has, as after a typing error.
func (s Selection) Unmatched(runtimes []kimv1.Runtime) (unmatched []string) {
	names := sets.New[string]()
	for i := range runtimes {
		names.Insert(runtimes[i].Name, strings.ToLower(runtimes[i].ID()), runtimes[i].Spec.Shoot.Name)
	}
	for _, l := range slices.Concat(s.include, s.exclude) {
		for _, value := range sets.List(l.values) {
			one := sets.New(value)
			found := strings.HasSuffix(l.field, ".names") && names.Has(value)
			for i := 0; i < len(runtimes) && !found && !strings.HasSuffix(l.field, ".names"); i++ {
				found, _ = l.has(&runtimes[i], one)
			}
			if !found {
				unmatched = append(unmatched, fmt.Sprintf("%q in %s", value, l.field))
			}
		}
	}
	return unmatched
}
