package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"

	"github.com/kyma-project/kim/internal/companions/mizar/cni"
	"github.com/kyma-project/kim/internal/companions/mizar/daemon"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/datapath"
)

func bindUninstall(flags *flag.FlagSet) func(context.Context) error {
	pinDir := flags.String("pin-dir", defaultPinDir, "Where the daemon has pinned the eBPF maps and links.")
	stateDir := flags.String("state-dir", defaultStateDir, "Where the daemon has kept what the operators have sent.")
	socket := flags.String("socket", daemonapi.DefaultSocket, "The daemon's socket.")
	binDir, confDir := bindCNIDirs(flags)
	force := flags.Bool("force", false, "Go on although pods still have interfaces, and cut those pods off.")
	return func(context.Context) error {
		if running, err := net.Dial("unix", *socket); err == nil {
			return errors.Join(fmt.Errorf("the daemon still runs, and listens on %s; remove its DaemonSet first", *socket), running.Close())
		}
		if err := datapath.Uninstall(*pinDir, *force); err != nil {
			return err
		}
		return errors.Join(cni.Uninstall(*binDir, *confDir), daemon.RemoveState(*stateDir))
	}
}
