package claims

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
	"github.com/kyma-project/kim/internal/companions/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
)

const clusterDeleted = "Hive has deleted the cluster"

// tend moves one claim on: it makes it, delivers its kubeconfig, or ends it.
func (r *reconciler) tend(ctx context.Context, run *tekton.PipelineRun, rec *record, e *entry) (*verdict, error) {
	if e.Ended != "" {
		return r.end(ctx, rec, e, e.Ended)
	}
	claim, err := kube.Find[hive.ClusterClaim](ctx, r.direct, r.PoolNamespace, rec.run.claimName(e.Key))
	if err != nil {
		return nil, err
	}
	if e.Delivered && claim != nil && !claim.HasCluster() {
		e.Delivered, e.TakenBack = false, metav1.Now()
	}
	giveUp := rec.waitingSince(*e).Add(r.Limits.Wait)
	tooLate := !time.Now().Before(giveUp)
	switch {
	case claim != nil && !rec.run.owns(claim):
		return r.end(ctx, rec, e, reasonNameTaken)
	case claim == nil && e.Made, claim != nil && claim.DeletionTimestamp != nil:
		return r.end(ctx, rec, e, reasonExpired)
	case claim != nil && claim.ClusterDeleted():
		return r.end(ctx, rec, e, reasonClusterDeleted)
	// A cluster that is assigned stays for the finally tasks: it could not go back to the pool anyway.
	case run.Cancelled() && (claim == nil || claim.Spec.Namespace == ""):
		return r.end(ctx, rec, e, reasonCancelled)
	case claim == nil && tooLate:
		return r.end(ctx, rec, e, reasonTimedOut)
	case claim == nil:
		claim, err = r.makeClaim(ctx, rec, *e)
		if err != nil {
			return nil, err
		}
	}
	e.Made, e.HiveLifetime = true, claim.Status.Lifetime
	if err := r.save(ctx, rec); err != nil {
		return nil, err
	}

	// Hive ends a claim at this time too, but the limit should hold even while Hive is down.
	since, assigned := claim.Assigned()
	expiry := since.Add(e.lifetime())
	if assigned && !time.Now().Before(expiry) {
		return r.end(ctx, rec, e, reasonExpired)
	}
	// Nothing else would ever end such a claim, so no failure to deliver may get in the way.
	if !assigned && tooLate {
		return r.timeOut(ctx, rec, e, claim)
	}
	v, err := r.deliver(ctx, rec.run, *e, claim)
	if err != nil {
		return nil, err
	}
	switch {
	case v.reason == reasonReady:
		e.Delivered, e.Cluster = true, claim.Spec.Namespace
		if err := r.save(ctx, rec); err != nil {
			return nil, err
		}
	case tooLate && v.reason == reasonClusterDeleted:
		return r.end(ctx, rec, e, reasonClusterDeleted)
	case !tooLate:
		v.lookAgainBy(giveUp)
	case !e.Delivered:
		if v.gravity() == gravityProblem {
			e.Problem = strings.TrimPrefix(v.message, e.Key+": ")
		}
		return r.timeOut(ctx, rec, e, claim)
	}
	if assigned {
		v.lookAgainBy(expiry)
	}
	if e.Capped {
		v.message += fmt.Sprintf(" (the lifetime is cut to the limit of %s)", e.lifetime())
	}
	if warning := e.lifetimeWarning(run.Timeout()); warning != "" {
		v.warnings = []string{warning}
	}
	return v, nil
}

func (r *reconciler) makeClaim(ctx context.Context, rec *record, e entry) (*hive.ClusterClaim, error) {
	claim := &hive.ClusterClaim{
		ObjectMeta: rec.run.meta(r.PoolNamespace, rec.run.claimName(e.Key)),
		Spec:       hive.ClusterClaimSpec{ClusterPoolName: e.Pool, Lifetime: &e.Lifetime},
	}
	// A record that an administrator deletes takes its claims with it.
	claim.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: rec.stored.Name, UID: rec.stored.UID}}
	if err := r.direct.Create(ctx, claim); err != nil {
		return nil, err
	}
	log.FromContext(ctx).Info("Made a claim", "claim", claim.Name, "pool", e.Pool)
	return claim, nil
}

// timeOut keeps Hive's reason, which would go with the claim.
func (r *reconciler) timeOut(ctx context.Context, rec *record, e *entry, claim *hive.ClusterClaim) (*verdict, error) {
	e.HiveReason = claim.WaitingReason()
	return r.end(ctx, rec, e, reasonTimedOut)
}

// causeOfTimeout returns the end of a message, which is empty if no cause is known.
func (e entry) causeOfTimeout() string {
	if e.Problem != "" {
		return " (" + e.Problem + ")"
	}
	return quoteHive(e.HiveReason)
}

// end gives a claim up. That is recorded first, so that no crash can bring the claim back.
func (r *reconciler) end(ctx context.Context, rec *record, e *entry, why reason) (*verdict, error) {
	e.Ended = why
	if err := r.save(ctx, rec); err != nil {
		return nil, err
	}
	cause := map[reason]string{
		reasonExpired:        fmt.Sprintf("the claim has outlived its lifetime of %s, or was deleted", e.lifetime()),
		reasonCancelled:      "the run was cancelled before the claim had a cluster",
		reasonClusterDeleted: clusterDeleted,
		reasonTimedOut:       fmt.Sprintf("no cluster of pool %s could be delivered within the limit of %s%s", e.Pool, r.Limits.Wait, e.causeOfTimeout()),
		reasonReleased:       "the claim was given back when the run showed as finished",
		reasonNameTaken:      fmt.Sprintf("ClusterClaim %s belongs to something other than this run", rec.run.claimName(e.Key)),
	}[why]
	return say(why, "%s: %s; start a new run to claim again", e.Key, cause), r.discard(ctx, rec.run, *e)
}

// release deletes all that a run holds. If the record still counts against the namespace's rate, it stays until the time returned.
func (r *reconciler) release(ctx context.Context, rec *record) (keptUntil time.Time, err error) {
	var errs []error
	for _, e := range rec.entries {
		errs = append(errs, r.discard(ctx, rec.run, e))
	}
	if err := errors.Join(errs...); err != nil {
		return time.Time{}, err
	}
	keptUntil = rec.granted().Add(r.Limits.Period)
	if !time.Now().Before(keptUntil) {
		return time.Time{}, kube.Remove(ctx, r.direct, rec.stored)
	}
	for i := range rec.entries {
		rec.entries[i].Ended = reasonReleased
	}
	return keptUntil, r.save(ctx, rec)
}

// discard deletes the claim even if the Secret stays, or a tenant could keep a cluster by protecting its Secret.
func (r *reconciler) discard(ctx context.Context, run runID, e entry) error {
	return errors.Join(r.withdrawSecret(ctx, run, e), r.removeOwn(ctx, run, &hive.ClusterClaim{}, r.PoolNamespace, run.claimName(e.Key)))
}

func (r *reconciler) withdrawSecret(ctx context.Context, run runID, e entry) error {
	return r.removeOwn(ctx, run, &corev1.Secret{}, run.Namespace, run.secretName(e.Key))
}

// removeOwn deletes the named object if we made it for this run.
func (r *reconciler) removeOwn(ctx context.Context, run runID, object client.Object, namespace, name string) error {
	if err := r.direct.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
		return client.IgnoreNotFound(err)
	}
	if !run.owns(object) || object.GetDeletionTimestamp() != nil {
		return nil
	}
	log.FromContext(ctx).Info("Deleting", "object", client.ObjectKeyFromObject(object))
	return kube.Remove(ctx, r.direct, object)
}
