package shoot

import (
	"cmp"
	"net/netip"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/provider"
)

// infrastructure writes the provider's configs at creation. Afterwards it only appends zones.
var infrastructure = part{
	name:   "zones",
	inputs: func(b *build) any { return slices.Sorted(slices.Values(zonesOf(b.spec.Provider.Pools()))) },
	apply: func(b *build) error {
		if b.cloud.Type == "" {
			return invalid("spec.shoot.provider.type", "%q is not one of %v", b.spec.Provider.Type, kimv1.Providers)
		}
		nodes, err := netip.ParsePrefix(string(b.spec.Networking.Nodes))
		if err != nil || !nodes.Addr().Is4() {
			return invalid(provider.NodesField, "%q is not an IPv4 CIDR", b.spec.Networking.Nodes)
		}
		if b.creating() {
			if len(b.zones()) == 0 && !b.cloud.ZonesOptional {
				return invalid(provider.ZonesField, "%s needs at least one zone", b.cloud.Type)
			}
			if err := b.checkRanges(nodes); err != nil {
				return err
			}
			b.addConfigs(provider.Configs{Infrastructure: b.cloud.Kind("InfrastructureConfig"), ControlPlane: b.cloud.Kind("ControlPlaneConfig")})
			b.addConfigs(b.cloud.Configs(provider.NewShoot{Settings: b.Config.Provider.Settings, Nodes: nodes, Zones: b.zones()}))
		}
		if b.cloud.Subnets == nil {
			return nil
		}
		return b.addSubnets(nodes.Masked())
	},
}

// zones are those of the Shoot's pools, in order of first use.
func (b *build) zones() []string {
	return zonesOf(b.shoot.Spec.Provider.Workers)
}

func zonesOf(pools []gardener.Worker) []string {
	var zones []string
	for _, pool := range pools {
		zones = distinct(zones, pool.Zones)
	}
	return zones
}

func (b *build) addConfigs(configs provider.Configs) {
	spec := &b.shoot.Spec
	add := func(config **runtime.RawExtension, fields any) {
		if fields != nil {
			*config = mergeConfig(*config, fields)
		}
	}
	add(&spec.Provider.InfrastructureConfig, configs.Infrastructure)
	add(&spec.Provider.ControlPlaneConfig, configs.ControlPlane)
	add(&spec.Networking.ProviderConfig, configs.Networking)
	spec.ExposureClassName = cmp.Or(optional(configs.ExposureClass), spec.ExposureClassName)
}
