package kimctl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/shoot"
)

const gardenVariable = "GARDENER_KUBECONFIG"

var (
	errNoKubeconfig = errors.New("found no kubeconfig: pass --kubeconfig or set $KUBECONFIG")
	errNoGarden     = errors.New("no access to the garden: pass --gardener-kubeconfig or set $" + gardenVariable)
)

// connection holds the flags that say where KCP and the garden are.
type connection struct {
	kcpFlags            *genericclioptions.ConfigFlags
	namespace           string
	gardenPath, project string

	// client and lister are set by connect, which render never calls.
	client *action.Client
	lister facts.Lister
}

func (c *connection) bindFlags(flags *pflag.FlagSet) {
	c.namespace = kimv1.Namespace
	c.kcpFlags = &genericclioptions.ConfigFlags{KubeConfig: new(""), Context: new(""), Impersonate: new(""), Timeout: new("1m"), Namespace: &c.namespace}
	c.kcpFlags.AddFlags(flags)
	flags.Lookup("kubeconfig").Usage = "KCP's kubeconfig (default: as kubectl)"
	flags.Lookup("context").Usage = "The context in KCP's kubeconfig"
	flags.Lookup("as").Usage = "The user to act as in KCP"
	flags.Lookup("request-timeout").Usage = "How long one request may take, such as 30s"
	flags.Lookup("namespace").Usage = "The namespace of the Runtimes"
	flags.StringVar(&c.gardenPath, "gardener-kubeconfig", os.Getenv(gardenVariable), "The garden's kubeconfig (default: $"+gardenVariable+")")
	flags.StringVar(&c.project, "gardener-project-name", "", "The Gardener project (default: from the configuration, or the namespace in the garden's kubeconfig)")
}

// kcpConfig refuses what kubectl would fall back on without any kubeconfig: a server on localhost.
func (c *connection) kcpConfig() (*rest.Config, error) {
	loader := c.kcpFlags.ToRawKubeConfigLoader()
	restConfig, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) || err == nil && restConfig.Host == clientcmd.ClusterDefaults.Server {
		return nil, errNoKubeconfig
	}
	return restConfig, err
}

func newClient(restConfig *rest.Config) (client.Client, *http.Client, error) {
	restConfig.QPS, restConfig.Burst, restConfig.WarningHandler = 50, 300, rest.NoWarnings{}
	scheme := runtime.NewScheme()
	httpClient, err := rest.HTTPClientFor(restConfig)
	if err := errors.Join(err, corev1.AddToScheme(scheme), appsv1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme), kimv1.AddToScheme(scheme), gardener.AddToScheme(scheme),
		apiutil.AddToProtobufScheme(gardener.AddToScheme)); err != nil {
		return nil, nil, err
	}
	server, err := client.New(restConfig, client.Options{Scheme: scheme, HTTPClient: httpClient, FieldOwner: "kimctl"})
	return server, httpClient, err
}

func (a *app) connect() error {
	if a.client != nil {
		return nil
	}
	if _, err := facts.ParseSelector(a.selector); err != nil {
		return err
	}
	restConfig, err := a.kcpConfig()
	if err != nil {
		return err
	}
	server, httpClient, err := newClient(restConfig)
	if err != nil {
		return err
	}
	a.lister.Namespace = a.namespace
	a.lister.REST, err = apiutil.RESTClientForGVK(kimv1.GroupVersion.WithKind("Runtime"), true, false, restConfig, serializer.NewCodecFactory(server.Scheme()), httpClient)
	if err != nil {
		return err
	}
	kcp := client.NewNamespacedClient(server, a.namespace)
	a.client = &action.Client{KCP: kcp, Lister: a.lister, Facts: facts.New(kcp, nil, shoot.Builder{}, a.namespace), Garden: a.garden, Builder: a.builder, Spell: a.quoted, Warn: a.warn, Reason: a.reason}
	return nil
}

func (a *app) garden(ctx context.Context) (facts.Project, error) {
	if a.gardenPath == "" {
		return facts.Project{}, errNoGarden
	}
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: a.gardenPath}).Load()
	if err != nil {
		return facts.Project{}, fmt.Errorf("--gardener-kubeconfig: %w", err)
	}
	if len(file.Clusters) == 0 {
		return facts.Project{}, fmt.Errorf("--gardener-kubeconfig: %s names no cluster", a.gardenPath)
	}
	source := clientcmd.NewDefaultClientConfig(*file, &clientcmd.ConfigOverrides{Timeout: *a.kcpFlags.Timeout})
	restConfig, err := source.ClientConfig()
	if err != nil {
		return facts.Project{}, fmt.Errorf("--gardener-kubeconfig: %w", err)
	}
	server, _, err := newClient(restConfig)
	if err != nil {
		return facts.Project{}, err
	}
	name, err := a.projectName(ctx, source)
	return facts.Project{Client: client.NewDryRunClient(server), Gardener: config.Gardener{ProjectName: name}}, err
}

func (a *app) projectName(ctx context.Context, gardenKubeconfig clientcmd.ClientConfig) (string, error) {
	if a.project != "" {
		return a.project, nil
	}
	builder, err := a.builder(ctx)
	if err == nil {
		return builder.Config.Gardener.ProjectName, nil
	}
	namespace, _, namespaceErr := gardenKubeconfig.Namespace()
	if name, ok := strings.CutPrefix(namespace, "garden-"); ok && a.settings.path == "" {
		return name, nil
	}
	return "", fmt.Errorf("the Gardener project is not known (--gardener-project-name): %w", errors.Join(err, namespaceErr))
}

// resolve finds the one Runtime that goes by a name.
func (a *app) resolve(ctx context.Context, name string) (*kimv1.Runtime, error) {
	if err := a.connect(); err != nil {
		return nil, err
	}
	return a.client.Facts.Named(ctx, name)
}

func (a *app) inventory(ctx context.Context) (inventory.Inventory, error) {
	if err := a.connect(); err != nil {
		return inventory.Inventory{}, err
	}
	return a.client.Facts.Inventory(ctx)
}
