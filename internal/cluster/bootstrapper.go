package cluster

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

const bootstrapperOwner client.FieldOwner = "kim-bootstrapper"

const (
	labelVersion = "app.kubernetes.io/version"

	// annotationManifests on the Deployment holds the hash of the manifests that were last applied to
	// their end. In between it says so, and an installation that was cut short is then taken up again.
	annotationManifests = "operator.kyma-project.io/applied-manifests"
	incomplete          = "incomplete"
)

// BootstrapperNames say where the runtime bootstrapper's objects go in a cluster.
type BootstrapperNames struct {
	Namespace, Deployment, Config, PullSecret, TrustBundle string
}

// Bootstrapper is the runtime bootstrapper with its configuration.
type Bootstrapper struct {
	Names     BootstrapperNames
	Manifests Manifests
	Config    map[string]string
	// PullSecret and TrustBundle, which is a spec, are nil unless they are configured.
	PullSecret  *corev1.Secret
	TrustBundle map[string]string
}

// Progress says how far an installation is, in the terms of the Runtime's condition.
type Progress struct {
	Reason, Message string
	// Stuck says that the Deployment has given up.
	Stuck bool
}

// Install takes the cluster one step towards a running bootstrapper.
func (b *Bootstrapper) Install(ctx context.Context, c *Connection) Progress {
	if err := b.configure(ctx, c); err != nil {
		return Progress{Reason: kimv1.ReasonBootstrapperConfigurationErr, Message: "Configuring the runtime bootstrapper: " + err.Error()}
	}
	live, err := kube.Find[appsv1.Deployment](ctx, c, b.Names.Namespace, b.Names.Deployment)
	switch {
	case err != nil:
		return Progress{Reason: kimv1.ReasonBootstrapperStatusUnknown, Message: "Reading the runtime bootstrapper's Deployment: " + err.Error()}
	case live == nil:
		return progressAfter(b.rollOut(ctx, c), "installed", kimv1.ReasonBootstrapperInstalling, kimv1.ReasonBootstrapperInstallationErr)
	case b.outdated(live):
		err = b.record(ctx, c, incomplete)
		if err == nil {
			err = b.rollOut(ctx, c)
		}
		return progressAfter(err, "upgraded", kimv1.ReasonBootstrapperUpgrading, kimv1.ReasonBootstrapperUpgradeErr)
	case live.Annotations[annotationManifests] == "":
		// From now on, a change counts even if it keeps the version.
		if err := b.record(ctx, c, b.Manifests.Hash); err != nil {
			return Progress{Reason: kimv1.ReasonBootstrapperConfigurationErr, Message: "Adopting the runtime bootstrapper: " + err.Error()}
		}
	}
	return ProgressOf(live)
}

func (b *Bootstrapper) configure(ctx context.Context, c *Connection) error {
	names := b.Names
	err := EnsureNamespace(ctx, c, names.Namespace)
	if err == nil {
		err = copyConfigMap(ctx, c, b.Config, client.ObjectKey{Namespace: names.Namespace, Name: names.Config}, bootstrapperOwner)
	}
	if err == nil && b.PullSecret != nil {
		err = copySecret(ctx, c, b.PullSecret, client.ObjectKey{Namespace: names.Namespace, Name: names.PullSecret}, bootstrapperOwner)
	}
	if err == nil && b.TrustBundle != nil {
		err = copyTrustBundle(ctx, c, b.TrustBundle, names.TrustBundle, bootstrapperOwner)
	}
	return err
}

// outdated goes by the version for a Deployment that another operator installed.
func (b *Bootstrapper) outdated(live *appsv1.Deployment) bool {
	if applied := live.Annotations[annotationManifests]; applied != "" {
		return applied != b.Manifests.Hash
	}
	version := b.Manifests.deployment.GetLabels()[labelVersion]
	return version == "" || version != live.Labels[labelVersion]
}

func (b *Bootstrapper) rollOut(ctx context.Context, c *Connection) error {
	if err := b.Manifests.apply(ctx, c, bootstrapperOwner, map[string]string{annotationManifests: incomplete}); err != nil {
		return err
	}
	return b.record(ctx, c, b.Manifests.Hash)
}

func (b *Bootstrapper) record(ctx context.Context, c *Connection, applied string) error {
	deployment := &appsv1.Deployment{}
	deployment.Namespace, deployment.Name = b.Names.Namespace, b.Names.Deployment
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, annotationManifests, applied)
	return c.Patch(ctx, deployment, client.RawPatch(types.MergePatchType, patch), bootstrapperOwner)
}

func progressAfter(err error, action, underWay, failed string) Progress {
	switch {
	case err == nil:
		return Progress{Reason: underWay, Message: "The runtime bootstrapper is being " + action}
	case errors.Is(err, errNotYet):
		return Progress{Reason: underWay, Message: fmt.Sprintf("The runtime bootstrapper is being %s: %v", action, err)}
	}
	return Progress{Reason: failed, Message: fmt.Sprintf("The runtime bootstrapper could not be %s: %v", action, err)}
}

// ProgressOf judges a Deployment that has the current manifests.
func ProgressOf(live *appsv1.Deployment) Progress {
	conditions := map[appsv1.DeploymentConditionType]appsv1.DeploymentCondition{}
	for _, condition := range live.Status.Conditions {
		conditions[condition.Type] = condition
	}
	ready, wanted := live.Status.ReadyReplicas, ptr.Deref(live.Spec.Replicas, 1)
	replicas := fmt.Sprintf("%d of %d replicas of the runtime bootstrapper are ready", ready, wanted)
	// Right after a write, the status is missing or speaks of the pods from before.
	unseen := len(conditions) == 0 || live.Status.ObservedGeneration != 0 && live.Status.ObservedGeneration < live.Generation
	switch progressing := conditions[appsv1.DeploymentProgressing]; {
	case unseen:
		return Progress{Reason: kimv1.ReasonBootstrapperInstalling, Message: "The runtime bootstrapper's Deployment is starting to roll out"}
	case ready >= wanted && conditions[appsv1.DeploymentAvailable].Status == corev1.ConditionTrue:
		return Progress{Reason: kimv1.ReasonBootstrapperConfigured}
	case progressing.Status == corev1.ConditionTrue:
		return Progress{Reason: kimv1.ReasonBootstrapperInstalling, Message: replicas}
	default:
		return Progress{Reason: kimv1.ReasonBootstrapperInstallationErr, Stuck: true, Message: fmt.Sprintf(
			"%s, and the Deployment %s/%s makes no progress (%s); repair it or the manifests", replicas, live.Namespace, live.Name, progressing.Message)}
	}
}
