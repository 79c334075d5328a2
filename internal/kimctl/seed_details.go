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
	if found := offered.Seed(strings.ToLower(name)); found != nil {
		return *found, nil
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
	s.Line("Room: %s.", d.Room())
	if len(d.Taints) > 0 {
		s.Line("Taints: %s", strings.Join(d.Taints, ", "))
	}
	sick, accounts := d.Hit()
	s.Line("\n%s of %s, %s sick", view.Count(len(d.Runtimes), "Runtime"), view.Count(accounts, "global account"), sick)
	if len(d.Runtimes) > 0 {
		shown, rest := few(d.Runtimes, 20, wide)
		printListed(s, shown, wide, time.Now())
		if rest != "" {
			s.Line("%s", term.Faint.Of(rest))
		}
	}
}
