package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// The recording shows what a release has left in production, so a later manager must never replace it.
// To record it again, check out the release 2e83dc0, add the files of test/e2e that it lacks from the
// commit that added testdata/format1, and run:
//
//	make landscape
//	KIM_RECORD=format1 go test ./test/e2e -ginkgo.focus 'records a fleet'
var _ = Describe("Format 1", func() {
	if os.Getenv("KIM_RECORD") != "format1" {
		return
	}

	It("records a fleet", func() {
		flags, listener := prepareAllFeatures()
		offerAuditLog("dedicated")
		operator, fleet := startOperator(flags...), newFormat1Fleet()

		batch := pool("batch", "eu-central-1a")
		batch.Labels, batch.Annotations = map[string]string{"team": "data"}, map[string]string{"example.org/owner": "data"}
		create(fleet.withFeatures, ownAuditLog, allowOnly("198.51.100.0/24"), pools(batch), version("1.34.3"),
			administrators("first@example.org", "second@example.org"), logins("portal", "pipeline"), requireClaims(map[string]string{"team": "ops"}))
		create(fleet.suspended, allowOnly("203.0.113.0/24"))
		for _, rt := range []*kimv1.Runtime{fleet.updating, fleet.takenOver, fleet.plain, fleet.hibernated} {
			create(rt)
		}
		for _, rt := range fleet.all() {
			Eventually(bootstrapperOf, "2m").WithArguments(rt).Should(runImage("1.0.0"))
			reportRollout(rt, true)
		}
		for _, rt := range fleet.all() {
			Eventually(current(rt)).Should(And(beReady(), HaveField("Annotations", HaveKey(kimv1.AnnotationProvisioned))))
		}

		module := addCacheModule(fleet.withFeatures)
		notify(listener, fleet.withFeatures)
		Eventually(module.statusOf).WithArguments("private").Should(HavePrefix("Ready"))
		update(fleet.withFeatures, mainLogin(oidc("customer")))
		Eventually(current(fleet.withFeatures)).Should(beReady())

		update(fleet.suspended, annotate(kimv1.AnnotationSuspend, "true"), maximum(20))
		Eventually(current(fleet.suspended)).Should(be(kimv1.StatePending, kimv1.ReasonSuspended))
		play(fleet.updating, landscape.Script{Hold: true})
		update(fleet.updating, maximum(20))
		Eventually(current(fleet.updating)).Should(be(kimv1.StatePending, kimv1.ReasonShootUpdating))
		editShoot(fleet.hibernated, func(live *gardener.Shoot) { live.Spec.Hibernation = &gardener.Hibernation{Enabled: new(true)} })
		Eventually(current(fleet.hibernated)).Should(And(beReady(), haveCondition(kimv1.ConditionConfigured, false, kimv1.ReasonHibernated)))
		awaitQuiet()
		operator.Kill()

		inherit(fleet.takenOver, kimv1.StateReady)
		operator = startOperator(flags...)
		awaitTakeover(fleet.takenOver)
		operator.Kill()
		Expect(fieldOf(world.KCP, untypedRuntime(fleet.takenOver), "status", "checkpoint", "baseline")).NotTo(BeEmpty())
		fleet.record()
	})
})

func (f format1Fleet) record() {
	GinkgoHelper()
	Expect(os.MkdirAll(format1Dir, 0o755)).To(Succeed())
	inKCP, inProject, inKymaSystem := client.InNamespace(kimv1.Namespace), client.InNamespace(landscape.ProjectNamespace), client.InNamespace("kyma-system")
	named := func(name string) client.ListOption { return client.MatchingFields{"metadata.name": name} }

	secrets := listToRecord(world.KCP, "v1", "Secret", inKCP)
	for _, secret := range secrets {
		if strings.HasPrefix(secret.GetName(), "kubeconfig-") {
			delete(secret.Object, "data")
		}
	}
	writeRecording(format1Dir, "kcp.yaml", secrets, listToRecord(world.KCP, "v1", "ConfigMap", inKCP),
		listToRecord(world.KCP, "auditlogmanager.kyma-project.io/v1beta1", "AuditLog", inKCP),
		listToRecord(world.KCP, kimv1.GroupVersion.String(), "GardenerCluster", inKCP), listToRecord(world.KCP, kimv1.GroupVersion.String(), "Runtime", inKCP))

	logins := slices.DeleteFunc(listToRecord(world.Garden, "v1", "ConfigMap", inProject), func(configMap unstructured.Unstructured) bool {
		return !strings.HasPrefix(configMap.GetName(), "structured-auth-config-")
	})
	writeRecording(format1Dir, "garden.yaml", logins, listToRecord(world.Garden, "v1", "Secret", inProject, client.HasLabels{kimv1.LabelRuntimeID}),
		listToRecord(world.Garden, gardener.SchemeGroupVersion.String(), "Shoot", inProject))

	for _, rt := range f.awake() {
		inside := clusterOf(rt)
		writeRecording(format1Dir, "cluster-"+rt.Name+".yaml", listToRecord(inside, "v1", "Namespace", named("kyma-system")),
			listToRecord(inside, "v1", "ConfigMap", inKymaSystem), listToRecord(inside, "v1", "Secret", inKymaSystem),
			listToRecord(inside, "apps/v1", "Deployment", inKymaSystem), listToRecord(inside, "authentication.gardener.cloud/v1alpha1", "OpenIDConnect"),
			listToRecord(inside, "rbac.authorization.k8s.io/v1", "ClusterRoleBinding", client.MatchingLabels(managedBinding)))
	}
	inside := clusterOf(f.withFeatures)
	writeRecording(format1Dir, "registry-cache.yaml", listToRecord(inside, "v1", "Secret", named("registry-login")), listToRecord(inside, "core.kyma-project.io/v1beta1", "RegistryCacheConfig"))
}

func listToRecord(server client.Reader, apiVersion, kind string, options ...client.ListOption) []unstructured.Unstructured {
	GinkgoHelper()
	var list unstructured.UnstructuredList
	list.SetAPIVersion(apiVersion)
	list.SetKind(kind + "List")
	Expect(server.List(ctx, &list, options...)).To(Succeed())
	Expect(list.Items).NotTo(BeEmpty(), kind)
	return list.Items
}

func writeRecording(dir, file string, lists ...[]unstructured.Unstructured) {
	GinkgoHelper()
	var documents []string
	for _, object := range slices.Concat(lists...) {
		object.SetResourceVersion("")
		// Only the fields that the operator owns by server-side apply bear on what it does next.
		owners := slices.DeleteFunc(object.GetManagedFields(), func(owner metav1.ManagedFieldsEntry) bool {
			return owner.Operation != metav1.ManagedFieldsOperationApply || owner.Manager == "landscape"
		})
		object.SetManagedFields(nil)
		if len(owners) > 0 {
			object.SetManagedFields(owners)
		}
		text, err := yaml.Marshal(object.Object)
		Expect(err).NotTo(HaveOccurred())
		documents = append(documents, string(text))
	}
	text := "# Recorded by " + filepath.Base(dir) + "_record_test.go. Do not edit.\n" + strings.Join(documents, "---\n")
	Expect(os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644)).To(Succeed())
}
