package runtime

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// claimAuditLog takes an AuditLog for good, once the cluster works. The next pass moves the Shoot there.
func claimAuditLog(ctx context.Context, p *pass) error {
	own, assigned := p.AssignedAuditLog()
	switch {
	case assigned:
		p.records.AuditLogCR = own.GetName()
		return status.AsUpkeep(p.awaitAuditTenant(own))
	case !p.Builder.DedicatedAudit || !shoot.AsksForOwnAuditTenant(p.Runtime):
		return status.ErrSkipped
	case shoot.LeftSharedTenant(p.Runtime, p.Live):
		// Another AuditLog would split the customer's log in two.
		return status.ErrSkipped
	case p.Runtime.Suspended():
		return errSuspended
	}
	if err := p.takeAuditLog(ctx, auditlog.AuditLog.Assign); err != nil {
		return status.AsUpkeep(err)
	}
	return status.AsUpkeep(errAuditTenantMoving)
}

var errAuditTenantMoving = &status.Outcome{
	Severity: status.Waiting, Unknown: true, Reason: kimv1.ReasonDedicatedAuditLog, Message: "The audit log is being moved to the cluster's own tenant",
}

func (p *pass) awaitAuditTenant(own auditlog.AuditLog) error {
	tenant, incomplete := own.Tenant()
	live, _ := shoot.AuditTenantOf(p.Live)
	write := status.Worst(p.outcomes, status.Provisioned)
	switch {
	case incomplete != nil:
		return status.Wait(kimv1.ReasonDedicatedAuditLogErr, "%v", incomplete)
	case live.TenantID == tenant.TenantID && (write.Done() || meta.IsStatusConditionTrue(p.Runtime.Status.Conditions, kimv1.ConditionDedicatedAuditLog)):
		return nil
	case write.Severity >= status.Transient:
		return status.Wait(kimv1.ReasonDedicatedAuditLogErr, "The audit log is not on the cluster's own tenant yet: %s", write.Message)
	}
	return errAuditTenantMoving
}
