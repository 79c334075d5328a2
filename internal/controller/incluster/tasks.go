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
	// SharedTenant is the additional login of a new Runtime that lists none.
	SharedTenant   kimv1.OIDCConfig
	DedicatedAudit bool
	// Bootstrapper is nil while that feature is off.
	Bootstrapper *Bootstrapper
}

// Tasks lists those of one Runtime.
func (c Content) Tasks(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) ([]Task, error) {
	logins, administrators := cluster.LoginsOf(rt, shoot.SharedTenant(rt, c.SharedTenant)), cluster.AdministratorsOf(rt)
	access := []Task{
		{Name: kimv1.TaskLogins, Hash: shoot.Hash(logins), Apply: logins.Apply, Revoke: func(ctx context.Context, c *cluster.Connection, _ bool) error {
			return logins.Revoke(ctx, c)
		}},
		{Name: kimv1.TaskAdministrators, Hash: shoot.Hash(administrators), Apply: administrators.Apply, Revoke: administrators.Revoke},
	}
	if live == nil {
		return access, nil
	}
	var bootstrapper []Task
	if c.Bootstrapper != nil {
		// Nobody gets into a new cluster before the bootstrapper runs, since it has to see every pod.
		record, recorded := rt.Status.InCluster[kimv1.TaskBootstrapper]
		_, handedOver := rt.Status.InCluster[kimv1.TaskAdministrators]
		if bootstrapper = []Task{c.Bootstrapper.task()}; (!recorded || record.LastError != nil) && !handedOver && !rt.Provisioned() {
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

// info describes what has been built, so a change waits until Gardener has accepted and finished it.
func (c Content) info(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) ([]Task, error) {
	info, err := c.Info(ctx, rt, live)
	if err != nil || !rt.Holds(kimv1.ConditionProvisioned) && info.Hash() != rt.Status.InCluster[kimv1.TaskInfo].Hash {
		return nil, err
	}
	return []Task{{Name: kimv1.TaskInfo, Hash: info.Hash(), Apply: info.Apply}}, nil
}

// auditCredentials let the customer read the dedicated audit log. Each resync brings the Secret's latest content.
func (c Content) auditCredentials(ctx context.Context, rt *kimv1.Runtime) ([]Task, error) {
	if !c.DedicatedAudit {
		return nil, nil
	}
	held, err := c.AuditLogsOf(ctx, rt.ID())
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
