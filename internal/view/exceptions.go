package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

// An ExceptionKind is a way in which a person keeps the operator from doing what it would.
type ExceptionKind string

// The kinds.
const (
	Suspended ExceptionKind = "Suspended"
	Protected ExceptionKind = "Protected"
	Paused    ExceptionKind = "Paused"
	Skipped   ExceptionKind = "Skipped"
	Kept      ExceptionKind = "Kept"
	Emergency ExceptionKind = "Emergency"
)

// An Exception is one that a person has made, for one Runtime or for many at once.
type Exception struct {
	Kind ExceptionKind `json:"kind"`
	// Rollout is the one that is paused or an emergency, or that the Runtimes are taken out of.
	Rollout  string   `json:"rollout,omitempty"`
	Runtimes []string `json:"runtimes,omitempty"`
	// Field is the one that is kept. Overridden says that an update of the Runtime has changed a kept field since.
	Field      string `json:"field,omitempty"`
	Overridden bool   `json:"overridden,omitempty"`
	// The note is empty for an exception that was not made with kimctl.
	kimv1.ExceptionNote
	Overdue bool `json:"overdue"`
}

// ExceptionsOf puts those first that are overdue, and then the oldest. A rollout that is over has none.
func ExceptionsOf(runtimes []kimv1.Runtime, rollouts []kimv1.RuntimeRollout, now time.Time) []Exception {
	type made struct {
		kind       ExceptionKind
		rollout    string
		note       kimv1.ExceptionNote
		field      string
		overridden bool
	}
	names := map[made][]string{}
	collect := func(kind ExceptionKind, rollout, annotation string, inForce func(*kimv1.Runtime) bool) {
		for i := range runtimes {
			if rt := &runtimes[i]; inForce(rt) {
				key := made{kind: kind, rollout: rollout, note: kimv1.NoteOn(rt, annotation)}
				names[key] = append(names[key], rt.Name)
			}
		}
	}
	collect(Suspended, "", kimv1.AnnotationSuspensionNote, (*kimv1.Runtime).Suspended)
	collect(Protected, "", kimv1.AnnotationProtectionNote, (*kimv1.Runtime).Protected)
	for i := range runtimes {
		rt := &runtimes[i]
		condition := meta.FindStatusCondition(rt.Status.Conditions, kimv1.ConditionFieldsKept)
		for _, k := range keptFieldsOf(rt) {
			overridden := condition != nil && condition.Reason == kimv1.ReasonKeptFieldChanged && strings.Contains(condition.Message, " "+k.Field+",")
			key := made{kind: Kept, note: k.ExceptionNote, field: k.Field, overridden: overridden}
			names[key] = append(names[key], rt.Name)
		}
	}
	for i := range rollouts {
		r := &rollouts[i]
		if r.Finished() {
			continue
		}
		collect(Skipped, r.Name, kimv1.AnnotationSkipNotePrefix+r.Name, rollout.NewObserver(r, nil, now).SkipRequested)
		if r.Spec.Paused {
			names[made{kind: Paused, rollout: r.Name, note: kimv1.NoteOn(r, kimv1.AnnotationPauseNote)}] = nil
		}
		if r.Spec.Emergency != "" {
			names[made{kind: Emergency, rollout: r.Name, note: kimv1.ExceptionNote{Reason: r.Spec.Emergency}}] = nil
		}
	}

	exceptions := []Exception{}
	for key, runtimes := range names {
		overdue := !key.note.Until.IsZero() && now.After(key.note.Until)
		exceptions = append(exceptions, Exception{Kind: key.kind, Rollout: key.rollout, Runtimes: runtimes, Field: key.field, Overridden: key.overridden, ExceptionNote: key.note, Overdue: overdue})
	}
	slices.SortFunc(exceptions, func(a, b Exception) int {
		return cmp.Or(rank(b.Overdue)-rank(a.Overdue), a.Time.Compare(b.Time), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Rollout+a.Field, b.Rollout+b.Field), slices.Compare(a.Runtimes, b.Runtimes))
	})
	return exceptions
}

// keptFieldsOf leaves out the fields of access, which the operator ignores. An annotation that the operator
// refuses is one entry with the first cause, since its words may be no fields at all.
func keptFieldsOf(rt *kimv1.Runtime) []kimv1.KeptField {
	listed, err := rt.KeptFields()
	if err == nil {
		_, err = shoot.Kept(rt)
	}
	if err != nil {
		firstCause, _, _ := strings.Cut(err.Error(), "\n")
		return []kimv1.KeptField{{Field: "<unreadable>", ExceptionNote: kimv1.ExceptionNote{Reason: firstCause}}}
	}
	return slices.DeleteFunc(listed, func(k kimv1.KeptField) bool {
		_, refusal := shoot.ParseKept(k.Field)
		return refusal != nil
	})
}

// Group has the Runtimes for which the exception was made.
func (e Exception) Group() Group {
	id := groupID(ExceptionGroups, e.What(), e.By, e.Reason, e.Time.String(), e.Until.String())
	return Group{ID: id, Title: join(": ", e.What(), e.Reason), Runtimes: e.Runtimes}
}

// What names the exception in a few words.
func (e Exception) What() string {
	what := string(e.Kind)
	if e.Kind == Skipped {
		what += " in " + e.Rollout
	}
	if e.Kind == Kept {
		what += " " + e.Field
	}
	if e.Overridden {
		what += ", overridden"
	}
	return what
}

// Subjects are the Runtimes, or the rollout if the exception is for that.
func (e Exception) Subjects() []string {
	if e.Runtimes == nil {
		return []string{e.Rollout}
	}
	return e.Runtimes
}

// Words say what was done, by whom, when and why.
func (e Exception) Words(now time.Time) string {
	text := string(e.Kind)
	if e.Kind == Skipped {
		text += " in the rollout " + e.Rollout
	}
	if e.Kind == Kept {
		text += " " + e.Field
	}
	if e.By != "" {
		text += " by " + e.By
	}
	if !e.Time.IsZero() {
		text += " " + Span(e.Time, now) + " ago"
	}
	if !e.Until.IsZero() {
		text += ", until " + e.Until.UTC().Format("2006-01-02 15:04 MST")
	}
	if e.Overdue {
		text += ", and overdue"
	}
	if e.Overridden {
		text += ", and changed since by the Runtime's own update"
	}
	if e.Reason != "" {
		text += ": " + e.Reason
	}
	return text
}
