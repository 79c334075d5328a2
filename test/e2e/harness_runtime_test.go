package e2e_test

import (
	"fmt"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gcustom"
	gomegatypes "github.com/onsi/gomega/types"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/test/landscape"
)

var serial int

// sample returns config/samples/runtime-<name>.yaml under a name, an ID and a Shoot name that are new and all the same.
func sample(name string) *kimv1.Runtime {
	GinkgoHelper()
	serial++
	rt, err := landscape.Sample(name, fmt.Sprintf("rt%04d", serial))
	Expect(err).NotTo(HaveOccurred())
	return rt
}

// An edit changes a Runtime.
type edit = func(*kimv1.Runtime)

// create stores a Runtime after the edits.
func create(rt *kimv1.Runtime, edits ...edit) *kimv1.Runtime {
	GinkgoHelper()
	for _, change := range edits {
		change(rt)
	}
	Expect(world.KCP.Create(ctx, rt)).To(Succeed())
	return rt
}

// provision creates a Runtime and waits until it is Ready and the operator is done with it.
func provision(rt *kimv1.Runtime, edits ...edit) *kimv1.Runtime {
	GinkgoHelper()
	create(rt, edits...)
	Eventually(current(rt)).Should(And(beReady(), HaveField("Annotations", HaveKey(kimv1.AnnotationProvisioned))))
	return rt
}

// update replaces the whole Runtime, as KEB does.
func update(rt *kimv1.Runtime, edits ...edit) {
	GinkgoHelper()
	Expect(tryUpdate(rt, edits...)).To(Succeed())
}

func tryUpdate(rt *kimv1.Runtime, edits ...edit) error {
	return modify(world.KCP, rt, func() {
		for _, change := range edits {
			change(rt)
		}
	})
}

// modify reads an object, changes it and updates it, again if someone else was faster.
func modify(server client.Client, object client.Object, change func()) error {
	backoff := retry.DefaultRetry
	backoff.Steps = 50
	return retry.RetryOnConflict(backoff, func() error {
		if err := server.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		change()
		return server.Update(ctx, object)
	})
}

// deprovision deletes a Runtime, and expects nothing of it to be left.
func deprovision(rt *kimv1.Runtime) {
	GinkgoHelper()
	Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
	expectGone(rt)
}

func expectGone(rt *kimv1.Runtime) {
	GinkgoHelper()
	Eventually(current(rt)).Should(BeNil())
	Expect(shootOf(rt)).To(BeNil())
	Expect(loginConfigMaps()).NotTo(ContainElement(rt.Spec.Shoot.Name))
	Expect(gardenerClusterOf(rt)).To(BeNil())
	Expect(secretOf(rt)).To(BeNil())
}

// current polls a Runtime; it gives nil when that is gone.
func current(rt *kimv1.Runtime) func() *kimv1.Runtime {
	name := rt.Name
	return func() *kimv1.Runtime { return find[kimv1.Runtime](world.KCP, kimv1.Namespace, name) }
}

func find[T any, P interface {
	*T
	client.Object
}](server client.Reader, namespace, name string) P {
	GinkgoHelper()
	object, err := kube.Find[T, P](ctx, server, namespace, name)
	Expect(err).NotTo(HaveOccurred())
	return object
}

// Edits.

func annotate(key, value string) edit {
	return func(rt *kimv1.Runtime) { metav1.SetMetaDataAnnotation(&rt.ObjectMeta, key, value) }
}

func unannotate(key string) edit {
	return func(rt *kimv1.Runtime) { delete(rt.Annotations, key) }
}

func administrators(names ...string) edit {
	return func(rt *kimv1.Runtime) { rt.Spec.Security.Administrators = append([]string{}, names...) }
}

func maximum(nodes int32) edit {
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Workers[0].Maximum = nodes }
}

func machine(machineType string) edit {
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Workers[0].Machine.Type = machineType }
}

func version(kubernetes string) edit {
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Kubernetes.Version = &kubernetes }
}

func pool(name string, zones ...string) kimv1.Worker {
	return kimv1.Worker{Name: name, Machine: gardener.Machine{Type: "m6i.large"}, Zones: zones, Minimum: 0, Maximum: 3}
}

func pools(additional ...kimv1.Worker) edit {
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.AdditionalWorkers = additional }
}

func oidc(client string) kimv1.OIDCConfig {
	return kimv1.OIDCConfig{ClientID: client, IssuerURL: "https://" + client + ".example.org", UsernameClaim: "sub"}
}

func mainLogin(login kimv1.OIDCConfig) edit {
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Kubernetes.KubeAPIServer.OidcConfig = login }
}

func logins(clients ...string) edit {
	entries := []kimv1.AdditionalOIDCConfig{}
	for _, name := range clients {
		entries = append(entries, kimv1.AdditionalOIDCConfig{OIDCConfig: oidc(name)})
	}
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig = &entries }
}

// Matchers of a Runtime. They hold only for a status that is about the current generation.

func beReady() gomegatypes.GomegaMatcher {
	return be(kimv1.StateReady, kimv1.ReasonReady)
}

// be matches the state, the reason, and parts of the message.
func be(state kimv1.State, reason string, words ...string) gomegatypes.GomegaMatcher {
	return statusMatcher(fmt.Sprint("be ", state, " with ", reason, words), func(rt *kimv1.Runtime) bool {
		return rt.Status.State == state && says(rt, kimv1.ConditionReady, state == kimv1.StateReady, reason, words)
	})
}

// haveCondition matches a condition, its reason unless that is empty, and parts of its message.
func haveCondition(condition string, holds bool, reason string, words ...string) gomegatypes.GomegaMatcher {
	return statusMatcher(fmt.Sprintf("have %s=%t %s %q", condition, holds, reason, words), func(rt *kimv1.Runtime) bool {
		return says(rt, condition, holds, reason, words)
	})
}

func says(rt *kimv1.Runtime, condition string, holds bool, reason string, words []string) bool {
	c := meta.FindStatusCondition(rt.Status.Conditions, condition)
	return c != nil && (c.Status == metav1.ConditionTrue) == holds && (reason == "" || c.Reason == reason) &&
		!slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(c.Message, word) })
}

func statusMatcher(wanted string, matches func(*kimv1.Runtime) bool) gomegatypes.GomegaMatcher {
	show := func(rt *kimv1.Runtime) string {
		if rt == nil {
			return "a Runtime that is gone"
		}
		text, _ := yaml.Marshal(rt.Status)
		return fmt.Sprintf("generation %d of %s:\n%s", rt.Generation, rt.Name, text)
	}
	return gcustom.MakeMatcher(func(rt *kimv1.Runtime) (bool, error) {
		return rt != nil && rt.Status.ObservedGeneration == rt.Generation && matches(rt), nil
	}).WithTemplate("Expected {{call .Data.Show .Actual}}\n{{.To}} {{.Data.Wanted}}", struct {
		Show   func(*kimv1.Runtime) string
		Wanted string
	}{show, wanted})
}
