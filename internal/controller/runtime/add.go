package runtime

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/metrics"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// progressInterval is how often Gardener's progress may reach a Runtime's status.
const progressInterval = 30 * time.Second

// Controllers sets up the indexes, and returns the Runtime controller with those that serve it.
func (r *Reconciler) Controllers(ctx context.Context, workers int) ([]kube.Controller, error) {
	r.brake = &brake{Fleet: r.Fleet, limit: r.MaxDeletions}
	r.copier = &copier{Fleet: r.Fleet, passes: &r.passes}
	r.reviewer = &reviewer{Fleet: r.Fleet, passes: &r.passes}
	sources := append(r.Garden.OnSeedChange(r.seedsChanged),
		&r.passes,
		kube.OnChange(r.KCP.Cache, &corev1.ConfigMap{}, r.brakeChanged),
		kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, r.runtimeChanged),
		kube.OnChange(r.KCP.Cache, &kimv1.GardenerCluster{}, r.clusterChanged),
		kube.OnChange(r.KCP.Cache, &corev1.Secret{}, r.secretChanged),
		kube.OnChange(r.Garden.Cache, &gardener.Shoot{}, r.shootChanged),
		kube.OnChange(r.Garden.Cache, &corev1.ConfigMap{}, r.loginChanged),
	)
	err := kube.Index(ctx, r.KCP.Cache, &kimv1.Runtime{}, byLife, lifeOf)
	if r.Builder.ACL {
		err = errors.Join(err, kube.Index(ctx, r.KCP.Cache, &kimv1.Runtime{}, byACL, hasACL))
		sources = append(sources, kube.OnChange(r.KCP.Cache, &corev1.ConfigMap{}, r.aclChanged))
	}
	if r.Builder.RegistryCache {
		sources = append(sources, kube.OnChange(r.Garden.Cache, &corev1.Secret{}, cacheSecretChanged))
	}
	if r.Builder.DedicatedAudit {
		sources = append(sources, r.OnAuditLogChange())
	}
	own := kube.Controller{Name: "runtime", Options: kube.ControllerOptions(workers), Reconciler: r, Sources: sources}
	return append(r.copier.controllers(), own, r.pendingMarker(), r.brake.controller(), r.reviewer.controller()), err
}

func (r *Reconciler) runtimeChanged(ctx context.Context, c kube.Change[*kimv1.Runtime], queue kube.Queue) {
	r.noteProtection(c)
	before, after, priority := c.Before, c.After, priorityOf(c.Object)
	if before == nil || before.Labels[kimv1.LabelPlanName] != c.Object.Labels[kimv1.LabelPlanName] {
		metrics.ExpectOperations(c.Object)
	}
	if after == nil {
		r.atRest.Delete(before.Spec.Shoot.Name)
	}
	if before != nil && after != nil {
		switch {
		case !maps.Equal(before.Labels, after.Labels) || !maps.Equal(requestsOf(before), requestsOf(after)):
			priority = kube.UnderWay
		case onlyOwnWrite(before, after):
			return
		}
	}
	kube.Enqueue(queue, c.Object.Name, priority, 0)

	// What a Runtime gives up may be what another waits for.
	if before != nil && (after == nil || before.ID() != after.ID() || len(before.Finalizers) > len(after.Finalizers)) {
		r.Enqueue(ctx, queue, facts.ByID, before.ID(), 0)
		r.Enqueue(ctx, queue, facts.ByShoot, before.Spec.Shoot.Name, 0)
	}
}

// requestsOf returns the annotations through which people ask for something. They go by their prefix, so a new one needs no entry in a list.
func requestsOf(rt *kimv1.Runtime) map[string]string {
	requests := maps.Clone(rt.Annotations)
	maps.DeleteFunc(requests, func(key, _ string) bool {
		return !strings.HasPrefix(key, "operator.kyma-project.io/") || key == kimv1.AnnotationProvisioned
	})
	return requests
}

// onlyOwnWrite recognises our own status, finalizer and bookkeeping. Any other annotation goes in the garden's copy.
func onlyOwnWrite(before, after *kimv1.Runtime) bool {
	sameSpec := before.UID == after.UID && before.Generation == after.Generation
	sameMetadata := maps.Equal(runtimecopy.Annotations(before), runtimecopy.Annotations(after)) && len(before.Finalizers) <= len(after.Finalizers)
	sameRecords := before.Status.ObservedGeneration == after.Status.ObservedGeneration && reflect.DeepEqual(before.Status.InCluster, after.Status.InCluster)
	return sameSpec && sameMetadata && sameRecords && !wentBack(before, after)
}

// wentBack notices a restore of etcd that changes nothing but the status.
func wentBack(before, after *kimv1.Runtime) bool {
	return before.Status.Copy != nil && (after.Status.Copy == nil || after.Status.Copy.Serial < before.Status.Copy.Serial)
}

// The handlers below skip what was there at the start, since every Runtime gets a first pass anyway.

func (r *Reconciler) shootChanged(ctx context.Context, c kube.Change[*gardener.Shoot], queue kube.Queue) {
	if c.Initial {
		return
	}
	name, news := c.Object.Name, shoot.Urgent
	reported, _ := r.atRest.Load(name)
	if c.After == nil {
		r.edits.forget(name, r.edits.of(name))
	} else if c.Before != nil {
		news = shoot.NewsOf(c.Before, c.After, reported)
		if edit, found := shoot.EditBetween(c.Before, c.After, r.Clock.Now()); found {
			r.edits.add(name, edit)
		}
	}
	switch news {
	case shoot.NoNews:
	case shoot.AwaitedCheck:
		// A handler's context ends with the call.
		time.AfterFunc(shoot.HealthInterval, func() { r.checkHealth(context.WithoutCancel(ctx), name, queue) })
	case shoot.Progress:
		r.Enqueue(ctx, queue, facts.ByShoot, name, progressInterval)
	case shoot.Urgent:
		r.Enqueue(ctx, queue, facts.ByShoot, name, 0)
	}
}

// checkHealth brings a pass if Gardener's health check has not followed a routine reconcile in time.
func (r *Reconciler) checkHealth(ctx context.Context, name string, queue kube.Queue) {
	reported, atRest := r.atRest.Load(name)
	live, err := r.Facts.From(r.Garden.Cached()).Shoot(ctx, name)
	if !atRest || err != nil || live == nil || !reported.HasHealthOf(live) {
		r.Enqueue(ctx, queue, facts.ByShoot, name, 0)
	}
}

func (r *Reconciler) loginChanged(ctx context.Context, c kube.Change[*corev1.ConfigMap], queue kube.Queue) {
	name, isLogin := strings.CutPrefix(c.Object.Name, shoot.LoginPrefix)
	if !isLogin || c.Initial {
		return
	}
	if c.Before != nil && c.After != nil {
		if edit, found := shoot.LoginEditBetween(c.Before, c.After, r.Clock.Now()); found {
			r.edits.add(name, edit)
		}
	}
	r.Enqueue(ctx, queue, facts.ByShoot, name, 0)
}

func (r *Reconciler) clusterChanged(ctx context.Context, c kube.Change[*kimv1.GardenerCluster], queue kube.Queue) {
	// A new one gets its status in a moment.
	if c.Before != nil {
		r.Enqueue(ctx, queue, facts.ByID, c.Object.Name, 0)
	}
}

func (r *Reconciler) secretChanged(ctx context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	if !c.Initial {
		r.Enqueue(ctx, queue, facts.ByID, c.Object.Labels[kimv1.LabelClusterName], 0)
	}
}

func (r *Reconciler) seedsChanged(queue kube.Queue) {
	for _, name := range r.seedless.Names() {
		kube.Enqueue(queue, name, kube.NewCluster, 0)
	}
}
