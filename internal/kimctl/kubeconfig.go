package kimctl

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
)

// storedKubeconfig returns a Runtime's kubeconfig, which is empty if it has none, and what is known of it.
func (a *app) storedKubeconfig(ctx context.Context, rt *kimv1.Runtime) ([]byte, kubeconfig.Stored, error) {
	target := kimv1.KubeconfigSecret(rt.ID())
	secret, err := kube.Find[corev1.Secret](ctx, a.kcp, rt.Namespace, target.Name)
	if secret == nil {
		return nil, kubeconfig.Inspect(nil, target.Key), err
	}
	return secret.Data[target.Key], kubeconfig.Inspect(secret, target.Key), nil
}

func (a *app) kubeconfigCommand() *cobra.Command {
	return a.onRuntime(&cobra.Command{
		Use:   "kubeconfig NAME",
		Short: "Print the admin kubeconfig of a Runtime's cluster",
	}, func(ctx context.Context, rt *kimv1.Runtime) error {
		data, stored, err := a.storedKubeconfig(ctx, rt)
		if err != nil {
			return err
		}
		// One that was tampered with could make the user's kubectl run a program.
		if problem := (kubeconfig.Situation{Stored: stored, Now: time.Now()}).Unusable(); problem != "" {
			return fmt.Errorf("the kubeconfig of %s cannot be used: %s. See '%s describe %s'", rt.Name, problem, a.name, rt.Name)
		}
		for line := range strings.Lines(string(data)) {
			a.out.line("%s", strings.TrimRight(line, "\r\n"))
		}
		return nil
	})
}

func (a *app) rotateCommand() *cobra.Command {
	r := &request{app: a}
	command := &cobra.Command{
		Use:   "rotate NAME",
		Short: "Issue a new kubeconfig for a Runtime's cluster now, and with --revoke, end the old ones",
		Long: `Issue a new kubeconfig for a Runtime's cluster now. This does not end the old one: the command says how long that
stays valid. For a leaked kubeconfig, --revoke rotates the cluster's certificate authorities, which rolls all nodes.

Exit code: 0 rotated, 4 timed out, 1 any other error.`,
	}
	revoke := command.Flags().Bool("revoke", false, "End all kubeconfigs by rotating the cluster's certificate authorities; waits 4h by default")
	return r.bind(a.onRuntime(command, func(ctx context.Context, rt *kimv1.Runtime) error {
		if *revoke {
			if !command.Flags().Changed("timeout") {
				r.timeout = revokeTimeout
			}
			return r.revoke(ctx, rt)
		}
		if r.dryRun {
			a.out.line("The operator would issue a new kubeconfig for %s, and the old one would stay valid.", rt.Name)
		}
		if ok, err := r.proceed(ctx, false); !ok {
			return err
		}
		return a.rotate(ctx, rt, r.waiting)
	}), 2*time.Minute)
}

func (a *app) rotate(ctx context.Context, rt *kimv1.Runtime, w waiting) error {
	// Rotating takes no right to read Secrets, so the dates may be unknown.
	_, old, unreadable := a.storedKubeconfig(ctx, rt)
	cluster := &kimv1.GardenerCluster{ObjectMeta: metav1.ObjectMeta{Namespace: rt.Namespace, Name: rt.ID()}}
	err := a.edit(ctx, cluster, func() { metav1.SetMetaDataAnnotation(&cluster.ObjectMeta, kimv1.AnnotationForceRotation, "true") })
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("%s has no kubeconfig yet. See '%s describe %s'", rt.Name, a.name, rt.Name)
	} else if err != nil {
		return err
	}
	a.out.line("Asked for a new kubeconfig for %s.", rt.Name)
	if w.wait {
		if err := a.awaitRotation(ctx, cluster, w.timeout); err != nil {
			return err
		}
		a.out.line("The Secret %s holds it now.", cluster.Spec.Kubeconfig.Secret.Name)
	}
	revoke := fmt.Sprintf("Only a rotation of the cluster's certificate authorities ends it sooner: '%s rotate --revoke %s'.", a.name, rt.Name)
	switch now := time.Now(); {
	case unreadable != nil:
		a.out.line("The old certificate stays valid until it expires; its date is not known (%s).\n%s", unreadable, revoke)
	case old.Expires.After(now):
		a.out.line("The old certificate stays valid for another %s, until %s.\n%s", span(now, old.Expires), old.Expires.UTC().Format(time.RFC3339), revoke)
	}
	return nil
}

func (a *app) awaitRotation(ctx context.Context, cluster *kimv1.GardenerCluster, timeout time.Duration) error {
	shown := ""
	err := a.poll(ctx, timeout, func(ctx context.Context) (bool, error) {
		latest := &kimv1.GardenerCluster{}
		if err := a.kcp.Get(ctx, client.ObjectKeyFromObject(cluster), latest); err != nil {
			return false, err
		}
		condition := meta.FindStatusCondition(latest.Status.Conditions, kimv1.ConditionKubeconfigManagement)
		if condition != nil && condition.Status == metav1.ConditionFalse && condition.Message != shown {
			shown = condition.Message
			a.out.line("The operator keeps trying after: %s", shown)
		}
		return !metav1.HasAnnotation(latest.ObjectMeta, kimv1.AnnotationForceRotation), nil
	})
	if errors.Is(err, errTimeout) {
		return &exit{code: exitTimeout, message: fmt.Sprintf("no new kubeconfig after %s; the request and the old kubeconfig stay in place", timeout)}
	}
	return err
}
