package landscape

import (
	"context"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/kyma-project/kim/internal/shoot"
)

// Script says how the gardenlet treats a Shoot. The zero value succeeds at once.
type Script struct {
	// Ignore leaves the Shoot and its status alone.
	Ignore bool
	// Down carries out no operation, and turns the health conditions Unknown, as Gardener does when a gardenlet's lease has expired.
	Down bool
	// Hold keeps an operation in Processing.
	Hold bool
	// Delay is how long an operation takes.
	Delay time.Duration
	// ProgressUpdates is how often an operation reports its progress, spread over Delay. The real gardenlet does so about 150 times.
	ProgressUpdates int
	// Fail ends each operation, a deletion too, with this code.
	Fail gardener.ErrorCode
	// Cause is the text of that failure, if the usual one will not do.
	Cause string
	// KeepTrying stays in the state Error, and tries again after each Delay. The real gardenlet does so for 12 hours, unless
	// the code is one that it does not retry. Without KeepTrying, those hours pass at once.
	KeepTrying bool
	// Unhealthy is a health condition whose check fails, whatever the operations do.
	Unhealthy gardener.ConditionType
	// OnlyOnVersion limits Fail and Unhealthy to the time in which the Shoot has this version of Kubernetes or of an image.
	OnlyOnVersion string
	// CheckDelay is how long the health conditions stay Progressing after an operation has succeeded.
	CheckDelay time.Duration
	// ReconcileEvery is the pause between routine reconciles. The real one is an hour, and 0 is never.
	ReconcileEvery time.Duration
	// MaintainEvery is the pause between runs of Gardener's maintenance. The real one is a day, and 0 is never.
	MaintainEvery time.Duration
	// SharedCluster gives the Shoot the one API server that all such Shoots have in common.
	SharedCluster bool
}

// ScriptSource finds the script for a Shoot.
type ScriptSource func(context.Context, *gardener.Shoot) Script

// forVersionsOf drops the faults of a version that the Shoot does not have.
func (s Script) forVersionsOf(live *gardener.Shoot) Script {
	inPool := slices.ContainsFunc(live.Spec.Provider.Workers, func(pool gardener.Worker) bool {
		return shoot.PoolVersion(pool) == s.OnlyOnVersion || pool.Machine.Image != nil && ptr.Deref(pool.Machine.Image.Version, "") == s.OnlyOnVersion
	})
	if s.OnlyOnVersion != "" && s.OnlyOnVersion != live.Spec.Kubernetes.Version && !inPool {
		s.Fail, s.Unhealthy = "", ""
	}
	return s
}
