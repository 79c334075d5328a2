package runtime

import (
	"context"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// revokeEarly starts on the administrators and logins before the Shoot is written. Who is removed loses
// access at once, however slowly that write goes or whether it is refused. configureCluster has the result.
func revokeEarly(ctx context.Context, p *pass) error {
	if p.Live != nil && !p.settled && (p.provisioned || len(p.checkpoint.Cluster) > 0) {
		tasks, _ := p.accessTasks()
		_ = p.visit(ctx, tasks...)
	}
	return errSkip
}

// configureCluster puts the provisioning info, the logins and the administrators inside the cluster.
func configureCluster(ctx context.Context, p *pass) error {
	tasks, incomplete := p.accessTasks()
	if incomplete != nil {
		p.notes = append(p.notes, shoot.Note{Reason: kimv1.ReasonIncompleteOIDC, Message: incomplete.Error()})
	}
	// The info describes what has been built, not what was asked for and may yet be refused.
	if p.unapplied || p.Applied.Operation > p.checkpoint.Operation {
		return p.visit(ctx, tasks...)
	}
	seed, err := kube.Find[gardener.Seed](ctx, p.Garden.Cache, "", ptr.Deref(p.Live.Spec.SeedName, ""), client.UnsafeDisableDeepCopy)
	if err != nil {
		return retry(kimv1.ReasonGardenErr, "reading the Seed", err)
	}
	var seedRegion string
	if seed != nil {
		seedRegion = seed.Spec.Provider.Region
	}
	info := cluster.InfoOf(p.Runtime, p.Live, seedRegion)
	// Gardener reconciles every hour. That alone is no reason for a visit; the resync takes the time along.
	timeless := info
	timeless.LastReconcileTime = metav1.Time{}
	return p.visit(ctx, append([]task{{name: "info", content: timeless, apply: info.Apply}}, tasks...)...)
}

// accessTasks leaves the logins out, and says why, if one of them is incomplete.
func (p *pass) accessTasks() (tasks []task, incomplete error) {
	logins, incomplete := cluster.LoginsOf(p.Runtime, p.Builder.Config.Cluster.DefaultSharedIASTenant)
	if incomplete == nil {
		tasks = append(tasks, task{name: "logins", content: logins, apply: logins.Apply, revoke: logins.Revoke})
	}
	administrators := cluster.AdministratorsOf(p.Runtime)
	return append(tasks, task{name: "administrators", content: administrators, apply: administrators.Apply, revoke: administrators.Revoke}), incomplete
}
