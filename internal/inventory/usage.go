package inventory

import (
	"cmp"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Notice is how long before its expiry a version needs a person.
const Notice = 30 * 24 * time.Hour

// NotOffered is the classification of a version that its CloudProfile does not list. Gardener upgrades that by force too.
const NotOffered gardener.VersionClassification = "not offered"

// Version names one in a CloudProfile.
type Version struct {
	CloudProfile string `json:"cloudProfile"`
	Component    string `json:"component"`
	Version      string `json:"version"`
}

// IsImage is false for a version of Kubernetes.
func (v Version) IsImage() bool {
	return v.Component != Kubernetes && v.Component != PoolKubernetes
}

// Usage is a version that clusters run.
type Usage struct {
	Version
	// Classification is empty if the CloudProfile is not known.
	Classification gardener.VersionClassification `json:"classification,omitempty"`
	// Expiry is when Gardener begins to upgrade by force, each cluster in its next maintenance window.
	Expiry time.Time `json:"expiry,omitzero"`
	// Next is the upgrade that gets ahead of that, or empty if there is no need or none is offered.
	Next     string           `json:"next,omitempty"`
	Runtimes []*kimv1.Runtime `json:"-"`
}

// Due tells whether the version expires within the notice, or is gone already.
func (u Usage) Due(now time.Time) bool {
	return u.Classification == NotOffered || !u.Expiry.IsZero() && u.Expiry.Sub(now) < Notice
}

func versionsOf(rt *kimv1.Runtime) (versions []Version) {
	running := rt.Status.Shoot
	if running == nil || running.KubernetesVersion == "" {
		return nil
	}
	for _, image := range running.Images {
		versions = append(versions, Version{running.CloudProfile, image.Name, image.Version})
	}
	for _, version := range running.PoolKubernetesVersions {
		versions = append(versions, Version{running.CloudProfile, PoolKubernetes, version})
	}
	return append(versions, Version{running.CloudProfile, Kubernetes, running.KubernetesVersion})
}

// Counts says how many Runtimes run each version.
type Counts map[Version]int

// Add counts a Runtime.
func (c Counts) Add(rt *kimv1.Runtime) {
	for _, version := range versionsOf(rt) {
		c[version]++
	}
}

// Classify returns a Usage without Runtimes.
func (i Inventory) Classify(version Version, now time.Time) Usage {
	usage := Usage{Version: version}
	if _, known := i.Offers[version.CloudProfile]; known {
		usage.classify(i.offers(version.CloudProfile, version.Component), now)
	}
	return usage
}

// Usage lists the versions of the Runtimes, with the one that expires first at the top.
func (i Inventory) Usage(runtimes []kimv1.Runtime, now time.Time) []Usage {
	users := map[Version][]*kimv1.Runtime{}
	for n := range runtimes {
		for _, version := range versionsOf(&runtimes[n]) {
			users[version] = append(users[version], &runtimes[n])
		}
	}
	usages := []Usage{}
	for version := range users {
		usage := i.Classify(version, now)
		usage.Runtimes = users[version]
		usages = append(usages, usage)
	}
	slices.SortFunc(usages, func(a, b Usage) int {
		return cmp.Or(a.deadline().Compare(b.deadline()), cmp.Compare(a.Component, b.Component), Compare(a.Version.Version, b.Version.Version), cmp.Compare(a.CloudProfile, b.CloudProfile))
	})
	return usages
}

var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

func (u Usage) deadline() time.Time {
	if u.Classification == NotOffered {
		return time.Time{}
	}
	return cmp.Or(u.Expiry, never)
}

func find(offers []Offer, version string) (offer Offer, found bool) {
	if n := slices.IndexFunc(offers, func(o Offer) bool { return o.Version == version }); n >= 0 {
		return offers[n], true
	}
	return Offer{}, false
}

func (u *Usage) classify(offers []Offer, now time.Time) {
	u.Classification = NotOffered
	if offer, found := find(offers, u.Version.Version); found {
		u.Classification, u.Expiry = offer.Classification(now), offer.Expiry()
	}
	if u.deadline().Equal(never) {
		return
	}
	// An upgrade is worth its rollout only if it puts the next one off. A patch of Kubernetes rolls no nodes, so it comes first.
	candidates := slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool {
		usable := o.Classification(now) == gardener.ClassificationSupported || o.Classification(now) == gardener.ClassificationDeprecated
		return !usable || !cmp.Or(o.Expiry(), never).After(u.deadline()) || u.distanceTo(o.Version) < 0
	})
	if len(candidates) == 0 {
		return
	}
	soon := func(o Offer) int {
		if (Usage{Expiry: o.Expiry()}).Due(now) {
			return 1
		}
		return 0
	}
	u.Next = slices.MinFunc(candidates, func(a, b Offer) int {
		return cmp.Or(soon(a)-soon(b), u.distanceTo(a.Version)-u.distanceTo(b.Version), Compare(b.Version, a.Version))
	}).Version
}

// distanceTo is how many minor versions of Kubernetes an upgrade crosses, or -1 if it is none that Gardener would make.
func (u Usage) distanceTo(version string) int {
	fromNumber, fromFlavour := shoot.SplitImageVersion(u.Version.Version)
	toNumber, toFlavour := shoot.SplitImageVersion(version)
	from, fromErr := semver.NewVersion(fromNumber)
	to, toErr := semver.NewVersion(toNumber)
	switch {
	case fromErr != nil || toErr != nil || !to.GreaterThan(from) || fromFlavour != toFlavour:
		return -1
	case u.IsImage() || to.Major() == from.Major() && to.Minor() == from.Minor():
		return 0
	case to.Major() == from.Major() && to.Minor() == from.Minor()+1:
		return 1
	}
	return -1
}

// Compare orders versions by their numbers, and all else as text.
func Compare(a, b string) int {
	if a == b {
		return 0
	}
	first, firstErr := semver.NewVersion(a)
	second, secondErr := semver.NewVersion(b)
	if firstErr != nil || secondErr != nil {
		return cmp.Compare(a, b)
	}
	return first.Compare(second)
}
