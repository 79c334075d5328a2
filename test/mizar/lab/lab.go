// Package lab runs all of Mizar on one machine: real API servers for its partitions, the real programs with only the
// rights of their manifests, network namespaces as nodes, and a stand-in for the kubelet.
package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/test/landscape"
)

func init() {
	api.AddToScheme(landscape.Scheme)
}

// Options says what to start.
type Options struct {
	// Bin holds the programs.
	Bin string
	// Isolated says that Isolate has succeeded. Without it, the Nodes have no address, no daemon and no kubelet.
	Isolated bool
	// CentralArgs and DaemonArgs are further flags.
	CentralArgs, DaemonArgs []string
}

// Lab is two resource partitions with two nodes each, two tenants with the same addresses, and the Mizar partition.
type Lab struct {
	Options

	// Dir holds the kubeconfigs and the logs.
	Dir       string
	Authority *Authority
	Mizar     *Partition
	Central   *Program
	Resources []*ResourcePartition
	Nodes     []*Node
	Red, Blue *Tenant
	// HasSchedulers is false if Bin has no kube-scheduler.
	HasSchedulers bool

	launcher *landscape.Launcher
	mutex    sync.Mutex
	cleanups []func() error
	logs     []string
}

// Start returns when both tenants can run pods.
func Start(ctx context.Context, options Options) (*Lab, error) {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	l := &Lab{Options: options}
	for _, step := range []func(context.Context) error{l.prepare, l.startPartitions, l.startNodes, l.startCentral, l.startTenants, l.AwaitSettled} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, l.Stop())
		}
	}
	return l, nil
}

func (l *Lab) prepare(context.Context) (err error) {
	l.Dir, err = os.MkdirTemp("", "lab-")
	if err != nil {
		return err
	}
	if !l.Isolated {
		l.onStop(func() error { return os.RemoveAll(l.Dir) })
	}
	programs := []string{"etcd", "kube-apiserver", "mizar"}
	if _, err := os.Stat(filepath.Join(l.Bin, "kube-scheduler")); err == nil {
		programs, l.HasSchedulers = append(programs, "kube-scheduler"), true
	}
	if _, err := os.Stat(filepath.Join(l.Bin, EarlierRelease)); err == nil {
		programs = append(programs, EarlierRelease)
	}
	l.launcher, err = landscape.NewLauncherFor(l.Bin, l.Dir, programs...)
	if err != nil {
		return fmt.Errorf("'make mizar-lab' provides the programs: %w", err)
	}
	l.onStop(l.launcher.Close)
	l.Authority, err = NewAuthority(l.Dir)
	return err
}

func (l *Lab) startPartitions(ctx context.Context) error {
	l.Resources, l.Red, l.Blue = make([]*ResourcePartition, 2), &Tenant{}, &Tenant{}
	var starting errgroup.Group
	for i := range l.Resources {
		starting.Go(func() (err error) {
			l.Resources[i], err = l.StartResourcePartition(ctx, fmt.Sprint("rp", i+1))
			return err
		})
	}
	for name, partition := range map[string]**Partition{"mizar": &l.Mizar, "red": &l.Red.Partition, "blue": &l.Blue.Partition} {
		starting.Go(func() (err error) {
			*partition, err = l.startPartition(name)
			return err
		})
	}
	return starting.Wait()
}

func (l *Lab) startCentral(ctx context.Context) error {
	if err := l.Mizar.apply(ctx, nil, "crds/*.yaml", "rbac.yaml", "policy.yaml", "daemon.yaml"); err != nil {
		return err
	}
	if err := l.startAggregator(ctx, l.Mizar); err != nil {
		return err
	}
	kubeconfig, err := l.Mizar.kubeconfigFor(ctx, l.Mizar.Aggregated.Config, api.SystemNamespace, "central-operator")
	if err != nil {
		return err
	}
	certs, err := l.Authority.Client(daemonapi.GroupCentral, "central")
	if err != nil {
		return err
	}
	l.Central, err = l.startOperator(ctx, "central", slices.Concat([]string{"central", "--kubeconfig", kubeconfig, "--cert-dir", certs}, l.CentralArgs))
	return err
}

// AwaitSettled returns when every node works, and every subnet and VPC has all its bouncers and dividers.
// Without daemons, it returns when the subnets have been judged.
func (l *Lab) AwaitSettled(ctx context.Context) error {
	return Await(ctx, func() error {
		for _, node := range l.Nodes {
			droplet := &api.Droplet{}
			if err := l.Mizar.Get(ctx, client.ObjectKey{Namespace: api.SystemNamespace, Name: node.Name}, droplet); err != nil {
				return err
			}
			if l.Isolated && droplet.Status.State != api.StateProvisioned {
				return fmt.Errorf("the Droplet %s is %v", node.Name, droplet.Status.Progress)
			}
		}
		return errors.Join(l.Red.settled(ctx), l.Blue.settled(ctx))
	})
}

// Await repeats a check until it passes. After a minute, it returns the check's last error.
func Await(ctx context.Context, check func() error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	})
	if err != nil {
		return errors.Join(err, last)
	}
	return nil
}

// Logs lists the log of each run of each program.
func (l *Lab) Logs() []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.logs)
}

func (l *Lab) onStop(cleanup func() error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.cleanups = append(l.cleanups, cleanup)
}

// Stop ends all that the lab has started. The namespaces and pins go with the isolated process.
func (l *Lab) Stop() (err error) {
	for _, cleanup := range slices.Backward(l.cleanups) {
		err = errors.Join(err, cleanup())
	}
	return err
}
