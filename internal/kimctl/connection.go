package kimctl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/seed"
)

const gardenVariable = "GARDENER_KUBECONFIG"

var errNoGarden = errors.New("no access to the garden: pass --gardener-kubeconfig or set $" + gardenVariable)

// connection makes the clients when a command first needs them, so that render works with none.
type connection struct {
	rules               *clientcmd.ClientConfigLoadingRules
	overrides           clientcmd.ConfigOverrides
	namespace           string
	gardenPath, project string

	// kcp is set by connect, and sees only the namespace.
	kcp        client.Client
	restConfig *rest.Config
}

func newClient(source clientcmd.ClientConfig) (client.Client, *rest.Config, error) {
	restConfig, err := source.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, nil, errors.New("found no kubeconfig: pass --kubeconfig or set $KUBECONFIG")
	} else if err != nil {
		return nil, nil, err
	}
	restConfig.QPS, restConfig.Burst, restConfig.WarningHandler = 50, 300, rest.NoWarnings{}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), appsv1.AddToScheme(scheme), kimv1.AddToScheme(scheme), gardener.AddToScheme(scheme)); err != nil {
		return nil, nil, err
	}
	server, err := client.New(restConfig, client.Options{Scheme: scheme})
	return server, restConfig, err
}

func (c *connection) connect() error {
	if c.kcp != nil {
		return nil
	}
	kcp, restConfig, err := newClient(clientcmd.NewNonInteractiveDeferredLoadingClientConfig(c.rules, &c.overrides))
	if err == nil {
		c.kcp, c.restConfig = client.NewNamespacedClient(kcp, c.namespace), restConfig
	}
	return err
}

func parseSelector(text string) (labels.Selector, error) {
	selector, err := labels.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("--selector: %w", err)
	}
	// Blanks come from a variable that was not set, as in -l "$A $B".
	if text != "" && selector.Empty() {
		return nil, fmt.Errorf("--selector: %q names no label, and would select every Runtime", text)
	}
	return selector, nil
}

// runtimes lists by name.
func (c *connection) runtimes(ctx context.Context, selector string) ([]kimv1.Runtime, error) {
	parsed, err := parseSelector(selector)
	if err != nil {
		return nil, err
	}
	if err := c.connect(); err != nil {
		return nil, err
	}
	var list kimv1.RuntimeList
	if err := c.kcp.List(ctx, &list, client.MatchingLabelsSelector{Selector: parsed}); err != nil {
		return nil, fmt.Errorf("listing the Runtimes: %w", err)
	}
	return list.Items, nil
}

// resolve finds the one Runtime that goes by a name.
func (c *connection) resolve(ctx context.Context, name string) (*kimv1.Runtime, error) {
	if err := c.connect(); err != nil {
		return nil, err
	}
	if len(validation.IsDNS1123Subdomain(name)) == 0 {
		if rt, err := kube.Find[kimv1.Runtime](ctx, c.kcp, c.namespace, name); rt != nil || err != nil {
			return rt, err
		}
	}
	// Not by field selector: the old operator's CRD has none.
	runtimes, err := c.runtimes(ctx, "")
	if err != nil {
		return nil, err
	}
	runtimes = where(runtimes, func(rt *kimv1.Runtime) bool { return goesBy(rt, name) })
	switch len(runtimes) {
	case 0:
		return nil, &unknownName{name: name, namespace: c.namespace}
	case 1:
		return &runtimes[0], nil
	}
	var names []string
	for _, rt := range runtimes {
		names = append(names, rt.Name)
	}
	return nil, fmt.Errorf("%q fits %d Runtimes; name one of them: %s", name, len(names), strings.Join(names, ", "))
}

func goesBy(rt *kimv1.Runtime, name string) bool {
	aliases := []string{rt.Name, rt.Spec.Shoot.Name, rt.ID(), rt.Labels[kimv1.LabelInstanceID], rt.Labels[kimv1.LabelSubaccountID]}
	return name != "" && slices.ContainsFunc(aliases, func(alias string) bool { return strings.EqualFold(alias, name) })
}

type unknownName struct{ name, namespace string }

func (e *unknownName) Error() string {
	return fmt.Sprintf("no Runtime in %s has %q as its name, Shoot name, instance ID or subaccount ID", e.namespace, e.name)
}

// garden reads one Gardener project.
type garden struct {
	client.Reader
	// dryRun has the garden judge a write without making it.
	dryRun  client.Writer
	project config.Gardener
}

func (a *app) garden(ctx context.Context) (*garden, error) {
	if a.gardenPath == "" {
		return nil, errNoGarden
	}
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: a.gardenPath}).Load()
	if err != nil {
		return nil, fmt.Errorf("--gardener-kubeconfig: %w", err)
	}
	if len(file.Clusters) == 0 {
		return nil, fmt.Errorf("--gardener-kubeconfig: %s names no cluster", a.gardenPath)
	}
	source := clientcmd.NewDefaultClientConfig(*file, &clientcmd.ConfigOverrides{Timeout: a.overrides.Timeout})
	server, _, err := newClient(source)
	if err != nil {
		return nil, err
	}
	g := &garden{Reader: server, dryRun: client.NewDryRunClient(server), project: config.Gardener{ProjectName: a.project}}
	if a.project != "" {
		return g, nil
	}
	builder, err := a.builder(ctx)
	if err == nil {
		g.project = builder.Config.Gardener
		return g, nil
	}
	namespace, _, _ := source.Namespace()
	if name, ok := strings.CutPrefix(namespace, "garden-"); ok && a.settings.path == "" {
		g.project.ProjectName = name
		return g, nil
	}
	return nil, fmt.Errorf("the Gardener project is not known (--gardener-project-name): %w", err)
}

func (g *garden) shoots(ctx context.Context, only ...client.ListOption) (map[string]*gardener.Shoot, error) {
	var list gardener.ShootList
	if err := g.List(ctx, &list, append(only, client.InNamespace(g.project.Namespace()))...); err != nil {
		return nil, fmt.Errorf("listing the Shoots: %w", err)
	}
	shoots := make(map[string]*gardener.Shoot, len(list.Items))
	for i := range list.Items {
		shoots[list.Items[i].Name] = &list.Items[i]
	}
	return shoots, nil
}

// world is what the operator judges Seeds by.
func (g *garden) world(ctx context.Context) (seed.World, error) {
	var (
		seeds    gardener.SeedList
		profiles gardener.CloudProfileList
	)
	shoots, err := g.shoots(ctx)
	if err != nil {
		return seed.World{}, err
	}
	if err := errors.Join(g.List(ctx, &seeds), g.List(ctx, &profiles)); err != nil {
		return seed.World{}, fmt.Errorf("listing the Seeds and CloudProfiles: %w", err)
	}
	world := seed.World{Seeds: seeds.Items, Profiles: map[string]gardener.CloudProfileSpec{}, Project: g.project.ProjectName}
	for _, profile := range profiles.Items {
		world.Profiles[profile.Name] = profile.Spec
	}
	world.Usage = helper.CalculateSeedUsage(slices.Collect(maps.Values(shoots)))
	return world, nil
}
