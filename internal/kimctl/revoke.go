package kimctl

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/kimctl/term"
)

// revokeTimeout allows for a rollout of all nodes.
const revokeTimeout = 4 * time.Hour

// revoke ends every kubeconfig of a cluster. Run again while that is under way, it only follows the progress.
func (r *request) revoke(ctx context.Context, rt *kimv1.Runtime) error {
	plan, err := r.client.PlanRevocation(rt)
	if err != nil {
		return err
	}
	if plan.UnderWay {
		r.out.Line("A rotation of the certificate authorities of %s is under way already.", rt.Name)
	} else {
		r.out.Line("A new kubeconfig does not end a leaked one. Only a rotation of the cluster's certificate authorities does.")
		r.out.Line("The operator drives both of its phases for %s, without a pause between them:", rt.Name)
		r.out.Line("  1. Gardener brings in new certificate authorities. %s:", term.Yellow.Of("All nodes are drained and replaced"))
		for _, pool := range rt.Spec.Shoot.Provider.Pools() {
			r.out.Line("       pool %s, %s to %s nodes of %s", pool.Name, pool.Minimum, pool.Maximum, pool.Machine.Type)
		}
		r.out.Line("  2. Gardener removes the old ones. The leaked kubeconfig works until then. From then on,\n     every client with the old CA bundle is locked out, the customer's too.")
	}
	if ok, err := r.proceed(ctx, !plan.UnderWay); !ok {
		return err
	}
	if !plan.UnderWay {
		if err := plan.Apply(ctx); err != nil {
			return err
		}
		r.out.Line("Asked for the rotation. It goes on if this command is stopped.")
	}
	if !r.wait {
		return nil
	}
	return r.awaitRevocation(ctx, rt, plan)
}

func (r *request) awaitRevocation(ctx context.Context, rt *kimv1.Runtime, plan *action.Revocation) error {
	var shown string
	var latest *kimv1.Runtime
	err := r.client.Poll(ctx, r.timeout, func(ctx context.Context) (_ bool, err error) {
		latest, err = r.client.Facts.Latest(ctx, rt)
		if err != nil || latest == nil {
			return true, err
		}
		ended := plan.Done(latest)
		// Until the end, a true condition is that of an earlier rotation.
		progress := meta.FindStatusCondition(latest.Status.Conditions, kimv1.ConditionCARotated)
		if progress != nil && progress.Message != shown && (ended || progress.Status != metav1.ConditionTrue) {
			shown = progress.Message
			r.out.Line("%s  %s", term.Faint.Of(time.Now().Format(time.TimeOnly)), shown)
		}
		return ended, nil
	})
	switch {
	case errors.Is(err, action.ErrTimeout):
		return &exit{code: exitTimeout, message: fmt.Sprintf("the rotation has not ended after %s, so the leaked kubeconfig still works; run the command again to follow it", r.timeout)}
	case err != nil:
		return err
	case latest == nil:
		return fmt.Errorf("%s is gone", rt.Name)
	case !meta.IsStatusConditionTrue(latest.Status.Conditions, kimv1.ConditionCARotated):
		return errors.New("somebody has taken the request back before the rotation ended, so the leaked kubeconfig may still work")
	}
	r.out.Line("Bindings, tokens and workloads that were made with the leaked kubeconfig are still there: read the cluster's audit log.")
	r.out.Line("Have Lifecycle Manager restarted: it keeps its client for this cluster for a day, and that no longer works.")
	return nil
}
