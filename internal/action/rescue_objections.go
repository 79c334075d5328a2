package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/view"
)

// rescueObjection says why a Runtime must not be let go, or is empty.
func (c *Client) rescueObjection(rt *kimv1.Runtime) string {
	others := slices.DeleteFunc(slices.Clone(rt.Finalizers), func(name string) bool { return name == kimv1.Finalizer })
	switch {
	case !view.IsDeleted(rt):
		return "is not being deleted"
	case rt.Summary().Reason == kimv1.ReasonConflict:
		return c.say("cannot be rescued while its Shoot is disputed; protect it, and run %s first", view.Adopt.On(rt.Name))
	case !rt.Protected() && rt.DeletionConfirmed():
		return c.say("has a deletion that somebody has confirmed; %s holds it, unless it has begun", view.Protect.On(rt.Name))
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

// kymas tell a deletion by accident from a deprovisioning by KEB, which deletes the Kyma object first.
type kymas struct {
	// deleting says of each Kyma whether it is being deleted. It is nil if there is nothing to check.
	deleting map[string]bool
	err      error
}

// readKymas takes a look at all of them in one request, unless the person has chosen to go on without.
func (c *Client) readKymas(ctx context.Context, without bool) (k kymas) {
	if !without {
		k.deleting, k.err = facts.Kymas(ctx, c.KCP)
	}
	return k
}

// objection says why a deleted Runtime should not be created again, or is empty.
func (k kymas) objection(rt *kimv1.Runtime) string {
	const consequence = "KEB deletes the Kyma first when it deprovisions, which uninstalls all modules, and it cannot cancel that. " +
		"Once the Runtime has been NotFound, KEB has the cloud account wiped, even if the cluster still runs. Ask KEB's team, then pass --without-kyma"
	deleting, exists := k.deleting[rt.Labels[kimv1.LabelKymaName]]
	switch {
	case k.err != nil:
		return fmt.Sprintf("may have lost its Kyma, which cannot be read (%v). %s", k.err, consequence)
	case k.deleting == nil:
		return ""
	case !exists:
		return "has lost its Kyma. " + consequence
	case deleting:
		return "has a Kyma that is being deleted. " + consequence
	}
	return ""
}
