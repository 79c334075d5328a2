package facts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/view"
)

// ParseSelector takes the text of --selector.
func ParseSelector(text string) (labels.Selector, error) {
	selector, err := labels.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("--selector: %w", err)
	}
	// Blanks come from a variable that was not set, as in -l "$A $B".
	if text != "" && selector.Empty() {
		return nil, fmt.Errorf("--selector: %q names no label, and would select every Runtime", text)
	}
	return selector, nil
}

// Runtimes lists those that a selector matches. From the server itself, they come in the order of their names.
func (g Gatherer) Runtimes(ctx context.Context, selector string) ([]kimv1.Runtime, error) {
	parsed, err := ParseSelector(selector)
	if err != nil {
		return nil, err
	}
	var list kimv1.RuntimeList
	if err := g.KCP.List(ctx, &list, client.InNamespace(g.Namespace), client.MatchingLabelsSelector{Selector: parsed}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the Runtimes: %w", err)
	}
	return list.Items, nil
}

// Named finds the one Runtime that goes by a name.
func (g Gatherer) Named(ctx context.Context, name string) (*kimv1.Runtime, error) {
	if len(validation.IsDNS1123Subdomain(name)) == 0 {
		if rt, err := kube.Find[kimv1.Runtime](ctx, g.KCP, g.Namespace, name); rt != nil || err != nil {
			return rt, err
		}
	}
	// Not by field selector: the old operator's CRD has none.
	runtimes, err := g.Runtimes(ctx, "")
	if err != nil {
		return nil, err
	}
	runtimes = view.Where(runtimes, func(rt *kimv1.Runtime) bool { return view.GoesBy(rt, name) })
	switch len(runtimes) {
	case 0:
		return nil, &UnknownName{Name: name, Namespace: g.Namespace}
	case 1:
		return &runtimes[0], nil
	}
	return nil, AmbiguousName(name, view.Names(runtimes))
}

// Chosen returns the Runtimes of some names, or without any names, those that the selector matches.
func (g Gatherer) Chosen(ctx context.Context, names []string, selector string) ([]kimv1.Runtime, error) {
	if len(names) == 0 {
		runtimes, err := g.Runtimes(ctx, selector)
		if err == nil && len(runtimes) == 0 && selector != "" {
			err = fmt.Errorf("no Runtime in %s matches %s", g.Namespace, selector)
		}
		return runtimes, err
	}
	var runtimes []kimv1.Runtime
	for _, name := range names {
		rt, err := g.Named(ctx, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(view.Names(runtimes), rt.Name) {
			runtimes = append(runtimes, *rt)
		}
	}
	return runtimes, nil
}

// Latest reads a Runtime again. It is nil when the Runtime is gone, even if another has taken its name.
func (g Gatherer) Latest(ctx context.Context, rt *kimv1.Runtime) (*kimv1.Runtime, error) {
	latest, err := kube.Find[kimv1.Runtime](ctx, g.KCP, g.Namespace, rt.Name)
	if latest != nil && latest.UID != rt.UID {
		return nil, nil
	}
	return latest, err
}

// UnknownName is the error for a name that fits no Runtime.
type UnknownName struct{ Name, Namespace string }

func (e *UnknownName) Error() string {
	return fmt.Sprintf("no Runtime in %s has %q as its %s", e.Namespace, e.Name, view.NameKinds)
}

// IsUnknownName tells whether an error is an UnknownName.
func IsUnknownName(err error) bool {
	_, unknown := errors.AsType[*UnknownName](err)
	return unknown
}

// AmbiguousName is the error for a name that fits several Runtimes.
func AmbiguousName(name string, fits []string) error {
	return fmt.Errorf("%q fits %d Runtimes; name one of them: %s", name, len(fits), strings.Join(fits, ", "))
}
