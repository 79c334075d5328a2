package facts

import (
	"context"
	"errors"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
)

// DefaultDeployment is the name that our manifests give the operator's Deployment.
const DefaultDeployment = "kim"

// Operator is what the operator runs with.
type Operator struct {
	Flags config.Flags
	// Config is read only when it is asked for, since a person may bring a file of their own.
	Config func(context.Context) (*config.Config, error)
	// Digest is the operator's own for a published configuration, and otherwise empty.
	Digest string
}

// Operator takes what the operator has published. For one that publishes nothing, as the old operator and a dry run, it reads the Deployment.
func (g Gatherer) Operator(ctx context.Context, deployment string) (Operator, error) {
	if deployment != "" {
		return g.deployed(ctx, deployment)
	}
	published, err := g.published(ctx)
	// A role of a person's own may allow only the Deployment.
	if err != nil && !apierrors.IsForbidden(err) {
		return Operator{}, fmt.Errorf("reading the operator's configuration: %w", err)
	}
	if published == nil {
		return g.deployed(ctx, DefaultDeployment)
	}
	flags := config.DefaultFlags()
	flags.Features = published.Features
	return Operator{Flags: flags, Digest: published.Digest, Config: func(context.Context) (*config.Config, error) { return &published.Config, nil }}, nil
}

// published is nil unless the operator that runs has published one. After a rollback to a release
// that publishes none, the inventory has another version than the ConfigMap that was left behind.
func (g Gatherer) published(ctx context.Context) (*config.Published, error) {
	stored, err := kube.Peek[corev1.ConfigMap](ctx, g.KCP, g.Namespace, config.PublishedName)
	if stored == nil {
		return nil, err
	}
	published, err := config.ReadPublished(stored.Data)
	if published == nil {
		return nil, err
	}
	offered, err := g.Inventory(ctx)
	switch {
	case errors.Is(err, ErrNoInventory):
	case err != nil:
		return nil, err
	case offered.OperatorVersion != published.OperatorVersion:
		return nil, nil
	}
	return published, nil
}

func (g Gatherer) deployed(ctx context.Context, name string) (Operator, error) {
	deployment, err := g.Deployment(ctx, name)
	if err != nil {
		return Operator{}, err
	}
	return Operator{Flags: deployment.Flags, Config: func(ctx context.Context) (*config.Config, error) {
		loaded, _, err := config.LoadFrom(deployment.Flags.Path, func(file string) (io.ReadCloser, error) { return deployment.Open(ctx, file) })
		if err != nil {
			return nil, fmt.Errorf("the configuration of the Deployment %s: %w; pass --config", name, err)
		}
		return loaded, nil
	}}, nil
}
