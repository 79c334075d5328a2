package kimctl

import (
	"context"
	"errors"
	"fmt"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// inputs gathers what the operator gives its builder. Live is nil for a Runtime without a Shoot of its own.
// The registry caches' Secrets and the AuditLogs are not read: without them the builder keeps what the Shoot has.
func (a *app) inputs(ctx context.Context, runtimes []kimv1.Runtime) (shoot.Builder, []shoot.Input, error) {
	builder, err := a.builder(ctx)
	if err != nil {
		return builder, nil, err
	}
	g, err := a.garden(ctx)
	if err != nil {
		return builder, nil, err
	}
	shoots, logins, err := g.objectsOf(ctx, runtimes)
	if err != nil {
		return builder, nil, err
	}
	cidrs, err := a.operatorCIDRs(ctx, builder)
	if err != nil {
		return builder, nil, err
	}
	inputs := make([]shoot.Input, len(runtimes))
	for i := range runtimes {
		rt := &runtimes[i]
		in := shoot.Input{Runtime: rt, Login: logins[shoot.LoginPrefix+rt.Spec.Shoot.Name], OperatorCIDRs: cidrs}
		if live := shoots[rt.Spec.Shoot.Name]; ownership.Owns(rt, live) {
			shoot.Slim(live)
			in.Live = live
		}
		in.Applied, _ = builder.LastApplied(in)
		inputs[i] = in
	}
	return builder, inputs, nil
}

// objectsOf costs the garden two requests, for one Runtime as for a fleet.
func (g *garden) objectsOf(ctx context.Context, runtimes []kimv1.Runtime) (map[string]*gardener.Shoot, map[string]*corev1.ConfigMap, error) {
	var onlyShoot, onlyLogin []client.ListOption
	if len(runtimes) == 1 {
		name := runtimes[0].Spec.Shoot.Name
		onlyShoot = append(onlyShoot, client.MatchingFields{"metadata.name": name})
		onlyLogin = append(onlyLogin, client.MatchingFields{"metadata.name": shoot.LoginPrefix + name})
	}
	shoots, err := g.shoots(ctx, onlyShoot...)
	if err != nil {
		return nil, nil, err
	}
	var list corev1.ConfigMapList
	if err := g.List(ctx, &list, append(onlyLogin, client.InNamespace(g.project.Namespace()))...); err != nil {
		return nil, nil, fmt.Errorf("listing the authentication ConfigMaps: %w", err)
	}
	logins := map[string]*corev1.ConfigMap{}
	for i := range list.Items {
		logins[list.Items[i].Name] = &list.Items[i]
	}
	return shoots, logins, nil
}

func (a *app) operatorCIDRs(ctx context.Context, builder shoot.Builder) ([]string, error) {
	if !builder.ACL {
		return nil, nil
	}
	name := builder.Config.Kubernetes.KubeAPIServer.ACL.ConfigMapName
	if name == "" {
		return nil, errors.New("converter.kubernetes.kubeApiServer.acl.configMapName is required with --api-server-acl-enabled")
	}
	configMap, err := kube.Find[corev1.ConfigMap](ctx, a.kcp, a.namespace, name)
	if err != nil || configMap == nil {
		return nil, err // Without the addresses, the builder objects to each Runtime that has an ACL.
	}
	cidrs, err := config.OperatorCIDRs(configMap.Data)
	if err != nil {
		return nil, fmt.Errorf("ConfigMap %s: %w", name, err)
	}
	return cidrs, nil
}
