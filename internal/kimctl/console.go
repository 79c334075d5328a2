package kimctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/kyma-project/kim/internal/console"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/view"
)

// A consoleRun is one run of console.
type consoleRun struct {
	*app
	listen, certificates, title string
	shared                      bool
	dashboard                   *url.URL
}

func (a *app) consoleCommand(version string) *cobra.Command {
	c := &consoleRun{app: a}
	command := &cobra.Command{
		Use:   "console",
		Short: "Show the fleet in a web browser, until Ctrl-C",
		Long:  "Show the fleet in a web browser, until Ctrl-C. The first line of the output is the link to open.\nThe console only reads, and needs only the role kim-viewer.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			program := a.name
			// A shared console's own flags say nothing about how its visitors reach KCP.
			if !c.shared {
				program = programWithFlags(a.name, command)
			}
			return c.run(command.Context(), console.Options{Version: version, Commands: spelling(program)})
		},
	}
	flags := command.Flags()
	flags.StringVar(&c.listen, "listen", "127.0.0.1:0", "The `address` to serve at; port 0 is any free one. Beyond loopback it needs --shared")
	flags.BoolVar(&c.shared, "shared", false, "Admit everyone with a bearer token that KCP allows to list Runtimes, instead of those with the link")
	flags.StringVar(&c.certificates, "cert-path", "", "With --shared, the `directory` with tls.crt and tls.key (default: a self-signed certificate beyond loopback, and no TLS on loopback)")
	flags.StringVar(&c.title, "title", "", "The landscape's name on each page (default: the kubeconfig's context)")
	flags.Func("gardener-dashboard-url", "The `URL` of Gardener's dashboard, for a link to each Shoot", func(text string) (err error) {
		c.dashboard, err = url.Parse(strings.TrimSpace(text))
		if err != nil || c.dashboard.Host == "" || c.dashboard.User != nil || c.dashboard.Scheme != "https" && c.dashboard.Scheme != "http" {
			return errors.New("want a URL without credentials, such as https://dashboard.garden.example.org")
		}
		return nil
	})
	return command
}

// spelling is the program's name, with the flags that lead it to the console's KCP.
type spelling string

func (program spelling) Action(action view.Action) string {
	return commandOf(string(program), action)
}

func (program spelling) Upgrade(upgrade view.Upgrade) string {
	return upgradeCommand(string(program), upgrade, nil)
}

func (c *consoleRun) validate() error {
	if _, _, err := net.SplitHostPort(c.listen); err != nil {
		return fmt.Errorf("--listen: want HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	switch {
	case c.shared:
		return nil
	case !console.IsLoopback(c.listen):
		return fmt.Errorf("--listen: %s is not on loopback, so others could reach the console; use an address such as 127.0.0.1:8080, or --shared to have KCP check each visitor's token", c.listen)
	case c.certificates != "":
		return errors.New("--cert-path needs --shared")
	}
	return nil
}

func (c *consoleRun) run(ctx context.Context, options console.Options) error {
	if err := c.validate(); err != nil {
		return err
	}
	restConfig, err := c.consoleConfig()
	if err != nil {
		return err
	}
	kcp, err := facts.ConnectViewer(restConfig, c.namespace)
	if err != nil {
		return err
	}
	listener, link, err := c.open(ctx, kcp, &options)
	if err != nil {
		return err
	}
	var output sync.Mutex
	options.KCP, options.Namespace, options.Dashboard, options.Project = cmp.Or(c.title, c.contextName(), restConfig.Host), c.namespace, c.dashboard, c.project
	options.Warn = func(err error) {
		output.Lock()
		defer output.Unlock()
		c.warn(err.Error())
	}
	watcher := facts.NewWatcher()
	pages, err := console.New(options, watcher.Latest())
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	c.out.Line("%s", link)
	c.err.Line("The console shows %s, and only reads. Ctrl-C stops it.", options.KCP)

	// Nearly all of the memory is the fleet, which stays. By default, Go would let as much garbage again pile up beside it.
	defer debug.SetGCPercent(debug.SetGCPercent(50))
	ctx, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop()
	watching.Go(func() { watcher.Run(ctx, kcp, pages.Publish) })
	return pages.Serve(ctx, listener)
}

// consoleConfig takes the pod's service account if a shared console has no kubeconfig.
func (c *consoleRun) consoleConfig() (*rest.Config, error) {
	restConfig, err := c.kcpConfig()
	if c.shared && errors.Is(err, errNoKubeconfig) {
		inCluster, podErr := rest.InClusterConfig()
		if !errors.Is(podErr, rest.ErrNotInCluster) {
			return inCluster, podErr
		}
	}
	// 'kubectl proxy' would answer for every token with its own credentials.
	if err == nil && c.shared && !rest.IsConfigTransportTLS(*restConfig) {
		return nil, fmt.Errorf("--shared sends each visitor's token to KCP, and %s has no TLS", restConfig.Host)
	}
	return restConfig, err
}

// contextName is empty in a pod.
func (c *consoleRun) contextName() string {
	file, err := c.kcpFlags.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return "" // The same file has been loaded for the connection.
	}
	return cmp.Or(*c.kcpFlags.Context, file.CurrentContext)
}

// open listens, and sets the guard that fits.
func (c *consoleRun) open(ctx context.Context, kcp *facts.Viewer, options *console.Options) (_ net.Listener, link string, _ error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.listen)
	if err != nil {
		return nil, "", fmt.Errorf("--listen: %w", err)
	}
	address, _ := listener.Addr().(*net.TCPAddr)
	if !c.shared {
		options.Guard, link = console.NewLinkGuard(address)
		return listener, link, nil
	}
	options.Guard = console.NewTokenGuard(kcp.MayListRuntimes)
	if address.IP.IsLoopback() && c.certificates == "" {
		return listener, "http://" + address.String() + "/", nil
	}
	// The visitors' tokens are good for KCP itself, so they cross no network in the clear.
	secure, err := console.WithTLS(listener, c.certificates)
	if err != nil {
		return nil, "", errors.Join(fmt.Errorf("--cert-path: %w", err), listener.Close())
	}
	return secure, "https://" + address.String() + "/", nil
}
