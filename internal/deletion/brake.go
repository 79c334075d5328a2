// Package deletion decides whether a Shoot's deletion may start. It is pure.
package deletion

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	// ConfigMapName is where KCP keeps the brake.
	ConfigMapName = "kim-deletions"
	// BrakeKey holds a Brake as JSON. A person releases the brake by removing the key.
	BrakeKey = "brake"
	// limitKey tells kimctl which limit the operator runs with.
	limitKey = "limit"

	window = time.Hour
	// clockAllowance keeps a mark a little longer, since KCP's clock sets its time.
	clockAllowance = time.Minute
	// fewest is how many deletions it takes before their share of the fleet counts.
	fewest = 3
)

// Brake counts the Runtimes that are marked for deletion.
type Brake struct {
	// Marks are those of the last hour, and those of Runtimes that are still there.
	Marks []Mark `json:"started,omitempty"`
	// TrippedAt is cleared only by a person.
	TrippedAt *metav1.Time `json:"trippedAt,omitempty"`
	// Cause says what has tripped the brake.
	Cause string `json:"cause,omitempty"`
	// ReleasedAt is when the operator saw the last release.
	ReleasedAt *metav1.Time `json:"releasedAt,omitempty"`
}

// A Mark is a Runtime's deletion timestamp. It is stored before the Shoot is deleted, so no crash can lose it.
type Mark struct {
	Shoot string      `json:"shoot"`
	UID   types.UID   `json:"uid"`
	Time  metav1.Time `json:"time"`

	NotProduction bool `json:"notProduction,omitempty"`
	// Released says that a person has let the deletion go by a release. It is not counted again.
	Released bool `json:"released,omitempty"`
}

// ReadBrake takes the data of the ConfigMap.
func ReadBrake(data map[string]string) (Brake, error) {
	var brake Brake
	if text := data[BrakeKey]; text != "" {
		if err := json.Unmarshal([]byte(text), &brake); err != nil {
			return Brake{}, fmt.Errorf("the key %s of the ConfigMap %s cannot be read: %w", BrakeKey, ConfigMapName, err)
		}
	}
	return brake, nil
}

// ReadLimit returns the operator's limit, if the data has it.
func ReadLimit(data map[string]string) (limit int, known bool) {
	limit, err := strconv.Atoi(data[limitKey])
	return limit, err == nil
}

// Data returns the data of the ConfigMap.
func (b Brake) Data(limit int) (map[string]string, error) {
	text, err := json.Marshal(b)
	return map[string]string{BrakeKey: string(text), limitKey: strconv.Itoa(limit)}, err
}

// HoldsFor says why the brake holds deletions, or is empty if it does not.
func (b Brake) HoldsFor() string {
	if b.TrippedAt == nil {
		return ""
	}
	return cmp.Or(b.Cause, "too many production Runtimes were deleted within an hour") // Format 2 has no cause.
}

// Recent returns the marks that count in the last hour.
func (b Brake) Recent(now time.Time) []Mark {
	return slices.DeleteFunc(slices.Clone(b.Marks), func(m Mark) bool { return m.Released || now.Sub(m.Time.Time) > window })
}

// Size counts Runtimes.
type Size struct{ All, Production int }

// Add counts one more, or with a negative number one less.
func (s *Size) Add(n int, production bool) {
	s.All += n
	if production {
		s.Production += n
	}
}

// Deleted is a Runtime that is marked for deletion.
type Deleted struct {
	Mark
	// Exempt says that the deletion is not counted: it is confirmed, of a failed order, of no Shoot of its own, or past stopping.
	Exempt bool
	// HeldByBrake comes from the Runtime's status, and HeldOtherwise says that another guard keeps its cluster.
	HeldByBrake, HeldOtherwise bool
}

// Facts are what the brake counts.
type Facts struct {
	Deleted []Deleted
	// Living counts the other Runtimes that have a cluster.
	Living Size
	// Limit is 0 if nothing is to trip the brake.
	Limit int
	Now   time.Time
}

// Release returns the brake after a person has released it. Nobody means to let a whole fleet go that way.
func Release(f Facts) Brake {
	released := Brake{ReleasedAt: new(metav1.NewTime(f.Now))}
	for _, deleted := range f.Deleted {
		if deleted.HeldByBrake && !deleted.HeldOtherwise && !deleted.Exempt {
			deleted.Released = true
			released.Marks = append(released.Marks, deleted.Mark)
		}
	}
	if held := len(released.Marks); f.Limit > 0 && held > f.Limit {
		return Brake{}.trip(f, "it was released while it held %d deletions, which is more than the limit of %d", held, f.Limit)
	}
	return released
}

func (b Brake) trip(f Facts, format string, args ...any) Brake {
	b.TrippedAt, b.Cause = new(metav1.NewTime(f.Now)), fmt.Sprintf(format, args...)
	return b
}

// Count adds the new marks, and trips if any hour has too many. It goes by the times of the marks, so it does not
// matter how long the operator has been away.
func (b Brake) Count(f Facts) Brake {
	if b.TrippedAt != nil {
		return b
	}
	known, present := map[types.UID]Mark{}, sets.New[types.UID]()
	for _, mark := range b.Marks {
		known[mark.UID] = mark
	}
	var added []Mark
	for _, deleted := range f.Deleted {
		present.Insert(deleted.UID)
		mark, counted := known[deleted.UID]
		switch {
		case deleted.Exempt:
		case deleted.HeldByBrake && !deleted.HeldOtherwise && !mark.Released:
			return b.trip(f, "it holds a deletion, and its ConfigMap was lost or replaced")
		case deleted.HeldOtherwise && b.ReleasedAt != nil && !deleted.Time.After(b.ReleasedAt.Time):
			// It is counted when the other guard lets it go. Otherwise it would trip the brake again after each release.
		case !counted && f.Limit > 0:
			added = append(added, deleted.Mark)
		}
	}

	// A cluster that was rescued and is deleted again counts once.
	addedShoots := sets.New[string]()
	for _, mark := range added {
		addedShoots.Insert(mark.Shoot)
	}
	earlier := slices.DeleteFunc(slices.Clone(b.Marks), func(m Mark) bool { return !present.Has(m.UID) && addedShoots.Has(m.Shoot) })
	b.Marks = slices.Concat(earlier, added)
	slices.SortStableFunc(b.Marks, func(first, second Mark) int { return first.Time.Compare(second.Time.Time) })
	cause := excess(b.Marks, added, present, f)
	b.Marks = slices.DeleteFunc(b.Marks, func(m Mark) bool { return !present.Has(m.UID) && f.Now.Sub(m.Time.Time) > window+clockAllowance })
	if cause != "" {
		// The marks of a whole fleet might not fit in the ConfigMap, and a release starts the count afresh anyway.
		return Brake{}.trip(f, "%s", cause)
	}
	return b
}

// excess looks at each hour that ends with a mark and holds an added one. It says what is too much, or is empty.
func excess(sorted, added []Mark, present sets.Set[types.UID], f Facts) string {
	isAdded := sets.New[types.UID]()
	for _, mark := range added {
		isAdded.Insert(mark.UID)
	}
	// The fleet of that hour also had the Runtimes that were marked in it and have gone since.
	var marked Size
	fleet, addedInHour := f.Living, 0
	for _, mark := range sorted {
		if present.Has(mark.UID) {
			fleet.Add(1, !mark.NotProduction)
		}
	}
	include := func(n int, mark Mark) {
		if mark.Released {
			return
		}
		marked.Add(n, !mark.NotProduction)
		if !present.Has(mark.UID) {
			fleet.Add(n, !mark.NotProduction)
		}
		if isAdded.Has(mark.UID) {
			addedInHour += n
		}
	}
	first := 0
	for _, last := range sorted {
		include(1, last)
		for ; last.Time.Sub(sorted[first].Time.Time) > window; first++ {
			include(-1, sorted[first])
		}
		switch {
		case addedInHour == 0:
		case marked.Production > f.Limit:
			return fmt.Sprintf("more than %d production Runtimes were deleted within an hour", f.Limit)
		case marked.Production >= fewest && 2*marked.Production > fleet.Production:
			return "more than half of the production Runtimes were deleted within an hour"
		case marked.All >= fewest && 2*marked.All > fleet.All:
			return "more than half of all Runtimes were deleted within an hour"
		}
	}
	return ""
}
