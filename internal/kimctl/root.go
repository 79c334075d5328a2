// Package kimctl holds the flags, the prompts and the printing of the SRE's tool. The reports are
// those of the package view, and the requests those of the package action.
package kimctl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

// Exit codes.
const (
	exitError = 1
	// Those of the commands that wait.
	exitFailed, exitGone, exitTimeout = 2, 3, 4
	// Those of diff, which are kubectl's.
	exitDiffers, exitDiffError = 1, 2
	// Those of check and audit.
	exitWrong, exitNotChecked = 2, 3
	exitInterrupted           = 130
)

// exit is an error with a code of its own. Without a message, the output has said it all.
type exit struct {
	code    int
	message string
}

func (e *exit) Error() string {
	return e.message
}

// app is one run of the program.
type app struct {
	// reason is that of --reason, for a command that makes no exception.
	reason string
	// name is how the user calls it, for the commands that we suggest.
	name     string
	in       io.Reader
	out, err *term.Screen

	connection
	choice
	settings settings
	format   term.Format
}

// Run executes a command line, whose first word is the program, and returns the exit code.
func Run(ctx context.Context, version string, args []string, in io.Reader, out, errOut io.Writer) int {
	a := &app{name: "kimctl", in: in, out: term.NewScreen(out), err: term.NewScreen(errOut)}
	switch program := filepath.Base(args[0]); {
	case strings.HasPrefix(program, "kubectl-"):
		a.name = "kubectl kim"
	case strings.HasPrefix(program, "kubectl_complete-"): // How kubectl asks a plugin for completions.
		args = append([]string{program, cobra.ShellCompRequestCmd}, args[1:]...)
	}
	root := a.root(version)
	root.SetArgs(args[1:])
	root.SetOut(out)
	root.SetErr(errOut)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	code := exitError
	if own, ok := errors.AsType[*exit](err); ok {
		code = own.code
	} else if ctx.Err() != nil {
		return exitInterrupted
	} else if command.Name() == "diff" {
		code = exitDiffError
	}
	if meta.IsNoMatchError(err) {
		err = fmt.Errorf("%w; is this the right kubeconfig and context?", err)
	}
	prefix := "error: "
	for line := range strings.Lines(err.Error()) {
		a.err.Line("%s%s", prefix, strings.TrimSuffix(line, "\n"))
		prefix = ""
	}
	return code
}

func (a *app) root(version string) *cobra.Command {
	root := &cobra.Command{
		Use:   "kimctl",
		Short: "See why a Runtime is stuck, and see a change before making it",
		Long: `See why a Runtime is stuck, and see a change before making it.

NAME is a Runtime's ` + view.NameKinds + ".",
		Version:       version,
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: a.name},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.filters = view.Query{}
	root.SetFlagErrorFunc(explainReason)
	flags := root.PersistentFlags()
	a.bindFlags(flags)
	flags.StringVar(&a.settings.path, "config", "", "The operator's configuration file (default: the one that it runs with)")
	flags.StringVar(&a.settings.deployment, "deployment", "", "Read the configuration from this Deployment (default: what the operator has published, else the Deployment "+facts.DefaultDeployment+")")

	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Look:", []*cobra.Command{a.statusCommand(), a.consoleCommand(version), a.getCommand(), a.describeCommand(), a.checkCommand(), a.historyCommand(), a.versionsCommand(), a.calendarsCommand(), a.auditCommand(), a.waitCommand(), a.seedsCommand(), a.kubeconfigCommand(), a.versionCommand(version)}},
		{"Preview:", []*cobra.Command{a.renderCommand(), a.diffCommand()}},
		{"Act:", []*cobra.Command{a.rolloutCommand(), a.rolloutsCommand(), a.keepCommand(), a.unkeepCommand(), a.reconcileCommand(), a.suspendCommand(), a.resumeCommand(), a.rotateCommand(), a.retryCommand(), a.adoptCommand(), a.recoverCommand()}},
		{"Guard against deletion:", []*cobra.Command{a.protectCommand(), a.unprotectCommand(), a.deletionsCommand(), a.rescueCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}

func (a *app) warn(message string) {
	a.err.Line("warning: %s", message)
}

// onRuntime completes a command that takes one NAME.
func (a *app) onRuntime(command *cobra.Command, run func(context.Context, *kimv1.Runtime) error) *cobra.Command {
	command.ValidArgsFunction = a.completeName
	command.Args = func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one NAME: a Runtime's %s", command.Name(), view.NameKinds)
		}
		return nil
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		rt, err := a.resolve(command.Context(), args[0])
		if err != nil {
			return err
		}
		return run(command.Context(), rt)
	}
	return command
}

func (a *app) completeNames(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.completeName(command, nil, typed)
}

func (a *app) completeName(command *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		runtimes, _ := a.chosen(command.Context(), nil) // Completion has no place for an error.
		for _, rt := range runtimes {
			if strings.HasPrefix(rt.Name, typed) {
				names = append(names, rt.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// csvFormat is for the reports that are a list.
const csvFormat term.Format = "csv"

// bindFormatOrCSV is bindFormat for a command that can print a spreadsheet too.
func (a *app) bindFormatOrCSV(command *cobra.Command) {
	command.Flags().FuncP("output", "o", "The `format`: json, yaml, csv, or wide for text with nothing left out", func(value string) error {
		if term.Format(value) == csvFormat {
			a.format = csvFormat
		} else if a.format.Set(value) != nil {
			return fmt.Errorf("want one of %s, %s", strings.Join(term.Formats, ", "), csvFormat)
		}
		return nil
	})
}

func (a *app) bindFormat(command *cobra.Command) {
	command.Flags().VarP(&a.format, "output", "o", "json, yaml, or wide for text with nothing left out")
	_ = command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(term.Formats, cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
}
