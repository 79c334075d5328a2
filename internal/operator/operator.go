// Package operator wires the controllers together. The manager's main runs it, and so do the controller specs.
package operator

import (
	"context"
	"errors"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/controller/incluster"
	inventorycontroller "github.com/kyma-project/kim/internal/controller/inventory"
	kubeconfigcontroller "github.com/kyma-project/kim/internal/controller/kubeconfig"
	"github.com/kyma-project/kim/internal/controller/registrycache"
	rolloutcontroller "github.com/kyma-project/kim/internal/controller/rollout"
	runtimecontroller "github.com/kyma-project/kim/internal/controller/runtime"
	seedcontroller "github.com/kyma-project/kim/internal/controller/seed"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/metrics"
	"github.com/kyma-project/kim/internal/shoot"
)

// Environment is what the operator takes from its process.
type Environment struct {
	Version string
	// PodIP is where the other replicas reach this one.
	PodIP string
	// KCP is called once the flags and the configuration are known to be good.
	KCP     func() (*rest.Config, error)
	Clock   clock.PassiveClock
	Logger  logr.Logger
	Metrics prometheus.Registerer
}

// An Operator is connected, and has not started yet.
type Operator struct {
	fleet.Fleet
	// Controllers are started by Run.
	Controllers []kube.Controller

	manager ctrl.Manager
	// rewound ends with kube.ErrRewound when KCP goes back to an earlier state.
	rewound context.Context
}

// New checks the flags and loads the configuration. It makes no request to the garden.
func New(ctx context.Context, f *Flags, env Environment) (*Operator, error) {
	builder, err := f.load(env.Logger)
	if err != nil {
		return nil, err
	}
	gardenServer, err := garden.New(ctx, f.garden, builder.Config.Gardener, f.dryRun)
	if err != nil {
		return nil, err
	}
	rewound, noteRewind := context.WithCancelCause(context.WithoutCancel(ctx))
	mgr, kcp, err := newManager(f, env, noteRewind)
	if err != nil {
		return nil, err
	}
	o := &Operator{manager: mgr, rewound: rewound, Fleet: fleet.Fleet{
		KCP: kcp, Garden: gardenServer, Builder: builder, Facts: facts.New(kcp.Reader(), gardenServer.Current(), builder, kimv1.Namespace),
		Clock: env.Clock, Events: mgr.GetEventRecorder(kimv1.Manager), DryRun: f.dryRun,
	}}
	if err := o.AddIndexes(ctx); err != nil {
		return nil, err
	}
	o.Controllers, err = o.controllers(ctx, f, env)
	if err != nil {
		return nil, err
	}
	return o, errors.Join(o.addMetrics(f, env), addProbes(mgr, kcp, gardenServer))
}

func (f *Flags) load(logger logr.Logger) (shoot.Builder, error) {
	if err := f.validate(); err != nil {
		return shoot.Builder{}, err
	}
	settings, unknown, err := config.Load(f.Path)
	for _, key := range unknown {
		logger.Info("Warning: ignoring an unknown configuration key", "file", key.File, "key", key.Key)
	}
	if err != nil {
		return shoot.Builder{}, err
	}
	return shoot.Builder{Config: settings, Features: f.Features}, f.adopt(settings)
}

func (o *Operator) controllers(ctx context.Context, f *Flags, env Environment) ([]kube.Controller, error) {
	runtimes := &runtimecontroller.Reconciler{Fleet: o.Fleet, RetryDelay: f.retryDelay, MaxDeletions: f.maxDeletions, DeletionDelay: f.deletionDelay}
	all, err := runtimes.Controllers(ctx, f.runtimeWorkers)
	add := func(controller kube.Controller, problem error) {
		all, err = append(all, controller), errors.Join(err, problem)
	}
	all = append(all,
		(&kubeconfigcontroller.Reconciler{Fleet: o.Fleet, Policy: f.policy, PassTimeout: f.kubeconfigTimeout}).Controller(f.kubeconfigWorkers),
		(&seedcontroller.Reconciler{Fleet: o.Fleet}).Controller(),
		(&inventorycontroller.Reconciler{Fleet: o.Fleet, Version: env.Version}).Controller(),
	)
	content := incluster.Content{Fleet: o.Fleet}
	if f.Bootstrapper {
		content.Bootstrapper, f.features.bootstrapper.TrustBundle = &f.features.bootstrapper, f.TrustBundle
	}
	add(content.Controller(ctx, o.manager, f.resyncPeriod))
	if f.RegistryCache {
		forCaches, cacheErr := o.registryCacheControllers(f, env)
		all, err = append(all, forCaches...), errors.Join(err, cacheErr)
	}
	if !f.dryRun {
		add((&rolloutcontroller.Reconciler{Fleet: o.Fleet}).Controller(ctx))
		all = append(all, inventorycontroller.Configuration(o.Fleet, env.Version))
	}
	return all, err
}

func (o *Operator) registryCacheControllers(f *Flags, env Environment) ([]kube.Controller, error) {
	address, err := f.features.listenAddress()
	if err != nil {
		return nil, err
	}
	syncer := &registrycache.Syncer{Fleet: o.Fleet}
	controller, err := syncer.Controller(o.manager, f.features.cachePeriod, address)
	mayHaveStandby := f.leaderElect && !f.dryRun
	if err != nil || address == "" || !mayHaveStandby {
		return []kube.Controller{controller}, err
	}
	reachableAt, err := advertised(address, env.PodIP)
	return []kube.Controller{controller, syncer.Publisher(reachableAt)}, err
}

func (o *Operator) addMetrics(f *Flags, env Environment) error {
	cached := o.Facts
	cached.KCP = o.KCP.Cache
	return errors.Join(
		env.Metrics.Register(metrics.BuildInfo(env.Version)),
		env.Metrics.Register(metrics.Fleet{Facts: cached, Clock: o.Clock, Policy: f.policy}),
		env.Metrics.Register(metrics.Rollouts{Facts: cached, Clock: o.Clock}),
		env.Metrics.Register(metrics.Brake{Facts: cached}),
	)
}

// Run works until the context ends. No cache can go back in time, so it also ends after a restore of KCP's etcd, and the next process starts afresh.
func (o *Operator) Run(ctx context.Context) error {
	for _, c := range o.Controllers {
		if err := kube.AddController(o.manager, c.Name, c.Options, c.Reconciler, c.Sources...); err != nil {
			return err
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(o.rewound, stop)()
	// The garden's watches are not the manager's. It would start them only after KCP's caches are filled or,
	// if it took them for a cache, start no controller until the garden answers.
	both, running := errgroup.WithContext(ctx)
	both.Go(func() error { return o.Garden.Start(running) })
	both.Go(func() error { return kube.RunManager(running, o.manager) })
	err := both.Wait()
	return errors.Join(context.Cause(o.rewound), err)
}
