package kimctl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/manifest"
	"github.com/kyma-project/kim/internal/shoot"
)

func (a *app) renderCommand() *cobra.Command {
	var files, cidrs []string
	command := &cobra.Command{
		Use:   "render -f FILE --config FILE",
		Short: "Print the Shoot and the authentication ConfigMap that a new Runtime would get, offline",
		Long: fmt.Sprintf(`Print the Shoot and the authentication ConfigMap that a new Runtime would get. No server is asked.

Each Runtime is defaulted and validated as the API server would. A file may hold several documents
or a List, in YAML or JSON, of up to %d MiB and %d levels.`, document.MaxSize>>20, document.MaxDepth),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if len(files) == 0 || a.settings.path == "" {
				return errors.New("render needs -f, a file of Runtimes, and --config, the operator's configuration")
			}
			for _, cidr := range cidrs {
				if _, err := netip.ParsePrefix(cidr); err != nil {
					return fmt.Errorf("--operator-cidrs: %q is not a CIDR such as 203.0.113.7/32", cidr)
				}
			}
			a.settings.offline = true
			return a.render(command.Context(), files, cidrs)
		},
	}
	command.Flags().StringArrayVarP(&files, "filename", "f", nil, "A file of Runtimes, or - for standard input; can be repeated")
	command.Flags().StringSliceVar(&cidrs, "operator-cidrs", nil, "The addresses of the operators and KCP, which every ACL admits")
	a.bindManagerFlags(command)
	a.bindFormat(command)
	return command
}

// render prints nothing unless every Runtime is good, so that a pipe never gets half of a file.
func (a *app) render(ctx context.Context, files, cidrs []string) error {
	builder, err := a.builder(ctx)
	if err != nil {
		return err
	}
	var (
		objects []map[string]any
		errs    []error
	)
	for _, file := range files {
		runtimes, err := a.readRuntimes(ctx, file)
		errs = append(errs, err)
		for _, rt := range runtimes {
			rendered, err := a.renderOne(builder, shoot.Input{Runtime: rt, OperatorCIDRs: cidrs})
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: the Runtime %q would fail: %w", fileName(file), rt.Name, err))
			}
			objects = append(objects, rendered...)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if a.format == term.JSON {
		return a.out.Data(term.JSON, map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})
	}
	for i, object := range objects {
		if i > 0 {
			a.out.Line("---")
		}
		if err := a.out.Data(term.YAML, object); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) renderOne(builder shoot.Builder, in shoot.Input) ([]map[string]any, error) {
	if missing := in.Runtime.MissingLabels(); len(missing) > 0 {
		return nil, fmt.Errorf("metadata.labels lacks %s", strings.Join(missing, ", "))
	}
	plan, err := builder.Plan(in)
	if errors.Is(err, shoot.ErrOperatorCIDRs) {
		return nil, errors.New("it has an ACL, so pass the addresses of the operators and KCP in --operator-cidrs")
	} else if err != nil {
		return nil, err
	}
	for _, note := range builder.Review(in).Notes {
		a.err.Line("warning: %s: %s", in.Runtime.Name, note.Message)
	}
	if _, lacking := in.Caches(); builder.RegistryCache && len(lacking) > 0 {
		a.err.Line("warning: %s: the registry caches are left out: those with credentials need a running cluster", in.Runtime.Name)
	}
	// The record holds the Runtime's UID, which only the API server can give.
	delete(plan.Shoot.Annotations, kimv1.AnnotationShootApplied)
	var objects []map[string]any
	for _, object := range []any{plan.Login, plan.Shoot} {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		if err != nil {
			return nil, err
		}
		delete(content, "status")
		objects = append(objects, content)
	}
	return objects, nil
}

// open takes - for standard input.
func (a *app) open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(a.in), nil
	}
	return document.OpenFile(path)
}

func (a *app) readRuntimes(ctx context.Context, path string) ([]*kimv1.Runtime, error) {
	input, err := a.open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	file, err := manifest.Read(ctx, input)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileName(path), err)
	}
	for _, other := range file.Others {
		a.err.Line("warning: %s: skipping %s, which is not a Runtime", fileName(path), other)
	}
	return file.Runtimes, nil
}

func fileName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}
