package runtime

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// features are the optional ones that need more than steps.
var features = []feature{registryCaches, dedicatedAuditLogs, bootstrapper}

// A feature brings facts of its own. While it is off, it watches and reads nothing.
type feature struct {
	enabled func(*Reconciler) bool
	// watch returns the sources of its events. An error stops the start.
	watch func(context.Context, *Reconciler, manager.Manager) ([]source.Source, error)
	// gather adds to a pass before the first step, so that a takeover's baseline has it. It may be nil.
	gather func(context.Context, *pass) error
}

func (r *Reconciler) watchFeatures(ctx context.Context, mgr manager.Manager) ([]source.Source, error) {
	var all []source.Source
	for _, f := range features {
		if f.enabled(r) {
			sources, err := f.watch(ctx, r, mgr)
			if err != nil {
				return nil, err
			}
			all = append(all, sources...)
		}
	}
	return all, nil
}

func (p *pass) gatherFeatures(ctx context.Context) error {
	for _, f := range features {
		if f.gather != nil && f.enabled(p.Reconciler) {
			if err := f.gather(ctx, p); err != nil {
				return err
			}
		}
	}
	return nil
}
