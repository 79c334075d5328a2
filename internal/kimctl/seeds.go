package kimctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/seed"
	"github.com/kyma-project/kim/internal/shoot"
)

func (a *app) seedsCommand() *cobra.Command {
	var file, seedName string
	command := &cobra.Command{
		Use:   "seeds [NAME | SEED | -f FILE]",
		Short: "Show the usable regions of each provider, and why each other Seed is ruled out",
		Long: `Show the usable regions of each provider, and why each other Seed is ruled out. With a Runtime, the
Seeds are judged for a new Shoot of that Runtime. With a Seed, show its health, its room and the Runtimes on it.

Exit code: 0, or 2 if no Seed can host one of the Runtimes; 1 any other error.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeName,
		RunE: func(command *cobra.Command, args []string) (err error) {
			var runtimes []*kimv1.Runtime
			switch ctx := command.Context(); {
			case file != "" && len(args) > 0 || seedName != "" && (file != "" || len(args) > 0):
				return errors.New("seeds takes only one of a NAME, --seed and -f")
			case seedName != "":
				return a.showSeed(ctx, seedName)
			case file != "":
				runtimes, err = a.readRuntimes(ctx, file)
			case len(args) > 0:
				runtimes = make([]*kimv1.Runtime, 1)
				runtimes[0], err = a.resolve(ctx, args[0])
				_, noSeed := a.findSeed(ctx, args[0])
				if _, unknown := errors.AsType[*unknownName](err); unknown && noSeed == nil {
					return a.showSeed(ctx, args[0])
				} else if unknown {
					err = fmt.Errorf("%w, and %w", err, noSeed)
				} else if noSeed == nil {
					a.err.line("warning: this is also the name of a Seed, which --seed shows")
				}
			}
			if err != nil {
				return err
			}
			return a.seeds(command.Context(), runtimes)
		},
	}
	command.Flags().StringVarP(&file, "filename", "f", "", "A file of Runtimes, or - for standard input")
	command.Flags().StringVar(&seedName, "seed", "", "A Seed, for a name that a Runtime has too")
	a.bindManagerFlags(command)
	a.bindFormat(command)
	return command
}

// A survey judges the Seeds for a provider in general, or for one Runtime.
type survey struct {
	Provider kimv1.ProviderType `json:"provider"`
	Runtime  string             `json:"runtime,omitempty"`
	// Regions are where a Shoot could stay in its own region; for a Runtime, where its usable Seeds are.
	Regions []string      `json:"usableRegions"`
	Seeds   []seedVerdict `json:"seeds"`
	Refusal string        `json:"refusal,omitempty"`
}

type seedVerdict struct {
	Name      string `json:"name"`
	Provider  string `json:"provider"`
	Region    string `json:"region"`
	Objection string `json:"objection,omitempty"`
}

type surveys []survey

func (a *app) seeds(ctx context.Context, runtimes []*kimv1.Runtime) error {
	builder, err := a.builder(ctx)
	if err != nil {
		return err
	}
	g, err := a.garden(ctx)
	if err != nil {
		return err
	}
	world, err := g.world(ctx)
	if err != nil {
		return err
	}
	var result surveys
	if len(runtimes) == 0 {
		for _, provider := range kimv1.Providers {
			in := func(region string) *gardener.Shoot { return builder.Placement(provider, region) }
			result = append(result, survey{Provider: provider, Regions: world.Regions(in), Seeds: listVerdicts(world.Survey(in))})
		}
	}
	for _, rt := range runtimes {
		s, err := surveyFor(rt, builder, world)
		if err != nil {
			return fmt.Errorf("the Runtime %q would fail: %w", rt.Name, err)
		}
		result = append(result, s)
	}
	if err := a.print(result); err != nil {
		return err
	}
	if slices.ContainsFunc(result, func(s survey) bool { return s.Runtime != "" && len(s.Regions) == 0 }) {
		return &exit{code: exitFailed}
	}
	return nil
}

func surveyFor(rt *kimv1.Runtime, builder shoot.Builder, world seed.World) (survey, error) {
	builder.ACL = false // It has no say in scheduling, and would need addresses from KCP.
	plan, err := builder.Plan(shoot.Input{Runtime: rt})
	if err != nil {
		return survey{}, err
	}
	provider := rt.Spec.Shoot.Provider.Type
	s := survey{Provider: provider, Runtime: rt.Name, Regions: []string{}, Seeds: listVerdicts(world.Judge(plan.Shoot))}
	for _, verdict := range s.Seeds {
		if verdict.Objection == "" && !slices.Contains(s.Regions, verdict.Region) {
			s.Regions = append(s.Regions, verdict.Region)
		}
	}
	if plan.Shoot.Spec.SeedSelector != nil {
		s.Refusal = world.Refusal(plan.Shoot, func(region string) *gardener.Shoot { return builder.Placement(provider, region) })
	}
	return s, nil
}

func listVerdicts(verdicts []seed.Fit) []seedVerdict {
	listed := []seedVerdict{}
	for _, v := range verdicts {
		listed = append(listed, seedVerdict{Name: v.Seed.Name, Provider: v.Seed.Spec.Provider.Type, Region: v.Seed.Spec.Provider.Region, Objection: v.Objection})
	}
	slices.SortFunc(listed, func(a, b seedVerdict) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Name, b.Name))
	})
	return listed
}

func (v seedVerdict) row() []any {
	if v.Objection != "" {
		return []any{v.Name, v.Provider, v.Region, red.of(v.Objection)}
	}
	return []any{v.Name, v.Provider, v.Region, green.of("usable")}
}

func (all surveys) print(s *screen, wide bool) {
	const header = "SEED PROVIDER REGION VERDICT"
	if all[0].Runtime == "" {
		var seeds []seedVerdict
		s.table("PROVIDER USABLE-REGIONS", rowsOf(all, func(one survey) []any {
			seeds = append(seeds, one.Seeds...)
			return []any{one.Provider, cmp.Or(strings.Join(one.Regions, ", "), "<none>")}
		}))
		seeds = slices.DeleteFunc(seeds, func(v seedVerdict) bool { return v.Objection == "" && !wide })
		if len(seeds) > 0 {
			s.line("")
			s.table(header, rowsOf(seeds, seedVerdict.row))
		}
		return
	}
	for i, one := range all {
		if i > 0 {
			s.line("")
		}
		s.line("Seeds for the Runtime %s", bold.of(one.Runtime))
		s.table(header, rowsOf(slices.DeleteFunc(slices.Clone(one.Seeds), func(v seedVerdict) bool {
			return v.Objection != "" && v.Provider != string(one.Provider) && !wide
		}), seedVerdict.row))
		for _, line := range wrap(one.Refusal) {
			s.line("%s", line)
		}
	}
}
