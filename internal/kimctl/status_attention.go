package kimctl

import (
	"fmt"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
)

const recoverHint = "recover --all --dry-run"

// A concern is something that needs a person now.
type concern struct {
	What  string   `json:"what"`
	Names []string `json:"names"`
	// Next is the command that shows more.
	Next string `json:"next"`
}

// findConcerns puts them in the order of their urgency. It comes after findOrphans.
func (o *overview) findConcerns(runtimes []kimv1.Runtime, rollouts []kimv1.RuntimeRollout, offered inventory.Inventory, program string) {
	var sick, failed, held, outdated, halted, expiring []string
	for i := range runtimes {
		rt := &runtimes[i]
		if rt.Status.Shoot != nil && rt.Status.Shoot.Health.Sick() {
			sick = append(sick, rt.Name)
		}
		if rt.Status.State == kimv1.StateFailed {
			failed = append(failed, rt.Name)
		}
		if rt.DeletionHold() != "" {
			held = append(held, rt.Name)
		}
		if isOutdated(rt) {
			outdated = append(outdated, rt.Name)
		}
	}
	for _, r := range rollouts {
		if r.Status.Phase == kimv1.PhaseHalted {
			halted = append(halted, r.Name)
		}
	}
	for _, usage := range offered.Usage(runtimes, o.now) {
		if usage.Due(o.now) {
			expiring = append(expiring, fmt.Sprintf("%s %s in %s", usage.Component, usage.Version.Version, usage.CloudProfile))
		}
	}
	for _, c := range []concern{
		{"held deletion", held, "deletions"},
		{"possibly outdated Runtime", outdated, recoverHint},
		{"missing Runtime", o.recoverable, recoverHint},
		{"sick cluster", sick, "get --health sick -o wide"},
		{"Failed Runtime", failed, "get --state Failed -o wide"},
		{"halted rollout", halted, "rollouts"},
		{"expiring version", expiring, "versions"},
	} {
		c.Next = program + " " + c.Next
		if len(c.Names) > 0 {
			o.Concerns = append(o.Concerns, c)
		}
	}
}

func (c concern) row(wide bool) []any {
	names, rest := few(c.Names, 3, wide)
	if rest != "" {
		names = append(names[:len(names):len(names)], "…")
	}
	return []any{red.of(count(len(c.Names), c.What)), strings.Join(names, ", "), c.Next}
}
