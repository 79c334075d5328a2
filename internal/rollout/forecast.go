package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// StageForecast says how a stage is expected to go.
type StageForecast struct {
	kimv1.RolloutStage
	// Runtimes are those that will be updated.
	Runtimes []string
	Skipped  int
	// NeedsApproval is also set after a stage that has nothing to update.
	NeedsApproval bool
	End           time.Time
}

// A Prognosis says how a rollout is expected to go.
type Prognosis struct {
	Stages []StageForecast
	// LeftOut has the cause for each Runtime that is skipped or in no stage.
	LeftOut map[string]string
}

// Forecast assumes that each update takes the same time and succeeds, and that approvals come at once.
func Forecast(rollout *kimv1.RuntimeRollout, fleet []Member, now time.Time, updateTakes time.Duration) (Prognosis, error) {
	d := newDecider(rollout, Facts{Fleet: fleet, Now: now})
	d.leftOut = map[string]string{}
	if err := d.assign(d.facts.Fleet); err != nil {
		return Prognosis{}, err
	}
	var forecasts []StageForecast
	proven := true
	for _, s := range d.stages {
		d.judge(s)
		forecast := StageForecast{RolloutStage: s.RolloutStage, Skipped: s.status.Skipped}
		windows := map[Window]int{}
		for _, m := range s.waiting {
			forecast.Runtimes = append(forecast.Runtimes, m.Name)
			windows[m.window]++
		}
		if len(s.waiting) > 0 {
			forecast.NeedsApproval = (s.Approval || !proven) && !slices.Contains(d.spec.Approvals, s.Name)
			now = lastUpdateEnds(windows, min(s.Concurrency(), len(s.waiting)), now, updateTakes).Add(s.Soak.Duration)
		}
		forecast.End, proven = now, len(s.waiting)+s.status.Updating+s.status.Done > 0
		forecasts = append(forecasts, forecast)
	}
	return Prognosis{Stages: forecasts, LeftOut: d.leftOut}, nil
}

// lastUpdateEnds gives each place that becomes free to a Runtime whose window opens first.
func lastUpdateEnds(waiting map[Window]int, places int, now time.Time, updateTakes time.Duration) time.Time {
	free := slices.Repeat([]time.Time{now}, places)
	for len(waiting) > 0 {
		first := slices.MinFunc(slices.Collect(maps.Keys(waiting)), func(a, b Window) int {
			return cmp.Or(a.Next(free[0]).Compare(b.Next(free[0])), cmp.Compare(a.Begin, b.Begin), cmp.Compare(a.Length, b.Length))
		})
		waiting[first]--
		if waiting[first] == 0 {
			delete(waiting, first)
		}
		free = append(free[1:], first.Next(free[0]).Add(updateTakes))
	}
	return free[len(free)-1]
}
