package runtime

import (
	"context"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// +kubebuilder:rbac:groups="",resources=namespaces,resourceNames=kcp-system,verbs=get
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=runtimes.infrastructuremanager.kyma-project.io,verbs=get

// admissionTime is how long the garden may go on with a request that we have given up on.
const admissionTime = time.Minute

// finalize lets the Runtime go once nothing of it is left. KEB then frees the cloud account.
func (p *pass) finalize(ctx context.Context) error {
	rt := p.Runtime
	if p.memory.released || !controllerutil.ContainsFinalizer(rt, kimv1.Finalizer) {
		return nil
	}
	abandon, err := p.uninstalling(ctx)
	switch {
	case err != nil:
		p.outcomes = append(p.outcomes, outcomeOf(kimv1.ConditionDeprovisioned, retry(kimv1.ReasonKCPErr, "checking whether the operator is being uninstalled", err)))
		return p.writeStatus(ctx)
	case abandon:
		log.FromContext(ctx).Info("Leaving the Shoot in place, because the Runtime CRD or its namespace is being deleted")
	case !p.run(ctx, deletionSteps):
		return p.writeStatus(ctx)
	}
	err = client.IgnoreNotFound(kube.EditMeta(ctx, p.KCP.Client, rt, func() { controllerutil.RemoveFinalizer(rt, kimv1.Finalizer) }))
	p.memory.released = err == nil
	return err
}

// uninstalling tells whether the Runtime goes only because its CRD or its namespace does.
func (p *pass) uninstalling(ctx context.Context) (bool, error) {
	if p.Live != nil && p.Live.DeletionTimestamp != nil {
		return false, nil // Too late to spare it, so see it out.
	}
	for name, kind := range map[string]schema.GroupVersionKind{
		kimv1.Namespace:                        corev1.SchemeGroupVersion.WithKind("Namespace"),
		"runtimes." + kimv1.GroupVersion.Group: {Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"},
	} {
		container := &metav1.PartialObjectMetadata{}
		container.SetGroupVersionKind(kind)
		if err := p.KCP.Direct.Get(ctx, client.ObjectKey{Name: name}, container); err != nil || container.DeletionTimestamp != nil {
			return err == nil, err
		}
	}
	return false, nil
}

// deleteShoot is done when the garden itself says that no Shoot of ours is there.
func deleteShoot(ctx context.Context, p *pass) error {
	if p.Live == nil && p.foreign == nil {
		if err := p.confirmShoot(ctx); err != nil {
			return err
		}
	}
	live := p.Live
	if live == nil {
		if until := p.memory.unansweredCreate.Add(admissionTime); time.Now().Before(until) {
			p.wakeAt(until)
			return wait(kimv1.ReasonShootDeleting, "Waiting to see whether Gardener still creates the Shoot: the request for it got no answer")
		}
		return nil
	}
	p.memory.unansweredCreate = time.Time{}

	desired := live.DeepCopy()
	switch {
	case live.DeletionTimestamp == nil:
		log.FromContext(ctx).Info("Deleting the Shoot")
		metav1.SetMetaDataAnnotation(&desired.ObjectMeta, constants.ConfirmationDeletion, "true")
		err := p.patchShoot(ctx, desired)
		if err == nil {
			err = kube.Remove(ctx, p.Garden.Client, desired)
		}
		if err != nil {
			return retry(kimv1.ReasonGardenErr, "deleting the Shoot", err)
		}
	case shoot.Failed(live):
		if at := shoot.RetryDeletionAt(live, p.RetryDelay); time.Now().Before(at) {
			p.wakeAt(at)
		} else {
			metav1.SetMetaDataAnnotation(&desired.ObjectMeta, constants.GardenerOperation, constants.ShootOperationRetry)
			if err := p.patchShoot(ctx, desired); err != nil {
				return retry(kimv1.ReasonGardenErr, "asking Gardener to retry the deletion", err)
			}
		}
		fallthrough
	case shoot.Troubled(live) && live.Status.LastOperation.Type == gardener.LastOperationTypeDelete:
		return wait(kimv1.ReasonGardenerErr, "The deletion is blocked, and will be tried again: %s", shoot.Errors(live))
	}
	return wait(kimv1.ReasonShootDeleting, "Gardener is deleting the cluster")
}

// removeLogin deletes the authentication ConfigMap, which belongs to the Shoot of its name.
func removeLogin(ctx context.Context, p *pass) error {
	if p.shootIsAnothers() {
		return nil
	}
	// By name, since one that was created by a request without an answer may not be in the cache yet.
	login := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: p.Garden.Namespace, Name: shoot.LoginPrefix + p.Runtime.Spec.Shoot.Name}}
	return retry(kimv1.ReasonGardenErr, "removing the authentication ConfigMap", client.IgnoreNotFound(p.Garden.Direct.Delete(ctx, login)))
}

// removeKubeconfig comes last: modules need the kubeconfig to clean up while the Shoot is being deleted.
func removeKubeconfig(ctx context.Context, p *pass) error {
	if p.shootIsAnothers() {
		return nil
	}
	id := p.Runtime.ID()
	cluster, err := p.ownGardenerCluster(ctx)
	if cluster != nil {
		id, err = cluster.Name, kube.Remove(ctx, p.KCP.Direct, cluster)
	}
	if err != nil {
		return retry(kimv1.ReasonKCPErr, "removing the GardenerCluster", err)
	}
	secret, err := kube.Find[corev1.Secret](ctx, p.KCP.Direct, kimv1.Namespace, kimv1.KubeconfigSecret(id).Name)
	if secret != nil && secret.Labels[kimv1.LabelClusterName] == id && secret.Labels[kimv1.LabelShootName] == p.Runtime.Spec.Shoot.Name {
		err = kube.Remove(ctx, p.KCP.Direct, secret)
	}
	return retry(kimv1.ReasonKCPErr, "removing the kubeconfig", err)
}

func (p *pass) shootIsAnothers() bool {
	return p.foreign != nil || p.rival != nil && p.rival.Spec.Shoot.Name == p.Runtime.Spec.Shoot.Name
}

// ownGardenerCluster falls back on the labels that we gave it, in case the Runtime has lost its ID.
func (p *pass) ownGardenerCluster(ctx context.Context) (*kimv1.GardenerCluster, error) {
	name := p.Runtime.Spec.Shoot.Name
	cluster, err := kube.Find[kimv1.GardenerCluster](ctx, p.KCP.Direct, kimv1.Namespace, p.Runtime.ID())
	if err != nil || cluster != nil && cluster.Spec.Shoot.Name == name {
		return cluster, err
	}
	candidates, err := kube.ClustersByShoot.Lookup(ctx, p.KCP, name)
	for _, cluster := range candidates {
		if labels := cluster.Labels; labels[kimv1.LabelShootName] == name && labels[kimv1.LabelManagedBy] == kimv1.Manager && labels[kimv1.LabelRuntimeID] == cluster.Name {
			return cluster.DeepCopy(), nil
		}
	}
	return nil, err
}
