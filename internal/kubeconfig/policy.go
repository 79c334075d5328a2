package kubeconfig

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kyma-project/kim/internal/shoot"
)

// Policy says how long kubeconfigs live.
type Policy struct {
	// Lifetime is what we ask for. Gardener may grant less.
	Lifetime time.Duration
	// RotateAfter is the share of the granted lifetime before which a kubeconfig is not rotated.
	RotateAfter float64
}

// Situation holds the facts about one kubeconfig.
type Situation struct {
	Stored
	// Name spreads the rotations of clusters that were created together.
	Name string
	// Shoot is nil if it does not exist.
	Shoot  *gardener.Shoot
	Forced bool
	Now    time.Time
}

// Decision says whether a new kubeconfig is due.
type Decision struct {
	// Cause is why one is due, or empty.
	Cause string
	// Urgent is set when someone waits for it, or soon will.
	Urgent bool
	// Next is when to look again if none is due.
	Next time.Time
}

// Unusable says why the stored kubeconfig cannot be relied on now, or is empty.
func (s Situation) Unusable() string {
	switch {
	case s.Problem != "":
		return s.Problem
	case !s.Now.Before(s.Expires):
		return "it has expired"
	case s.Shoot == nil:
		return ""
	case s.Authority == "" && !s.Origin.IsOf(s.Shoot):
		return "it is for another cluster"
	case s.preparing():
		return ""
	case s.Authority != "" && s.Authority != Authority(s.Shoot), s.Authority == "" && s.Issued.Before(lastChange(shoot.CARotation(s.Shoot))):
		return "the cluster's certificate authority has changed"
	}
	return ""
}

// Decide says whether a new kubeconfig is due.
func (p Policy) Decide(s Situation) Decision {
	if cause := s.Unusable(); cause != "" {
		return Decision{Cause: cause, Urgent: true}
	}
	if s.Forced {
		return Decision{Cause: "a rotation was asked for", Urgent: true}
	}
	// Each kubeconfig draws its moment from a window that opens at RotateAfter: 60 to 80% by default.
	window := min(p.RotateAfter/3, (1-p.RotateAfter)/2)
	due := s.at(p.RotateAfter + window*s.lot())
	urgent := s.at((1 + p.RotateAfter + window) / 2)
	if s.preparing() {
		due = urgent
	}
	if s.Now.Before(due) {
		return Decision{Next: due}
	}
	return Decision{Cause: "it is due for rotation", Urgent: !s.Now.Before(urgent)}
}

// preparing is true in the first phase of a rotation of the certificate authorities. Gardener signs with the new
// one from its start, which the API server trusts only some time later, while the stored kubeconfig still works.
func (s Situation) preparing() bool {
	if s.Shoot == nil {
		return false
	}
	rotation := shoot.CARotation(s.Shoot)
	if s.Issued.Before(ptr.Deref(rotation.LastCompletionTime, s.Shoot.CreationTimestamp).Time) {
		return false // It is from an earlier certificate authority, or for an earlier Shoot of this name.
	}
	return rotation.Phase == gardener.RotationPreparing || rotation.Phase == gardener.RotationPreparingWithoutWorkersRollout
}

// at is when this share of the lifetime has passed.
func (s Situation) at(share float64) time.Time {
	return s.Issued.Add(time.Duration(share * float64(s.Expires.Sub(s.Issued))))
}

// lot is a number from 0 to 1 that stays the same across restarts.
func (s Situation) lot() float64 {
	sum := sha256.Sum256([]byte(s.Name + s.Expires.UTC().Format(time.RFC3339)))
	return float64(binary.BigEndian.Uint32(sum[:])) / math.MaxUint32
}

// lastChange is when a rotation last moved on, or the zero time.
func lastChange(rotation gardener.CARotation) (last time.Time) {
	for _, moment := range []*metav1.Time{
		rotation.LastInitiationTime, rotation.LastInitiationFinishedTime, rotation.LastCompletionTriggeredTime, rotation.LastCompletionTime,
	} {
		if moment != nil && moment.After(last) {
			last = moment.Time
		}
	}
	return last
}
