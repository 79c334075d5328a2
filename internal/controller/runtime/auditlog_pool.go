package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clientretry "k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

var (
	byHolder = kube.Index[*unstructured.Unstructured]{Name: "auditLogsByHolder", Value: func(u *unstructured.Unstructured) string {
		return auditlog.AuditLog{Unstructured: u}.Holder()
	}}
	// byWantedRegion finds the Runtimes that ask for an AuditLog and use none yet.
	byWantedRegion = runtimeIndex{Name: "runtimesByAuditLogRegion", Value: func(rt *kimv1.Runtime) string {
		if shoot.AsksForOwnAuditTenant(rt) && rt.Status.AuditLogCR == "" {
			return rt.Spec.Shoot.Region
		}
		return ""
	}}
)

// dedicatedAuditLogs tells a pass which AuditLogs its Runtime holds.
var dedicatedAuditLogs = feature{
	enabled: func(r *Reconciler) bool { return r.Builder.DedicatedAudit },
	watch: func(ctx context.Context, r *Reconciler, _ manager.Manager) ([]source.Source, error) {
		kind := &unstructured.Unstructured{}
		kind.SetGroupVersionKind(auditlog.Kind)
		if err := errors.Join(byHolder.Add(ctx, r.KCP, kind), byWantedRegion.Add(ctx, r.KCP, &kimv1.Runtime{})); err != nil {
			return nil, fmt.Errorf("--dedicated-audit-logging-enabled needs the AuditLog API in KCP: %w", err)
		}
		return []source.Source{kube.OnChange(r.KCP.Cache, kind, r.auditLogChanged)}, nil
	},
	gather: func(ctx context.Context, p *pass) error {
		if p.rival != nil {
			return nil // What the ID holds is the rival's.
		}
		held, err := byHolder.Lookup(ctx, p.KCP, p.Runtime.ID())
		for _, cached := range held {
			p.auditLogs = append(p.auditLogs, auditlog.AuditLog{Unstructured: cached.DeepCopy()})
		}
		if own, assigned := p.assignedAuditLog(); assigned {
			if tenant, incomplete := own.Tenant(); incomplete == nil {
				p.OwnAuditTenant = &tenant
			}
		}
		return err
	},
}

func (r *Reconciler) auditLogChanged(ctx context.Context, c kube.Change[*unstructured.Unstructured], queue kube.Queue) {
	if c.Initial {
		return
	}
	for _, version := range []*unstructured.Unstructured{c.Before, c.After} {
		if version != nil {
			r.enqueueWith(ctx, queue, byID, auditlog.AuditLog{Unstructured: version}.Holder(), 0)
		}
	}
	if now := (auditlog.AuditLog{Unstructured: c.After}); c.After != nil && now.Free() {
		for _, region := range now.Regions() {
			r.enqueueWith(ctx, queue, byWantedRegion, region, 0)
		}
	}
}

func listAuditLogs(ctx context.Context, kcp client.Reader) ([]auditlog.AuditLog, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(auditlog.Kind.GroupVersion().WithKind(auditlog.Kind.Kind + "List"))
	err := kcp.List(ctx, &list, client.InNamespace(kimv1.Namespace))
	all := make([]auditlog.AuditLog, len(list.Items))
	for i := range list.Items {
		all[i].Unstructured = &list.Items[i]
	}
	return all, err
}

func (p *pass) assignedAuditLog() (auditlog.AuditLog, bool) {
	own, found := auditlog.Choose(p.auditLogs, p.Runtime.ID(), p.Runtime.Spec.Shoot.Region)
	return own, found && own.AssignedTo() != ""
}

// takeAuditLog reserves or assigns one. It asks KCP itself: a cache that lacks our last write would have us
// take a second. The update's optimistic lock keeps two Runtimes apart; the mutex only spares them the conflicts.
func (p *pass) takeAuditLog(ctx context.Context, mark func(auditlog.AuditLog, string, time.Time)) error {
	id, region := p.Runtime.ID(), p.Runtime.Spec.Shoot.Region
	p.auditLogTurn.Lock()
	defer p.auditLogTurn.Unlock()
	var found bool
	err := clientretry.OnError(clientretry.DefaultRetry, apierrors.IsConflict, func() error {
		all, err := listAuditLogs(ctx, p.KCP.Direct)
		var chosen auditlog.AuditLog
		if chosen, found = auditlog.Choose(all, id, region); err != nil || !found {
			return err
		}
		before := chosen.DeepCopy()
		if mark(chosen, id, time.Now()); equality.Semantic.DeepEqual(before, chosen.Unstructured) {
			return nil
		}
		return p.KCP.Direct.Update(ctx, chosen.Unstructured)
	})
	if err == nil && !found {
		return stall(kimv1.ReasonDedicatedAuditLogErr, "spec.auditLogAccessEnabled: no AuditLog is free for the region %s; the Runtime goes on when one is", region)
	}
	return retry(kimv1.ReasonDedicatedAuditLogErr, "taking an AuditLog", err)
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
	_, assigned := p.assignedAuditLog()
	overall := worst(p.outcomes, func(outcome) bool { return true })
	if !assigned && shoot.AsksForOwnAuditTenant(p.Runtime) && overall.severity != stalled {
		return nil
	}
	return p.release(ctx, slices.DeleteFunc(slices.Clone(p.auditLogs), func(a auditlog.AuditLog) bool { return a.AssignedTo() != "" }))
}

// releaseAuditLogs runs once the Shoot is gone, and so has written its last entry.
func releaseAuditLogs(ctx context.Context, p *pass) error {
	if !p.Builder.DedicatedAudit || p.rival != nil {
		return nil
	}
	all, err := listAuditLogs(ctx, p.KCP.Direct)
	if err != nil {
		return retry(kimv1.ReasonDedicatedAuditLogErr, "listing the AuditLogs", err)
	}
	return p.release(ctx, slices.DeleteFunc(all, func(a auditlog.AuditLog) bool { return a.Holder() != p.Runtime.ID() }))
}

func (p *pass) release(ctx context.Context, held []auditlog.AuditLog) error {
	for _, a := range held {
		a.Release()
		if err := client.IgnoreNotFound(p.KCP.Direct.Update(ctx, a.Unstructured)); err != nil {
			return retry(kimv1.ReasonDedicatedAuditLogErr, "releasing the AuditLog "+a.GetName(), err)
		}
	}
	return nil
}
