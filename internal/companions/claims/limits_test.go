package claims

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
)

var (
	noon       = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	someLimits = Limits{PerRun: 5, PerNamespace: 5, PerPeriod: 8, Period: time.Hour, PoolPercent: 50}
)

// asking makes a run with one claim for each letter. The pools a and b have a share of two, and z has no limit.
func asking(name, letters string) *candidate {
	c := &candidate{record: &record{}, pools: map[string]hive.ClusterPoolSpec{}}
	c.run.Name = name
	for i, pool := range strings.Split(letters, "") {
		c.entries = append(c.entries, entry{Key: fmt.Sprint(i), Pool: pool})
		c.pools[pool] = map[string]hive.ClusterPoolSpec{"a": {Size: 4}, "b": {Size: 4}}[pool]
	}
	return c
}

func grantedAgo(minutes time.Duration, letters string, ended reason) *record {
	rec := asking(fmt.Sprint("granted", minutes), letters).record
	rec.stored = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(noon.Add(-minutes * time.Minute))}}
	for i := range rec.entries {
		rec.entries[i].Ended = ended
	}
	return rec
}

func TestTheShareOfAPool(t *testing.T) {
	for name, c := range map[string]struct {
		pool          hive.ClusterPoolSpec
		percent, want int
	}{
		"of the stock, rounded down": {hive.ClusterPoolSpec{Size: 5}, 50, 2},
		"of the maximum":             {hive.ClusterPoolSpec{Size: 2, MaxSize: new(int32(20))}, 25, 5},
		"at least one":               {hive.ClusterPoolSpec{Size: 1}, 50, 1},
		"none without a stock":       {hive.ClusterPoolSpec{}, 50, 0},
		"none when turned off":       {hive.ClusterPoolSpec{Size: 4}, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			share, limited := Limits{PoolPercent: c.percent}.shareOf(c.pool)
			if !limited {
				share = 0
			}
			NewWithT(t).Expect(share).To(Equal(c.want))
		})
	}
}

func TestARunIsRefusedAtEachLimitOfItsNamespace(t *testing.T) {
	recent := []*record{grantedAgo(10, "zzz", reasonReleased), grantedAgo(50, "z", reasonReleased), grantedAgo(40, "zzz", reasonExpired), grantedAgo(60, "zzzz", reasonReleased)}
	for name, c := range map[string]struct {
		records    []*record
		asks, want string
	}{
		"within the share":             {[]*record{grantedAgo(1, "abb", "")}, "a", ""},
		"above the share":              {[]*record{grantedAgo(1, "abb", "")}, "ab", "1 claim of pool b, and other runs hold too many of the 2"},
		"above the share, but alone":   {[]*record{grantedAgo(1, "aa", reasonExpired)}, "aaa", ""},
		"too many at once":             {[]*record{grantedAgo(90, "zzzz", "")}, "zz", "too many of the 5 that a namespace may have"},
		"the last claim of the period": {recent, "z", ""},
		"one above the rate":           {recent, "zz", "the 8 that a namespace may make in 1h0m0s; it waits at least until 2030-01-01T12:10:00Z"},
		"two above the rate":           {recent, "zzz", "until 2030-01-01T12:20:00Z"},
	} {
		t.Run(name, func(t *testing.T) {
			g, refusal := NewWithT(t), newUsage(c.records, someLimits, noon).check(asking("run", c.asks))
			if c.want == "" {
				g.Expect(refusal).To(BeNil())
				return
			}
			g.Expect(refusal).NotTo(BeNil())
			g.Expect(refusal.message).To(ContainSubstring(c.want))
		})
	}
}

func TestARunWaitsOnlyForOlderRunsThatItWouldDelay(t *testing.T) {
	for name, c := range map[string]struct {
		held, released, older, asks string
		wait                        bool
	}{
		"there is room for all":                    {"z", "", "a z", "a", false},
		"the older ones take the room":             {"z", "", "zz zz", "z", true},
		"a larger one waits for room":              {"zzz", "", "zzz", "a", true},
		"a larger one waits for the next period":   {"z", "zzzzz", "zzz", "a", true},
		"a larger one waits for this pool":         {"a", "", "aa", "a", true},
		"an older one waits for another pool":      {"aa", "", "a a a a", "b", false},
		"one that waits needs this pool as well":   {"aa", "", "ab", "b", true},
		"one in second place needs this pool, too": {"a", "", "aa ab", "b", true},
	} {
		t.Run(name, func(t *testing.T) {
			g, run := NewWithT(t), asking("run", c.asks)
			used := newUsage([]*record{grantedAgo(1, c.held, ""), grantedAgo(2, c.released, reasonReleased)}, someLimits, noon)
			g.Expect(used.check(run)).To(BeNil())
			var older []*candidate
			for i, letters := range strings.Fields(c.older) {
				older = append(older, asking(fmt.Sprint("older", i), letters))
			}
			g.Expect(slices.ContainsFunc(older, func(o *candidate) bool { return used.yieldTo(o, run) })).To(Equal(c.wait))
		})
	}
}
