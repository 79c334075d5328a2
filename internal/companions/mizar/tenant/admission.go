package tenant

import (
	"context"
	"errors"
	"net/http"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/workload"
)

// podAdmission puts each new pod in the tenant's VPC, keeps it there, and gives its probes their address.
type podAdmission struct {
	vpc     client.ObjectKey
	objects client.Reader
}

func (a podAdmission) Handle(ctx context.Context, request admission.Request) admission.Response {
	old, pod, err := decode[corev1.Pod](request)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	// Validation judges this again. A partition whose manifest is not upgraded yet calls only this webhook.
	if err := a.judgeNetwork(ctx, old, pod); err != nil {
		return respondTo(err)
	}
	// A patch of single fields keeps those that our version of the API lacks.
	patches := a.annotate(pod)
	address := workload.NewProbeAddress()
	if request.Operation == admissionv1.Update {
		// A pod's probes cannot change, so its original manifest must get the same address again.
		address = api.ProbeAddressOf(old)
	}
	if address.IsValid() {
		for _, pointer := range workload.SetProbeAddress(pod, address) {
			patches = append(patches, webhook.JSONPatchOp{Operation: "add", Path: pointer, Value: address.String()})
		}
	}
	return admission.Patched("", patches...)
}

// judgeNetwork takes nil as the old version of a new pod.
func (a podAdmission) judgeNetwork(ctx context.Context, old, pod *corev1.Pod) error {
	if old != nil {
		return a.judgeUpdate(old, pod)
	}
	if pod.Spec.HostNetwork {
		return refuse("HostNetwork", "%s", workload.HostNetworkRefusal)
	}
	return a.judgeSubnet(ctx, pod)
}

// judgeSubnet refuses a new pod that cannot join the VPC and the subnet that it asks for.
func (a podAdmission) judgeSubnet(ctx context.Context, pod *corev1.Pod) error {
	vpc, subnet, err := subnetFor(ctx, a.objects, a.vpc, pod)
	if err != nil {
		return err
	}
	return refuseIfDeleted(vpc, subnet)
}

// judgeUpdate lets a manifest without the VPC replace a pod, and a pod in a foreign VPC be corrected.
func (a podAdmission) judgeUpdate(old, pod *corev1.Pod) error {
	if vpc := pod.Annotations[api.AnnotationVPC]; vpc != "" && vpc != a.vpc.Name && vpc != old.Annotations[api.AnnotationVPC] {
		return refuse("ForeignVPC", "the annotation %s must stay %s", api.AnnotationVPC, a.vpc.Name)
	}
	if pod.Annotations[api.AnnotationSubnet] != old.Annotations[api.AnnotationSubnet] {
		return refuse("SubnetChanged", "the annotation %s cannot be changed; create a new pod", api.AnnotationSubnet)
	}
	return nil
}

func (a podAdmission) annotate(pod *corev1.Pod) []webhook.JSONPatchOp {
	switch {
	case pod.Annotations[api.AnnotationVPC] != "":
		return nil
	case len(pod.Annotations) == 0:
		return []webhook.JSONPatchOp{{Operation: "add", Path: "/metadata/annotations", Value: map[string]string{api.AnnotationVPC: a.vpc.Name}}}
	default:
		return []webhook.JSONPatchOp{{Operation: "add", Path: "/metadata/annotations/" + strings.ReplaceAll(api.AnnotationVPC, "/", "~1"), Value: a.vpc.Name}}
	}
}

func respondTo(err error) admission.Response {
	if _, refused := errors.AsType[*refusal](err); refused {
		return admission.Denied(err.Error())
	}
	return admission.Errored(http.StatusInternalServerError, err)
}
