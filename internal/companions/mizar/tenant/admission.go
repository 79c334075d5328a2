package tenant

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

// podAdmission puts each new pod in the tenant's VPC, and keeps it there.
type podAdmission struct {
	vpc     client.ObjectKey
	objects client.Reader
	decoder admission.Decoder
}

func (a podAdmission) Handle(ctx context.Context, request admission.Request) admission.Response {
	var pod, old corev1.Pod
	err := a.decoder.Decode(request, &pod)
	if err == nil && request.Operation == admissionv1.Update {
		err = a.decoder.DecodeRaw(request.OldObject, &old)
	}
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if request.Operation == admissionv1.Update {
		err = a.judgeUpdate(&old, &pod)
	} else {
		err = a.judgeNew(ctx, &pod)
	}
	if _, refused := errors.AsType[*refusal](err); refused {
		return admission.Denied(err.Error())
	} else if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return a.annotate(request.Object.Raw)
}

func (a podAdmission) judgeNew(ctx context.Context, pod *corev1.Pod) error {
	if pod.Spec.HostNetwork {
		return refuse("HostNetwork", "spec.hostNetwork is not allowed: the node's network carries the packets of all tenants")
	}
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

// annotate works on the request's own text, so that the patch keeps the fields that our version of the API lacks.
func (a podAdmission) annotate(original []byte) admission.Response {
	var pod unstructured.Unstructured
	if err := pod.UnmarshalJSON(original); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if pod.GetAnnotations()[api.AnnotationVPC] != "" {
		return admission.Allowed("")
	}
	err := unstructured.SetNestedField(pod.Object, a.vpc.Name, "metadata", "annotations", api.AnnotationVPC)
	annotated, marshalErr := json.Marshal(pod.Object)
	if err := errors.Join(err, marshalErr); err != nil {
		return admission.Errored(http.StatusInternalServerError, fmt.Errorf("annotating the pod: %w", err))
	}
	return admission.PatchResponseFromRaw(original, annotated)
}
