package operator

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/controller/incluster"
)

// featureFlags are the settings of the features that are off by default.
type featureFlags struct {
	cacheListener string
	cachePeriod   time.Duration
	bootstrapper  incluster.Bootstrapper
}

func (f *featureFlags) bind(set *flag.FlagSet) {
	set.StringVar(&f.cacheListener, "registry-cache-listener-port", "8082", "Port, or host:port, for the clusters' events; 0 turns the listener off.")
	set.DurationVar(&f.cachePeriod, "registry-cache-reconcile-period", time.Hour, "How often each cluster's RegistryCacheConfigs are read without an event.")

	const prefix = "runtime-bootstrapper-"
	b := &f.bootstrapper
	set.StringVar(&b.Manifests, prefix+"manifests-config-map-name", "runtime-bootstrapper-manifests", "The ConfigMap in KCP with the key manifests.yaml.")
	set.StringVar(&b.Config, prefix+"kcp-config-name", "rt-bootstrapper-config", "The ConfigMap in KCP with the bootstrapper's configuration.")
	set.StringVar(&b.PullSecret, prefix+"kcp-pull-secret-name", "", "The pull Secret in KCP, if any.")
	set.StringVar(&b.InCluster.Config, prefix+"skr-config-name", "rt-bootstrapper-config", "Name of the configuration's copy in each cluster.")
	set.StringVar(&b.InCluster.PullSecret, prefix+"skr-pull-secret-name", "registry-credentials", "Name of the pull Secret's copy in each cluster.")
	set.StringVar(&b.InCluster.TrustBundle, prefix+"skr-cluster-trust-bundle", "", "Name of the ClusterTrustBundle's copy in each cluster.")
	set.StringVar(&b.InCluster.Namespace, prefix+"skr-namespace", "kyma-system", "Namespace of the copies and of the Deployment.")
	set.StringVar(&b.InCluster.Deployment, prefix+"skr-deployment-name", "rt-bootstrapper-controller-manager", "The Deployment that shows whether the bootstrapper is ready.")
}

func (f *featureFlags) validate(on config.Features, require func(ok bool, problem string)) {
	require(f.cachePeriod >= time.Second, "--registry-cache-reconcile-period must be at least 1s")
	_, err := f.listenAddress()
	require(err == nil, fmt.Sprintf("--registry-cache-listener-port: %v", err))
	if b := &f.bootstrapper; on.Bootstrapper {
		for name, missing := range map[string]bool{
			"manifests-config-map-name": b.Manifests == "",
			"kcp-config-name":           b.Config == "",
			"skr-config-name":           b.InCluster.Config == "",
			"skr-namespace":             b.InCluster.Namespace == "",
			"skr-deployment-name":       b.InCluster.Deployment == "",
			"skr-pull-secret-name":      b.InCluster.PullSecret == "" && b.PullSecret != "",
			"skr-cluster-trust-bundle":  b.InCluster.TrustBundle == "" && on.TrustBundle != "",
		} {
			require(!missing, "--runtime-bootstrapper-"+name+" needs a name")
		}
	}
}

// listenAddress is empty for no listener.
func (f *featureFlags) listenAddress() (string, error) {
	address := f.cacheListener
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	_, port, splitErr := net.SplitHostPort(address)
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case errors.Join(splitErr, err) != nil:
		return "", fmt.Errorf("%q is not a port or host:port", f.cacheListener)
	case number == 0:
		return "", nil
	}
	return address, nil
}

// advertised is where another replica reaches a listener. It is empty if that is not known.
func advertised(listenAddress, podIP string) (string, error) {
	host, port, err := net.SplitHostPort(listenAddress)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = podIP
	}
	if err != nil || host == "" {
		return "", err
	}
	return net.JoinHostPort(host, port), nil
}
