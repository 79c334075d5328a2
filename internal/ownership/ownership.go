// Package ownership decides whose a Shoot is. Every write and deletion for a Runtime asks it first. It is pure.
package ownership

import (
	"cmp"
	"fmt"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// Verdict says whose the Shoot is that a Runtime names.
type Verdict string

const (
	// Ours lets the Runtime change and delete the Shoot and all that belongs to it.
	Ours Verdict = "ours"
	// Absent lets the Runtime create the Shoot, or clean up after it.
	Absent Verdict = "absent"
	// Anothers means that the Runtime has nothing, so it may be deleted without any effect.
	Anothers Verdict = "another's"
	// Disputed means that the evidence disagrees. Nothing is written, and the Runtime is not let go.
	Disputed Verdict = "disputed"
)

// A Claim is a Runtime with the Shoot of the name that it asks for, which is nil if there is none.
type Claim struct {
	Runtime *kimv1.Runtime
	Shoot   *gardener.Shoot
}

// Evidence is all that bears on one Runtime's claim.
type Evidence struct {
	Claim
	// Others are the claims of all other Runtimes with the same runtime ID or Shoot name.
	Others []Claim
	// Cluster is the GardenerCluster that is named by the runtime ID, or nil.
	Cluster *kimv1.GardenerCluster
}

// Decision is a verdict with its cause.
type Decision struct {
	Verdict Verdict
	// Conflict says what stops the Runtime and how to end that. It is empty if nothing does.
	Conflict string
}

const idLabel = "metadata.labels[" + kimv1.LabelRuntimeID + "]"

// Decide gives a Shoot to at most one Runtime.
func Decide(e Evidence) Decision {
	rt := e.Runtime
	decision := func(verdict Verdict, format string, args ...any) Decision {
		return Decision{Verdict: verdict, Conflict: fmt.Sprintf(format, args...)}
	}
	rival, contested := e.strongestRival()
	if e.Shoot == nil {
		switch {
		case contested && compareWithoutShoot(rival, e.Claim) > 0:
			return decision(Anothers, "%s", e.takenBy(rival))
		case e.Cluster != nil && e.Cluster.Spec.Shoot.Name != rt.Spec.Shoot.Name:
			return decision(Anothers, "%s: the GardenerCluster %s is for the Shoot %s", idLabel, e.Cluster.Name, e.Cluster.Spec.Shoot.Name)
		}
		return decision(Absent, "")
	}

	name, id := e.Shoot.Name, shoot.RuntimeID(e.Shoot)
	// A Runtime that is restored from a backup has no status, so its metadata must do as a sign of a cluster.
	mayHaveIt := e.hasHistory() || e.carriesID() || rt.AnnotatedTrue(kimv1.AnnotationProvisioned) || id == "" && e.hasFinalizer()
	switch {
	case contested && compare(rival, e.Claim) > 0 && e.sameShoot(rival) && (rival.carriesID() || rival.hasHistory() && !e.hasHistory()):
		return decision(Anothers, "%s", e.takenBy(rival))
	case !mayHaveIt:
		return decision(Anothers, "spec.shoot.name: the Shoot %s exists, and its runtime ID is %q, not %q", name, id, rt.ID())
	case id == "":
		return decision(Disputed, "the Shoot %s has no runtime ID; if it is this Runtime's, adopt it with kimctl, or annotate it with %s=%s", name, kimv1.AnnotationShootRuntimeID, rt.ID())
	case id != rt.ID():
		conflict := decision(Disputed, "%s is %q, but the Shoot %s has the runtime ID %s. The ID cannot change; set it back to %s, unless it is the Shoot's annotation that was changed",
			idLabel, rt.Labels[kimv1.LabelRuntimeID], name, id, id)
		// A missing label says nothing against the UIDs, so it does not hold up a deletion.
		if rt.Labels[kimv1.LabelRuntimeID] == "" && !contested && (e.recorded() || shoot.Checkpoint(rt).ShootUID == e.Shoot.UID) {
			conflict.Verdict = Ours
		}
		return conflict
	case contested && compare(rival, e.Claim) >= 0:
		return decision(Disputed, "the Runtime %s has as good a claim to the Shoot %s or the runtime ID %s; let the right one adopt it with kimctl, and then delete the other",
			rival.Runtime.Name, name, id)
	}
	return decision(Ours, "")
}

// Owns tells whether a Shoot of the Runtime's Shoot name is its own, as far as these two objects show. That is
// enough to read it. A Runtime with a rival is Failed.
func Owns(rt *kimv1.Runtime, live *gardener.Shoot) bool {
	return Decide(Evidence{Claim: Claim{Runtime: rt, Shoot: live}}).Verdict == Ours
}

// MayRevoke tells whether the Runtime may take access away in the cluster that it names. That waits neither for
// the end of a dispute nor for the garden, so the Shoots of the evidence may be unknown.
func MayRevoke(e Evidence) bool {
	// A Runtime that has been held since its first reconcile has no checkpoint, but it has been seen to own the Shoot.
	record := e.Runtime.Status.Copy
	judgedAsOwner := record != nil && record.UID == e.Runtime.UID && record.ShootUID != ""
	return (e.hasHistory() || judgedAsOwner || e.Runtime.AnnotatedTrue(kimv1.AnnotationProvisioned)) &&
		!slices.ContainsFunc(e.Others, func(other Claim) bool { return e.sameShoot(other) && compare(other, e.Claim) >= 0 })
}

// strongestRival passes over a Runtime that shares only the ID, and whose own Shoot shows that ID to be wrong.
func (e Evidence) strongestRival() (rival Claim, found bool) {
	rivals := slices.DeleteFunc(slices.Clone(e.Others), func(other Claim) bool {
		return !e.sameShoot(other) && other.Shoot != nil && !other.carriesID()
	})
	if len(rivals) == 0 {
		return Claim{}, false
	}
	if e.Shoot == nil {
		return slices.MaxFunc(rivals, compareWithoutShoot), true
	}
	return slices.MaxFunc(rivals, func(a, b Claim) int { return cmp.Or(compare(a, b), compareAge(a, b)) }), true
}

func (c Claim) takenBy(rival Claim) string {
	if id := c.Runtime.ID(); id == rival.Runtime.ID() {
		return fmt.Sprintf("%s: the runtime ID %s belongs to the Runtime %s", idLabel, id, rival.Runtime.Name)
	}
	return fmt.Sprintf("spec.shoot.name: the Shoot %s belongs to the Runtime %s", c.Runtime.Spec.Shoot.Name, rival.Runtime.Name)
}

// compare is positive if a is the stronger claim. What a copied manifest cannot bring along weighs most,
// and the finalizer, which it does bring, weighs nothing.
func compare(a, b Claim) int {
	return compareBy(a, b, Claim.recorded, Claim.namedInCopy, Claim.hasHistory, Claim.carriesID, Claim.namedByID)
}

// compareWithoutShoot decides who may create a Shoot. There the finalizer shows who was first.
func compareWithoutShoot(a, b Claim) int {
	return cmp.Or(compareBy(a, b, Claim.recorded, Claim.namedInCopy, Claim.hasHistory, Claim.carriesID, Claim.hasFinalizer, Claim.namedByID), compareAge(a, b))
}

func compareBy(a, b Claim, signs ...func(Claim) bool) int {
	for _, holds := range signs {
		switch {
		case holds(a) && !holds(b):
			return 1
		case holds(b) && !holds(a):
			return -1
		}
	}
	return 0
}

// compareAge is positive if a is the older Runtime. That decides only while there is no Shoot to lose.
func compareAge(a, b Claim) int {
	return cmp.Or(b.Runtime.CreationTimestamp.Compare(a.Runtime.CreationTimestamp.Time), cmp.Compare(b.Runtime.Name, a.Runtime.Name))
}

// recorded tells whether the Shoot's last-applied record has the Runtime's UID.
func (c Claim) recorded() bool {
	return c.Shoot != nil && shoot.WrittenFor(c.Shoot, c.Runtime)
}

// namedInCopy tells whether the garden's copy is of a Runtime with this name.
func (c Claim) namedInCopy() bool {
	header, found := runtimecopy.Of(c.Shoot)
	return found && header.Name == c.Runtime.Name && header.RuntimeID == c.Runtime.ID()
}

func (c Claim) hasHistory() bool {
	return HasOwned(c.Runtime) || c.recorded()
}

// HasOwned tells whether this very Runtime object has owned a Shoot of the name that it asks for, which is immutable.
func HasOwned(rt *kimv1.Runtime) bool {
	return rt.Status.ProvisioningCompleted || shoot.Checkpoint(rt).ShootUID != ""
}

// MadeForRuntime tells whether a GardenerCluster has our labels, or else our annotation and the usual Secret.
func MadeForRuntime(cluster *kimv1.GardenerCluster) bool {
	labelled := cluster.Labels[kimv1.LabelManagedBy] == kimv1.Manager && cluster.Labels[kimv1.LabelRuntimeID] == cluster.Name
	return labelled || cluster.Spec.Kubeconfig.Secret == kimv1.KubeconfigSecret(cluster.Name) && cluster.Annotations[kimv1.AnnotationDomain] != ""
}

func (c Claim) carriesID() bool {
	return c.Shoot != nil && shoot.RuntimeID(c.Shoot) == c.Runtime.ID()
}

func (c Claim) hasFinalizer() bool {
	return slices.Contains(c.Runtime.Finalizers, kimv1.Finalizer)
}

func (c Claim) namedByID() bool {
	return c.Runtime.Name == c.Runtime.ID()
}

func (c Claim) sameShoot(other Claim) bool {
	return c.Runtime.Spec.Shoot.Name == other.Runtime.Spec.Shoot.Name
}
