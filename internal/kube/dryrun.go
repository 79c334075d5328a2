package kube

import (
	"context"
	"errors"
	"path"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// ErrDryRun is the answer to a write whose result the caller needs, such as a new kubeconfig.
var ErrDryRun = errors.New("not done in a dry run")

var dryRunWrites = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "infrastructure_manager_im_dry_run_writes_total",
	Help: "Writes that a dry run left out.",
}, []string{"server", "verb", "kind"})

// DryRun returns a client that logs and counts each write instead of sending it. The servers' own dry
// run would not do: it needs the right to write, and spends the garden's admission budget.
func DryRun(server string, c client.Client) client.Client {
	skip := func(ctx context.Context, verb, subresource string, object client.Object) error {
		gvk, err := c.GroupVersionKindFor(object)
		kind := path.Join(gvk.Kind, subresource)
		dryRunWrites.WithLabelValues(server, verb, kind).Inc()
		log.FromContext(ctx).Info("Dry run: would write", "server", server, "verb", verb, "kind", kind, "object", object.GetName())
		return err
	}
	return interceptor.NewClient(unwatchable{c}, interceptor.Funcs{
		Create: func(ctx context.Context, _ client.WithWatch, object client.Object, _ ...client.CreateOption) error {
			return skip(ctx, "create", "", object)
		},
		Update: func(ctx context.Context, _ client.WithWatch, object client.Object, _ ...client.UpdateOption) error {
			return skip(ctx, "update", "", object)
		},
		Patch: func(ctx context.Context, _ client.WithWatch, object client.Object, _ client.Patch, _ ...client.PatchOption) error {
			return skip(ctx, "patch", "", object)
		},
		Delete: func(ctx context.Context, _ client.WithWatch, object client.Object, _ ...client.DeleteOption) error {
			return skip(ctx, "delete", "", object)
		},
		DeleteAllOf: func(ctx context.Context, _ client.WithWatch, object client.Object, _ ...client.DeleteAllOfOption) error {
			return skip(ctx, "deletecollection", "", object)
		},
		Apply: func(ctx context.Context, _ client.WithWatch, applied runtime.ApplyConfiguration, _ ...client.ApplyOption) error {
			content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(applied)
			return errors.Join(err, skip(ctx, "apply", "", &unstructured.Unstructured{Object: content}))
		},
		SubResourceCreate: func(ctx context.Context, _ client.Client, name string, object, _ client.Object, _ ...client.SubResourceCreateOption) error {
			return errors.Join(skip(ctx, "create", name, object), ErrDryRun)
		},
		SubResourceUpdate: func(ctx context.Context, _ client.Client, name string, object client.Object, _ ...client.SubResourceUpdateOption) error {
			return skip(ctx, "update", name, object)
		},
		SubResourcePatch: func(ctx context.Context, _ client.Client, name string, object client.Object, _ client.Patch, _ ...client.SubResourcePatchOption) error {
			return skip(ctx, "patch", name, object)
		},
		SubResourceApply: func(context.Context, client.Client, string, runtime.ApplyConfiguration, ...client.SubResourceApplyOption) error {
			return ErrDryRun
		},
	})
}

// unwatchable fits a client to the interceptor, which asks for a method that we never call.
type unwatchable struct{ client.Client }

func (unwatchable) Watch(context.Context, client.ObjectList, ...client.ListOption) (watch.Interface, error) {
	return nil, errors.ErrUnsupported
}
