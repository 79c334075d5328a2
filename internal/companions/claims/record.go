package claims

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/kube"
)

const recordKey = "claims"

// A record is what a run was granted and what has become of it. It is a ConfigMap in the pools' namespace,
// because a tenant can edit anything in its own. It is made first and deleted last, so whatever a run holds
// can be found from it, even after the run is gone. It stays for as long as its claims count against the namespace's rate.
type record struct {
	run runID
	// source is the name of the tenant's ConfigMap. Older records lack it.
	source  string
	entries []entry
	stored  *corev1.ConfigMap
}

// An entry is one claim of a run.
type entry struct {
	Key      string          `json:"key"`
	Pool     string          `json:"pool"`
	Lifetime metav1.Duration `json:"lifetime"`
	// HiveLifetime is what Hive last reported to apply. A pool's maximum may be lowered after the grant.
	HiveLifetime metav1.Duration `json:"hiveLifetime,omitzero"`
	// Capped says that the tenant asked for a longer lifetime.
	Capped bool `json:"capped,omitempty"`
	// Made tells a claim that has expired from one that is still to be made.
	Made bool `json:"made,omitempty"`
	// Delivered says that the tenant has had the kubeconfig of the claim's cluster, so the waiting time no longer applies.
	Delivered bool `json:"delivered,omitempty"`
	// Cluster is the namespace of the cluster whose kubeconfig was delivered last. Older records lack it.
	Cluster string `json:"cluster,omitempty"`
	// TakenBack is when Hive took a delivered cluster back. The waiting time then counts from here and not from the grant.
	TakenBack metav1.Time `json:"takenBack,omitzero"`
	// HiveReason is why Hive kept the claim waiting when it timed out.
	HiveReason string `json:"hiveReason,omitempty"`
	// Problem is what kept the kubeconfig from the run when the claim timed out, if it did not just wait.
	Problem string `json:"problem,omitempty"`
	// Ended says why the claim was given up for good.
	Ended reason `json:"ended,omitempty"`
}

func (rec *record) granted() time.Time {
	return rec.stored.CreationTimestamp.Time
}

// waitingSince is when the waiting time of one of the record's claims began.
func (rec *record) waitingSince(e entry) time.Time {
	if e.TakenBack.IsZero() {
		return rec.granted()
	}
	return e.TakenBack.Time
}

// meta is that of an object which we make for a run.
func (r runID) meta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: namespace, Name: name,
		Labels:      map[string]string{labelRunUID: string(r.uid), labelRunNamespace: r.Namespace},
		Annotations: map[string]string{annotationRunName: r.Name},
	}
}

// owns says whether we made the object for this very run.
func (r runID) owns(object client.Object) bool {
	return object.GetLabels()[labelRunUID] == string(r.uid)
}

// runOf reads what meta wrote. It can be trusted only in the pools' namespace.
func runOf(object client.Object) runID {
	return runID{
		NamespacedName: types.NamespacedName{Namespace: object.GetLabels()[labelRunNamespace], Name: object.GetAnnotations()[annotationRunName]},
		uid:            types.UID(object.GetLabels()[labelRunUID]),
	}
}

// records returns those of all runs in a tenant's namespace.
func (r *reconciler) records(ctx context.Context, reader client.Reader, tenant string) ([]*record, error) {
	var list corev1.ConfigMapList
	if err := reader.List(ctx, &list, client.InNamespace(r.PoolNamespace), client.MatchingLabels{labelRunNamespace: tenant}); err != nil {
		return nil, err
	}
	var records []*record
	for _, stored := range list.Items {
		found := &record{run: runOf(&stored), source: stored.Annotations[annotationClaims], stored: &stored}
		if err := json.Unmarshal([]byte(stored.Data[recordKey]), &found.entries); err != nil {
			return nil, fmt.Errorf("reading the record %s/%s: %w", stored.Namespace, stored.Name, err)
		}
		records = append(records, found)
	}
	return records, nil
}

// save creates the record, or writes what has changed in it.
func (r *reconciler) save(ctx context.Context, rec *record) error {
	text, err := json.Marshal(rec.entries)
	if err != nil {
		return err
	}
	data := map[string]string{recordKey: string(text)}
	if rec.stored == nil {
		rec.stored = &corev1.ConfigMap{ObjectMeta: rec.run.meta(r.PoolNamespace, rec.run.recordName()), Data: data}
		rec.stored.Annotations[annotationClaims] = rec.source
		return r.direct.Create(ctx, rec.stored)
	}
	return kube.Edit(ctx, r.direct, rec.stored, func() { rec.stored.Data = data })
}
