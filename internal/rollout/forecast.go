package rollout

import (
	"cmp"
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
	// Members has the stage of each Runtime that is in one, and what is known or expected of its update.
	Members map[string]MemberForecast
}

// MemberForecast is about one Runtime.
type MemberForecast struct {
	Stage string
	// Record is nil until the update has started. Start is when that was, or is expected.
	Record *kimv1.RolloutRecord
	Start  time.Time
	// Objection says why a calendar keeps it from starting in its next window, or is empty.
	Objection string
}

// Forecast assumes that each update takes the same time and succeeds, and that approvals come at once.
func Forecast(rollout *kimv1.RuntimeRollout, fleet []Member, now time.Time, updateTakes time.Duration) (Prognosis, error) {
	d := newDecider(rollout, Facts{Fleet: fleet, Now: now})
	d.leftOut = map[string]string{}
	if err := d.assign(d.facts.Fleet); err != nil {
		return Prognosis{}, err
	}
	p := Prognosis{LeftOut: d.leftOut, Members: map[string]MemberForecast{}}
	proven := true
	for _, s := range d.stages {
		d.judge(s)
		forecast := StageForecast{RolloutStage: s.RolloutStage, Skipped: s.status.Skipped}
		starts, end := startTimes(s, now, updateTakes)
		for _, m := range s.members {
			member := MemberForecast{Stage: s.Name, Record: m.Record, Start: starts[m]}
			if m.Record != nil {
				member.Start = m.Record.StartTime.Time
			} else if !member.Start.IsZero() {
				forecast.Runtimes, member.Objection = append(forecast.Runtimes, m.Name), m.schedule.objection(now)
			}
			p.Members[m.Name] = member
		}
		forecast.NeedsApproval = len(s.waiting) > 0 && (s.Approval || !proven) && !slices.Contains(d.spec.Approvals, s.Name)
		if len(s.waiting)+s.status.Updating > 0 {
			now = end.Add(s.Soak.Duration)
		} else if soakEnd := s.status.SoakEndTime; soakEnd != nil && soakEnd.After(now) {
			now = soakEnd.Time
		}
		forecast.End, proven = now, len(s.waiting)+s.status.Updating+s.status.Done > 0
		p.Stages = append(p.Stages, forecast)
	}
	return p, nil
}

// startTimes gives each place that becomes free to a Runtime whose schedule opens first. It also returns when the last update ends.
func startTimes(s *stage, now time.Time, updateTakes time.Duration) (starts map[*Member]time.Time, end time.Time) {
	var queues [][]*Member
	for _, m := range troubledFirst(s.waiting) {
		i := slices.IndexFunc(queues, func(queue []*Member) bool { return queue[0].schedule == m.schedule })
		if i < 0 {
			i, queues = len(queues), append(queues, nil)
		}
		queues[i] = append(queues[i], m)
	}
	busy := s.status.Updating
	free := slices.Concat(
		slices.Repeat([]time.Time{now}, max(0, min(s.Concurrency(), maxListed, len(s.waiting)+busy)-busy)), slices.Repeat([]time.Time{now.Add(updateTakes)}, busy))
	starts, end = map[*Member]time.Time{}, now
	if busy > 0 {
		end = now.Add(updateTakes)
	}
	for len(queues) > 0 {
		// A schedule that is open only in summer time may have closed by then.
		opens := func(i int) time.Time { return cmp.Or(queues[i][0].schedule.next(free[0]), free[0]) }
		first := 0
		for i := range queues {
			if opens(i).Before(opens(first)) {
				first = i
			}
		}
		start := opens(first)
		starts[queues[first][0]], end = start, start.Add(updateTakes)
		free = append(free[1:], end)
		queues[first] = queues[first][1:]
		queues = slices.DeleteFunc(queues, func(queue []*Member) bool { return len(queue) == 0 })
	}
	return starts, end
}
