package shoot

import (
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// SplitImageVersion parts 1877.8.0-gen2 into 1877.8.0 and -gen2. The suffix is a flavour of the image, which
// a machine type may need. It is no pre-release, and plays no part in which version is newer.
func SplitImageVersion(version string) (number, flavour string) {
	if i := strings.IndexAny(version, "-+"); i >= 0 {
		return version[:i], version[i:]
	}
	return version, ""
}

// imageVersion returns the version for a live pool whose image keeps its name. The wanted pool has the defaults.
func (b *build) imageVersion(wanted, asked, live gardener.Worker) string {
	liveVersion, askedVersion := imageVersionOf(live), imageVersionOf(asked)
	wantedVersion := imageVersionOf(wanted)
	if wantedVersion == "" {
		return liveVersion
	}
	if slices.ContainsFunc(b.lower, func(c kimv1.MachineChange) bool {
		return c.Pool == live.Name && c.Old.ImageVersion == liveVersion && c.New.ImageVersion == wantedVersion
	}) {
		return wantedVersion
	}
	liveNumber, liveFlavour := SplitImageVersion(liveVersion)
	wantedNumber, wantedFlavour := SplitImageVersion(wantedVersion)
	askedNumber, _ := SplitImageVersion(askedVersion)

	if wantedFlavour != liveFlavour {
		// Another flavour is another image, so a request for it counts even if maintenance has raised the pool further.
		newImage := b.Applied.Pools[asked.Name]["machine/image"] != b.poolHashes()[asked.Name]["machine/image"]
		newMachine := asked.Machine.Type != live.Machine.Type
		switch {
		case askedVersion == "" && (!newImage || !newMachine):
			return liveVersion // The machine may need its flavour, and the Runtime names no other.
		case newImage || newMachine || askedNumber == liveNumber:
			return wantedVersion
		case b.raise("", liveNumber, "", wantedNumber) == liveNumber:
			b.note(kimv1.ReasonIrreversible, "pool %s: machine.image.version is %s, but the Shoot has been moved to %s, which is newer and of another flavour; name a newer version to get the flavour back",
				live.Name, askedVersion, liveVersion)
			return liveVersion
		}
	}
	if b.raise("pool "+live.Name+": machine.image.version", liveNumber, askedNumber, wantedNumber) == liveNumber {
		return liveVersion
	}
	return wantedVersion
}

func imageVersionOf(pool gardener.Worker) string {
	return ptr.Deref(ptr.Deref(pool.Machine.Image, gardener.ShootMachineImage{}).Version, "")
}
