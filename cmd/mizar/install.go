package main

import (
	"context"
	"flag"

	"github.com/kyma-project/kim/internal/companions/mizar/cni"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

func bindInstall(flags *flag.FlagSet) func(context.Context) error {
	binDir, confDir := bindCNIDirs(flags)
	socket := flags.String("socket", daemonapi.DefaultSocket, "The daemon's socket, as the node sees it.")
	return func(context.Context) error { return cni.Install(*binDir, *confDir, *socket) }
}

func bindCNIDirs(flags *flag.FlagSet) (binDir, confDir *string) {
	return flags.String("bin-dir", "/opt/cni/bin", "Where the container runtime looks for plugins."),
		flags.String("conf-dir", "/etc/cni/net.d", "Where the container runtime looks for networks.")
}
