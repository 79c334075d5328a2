package kimctl

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// edit changes an object's metadata.
func (a *app) edit(ctx context.Context, object client.Object, change func()) error {
	return a.editWith(ctx, kube.EditMeta, object, change)
}

// editWith changes an object as it is now, again if the operator was faster.
func (a *app) editWith(ctx context.Context, edit func(context.Context, client.Writer, client.Object, func()) error, object client.Object, change func()) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := a.kcp.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		return edit(ctx, a.kcp, object, change)
	})
}

var errChangedSinceShown = errors.New("it has changed since it was shown, and is left as it is; run the command again")

// editShown is edit for a change that the user has confirmed. It leaves alone a Runtime that is no longer as it was shown.
func (a *app) editShown(ctx context.Context, rt *kimv1.Runtime, asShown func() bool, change func()) error {
	uid := rt.UID
	return a.editWith(ctx, func(ctx context.Context, writer client.Writer, _ client.Object, change func()) error {
		if rt.UID != uid || !asShown() {
			return errChangedSinceShown
		}
		return kube.EditMeta(ctx, writer, rt, change)
	}, rt, change)
}

func (a *app) turnOn(ctx context.Context, rt *kimv1.Runtime, annotation string) error {
	return a.edit(ctx, rt, func() { metav1.SetMetaDataAnnotation(&rt.ObjectMeta, annotation, "true") })
}

// waiting holds the flags of a command that asks for something.
type waiting struct {
	wait    bool
	timeout time.Duration
}

func (w *waiting) bind(command *cobra.Command, timeout time.Duration) *cobra.Command {
	command.Flags().BoolVar(&w.wait, "wait", true, "Wait for the result")
	bindTimeout(command, &w.timeout, timeout)
	return command
}
