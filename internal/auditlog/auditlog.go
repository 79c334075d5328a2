// Package auditlog reads and marks AuditLogs, the dedicated tenants that another operator keeps ready. It is pure.
package auditlog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kyma-project/kim/internal/config"
)

// Kind is that of an AuditLog.
var Kind = schema.GroupVersionKind{Group: "auditlogmanager.kyma-project.io", Version: "v1beta1", Kind: "AuditLog"}

const (
	labelReservedFor = "reserved-for-runtime-id"
	labelReservedAt  = "reserved-for-runtime-at"
)

// An AuditLog stays unstructured, since it is written back whole and has fields that we do not know.
type AuditLog struct {
	*unstructured.Unstructured
}

// Empty returns an object of that kind to read into.
func Empty() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(Kind)
	return object
}

func (a AuditLog) text(path ...string) string {
	value, _, _ := unstructured.NestedString(a.Object, path...)
	return value
}

// AssignedTo is the ID of the runtime that has it for good, or empty.
func (a AuditLog) AssignedTo() string {
	return a.text("spec", "assignedToRuntimeID")
}

// Holder is the ID of the runtime that it is assigned to or reserved for. An orphan has none.
func (a AuditLog) Holder() string {
	if a.orphaned() {
		return ""
	}
	return cmp.Or(a.AssignedTo(), a.GetLabels()[labelReservedFor])
}

func (a AuditLog) orphaned() bool {
	orphaned, _, _ := unstructured.NestedBool(a.Object, "spec", "orphaned")
	return orphaned
}

// Usable tells whether it is fit to be given to a cluster.
func (a AuditLog) Usable() bool {
	return slices.Contains([]string{"RegistrationReady", "SiemApproved"}, a.text("status", "state")) && !a.orphaned() && a.GetDeletionTimestamp() == nil
}

// Free tells whether anyone may take it.
func (a AuditLog) Free() bool {
	return a.Usable() && a.Holder() == ""
}

// Regions are those of the clusters that it can serve.
func (a AuditLog) Regions() []string {
	regions, _, _ := unstructured.NestedStringSlice(a.Object, "spec", "regions")
	return regions
}

// Tenant is where a Shoot sends its audit log.
func (a AuditLog) Tenant() (config.AuditTenant, error) {
	tenant := config.AuditTenant{
		TenantID: a.text("spec", "subaccountID"), ServiceURL: a.text("spec", "config", "serviceURL"), SecretName: a.text("spec", "config", "gardenerSecretName"),
	}
	if tenant.TenantID == "" || tenant.ServiceURL == "" || tenant.SecretName == "" {
		return tenant, fmt.Errorf("the AuditLog %s lacks spec.subaccountID, spec.config.serviceURL or spec.config.gardenerSecretName", a.GetName())
	}
	return tenant, nil
}

// ReadCredentials names the Secret in KCP with which the customer reads the log.
func (a AuditLog) ReadCredentials() string {
	return a.text("spec", "config", "readCredsSecretName")
}

// Reserve keeps the time of an earlier reservation.
func (a AuditLog) Reserve(id string, now time.Time) error {
	if a.Holder() != id {
		a.SetLabels(labels.Merge(a.GetLabels(), labels.Set{labelReservedFor: id, labelReservedAt: strconv.FormatInt(now.Unix(), 10)}))
	}
	return nil
}

// Assign cannot be undone.
func (a AuditLog) Assign(id string, now time.Time) error {
	return cmp.Or(a.Reserve(id, now), unstructured.SetNestedField(a.Object, id, "spec", "assignedToRuntimeID"))
}

// Release frees one that was only reserved. One that was assigned holds a customer's log, so it becomes an orphan.
func (a AuditLog) Release() error {
	if a.AssignedTo() != "" {
		return unstructured.SetNestedField(a.Object, true, "spec", "orphaned")
	}
	unstructured.RemoveNestedField(a.Object, "metadata", "labels", labelReservedFor)
	unstructured.RemoveNestedField(a.Object, "metadata", "labels", labelReservedAt)
	return nil
}

// Assigned returns the one that a runtime has for good.
func Assigned(all []AuditLog, id string) (AuditLog, bool) {
	own, found := Choose(all, id, "")
	return own, found && own.AssignedTo() == id
}

// Choose returns the one for a runtime: that which is assigned to it, or reserved for it, or else the first that is free.
func Choose(all []AuditLog, id, region string) (chosen AuditLog, found bool) {
	sorted := slices.SortedFunc(slices.Values(all), func(a, b AuditLog) int { return cmp.Compare(a.GetName(), b.GetName()) })
	for _, fits := range []func(AuditLog) bool{
		func(a AuditLog) bool { return a.Holder() == id && a.AssignedTo() == id },
		func(a AuditLog) bool { return a.Holder() == id && a.Usable() },
		func(a AuditLog) bool { return a.Free() && slices.Contains(a.Regions(), region) },
	} {
		if i := slices.IndexFunc(sorted, fits); i >= 0 {
			return sorted[i], true
		}
	}
	return AuditLog{}, false
}
