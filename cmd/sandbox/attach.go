package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// loopbackServer refuses any other server: the manager would take its Runtimes' Shoots for lost.
func loopbackServer(path string) (*rest.Config, error) {
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}).Load()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("%s has no current context with a server", path)
	} else if err != nil {
		return nil, err
	}
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	if !isLoopback(server.Hostname()) {
		return nil, fmt.Errorf("%s is not on loopback; the sandbox attaches only to a test's own API server", config.Host)
	}
	return config, rest.LoadTLSFiles(config)
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// serve says that the sandbox is ready, and keeps it up until it is stopped, or KCP or the manager is gone.
func (d *demo) serve(ctx context.Context, operator *landscape.Operator) error {
	if d.readyFile != "" {
		ready := landscape.ReadyFile{
			KCPKubeconfig: d.Path("kcp.kubeconfig"), GardenKubeconfig: d.Path("garden.kubeconfig"), Config: d.Path("config/config.yaml"),
			ManagerLog: operator.LogPath, MetricsAddress: operator.MetricsAddress,
		}
		if d.console != nil {
			ready.ConsoleURL = d.console.URL
		}
		text, err := json.MarshalIndent(ready, "", "  ")
		// In one step, since the caller reads it as soon as it exists.
		if err == nil {
			err = os.WriteFile(d.readyFile+".new", text, 0o600)
		}
		if err == nil {
			err = os.Rename(d.readyFile+".new", d.readyFile)
		}
		if err != nil {
			return fmt.Errorf("--ready-file: %w", err)
		}
		defer func() { _ = os.Remove(d.readyFile) }()
	}
	fmt.Println("The sandbox is ready.")
	if d.console != nil {
		if err := d.bringUpFleet(ctx, operator); err != nil {
			return err
		}
		if err := d.troubleFleet(ctx, operator); err != nil {
			return err
		}
	}
	return d.follow(ctx, operator, func(map[string]kimv1.State) bool { return false })
}
