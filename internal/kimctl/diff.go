package kimctl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) diffCommand() *cobra.Command {
	var (
		all   bool
		files []string
	)
	command := &cobra.Command{
		Use:   "diff [NAME... | --all | -l SELECTOR | FILTERS | -f FILE]",
		Short: "Show what a forced update, or an edited Runtime, would change on live Shoots",
		Long: `Show what a forced update would change on live Shoots, under the running configuration, or under
a proposed one in --config. With -f, show what applying edited Runtimes would change, and ask Gardener in a
server-side dry run whether it would accept that. A Runtime that KCP lacks is compared with its orphaned Shoot. Nothing is written.

Exit code: 0 no differences, 1 differences, 2 an error, or a Runtime whose update would fail.`,
		ValidArgsFunction: a.completeNames,
		RunE: func(command *cobra.Command, args []string) error {
			many := all || a.narrowed()
			if len(files) > 0 && (many || len(args) > 0) || len(files) == 0 && (len(args) > 0) == many {
				return errors.New("diff takes either NAMEs, or --all, -l or filters for many Runtimes, or -f")
			}
			return a.diff(command.Context(), args, files)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "Compare every Runtime, and group equal changes")
	command.Flags().StringArrayVarP(&files, "filename", "f", nil, "A file of edited Runtimes, or - for standard input; can be repeated")
	a.bindFilters(command)
	a.bindManagerFlags(command)
	a.bindFormat(command)
	return command
}

func (a *app) diff(ctx context.Context, names, files []string) error {
	result, err := a.differences(ctx, names, files)
	if err != nil {
		return err
	}
	if err := a.print(result, func(s *term.Screen, wide bool) { a.printDifferences(s, result, wide) }); err != nil {
		return err
	}
	switch {
	case len(result.Failing) > 0 || len(names)+len(files) > 0 && result.Compared == 0:
		return &exit{code: exitDiffError}
	case result.Differing > 0 || len(result.Held) > 0:
		return &exit{code: exitDiffers}
	}
	return nil
}

func (a *app) differences(ctx context.Context, names, files []string) (*view.Differences, error) {
	if len(files) == 0 {
		runtimes, err := a.chosen(ctx, names)
		if err != nil {
			return nil, err
		}
		return a.client.ForcedUpdates(ctx, runtimes)
	}
	var edited []*kimv1.Runtime
	for _, file := range files {
		runtimes, err := a.readRuntimes(ctx, file)
		if err != nil {
			return nil, err
		}
		for _, rt := range runtimes {
			if rt.Namespace != "" && rt.Namespace != a.namespace {
				return nil, fmt.Errorf("%s: the Runtime %s is in the namespace %s, not %s", fileName(file), rt.Name, rt.Namespace, a.namespace)
			}
		}
		edited = append(edited, runtimes...)
	}
	if err := a.connect(); err != nil {
		return nil, err
	}
	return a.client.TryEdits(ctx, edited)
}

func (a *app) printChanges(s *term.Screen, d *view.Differences, wide bool) {
	widestFirst := func(a, b view.Change) int { return len(b.Runtimes) - len(a.Runtimes) }
	for _, c := range slices.SortedStableFunc(slices.Values(d.Changes), widestFirst) {
		s.Write("%s", term.Bold.Of(c.Path))
		switch {
		case c.RollsNodes:
			s.Write("  %s", term.Yellow.Of("(rolls nodes)"))
		case c.DeletesPool:
			s.Write("  %s", term.Red.Of("(pool deleted, with all its nodes)"))
		case c.Derived:
			s.Write("  %s", term.Faint.Of("(Gardener derives it anew from the machine type)"))
		}
		s.Line("")
		printValues(s, linesOf(c.From), linesOf(c.To))
		if d.Compared > 1 {
			s.Line("  on %s: %s", view.Count(len(c.Runtimes), "Runtime"), someOf(c.Runtimes, wide))
		}
		a.printSetByHand(s, c, wide)
		s.Line("")
	}
}

// printSetByHand offers the exception, which may be what that person wanted.
func (a *app) printSetByHand(s *term.Screen, c view.Change, wide bool) {
	var all []string
	for _, who := range slices.Sorted(maps.Keys(c.SetByHand)) {
		s.Line("  %s by %s, on %s", term.Yellow.Of("Set by hand in the garden"), who, someOf(c.SetByHand[who], wide))
		all = append(all, c.SetByHand[who]...)
	}
	if len(all) == 0 || c.KeepAs() == "" {
		return
	}
	if _, rest := few(all, 20, wide); rest != "" {
		all = []string{"NAME..."}
	}
	s.Line("  To keep it: %s keep %s %s --reason '…'", a.name, strings.Join(all, " "), shellescape.Quote(c.KeepAs()))
}

func (a *app) printDifferences(s *term.Screen, d *view.Differences, wide bool) {
	a.printChanges(s, d, wide)
	printCauses(s, term.Yellow.Of("Would be held"), d.Held, wide)
	printCauses(s, term.Red.Of("Would fail"), d.Failing, wide)
	printCauses(s, term.Faint.Of("Skipped"), d.Skipped, wide)
	printCauses(s, term.Yellow.Of("Only in part"), d.InPart, wide)
	printCauses(s, term.Faint.Of("Kept"), d.Kept, wide)
	printCauses(s, term.Yellow.Of("No effect"), d.NoEffect, wide)
	printCauses(s, term.Yellow.Of("Not checked"), d.Unchecked, wide)
	if d.NotSampled > 0 {
		s.Line("Gardener was asked about a sample, and not about %s. The operator asks about each before its update.", view.Count(d.NotSampled, "other Shoot"))
	}
	if len(d.Accepted) > 0 {
		s.Line("%s: %s", term.Green.Of("Gardener would accept"), someOf(d.Accepted, wide))
	}
	s.Write("%s of %s would change; %s would roll nodes", d.Differing, view.Count(d.Compared, "Shoot"), d.Rolling)
	if d.DeletingPools > 0 {
		s.Write("; %s", term.Red.Of(fmt.Sprint(d.DeletingPools, " would have a pool deleted")))
	}
	s.Line(".")
}

// printValues shows only the lines that differ, of a text of several such as the authentication configuration.
func printValues(s *term.Screen, from, to string) {
	show := func(colour term.Colour, sign, lines string) {
		for line := range strings.Lines(lines) {
			s.Line("  %s", colour.Of(sign+strings.TrimSuffix(line, "\n")))
		}
	}
	for _, edit := range udiff.Lines(from, to) {
		show(term.Red, "- ", from[edit.Start:edit.End])
		show(term.Green, "+ ", edit.New)
	}
}

// linesOf is empty for an absent value, and otherwise ends with a line end.
func linesOf(value json.RawMessage) string {
	var text string
	switch {
	case len(value) == 0:
		return ""
	case json.Unmarshal(value, &text) == nil && strings.Contains(text, "\n"):
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	return string(value) + "\n"
}
