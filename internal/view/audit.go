package view

import (
	"slices"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Audit says who can reach each cluster, and what guards it.
type Audit struct {
	Clusters []Audited `json:"clusters"`
	Notes    []string  `json:"notes,omitempty"`
}

// Audited is one cluster of an audit.
type Audited struct {
	Name           string   `json:"name"`
	Shoot          string   `json:"shoot"`
	Account        string   `json:"globalAccount"`
	Subaccount     string   `json:"subaccount"`
	Administrators []string `json:"administrators"`
	Logins         []Login  `json:"logins"`
	// MayLackLogins says that a login from the operator's configuration is not known.
	MayLackLogins bool `json:"mayLackLogins,omitempty"`
	// Provisioned is false until the cluster has been built.
	Provisioned bool `json:"provisioned"`
	// InGarden is nil if the Runtime has no Shoot, or the garden was not read.
	InGarden *AuditedShoot `json:"inGarden"`
	// InCluster is nil unless the cluster was to be asked.
	InCluster *AuditedCluster `json:"inCluster,omitempty"`
}

// AuditedShoot is what only the Shoot shows.
type AuditedShoot struct {
	// ACL is empty if every address may reach the API server.
	ACL []string `json:"acl"`
	// AuditTenant is empty if the cluster has no audit log.
	AuditTenant string `json:"auditTenant"`
	// CASince is when the oldest trusted certificate authority was made. It is not known during a later rotation.
	CASince time.Time `json:"caSince,omitzero"`
}

// AuditedCluster is what only the cluster shows.
type AuditedCluster struct {
	// OtherAdministrators are bound to cluster-admin, and not in the Runtime. It is nil if Problem says why that is not known.
	OtherAdministrators []string `json:"otherAdministrators"`
	Problem             string   `json:"problem,omitempty"`
}

// AuditedOf needs the Runtime, its Shoot and the shared logins.
func AuditedOf(f RuntimeFacts) Audited {
	rt := f.Runtime
	audited := Audited{
		Name: rt.Name, Shoot: rt.Spec.Shoot.Name, Account: rt.Labels[kimv1.LabelGlobalAccountID], Subaccount: rt.Labels[kimv1.LabelSubaccountID],
		Administrators: append([]string{}, rt.Spec.Security.Administrators...), Logins: f.logins(), Provisioned: rt.Provisioned(),
	}
	if f.Shoot != nil {
		audited.InGarden = &AuditedShoot{ACL: append([]string{}, shoot.EnforcedACL(f.Shoot)...), AuditTenant: shoot.AuditTenant(f.Shoot)}
		if made, known := shoot.OldestCA(f.Shoot); known {
			audited.InGarden.CASince = made.UTC()
		}
	}
	return audited
}

// AccessIsBehind tells whether the operator has yet to give a cluster the administrators or the logins that its Runtime lists.
func AccessIsBehind(rt *kimv1.Runtime) bool {
	return rt.Provisioned() && (rt.Status.InCluster[kimv1.TaskAdministrators].LastError != nil || rt.Status.InCluster[kimv1.TaskLogins].LastError != nil)
}

// Complete tells whether all could be read that was asked for.
func (a Audit) Complete() bool {
	return len(a.Notes) == 0 && !slices.ContainsFunc(a.Clusters, func(c Audited) bool { return c.InCluster != nil && c.InCluster.Problem != "" })
}
