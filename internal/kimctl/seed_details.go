package kimctl

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/kyma-project/kim/internal/inventory"
)

// seedDetails say who is hit if a Seed fails.
type seedDetails struct {
	inventory.Seed
	Runtimes []listed `json:"runtimes"`

	now time.Time
}

// findSeed needs only KCP.
func (a *app) findSeed(ctx context.Context, name string) (inventory.Seed, error) {
	offered, err := a.inventory(ctx)
	if err != nil {
		return inventory.Seed{}, err
	}
	if i := slices.IndexFunc(offered.Seeds, func(s inventory.Seed) bool { return strings.EqualFold(s.Name, name) }); i >= 0 {
		return offered.Seeds[i], nil
	}
	return inventory.Seed{}, fmt.Errorf("no Seed has the name %q", name)
}

func (a *app) showSeed(ctx context.Context, name string) error {
	found, err := a.findSeed(ctx, name)
	if err != nil {
		return err
	}
	runtimes, _, err := a.briefRuntimes(ctx, "")
	if err != nil {
		return err
	}
	details := seedDetails{Seed: found, Runtimes: []listed{}, now: time.Now()}
	for i := range runtimes {
		if l := listedOf(&runtimes[i]); l.Seed == found.Name {
			details.Runtimes = append(details.Runtimes, l)
		}
	}
	slices.SortStableFunc(details.Runtimes, orders["health"])
	return a.print(details)
}

func (d seedDetails) print(s *screen, wide bool) {
	s.line("Seed %s  %s %s", bold.of(d.Name), d.Provider, d.Region)
	for _, condition := range slices.Sorted(maps.Keys(d.Conditions)) {
		if status := d.Conditions[condition]; status == gardener.ConditionTrue {
			s.line("  %s %s", marks[stepDone], condition)
		} else {
			s.line("  %s %s is %s", marks[stepFailed], condition, status)
		}
	}
	switch ours := int64(len(d.Runtimes)); {
	case d.Objection != "":
		s.line("Room: none, because it %s.", d.Objection)
	case d.Capacity == nil:
		s.line("Room: it sets no limit.")
	default:
		s.line("Room: at most %s of %s places, since other projects' Shoots are not counted.", max(0, *d.Capacity-ours), *d.Capacity)
	}
	if len(d.Taints) > 0 {
		s.line("Taints: %s", strings.Join(d.Taints, ", "))
	}
	sick, accounts := 0, map[string]bool{}
	for _, l := range d.Runtimes {
		accounts[l.Account] = true
		if l.Health.Sick() {
			sick++
		}
	}
	s.line("\n%s of %s, %s sick", count(len(d.Runtimes), "Runtime"), count(len(accounts), "global account"), sick)
	if len(d.Runtimes) > 0 {
		shown, rest := few(d.Runtimes, 20, wide)
		printListed(s, shown, wide, d.now)
		if rest != "" {
			s.line("%s", faint.of(rest))
		}
	}
}
