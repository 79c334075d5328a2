package tenant

import (
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// addWebhooks takes the manager of the tenant partition, and the cache of the Mizar partition.
func (o Operator) addWebhooks(mgr manager.Manager, objects client.Reader) {
	mgr.GetWebhookServer().Register("/pods", &admission.Webhook{Handler: podAdmission{o.VPC, objects, admission.NewDecoder(mgr.GetScheme())}})
}
