package claims

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
)

// Limits keep one tenant from starving the pools.
type Limits struct {
	PerRun, PerNamespace int
	// PerPeriod is how many claims a namespace is granted within any Period. Hive destroys a cluster on its
	// release, so short runs drain a pool without ever holding much of it.
	PerPeriod int
	Period    time.Duration
	// PoolPercent is the share of a pool that a namespace may hold, or 0 for any.
	PoolPercent int
	// Lifetime is the longest that a claim holds its cluster, and Wait the longest that it waits for one.
	Lifetime, Wait time.Duration
}

// shareOf returns how many claims a namespace may hold in the pool, if there is such a limit. A pool that has
// neither a stock nor a maximum makes each cluster on demand, so no tenant can take another's.
func (l Limits) shareOf(pool hive.ClusterPoolSpec) (share int, limited bool) {
	capacity := pool.Size
	if pool.MaxSize != nil {
		capacity = *pool.MaxSize
	}
	return max(1, int(capacity)*l.PoolPercent/100), l.PoolPercent > 0 && capacity > 0
}

// A candidate is a run whose request is valid, with the record that it would get.
type candidate struct {
	*record

	pools map[string]hive.ClusterPoolSpec
}

func (c *candidate) poolNames() []string {
	return slices.Sorted(maps.Keys(c.pools))
}

func (c *candidate) claimsIn(pool string) (n int) {
	for _, e := range c.entries {
		if e.Pool == pool {
			n++
		}
	}
	return n
}

func countClaims(n int) string {
	if n == 1 {
		return "1 claim"
	}
	return fmt.Sprintf("%d claims", n)
}

// usage is what the runs of one namespace count against the limits at one moment.
type usage struct {
	limits Limits
	now    time.Time

	// secrets and byPool cover the claims that have not ended.
	secrets sets.Set[string]
	byPool  map[string]int
	// countedUntil has, for each claim of the present period, the time at which it stops counting.
	countedUntil []time.Time
	// awaited are the pools of the older runs that wait for a share.
	awaited sets.Set[string]
}

func newUsage(records []*record, limits Limits, now time.Time) *usage {
	u := &usage{limits: limits, now: now, secrets: sets.New[string](), byPool: map[string]int{}, awaited: sets.New[string]()}
	for _, rec := range records {
		u.add(rec, rec.granted())
	}
	return u
}

func (u *usage) add(rec *record, granted time.Time) {
	for _, e := range rec.entries {
		if e.Ended == "" {
			u.secrets.Insert(rec.run.secretName(e.Key))
			u.byPool[e.Pool]++
		}
		if until := granted.Add(u.limits.Period); until.After(u.now) {
			u.countedUntil = append(u.countedUntil, until)
		}
	}
}

// check refuses a candidate that does not fit beside the other runs.
func (u *usage) check(c *candidate) *verdict {
	for _, check := range []func(*candidate) *verdict{u.checkNames, u.checkHeld, u.checkRate, u.checkShares} {
		if refusal := check(c); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (u *usage) checkNames(c *candidate) *verdict {
	for _, e := range c.entries {
		if u.secrets.Has(c.run.secretName(e.Key)) {
			return secretTaken(c.run, e)
		}
	}
	return nil
}

func (u *usage) checkHeld(c *candidate) *verdict {
	if u.secrets.Len()+len(c.entries) <= u.limits.PerNamespace {
		return nil
	}
	return say(reasonLimitExceeded, "The run needs %s, and other runs hold too many of the %d that a namespace may have; it gets them when they are free",
		countClaims(len(c.entries)), u.limits.PerNamespace)
}

// checkRate relies on PerPeriod being at least PerRun.
func (u *usage) checkRate(c *candidate) *verdict {
	excess := len(u.countedUntil) + len(c.entries) - u.limits.PerPeriod
	if excess <= 0 {
		return nil
	}
	slices.SortFunc(u.countedUntil, time.Time.Compare)
	free := u.countedUntil[excess-1]
	return say(reasonLimitExceeded, "The run needs %s, and other runs have used too many of the %d that a namespace may make in %s; it waits at least until %s",
		countClaims(len(c.entries)), u.limits.PerPeriod, u.limits.Period, free.UTC().Format(time.RFC3339)).lookAgainBy(free)
}

// checkShares lets a namespace's only run in a pool exceed the share, or that run could never be served.
func (u *usage) checkShares(c *candidate) *verdict {
	for _, pool := range c.poolNames() {
		held, needed := u.byPool[pool], c.claimsIn(pool)
		if share, limited := u.limits.shareOf(c.pools[pool]); limited && held > 0 && held+needed > share {
			return say(reasonLimitExceeded, "The run needs %s of pool %s, and other runs hold too many of the %d that are a namespace's share of it; it gets them when they are free",
				countClaims(needed), pool, share)
		}
	}
	return nil
}

// yieldTo sets aside what an older run needs, and says whether c has to wait for it. It is called for the oldest run first.
// A run that waits only for a share of its pools does not hold up the runs of other pools.
func (u *usage) yieldTo(older, c *candidate) (wait bool) {
	switch {
	case u.checkNames(older) != nil:
		return false
	case u.checkHeld(older) != nil, u.checkRate(older) != nil:
		return true
	case u.checkShares(older) != nil, u.awaited.HasAny(older.poolNames()...):
		u.awaited.Insert(older.poolNames()...)
		return u.awaited.HasAny(c.poolNames()...)
	default:
		u.add(older.record, u.now)
		return u.check(c) != nil
	}
}
