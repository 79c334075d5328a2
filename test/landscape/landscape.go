// Package landscape runs KCP, a garden and customers' clusters on loopback, for tests, benchmarks and
// the sandbox. The API servers, etcd, and Gardener's API server, scheduler, controllers and webhooks
// are real. The gardenlet, which would need a cloud account, is a stand-in.
package landscape

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
)

// Options say what kind of landscape to start.
type Options struct {
	// OnlyKCP starts no garden, for a test that runs no operator.
	OnlyKCP bool
	// Console says that Bin has kimctl too, for StartConsole.
	Console bool
	// Bin is the directory with etcd, kube-apiserver, sandbox and manager.
	Bin string
	// KCP is a running API server to use instead of starting one. Stop leaves it, and what was put in it, alone.
	KCP *rest.Config
	// Intercept puts a proxy between the operator and each API server, which reports to Traffic.
	Intercept bool
	// GardenArgs are flags of the command "sandbox garden".
	GardenArgs []string
	// ForKEB adds all that KEB orders to the garden, and gives every region an audit log tenant.
	ForKEB bool
	// GardenObjects are applied over the garden's own.
	GardenObjects []Manifest
	// Script says how the gardenlet treats a Shoot that has no script of its own. It may be nil.
	Script ScriptSource
}

// Landscape is a running set of servers.
type Landscape struct {
	// KCP and Garden are reached as their administrator, past the proxies.
	KCP, Garden *Server
	Gardenlet   *Gardenlet
	Clusters    *Clusters
	// Traffic sees what the operator sends, if the landscape intercepts it.
	Traffic *Traffic
	// Dir holds kubeconfigs, logs and the operator's configuration. Stop removes it.
	Dir string
	// MemoryFactor multiplies the Deployment's memory limit for the operators that start from now on, unless it is 0.
	MemoryFactor float64

	options   Options
	launcher  *Launcher
	authority *authority
	stops     []func() error
}

// Start returns when a Runtime could be provisioned. If it fails, it leaves nothing running.
func Start(ctx context.Context, options Options) (_ *Landscape, err error) {
	l := &Landscape{options: options, Traffic: &Traffic{}}
	l.Dir, err = os.MkdirTemp("", "kim-landscape-")
	if err != nil {
		return nil, err
	}
	l.onStop(func() error { return os.RemoveAll(l.Dir) })
	defer func() {
		if err != nil {
			err = errors.Join(err, l.Stop())
		}
	}()
	programs := slices.Clone(servers)
	if options.Console {
		programs = append(programs, "kimctl")
	}
	l.launcher, err = NewLauncherFor(options.Bin, l.Dir, programs...)
	if err != nil {
		return nil, err
	}
	l.onStop(l.launcher.Close)
	l.authority, err = newAuthority("landscape")
	if err != nil {
		return nil, err
	}
	l.Clusters = &Clusters{landscape: l}
	l.onStop(l.Clusters.stop)

	var both errgroup.Group
	both.Go(func() error { return l.startKCP(ctx) })
	if !options.OnlyKCP {
		both.Go(func() error { return l.startGarden(ctx) })
	}
	err = both.Wait()
	for _, server := range []*Server{l.KCP, l.Garden} {
		if server != nil {
			l.onStop(server.Stop)
		}
	}
	if err != nil {
		return nil, err
	}
	if options.OnlyKCP {
		return l, errors.Join(l.KCP.WriteKubeconfig(l.Path("kcp.kubeconfig")), l.admitOperator(ctx, KCP, l.KCP, kimv1.Namespace))
	}
	if err := l.startGardenlet(ctx); err != nil {
		return nil, err
	}
	settings, err := fs.Sub(config.Files, "samples/operator")
	if err != nil {
		return nil, err
	}
	return l, errors.Join(
		os.CopyFS(filepath.Join(l.Dir, "config"), settings),
		l.writeAuditTenants(ctx),
		l.KCP.WriteKubeconfig(l.Path("kcp.kubeconfig")),
		l.admitOperator(ctx, KCP, l.KCP, kimv1.Namespace),
		l.admitOperator(ctx, Garden, l.Garden, ProjectNamespace),
	)
}

// Path names a file in the landscape's directory.
func (l *Landscape) Path(name string) string {
	return filepath.Join(l.Dir, name)
}

func (l *Landscape) onStop(stop func() error) {
	l.stops = append(l.stops, stop)
}

// Stop ends every process that the landscape started. Operators that still run are killed.
func (l *Landscape) Stop() (err error) {
	for _, stop := range slices.Backward(l.stops) {
		err = errors.Join(err, stop())
	}
	l.stops = nil
	return err
}

func (l *Landscape) startKCP(ctx context.Context) (err error) {
	if l.options.KCP != nil {
		l.KCP, err = NewServer(l.options.KCP)
	} else {
		l.KCP, err = l.launcher.StartServer(nil)
	}
	if err != nil {
		return fmt.Errorf("starting KCP: %w", err)
	}
	return l.InstallKCP(ctx)
}

// InstallKCP gives KCP the operator's namespace, CRDs and roles. What it has already stays.
func (l *Landscape) InstallKCP(ctx context.Context) error {
	if err := client.IgnoreAlreadyExists(l.KCP.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: kimv1.Namespace}})); err != nil {
		return err
	}
	return l.KCP.ApplyFiles(ctx, config.Files, "crd/bases/*.yaml", "rbac/role.yaml", "rbac/bindings.yaml", "features/secure-metrics/kcp.yaml")
}

// startGarden runs it in a process of its own, so that tests need not link Gardener's API server.
func (l *Landscape) startGarden(ctx context.Context) error {
	kubeconfig := l.Path("garden.kubeconfig")
	process, err := l.launcher.Start("sandbox", l.Path("garden.log"), append([]string{"garden", "--bin", l.options.Bin, "--write-kubeconfig", kubeconfig}, l.options.GardenArgs...))
	if err != nil {
		return err
	}
	var garden *Server
	err = process.Await(ctx, func() bool {
		garden, err = Connect(kubeconfig)
		return err == nil
	})
	if err != nil {
		return errors.Join(fmt.Errorf("starting the garden: %w", err), process.Stop())
	}
	l.Garden, garden.stop = garden, process.Stop
	etcd, err := os.ReadFile(kubeconfig + ".etcd")
	if err != nil {
		return err
	}
	garden.Etcd = string(etcd)
	if err := populateGarden(ctx, garden, l.options.ForKEB); err != nil {
		return fmt.Errorf("populating the garden: %w", err)
	}
	if err := garden.applyManifests(ctx, l.options.GardenObjects); err != nil {
		return err
	}
	return garden.ApplyFiles(ctx, config.Files, "garden/rbac.yaml")
}

// RepositoryBin is the directory bin of the checkout that a test runs in.
func RepositoryBin() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "PROJECT")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return filepath.Join(dir, "bin")
}

// ReadyFile is what the sandbox writes to --ready-file.
type ReadyFile struct {
	KCPKubeconfig    string `json:"kcpKubeconfig"`
	GardenKubeconfig string `json:"gardenKubeconfig"`
	Config           string `json:"config"`
	ManagerLog       string `json:"managerLog"`
	MetricsAddress   string `json:"metricsAddress"`
	// ConsoleURL is there in the demo only.
	ConsoleURL string `json:"consoleURL,omitempty"`
}
