package claims

import (
	"cmp"
	"fmt"
	"time"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
)

// settleLifetime turns the lifetime that the tenant asked for, if any, into the one that is granted.
// timeout is the run's, and 0 if it has none.
func (e *entry) settleLifetime(pool hive.ClaimLifetime, timeout, limit time.Duration) {
	asked := e.Lifetime.Duration
	limit = min(limit, cmp.Or(pool.Maximum.Duration, limit))
	e.Lifetime.Duration = min(cmp.Or(asked, pool.Default.Duration, timeout, limit), limit)
	e.Capped = asked > limit
}

// lifetime is the one that applies. Hive can shorten what was granted, but not extend it.
func (e entry) lifetime() time.Duration {
	return min(e.Lifetime.Duration, cmp.Or(e.HiveLifetime, e.Lifetime).Duration)
}

// lifetimeWarning is empty unless the cluster may go while the run still needs it.
func (e entry) lifetimeWarning(timeout time.Duration) string {
	switch {
	case timeout == 0:
		return fmt.Sprintf("%s: the lifetime is %s, and the run has no timeout", e.Key, e.lifetime())
	case e.lifetime() < timeout:
		return fmt.Sprintf("%s: the lifetime of %s is shorter than the run's timeout of %s", e.Key, e.lifetime(), timeout)
	}
	return ""
}
