// Package view holds the reports that kimctl prints and the console shows. Each is built from facts that come in as values. It is pure.
package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/duration"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func equalsAny(wanted string, values ...string) bool {
	return slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, wanted) })
}

// Where returns the Runtimes for which something is true.
func Where(runtimes []kimv1.Runtime, isTrue func(*kimv1.Runtime) bool) (matching []kimv1.Runtime) {
	// In two steps, since growing a list of ten thousand Runtimes would copy each of them several times.
	found := those(pointersTo(runtimes), isTrue)
	matching = slices.Grow(matching, len(found))
	for _, rt := range found {
		matching = append(matching, *rt)
	}
	return matching
}

// Names lists those of some Runtimes.
func Names(runtimes []kimv1.Runtime) []string {
	names := make([]string, len(runtimes))
	for i := range runtimes {
		names[i] = runtimes[i].Name
	}
	return names
}

// StateOf calls a Runtime that no operator has seen yet Pending.
func StateOf(rt *kimv1.Runtime) kimv1.State {
	return cmp.Or(rt.Status.State, kimv1.StatePending)
}

// IsDeleted tells whether a Runtime is marked for deletion.
func IsDeleted(rt *kimv1.Runtime) bool {
	return rt.DeletionTimestamp != nil
}

// IsOutdated tells whether the operator holds a living Runtime because it may be older than its cluster.
func IsOutdated(rt *kimv1.Runtime) bool {
	return !IsDeleted(rt) && rt.Summary().Reason == kimv1.ReasonMayBeOutdated
}

// ProgressOf is a Runtime's reason and message in one line.
func ProgressOf(rt *kimv1.Runtime) string {
	summary := rt.Summary()
	if summary.Reason == "" {
		return "The operator has not seen the Runtime yet"
	}
	text := summary.Reason + ": " + summary.Message
	if last := rt.Status.ShootLastOperation; last != nil && last.State == gardener.LastOperationStateProcessing && rt.Status.State != kimv1.StateReady {
		text += fmt.Sprintf(" (%d%%)", last.Progress)
	}
	return text
}

// Causes holds the names of Runtimes by what is the matter with them.
type Causes map[string][]string

// Add works on a nil Causes too.
func (c *Causes) Add(cause string, rt *kimv1.Runtime) {
	if *c == nil {
		*c = Causes{}
	}
	(*c)[cause] = append((*c)[cause], rt.Name)
}

// Span is the time from one moment to a later one, as kubectl writes an age.
func Span(from, to time.Time) string {
	return duration.HumanDuration(max(to.Sub(from), 0))
}

// Count puts a number before a noun, which gets an s unless that is 1.
func Count[N int | int32](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
