// Package cni is the CNI plugin. It checks the container runtime's request, and leaves the work to the node's daemon.
package cni

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/containernetworking/cni/pkg/skel"
	"github.com/containernetworking/cni/pkg/types"
	current "github.com/containernetworking/cni/pkg/types/100"
	"github.com/containernetworking/cni/pkg/version"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// errNotAvailable is the specification's code for a plugin that cannot serve an ADD.
const errNotAvailable = 50

// Main serves the command in the environment, and exits if it fails. The program's file name says which plugin it is.
func Main() {
	commands := skel.CNIFuncs{Add: with(add), Check: with(check), Del: with(del), GC: with(gc), Status: with(status)}
	if filepath.Base(os.Args[0]) == loopbackFile {
		commands = skel.CNIFuncs{Add: with(addLoopback), Check: with(checkLoopback), Del: with(delLoopback)}
	}
	skel.PluginMainFuncs(commands, version.VersionsStartingFrom("0.3.0"), "Mizar's CNI plugin")
}

type config struct {
	types.PluginConf

	// Socket is the path of the daemon's socket.
	Socket string `json:"socket"`
}

type request struct {
	*skel.CmdArgs

	config config
	daemon daemonapi.LocalClient
}

func with(command func(context.Context, request) error) func(*skel.CmdArgs) error {
	return func(args *skel.CmdArgs) error {
		r := request{CmdArgs: args, config: config{Socket: daemonapi.DefaultSocket}}
		if err := json.Unmarshal(args.StdinData, &r.config); err != nil {
			return types.NewError(types.ErrDecodingFailure, "reading the network configuration", err.Error())
		}
		r.daemon = daemonapi.NewLocalClient(r.config.Socket)
		err := command(context.Background(), r)
		if refusal, refused := errors.AsType[*daemonapi.Error](err); refused && refusal.Status == http.StatusServiceUnavailable {
			return types.NewError(types.ErrTryAgainLater, refusal.Message, "")
		}
		if daemonIsDown(err) {
			return types.NewError(types.ErrTryAgainLater, "Mizar's daemon does not answer on "+r.config.Socket, err.Error())
		}
		return err
	}
}

func daemonIsDown(err error) bool {
	_, unreachable := errors.AsType[*net.OpError](err)
	return unreachable
}

// previousResult is what the plugins before this one have made. It is empty if there are none.
func (r request) previousResult() (*current.Result, error) {
	if r.config.RawPrevResult == nil {
		return &current.Result{CNIVersion: current.ImplementedSpecVersion}, nil
	}
	if err := version.ParsePrevResult(&r.config.PluginConf); err != nil {
		return nil, types.NewError(types.ErrDecodingFailure, "reading prevResult", err.Error())
	}
	return current.NewResultFromResult(r.config.PrevResult)
}

func (r request) attachment() daemonapi.Attachment {
	return daemonapi.Attachment{ContainerID: r.ContainerID, Interface: r.IfName}
}

func (r request) sandbox() (daemonapi.Sandbox, error) {
	args := struct {
		types.CommonArgs

		K8S_POD_UID types.UnmarshallableString //nolint:revive // LoadArgs finds it by the name of the argument.
	}{CommonArgs: types.CommonArgs{IgnoreUnknown: true}}
	if err := types.LoadArgs(r.Args, &args); err != nil {
		return daemonapi.Sandbox{}, types.NewError(types.ErrInvalidEnvironmentVariables, "reading CNI_ARGS", err.Error())
	}
	if args.K8S_POD_UID == "" {
		return daemonapi.Sandbox{}, types.NewError(types.ErrInvalidEnvironmentVariables, "CNI_ARGS must name the pod in K8S_POD_UID", "")
	}
	return daemonapi.Sandbox{Attachment: r.attachment(), PodUID: string(args.K8S_POD_UID), Netns: r.Netns}, nil
}

func addressOf(connection daemonapi.Connection) net.IPNet {
	return net.IPNet{IP: connection.Pod.Address.Addr().AsSlice(), Mask: net.CIDRMask(connection.Pod.Address.Bits(), 32)}
}

func add(ctx context.Context, r request) error {
	sandbox, err := r.sandbox()
	if err != nil {
		return err
	}
	result, err := r.previousResult()
	if err != nil {
		return err
	}
	connection, err := r.daemon.Add(ctx, sandbox)
	if err != nil {
		return err
	}
	gateway := net.IP(connection.Pod.Gateway.AsSlice())
	result.Interfaces = append(result.Interfaces,
		&current.Interface{Name: connection.HostInterface},
		&current.Interface{Name: r.IfName, Mac: connection.MAC, Mtu: connection.MTU, Sandbox: r.Netns})
	result.IPs = append(result.IPs, &current.IPConfig{Interface: new(len(result.Interfaces) - 1), Address: addressOf(connection), Gateway: gateway})
	result.Routes = append(result.Routes, &types.Route{Dst: net.IPNet{IP: net.IPv4zero, Mask: net.CIDRMask(0, 32)}, GW: gateway})
	return types.PrintResult(result, r.config.CNIVersion)
}

func check(ctx context.Context, r request) error {
	sandbox, err := r.sandbox()
	if err != nil {
		return err
	}
	connection, err := r.daemon.Check(ctx, sandbox)
	if err != nil || r.config.RawPrevResult == nil {
		return err
	}
	previous, err := r.previousResult()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(previous.IPs, func(ip *current.IPConfig) bool { return ip.Address.String() == connection.Pod.Address.String() }) {
		return fmt.Errorf("the pod has the address %s, which the result of its ADD lacks", connection.Pod.Address)
	}
	return nil
}

// del needs no daemon, since the kubelet keeps a pod Terminating until its DEL has succeeded. The daemon clears away
// what a missing veth has left when it starts.
func del(ctx context.Context, r request) error {
	if err := r.daemon.Delete(ctx, r.attachment()); !daemonIsDown(err) {
		return err
	}
	if err := deleteVeth(r.attachment()); err != nil {
		return err
	}
	// A daemon that has started meanwhile may still have seen the veth.
	if err := r.daemon.Delete(ctx, r.attachment()); !daemonIsDown(err) {
		return err
	}
	return nil
}

func gc(ctx context.Context, r request) error {
	var valid []daemonapi.Attachment
	for _, attachment := range r.config.ValidAttachments {
		valid = append(valid, daemonapi.Attachment{ContainerID: attachment.ContainerID, Interface: attachment.IfName})
	}
	return r.daemon.DeleteOthers(ctx, valid)
}

func status(ctx context.Context, r request) error {
	if err := r.daemon.Status(ctx); err != nil {
		return types.NewError(errNotAvailable, "Mizar's daemon is not ready", err.Error())
	}
	return nil
}
