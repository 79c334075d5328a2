package garden

import (
	"context"
	"sync"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Written holds the Shoots that we have patched, until the cache has caught up. The client's own read-your-writes
// would wait for that, and revoking access must not. But judging a restored Runtime by an older copy would lock a customer out.
type Written struct{ byName sync.Map }

// Note takes the slimmed answer to a patch.
func (w *Written) Note(live *gardener.Shoot) {
	w.byName.Store(live.Name, live.DeepCopy())
}

// latest returns the Shoot that was read, which may be nil, or the later one that we have written.
func (w *Written) latest(name string, read *gardener.Shoot) *gardener.Shoot {
	stored, _ := w.byName.Load(name)
	written, found := stored.(*gardener.Shoot)
	if !found {
		return read
	}
	if read != nil && read.UID == written.UID {
		if order, err := resourceversion.CompareResourceVersion(written.ResourceVersion, read.ResourceVersion); err == nil && order > 0 {
			return written.DeepCopy()
		}
	}
	w.byName.CompareAndDelete(name, written)
	return read
}

// Over returns a reader whose Shoots are never older than our own last write.
func (w *Written) Over(reader client.Reader) client.Reader {
	return withWritten{Reader: reader, written: w}
}

type withWritten struct {
	client.Reader
	written *Written
}

func (r withWritten) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	err := r.Reader.Get(ctx, key, object, opts...)
	if live, isShoot := object.(*gardener.Shoot); isShoot && err == nil {
		*live = *r.written.latest(key.Name, live)
	} else if isShoot && apierrors.IsNotFound(err) {
		r.written.latest(key.Name, nil)
	}
	return err
}
