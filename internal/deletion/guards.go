package deletion

import (
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Situation holds what the guards know about one deleted Runtime.
type Situation struct {
	Runtime *kimv1.Runtime
	// Shoot is the Runtime's own, or nil if there is none.
	Shoot *gardener.Shoot
	// Cluster is its GardenerCluster, or nil.
	Cluster *kimv1.GardenerCluster
	// Outdated says why the Runtime may be older than its cluster, or is empty.
	Outdated string
	// BrakeCause says why the brake holds deletions, or is empty.
	BrakeCause string
	// DelayEnds is when the deletion has waited long enough.
	DelayEnds, Now time.Time
}

// A Hold is why a deletion may not start now.
type Hold struct{ Reason, Message string }

// FailedOrder tells whether no cluster has ever come of a Runtime. KEB deletes those itself, so an outage would trip the brake.
func (s Situation) FailedOrder() bool {
	if s.Runtime.Provisioned() || s.Cluster != nil || len(s.Runtime.Status.InCluster) > 0 {
		return false
	}
	// A Shoot without a last operation says nothing.
	return s.Shoot == nil || s.Shoot.Status.LastOperation != nil && !shoot.Built(s.Shoot)
}

// Check returns nil if the deletion may start. Gardener cannot take that back, so each way through is listed.
func Check(s Situation) *Hold {
	const orRescue = "to keep it, rescue the Runtime with kimctl"
	rt := s.Runtime
	hold := func(reason, format string, args ...any) *Hold {
		return &Hold{Reason: reason, Message: fmt.Sprintf(format, args...)}
	}
	switch {
	case s.Shoot != nil && rt.Protected():
		return hold(kimv1.ReasonDeletionProtected, "The cluster goes on running. To delete it, annotate the Runtime with %s=false; %s", kimv1.AnnotationProtection, orRescue)
	case rt.DeletionConfirmed():
		return nil
	case s.Outdated != "":
		return hold(kimv1.ReasonDeletionUnconfirmed, "The cluster goes on running, because the Runtime may be older than the cluster: %s. To delete it, annotate the Runtime with %s=%s; %s",
			s.Outdated, kimv1.AnnotationConfirmDeletion, rt.Confirmation(), orRescue)
	case s.FailedOrder():
		return nil
	case s.BrakeCause != "":
		return hold(kimv1.ReasonDeletionHeld, "The deletion brake keeps the cluster: %s. To delete it, annotate the Runtime with %s=%s or release the brake; %s",
			s.BrakeCause, kimv1.AnnotationConfirmDeletion, rt.Confirmation(), orRescue)
	case rt.Deletion().Phase != "", !s.Now.Before(s.DelayEnds):
		return nil
	}
	return hold(kimv1.ReasonDeletionDelayed, "The deletion starts at %s. Until then, %s", s.DelayEnds.UTC().Format(time.RFC3339), orRescue)
}
