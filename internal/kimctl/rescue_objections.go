package kimctl

import (
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// rescueObjection says why a Runtime must not be let go, or is empty.
func rescueObjection(rt *kimv1.Runtime) string {
	others := slices.DeleteFunc(slices.Clone(rt.Finalizers), func(name string) bool { return name == kimv1.Finalizer })
	switch {
	case !isDeleted(rt):
		return "is not being deleted"
	case rt.Summary().Reason == kimv1.ReasonConflict:
		return "cannot be rescued while its Shoot is disputed; protect it, and run 'kimctl adopt NAME' first"
	case !rt.Protected() && rt.DeletionConfirmed():
		return "has a deletion that somebody has confirmed; 'kimctl protect NAME' holds it, unless it has begun"
	case len(others) > 0:
		return "cannot be let go while it has the finalizer " + strings.Join(others, ", ")
	}
	return ""
}

// claimants lists the names of the Runtimes that ask for each Shoot name and each runtime ID.
type claimants map[string][]string

func claimantsOf(fleet []kimv1.Runtime) claimants {
	c := claimants{}
	for _, rt := range fleet {
		for _, claim := range claimsOf(&rt) {
			c[claim] = append(c[claim], rt.Name)
		}
	}
	return c
}

func claimsOf(rt *kimv1.Runtime) []string {
	return []string{"shoot " + rt.Spec.Shoot.Name, "id " + rt.ID()}
}

// rivalOf names another Runtime with the same Shoot name or runtime ID, or is empty.
func (c claimants) rivalOf(rt *kimv1.Runtime) string {
	for _, claim := range claimsOf(rt) {
		for _, name := range c[claim] {
			if name != rt.Name {
				return name
			}
		}
	}
	return ""
}

// objection names a Runtime that would be the only claimant while the rescued one is gone.
func (c claimants) objection(rt *kimv1.Runtime) string {
	if rival := c.rivalOf(rt); rival != "" {
		return "would lose its Shoot to the Runtime " + rival + ", which has the same Shoot name or runtime ID; delete or correct that one first"
	}
	return ""
}
