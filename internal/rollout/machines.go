package rollout

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

var machinePattern = regexp.MustCompile(`^[\w.-]{0,100}\*?[\w.-]{0,100}$`)

// checkMapping also refuses a target that is mapped in turn, since such a rollout would never be done.
func checkMapping(mapping map[string]string) (err error) {
	sources := slices.Sorted(maps.Keys(mapping))
	for _, from := range sources {
		to := mapping[from]
		again := slices.IndexFunc(sources, func(source string) bool { return mayOverlap(to, source) })
		switch {
		case from == "" || to == "" || !machinePattern.MatchString(from) || !machinePattern.MatchString(to):
			err = errors.Join(err, fmt.Errorf("%.100q: %.100q: want two machine types, each with one * at most", from, to))
		case strings.Contains(to, "*") && !strings.Contains(from, "*"):
			err = errors.Join(err, fmt.Errorf("%s has a *, and %s has none for it to stand for", to, from))
		case again >= 0:
			err = errors.Join(err, fmt.Errorf("%s would be mapped again by %s; make a rollout for each step", to, sources[again]))
		}
	}
	return err
}

// mayOverlap tells whether some machine type fits both patterns.
func mayOverlap(a, b string) bool {
	startA, endA, openA := strings.Cut(a, "*")
	startB, endB, openB := strings.Cut(b, "*")
	if !openA || !openB {
		return fits(a, b) || fits(b, a)
	}
	return (strings.HasPrefix(startA, startB) || strings.HasPrefix(startB, startA)) && (strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}

func fits(pattern, machineType string) bool {
	_, matches := matchMachine(pattern, machineType)
	return matches
}

// matchMachine returns the text that the * stands for.
func matchMachine(pattern, machineType string) (star string, matches bool) {
	start, end, open := strings.Cut(pattern, "*")
	rest, starts := strings.CutPrefix(machineType, start)
	star, ends := strings.CutSuffix(rest, end)
	return star, starts && ends && (open || star == "")
}

// nextMachineType is empty if the type stays. Of several patterns that fit, the one that leaves the least to its * wins.
func (c Change) nextMachineType(running string) (next string) {
	least := len(running) + 1
	for _, from := range slices.Sorted(maps.Keys(c.MachineTypes)) {
		if star, matches := matchMachine(from, running); matches && len(star) < least {
			next, least = strings.Replace(c.MachineTypes[from], "*", star, 1), len(star)
		}
	}
	return next
}

func (c Change) isNewMachineType(machineType string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.MachineTypes)), func(to string) bool { return fits(to, machineType) })
}

// SharesMachineTypeWith tells whether two changes may lead to the same type.
func (c Change) SharesMachineTypeWith(other Change) bool {
	for _, own := range c.MachineTypes {
		if slices.ContainsFunc(slices.Collect(maps.Values(other.MachineTypes)), func(theirs string) bool { return mayOverlap(own, theirs) }) {
			return true
		}
	}
	return false
}

// checkMachine says why a pool cannot have its new type. Gardener would accept another architecture, on which the customer's images may not run.
func (o offers) checkMachine(region string, before, pool gardener.Worker) string {
	name := pool.Machine.Type
	if o.profile == nil || before.Machine.Type == name {
		return ""
	}
	spec := o.profile.Spec
	machine := helper.FindMachineTypeByName(spec.MachineTypes, name)
	if machine == nil {
		return fmt.Sprintf("the CloudProfile %s lacks the machine type %s", o.profile.Name, name)
	}
	if !ptr.Deref(machine.Usable, true) {
		return fmt.Sprintf("the machine type %s is not usable in the CloudProfile %s", name, o.profile.Name)
	}
	if i := slices.IndexFunc(spec.Regions, func(r gardener.Region) bool { return r.Name == region }); i >= 0 {
		for _, zone := range spec.Regions[i].Zones {
			if slices.Contains(pool.Zones, zone.Name) && slices.Contains(zone.UnavailableMachineTypes, name) {
				return fmt.Sprintf("the zone %s of %s lacks the machine type %s", zone.Name, region, name)
			}
		}
	}
	architecture := architectureOf(machine)
	if running := ptr.Deref(before.Machine.Architecture, architecture); architecture != "" && running != architecture {
		return fmt.Sprintf("the machine type %s is %s, and %s is %s; a pool's architecture is the customer's to change", name, architecture, before.Machine.Type, running)
	}
	image := imageOf(pool.Machine)
	version, offered := helper.FindMachineImageVersion(spec.MachineImages, image.Name, image.Version)
	if offered && len(spec.MachineCapabilities) > 0 && !helper.AreCapabilitiesSupportedByImageFlavors(machine.Capabilities, version.CapabilityFlavors, spec.MachineCapabilities) ||
		offered && architecture != "" && len(version.Architectures) > 0 && !slices.Contains(version.Architectures, architecture) {
		return fmt.Sprintf("the image %s %s does not run on the machine type %s", image.Name, image.Version, name)
	}
	return ""
}

func architectureOf(machine *gardener.MachineType) string {
	if architectures := machine.Capabilities[constants.ArchitectureName]; len(architectures) == 1 {
		return architectures[0]
	}
	return ptr.Deref(machine.Architecture, "")
}

// machineChanges are those between two versions of a Shoot.
func machineChanges(live, desired *gardener.Shoot) (changes []kimv1.MachineChange) {
	for _, pool := range live.Spec.Provider.Workers {
		if next := shoot.PoolOf(desired, pool.Name); next != nil {
			changes = appendMachineChange(changes, pool, next.Machine.Type, imageOf(next.Machine))
		}
	}
	return changes
}

// appendMachineChange notes what a pool would lose for a type and an image.
func appendMachineChange(changes []kimv1.MachineChange, pool gardener.Worker, machineType string, image kimv1.Image) []kimv1.MachineChange {
	change, running := kimv1.MachineChange{Pool: pool.Name}, imageOf(pool.Machine)
	if machineType != pool.Machine.Type {
		change.Old.Type, change.New.Type = pool.Machine.Type, machineType
	}
	if image.Name != running.Name {
		change.Old.ImageName, change.New.ImageName = running.Name, image.Name
	}
	if image.Name != running.Name || image.Version != running.Version {
		change.Old.ImageVersion, change.New.ImageVersion = running.Version, image.Version
	}
	if change.Old == change.New {
		return changes
	}
	return append(changes, change)
}
