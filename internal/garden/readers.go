package garden

import (
	"context"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// Cached reads from the caches, and waits for nothing once they are filled.
func (g *Garden) Cached() client.Reader {
	return g.Written.Over(g.Cache)
}

// Current is Cached, but a Get waits until the cache has our own writes to the object.
func (g *Garden) Current() client.Reader {
	return g.Written.Over(g.Reader())
}

// Confirmed is Current, but gets each Shoot from the garden itself.
func (g *Garden) Confirmed() client.Reader {
	return shootsFrom{Reader: g.Current(), find: func(ctx context.Context, name string) (*gardener.Shoot, error) {
		return kube.Find[gardener.Shoot](ctx, g.Direct, g.Namespace, name)
	}}
}

// AllConfirmed lists all Shoots from the garden itself, and returns a reader like Cached that gets them from that list.
func (g *Garden) AllConfirmed(ctx context.Context) (client.Reader, error) {
	shoots, err := g.listShoots(ctx)
	return shootsFrom{Reader: g.Cached(), find: func(_ context.Context, name string) (*gardener.Shoot, error) {
		return shoots[name].DeepCopy(), nil
	}}, err
}

// shootsFrom has another source for single Shoots, and slims them as the cache does.
type shootsFrom struct {
	client.Reader
	find func(ctx context.Context, name string) (*gardener.Shoot, error)
}

func (r shootsFrom) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	into, isShoot := object.(*gardener.Shoot)
	if !isShoot {
		return r.Reader.Get(ctx, key, object, opts...)
	}
	live, err := r.find(ctx, key.Name)
	if err != nil {
		return err
	}
	if live == nil {
		return apierrors.NewNotFound(gardener.Resource("shoots"), key.Name)
	}
	shoot.Slim(live)
	*into = *live
	return nil
}
