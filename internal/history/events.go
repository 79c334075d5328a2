// Package history decides which events a Runtime's status keeps, and who has brought them about. It is pure.
// The operations on the Shoot are in the package shoot.
package history

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// maxMessage keeps a fleet's histories in memory.
const maxMessage = 300

// Add returns the list with later events, and without the oldest of each kind of which it then has too many.
func Add(events []kimv1.HistoryEvent, later ...kimv1.HistoryEvent) []kimv1.HistoryEvent {
	if len(later) == 0 {
		return events
	}
	// Something inside a cluster may undo each repair, and must not push out who was given access.
	type group struct {
		kind   kimv1.EventKind
		repair bool
	}
	all, left := slices.Concat(events, later), map[group]int{}
	for _, event := range all {
		left[group{event.Kind, event.Repair}]++
	}
	return slices.DeleteFunc(all, func(event kimv1.HistoryEvent) bool {
		left[group{event.Kind, event.Repair}]--
		return left[group{event.Kind, event.Repair}] >= kimv1.MaxEventsOfAKind
	})
}

// Latest is empty if the list has none of the kind.
func Latest(events []kimv1.HistoryEvent, kind kimv1.EventKind) kimv1.HistoryEvent {
	for _, event := range slices.Backward(events) {
		if event.Kind == kind {
			return event
		}
	}
	return kimv1.HistoryEvent{}
}

// TurnOfHealth passes over the states between the three that Gardener's checks end in, such as Progressing.
func TurnOfHealth(before, next *kimv1.RuntimeStatus, now time.Time) []kimv1.HistoryEvent {
	checked := func(health kimv1.Health) bool { return health == kimv1.HealthHealthy || health.Sick() }
	if !before.ProvisioningCompleted || before.Shoot == nil || next.Shoot == nil || !checked(next.Shoot.Health) {
		return nil
	}
	old, health := before.Shoot.Health, next.Shoot.Health
	if !checked(old) {
		old = kimv1.Health(Latest(before.Events, kimv1.EventHealth).New)
	}
	if old == health || old == "" && !health.Sick() {
		return nil
	}
	return []kimv1.HistoryEvent{{
		Time: metav1.NewTime(now), Kind: kimv1.EventHealth, Old: string(old), New: string(health), Message: kimv1.Shorten(shoot.Symptoms(next.Shoot), maxMessage),
	}}
}

// TurnOfHold notices when the operator begins to wait for a person, and when that ends.
func TurnOfHold(rt *kimv1.Runtime, next *kimv1.RuntimeStatus, now time.Time) []kimv1.HistoryEvent {
	event := kimv1.HistoryEvent{Time: metav1.NewTime(now), Kind: kimv1.EventHold, Old: rt.Summary().Reason}
	if !isHold(event.Old) {
		event.Old = Latest(rt.Status.Events, kimv1.EventHold).New
	}
	summary := (&kimv1.Runtime{Status: *next}).Summary()
	// Another reason, such as an outage of the garden, can hide a hold for a while. So its end needs evidence.
	switch {
	case summary.Reason == event.Old:
		return nil
	case isHold(summary.Reason):
		cause, _, _ := strings.Cut(summary.Message, ". ")
		event.New, event.Message = summary.Reason, kimv1.Shorten(cause, maxMessage)
	case event.Old == "":
		return nil
	case event.Old == kimv1.ReasonMayBeOutdated && next.Copy != nil && next.Copy.Outdated == "":
		event.Author = AuthorOf(rt, kimv1.AnnotationAccept)
	case event.Old != kimv1.ReasonMayBeOutdated && (next.Deletion == nil || next.Deletion.Phase != "" || summary.Reason == kimv1.ReasonDeletionDelayed):
		event.Author = AuthorOf(rt, kimv1.AnnotationConfirmDeletion)
	default:
		return nil
	}
	return []kimv1.HistoryEvent{event}
}

func isHold(reason string) bool {
	return reason == kimv1.ReasonMayBeOutdated || slices.Contains(kimv1.DeletionHolds, reason)
}

// Deletion is the event of a deletion or a rescue.
func Deletion(message string, author kimv1.Author, at time.Time) kimv1.HistoryEvent {
	return kimv1.HistoryEvent{Time: metav1.NewTime(at), Kind: kimv1.EventDeletion, Message: message, Author: shoot.ShortAuthor(author)}
}

// An exception is a suspension or a protection.
type exception struct {
	kind                       kimv1.EventKind
	annotation, noteAnnotation string
	begun, ended               string
	inForce                    func(*kimv1.Runtime) bool
	wasInForce                 func(kimv1.Revision) bool
}

var exceptions = []exception{
	{
		kimv1.EventSuspension, kimv1.AnnotationSuspend, kimv1.AnnotationSuspensionNote, "Suspended", "Resumed",
		(*kimv1.Runtime).Suspended, func(r kimv1.Revision) bool { return r.Suspended },
	},
	{
		kimv1.EventProtection, kimv1.AnnotationProtection, kimv1.AnnotationProtectionNote, "Protected", "No longer protected",
		(*kimv1.Runtime).Protected, func(r kimv1.Revision) bool { return r.Protected },
	},
}

func (e exception) beginning(rt *kimv1.Runtime, now time.Time) kimv1.HistoryEvent {
	note, message := kimv1.NoteOn(rt, e.noteAnnotation), e.begun
	if !note.Until.IsZero() {
		message += " until " + note.Until.UTC().Format("2006-01-02 15:04 MST")
	}
	return kimv1.HistoryEvent{Time: metav1.NewTime(now), Kind: e.kind, Message: message, Author: orManager(kimv1.Author{By: note.By, Reason: note.Reason}, rt, e.annotation)}
}

// Exceptions are the suspension and the protection that have begun or ended since the operator last saw the Runtime. seen may be nil.
func Exceptions(rt *kimv1.Runtime, seen *kimv1.CopyStatus, now time.Time) (events []kimv1.HistoryEvent) {
	if seen == nil || len(seen.Revisions) == 0 {
		return nil
	}
	for _, e := range exceptions {
		switch inForce := e.inForce(rt); {
		case inForce == e.wasInForce(seen.Revisions[len(seen.Revisions)-1]):
		case inForce:
			events = append(events, e.beginning(rt, now))
		default:
			events = append(events, kimv1.HistoryEvent{Time: metav1.NewTime(now), Kind: e.kind, Message: e.ended, Author: AuthorOf(rt, e.annotation)})
		}
	}
	return events
}

// NewNotes are the exceptions in force of which a person has said something else since they began.
func NewNotes(rt *kimv1.Runtime, now time.Time) (events []kimv1.HistoryEvent) {
	for _, e := range exceptions {
		if !e.inForce(rt) || kimv1.NoteOn(rt, e.noteAnnotation).By == "" {
			continue
		}
		listed, noted := Latest(rt.Status.Events, e.kind), e.beginning(rt, now)
		if listed.Kind != "" && (listed.Message != noted.Message || listed.Author != noted.Author) {
			events = append(events, noted)
		}
	}
	return events
}
