package runtime

import (
	"cmp"
	"context"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/shoot"
)

// The steps in this file only read the records of the controller that works inside the cluster.

func awaitBootstrapper(_ context.Context, p *pass) error {
	if !p.Builder.Bootstrapper {
		return errSkip
	}
	return p.awaitTask(kimv1.TaskBootstrapper, "")
}

// awaitConfiguration is done when the cluster has the administrators, the logins and the provisioning info.
func awaitConfiguration(ctx context.Context, p *pass) error {
	if incomplete := cluster.LoginsOf(p.Runtime, kimv1.OIDCConfig{}).Incomplete(); incomplete != nil {
		p.notes = append(p.notes, shoot.Note{Reason: kimv1.ReasonIncompleteOIDC, Message: incomplete.Error()})
	}
	// A forced update can bring another shared tenant without a new generation.
	recorded := *p.Runtime
	recorded.Status.Checkpoint = p.checkpoint
	tenant, _ := p.Builder.SharedTenant(&recorded, p.Live)
	logins := cluster.LoginsOf(p.Runtime, tenant)
	errs := []error{p.awaitTask(kimv1.TaskAdministrators, ""), p.awaitTask(kimv1.TaskLogins, cmp.Or(logins.Hash(p.Live), cluster.NoContent))}
	// The info describes what has been built, not what was asked for and may yet be refused.
	if built := worst(p.outcomes, provisioned); built.done() {
		info, err := p.Info(ctx, p.Runtime, p.Live)
		if err != nil {
			return retryGarden("reading the Seed", err)
		}
		errs = append(errs, p.awaitTask(kimv1.TaskInfo, info.Hash()))
		// A new info is written once the status says that it is true, so that status must not be skipped.
		if info.Hash() != p.status.InCluster[kimv1.TaskInfo].Hash && !p.Runtime.IsTrue(kimv1.ConditionProvisioned) {
			errs = append(errs, wait(kimv1.ReasonConfiguring, "%v", errConfiguring))
		}
	}
	if p.Live.Status.IsHibernated && p.settled {
		errs = append(errs, wait(kimv1.ReasonHibernated, "The cluster is hibernated"))
	}
	outcomes := make([]outcome, len(errs))
	for i, err := range errs {
		outcomes[i] = outcomeOf(err, 0)
	}
	return new(worst(outcomes))
}

func awaitAuditCredentials(_ context.Context, p *pass) error {
	own, assigned := p.assignedAuditLog()
	switch {
	case !assigned:
		return errSkip
	case own.ReadCredentials() == "":
		return wait(kimv1.ReasonCredentialsCopyErr, "the AuditLog %s lacks spec.config.readCredsSecretName", own.GetName())
	}
	return p.awaitTask(kimv1.TaskAuditCredentials, shoot.Hash(own.ReadCredentials()))
}

var errConfiguring = &outcome{severity: busy, reason: kimv1.ReasonConfiguring, message: "Configuring the cluster"}

// awaitTask is done when the task's record is about this Shoot and this generation, and has no error. A task
// whose content can change within a generation must also have the given hash.
func (p *pass) awaitTask(task kimv1.Task, hash string) error {
	record, recorded := p.status.InCluster[task]
	if recorded {
		delete(p.checkpoint.Cluster, string(task))
	}
	if recorded && record.UID != p.Runtime.UID || record.ShootUID != "" && record.ShootUID != p.Live.UID {
		p.settled = false
		return errConfiguring
	}
	e := record.LastError
	switch {
	case record.ShootUID != p.Live.UID || record.Generation != p.Runtime.Generation || e == nil && hash != "" && record.Hash != hash:
		return errConfiguring
	case e == nil:
		return nil
	case e.Terminal:
		return stall(e.Reason, "%s", e.Message)
	}
	switch e.Reason {
	case kimv1.ReasonMayBeOutdated:
		p.settled = false
		return errConfiguring
	case kimv1.ReasonGrantsPending:
		return errConfiguring
	case kimv1.ReasonConflict:
		// A customer's own object in the place of ours must not block the customer's updates.
		return warn(e.Reason, "%s", e.Message)
	case kimv1.ReasonSuspended:
		p.settled = false
	case kimv1.ReasonAccessNotRevoked:
		p.settled = false
		fallthrough
	case kimv1.ReasonClusterErr, kimv1.ReasonClusterRefused:
		return &outcome{severity: transient, reason: e.Reason, message: e.Message} // The other controller backs off.
	}
	return wait(e.Reason, "%s", e.Message)
}
