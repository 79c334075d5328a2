package garden

import (
	"context"
	"errors"

	"github.com/gardener/gardener/pkg/admissioncontroller/webhook/admission/auditpolicy"
	"github.com/gardener/gardener/pkg/admissioncontroller/webhook/admission/authenticationconfig"
	"github.com/gardener/gardener/pkg/api/indexer"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// addWebhooks serves the admission controller's validation of the ConfigMaps that a Shoot names.
func addWebhooks(ctx context.Context, mgr manager.Manager) error {
	return errors.Join(
		indexer.AddShootAuditPolicyConfigMapName(ctx, mgr.GetFieldIndexer()), auditpolicy.AddToManager(mgr),
		indexer.AddShootAuthenticationConfigMapName(ctx, mgr.GetFieldIndexer()), authenticationconfig.AddToManager(mgr),
	)
}

// webhookRegistration has the names and rules of a real garden. The names appear in each refusal.
func webhookRegistration() envtest.WebhookInstallOptions {
	return envtest.WebhookInstallOptions{
		LocalServingHost: "127.0.0.1",
		ValidatingWebhooks: []*admissionv1.ValidatingWebhookConfiguration{{
			ObjectMeta: metav1.ObjectMeta{Name: "gardener-admission-controller"},
			Webhooks: []admissionv1.ValidatingWebhook{
				configMapWebhook("audit-policies.gardener.cloud", auditpolicy.WebhookPath),
				configMapWebhook("authentication-configuration.gardener.cloud", authenticationconfig.WebhookPath),
			},
		}},
	}
}

func configMapWebhook(name, path string) admissionv1.ValidatingWebhook {
	return admissionv1.ValidatingWebhook{
		Name: name,
		// envtest turns the Service into an address on loopback, and puts a slash before the path.
		ClientConfig: admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Path: new(path[1:])}},
		Rules: []admissionv1.RuleWithOperations{{
			Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
			Rule:       admissionv1.Rule{APIGroups: []string{gardener.GroupName}, APIVersions: []string{"v1beta1"}, Resources: []string{"shoots"}},
		}, {
			Operations: []admissionv1.OperationType{admissionv1.Update},
			Rule:       admissionv1.Rule{APIGroups: []string{corev1.GroupName}, APIVersions: []string{"v1"}, Resources: []string{"configmaps"}},
		}},
		NamespaceSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{constants.GardenRole: constants.GardenRoleProject}},
		AdmissionReviewVersions: []string{"v1"},
		FailurePolicy:           new(admissionv1.Fail),
		SideEffects:             new(admissionv1.SideEffectClassNone),
		TimeoutSeconds:          new(int32(10)),
	}
}
