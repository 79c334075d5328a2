package kimctl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

func (a *app) diffCommand() *cobra.Command {
	var (
		all   bool
		files []string
	)
	command := &cobra.Command{
		Use:   "diff [NAME | --all | -l SELECTOR | -f FILE]",
		Short: "Show what a forced update, or an edited Runtime, would change on live Shoots",
		Long: `Show what a forced update would change on live Shoots, under the running configuration, or under
a proposed one in --config. With -f, show what applying edited Runtimes would change, and ask Gardener in a
server-side dry run whether it would accept that. A Runtime that KCP lacks is compared with its orphaned Shoot. Nothing is written.

Exit code: 0 no differences, 1 differences, 2 an error, or a Runtime whose update would fail.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeName,
		RunE: func(command *cobra.Command, args []string) error {
			if many := all || a.selector != ""; len(files) > 0 && (many || len(args) == 1) || len(files) == 0 && (len(args) == 1) == many {
				return errors.New("diff takes either a NAME, or --all or -l for many Runtimes, or -f")
			}
			return a.diff(command.Context(), args, files)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "Compare every Runtime, and group equal changes")
	command.Flags().StringArrayVarP(&files, "filename", "f", nil, "A file of edited Runtimes, or - for standard input; can be repeated")
	a.bindSelector(command)
	a.bindManagerFlags(command)
	a.bindFormat(command)
	return command
}

// chosen returns the Runtimes of some NAMEs, or without any those that the selector matches.
func (a *app) chosen(ctx context.Context, args []string) ([]kimv1.Runtime, error) {
	if len(args) == 0 {
		runtimes, err := a.runtimes(ctx, a.selector)
		if err == nil && len(runtimes) == 0 && a.selector != "" {
			err = fmt.Errorf("no Runtime in %s matches %s", a.namespace, a.selector)
		}
		return runtimes, err
	}
	var runtimes []kimv1.Runtime
	for _, name := range args {
		rt, err := a.resolve(ctx, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(runtimes, func(earlier kimv1.Runtime) bool { return earlier.Name == rt.Name }) {
			runtimes = append(runtimes, *rt)
		}
	}
	return runtimes, nil
}

func (a *app) diff(ctx context.Context, args, files []string) (err error) {
	var result *differences
	if len(files) > 0 {
		result, err = a.editDifferences(ctx, files)
	} else if runtimes, chooseErr := a.chosen(ctx, args); chooseErr != nil {
		return chooseErr
	} else {
		result, err = a.differences(ctx, runtimes)
	}
	if err != nil {
		return err
	}
	switch err := a.print(result); {
	case err != nil:
		return err
	case len(result.Failing) > 0 || len(args)+len(files) > 0 && result.Compared == 0:
		return &exit{code: exitDiffError}
	case result.Differing > 0 || len(result.Held) > 0:
		return &exit{code: exitDiffers}
	}
	return nil
}

// differences says what a forced update of each Runtime would change.
func (a *app) differences(ctx context.Context, runtimes []kimv1.Runtime) (*differences, error) {
	builder, inputs, err := a.inputs(ctx, runtimes)
	if err != nil {
		return nil, err
	}
	result := &differences{Changes: []change{}}
	for _, in := range inputs {
		if reason := incomparable(in); reason != "" {
			result.Skipped.add(reason, in.Runtime)
			continue
		}
		review := builder.Review(in)
		result.add(in.Runtime, review.Differences)
		if review.Err != nil {
			result.Failing.add(review.Err.Error(), in.Runtime)
		}
	}
	return result, nil
}

func incomparable(in shoot.Input) string {
	switch {
	case in.Runtime.DeletionTimestamp != nil:
		return "being deleted"
	case in.Runtime.Spec.Unreadable != "":
		return "its spec cannot be read"
	case in.Live == nil:
		return "no Shoot"
	}
	return ""
}

// differences are the changes to many Shoots, with equal ones together.
type differences struct {
	Compared  int `json:"compared"`
	Differing int `json:"differing"`
	Rolling   int `json:"rollingNodes"`
	// DeletingPools counts the Shoots that would lose a pool.
	DeletingPools int      `json:"deletingPools"`
	Changes       []change `json:"changes"`
	Failing       causes   `json:"failing,omitempty"`
	Skipped       causes   `json:"skipped,omitempty"`
	// Accepted and Unchecked are the results of dry runs.
	Accepted  []string `json:"accepted,omitempty"`
	Unchecked causes   `json:"unchecked,omitempty"`
	// NoEffect is what edited Runtimes ask for in vain.
	NoEffect causes `json:"noEffect,omitempty"`
	// Held says how Runtimes that are written for an orphaned Shoot differ from the garden's copies.
	Held causes `json:"held,omitempty"`

	index map[[3]string]int
}

type change struct {
	Path        string          `json:"path"`
	From        json.RawMessage `json:"from,omitempty"`
	To          json.RawMessage `json:"to,omitempty"`
	RollsNodes  bool            `json:"rollsNodes"`
	DeletesPool bool            `json:"deletesPool,omitempty"`
	Runtimes    []string        `json:"runtimes"`
}

func (d *differences) add(rt *kimv1.Runtime, changes []shoot.Change) {
	d.Compared++
	if len(changes) > 0 {
		d.Differing++
	}
	if slices.ContainsFunc(changes, rollsNodes) {
		d.Rolling++
	}
	if slices.ContainsFunc(changes, deletesPool) {
		d.DeletingPools++
	}
	if d.index == nil {
		d.index = map[[3]string]int{}
	}
	for _, c := range changes {
		// The ConfigMap is named after its Shoot, which would keep equal changes apart.
		path := strings.Replace(c.Path, shoot.LoginPrefix+rt.Spec.Shoot.Name, shoot.LoginPrefix+"*", 1)
		key := [3]string{path, c.From, c.To}
		if _, known := d.index[key]; !known {
			d.index[key] = len(d.Changes)
			d.Changes = append(d.Changes, change{Path: path, From: json.RawMessage(c.From), To: json.RawMessage(c.To), RollsNodes: rollsNodes(c), DeletesPool: deletesPool(c)})
		}
		group := &d.Changes[d.index[key]]
		group.Runtimes = append(group.Runtimes, rt.Name)
	}
}

func (d *differences) printChanges(s *screen, wide bool) {
	widestFirst := func(a, b change) int { return len(b.Runtimes) - len(a.Runtimes) }
	for _, c := range slices.SortedStableFunc(slices.Values(d.Changes), widestFirst) {
		s.write("%s", bold.of(c.Path))
		if c.RollsNodes {
			s.write("  %s", yellow.of("(rolls nodes)"))
		} else if c.DeletesPool {
			s.write("  %s", red.of("(pool deleted, with all its nodes)"))
		}
		s.line("")
		from, to := linesOf(c.From), linesOf(c.To)
		for _, line := range without(from, to) {
			s.line("  %s", red.of("- "+line))
		}
		for _, line := range without(to, from) {
			s.line("  %s", green.of("+ "+line))
		}
		if d.Compared > 1 {
			s.line("  on %s: %s", count(len(c.Runtimes), "Runtime"), someOf(c.Runtimes, wide))
		}
		s.line("")
	}
}

func (d *differences) print(s *screen, wide bool) {
	d.printChanges(s, wide)
	d.Held.print(s, yellow.of("Would be held"), wide)
	d.Failing.print(s, red.of("Would fail"), wide)
	d.Skipped.print(s, faint.of("Skipped"), wide)
	d.NoEffect.print(s, yellow.of("No effect"), wide)
	d.Unchecked.print(s, yellow.of("Not checked"), wide)
	if len(d.Accepted) > 0 {
		s.line("%s: %s", green.of("Gardener would accept"), someOf(d.Accepted, wide))
	}
	s.write("%s of %s would change; %s would roll nodes", d.Differing, count(d.Compared, "Shoot"), d.Rolling)
	if d.DeletingPools > 0 {
		s.write("; %s", red.of(fmt.Sprint(d.DeletingPools, " would have a pool deleted")))
	}
	s.line(".")
}

// linesOf spreads a value that is a text of several lines, such as the authentication configuration.
func linesOf(value json.RawMessage) []string {
	var text string
	switch {
	case len(value) == 0:
		return nil
	case json.Unmarshal(value, &text) == nil && strings.Contains(text, "\n"):
		return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	return []string{string(value)}
}

// without takes each of the others out of the lines once.
func without(lines, others []string) []string {
	lines = slices.Clone(lines)
	for _, other := range others {
		if i := slices.Index(lines, other); i >= 0 {
			lines = slices.Delete(lines, i, i+1)
		}
	}
	return lines
}

// causes holds the names of Runtimes by what is the matter with them.
type causes map[string][]string

func (c *causes) add(cause string, rt *kimv1.Runtime) {
	if *c == nil {
		*c = causes{}
	}
	(*c)[cause] = append((*c)[cause], rt.Name)
}

func (c causes) print(s *screen, title painted, wide bool) {
	for _, cause := range slices.Sorted(maps.Keys(c)) {
		s.line("%s: %s: %s", title, someOf(c[cause], wide), cause)
	}
}
