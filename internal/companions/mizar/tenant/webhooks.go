package tenant

import (
	"context"
	"errors"
	"net/http"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/kyma-project/kim/internal/companions/mizar/workload"
)

// addWebhooks takes the manager of the tenant partition, and the cache of the Mizar partition.
func (o Operator) addWebhooks(mgr manager.Manager, objects client.Reader) {
	mgr.GetWebhookServer().Register("/pods", &admission.Webhook{Handler: podAdmission{o.VPC, objects}})
}

// AddValidation serves the validating webhooks, which see an object after all mutating webhooks have changed it.
func (o Operator) AddValidation(mgr manager.Manager, objects client.Reader, privilegedNamespaces []string) error {
	rules, err := workload.NewRules(privilegedNamespaces)
	if err != nil {
		return err
	}
	v := validation{podAdmission{o.VPC, objects}, rules, mgr.GetAPIReader()}
	server := mgr.GetWebhookServer()
	server.Register("/validate/pods", validating(v.pod))
	server.Register("/validate/templates", validating(v.template))
	server.Register("/validate/volumes", validating(v.volume))
	server.Register("/validate/services", validating(v.service))
	server.Register("/validate/servicecidrs", validating(v.serviceCIDR))
	server.Register("/validate/networkpolicies", validating(v.networkPolicy))
	server.Register("/validate/ingresses", validating(v.ingress))
	return nil
}

// validating makes a webhook of a function, which gets nil as the old version of a new object.
func validating[T any](judge func(ctx context.Context, old, object *T) (workload.Findings, error)) *admission.Webhook {
	return &admission.Webhook{Handler: admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
		old, object, err := decode[T](request)
		if err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		findings, err := judge(ctx, old, object)
		switch {
		case err != nil:
			return respondTo(err)
		case len(findings.Refusals) > 0:
			return admission.Denied(strings.Join(findings.Refusals, ". Also, ")).WithWarnings(findings.Warnings...)
		default:
			return admission.Allowed("").WithWarnings(findings.Warnings...)
		}
	})}
}

func decode[T any](request admission.Request) (old, object *T, err error) {
	object = new(T)
	if request.Operation == admissionv1.Update {
		old = new(T)
		err = json.Unmarshal(request.OldObject.Raw, old)
	}
	return old, object, errors.Join(err, json.Unmarshal(request.Object.Raw, object))
}
