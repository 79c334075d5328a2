package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	seedcontroller "github.com/kyma-project/kim/internal/controller/seed"
	"github.com/kyma-project/kim/test/landscape"
)

// expected is how each sample must end for the demo to count as a success.
var expected = map[string]kimv1.State{
	"aws": kimv1.StateReady, "azure": kimv1.StateReady, "gcp": kimv1.StateReady, "openstack": kimv1.StateReady, "no-seed": kimv1.StateFailed,
}

type demo struct {
	bin, kcpKubeconfig, readyFile, gardenObjects string
	once                                         bool
	managerArgs                                  []string

	*landscape.Landscape
	// shown holds the last line that was printed for each Runtime.
	shown   map[string]string
	scripts scripts
	// console is nil in a sandbox that is attached to a test's API server. fleet is as it was last read.
	console *landscape.Console
	fleet   []kimv1.Runtime
}

func (d *demo) run(ctx context.Context) (err error) {
	options := landscape.Options{Bin: d.bin, Script: d.scripts.of, ForKEB: true, Console: d.kcpKubeconfig == ""}
	if d.gardenObjects != "" {
		options.GardenObjects, err = landscape.ReadManifests(d.gardenObjects)
		if err != nil {
			return fmt.Errorf("--garden-objects: %w", err)
		}
	}
	if d.kcpKubeconfig == "" {
		fmt.Println("Starting KCP and a garden: real API servers and scheduler, and a stand-in gardenlet.")
		d.scripts.delay = 2 * time.Second // Slow enough to watch.
	} else {
		options.KCP, err = loopbackServer(d.kcpKubeconfig)
		if err != nil {
			return fmt.Errorf("--kcp-kubeconfig: %w", err)
		}
	}
	d.Landscape, err = landscape.Start(ctx, options)
	if err != nil {
		return err
	}
	d.scripts.kcp.Store(d.KCP)
	defer func() {
		fmt.Println("\nStopping.")
		err = errors.Join(err, d.Stop())
	}()
	// Another team's suite tests its own code, and must not wait for our guards. The demo shows them.
	own := landscape.Unguarded
	if options.KCP == nil {
		own = []string{"--metrics-secure=false"}
		if err := d.KCP.ApplyFiles(ctx, config.Files, "policies/deletion.yaml"); err != nil {
			return err
		}
	}
	guardsAsInstalled := !slices.ContainsFunc(d.managerArgs, func(arg string) bool { return strings.Contains(arg, "deletion") })
	d.managerArgs = slices.Concat(own, d.managerArgs)
	operator, err := d.StartOperator(ctx, d.managerArgs...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, operator.Stop()) }()
	if err := d.PublishOperator(ctx, d.managerArgs...); err != nil {
		return err
	}
	if options.KCP != nil {
		return d.serve(ctx, operator)
	}

	fmt.Println("\nApplying a Runtime for each provider, and one that no Seed can host.")
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		if err := d.KCP.ApplyFiles(ctx, config.Files, "samples/runtime-"+name+".yaml"); err != nil {
			return err
		}
	}
	provisioning, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	if err := d.follow(provisioning, operator, asExpected); err != nil {
		return fmt.Errorf("waiting for the Runtimes: %w", err)
	}
	if guardsAsInstalled {
		if err := d.showAccident(provisioning, operator); err != nil {
			return err
		}
	}
	if err := errors.Join(d.showSeeds(ctx), d.prove(ctx, "demo-aws"), d.showTrouble(provisioning, operator)); err != nil || d.once {
		return err
	}
	if err := d.startConsole(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.console.Stop()) }()
	d.invite(operator)
	return d.serve(ctx, operator)
}

// startConsole gives it only the role that it needs.
func (d *demo) startConsole(ctx context.Context) error {
	kubeconfig, err := d.Account(ctx, "console", "kim-viewer")
	if err == nil {
		d.console, err = d.StartConsole(ctx, kubeconfig, "--title", "demo")
	}
	return err
}

func asExpected(states map[string]kimv1.State) bool {
	for name, state := range expected {
		if states["demo-"+name] != state {
			return false
		}
	}
	return true
}

// follow prints each change of a Runtime's state or reason until the states are as wanted.
func (d *demo) follow(ctx context.Context, operator *landscape.Operator, wanted func(map[string]kimv1.State) bool) error {
	notInFleet, err := labels.Parse("!" + labelFleet)
	if err != nil {
		return err
	}
	for tick, fleetTick := time.Tick(200*time.Millisecond), time.Tick(2*time.Second); ; {
		var runtimes kimv1.RuntimeList
		if err := d.KCP.List(ctx, &runtimes, client.MatchingLabelsSelector{Selector: notInFleet}); err != nil {
			return err
		}
		lines, states := map[string]string{}, map[string]kimv1.State{}
		for _, rt := range runtimes.Items {
			d.noticeScript(&rt)
			if ready := meta.FindStatusCondition(rt.Status.Conditions, kimv1.ConditionReady); ready != nil {
				states[rt.Name], lines[rt.Name] = rt.Status.State, fmt.Sprintf("%-11s %s: %s", rt.Status.State, ready.Reason, printable(ready.Message))
				if lines[rt.Name] != d.shown[rt.Name] {
					fmt.Printf("  %s  %-15s %s\n", time.Now().Format(time.TimeOnly), rt.Name, lines[rt.Name])
				}
			}
		}
		d.shown = lines
		if wanted(states) {
			return nil
		}
		select {
		case <-tick:
		case <-fleetTick:
			if err := d.readFleet(ctx); err != nil {
				return err
			}
		case <-operator.Exited():
			return fmt.Errorf("the manager ended:\n%s", operator.Log())
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (d *demo) noticeScript(rt *kimv1.Runtime) {
	if d.scripts.changed(rt) {
		d.Gardenlet.Wake(rt.Spec.Shoot.Name)
	}
}

// printable keeps a message, which may quote a user's text, from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func (d *demo) showSeeds(ctx context.Context) error {
	var regions corev1.ConfigMap
	if err := d.KCP.Get(ctx, client.ObjectKey{Namespace: kimv1.Namespace, Name: seedcontroller.ConfigMapName}, &regions); err != nil {
		return err
	}
	fmt.Printf("\nThe ConfigMap %s/%s:\n", regions.Namespace, regions.Name)
	for _, provider := range slices.Sorted(maps.Keys(regions.Data)) {
		fmt.Printf("  %-10s %s\n", provider, strings.ReplaceAll(regions.Data[provider], "\n-", ""))
	}
	return nil
}

// prove logs in to a cluster with nothing but its published kubeconfig.
func (d *demo) prove(ctx context.Context, runtimeID string) error {
	var secret corev1.Secret
	key := kimv1.KubeconfigSecret(runtimeID)
	if err := d.KCP.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name}, &secret); err != nil {
		return err
	}
	cluster, err := landscape.ConnectWith(secret.Data[key.Key])
	if err != nil {
		return err
	}
	var bindings rbacv1.ClusterRoleBindingList
	if err := cluster.List(ctx, &bindings, client.MatchingLabels{"reconciler.kyma-project.io/managed-by": kimv1.Manager}); err != nil {
		return fmt.Errorf("using the kubeconfig in %s: %w", key.Name, err)
	}
	if len(bindings.Items) == 0 {
		return fmt.Errorf("the cluster of %s has no administrator", runtimeID)
	}
	fmt.Printf("\nThe kubeconfig in the Secret %s works. With it, the cluster shows:\n", key.Name)
	for _, binding := range bindings.Items {
		fmt.Printf("  %s makes %s %s\n", binding.Name, binding.Subjects[0].Name, binding.RoleRef.Name)
	}
	return os.WriteFile(d.Path("cluster.kubeconfig"), secret.Data[key.Key], 0o600)
}

func (d *demo) invite(operator *landscape.Operator) {
	bin, _ := filepath.Abs(d.bin) // The programs in it have been found by this path.
	fmt.Printf(`
The console is at %s

Try this in another terminal, or take the tour in docs/tour.md:
  export PATH=%s:$PATH
  export KUBECONFIG=%s GARDENER_KUBECONFIG=%s
  kimctl status
  kimctl describe demo-gcp
  kimctl versions
  kimctl rollout --account demo-account --kubernetes-version 1.34.5 --wave-size 2 --respect-maintenance-windows=false
  kimctl history demo-aws
  kubectl -n kcp-system get runtimes
  kubectl --kubeconfig $GARDENER_KUBECONFIG -n garden-kyma get shoots
  kubectl --kubeconfig %s -n kyma-system get configmap kyma-provisioning-info -o yaml
  kubectl -n kcp-system delete runtime demo-gcp   # waits a minute, in which 'kimctl rescue demo-gcp' undoes it
  kubectl apply -f config/samples/runtime-gcp.yaml

The manager logs to %s and serves http://%s/metrics.
Ctrl-C stops everything.

`, d.console.URL, bin, d.Path("kcp.kubeconfig"), d.Path("garden.kubeconfig"), d.Path("cluster.kubeconfig"), operator.LogPath, operator.MetricsAddress)
}
