package e2e_test

import (
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	admission "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// What a customer may put in the operator's way inside a cluster.

func openIDConnect(name string) *unstructured.Unstructured {
	return foreignObject("authentication.gardener.cloud/v1alpha1", "OpenIDConnect", "", name)
}

// customersLogin describes an OpenIDConnect whose client ID is its name.
func customersLogin(name string, labels map[string]string) *unstructured.Unstructured {
	login := openIDConnect(name)
	login.SetLabels(labels)
	login.Object["spec"] = map[string]any{"clientID": name, "issuerURL": "https://customer.example.org"}
	return login
}

func writesTo(resource string, operations ...admission.OperationType) admission.RuleWithOperations {
	return admission.RuleWithOperations{Operations: operations, Rule: admission.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{resource}}}
}

// denyInCluster makes a cluster deny the writes for which a CEL expression holds, until lift is called or the spec ends.
func denyInCluster(rt *kimv1.Runtime, writes admission.RuleWithOperations, expression string) (lift func()) {
	GinkgoHelper()
	name := metav1.ObjectMeta{Name: "deny-" + strings.ToLower(rand.Text())}
	policy := &admission.ValidatingAdmissionPolicy{ObjectMeta: name, Spec: admission.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admission.MatchResources{ResourceRules: []admission.NamedRuleWithOperations{
			{RuleWithOperations: writes}, {RuleWithOperations: writesTo("serviceaccounts", admission.Create), ResourceNames: []string{name.Name}},
		}},
		Validations: []admission.Validation{{
			Expression: "request.resource.resource != 'serviceaccounts' && !(" + expression + ")",
			Message:    "the customer's policy forbids this", Reason: new(metav1.StatusReasonForbidden),
		}},
	}}
	binding := &admission.ValidatingAdmissionPolicyBinding{ObjectMeta: name, Spec: admission.ValidatingAdmissionPolicyBindingSpec{
		PolicyName: name.Name, ValidationActions: []admission.ValidationAction{admission.Deny},
	}}
	return enforce(clusterOf(rt), foreignObject("v1", "ServiceAccount", "default", name.Name), policy, binding)
}

// denyBindingsByWebhook has a webhook on loopback deny each new ClusterRoleBinding with this message.
func denyBindingsByWebhook(rt *kimv1.Runtime, message string) (lift func()) {
	GinkgoHelper()
	webhook := denyingWebhook(metav1.Status{Message: message}, writesTo("clusterrolebindings", admission.Create))
	return enforce(clusterOf(rt), bindingFor("probe", "view", "probe", nil), webhook)
}

// denyingWebhook serves a webhook on loopback that always gives this answer, and returns its configuration.
func denyingWebhook(answer metav1.Status, rules ...admission.RuleWithOperations) *admission.ValidatingWebhookConfiguration {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		err := json.NewDecoder(r.Body).Decode(&review)
		if err == nil {
			review.Request, review.Response = nil, &admissionv1.AdmissionResponse{UID: review.Request.UID, Result: &answer}
			err = json.NewEncoder(w).Encode(review)
		}
		if err != nil {
			GinkgoWriter.Println("The webhook could not answer:", err)
		}
	}))
	DeferCleanup(server.Close)
	return &admission.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "denying"}, Webhooks: []admission.ValidatingWebhook{{
		Name: "denying.example.org", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admission.SideEffectClassNone), Rules: rules,
		ClientConfig: admission.WebhookClientConfig{
			URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
		},
	}}}
}

// enforce creates admission objects. An API server takes a moment to load and to drop them, which the probe shows.
func enforce(inside client.Client, probe client.Object, objects ...client.Object) (lift func()) {
	GinkgoHelper()
	admitted := func() error { return inside.Create(ctx, probe.DeepCopyObject().(client.Object), client.DryRunAll) }
	lift = func() {
		GinkgoHelper()
		for _, object := range objects {
			Expect(client.IgnoreNotFound(inside.Delete(ctx, object))).To(Succeed())
		}
		Eventually(admitted).Should(Succeed())
	}
	DeferCleanup(lift)
	for _, object := range objects {
		Expect(inside.Create(ctx, object)).To(Succeed())
	}
	Eventually(admitted).Should(MatchError(ContainSubstring("denied")))
	return lift
}
