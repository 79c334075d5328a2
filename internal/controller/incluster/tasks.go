package incluster

import (
	"context"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/shoot"
)

// Content says what belongs inside every cluster.
type Content struct {
	fleet.Fleet
	// Bootstrapper is nil while that feature is off.
	Bootstrapper *Bootstrapper
}

// Tasks lists those of one Runtime.
func (c Content) Tasks(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot, onlyRevoke bool) ([]Task, error) {
	administrators := cluster.AdministratorsOf(rt)
	access := []Task{
		c.logins(rt, live),
		{
			Name: kimv1.TaskAdministrators, Hash: shoot.Hash(administrators), Listed: administrators.Listed(), Apply: administrators.Apply, Revoke: administrators.Revoke,
			Changes: administrators.Changes, Event: kimv1.EventAdministrators,
		},
	}
	if onlyRevoke {
		return access, nil
	}
	var bootstrapper []Task
	if c.Bootstrapper != nil {
		// Nobody gets into a new cluster before the bootstrapper runs, since it has to see every pod.
		record, recorded := rt.Status.InCluster[kimv1.TaskBootstrapper]
		_, handedOver := rt.Status.InCluster[kimv1.TaskAdministrators]
		bootstrapper = []Task{c.Bootstrapper.task()}
		if (!recorded || record.LastError != nil) && !handedOver && !rt.Provisioned() {
			return bootstrapper, nil
		}
	}
	info, err := c.info(ctx, rt, live)
	if err != nil {
		return nil, err
	}
	audit, err := c.auditCredentials(ctx, rt)
	return slices.Concat(info, access, bootstrapper, audit), err
}

// logins leaves a cluster the shared tenant that it has, if no record says which one that is.
func (c Content) logins(rt *kimv1.Runtime, live *gardener.Shoot) Task {
	tenant, known := c.Builder.SharedTenant(rt, live)
	logins := cluster.LoginsOf(rt, tenant)
	task := Task{
		Name: kimv1.TaskLogins, Hash: logins.Hash(live), Listed: logins.Listed(rt), Apply: logins.ApplyFor(live), Revoke: logins.Revoke,
		Changes: logins.Changes, Event: kimv1.EventLogins,
	}
	// What was found stays in the record until the checkpoint has it.
	if earlier := rt.Status.InCluster[kimv1.TaskLogins]; earlier.UID == rt.UID && rt.UsesSharedTenant() && shoot.Checkpoint(rt).SharedTenant == "" {
		task.SharedTenant = &earlier.SharedTenant
	}
	if known {
		return task
	}
	task.SharedTenant = new(string)
	task.Revoke = func(ctx context.Context, connection *cluster.Connection, r cluster.Revocation) error {
		r.OnlyRemoved = true
		return logins.Revoke(ctx, connection, r)
	}
	task.Apply = func(ctx context.Context, connection *cluster.Connection) error {
		found, err := cluster.FindSharedTenant(ctx, connection, rt, tenant)
		if err != nil {
			return err
		}
		*task.SharedTenant = shoot.EncodeTenant(found)
		return cluster.LoginsOf(rt, found).ApplyFor(live)(ctx, connection)
	}
	return task
}

// info describes what has been built, so a change waits until Gardener has accepted and finished it.
func (c Content) info(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) ([]Task, error) {
	info, err := c.Facts.Info(ctx, rt, live)
	if err != nil || !rt.IsTrue(kimv1.ConditionProvisioned) && info.Hash() != rt.Status.InCluster[kimv1.TaskInfo].Hash {
		return nil, err
	}
	return []Task{{Name: kimv1.TaskInfo, Hash: info.Hash(), Apply: info.Apply}}, nil
}

// auditCredentials let the customer read the dedicated audit log. Each resync brings the Secret's latest content.
func (c Content) auditCredentials(ctx context.Context, rt *kimv1.Runtime) ([]Task, error) {
	held, err := c.Facts.AuditLogsOf(ctx, rt.ID())
	own, assigned := auditlog.Assigned(held, rt.ID())
	if err != nil || !assigned || own.ReadCredentials() == "" {
		return nil, err
	}
	return []Task{{Name: kimv1.TaskAuditCredentials, Hash: shoot.Hash(own.ReadCredentials()), Apply: func(ctx context.Context, connection *cluster.Connection) error {
		var source corev1.Secret
		if err := c.KCP.Direct.Get(ctx, client.ObjectKey{Namespace: kimv1.Namespace, Name: own.ReadCredentials()}, &source); err != nil {
			return cluster.Failure(kimv1.ReasonCredentialsCopyErr, "Reading the audit log's read credentials in KCP: %v", err)
		}
		if err := cluster.PutAuditCredentials(ctx, connection, &source); err != nil {
			return cluster.Failure(kimv1.ReasonCredentialsCopyErr, "Copying the audit log's read credentials: %v", err)
		}
		return nil
	}}}, nil
}
