package runtime

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// servedRequests is what the status is to echo.
func (p *pass) servedRequests() []kimv1.ServedRequest {
	var served []kimv1.ServedRequest
	for _, request := range kimv1.Requests {
		if token := p.Runtime.Token(request); token != "" && slices.Contains(p.fulfilled, request) {
			served = append(served, kimv1.ServedRequest{Annotation: request, Token: token})
		}
	}
	return kimv1.MergeServed(p.records.ServedRequests, served)
}

// tidyAnnotations runs after the status write, so whoever sees a request gone also sees what came of it.
func (p *pass) tidyAnnotations(ctx context.Context) error {
	rt := p.Runtime
	return client.IgnoreNotFound(kube.EditMeta(ctx, p.KCP.Client, rt, func() {
		for _, annotation := range p.fulfilled {
			if !slices.Contains(kimv1.Requests, annotation) || rt.Token(annotation) == "" {
				delete(rt.Annotations, annotation)
			}
		}
		if !rt.Requested(kimv1.AnnotationForce) {
			delete(rt.Annotations, kimv1.AnnotationForceConfiguration)
			delete(rt.Annotations, kimv1.AnnotationForceLimits)
		}
		// A note that stayed would be taken for that of the next exception, if somebody made that by hand.
		if !rt.Suspended() {
			delete(rt.Annotations, kimv1.AnnotationSuspensionNote)
		}
		if !rt.Protected() {
			delete(rt.Annotations, kimv1.AnnotationProtectionNote)
		}
		if request := rt.RequestNote().Annotation; !slices.Contains(kimv1.Requests, request) || !rt.Requested(request) {
			delete(rt.Annotations, kimv1.AnnotationRequestNote)
		}
		if rt.DeletionTimestamp != nil {
			return
		}
		// A confirmation that stayed on a living Runtime would let its deletion pass the brake months later.
		delete(rt.Annotations, kimv1.AnnotationConfirmDeletion)
		if p.Live == nil || p.outdated() != "" {
			return
		}
		if slices.Contains(p.fulfilled, kimv1.AnnotationRecreate) && !rt.Status.ProvisioningCompleted {
			delete(rt.Annotations, kimv1.AnnotationProvisioned)
		}
		delete(rt.Annotations, kimv1.AnnotationRescued)
		if rt.Status.ProvisioningCompleted {
			metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationProvisioned, "true")
		}
	}))
}

// closeRecreation takes the request as served once there is a Shoot, so that it cannot take effect by surprise later.
func closeRecreation(_ context.Context, p *pass) error {
	if p.Live != nil && p.Runtime.Requested(kimv1.AnnotationRecreate) {
		p.fulfilled = append(p.fulfilled, kimv1.AnnotationRecreate)
	}
	return nil
}
