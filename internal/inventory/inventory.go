// Package inventory describes the garden's Seeds and versions, so that people need only KCP to ask about them. It is pure.
package inventory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/kyma-project/kim/internal/seed"
)

const (
	// ConfigMapName is where the operator keeps the inventory in KCP.
	ConfigMapName = "kim-inventory"
	configMapKey  = "inventory.json"

	// Kubernetes is the component of a control plane's version.
	Kubernetes = "Kubernetes"
	// PoolKubernetes is that of a version which a pool has of its own. Every other component is the name of an image.
	PoolKubernetes = "PoolKubernetes"
)

// Inventory is what the operator last saw. It changes only with the garden, never with the time.
type Inventory struct {
	OperatorVersion string `json:"operatorVersion"`
	Seeds           []Seed `json:"seeds"`
	// Offers has the versions of each CloudProfile, by component.
	Offers map[string]map[string][]Offer `json:"offers"`
}

// Seed is the health and the size of one.
type Seed struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
	Region   string `json:"region"`
	// Conditions has the status of each.
	Conditions map[gardener.ConditionType]gardener.ConditionStatus `json:"conditions"`
	// Stopped says that an emergency stop keeps its gardenlet from working on any Shoot.
	Stopped bool `json:"stopped,omitempty"`
	// Objection says why the Seed takes no new Shoot at all.
	Objection string   `json:"objection,omitempty"`
	Taints    []string `json:"taints,omitempty"`
	// Capacity is how many Shoots it can host, of all projects, or nil for any number.
	Capacity *int64 `json:"capacity,omitempty"`
}

// Offer is a version in a CloudProfile.
type Offer struct {
	Version   string                    `json:"version"`
	Lifecycle []gardener.LifecycleStage `json:"lifecycle"`
	// Supports lists an image's architectures and additional container runtimes.
	Supports []string `json:"supports,omitempty"`
	// Kubelets is an image's constraint on the version of the kubelet, or empty.
	Kubelets string `json:"kubelets,omitempty"`
}

// OfferOf takes a version with either of Gardener's ways to say its lifecycle.
func OfferOf(version gardener.ExpirableVersion) Offer {
	return Offer{Version: version.Version, Lifecycle: helper.ToLifecycleStages(version)}
}

// Classification follows Gardener's own helper, which reads the system's clock.
func (o Offer) Classification(now time.Time) gardener.VersionClassification {
	classification := gardener.ClassificationUnavailable
	for _, stage := range o.Lifecycle {
		if stage.StartTime == nil || stage.StartTime.Time.Before(now) {
			classification = stage.Classification
		}
	}
	return classification
}

// Expiry is zero for a version without one. That of a version which has always been expired is the Unix epoch.
func (o Offer) Expiry() time.Time {
	for _, stage := range o.Lifecycle {
		if stage.Classification == gardener.ClassificationExpired {
			if stage.StartTime == nil {
				return time.Unix(0, 0).UTC()
			}
			return stage.StartTime.UTC()
		}
	}
	return time.Time{}
}

func imageOfferOf(version gardener.MachineImageVersion, profile gardener.CloudProfileSpec) Offer {
	offer := OfferOf(version.ExpirableVersion)
	offer.Supports = slices.Clone(helper.GetArchitecturesFromImageVersion(version, profile.MachineCapabilities))
	for _, cri := range version.CRI {
		for _, runtime := range cri.ContainerRuntimes {
			offer.Supports = append(offer.Supports, runtime.Type)
		}
	}
	offer.Kubelets = ptr.Deref(version.KubeletVersionConstraint, "")
	return offer
}

// offers is nil for a CloudProfile that is not known.
func (i Inventory) offers(cloudProfile, component string) []Offer {
	if component == PoolKubernetes {
		component = Kubernetes
	}
	return i.Offers[cloudProfile][component]
}

// Of describes the garden. The world's profiles may include NamespacedCloudProfiles.
func Of(world seed.World, operatorVersion string) Inventory {
	inventory := Inventory{OperatorVersion: operatorVersion, Offers: map[string]map[string][]Offer{}}
	for i := range world.Seeds {
		inventory.Seeds = append(inventory.Seeds, SeedOf(&world.Seeds[i]))
	}
	slices.SortFunc(inventory.Seeds, func(a, b Seed) int { return cmp.Compare(a.Name, b.Name) })
	for name, profile := range world.Profiles {
		offers := map[string][]Offer{}
		for _, version := range profile.Kubernetes.Versions {
			offers[Kubernetes] = append(offers[Kubernetes], OfferOf(version))
		}
		for _, image := range profile.MachineImages {
			for _, version := range image.Versions {
				offers[image.Name] = append(offers[image.Name], imageOfferOf(version, profile))
			}
		}
		inventory.Offers[name] = offers
	}
	return inventory
}

// Seed is nil if the garden has none of this name.
func (i Inventory) Seed(name string) *Seed {
	if n := slices.IndexFunc(i.Seeds, func(s Seed) bool { return s.Name == name }); n >= 0 {
		return &i.Seeds[n]
	}
	return nil
}

// Trouble says why no operation on the Seed's Shoots moves on. It is empty if they do.
func (s Seed) Trouble() string {
	switch {
	case s.Conditions[gardener.GardenletReady] != gardener.ConditionTrue:
		return "its gardenlet is not ready"
	case s.Stopped:
		return "it is under an emergency stop"
	}
	return ""
}

// SeedOf describes one.
func SeedOf(live *gardener.Seed) Seed {
	s := Seed{
		Name: live.Name, Provider: live.Spec.Provider.Type, Region: live.Spec.Provider.Region,
		Conditions: map[gardener.ConditionType]gardener.ConditionStatus{}, Objection: seed.Unusable(live),
		Stopped: helper.HasShootReconciliationsDisabledAnnotation(live),
	}
	for _, condition := range live.Status.Conditions {
		s.Conditions[condition.Type] = condition.Status
	}
	for _, taint := range live.Spec.Taints {
		s.Taints = append(s.Taints, taint.Key)
	}
	if capacity, limited := live.Status.Allocatable[gardener.ResourceShoots]; limited {
		s.Capacity = new(capacity.Value())
	}
	return s
}

// Data returns the data of the ConfigMap.
func (i Inventory) Data() (map[string]string, error) {
	text, err := json.Marshal(i)
	return map[string]string{configMapKey: string(text)}, err
}

// Read takes the data of the ConfigMap.
func Read(data map[string]string) (inventory Inventory, err error) {
	if err := json.Unmarshal([]byte(data[configMapKey]), &inventory); err != nil {
		return Inventory{}, fmt.Errorf("the key %s of the ConfigMap %s cannot be read: %w", configMapKey, ConfigMapName, err)
	}
	return inventory, nil
}
