package claims

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
)

func hours(n int) metav1.Duration {
	return metav1.Duration{Duration: time.Duration(n) * time.Hour}
}

func TestALifetimeIsSettled(t *testing.T) {
	const limit = 4
	for name, c := range map[string]struct {
		asked, poolDefault, poolMaximum, timeout, reported, want int
		capped                                                   bool
		warning                                                  string
	}{
		"its own":                     {asked: 2, poolDefault: 3, timeout: 1, want: 2},
		"the pool's default":          {poolDefault: 3, timeout: 1, want: 3},
		"a short default":             {poolDefault: 1, timeout: 2, want: 1, warning: "a: the lifetime of 1h0m0s is shorter than the run's timeout of 2h0m0s"},
		"a default above the limit":   {poolDefault: 9, timeout: 1, want: limit},
		"the run's timeout":           {timeout: 1, want: 1},
		"an unlimited run":            {want: limit, warning: "a: the lifetime is 4h0m0s, and the run has no timeout"},
		"a long timeout":              {timeout: 9, want: limit, warning: "a: the lifetime of 4h0m0s is shorter than the run's timeout of 9h0m0s"},
		"a timeout above the maximum": {poolMaximum: 2, timeout: 3, want: 2, warning: "a: the lifetime of 2h0m0s is shorter than the run's timeout of 3h0m0s"},
		"above the limit":             {asked: 5, poolMaximum: 9, timeout: 1, want: limit, capped: true},
		"above the pool's maximum":    {asked: 3, poolMaximum: 2, timeout: 1, want: 2, capped: true},
		"at the pool's maximum":       {asked: 2, poolMaximum: 2, timeout: 2, want: 2},
		"Hive reports a shorter one":  {asked: 3, reported: 2, timeout: 1, want: 2},
		"Hive reports a longer one":   {asked: 3, reported: 9, timeout: 1, want: 3},
	} {
		t.Run(name, func(t *testing.T) {
			g, e := NewWithT(t), entry{Key: "a", Lifetime: hours(c.asked)}
			e.settleLifetime(hive.ClaimLifetime{Default: hours(c.poolDefault), Maximum: hours(c.poolMaximum)}, hours(c.timeout).Duration, limit*time.Hour)
			e.HiveLifetime = hours(c.reported)
			g.Expect(e.lifetime()).To(Equal(hours(c.want).Duration))
			g.Expect(e.Capped).To(Equal(c.capped))
			g.Expect(e.lifetimeWarning(hours(c.timeout).Duration)).To(Equal(c.warning))
		})
	}
}
