package seed

import (
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// Slim drops from a Seed what neither a rule nor the inventory reads. A heartbeat then changes nothing but the resource version.
func Slim(seed *gardener.Seed) {
	status := seed.Status
	seed.Status = gardener.SeedStatus{Allocatable: status.Allocatable}
	if status.LastOperation != nil {
		seed.Status.LastOperation = &gardener.LastOperation{}
	}
	for _, condition := range status.Conditions {
		seed.Status.Conditions = append(seed.Status.Conditions, gardener.Condition{Type: condition.Type, Status: condition.Status})
	}
}

// SlimProfile drops from a CloudProfile what neither a rule, the inventory nor the check of a rollout reads.
func SlimProfile(profile *gardener.CloudProfile) {
	profile.Annotations = nil
	profile.Spec.ProviderConfig, profile.Spec.CABundle, profile.Spec.VolumeTypes = nil, nil, nil
	for i, machine := range profile.Spec.MachineTypes {
		profile.Spec.MachineTypes[i] = gardener.MachineType{Name: machine.Name, Usable: machine.Usable, Architecture: machine.Architecture, Capabilities: machine.Capabilities}
	}
	profile.Status = gardener.CloudProfileStatus{}
}
