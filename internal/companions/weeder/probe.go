package weeder

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"sigs.k8s.io/controller-runtime/pkg/source"
)

// A probedSource tells the readiness probe when its handler gets events. The cache is filled earlier, and
// a rolling update that stopped the old weeder then could leave a recovery unseen by both.
type probedSource struct {
	source.Source

	synced atomic.Bool
}

// WaitForSync implements source.SyncingSource.
func (s *probedSource) WaitForSync(ctx context.Context) error {
	if syncing, ok := s.Source.(source.SyncingSource); ok {
		if err := syncing.WaitForSync(ctx); err != nil {
			return err
		}
	}
	s.synced.Store(true)
	return nil
}

func (s *probedSource) check(*http.Request) error {
	if !s.synced.Load() {
		return errors.New("the watch has not begun")
	}
	return nil
}
