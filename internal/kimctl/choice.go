package kimctl

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

// choice holds the flags that pick Runtimes.
type choice struct {
	selector string
	filters  view.Query
}

// bindFilters gives a command all filters, and the selector.
func (s *choice) bindFilters(command *cobra.Command) {
	command.Flags().FuncP("selector", "l", "Only Runtimes with these `labels`, such as kyma-project.io/region=eu-central-1", func(text string) error {
		if text == "" {
			return errors.New("it is empty, and would select every Runtime")
		}
		s.selector = text
		return nil
	})
	for _, f := range view.Filters {
		usage := "Filter: " + f.Usage
		add := func(values string) error {
			for value := range strings.SplitSeq(values, ",") {
				if err := s.filters.Add(f, value); err != nil {
					return err
				}
			}
			return nil
		}
		if f.IsTruth() {
			command.Flags().BoolFunc(f.Name, usage, add)
		} else {
			command.Flags().Func(f.Name, usage, add)
		}
	}
}

// narrowed tells whether a selector or a filter was given.
func (s *choice) narrowed() bool {
	return s.selector != "" || len(s.filters) > 0
}

// checkChoice refuses a command line that says in two ways, or in none, which Runtimes it is about.
func (s *choice) checkChoice(command string, names []string, all bool) error {
	if (len(names) > 0) == (all || s.narrowed()) {
		return fmt.Errorf("%s takes either NAMEs, or --all, -l or filters for many Runtimes", command)
	}
	return nil
}

// chosen returns the Runtimes of some NAMEs, or without any those that the selector and the filters match.
func (a *app) chosen(ctx context.Context, names []string) ([]kimv1.Runtime, error) {
	if err := a.connect(); err != nil {
		return nil, err
	}
	runtimes, err := a.client.Facts.Chosen(ctx, names, a.selector)
	if err != nil || len(a.filters) == 0 {
		return runtimes, err
	}
	runtimes = view.Where(runtimes, a.filters.Matches)
	if len(runtimes) == 0 {
		return nil, errors.New("no Runtime matches the filters")
	}
	return runtimes, nil
}

// explainReason is for those who take --reason for a filter. It is not one on any command, or the step from
// 'get --region R --reason X' to 'suspend' with the same flags would suspend the whole region.
func explainReason(command *cobra.Command, err error) error {
	if strings.HasSuffix(err.Error(), "unknown flag: --reason") && command.Flags().Lookup("status-reason") != nil {
		return fmt.Errorf("%w; the filter is --status-reason, and --reason says why a request or an exception is made", err)
	}
	return err
}
