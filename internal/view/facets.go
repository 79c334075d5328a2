package view

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
)

// A Facet has the values that a filter could take in a list.
type Facet struct {
	Filter string
	// Values has the commonest first, and versions in their order.
	Values []FacetValue
}

// A FacetValue counts the Runtimes that have it, among those that all other filters of the query let through.
type FacetValue struct {
	Value  string
	Count  int
	Chosen bool
}

// facetValues appends a Runtime's values, for each filter that has few enough of them to list.
var facetValues = map[string]func(values []string, l *Listed) []string{
	"state":  func(values []string, l *Listed) []string { return append(values, string(l.State)) },
	"health": func(values []string, l *Listed) []string { return append(values, string(l.Health)) },
	"status-reason": func(values []string, l *Listed) []string {
		return slices.DeleteFunc(append(values, l.Reasons...), func(reason string) bool { return reason == kimv1.ReasonReady })
	},
	"provider": func(values []string, l *Listed) []string { return append(values, l.Provider) },
	"region":   func(values []string, l *Listed) []string { return append(values, l.Region) },
	"plan":     func(values []string, l *Listed) []string { return append(values, l.Plan) },
	"seed":     func(values []string, l *Listed) []string { return append(values, l.Seed) },
	"version": func(values []string, l *Listed) []string {
		values = append(append(values, l.Kubernetes), l.PoolKubernetes...)
		for _, image := range l.Images {
			// The filter takes a version for all its flavours.
			number, _, _ := strings.Cut(image.Version, "-")
			values = append(values, number)
		}
		return values
	},
	"suspended":   func(values []string, l *Listed) []string { return appendTruth(values, l.Suspended) },
	"protected":   func(values []string, l *Listed) []string { return appendTruth(values, l.Protected) },
	"out-of-sync": func(values []string, l *Listed) []string { return appendTruth(values, l.OutOfSync) },
}

func appendTruth(values []string, isTrue bool) []string {
	if isTrue {
		return append(values, "true")
	}
	return values
}

// Narrow returns those of a list that match the query, and what each filter would let through with another value.
func (q Query) Narrow(list []*Listed) (matching []*Listed, facets []Facet) {
	counts := make([]map[string]int, len(Filters))
	for i := range counts {
		counts[i] = map[string]int{}
	}
	var objecting []int
	var values []string
	for _, l := range list {
		objecting = objecting[:0]
		for i, f := range Filters {
			if !q.passes(f, l) {
				objecting = append(objecting, i)
			}
		}
		if len(objecting) == 0 {
			matching = append(matching, l)
		}
		for i, f := range Filters {
			valuesOf := facetValues[f.Name]
			if othersPass := len(objecting) == 0 || len(objecting) == 1 && objecting[0] == i; !othersPass || valuesOf == nil {
				continue
			}
			values = valuesOf(values[:0], l)
			for n, value := range values {
				if value != "" && !slices.Contains(values[:n], value) {
					counts[i][value]++
				}
			}
		}
	}
	for i, f := range Filters {
		if len(counts[i]) > 0 {
			facets = append(facets, q.facetOf(f.Name, counts[i]))
		}
	}
	return matching, facets
}

func (q Query) facetOf(filter string, counts map[string]int) Facet {
	facet := Facet{Filter: filter}
	// A filter ignores the case of letters.
	for _, spellings := range groupBy(slices.Sorted(maps.Keys(counts)), strings.ToLower) {
		value := FacetValue{Value: spellings[0], Chosen: equalsAny(spellings[0], q[filter]...)}
		for _, spelling := range spellings {
			value.Count += counts[spelling]
		}
		facet.Values = append(facet.Values, value)
	}
	slices.SortStableFunc(facet.Values, func(a, b FacetValue) int {
		if filter == "version" {
			return inventory.Compare(a.Value, b.Value)
		}
		return cmp.Compare(b.Count, a.Count)
	})
	return facet
}
