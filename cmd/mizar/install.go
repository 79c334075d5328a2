package main

import (
	"context"
	"flag"

	"github.com/kyma-project/kim/internal/companions/mizar/cni"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

func bindInstall(flags *flag.FlagSet) func(context.Context) error {
	binDir := flags.String("bin-dir", "/opt/cni/bin", "Where the container runtime looks for plugins.")
	confDir := flags.String("conf-dir", "/etc/cni/net.d", "Where it looks for networks.")
	socket := flags.String("socket", daemonapi.DefaultSocket, "The daemon's socket, as the node sees it.")
	return func(context.Context) error { return cni.Install(*binDir, *confDir, *socket) }
}
