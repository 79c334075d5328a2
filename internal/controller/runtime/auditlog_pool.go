package runtime

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	clientretry "k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// takeAuditLog reserves or assigns one. It asks KCP itself: a cache that lacks our last write would have us
// take a second. The update's optimistic lock keeps two Runtimes apart; the mutex only spares them the conflicts.
func (p *pass) takeAuditLog(ctx context.Context, mark func(auditlog.AuditLog, string, time.Time) error) error {
	id, region := p.Runtime.ID(), p.Runtime.Spec.Shoot.Region
	p.auditLogTurn.Lock()
	defer p.auditLogTurn.Unlock()
	var found bool
	err := clientretry.OnError(clientretry.DefaultRetry, apierrors.IsConflict, func() error {
		all, err := facts.AuditLogs(ctx, p.KCP.Direct)
		var chosen auditlog.AuditLog
		chosen, found = auditlog.Choose(all, id, region)
		if err != nil || !found {
			return err
		}
		before := chosen.DeepCopy()
		if err := mark(chosen, id, p.Clock.Now()); err != nil || equality.Semantic.DeepEqual(before, chosen.Unstructured) {
			return err
		}
		return p.KCP.Direct.Update(ctx, chosen.Unstructured)
	})
	if err == nil && !found {
		return status.Stall(kimv1.ReasonDedicatedAuditLogErr, "spec.auditLogAccessEnabled: no AuditLog is free for the region %s; the Runtime goes on when one is", region)
	}
	return status.Retry(kimv1.ReasonDedicatedAuditLogErr, "taking an AuditLog", err)
}

// reserveAuditLog runs right before a Shoot is created, so that no cluster is built in vain, and a
// Runtime that fails earlier holds nothing.
func (p *pass) reserveAuditLog(ctx context.Context) error {
	if p.Live != nil || !p.Builder.DedicatedAudit || !shoot.AsksForOwnAuditTenant(p.Runtime) {
		return nil
	}
	return p.takeAuditLog(ctx, auditlog.AuditLog.Reserve)
}

// freeReservations gives back what the Runtime will not use as things stand. If it heals, it takes another.
func freeReservations(ctx context.Context, p *pass) error {
	_, assigned := p.AssignedAuditLog()
	overall := status.Worst(p.outcomes)
	if !assigned && shoot.AsksForOwnAuditTenant(p.Runtime) && overall.Severity != status.Stalled {
		return nil
	}
	return p.release(ctx, slices.DeleteFunc(slices.Clone(p.AuditLogs), func(a auditlog.AuditLog) bool { return a.AssignedTo() != "" }))
}

// releaseAuditLogs runs once the Shoot is gone, and so has written its last entry. The feature may have been turned off since.
func releaseAuditLogs(ctx context.Context, p *pass) error {
	if !p.Builder.DedicatedAudit && p.records.AuditLogCR == "" && !shoot.AsksForOwnAuditTenant(p.Runtime) {
		return nil
	}
	all, err := facts.AuditLogs(ctx, p.KCP.Direct)
	err = status.Retry(kimv1.ReasonDedicatedAuditLogErr, "listing the AuditLogs", err)
	if err == nil {
		err = p.release(ctx, slices.DeleteFunc(all, func(a auditlog.AuditLog) bool { return !slices.Contains(p.ids, a.Holder()) }))
	}
	switch cause := status.Of(err).Cause; {
	case p.Builder.DedicatedAudit:
	case meta.IsNoMatchError(cause) || apierrors.IsNotFound(cause):
		return nil
	case apierrors.IsForbidden(cause):
		p.warnOfLeftover(ctx, kimv1.ReasonDedicatedAuditLogErr, "An AuditLog of the runtime ID "+p.Runtime.ID()+" may be left, and has to be marked as orphaned by hand", cause)
		return nil
	}
	return err
}

func (p *pass) release(ctx context.Context, held []auditlog.AuditLog) error {
	for _, a := range held {
		err := a.Release()
		if err == nil {
			err = client.IgnoreNotFound(p.KCP.Direct.Update(ctx, a.Unstructured))
		}
		if err != nil {
			return status.Retry(kimv1.ReasonDedicatedAuditLogErr, "releasing the AuditLog "+a.GetName(), err)
		}
	}
	return nil
}
