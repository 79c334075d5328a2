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
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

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
	runtimes, _, err := a.lister.Brief(ctx, "")
	if err != nil {
		return err
	}
	details := view.SeedDetailsOf(found, runtimes)
	return a.print(details, func(s *term.Screen, wide bool) { printSeed(s, details, wide) })
}

func printSeed(s *term.Screen, d view.SeedDetails, wide bool) {
	s.Line("Seed %s  %s %s", term.Bold.Of(d.Name), d.Provider, d.Region)
	for _, condition := range slices.Sorted(maps.Keys(d.Conditions)) {
		if status := d.Conditions[condition]; status == gardener.ConditionTrue {
			s.Line("  %s %s", marks[view.StepDone], condition)
		} else {
			s.Line("  %s %s is %s", marks[view.StepFailed], condition, status)
		}
	}
	switch ours := int64(len(d.Runtimes)); {
	case d.Objection != "":
		s.Line("Room: none, because it %s.", d.Objection)
	case d.Capacity == nil:
		s.Line("Room: it sets no limit.")
	default:
		s.Line("Room: at most %s of %s places, since other projects' Shoots are not counted.", max(0, *d.Capacity-ours), *d.Capacity)
	}
	if len(d.Taints) > 0 {
		s.Line("Taints: %s", strings.Join(d.Taints, ", "))
	}
	sick, accounts := 0, map[string]bool{}
	for _, l := range d.Runtimes {
		accounts[l.Account] = true
		if l.Health.Sick() {
			sick++
		}
	}
	s.Line("\n%s of %s, %s sick", view.Count(len(d.Runtimes), "Runtime"), view.Count(len(accounts), "global account"), sick)
	if len(d.Runtimes) > 0 {
		shown, rest := few(d.Runtimes, 20, wide)
		printListed(s, shown, wide, time.Now())
		if rest != "" {
			s.Line("%s", term.Faint.Of(rest))
		}
	}
}
