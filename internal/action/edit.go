package action

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/view"
)

// edit changes an object's metadata.
func (c *Client) edit(ctx context.Context, object client.Object, change func()) error {
	return c.editWith(ctx, kube.EditMeta, object, change)
}

// editWith changes an object as it is now, again if the operator was faster.
func (c *Client) editWith(ctx context.Context, edit func(context.Context, client.Writer, client.Object, func()) error, object client.Object, change func()) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := c.KCP.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		return edit(ctx, c.KCP, object, change)
	})
}

var errChangedSinceShown = errors.New("it has changed since it was shown, and is left as it is; run the command again")

// editShown is edit for a change that the user has confirmed. It leaves alone a Runtime that is no longer as it was shown.
func (c *Client) editShown(ctx context.Context, rt *kimv1.Runtime, asShown func() bool, change func()) error {
	uid := rt.UID
	return c.editWith(ctx, func(ctx context.Context, writer client.Writer, _ client.Object, change func()) error {
		if rt.UID != uid || !asShown() {
			return errChangedSinceShown
		}
		return kube.EditMeta(ctx, writer, rt, change)
	}, rt, change)
}

// forEach works on a few Runtimes at a time, in order. One that fails stops no other.
func forEach(runtimes []kimv1.Runtime, do func(*kimv1.Runtime) error) error {
	var group errgroup.Group
	group.SetLimit(8)
	errs := make([]error, len(runtimes))
	for i := range runtimes {
		group.Go(func() error {
			if err := do(&runtimes[i]); err != nil {
				errs[i] = fmt.Errorf("%s: %w", runtimes[i].Name, err)
			}
			return nil
		})
	}
	return errors.Join(append(errs, group.Wait())...)
}

// applicable returns the Runtimes without an objection. The objection to one that a person has named is an error, so
// that nothing is done by halves.
func applicable(runtimes []kimv1.Runtime, named bool, objection func(*kimv1.Runtime) string) ([]kimv1.Runtime, error) {
	var errs []error
	targets := view.Where(runtimes, func(rt *kimv1.Runtime) bool {
		cause := objection(rt)
		if cause != "" && named {
			errs = append(errs, fmt.Errorf("%s %s", rt.Name, cause))
		}
		return cause == ""
	})
	return targets, errors.Join(errs...)
}
