package runtime

import (
	"context"
	"errors"
	"slices"
	"sync"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=configmaps,resourceNames=kim-deletions,verbs=get;patch

// annotationKept tells a ConfigMap from which a person has removed the brake from an empty one that has replaced it.
const annotationKept = "infrastructuremanager.kyma-project.io/keeps-the-brake"

// byLife indexes the Runtimes under the values terminating and living.
const byLife, terminating, living = "life", "terminating", "living"

func lifeOf(rt *kimv1.Runtime) string {
	if rt.DeletionTimestamp != nil {
		return terminating
	}
	return living
}

// A brake keeps the ConfigMap kim-deletions. Its callers take turns; against a second process, it writes under an optimistic lock.
type brake struct {
	fleet.Fleet
	limit int

	turn sync.Mutex
	// last is what the ConfigMap held, so that deleting it neither releases the brake nor clears the count.
	last deletion.Brake
}

// controller counts each deletion at once, also while all other workers wait for the garden.
func (b *brake) controller() kube.Controller {
	deleted := kube.OnChange(b.KCP.Cache, &kimv1.Runtime{}, func(_ context.Context, c kube.Change[*kimv1.Runtime], queue kube.Queue) {
		if c.Object.DeletionTimestamp != nil && (c.Before == nil || c.Before.DeletionTimestamp == nil) {
			kube.Enqueue(queue, deletion.ConfigMapName, kube.UnderWay, 0)
		}
	})
	return kube.Controller{Name: "brake", Options: kube.ControllerOptions(1), Reconciler: b, Sources: append(b.SourcesOfConfigMap(deletion.ConfigMapName), deleted)}
}

// Reconcile counts.
func (b *brake) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	_, err := b.count(ctx, b.KCP.Client)
	if kube.IsRace(err) {
		return kube.UnderWay.After(retryAfterRace), nil
	}
	return reconcile.Result{}, err
}

// count brings the ConfigMap up to date with all Runtimes that are marked for deletion. It returns why the
// brake holds deletions, which is empty if it does not.
func (b *brake) count(ctx context.Context, configMaps client.Reader) (cause string, err error) {
	b.turn.Lock()
	defer b.turn.Unlock()
	stored, err := kube.Find[corev1.ConfigMap](ctx, configMaps, kimv1.Namespace, deletion.ConfigMapName)
	if err != nil {
		return "", err
	}
	state, released := b.last, false
	if stored != nil && (stored.Data[deletion.BrakeKey] != "" || metav1.HasAnnotation(stored.ObjectMeta, annotationKept)) {
		var damage error
		state, damage = deletion.ReadBrake(stored.Data)
		if damage != nil {
			return damage.Error(), nil // A brake that cannot be read holds, and says why.
		}
		released = stored.Data[deletion.BrakeKey] == ""
	}
	if state.TrippedAt == nil {
		found, err := b.gather(ctx, state)
		if err != nil {
			return "", err
		}
		if released {
			state = deletion.Release(found)
		}
		state = state.Count(found)
		if state.TrippedAt != nil {
			log.FromContext(ctx).Info("The deletion brake has tripped", "cause", state.Cause)
		}
	}
	if err := b.store(ctx, stored, state); err != nil {
		return "", err
	}
	b.last = state
	return state.HoldsFor(), nil
}

// gather looks closely only at the Runtimes that the brake has not counted yet. It reads the cache's own objects, and changes none.
func (b *brake) gather(ctx context.Context, state deletion.Brake) (deletion.Facts, error) {
	found, counted := deletion.Facts{Limit: b.limit, Now: b.Clock.Now()}, sets.New[types.UID]()
	for _, mark := range state.Marks {
		counted.Insert(mark.UID)
	}
	var runtimes kimv1.RuntimeList
	if err := b.KCP.Cache.List(ctx, &runtimes, client.MatchingFields{byLife: terminating}, client.UnsafeDisableDeepCopy); err != nil {
		return found, err
	}
	var news bool
	for i := range runtimes.Items {
		rt := &runtimes.Items[i]
		deleted := deletion.Deleted{
			Mark:        deletion.Mark{Shoot: rt.Spec.Shoot.Name, UID: rt.UID, Time: *rt.DeletionTimestamp},
			HeldByBrake: rt.Deletion().HeldByBrake, HeldOtherwise: rt.Protected() || rt.DeletionHold() == kimv1.ReasonDeletionUnconfirmed,
			Exempt: rt.DeletionConfirmed() && !rt.Protected() || rt.Deletion().Phase == kimv1.DeletionStarted || !slices.Contains(rt.Finalizers, kimv1.Finalizer),
		}
		if !deleted.Exempt && !counted.Has(rt.UID) && b.limit > 0 {
			if err := b.examine(ctx, rt, &deleted); err != nil {
				return found, err
			}
			news = news || !deleted.Exempt
		}
		found.Deleted = append(found.Deleted, deleted)
	}
	if !news {
		return found, nil
	}
	var others kimv1.RuntimeList
	err := b.KCP.Cache.List(ctx, &others, client.InNamespace(kimv1.Namespace), client.MatchingFields{byLife: living}, client.UnsafeDisableDeepCopy)
	for i := range others.Items {
		// Failed orders and duplicates would make the deletion of every cluster look like that of a few.
		if rt := &others.Items[i]; rt.Provisioned() && !slices.Contains([]string{kimv1.ReasonConflict, kimv1.ReasonShootLost}, rt.Summary().Reason) {
			found.Living.Add(1, rt.Spec.Shoot.Purpose == gardener.ShootPurposeProduction)
		}
	}
	return found, err
}

func (b *brake) examine(ctx context.Context, rt *kimv1.Runtime, deleted *deletion.Deleted) error {
	if !b.Garden.Cache.WaitForCacheSync(ctx) {
		return errors.New("the garden's caches are not filled")
	}
	evidence, err := b.Facts.From(b.Garden.Cached()).Evidence(ctx, rt)
	if err != nil {
		return err
	}
	live := evidence.Shoot
	deleted.NotProduction = !shoot.Production(shoot.Input{Runtime: rt, Live: live})
	deleted.Exempt = ownership.Decide(evidence).Verdict == ownership.Anothers || live != nil && live.DeletionTimestamp != nil ||
		deletion.Situation{Runtime: rt, Shoot: live, Cluster: evidence.Cluster}.FailedOrder()
	return nil
}

func (b *brake) store(ctx context.Context, stored *corev1.ConfigMap, state deletion.Brake) error {
	data, err := state.Data(b.limit)
	if err != nil {
		return err
	}
	fill := func() {
		stored.Data = data
		metav1.SetMetaDataAnnotation(&stored.ObjectMeta, annotationKept, "true")
	}
	if stored != nil {
		return kube.Edit(ctx, b.KCP.Client, stored, fill)
	}
	stored = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: deletion.ConfigMapName}}
	fill()
	return b.KCP.Client.Create(ctx, stored)
}

// brakeChanged brings a pass for each deleted Runtime when the brake trips, or when a person has edited it.
func (r *Reconciler) brakeChanged(ctx context.Context, c kube.Change[*corev1.ConfigMap], queue kube.Queue) {
	holds := func(stored *corev1.ConfigMap) bool {
		if stored == nil {
			return false
		}
		state, err := deletion.ReadBrake(stored.Data)
		return err != nil || state.TrippedAt != nil
	}
	if c.Object.Name == deletion.ConfigMapName && !c.Initial && (holds(c.Before) || holds(c.After)) {
		r.Enqueue(ctx, queue, byLife, terminating, 0)
	}
}
