package status

import (
	"reflect"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// The limits that keep a fleet's differences in memory.
const maxFields, maxFieldLength = 20, 300

// A Review says how a Shoot compares with all that its Runtime and the configuration ask for.
type Review struct {
	subject subject
	// Differences is nil if there are none.
	Differences      *kimv1.Differences
	inSync, honoured finding
	// kept is empty for a Runtime without a kept field.
	kept finding
}

// A subject is what a review was made of.
type subject struct {
	runtime, shoot                     types.UID
	runtimeGeneration, shootGeneration int64
}

func subjectOf(rt *kimv1.Runtime, live *gardener.Shoot) subject {
	return subject{runtime: rt.UID, shoot: live.UID, runtimeGeneration: rt.Generation, shootGeneration: live.Generation}
}

// A finding is a condition without its type and its times.
type finding struct {
	status          metav1.ConditionStatus
	reason, message string
}

// NewReview takes the builder's result for a Runtime and its Shoot.
func NewReview(rt *kimv1.Runtime, live *gardener.Shoot, result shoot.Review) *Review {
	return &Review{subject: subjectOf(rt, live), Differences: differencesOf(rt, result.Differences), inSync: inSync(result), honoured: honoured(result.Notes), kept: kept(result.Kept)}
}

func differencesOf(rt *kimv1.Runtime, changes []shoot.Change) *kimv1.Differences {
	if len(changes) == 0 {
		return nil
	}
	differences := &kimv1.Differences{
		ObservedGeneration: rt.Generation, Count: int32(len(changes)), Digest: shoot.DigestOf(changes), //nolint:gosec // No Shoot has that many fields.
		RollsNodes: slices.ContainsFunc(changes, shoot.Change.RollsNodes), DeletesPool: slices.ContainsFunc(changes, shoot.Change.DeletesPool),
	}
	for _, change := range changes[:min(len(changes), maxFields)] {
		differences.Fields = append(differences.Fields, kimv1.Shorten(change.Path, maxFieldLength))
	}
	return differences
}

func inSync(result shoot.Review) finding {
	switch {
	case len(result.Differences) > 0:
		return objection(kimv1.ReasonDiffers, "A forced update would change "+strings.Join(shoot.Paths(result.Differences), ", "))
	case result.Err != nil:
		return objection(Of(result.Err).Reason, "A forced update would fail: "+result.Err.Error())
	}
	return finding{metav1.ConditionTrue, "InSync", "The Shoot is what the Runtime and the configuration ask for"}
}

func honoured(notes []shoot.Note) finding {
	if len(notes) == 0 {
		return finding{metav1.ConditionTrue, "Honoured", "Everything in the spec takes effect"}
	}
	// Maintenance puts most of a fleet ahead of its Runtimes' versions, so any other reason matters more.
	reason, messages := kimv1.ReasonVersionAhead, []string{}
	for _, note := range notes {
		if reason == kimv1.ReasonVersionAhead || note.Reason == kimv1.ReasonFeatureUnavailable {
			reason = note.Reason
		}
		if !slices.Contains(messages, note.Message) {
			messages = append(messages, note.Message)
		}
	}
	return objection(reason, strings.Join(messages, "; "))
}

func kept(state shoot.KeptState) finding {
	switch {
	case state.Objection.Reason != "":
		return objection(state.Objection.Reason, state.Objection.Message)
	case len(state.Fields) > 0:
		return finding{metav1.ConditionTrue, "Kept", kimv1.Shorten("No forced update and no rollout changes "+strings.Join(state.Fields, ", "), kimv1.MessageLimit)}
	}
	return finding{}
}

// ShowsKept tells whether the operator has seen which fields a Runtime keeps.
func ShowsKept(rt *kimv1.Runtime) bool {
	return shows(rt, kimv1.ConditionFieldsKept, rt.Generation, kept(shoot.KeptStateOf(rt)))
}

func objection(reason, message string) finding {
	return finding{metav1.ConditionFalse, reason, kimv1.Shorten(message, kimv1.MessageLimit)}
}

// isAbout is false for a nil Review.
func (r *Review) isAbout(rt *kimv1.Runtime, live *gardener.Shoot) bool {
	return r != nil && r.subject == subjectOf(rt, live)
}

func (r *Review) put(c conditions) {
	c.status.Differences = r.Differences.DeepCopy()
	c.set(kimv1.ConditionShootInSync, r.inSync.status, r.inSync.reason, r.inSync.message)
	c.set(kimv1.ConditionSpecHonoured, r.honoured.status, r.honoured.reason, r.honoured.message)
	if r.kept == (finding{}) {
		c.remove(kimv1.ConditionFieldsKept)
	} else {
		c.set(kimv1.ConditionFieldsKept, r.kept.status, r.kept.reason, r.kept.message)
	}
}

// ShownIn tells whether a Runtime's status says all that the review does.
func (r *Review) ShownIn(rt *kimv1.Runtime) bool {
	generation := r.subject.runtimeGeneration
	return shows(rt, kimv1.ConditionShootInSync, generation, r.inSync) && shows(rt, kimv1.ConditionSpecHonoured, generation, r.honoured) &&
		shows(rt, kimv1.ConditionFieldsKept, generation, r.kept) && reflect.DeepEqual(r.Differences, rt.Status.Differences)
}

func shows(rt *kimv1.Runtime, conditionType string, generation int64, wanted finding) bool {
	c := meta.FindStatusCondition(rt.Status.Conditions, conditionType)
	if c == nil {
		return wanted == finding{}
	}
	return c.ObservedGeneration == generation && wanted == finding{c.Status, c.Reason, c.Message}
}
