package ownership

import (
	"errors"
	"fmt"
	"slices"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// CheckAdoption says why a person may not settle the Shoot in this Runtime's favour, or is nil. Adoption
// ends a doubt: it never takes a Shoot from an owner who is clear.
func CheckAdoption(e Evidence) error {
	rt, live := e.Runtime, e.Shoot
	switch {
	case live == nil:
		return fmt.Errorf("the Shoot %s does not exist", rt.Spec.Shoot.Name)
	case Decide(e).Conflict == "":
		return nil
	case live.DeletionTimestamp != nil:
		return fmt.Errorf("the Shoot %s is being deleted", live.Name)
	case rt.Labels[kimv1.LabelRuntimeID] == "":
		return errors.New(idLabel + " is missing")
	case rt.Spec.Unreadable != "":
		return errors.New(rt.Spec.Unreadable)
	case live.Spec.Provider.Type != string(rt.Spec.Shoot.Provider.Type) || live.Spec.Region != rt.Spec.Shoot.Region:
		return fmt.Errorf("the Shoot %s is in %s %s, and the Runtime asks for %s %s", live.Name, live.Spec.Provider.Type, live.Spec.Region, rt.Spec.Shoot.Provider.Type, rt.Spec.Shoot.Region)
	case e.Cluster != nil && e.Cluster.Spec.Shoot.Name != live.Name:
		return fmt.Errorf("the runtime ID %s has a kubeconfig for the Shoot %s; correct %s", rt.ID(), e.Cluster.Spec.Shoot.Name, idLabel)
	}
	inDoubt := shoot.RuntimeID(live) == "" || Decide(e).Verdict == Disputed
	for _, other := range e.Others {
		switch verdict := Decide(e.seenBy(other)).Verdict; {
		case !e.sameShoot(other):
			if other.Shoot == nil || other.carriesID() {
				return fmt.Errorf("the Runtime %s has the runtime ID %s too, for the Shoot %s", other.Runtime.Name, rt.ID(), other.Runtime.Spec.Shoot.Name)
			}
		case verdict == Ours:
			return fmt.Errorf("the Shoot %s clearly belongs to the Runtime %s", live.Name, other.Runtime.Name)
		case verdict == Disputed:
			inDoubt = true
		}
	}
	if !inDoubt {
		return fmt.Errorf("the Shoot %s has the runtime ID %s, and nothing links it to this Runtime; only a Runtime with that ID can take it over", live.Name, shoot.RuntimeID(live))
	}
	return nil
}

// seenBy is the same evidence for one of the other Runtimes.
func (e Evidence) seenBy(other Claim) Evidence {
	rest := slices.DeleteFunc(append([]Claim{e.Claim}, e.Others...), func(c Claim) bool {
		return c.Runtime.Name == other.Runtime.Name || !c.sameShoot(other) && c.Runtime.ID() != other.Runtime.ID()
	})
	return Evidence{Claim: other, Others: rest}
}
