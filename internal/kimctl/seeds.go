package kimctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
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
				if unknown := facts.IsUnknownName(err); unknown && noSeed == nil {
					return a.showSeed(ctx, args[0])
				} else if unknown {
					err = fmt.Errorf("%w, and %w", err, noSeed)
				} else if noSeed == nil {
					a.err.Line("warning: this is also the name of a Seed, which --seed shows")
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

type surveys []view.Survey

func (a *app) seeds(ctx context.Context, runtimes []*kimv1.Runtime) error {
	if err := a.connect(); err != nil {
		return err
	}
	g, _, err := a.client.Gatherer(ctx, false)
	if err != nil {
		return err
	}
	world, err := g.Seeds(ctx)
	if err != nil {
		return err
	}
	var result surveys
	if len(runtimes) == 0 {
		result = view.SurveyOfProviders(g.Builder, world)
	}
	for _, rt := range runtimes {
		s, err := view.SurveyFor(rt, g.Builder, world)
		if err != nil {
			return fmt.Errorf("the Runtime %q would fail: %w", rt.Name, err)
		}
		result = append(result, s)
	}
	if err := a.print(result, result.print); err != nil {
		return err
	}
	if slices.ContainsFunc(result, func(s view.Survey) bool { return s.Runtime != "" && len(s.Regions) == 0 }) {
		return &exit{code: exitFailed}
	}
	return nil
}

func seedRow(v view.SeedFit) []any {
	if v.Objection != "" {
		return []any{v.Name, v.Provider, v.Region, term.Red.Of(v.Objection)}
	}
	return []any{v.Name, v.Provider, v.Region, term.Green.Of("usable")}
}

func (all surveys) print(s *term.Screen, wide bool) {
	const header = "SEED PROVIDER REGION VERDICT"
	if all[0].Runtime == "" {
		var seeds []view.SeedFit
		s.Table("PROVIDER USABLE-REGIONS", rowsOf(all, func(one view.Survey) []any {
			seeds = append(seeds, one.Seeds...)
			return []any{one.Provider, cmp.Or(strings.Join(one.Regions, ", "), "<none>")}
		}))
		seeds = slices.DeleteFunc(seeds, func(v view.SeedFit) bool { return v.Objection == "" && !wide })
		if len(seeds) > 0 {
			s.Line("")
			s.Table(header, rowsOf(seeds, seedRow))
		}
		return
	}
	for i, one := range all {
		if i > 0 {
			s.Line("")
		}
		s.Line("Seeds for the Runtime %s", term.Bold.Of(one.Runtime))
		s.Table(header, rowsOf(slices.DeleteFunc(slices.Clone(one.Seeds), func(v view.SeedFit) bool {
			return v.Objection != "" && v.Provider != string(one.Provider) && !wide
		}), seedRow))
		for _, line := range term.Wrap(one.Refusal) {
			s.Line("%s", line)
		}
	}
}
