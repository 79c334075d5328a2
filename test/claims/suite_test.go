// Package claims_test runs the binary, with only the rights in config/claims, on a real API server.
// The specs play Tekton and Hive, on their CRDs. They write plain JSON, so that a mistake in the controller's own types shows.
package claims_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/weeder/companion"
)

const (
	pools      = "cluster-pools"
	annotation = "provision.konflux.dev/cluster-claims"
	hiveAPI    = "hive.openshift.io/v1"
	tektonAPI  = "tekton.dev/v1"
	running    = `{"type":"Succeeded","status":"Unknown","reason":"Running"}`
	small      = "apiVersion: hive.openshift.io/v1\nkind: ClusterClaim\nspec:\n  clusterPoolName: small\n"
)

type (
	object = *unstructured.Unstructured
	fields = map[string]any
	keys   = map[string]string
)

var (
	ctx  = context.Background()
	host *companion.Host
)

func TestClaims(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Claims")
}

var _ = BeforeSuite(func() {
	host = companion.Install(GinkgoTB(), "claims", pools, "cluster-claims")
	installCRDs()
	createPool("small", nil)
	createPool("large", nil)
})

func installCRDs() {
	crds, err := landscape.ReadObjects(os.DirFS(filepath.Join(landscape.RepositoryBin(), "crds")),
		"pipelineruns.yaml", "*_clusterpools.yaml", "*_clusterclaims.yaml", "*_clusterdeployments.yaml")
	Expect(err).NotTo(HaveOccurred(), "'make companion-crds' fetches them")
	files := fstest.MapFS{}
	for _, crd := range crds {
		// Tekton's webhook does not run here. It converts to v1beta1, which nothing here asks for.
		unstructured.RemoveNestedField(crd.Object, "spec", "conversion")
		text, err := crd.MarshalJSON()
		Expect(err).NotTo(HaveOccurred())
		files[crd.GetName()] = &fstest.MapFile{Data: text}
	}
	Expect(host.ApplyFiles(ctx, files, "*")).To(Succeed())
}

func createPool(name string, claimLifetime fields) object {
	spec := fields{"baseDomain": "example.com", "imageSetRef": fields{"name": "release"}, "platform": fields{}, "size": 20}
	if claimLifetime != nil {
		spec["claimLifetime"] = claimLifetime
	}
	return create(hiveAPI, "ClusterPool", pools, name, fields{"spec": spec})
}

// Registered first, this runs last: when the spec's controller has ended.
var _ = BeforeEach(func() {
	DeferCleanup(func() {
		for _, o := range append(append(list(tektonAPI, "PipelineRun", ""), claims()...), records()...) {
			patch(o, `{"metadata":{"finalizers":null}}`)
			Expect(client.IgnoreNotFound(host.Delete(ctx, o))).To(Succeed())
		}
	})
})

func launch(args ...string) *companion.Program {
	return host.Launch(GinkgoTB(), "--metrics-bind-address", "--health-probe-bind-address", append([]string{"--pool-namespace", pools}, args...)...)
}

func start(args ...string) *companion.Program {
	return launch(args...).AwaitReady()
}

func create(apiVersion, kind, namespace, name string, content fields) object {
	o := &unstructured.Unstructured{Object: content}
	o.SetAPIVersion(apiVersion)
	o.SetKind(kind)
	o.SetNamespace(namespace)
	o.SetName(name)
	Expect(host.Create(ctx, o, client.FieldValidation("Strict"))).To(Succeed())
	return o
}

func list(apiVersion, kind, namespace string) (objects []object) {
	all := &unstructured.UnstructuredList{Object: fields{"apiVersion": apiVersion, "kind": kind + "List"}}
	Expect(host.List(ctx, all, client.InNamespace(namespace))).To(Succeed())
	for i := range all.Items {
		objects = append(objects, &all.Items[i])
	}
	return objects
}

func merge(format string, args ...any) client.Patch {
	return client.RawPatch("application/merge-patch+json", fmt.Appendf(nil, format, args...))
}

func patch(o object, format string, args ...any) {
	GinkgoHelper()
	Expect(host.Patch(ctx, o, merge(format, args...), client.FieldValidation("Strict"))).To(Succeed())
}

// setConditions replaces the whole list, which is how Tekton can drop ours.
func setConditions(o object, format string, args ...any) {
	GinkgoHelper()
	Expect(host.Status().Patch(ctx, o, merge(`{"status":{"conditions":[`+format+`]}}`, args...))).To(Succeed())
}

func claims() []object  { return list(hiveAPI, "ClusterClaim", pools) }
func records() []object { return list("v1", "ConfigMap", pools) }

func awaitClaims(n int) []object {
	GinkgoHelper()
	Eventually(claims).Should(HaveLen(n))
	return claims()
}

// assign gives a claim a cluster since some time, and returns the ClusterDeployment.
func assign(claim object, since time.Time, awake string) object {
	namespace := host.NewNamespace(ctx)
	create("v1", "Secret", namespace, "admin", fields{"stringData": keys{"kubeconfig": "kubeconfig of " + claim.GetName(), "raw-kubeconfig": "not for tenants"}})
	cluster := create(hiveAPI, "ClusterDeployment", namespace, namespace, fields{"spec": fields{
		"clusterPoolRef":  fields{"namespace": pools, "poolName": claim.Object["spec"].(fields)["clusterPoolName"], "claimName": claim.GetName()},
		"clusterMetadata": fields{"adminKubeconfigSecretRef": fields{"name": "admin"}, "clusterID": "id", "infraID": "id"},
		"baseDomain":      "example.com", "clusterName": namespace, "platform": fields{},
	}})
	patch(claim, `{"spec":{"namespace":%q}}`, namespace)
	setRunning(claim, since, awake)
	return cluster
}

func setRunning(claim object, since time.Time, awake string) {
	setConditions(claim, `{"type":"Pending","status":"False","lastTransitionTime":%q},{"type":"ClusterRunning","status":%q}`, since.UTC().Format(time.RFC3339), awake)
}

func fulfil(claim object) object { return assign(claim, time.Now(), "True") }

// A tenant is a namespace with pipelines.
type tenant string

func newTenant() tenant { return tenant(host.NewNamespace(ctx)) }

// run makes a run and its ConfigMap, which has the same name.
func (t tenant) run(name string, claims keys) object {
	create("v1", "ConfigMap", string(t), name, fields{"data": claims})
	return t.runOf(name, name, fields{})
}

// runOf makes a run that Tekton has accepted.
func (t tenant) runOf(name, configMap string, spec fields) object {
	run := t.unseenRunOf(name, configMap, spec)
	setConditions(run, running)
	return run
}

func (t tenant) unseenRunOf(name, configMap string, spec fields) object {
	return create(tektonAPI, "PipelineRun", string(t), name, fields{"metadata": fields{"annotations": fields{annotation: configMap}}, "spec": spec})
}

// served makes a run "run" with the key "a", and returns when it has its Secret.
func (t tenant) served() (run, claim object) {
	GinkgoHelper()
	run = t.run("run", keys{"a": small})
	claim = awaitClaims(1)[0]
	fulfil(claim)
	Eventually(conditionOf(run)).Should(say("True", "Ready", "Secret run-a"))
	return run, claim
}

func (t tenant) setClaims(configMap string, claims keys) {
	Expect(host.Update(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: string(t), Name: configMap}, Data: claims})).To(Succeed())
}

// secrets returns the kubeconfig in each Secret.
func (t tenant) secrets() keys {
	var secrets corev1.SecretList
	Expect(host.List(ctx, &secrets, client.InNamespace(string(t)))).To(Succeed())
	found := keys{}
	for _, secret := range secrets.Items {
		found[secret.Name] = string(secret.Data["kubeconfig"])
	}
	return found
}

func (t tenant) events() (lines []string) {
	for _, event := range list("v1", "Event", string(t)) {
		lines = append(lines, fmt.Sprint(event.Object["type"], " ", event.Object["reason"], ": ", event.Object["message"]))
	}
	return lines
}

func conditions(run object) []any {
	Expect(host.Get(ctx, client.ObjectKeyFromObject(run), run)).To(Succeed())
	found, _, err := unstructured.NestedSlice(run.Object, "status", "conditions")
	Expect(err).NotTo(HaveOccurred())
	return found
}

// conditionOf finds our condition as kubectl wait does, in any letter case.
func conditionOf(run object) func() fields {
	return func() fields {
		for _, condition := range conditions(run) {
			if strings.EqualFold(condition.(fields)["type"].(string), "ClustersReady") {
				return condition.(fields)
			}
		}
		return nil
	}
}

func say(status, reason, message string) types.GomegaMatcher {
	return And(HaveKeyWithValue("status", status), HaveKeyWithValue("reason", reason), HaveKeyWithValue("message", ContainSubstring(message)))
}

// expectProblem waits for both the condition and the Event.
func expectProblem(run object, reason, message string) {
	GinkgoHelper()
	Eventually(conditionOf(run)).Should(say("False", reason, message))
	Eventually(tenant(run.GetNamespace()).events).Should(ContainElement(And(HavePrefix("Warning "+reason), ContainSubstring(message))))
}
