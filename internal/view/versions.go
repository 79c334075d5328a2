package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
)

// Versions is the report of those in use.
type Versions struct {
	Versions []VersionInUse `json:"versions"`
	Now      time.Time      `json:"-"`
}

// VersionInUse is one version of one component in one CloudProfile.
type VersionInUse struct {
	inventory.Usage
	Count int `json:"runtimes"`
	// Upgrade leads to Next, for all Runtimes but those in Blocked. It is nil if there is none.
	Upgrade *Upgrade `json:"-"`
	// Blocked holds the Runtimes for which Gardener would refuse that upgrade, by the cause.
	Blocked Causes `json:"blocked,omitempty"`
}

// Group has the Runtimes that run the version.
func (v VersionInUse) Group() Group {
	title := fmt.Sprintf("%s %s in %s", v.Component, v.Version.Version, v.CloudProfile)
	return Group{ID: groupID(VersionGroups, title), Title: title, Runtimes: namesOf(v.Runtimes)}
}

// BlockedGroups has Blocked by its causes.
func (v VersionInUse) BlockedGroups() (groups []Group) {
	for _, cause := range slices.Sorted(maps.Keys(v.Blocked)) {
		groups = append(groups, Group{ID: groupID(VersionGroups, v.CloudProfile, v.Component, v.Version.Version, cause), Title: "Cannot be upgraded yet: " + cause, Runtimes: v.Blocked[cause]})
	}
	return groups
}

// Expired tells whether Gardener upgrades each cluster in its next maintenance window.
func (v VersionInUse) Expired(now time.Time) bool {
	return v.Classification == inventory.NotOffered || !v.Expiry.IsZero() && v.Expiry.Before(now)
}

// ForcedUpgrade says when Gardener begins to upgrade the clusters by force.
func (v VersionInUse) ForcedUpgrade(now time.Time) string {
	switch {
	case v.Classification == "":
		return "not known"
	case v.Expired(now):
		return "the next window"
	case v.Expiry.IsZero():
		return "never"
	}
	return fmt.Sprintf("%s, in %s", v.Expiry.Format(time.DateOnly), Span(now, v.Expiry))
}

// An Upgrade is a rollout that is still to be made.
type Upgrade struct {
	// Selector is empty for all Runtimes.
	Selector string
	// Exclude names the Runtimes for which Gardener would refuse it.
	Exclude []string
	Change  kimv1.RolloutChange
}

// VersionsOf takes the Runtimes that a selector has matched.
func VersionsOf(offered inventory.Inventory, runtimes []kimv1.Runtime, selector string, now time.Time) Versions {
	report := Versions{Versions: []VersionInUse{}, Now: now}
	for _, usage := range offered.Usage(runtimes, now) {
		v := VersionInUse{Usage: usage, Count: len(usage.Runtimes)}
		if usage.Next != "" {
			v.advise(offered, selector)
		}
		report.Versions = append(report.Versions, v)
	}
	return report
}

// advise narrows the rollout to this version in this CloudProfile, so that it changes nothing else.
func (v *VersionInUse) advise(offered inventory.Inventory, selector string) {
	var blocked []string
	for _, rt := range v.Runtimes {
		if obstacle := offered.Obstacle(v.Usage, rt.Status.Shoot); obstacle != "" {
			v.Blocked.Add(obstacle, rt)
			blocked = append(blocked, rt.Name)
		}
	}
	if len(blocked) == len(v.Runtimes) {
		return
	}
	change := kimv1.RolloutChange{CloudProfile: v.CloudProfile, FromVersion: v.Version.Version}
	switch v.Component {
	case inventory.Kubernetes:
		change.KubernetesVersion = v.Next
	case inventory.PoolKubernetes:
		change.PoolKubernetesVersion = v.Next
	default:
		change.ImageName, change.ImageVersion = v.Component, v.Next
	}
	v.Upgrade = &Upgrade{Selector: selector, Exclude: blocked, Change: change}
}

// ChangeOf puts a rollout's change in words.
func ChangeOf(r *kimv1.RuntimeRollout) string {
	var parts []string
	change := r.Spec.Change
	var mappings []string
	for _, from := range slices.Sorted(maps.Keys(change.MachineTypes)) {
		mappings = append(mappings, from+" to "+change.MachineTypes[from])
	}
	for _, part := range [][2]string{
		{"undo of", change.Undo}, {"pending differences in", strings.Join(change.Fields, ", ")}, {"machine types", strings.Join(mappings, ", ")},
		{"Kubernetes", change.KubernetesVersion}, {"pools' Kubernetes", change.PoolKubernetesVersion}, {cmp.Or(change.ImageName, "image"), change.ImageVersion},
		{"from", change.FromVersion}, {"in", change.CloudProfile},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "pending differences")
}
