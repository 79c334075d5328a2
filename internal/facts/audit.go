package facts

import (
	"context"
	"errors"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"golang.org/x/sync/errgroup"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// clustersAtOnce keeps those that hang from holding up an audit for long.
const clustersAtOnce = 32

// AuditOptions say how far an audit goes.
type AuditOptions struct {
	// Live also asks each cluster that has been built. Asked is then called once for each Runtime, from any goroutine.
	Live  bool
	Asked func()
}

// Audit gathers who can reach each cluster. A failed read becomes a note, and does not lose the rest.
func (g Gatherer) Audit(ctx context.Context, runtimes []kimv1.Runtime, sources Sources, options AuditOptions, now time.Time) (view.Audit, error) {
	audit := view.Audit{Clusters: make([]view.Audited, len(runtimes))}
	builder, configErr := sources.builderOrEmpty(ctx)
	if configErr != nil {
		audit.Notes = append(audit.Notes, "The logins from the operator's configuration may be left out: "+configErr.Error())
	}
	shoots, logins, err := shootsOf(ctx, runtimes, sources)
	if err != nil {
		audit.Notes = append(audit.Notes, "The main logins in force, the ACLs, audit logs and certificate authorities are not known: "+err.Error())
	} else if without := view.Where(runtimes, func(rt *kimv1.Runtime) bool { return rt.Provisioned() && shoots[rt.Name] == nil }); len(without) > 0 {
		audit.Notes = append(audit.Notes, "The Shoots of these Runtimes are gone or disputed: "+strings.Join(view.Names(without), ", "))
	}
	if behind := view.Where(runtimes, view.AccessIsBehind); len(behind) > 0 && !options.Live {
		audit.Notes = append(audit.Notes, "These clusters do not have the access that their Runtimes list yet, so somebody who was removed may still have it: "+strings.Join(view.Names(behind), ", "))
	}
	var clusters errgroup.Group
	clusters.SetLimit(clustersAtOnce)
	for i := range runtimes {
		rt, live, audited := &runtimes[i], shoots[runtimes[i].Name], &audit.Clusters[i]
		about := view.RuntimeFacts{Runtime: rt, Shoot: live, MainLogins: logins[rt.Name], Now: now}
		setSharedLogins(&about, builder)
		*audited = view.AuditedOf(about)
		audited.MayLackLogins = configErr != nil && hasSharedLogins(rt)
		if options.Live {
			clusters.Go(func() error {
				audited.InCluster = g.auditCluster(ctx, rt, live)
				options.Asked()
				return ctx.Err()
			})
		}
	}
	return audit, clusters.Wait()
}

// shootsOf returns the Shoots that the Runtimes own and their main logins, by the Runtimes' names.
func shootsOf(ctx context.Context, runtimes []kimv1.Runtime, sources Sources) (map[string]*gardener.Shoot, map[string]shoot.MainLogins, error) {
	g, err := sources.Garden(ctx, len(runtimes) > 1)
	if err != nil {
		return nil, nil, err
	}
	shoots, logins := map[string]*gardener.Shoot{}, map[string]shoot.MainLogins{}
	for i := range runtimes {
		live, err := g.Shoot(ctx, runtimes[i].Spec.Shoot.Name)
		if err != nil {
			return nil, nil, err
		}
		if !ownership.Owns(&runtimes[i], live) {
			continue
		}
		login, err := g.loginOf(ctx, live)
		if err != nil {
			return nil, nil, err
		}
		shoots[runtimes[i].Name], logins[runtimes[i].Name] = live, mainLoginsIn(login)
	}
	return shoots, logins, nil
}

func (g Gatherer) auditCluster(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) *view.AuditedCluster {
	if !rt.Provisioned() && (live == nil || !shoot.Built(live)) {
		return nil
	}
	others, err := g.otherAdministrators(ctx, rt, live)
	if err != nil {
		return &view.AuditedCluster{Problem: err.Error()}
	}
	return &view.AuditedCluster{OtherAdministrators: others}
}

func (g Gatherer) otherAdministrators(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) ([]string, error) {
	if live != nil && live.Status.IsHibernated {
		return nil, errors.New("the cluster is hibernated")
	}
	credentials, _, err := g.Credentials(ctx, rt, live, time.Now())
	if err != nil {
		return nil, err
	}
	if credentials.Server == "" {
		return nil, errors.New("KCP has no kubeconfig for it that can be used")
	}
	connection, err := cluster.Connect(credentials, false)
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	return cluster.AdministratorsOf(rt).Others(ctx, connection)
}
