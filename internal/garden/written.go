package garden

import (
	"sync"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
)

// Written holds the Shoots that we have patched, until the cache has caught up. The client's own read-your-writes
// would wait for that, and revoking access must not. But judging a restored Runtime by an older copy would lock a customer out.
type Written struct{ byName sync.Map }

// Note takes the slimmed answer to a patch.
func (w *Written) Note(live *gardener.Shoot) {
	w.byName.Store(live.Name, live.DeepCopy())
}

// Latest returns the Shoot that was read, which may be nil, or the later one that we have written.
func (w *Written) Latest(name string, read *gardener.Shoot) *gardener.Shoot {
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
