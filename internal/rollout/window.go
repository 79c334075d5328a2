package rollout

import (
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/utils/timewindow"
)

const (
	day = 24 * time.Hour
	// windowReserve is the end of a window in which no update starts. Gardener's own maintenance keeps the same.
	windowReserve = 15 * time.Minute
)

// Window is a daily maintenance window. The zero value is always open.
type Window struct {
	// Begin counts from midnight UTC.
	Begin, Length time.Duration
}

// windowOf is always open for a Shoot without a valid window, which Gardener's defaulting and validation rule out.
func windowOf(live *gardener.Shoot) Window {
	if live.Spec.Maintenance == nil || live.Spec.Maintenance.TimeWindow == nil {
		return Window{}
	}
	parsed, err := timewindow.ParseMaintenanceTimeWindow(live.Spec.Maintenance.TimeWindow.Begin, live.Spec.Maintenance.TimeWindow.End)
	if err != nil {
		return Window{}
	}
	midnight := time.Unix(0, 0).UTC()
	return Window{Begin: parsed.AdjustedBegin(midnight).Sub(midnight), Length: parsed.Duration()}
}

// Next is the first moment from now on at which an update may start.
func (w Window) Next(now time.Time) time.Time {
	opened := now.Add(-w.Begin).Truncate(day).Add(w.Begin)
	if w.Length == 0 || now.Sub(opened) < max(w.Length-windowReserve, w.Length/2) {
		return now
	}
	return opened.Add(day)
}
