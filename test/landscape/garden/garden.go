// Package garden runs Gardener's real API server, scheduler, controllers and webhooks. It takes minutes
// to compile, so only the sandbox links it, and everything else starts that as a process.
package garden

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	admissionfeatures "github.com/gardener/gardener/pkg/admissioncontroller/features"
	"github.com/gardener/gardener/pkg/utils/secrets"
	gardenerenvtest "github.com/gardener/gardener/test/envtest"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/kyma-project/kim/test/landscape"
)

// Options say how to run the garden.
type Options struct {
	// Bin is the directory with etcd and kube-apiserver.
	Bin string
	// Kubeconfig is written for the garden's administrator once it serves. The address of etcd goes beside it.
	Kubeconfig string
	// ReuseKeys spares the garden a new RSA key for each kubeconfig.
	ReuseKeys bool
	// NoScheduler runs the API server without the scheduler, the controllers and the webhooks, and leaves the binding
	// of Shoots to the caller. The scheduler and the reference controller copy every Shoot for each decision.
	NoScheduler bool
	// Args are further flags of Gardener's API server.
	Args []string
}

// Run serves until the context ends.
func Run(ctx context.Context, options Options) (err error) {
	dir, err := os.MkdirTemp("", "kim-garden-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	launcher, err := landscape.NewLauncher(options.Bin, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, launcher.Close()) }()

	env := &gardenerenvtest.GardenerTestEnvironment{
		Environment:         launcher.Environment(),
		UseExistingGardener: new(false),
		GardenerAPIServer:   &gardenerenvtest.GardenerAPIServer{Args: append([]string{"--shutdown-watch-termination-grace-period=1s"}, options.Args...)},
	}
	if !options.NoScheduler {
		admissionfeatures.RegisterFeatureGates()
		env.WebhookInstallOptions = webhookRegistration()
	}
	config, err := env.Start()
	defer func() { err = errors.Join(err, env.Stop()) }()
	if err != nil {
		return err
	}
	if options.ReuseKeys {
		secrets.GenerateKey = secrets.FakeGenerateKey
	}
	server, err := landscape.NewServer(config)
	if err != nil {
		return err
	}
	if err := os.WriteFile(options.Kubeconfig+".etcd", []byte(env.ControlPlane.Etcd.URL.String()), 0o600); err != nil {
		return err
	}
	announce := func() error { return server.WriteKubeconfig(options.Kubeconfig) }
	if !options.NoScheduler {
		return runManager(ctx, server.Config, env.WebhookInstallOptions, announce)
	}
	if err := announce(); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// runManager runs the controllers and the webhooks. It calls announce once those answer, since the garden admits no Shoot before.
func runManager(ctx context.Context, config *rest.Config, webhooks envtest.WebhookInstallOptions, announce func() error) error {
	config = rest.CopyConfig(config)
	config.UserAgent = "gardener-controller-manager" // It becomes the field manager, by which the operator tells Gardener's edits from people's.
	mgr, err := manager.New(config, manager.Options{
		Scheme:  landscape.Scheme,
		Metrics: metricsserver.Options{BindAddress: "0"},
		// A Shoot may live for less time here than a cache lags, and the reference controller would miss its own finalizers.
		Client:        client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.ConfigMap{}, &corev1.Secret{}}}},
		WebhookServer: webhook.NewServer(webhook.Options{Host: webhooks.LocalServingHost, Port: webhooks.LocalServingPort, CertDir: webhooks.LocalServingCertDir}),
	})
	if err != nil {
		return err
	}
	awaitWebhooks := manager.RunnableFunc(func(ctx context.Context) error {
		started := mgr.GetWebhookServer().StartedChecker()
		err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return started(nil) == nil, nil })
		if err != nil {
			return fmt.Errorf("waiting for the webhook server: %w", err)
		}
		return announce()
	})
	if err := errors.Join(addControllers(ctx, mgr), addWebhooks(ctx, mgr), mgr.Add(awaitWebhooks)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
