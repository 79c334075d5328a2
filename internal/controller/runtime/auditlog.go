package runtime

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/shoot"
)

// claimAuditLog takes an AuditLog for good, once the cluster works. The next pass moves the Shoot there.
func claimAuditLog(ctx context.Context, p *pass) error {
	own, assigned := p.assignedAuditLog()
	switch {
	case assigned:
		p.status.AuditLogCR = own.GetName()
		return p.awaitAuditTenant(own)
	case !p.Builder.DedicatedAudit || !shoot.AsksForOwnAuditTenant(p.Runtime):
		return errSkip
	case shoot.LeftSharedTenant(p.Runtime, p.Live):
		// Another AuditLog would split the customer's log in two.
		p.notes = append(p.notes, shoot.Note{
			Reason:  kimv1.ReasonDedicatedAuditLogErr,
			Message: "the Shoot stays on its dedicated audit log tenant, but no AuditLog is assigned to the Runtime any more",
		})
		return errSkip
	case p.suspended():
		p.settled = false
		return errSuspended
	}
	if err := p.takeAuditLog(ctx, auditlog.AuditLog.Assign); err != nil {
		return err
	}
	return errAuditTenantMoving
}

var errAuditTenantMoving = &outcome{
	severity: waiting, unknown: true, reason: kimv1.ReasonDedicatedAuditLog, message: "The audit log is being moved to the cluster's own tenant",
}

func (p *pass) awaitAuditTenant(own auditlog.AuditLog) error {
	tenant, incomplete := own.Tenant()
	live, _ := shoot.AuditTenantOf(p.Live)
	write := worst(p.outcomes, provisioned)
	switch {
	case incomplete != nil:
		return wait(kimv1.ReasonDedicatedAuditLogErr, "%v", incomplete)
	case live.TenantID == tenant.TenantID && (write.done() || meta.IsStatusConditionTrue(p.status.Conditions, kimv1.ConditionDedicatedAuditLog)):
		return nil
	case write.severity >= transient:
		return wait(kimv1.ReasonDedicatedAuditLogErr, "The audit log is not on the cluster's own tenant yet: %s", write.message)
	}
	return errAuditTenantMoving
}
