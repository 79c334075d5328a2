package shoot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// PartWorkers names the part with the pools.
const PartWorkers = "workers"

// poolVersion is the field with which a pool stays on a Kubernetes version of its own.
const poolVersion = "kubernetes/version"

// workers keeps a hash for each field of each pool. Nearly any change to a pool rolls its nodes, so
// scaling one must not bring along a new default image, or a stale machine type from a backup.
var workers = part{name: PartWorkers, dueAnyway: (*build).poolsChanged, apply: func(b *build) error {
	hashes := b.poolHashes()
	asked, err := b.askedPools()
	err = cmp.Or(b.oversized, err)
	if err != nil {
		return err
	}

	pools := &b.shoot.Spec.Provider.Workers
	*pools = slices.DeleteFunc(*pools, func(live gardener.Worker) bool {
		ours := b.all || b.Applied.Unknown || b.Applied.Pools[live.Name] != nil
		return ours && hashes[live.Name] == nil
	})
	for _, pool := range asked {
		i := slices.IndexFunc(*pools, func(live gardener.Worker) bool { return live.Name == pool.Name })
		switch {
		case i >= 0:
			if err := b.updatePool(&(*pools)[i], pool, hashes[pool.Name]); err != nil {
				return err
			}
		case b.all || b.Applied.Unknown || !maps.Equal(b.Applied.Pools[pool.Name], hashes[pool.Name]):
			pool = b.withDefaults(pool)
			b.inheritGates(pool)
			*pools = append(*pools, pool)
		}
	}
	return nil
}}

func (b *build) poolsChanged() bool {
	return b.Applied.Unknown || !b.Applied.samePools(Record{Pools: b.poolHashes()})
}

// askedPools returns the Runtime's pools, even when it also finds fault with them.
func (b *build) askedPools() ([]gardener.Worker, error) {
	pools := b.spec.Provider.Pools()
	err := limitMaxPods(pools, b.spec.Networking.Pods)
	if len(b.spec.Provider.Workers) != 1 {
		err = invalid("spec.shoot.provider.workers", "must hold exactly one pool, not %d", len(b.spec.Provider.Workers))
	}
	for i, pool := range pools {
		if slices.ContainsFunc(pools[:i], func(earlier gardener.Worker) bool { return earlier.Name == pool.Name }) {
			err = invalid("spec.shoot.provider.additionalWorkers", "two pools are named %q", pool.Name)
		}
		err = cmp.Or(err, checkSizes(pool))
	}
	return pools, err
}

// checkSizes keeps a size from Gardener that its API server would never finish parsing.
func checkSizes(pool gardener.Worker) error {
	sizes := map[string]string{"volume.size": ptr.Deref(pool.Volume, gardener.Volume{}).VolumeSize}
	for i, volume := range pool.DataVolumes {
		sizes[fmt.Sprintf("dataVolumes[%d].size", i)] = volume.VolumeSize
	}
	for _, field := range slices.Sorted(maps.Keys(sizes)) {
		if err := kimv1.CheckQuantity(sizes[field]); err != nil && sizes[field] != "" {
			return invalid("spec.shoot.provider: pool "+pool.Name+": "+field, "%v", err)
		}
	}
	return nil
}

func (b *build) poolHashes() map[string]map[string]string {
	if b.hashes == nil {
		b.hashes = map[string]map[string]string{}
		pools, _ := b.askedPools() // The part reports the error, when it is applied.
		budget := maxPathBytes
		for _, pool := range pools {
			pool.Zones = slices.Sorted(slices.Values(pool.Zones))
			content := toTree(pool)
			b.oversized = cmp.Or(b.oversized, checkPaths(pool.Name, content, &budget))
			if b.oversized != nil {
				break
			}
			if b.hashes[pool.Name] != nil {
				pool.Name += " again" // A repeated name must count as a change, to be refused.
			}
			b.hashes[pool.Name] = map[string]string{}
			for path, value := range flatten(content) {
				b.hashes[pool.Name][path] = digest(encode(value))
			}
			delete(b.hashes[pool.Name], "name")
			// Without its own version, the pool would be raised to the Shoot's. That waits for a forced update.
			if pinned := b.Applied.Pools[pool.Name][poolVersion]; pinned != "" && b.hashes[pool.Name][poolVersion] == "" && !b.all {
				b.hashes[pool.Name][poolVersion] = pinned
			}
		}
	}
	return b.hashes
}

// updatePool writes the fields whose hash has changed, or all of ours when every part is applied.
func (b *build) updatePool(live *gardener.Worker, asked gardener.Worker, hashes map[string]string) error {
	applied := b.Applied.Pools[asked.Name]
	if !b.all && !b.Applied.Unknown && maps.Equal(applied, hashes) {
		return nil
	}
	pool := toTree(live)
	if err := checkPaths(live.Name, pool, new(maxPathBytes)); err != nil {
		return err
	}
	wanted := b.withDefaults(asked)
	b.keepUnnamed(&wanted, asked, *live)
	b.keepIrreversible(&wanted, asked, *live)
	fields := poolFields(wanted)

	// A pool's labels and taints are ours as a whole, so they go even if no record says that we set them.
	paths := append(slices.Collect(maps.Keys(union(applied, hashes))), "labels", "taints")
	if b.all {
		paths = slices.AppendSeq(paths, maps.Keys(fields))
	}
	before, changed := flatten(pool), false
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if b.all || b.Applied.Unknown || applied[path] != hashes[path] {
			changed = setField(pool, path, fields) || changed
		}
	}
	if !changed {
		return nil
	}
	b.dropStaleDefaults(pool, before, fields)
	kubelet := kubeletOf(*live)
	*live = gardener.Worker{}
	if err := json.Unmarshal(encode(pool), live); err != nil {
		return err
	}
	// Somebody has set the other of the two in the garden, and Gardener would refuse the customer's update for that.
	if live.Minimum > live.Maximum {
		live.Minimum, live.Maximum = wanted.Minimum, wanted.Maximum
	}
	if !reflect.DeepEqual(kubelet, kubeletOf(*live)) {
		b.inheritGates(*live)
	}
	return nil
}

// keepUnnamed leaves a pool the image and the versions that it runs, where the Runtime names none. Only a forced update brings the defaults.
func (b *build) keepUnnamed(wanted *gardener.Worker, asked, live gardener.Worker) {
	if b.all {
		return
	}
	if running := live.Machine.Image; running != nil && imageVersionOf(asked) == "" {
		switch named := ptr.Deref(asked.Machine.Image, gardener.ShootMachineImage{}).Name; {
		case running.Name == wanted.Machine.Image.Name:
			number, _ := SplitImageVersion(imageVersionOf(live))
			_, flavour := SplitImageVersion(imageVersionOf(*wanted))
			wanted.Machine.Image.Version = optional(number + flavour)
		case named == "":
			wanted.Machine.Image = running.DeepCopy()
		}
	}
	if b.poolHashes()[asked.Name][poolVersion] != "" && live.Kubernetes != nil && ensure(&wanted.Kubernetes).Version == nil {
		wanted.Kubernetes.Version = live.Kubernetes.Version
	}
}

// keepIrreversible changes the wanted pool where Gardener would refuse to go back.
func (b *build) keepIrreversible(wanted *gardener.Worker, asked, live gardener.Worker) {
	field := fmt.Sprintf("pool %s: ", live.Name)
	if image := live.Machine.Image; image != nil && image.Name == wanted.Machine.Image.Name {
		wanted.Machine.Image.Version = optional(b.imageVersion(*wanted, asked, live))
		if wanted.Machine.Image.ProviderConfig == nil {
			wanted.Machine.Image.ProviderConfig = image.ProviderConfig
		}
	}
	if wanted.Kubernetes != nil && wanted.Kubernetes.Version != nil && live.Kubernetes != nil {
		wanted.Kubernetes.Version = new(b.raise(field+"kubernetes.version", ptr.Deref(live.Kubernetes.Version, ""), *wanted.Kubernetes.Version, ""))
	}
	for _, zone := range live.Zones {
		if !slices.Contains(asked.Zones, zone) {
			b.note(kimv1.ReasonIrreversible, "%szone %s stays, because a pool cannot give up a zone; replace the pool to leave it", field, zone)
		}
	}
	wanted.Zones = distinct(live.Zones, asked.Zones)
}

// distinct joins lists, keeping the first of equal items.
func distinct(lists ...[]string) []string {
	var all []string
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
