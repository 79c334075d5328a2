package runtime

import (
	"cmp"
	"context"
	"slices"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// The steps in this file only read the records of the controller that works inside the cluster.

func awaitBootstrapper(_ context.Context, p *pass) error {
	if !p.Builder.Bootstrapper {
		return status.ErrSkipped
	}
	return p.awaitTask(kimv1.TaskBootstrapper, "")
}

// awaitConfiguration is done when the cluster has the administrators, the logins and the provisioning info.
func awaitConfiguration(ctx context.Context, p *pass) error {
	// A forced update can bring another shared tenant without a new generation.
	recorded := *p.Runtime
	recorded.Status.Checkpoint = p.records.Checkpoint
	tenant, _ := p.Builder.SharedTenant(&recorded, p.Live)
	logins := cluster.LoginsOf(p.Runtime, tenant)
	errs := []error{p.awaitTask(kimv1.TaskAdministrators, ""), p.awaitTask(kimv1.TaskLogins, cmp.Or(logins.Hash(p.Live), cluster.NoContent))}
	// The info describes what has been built, not what was asked for and may yet be refused.
	if built := status.Worst(p.outcomes, status.Provisioned); built.Done() {
		info, err := p.Facts.Info(ctx, p.Runtime, p.Live)
		if err != nil {
			return status.AsUpkeep(status.RetryGarden("reading the Seed", err))
		}
		errs = append(errs, p.awaitTask(kimv1.TaskInfo, info.Hash()))
		// A new info is written once the status says that it is true, so that status must not be skipped.
		if info.Hash() != p.Runtime.Status.InCluster[kimv1.TaskInfo].Hash && !p.Runtime.IsTrue(kimv1.ConditionProvisioned) {
			errs = append(errs, status.AsUpkeep(status.Wait(kimv1.ReasonConfiguring, "%v", status.ErrConfiguring)))
		}
	}
	outcomes := make([]status.Outcome, len(errs))
	for i, err := range errs {
		outcomes[i] = status.Of(err)
	}
	if p.Live.Status.IsHibernated && status.StaysReady(p.Runtime, slices.Concat(p.outcomes, outcomes)) {
		outcomes = append(outcomes, status.Outcome{Severity: status.Waiting, Reason: kimv1.ReasonHibernated, Message: "The cluster is hibernated", Upkeep: true})
	}
	return new(status.Combine(outcomes))
}

func awaitAuditCredentials(_ context.Context, p *pass) error {
	own, assigned := p.AssignedAuditLog()
	switch {
	case !assigned:
		return status.ErrSkipped
	case own.ReadCredentials() == "":
		return status.AsUpkeep(status.Wait(kimv1.ReasonCredentialsCopyErr, "the AuditLog %s lacks spec.config.readCredsSecretName", own.GetName()))
	}
	return p.awaitTask(kimv1.TaskAuditCredentials, shoot.Hash(own.ReadCredentials()))
}

func (p *pass) awaitTask(task kimv1.Task, hash string) error {
	if _, recorded := p.Runtime.Status.InCluster[task]; recorded {
		delete(p.records.Checkpoint.Cluster, string(task))
	}
	return status.OfTask(p.Runtime, p.Live, task, hash)
}
