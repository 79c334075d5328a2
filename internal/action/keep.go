package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
	"github.com/kyma-project/kim/internal/view"
)

// maxKept bounds the annotation.
const maxKept = 50

// A Keeping makes or ends exceptions for fields of Shoots.
type Keeping struct {
	c       *Client
	Targets []kimv1.Runtime
	// Versions says that a version is among the fields, which Gardener's maintenance changes regardless.
	Versions bool
	change   func(ctx context.Context, kept []kimv1.KeptField) []kimv1.KeptField
}

// PlanKeep refuses a field that cannot be kept, and with the garden, one of a pool that a Shoot does not have.
func (c *Client) PlanKeep(ctx context.Context, chosen []kimv1.Runtime, names []string, why Why) (*Keeping, error) {
	var fields shoot.Fields
	for _, name := range names {
		parsed, err := shoot.ParseKept(name)
		if err != nil {
			return nil, err
		}
		fields = append(fields, parsed...)
	}
	for i := range chosen {
		if _, err := shoot.Kept(&chosen[i]); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", chosen[i].Name, err), c.refuse("correct it first, or remove it with %s", view.Unkeep.On(chosen[i].Name)))
		}
	}
	if err := c.checkItems(ctx, chosen, fields); err != nil {
		return nil, err
	}
	versions := fields.Overlap(slices.Concat(shoot.ImageField, shoot.KubernetesVersionField, shoot.PoolKubernetesVersionField))
	return &Keeping{c: c, Targets: chosen, Versions: versions, change: func(ctx context.Context, kept []kimv1.KeptField) []kimv1.KeptField {
		note := kimv1.ExceptionNote{By: c.user(ctx), Time: time.Now().UTC().Truncate(time.Second), Reason: why.Reason, Until: why.Until}
		for _, name := range names {
			i := slices.IndexFunc(kept, func(k kimv1.KeptField) bool { return sameField(k.Field, name) })
			if i < 0 {
				kept = append(kept, kimv1.KeptField{Field: name, ExceptionNote: note})
			} else if !why.OnlyNew {
				kept[i] = kimv1.KeptField{Field: name, ExceptionNote: note}
			}
		}
		return kept
	}}, nil
}

func (c *Client) checkItems(ctx context.Context, runtimes []kimv1.Runtime, fields shoot.Fields) error {
	if !fields.NameItems() {
		return nil
	}
	g, err := c.GardenFacts(ctx, len(runtimes) > 1)
	for i := 0; err == nil && i < len(runtimes); i++ {
		live, readErr := g.Shoot(ctx, runtimes[i].Spec.Shoot.Name)
		if live == nil {
			err = readErr
		} else if err := fields.CheckItems(live); err != nil {
			return fmt.Errorf("%s: %w", runtimes[i].Name, err)
		}
	}
	if err != nil {
		c.Warn("whether the Shoot has that pool or extension was not checked: " + err.Error())
	}
	return nil
}

// sameField also takes a short name and its path for the same.
func sameField(a, b string) bool {
	first, firstErr := shoot.ParseFields(a)
	second, secondErr := shoot.ParseFields(b)
	return a == b || firstErr == nil && secondErr == nil && slices.Equal(first.Paths(), second.Paths())
}

// PlanUnkeep ends the exceptions for some fields, or without any names for all. It leaves out the Runtimes that have none of them.
func (c *Client) PlanUnkeep(chosen []kimv1.Runtime, names []string) *Keeping {
	ends := func(k kimv1.KeptField) bool {
		return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return sameField(k.Field, name) })
	}
	targets := view.Where(chosen, func(rt *kimv1.Runtime) bool {
		kept, err := rt.KeptFields()
		return err != nil || slices.ContainsFunc(kept, ends)
	})
	k := &Keeping{c: c, Targets: targets}
	if len(names) > 0 {
		k.change = func(_ context.Context, kept []kimv1.KeptField) []kimv1.KeptField {
			return slices.DeleteFunc(kept, ends)
		}
	}
	return k
}

// Apply leaves an annotation that it cannot read, unless all exceptions are to end.
func (k *Keeping) Apply(ctx context.Context) error {
	return forEach(k.Targets, func(rt *kimv1.Runtime) error {
		return k.c.editWith(ctx, func(ctx context.Context, writer client.Writer, _ client.Object, _ func()) error {
			text, err := k.annotationFor(ctx, rt)
			if err != nil {
				return err
			}
			return kube.EditMeta(ctx, writer, rt, func() {
				if text == "" {
					delete(rt.Annotations, kimv1.AnnotationKeep)
				} else {
					metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationKeep, text)
				}
			})
		}, rt, nil)
	})
}

func (k *Keeping) annotationFor(ctx context.Context, rt *kimv1.Runtime) (string, error) {
	if k.change == nil {
		return "", nil
	}
	kept, err := rt.KeptFields()
	if err != nil {
		return "", errors.Join(fmt.Errorf("the annotation %s: %w", kimv1.AnnotationKeep, err), k.c.refuse("correct it, or remove it with %s", view.Unkeep.On(rt.Name)))
	}
	kept = k.change(ctx, kept)
	switch {
	case len(kept) == 0:
		return "", nil
	case len(kept) > maxKept:
		return "", fmt.Errorf("a Runtime keeps at most %d fields; name a whole section instead", maxKept)
	}
	text, err := json.Marshal(kept)
	return string(text), err
}

// Done tells whether the operator has seen the exceptions. It says so only of a Runtime that is at rest.
func (*Keeping) Done(rt *kimv1.Runtime) bool {
	return !rt.Settled() || status.ShowsKept(rt)
}
