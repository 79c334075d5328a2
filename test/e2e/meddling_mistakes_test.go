package e2e_test

import (
	"maps"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A meddlingTarget is what a mistake is made in. Each has one mistake at a time, so that it can be undone exactly.
type meddlingTarget int

const (
	meddlingRuntime meddlingTarget = iota
	meddlingShoot
	meddlingGardenerCluster
	meddlingSecret
	meddlingCluster
)

// meddlingEffects say what cannot be expected of the manager while a mistake lasts. Without any, it must carry on.
type meddlingEffects int

const (
	// meddlingHoldsBack excuses the manager from grants, from updates of the Shoot, and from becoming Ready.
	meddlingHoldsBack meddlingEffects = 1 << iota
	// meddlingDisputesOwner holds back too, and must be reported as a conflict and block a deletion.
	meddlingDisputesOwner
	// meddlingLosesRecord takes away the Shoot's record of what was last applied.
	meddlingLosesRecord
	// meddlingSpoilsKubeconfig leaves no way into the cluster until a new kubeconfig is issued.
	meddlingSpoilsKubeconfig
	// meddlingRefusesDeletions is a cluster that does not let the manager revoke access.
	meddlingRefusesDeletions
	// meddlingAddsRuntime is a second Runtime for the same Shoot.
	meddlingAddsRuntime
)

type meddlingMistake struct {
	target  meddlingTarget
	effects meddlingEffects
	what    string
	// onlyAlone is for a mistake that can be recovered from only if the Runtime was Ready when it was made.
	onlyAlone bool
	commit    meddlingCommit
}

// A meddlingCommit makes a mistake, and returns how to undo it.
type meddlingCommit func(*meddledRuntime) (undo func())

type meddlingMistakeMade struct {
	meddlingMistake

	step int
	undo func()
}

func (m *meddler) kindsOfMistake() []meddlingMistake {
	var kinds []meddlingMistake
	var target meddlingTarget
	add := func(what string, effects meddlingEffects, commit meddlingCommit) {
		kinds = append(kinds, meddlingMistake{target: target, what: what, effects: effects, commit: commit, onlyAlone: effects&meddlingLosesRecord != 0})
	}
	label := func(value string, keys ...string) meddlingCommit { return m.setLabels(target, value, keys...) }
	annotation := func(value string, keys ...string) meddlingCommit { return m.setAnnotations(target, value, keys...) }
	const removed = ""

	target = meddlingRuntime
	add("changes the Runtime's runtime-id label", meddlingDisputesOwner, label("mistyped", kimv1.LabelRuntimeID))
	add("removes the Runtime's runtime-id label", meddlingHoldsBack, label(removed, kimv1.LabelRuntimeID))
	add("removes the Runtime's plan label", meddlingHoldsBack, label(removed, kimv1.LabelPlanID))
	add("suspends the Runtime", meddlingHoldsBack, annotation("true", kimv1.AnnotationSuspend))
	add("forces an update of the Runtime", 0, annotation("true", kimv1.AnnotationForce))
	add("asks for a retry of the Runtime", 0, annotation("true", kimv1.AnnotationRetry))
	add("confirms the deletion of a living Runtime", 0, annotation("true", kimv1.AnnotationConfirmDeletion))
	add("removes the Runtime's provisioned annotation", 0, annotation(removed, kimv1.AnnotationProvisioned))
	add("removes the Runtime's finalizer", 0, (*meddledRuntime).removeFinalizer)
	add("replaces the Runtime by a manifest without annotations and finalizer", 0, (*meddledRuntime).replace)
	add("adds metadata of their own to the Runtime", 0, m.addForeignMetadata(target))

	target = meddlingShoot
	add("changes the Shoot's runtime-id annotation", meddlingDisputesOwner, annotation("anothers", kimv1.AnnotationShootRuntimeID))
	add("removes the Shoot's runtime-id annotation", meddlingDisputesOwner, annotation(removed, kimv1.AnnotationShootRuntimeID))
	add("removes all our annotations from the Shoot", meddlingDisputesOwner|meddlingLosesRecord,
		annotation(removed, kimv1.AnnotationShootRuntimeID, kimv1.AnnotationShootGeneration, kimv1.AnnotationShootApplied))
	kinds = append(kinds, meddlingMistake{target: target, what: "removes the Shoot's runtime-id annotation, and has it adopted", onlyAlone: true, commit: m.unmarkAndAdopt})
	add("removes the Shoot's last-applied record", meddlingLosesRecord, annotation(removed, kimv1.AnnotationShootApplied))
	add("removes the Shoot's account labels", 0, label(removed, "account", "subaccount"))
	add("adds metadata of their own to the Shoot", 0, m.addForeignMetadata(target))
	add("creates a second Runtime with the same ID and Shoot", meddlingAddsRuntime, m.duplicate(false))
	add("copies the Runtime with its annotations and finalizer", meddlingAddsRuntime, m.duplicate(true))

	target = meddlingGardenerCluster
	ourLabels := []string{kimv1.LabelManagedBy, kimv1.LabelRuntimeID, kimv1.LabelShootName, kimv1.LabelClusterName}
	add("removes our labels from the GardenerCluster", meddlingHoldsBack, label(removed, ourLabels...))
	add("changes the GardenerCluster's runtime-id label", meddlingHoldsBack, label("anothers", kimv1.LabelRuntimeID))
	add("removes the GardenerCluster's domain annotation", 0, annotation(removed, kimv1.AnnotationDomain))
	add("forces a rotation of the kubeconfig", 0, annotation("true", kimv1.AnnotationForceRotation))
	add("adds metadata of their own to the GardenerCluster", 0, m.addForeignMetadata(target))
	kinds = append(kinds, meddlingMistake{target: target, what: "deletes the GardenerCluster", onlyAlone: true, commit: (*meddledRuntime).deleteGardenerCluster})

	target = meddlingSecret
	add("removes our labels from the Secret", meddlingHoldsBack, label(removed, ourLabels...))
	add("removes the Secret's annotations", meddlingSpoilsKubeconfig, m.swapSecret(func(secret, _ *corev1.Secret) { secret.Annotations = nil }))
	add("adds metadata of their own to the Secret", 0, m.addForeignMetadata(target))
	add("puts another cluster's kubeconfig into the Secret", meddlingSpoilsKubeconfig, m.swapSecret(func(secret, other *corev1.Secret) {
		secret.Data = other.Data
	}))
	add("puts another cluster's kubeconfig into the Secret, without annotations", meddlingSpoilsKubeconfig, m.swapSecret(func(secret, other *corev1.Secret) {
		secret.Data, secret.Annotations = other.Data, nil
	}))
	add("copies another cluster's Secret over the Secret", meddlingSpoilsKubeconfig, m.swapSecret(func(secret, other *corev1.Secret) {
		secret.Data, secret.Annotations, secret.Labels = other.Data, other.Annotations, other.Labels
	}))
	add("uses the Secret for something else", meddlingSpoilsKubeconfig|meddlingHoldsBack, (*meddledRuntime).takeOverSecret)

	target = meddlingCluster
	add("has the cluster refuse new bindings", meddlingHoldsBack, m.refuse([]string{"clusterrolebindings"}, admissionv1.Create))
	add("has the cluster refuse new and changed logins", meddlingHoldsBack, m.refuse([]string{"openidconnects"}, admissionv1.Create, admissionv1.Update))
	add("has the cluster refuse deletions", meddlingHoldsBack|meddlingRefusesDeletions,
		m.refuse([]string{"clusterrolebindings", "openidconnects"}, admissionv1.Delete))
	return kinds
}

// object returns a server, and an object that has only the name of the target there.
func (rt *meddledRuntime) object(target meddlingTarget) (client.Client, client.Object) {
	inKCP := metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: rt.Name}
	switch target {
	case meddlingShoot:
		return world.Garden, &gardener.Shoot{ObjectMeta: inGarden(rt.Name)}
	case meddlingGardenerCluster:
		return world.KCP, &kimv1.GardenerCluster{ObjectMeta: inKCP}
	case meddlingSecret:
		inKCP.Name = kimv1.KubeconfigSecret(rt.Name).Name
		return world.KCP, &corev1.Secret{ObjectMeta: inKCP}
	default:
		return world.KCP, &kimv1.Runtime{ObjectMeta: inKCP}
	}
}

func (rt *meddledRuntime) edit(target meddlingTarget, change func(client.Object)) {
	GinkgoHelper()
	server, object := rt.object(target)
	Expect(modify(server, object, func() { change(object) })).To(Succeed())
}

func (m *meddler) setLabels(target meddlingTarget, value string, keys ...string) meddlingCommit {
	return m.setEntries(target, client.Object.GetLabels, client.Object.SetLabels, value, keys)
}

func (m *meddler) setAnnotations(target meddlingTarget, value string, keys ...string) meddlingCommit {
	return m.setEntries(target, client.Object.GetAnnotations, client.Object.SetAnnotations, value, keys)
}

// setEntries removes the keys if the value is empty. Undoing it leaves what the manager has written since.
func (m *meddler) setEntries(target meddlingTarget, get func(client.Object) map[string]string, set func(client.Object, map[string]string), value string, keys []string) meddlingCommit {
	put := func(object client.Object, key, value string) {
		entries := map[string]string{}
		maps.Copy(entries, get(object))
		entries[key] = value
		if value == "" {
			delete(entries, key)
		}
		set(object, entries)
	}
	return func(rt *meddledRuntime) func() {
		var before map[string]string
		rt.edit(target, func(object client.Object) {
			before = maps.Clone(get(object))
			for _, key := range keys {
				put(object, key, value)
			}
		})
		return func() {
			rt.edit(target, func(object client.Object) {
				for _, key := range keys {
					if get(object)[key] == value {
						put(object, key, before[key])
					}
				}
			})
		}
	}
}
