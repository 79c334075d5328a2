package facts

import (
	"context"
	"errors"
	"net/http"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// A Viewer is a connection to KCP that lasts, for a Watcher.
type Viewer struct {
	client    client.WithWatch
	namespace string
	// own has the Viewer's credentials, and anonymous has none.
	own, anonymous *authorizationclient.AuthorizationV1Client
}

// ConnectViewer sends no request, so it succeeds while KCP is down.
func ConnectViewer(config *rest.Config, namespace string) (*Viewer, error) {
	config = rest.CopyConfig(config)
	// A client's own timeout would cut the watches off.
	config.Timeout, config.QPS, config.WarningHandler = 0, -1, rest.NoWarnings{}
	anonymous := rest.AnonymousClientConfig(config)
	anonymous.Timeout = pingEvery
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return kube.WithDeadline(next, kube.RequestTimeout) })

	scheme, own := runtime.NewScheme(), kimv1.GroupVersion
	if err := errors.Join(corev1.AddToScheme(scheme), kimv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	kinds := []schema.GroupVersionKind{own.WithKind("Runtime"), own.WithKind("RuntimeRollout"), own.WithKind("RolloutCalendar"), corev1.SchemeGroupVersion.WithKind("ConfigMap")}
	v := &Viewer{namespace: namespace}
	var errs [3]error
	v.client, errs[0] = client.NewWithWatch(config, client.Options{Scheme: scheme, Mapper: kube.StaticMapper(kinds, nil)})
	v.own, errs[1] = authorizationclient.NewForConfig(config)
	v.anonymous, errs[2] = authorizationclient.NewForConfig(anonymous)
	return v, errors.Join(errs[:]...)
}

// ping asks for the server's version. A refusal is an answer too: whether we may read the fleet is for the watches to say.
func (v *Viewer) ping(ctx context.Context) error {
	err := v.own.RESTClient().Get().AbsPath("/version").Do(ctx).Error()
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// MayListRuntimes asks KCP with a visitor's token in place of our own credentials, so it needs no right to review others' tokens.
// The error is Unauthorized if KCP does not accept the token.
func (v *Viewer) MayListRuntimes(ctx context.Context, token string) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: v.namespace, Verb: "list", Group: kimv1.GroupVersion.Group, Resource: "runtimes"},
	}}
	err := v.anonymous.RESTClient().Post().Resource("selfsubjectaccessreviews").SetHeader("Authorization", "Bearer "+token).Body(review).Do(ctx).Into(review)
	return err == nil && review.Status.Allowed, err
}
