package kimctl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/view"
)

// A query is one run of get.
type query struct {
	*app
	sortBy, output string
	watch          bool
}

var getFormats = []string{"wide", "json", "yaml", "name", "csv"}

func (a *app) getCommand() *cobra.Command {
	q := &query{app: a}
	command := &cobra.Command{
		Use:               "get [NAME...]",
		Short:             "List Runtimes with their health, Seed and versions",
		Long:              "List Runtimes with their health, Seed and versions. A filter takes several values with commas, of which one must match.",
		ValidArgsFunction: a.completeNames,
		RunE:              func(command *cobra.Command, names []string) error { return q.run(command.Context(), names) },
	}
	flags := command.Flags()
	flags.StringVar(&q.sortBy, "sort-by", "name", "One of "+strings.Join(slices.Sorted(maps.Keys(view.Orders)), ", "))
	flags.StringVarP(&q.output, "output", "o", "", "One of "+strings.Join(getFormats, ", "))
	flags.BoolVarP(&q.watch, "watch", "w", false, "Go on, and print each Runtime again when its line changes")
	a.bindFilters(command)
	return command
}

func (q *query) validate() error {
	var errs []error
	refuse := func(flag, value string, allowed []string) {
		errs = append(errs, fmt.Errorf("--%s: %q is not one of %s", flag, value, strings.Join(allowed, ", ")))
	}
	q.sortBy = strings.ToLower(q.sortBy)
	if view.Orders[q.sortBy] == nil {
		refuse("sort-by", q.sortBy, slices.Sorted(maps.Keys(view.Orders)))
	}
	if q.output != "" && !slices.Contains(getFormats, q.output) {
		refuse("output", q.output, getFormats)
	}
	return errors.Join(errs...)
}

func (q *query) matches(rt *kimv1.Runtime, names []string) bool {
	named := len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return view.GoesBy(rt, name) })
	return named && q.filters.Matches(rt)
}

func (q *query) run(ctx context.Context, names []string) error {
	if err := q.validate(); err != nil {
		return err
	}
	if err := q.connect(); err != nil {
		return err
	}
	runtimes, resourceVersion, err := q.lister.Brief(ctx, q.selector)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !q.watch && !slices.ContainsFunc(runtimes, func(rt kimv1.Runtime) bool { return view.GoesBy(&rt, name) }) {
			return &facts.UnknownName{Name: name, Namespace: q.namespace}
		}
	}
	list := []view.Listed{}
	for i := range runtimes {
		if q.matches(&runtimes[i], names) {
			list = append(list, view.ListedOf(&runtimes[i]))
		}
	}
	slices.SortStableFunc(list, view.Orders[q.sortBy])
	if len(list) == 0 && !q.watch && (q.output == "" || q.output == "wide") {
		q.err.Line("No Runtime matches.")
		return nil
	}
	printMore, err := q.printList(list)
	if err != nil || !q.watch {
		return err
	}
	return q.watchRuntimes(ctx, resourceVersion, names, list, printMore)
}
