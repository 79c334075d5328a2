package provider

import (
	kimv1 "github.com/kyma-project/kim/api/v1"
)

// OpenStackSettings is the section openstack of the configuration.
type OpenStackSettings struct {
	Common
	FloatingPoolName     string `json:"floatingPoolName"`
	LoadBalancerProvider string `json:"loadBalancerProvider"`
	ExposureClassName    string `json:"exposureClassName"`
}

var openStack = Provider{
	Type:   kimv1.ProviderOpenStack,
	common: func(s *Settings) *Common { return &s.OpenStack.Common },
	defaults: func(s *Settings) {
		fill(&s.OpenStack.CloudProfileName, "converged-cloud-kyma")
		fill(&s.OpenStack.FloatingPoolName, "FloatingIP-external-kyma-01")
		fill(&s.OpenStack.LoadBalancerProvider, "f5")
		fill(&s.OpenStack.ExposureClassName, "converged-cloud-internet")
	},
	Configs: func(shoot NewShoot) Configs {
		settings := shoot.Settings.OpenStack
		return Configs{
			Infrastructure: openStackInfrastructure{FloatingPoolName: settings.FloatingPoolName, Networks: workerNetworks{Workers: shoot.Nodes}},
			ControlPlane:   openStackControlPlane{LoadBalancerProvider: settings.LoadBalancerProvider},
			ExposureClass:  settings.ExposureClassName,
		}
	},

	SmallestSubnet: 30,
}

type openStackInfrastructure struct {
	FloatingPoolName string         `json:"floatingPoolName"`
	Networks         workerNetworks `json:"networks"`
}

type openStackControlPlane struct {
	LoadBalancerProvider string `json:"loadBalancerProvider"`
}
