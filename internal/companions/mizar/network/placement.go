package network

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

// A Placement is one bouncer or divider.
type Placement struct {
	Droplet     string
	Provisioned bool
}

// Droplets has the state of each Droplet, by name.
type Droplets map[string]api.State

func (d Droplets) usable(name string) bool {
	return d[name] == api.StateProvisioned
}

// Place returns the Droplets that should have a bouncer or divider of the owner, given those that have one now.
// One on a failed Droplet stays until another works, since its node may still be passing packets.
func Place(owner string, wanted int, current []Placement, droplets Droplets) []string {
	// Ranking by a hash of both names spreads the owners over the Droplets, and gives the same answer after a restart.
	rank := func(droplet string) uint64 {
		sum := sha256.Sum256([]byte(owner + "/" + droplet))
		return binary.BigEndian.Uint64(sum[:])
	}
	type candidate struct {
		droplet string
		// standing is 2 for a placement that works, 1 for one that is being filled, and 0 for a new one.
		standing int
		rank     uint64
	}
	var candidates []candidate
	for name := range droplets {
		if !droplets.usable(name) {
			continue
		}
		c := candidate{droplet: name, rank: rank(name)}
		if slices.Contains(current, Placement{name, true}) {
			c.standing = 2
		} else if slices.Contains(current, Placement{name, false}) {
			c.standing = 1
		}
		candidates = append(candidates, c)
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.standing, a.standing), cmp.Compare(b.rank, a.rank))
	})

	placed := Serving(current, droplets)
	if len(placed) > 0 && droplets.usable(placed[0]) {
		placed = nil
	}
	for _, c := range candidates[:min(wanted, len(candidates))] {
		placed = append(placed, c.droplet)
	}
	slices.Sort(placed)
	return placed
}

// Serving returns the Droplets that nodes should send their packets to. Failed ones serve only if there is no other.
func Serving(current []Placement, droplets Droplets) []string {
	var usable, failed []string
	for _, placement := range current {
		switch _, exists := droplets[placement.Droplet]; {
		case !placement.Provisioned || !exists:
		case droplets.usable(placement.Droplet):
			usable = append(usable, placement.Droplet)
		default:
			failed = append(failed, placement.Droplet)
		}
	}
	if len(usable) == 0 {
		usable = failed
	}
	slices.Sort(usable)
	return slices.Compact(usable)
}

// BouncersOf picks the placements of one subnet.
func BouncersOf(subnet *api.Subnet, bouncers []api.Bouncer) (placements []Placement) {
	for _, b := range bouncers {
		if b.Namespace == subnet.Namespace && b.Spec.VPC == subnet.Spec.VPC && b.Spec.Subnet == subnet.Name {
			placements = append(placements, Placement{b.Spec.Droplet, b.Status.State == api.StateProvisioned})
		}
	}
	return placements
}

// DividersOf picks the placements of one VPC.
func DividersOf(vpc *api.Vpc, dividers []api.Divider) (placements []Placement) {
	for _, d := range dividers {
		if d.Namespace == vpc.Namespace && d.Spec.VPC == vpc.Name {
			placements = append(placements, Placement{d.Spec.Droplet, d.Status.State == api.StateProvisioned})
		}
	}
	return placements
}
