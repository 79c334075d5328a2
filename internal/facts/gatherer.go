// Package facts is the one gatherer. The controllers give it their caches, and kimctl a Snapshot of the servers,
// so a preview rests on the same facts as what then happens.
//
// What it returns may be a cache's own objects. Copy them before changing them.
package facts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Gatherer reads KCP and the garden. Its readers need the indexes of AddIndexes, and give slimmed Shoots.
type Gatherer struct {
	KCP client.Reader
	// Garden is nil while the garden cannot be asked. Only Evidence works without it.
	Garden  client.Reader
	Builder shoot.Builder
	// Namespace is that of the Runtimes.
	Namespace string
	// SkipAuditLogs and SkipRegistrySecrets are for a person without the right to read those. The builder then keeps what the Shoot has.
	SkipAuditLogs, SkipRegistrySecrets bool

	acl *atomic.Pointer[operatorCIDRs]
}

// New returns a Gatherer for the Runtimes in a namespace.
func New(kcp, garden client.Reader, builder shoot.Builder, namespace string) Gatherer {
	return Gatherer{KCP: kcp, Garden: garden, Builder: builder, Namespace: namespace, acl: &atomic.Pointer[operatorCIDRs]{}}
}

// From returns a Gatherer that reads the garden in another way.
func (g Gatherer) From(garden client.Reader) Gatherer {
	g.Garden = garden
	return g
}

func (g Gatherer) project() string {
	return g.Builder.Config.Gardener.Namespace()
}

// Runtime holds the facts about one Runtime.
type Runtime struct {
	// Input has the Runtime, its Shoot if it owns one, and all else that the builder needs.
	shoot.Input

	Evidence ownership.Evidence
	Owner    ownership.Decision
	// Baseline says that Applied is not, or not wholly, on the Shoot.
	Baseline bool
	// RegistrySecrets are the garden Secrets of the Runtime's registry caches.
	RegistrySecrets []corev1.Secret
	// AuditLogs are reserved for the Runtime or assigned to it.
	AuditLogs []auditlog.AuditLog
}

// Of gathers the facts about a Runtime, which need not be the stored version.
func (g Gatherer) Of(ctx context.Context, rt *kimv1.Runtime) (Runtime, error) {
	evidence, err := g.Evidence(ctx, rt)
	if err != nil {
		return Runtime{}, err
	}
	return g.Given(ctx, evidence, ownership.Decide(evidence))
}

// Given gathers the rest of the facts once the owner is decided. A Shoot gets into them only if it is the Runtime's own.
func (g Gatherer) Given(ctx context.Context, evidence ownership.Evidence, owner ownership.Decision) (f Runtime, err error) {
	rt := evidence.Runtime
	f = Runtime{Input: shoot.Input{Runtime: rt, OperatorCIDRs: g.lastGoodOperatorCIDRs(ctx)}, Evidence: evidence, Owner: owner}
	if owner.Verdict == ownership.Ours {
		f.Live = evidence.Shoot
	}
	f.Login, err = kube.Peek[corev1.ConfigMap](ctx, g.Garden, g.project(), shoot.LoginPrefix+rt.Spec.Shoot.Name)
	if err != nil {
		return Runtime{}, fmt.Errorf("reading the authentication ConfigMap: %w", err)
	}
	// In a conflict, what goes by the runtime ID may be another Runtime's.
	if owner.Conflict == "" {
		if err := g.addFeatures(ctx, &f); err != nil {
			return Runtime{}, err
		}
	}
	f.Applied, f.Baseline = g.Builder.LastApplied(f.Input)
	return f, nil
}

func (g Gatherer) addFeatures(ctx context.Context, f *Runtime) (err error) {
	f.RegistrySecrets, f.CacheSecrets, err = g.RegistrySecrets(ctx, f.Runtime, f.Live)
	if err != nil {
		return err
	}
	f.AuditLogs, err = g.AuditLogsOf(ctx, f.Runtime.ID())
	if own, assigned := f.AssignedAuditLog(); assigned {
		if tenant, incomplete := own.Tenant(); incomplete == nil {
			f.OwnAuditTenant = &tenant
		}
	}
	return err
}

// AssignedAuditLog is the one that the Runtime has taken for good.
func (f Runtime) AssignedAuditLog() (auditlog.AuditLog, bool) {
	return auditlog.Assigned(f.AuditLogs, f.Runtime.ID())
}

// Evidence gathers what bears on the ownership of a Runtime's Shoot.
func (g Gatherer) Evidence(ctx context.Context, rt *kimv1.Runtime) (e ownership.Evidence, err error) {
	e.Claim, err = g.claimOf(ctx, rt)
	if err != nil {
		return e, err
	}
	rivals, err := g.rivalsOf(ctx, rt)
	if err != nil {
		return e, err
	}
	for _, rival := range rivals {
		claim, err := g.claimOf(ctx, rival)
		if err != nil {
			return e, err
		}
		e.Others = append(e.Others, claim)
	}
	e.Cluster, err = kube.Peek[kimv1.GardenerCluster](ctx, g.KCP, g.Namespace, rt.ID())
	return e, err
}

func (g Gatherer) claimOf(ctx context.Context, rt *kimv1.Runtime) (ownership.Claim, error) {
	if g.Garden == nil {
		return ownership.Claim{Runtime: rt}, nil
	}
	live, err := g.Shoot(ctx, rt.Spec.Shoot.Name)
	return ownership.Claim{Runtime: rt, Shoot: live}, err
}

// rivalsOf returns the other Runtimes with the same runtime ID or Shoot name.
func (g Gatherer) rivalsOf(ctx context.Context, rt *kimv1.Runtime) (rivals []*kimv1.Runtime, err error) {
	sameID, idErr := g.RuntimesBy(ctx, ByID, rt.ID())
	sameShoot, shootErr := g.RuntimesBy(ctx, ByShoot, rt.Spec.Shoot.Name)
	if err := errors.Join(idErr, shootErr); err != nil {
		return nil, err
	}
	seen := sets.New(rt.Name)
	for _, listed := range slices.Concat(sameID, sameShoot) {
		if seen.Has(listed.Name) {
			continue
		}
		seen.Insert(listed.Name)
		// A list may lack the finalizer that another worker has just added; a get does not.
		rival, err := kube.Peek[kimv1.Runtime](ctx, g.KCP, g.Namespace, listed.Name)
		if err != nil {
			return nil, err
		}
		if rival != nil {
			rivals = append(rivals, rival)
		}
	}
	return rivals, nil
}

// Shoot is nil if the project has none of this name.
func (g Gatherer) Shoot(ctx context.Context, name string) (*gardener.Shoot, error) {
	return kube.Peek[gardener.Shoot](ctx, g.Garden, g.project(), name)
}
