// Package deletion decides whether a Shoot's deletion may start. It is pure.
package deletion

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const (
	// ConfigMapName is where KCP keeps the brake. A person releases it by emptying the ConfigMap's data.
	ConfigMapName = "kim-deletions"
	configMapKey  = "brake"

	window = time.Hour
	// refreshAfter keeps a deletion that has to be tried again from causing a write each time.
	refreshAfter = time.Minute
)

// Brake counts the deletions of production Shoots. It is stored as JSON.
type Brake struct {
	// Started holds the deletions of the last hour.
	Started []Start `json:"started,omitempty"`
	// TrippedAt is when a deletion went over the limit. Only a person clears it.
	TrippedAt *metav1.Time `json:"trippedAt,omitempty"`
}

// Start is a deletion that was allowed. It is stored before the Shoot is deleted, so no crash can lose it.
type Start struct {
	Shoot string      `json:"shoot"`
	UID   types.UID   `json:"uid"`
	Time  metav1.Time `json:"time"`
}

// ReadBrake takes the data of the ConfigMap.
func ReadBrake(data map[string]string) (Brake, error) {
	var brake Brake
	if text := data[configMapKey]; text != "" {
		if err := json.Unmarshal([]byte(text), &brake); err != nil {
			return Brake{}, fmt.Errorf("the key %s of the ConfigMap %s cannot be read: %w", configMapKey, ConfigMapName, err)
		}
	}
	return brake, nil
}

// Data returns the data of the ConfigMap.
func (b Brake) Data() (map[string]string, error) {
	text, err := json.Marshal(b)
	return map[string]string{configMapKey: string(text)}, err
}

// Recent returns the deletions that still count.
func (b Brake) Recent(now time.Time) []Start {
	// Times are stored in whole seconds and refreshed once a minute, so a deletion may be later than its time says.
	return slices.DeleteFunc(slices.Clone(b.Started), func(s Start) bool { return now.Sub(s.Time.Time) > window+refreshAfter })
}

// Admit tells whether a deletion may start, and returns the brake that has to be stored first. A deletion that is
// counted already may go on. The first one over the limit trips the brake.
func (b Brake) Admit(start Start, limit int) (next Brake, admitted bool) {
	next = Brake{Started: b.Recent(start.Time.Time), TrippedAt: b.TrippedAt}
	i := slices.IndexFunc(next.Started, func(s Start) bool { return s.UID == start.UID })
	switch {
	case i >= 0:
		if start.Time.Sub(next.Started[i].Time.Time) >= refreshAfter {
			next.Started[i] = start
		}
	case b.TrippedAt != nil:
		return b, false
	case len(next.Started) >= limit:
		next.TrippedAt = &start.Time
		return next, false
	default:
		next.Started = append(next.Started, start)
	}
	return next, true
}
