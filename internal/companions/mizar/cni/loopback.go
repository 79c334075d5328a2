package cni

import (
	"context"
	"net"

	"github.com/containernetworking/cni/pkg/types"
	current "github.com/containernetworking/cni/pkg/types/100"
)

const loopbackInterface = "lo"

// addLoopback is the ADD of the plugin loopback, which containerd calls for each sandbox beside the network's own plugin.
func addLoopback(_ context.Context, r request) error {
	result, err := r.previousResult()
	if err != nil {
		return err
	}
	if err := setLoopbackUp(r.Netns); err != nil {
		return err
	}
	// In a chain, a runtime could take the loopback address for the pod's.
	if r.config.RawPrevResult == nil {
		result.Interfaces = []*current.Interface{{Name: loopbackInterface, Sandbox: r.Netns}}
		result.IPs = []*current.IPConfig{{Interface: new(0), Address: net.IPNet{IP: net.IPv4(127, 0, 0, 1), Mask: net.CIDRMask(8, 32)}}}
	}
	return types.PrintResult(result, r.config.CNIVersion)
}

func checkLoopback(_ context.Context, r request) error {
	return requireLoopbackUp(r.Netns)
}

// delLoopback has nothing to free, since the interface goes with its namespace.
func delLoopback(context.Context, request) error {
	return nil
}
