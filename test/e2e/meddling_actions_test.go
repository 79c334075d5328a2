package e2e_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func (rt *meddledRuntime) removeFinalizer() func() {
	rt.edit(meddlingRuntime, func(object client.Object) { controllerutil.RemoveFinalizer(object, kimv1.Finalizer) })
	return func() {
		rt.edit(meddlingRuntime, func(object client.Object) { controllerutil.AddFinalizer(object, kimv1.Finalizer) })
	}
}

// replace has nothing to undo: the manager puts back what is its own.
func (rt *meddledRuntime) replace() func() {
	rt.edit(meddlingRuntime, func(object client.Object) {
		object.SetAnnotations(nil)
		object.SetFinalizers(nil)
	})
	return func() {
		Eventually(current(rt.Runtime), meddlingPatience).Should(HaveField("Finalizers", ContainElement(kimv1.Finalizer)))
	}
}

// addForeignMetadata adds a label, an annotation and a finalizer, which must all still be there when they are removed.
func (m *meddler) addForeignMetadata(target meddlingTarget) meddlingCommit {
	const key = "example.org/third-party"
	return func(rt *meddledRuntime) func() {
		rt.edit(target, func(object client.Object) {
			object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{key: "theirs"}))
			object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{key: "theirs"}))
			controllerutil.AddFinalizer(object, key)
		})
		return func() {
			rt.edit(target, func(object client.Object) {
				Expect(object.GetLabels()).To(HaveKeyWithValue(key, "theirs"))
				Expect(object.GetAnnotations()).To(HaveKeyWithValue(key, "theirs"))
				Expect(object.GetFinalizers()).To(ContainElement(key))
				delete(object.GetLabels(), key)
				delete(object.GetAnnotations(), key)
				controllerutil.RemoveFinalizer(object, key)
			})
		}
	}
}

// unmarkAndAdopt has nothing to undo: the manager marks the Shoot again.
func (m *meddler) unmarkAndAdopt(rt *meddledRuntime) func() {
	m.setAnnotations(meddlingShoot, "", kimv1.AnnotationShootRuntimeID)(rt)
	update(rt.Runtime, annotate(kimv1.AnnotationAdopt, "true"))
	return func() {}
}

// deleteAndRescue deletes a protected Runtime, removes an administrator's access while that is held, and has kimctl bring it back.
func (m *meddler) deleteAndRescue(rt *meddledRuntime) {
	if rt.deleted || len(rt.mistakes) > 0 {
		return
	}
	m.step("someone deletes "+rt.Name+", which is protected", func() {
		update(rt.Runtime, protection)
		Expect(world.KCP.Delete(ctx, rt.Runtime)).To(Succeed())
		m.changeAccess(rt)
		rt.held = true
	})
	m.step("an SRE rescues "+rt.Name, func() {
		dir := GinkgoT().TempDir()
		kimctl(0, "rescue", rt.Name, "--yes", "--wait=false", "--dir", dir)
		rt.Runtime, rt.held, m.rescues = current(rt.Runtime)(), false, m.rescues+1
		update(rt.Runtime, unannotate(kimv1.AnnotationProtection))
	})
	rt.takeBackup()
}

// deleteGardenerCluster has nothing to undo: the manager must make a new one, and keep the Secret meanwhile.
func (rt *meddledRuntime) deleteGardenerCluster() func() {
	server, object := rt.object(meddlingGardenerCluster)
	before := rt.secret().UID
	Expect(server.Delete(ctx, object)).To(Succeed())
	return func() {
		// A later mistake in the Secret may have had it replaced.
		if rt.mistakes[meddlingSecret] == nil {
			Expect(rt.secret().UID).To(Equal(before), "the Secret went with the GardenerCluster")
		}
	}
}

// duplicate starts from the backup, which has the right runtime ID even if the Runtime has been relabelled.
func (m *meddler) duplicate(withMetadata bool) meddlingCommit {
	return func(rt *meddledRuntime) func() {
		original := rt.backup.runtime.DeepCopy()
		second := &kimv1.Runtime{Spec: original.Spec, ObjectMeta: metav1.ObjectMeta{
			Namespace: original.Namespace, Name: fmt.Sprintf("copy-%d-of-%s", m.steps, rt.Name), Labels: original.Labels,
		}}
		if withMetadata {
			second.Annotations, second.Finalizers = original.Annotations, original.Finalizers
		}
		return m.createImpostor(second)
	}
}

// createImpostor gives the Runtime values that no other has, so that anything written for it shows.
func (m *meddler) createImpostor(rt *kimv1.Runtime) (remove func()) {
	m.impostors = append(m.impostors, create(rt, administrators(meddlingImpostor), logins(meddlingImpostor), maximum(meddlingImpostorsMaximum)))
	return func() {
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		m.impostors = slices.DeleteFunc(m.impostors, func(other *kimv1.Runtime) bool { return other == rt })
		m.deletedImpostors = append(m.deletedImpostors, rt)
	}
}

// nameForeignShoot creates and deletes a Runtime whose Shoot and Secret would be the foreign ones.
func (m *meddler) nameForeignShoot() {
	rt := sample("aws")
	rt.Labels[kimv1.LabelRuntimeID], rt.Spec.Shoot.Name = m.foreignShoot.Name, m.foreignShoot.Name
	var remove func()
	m.step("someone creates "+rt.Name+", which names the foreign Shoot", func() { remove = m.createImpostor(rt) })
	m.step("someone deletes "+rt.Name, remove)
}

// swapSecret changes a Secret with the help of another Runtime's.
func (m *meddler) swapSecret(change func(secret, other *corev1.Secret)) meddlingCommit {
	return func(rt *meddledRuntime) func() {
		others := slices.DeleteFunc(slices.Clone(m.fleet), func(other *meddledRuntime) bool { return other == rt })
		other := others[m.random.IntN(len(others))]
		By("  the other cluster is that of " + other.Name)
		rt.edit(meddlingSecret, func(object client.Object) { change(object.(*corev1.Secret), other.backup.secret.DeepCopy()) })
		return rt.putSecretBack
	}
}

func (rt *meddledRuntime) takeOverSecret() func() {
	var theirs client.Object
	rt.edit(meddlingSecret, func(object client.Object) {
		secret := object.(*corev1.Secret)
		secret.Labels, secret.Annotations, secret.Data = nil, nil, map[string][]byte{"config": []byte("the settings of another program")}
		theirs = secret
	})
	rt.foreign = append(rt.foreign, meddlingForeignObject{server: world.KCP, stored: theirs})
	return func() {
		rt.foreign = slices.DeleteFunc(rt.foreign, func(foreign meddlingForeignObject) bool { return foreign.stored == theirs })
		rt.putSecretBack()
	}
}

func (rt *meddledRuntime) putSecretBack() {
	server, object := rt.object(meddlingSecret)
	Eventually(func() error {
		secret, backup := object.DeepCopyObject().(*corev1.Secret), rt.backup.secret.DeepCopy()
		_, err := controllerutil.CreateOrUpdate(ctx, server, secret, func() error {
			secret.Labels, secret.Annotations, secret.Data = backup.Labels, backup.Annotations, backup.Data
			return nil
		})
		return err
	}).Should(Succeed())
}

// refuse installs an admission policy. An API server takes up to a second to apply one or to drop it, so
// both wait until a dry run of the first operation on the first resource shows the change.
func (m *meddler) refuse(resources []string, operations ...admissionv1.OperationType) meddlingCommit {
	const message = "the customer does not allow this"
	return func(rt *meddledRuntime) func() {
		inside, name := clusterOf(rt.Runtime), metav1.ObjectMeta{Name: "refusal"}
		policy := &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: name, Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{
				RuleWithOperations: admissionv1.RuleWithOperations{
					Operations: operations, Rule: admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: resources},
				},
			}}},
			Validations: []admissionv1.Validation{{Expression: "false", Message: message, Reason: new(metav1.StatusReasonForbidden)}},
		}}
		binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: name, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName: policy.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
		}}
		dryRun := func() error {
			switch {
			case operations[0] == admissionv1.Delete:
				return inside.Delete(ctx, bindingFor("admin-theirs", "", "", nil), client.DryRunAll)
			case resources[0] == "openidconnects":
				return inside.Create(ctx, meddlingCustomersLogin("dry-run", nil), client.DryRunAll)
			}
			return inside.Create(ctx, bindingFor("dry-run", "view", meddlingCustomer, nil), client.DryRunAll)
		}
		Expect(inside.Create(ctx, policy)).To(Succeed())
		Expect(inside.Create(ctx, binding)).To(Succeed())
		Eventually(dryRun).Should(MatchError(ContainSubstring(message)))
		return func() {
			Expect(inside.Delete(ctx, binding)).To(Succeed())
			Expect(inside.Delete(ctx, policy)).To(Succeed())
			Eventually(dryRun).Should(Succeed())
		}
	}
}
