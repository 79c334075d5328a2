package runtimecopy

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Header is what the operator needs of a copy. The Shoot's annotation holds it as JSON, with the content under a last key.
type Header struct {
	// Serial rises whenever the revision or the UID changes.
	Serial int64 `json:"serial"`
	// Shoot and RuntimeID are what the copy counts for. A copied Shoot manifest brings the annotation along.
	Shoot     string `json:"shoot"`
	RuntimeID string `json:"runtimeID"`
	// Name, UID and Generation are the Runtime's.
	Name       string    `json:"name"`
	UID        types.UID `json:"uid"`
	Generation int64     `json:"generation"`

	Revision      kimv1.Revision `json:"revision"`
	SpecDigest    string         `json:"specDigest"`
	ContentDigest string         `json:"contentDigest"`
	// ConfigMaps is how many of those hold a content that is too large for the annotation.
	ConfigMaps int `json:"configMaps,omitempty"`

	// ShootGeneration and AppliedDigest stand for the Shoot's annotations runtime-generation and applied. An
	// operator that knows no copies changes those, and leaves this one behind.
	ShootGeneration string `json:"shootGeneration,omitempty"`
	AppliedDigest   string `json:"appliedDigest,omitempty"`

	Records
}

// Records are the parts of a Runtime's status that must outlive KCP.
type Records struct {
	// SharedTenant and SharedTenantSerial are those of the checkpoint.
	SharedTenant       string `json:"sharedTenant,omitempty"`
	SharedTenantSerial int64  `json:"sharedTenantSerial,omitempty"`
	// SharedTenantUnknown says that nobody has looked yet which tenant the cluster has.
	SharedTenantUnknown bool                  `json:"sharedTenantUnknown,omitempty"`
	ServedRequests      []kimv1.ServedRequest `json:"servedRequests,omitempty"`
}

// contentKey cannot occur inside the header's texts, where JSON escapes the quotes.
const contentKey = `,"runtime":`

func headerText(annotation string) string {
	if header, _, found := strings.Cut(annotation, contentKey); found {
		return header + "}"
	}
	return annotation
}

// Slim drops the content from a Shoot's annotation.
func Slim(live *gardener.Shoot) {
	if annotation, set := live.Annotations[kimv1.AnnotationShootCopy]; set {
		live.Annotations[kimv1.AnnotationShootCopy] = headerText(annotation)
	}
}

// Stored returns the header of a copy that was made for this Shoot and its runtime ID, even if it is superseded.
func Stored(live *gardener.Shoot) (header Header, found bool) {
	if live == nil || json.Unmarshal([]byte(headerText(live.Annotations[kimv1.AnnotationShootCopy])), &header) != nil {
		return Header{}, false
	}
	id := cmp.Or(live.Annotations[kimv1.AnnotationShootRuntimeID], live.Annotations[kimv1.AnnotationShootLegacyRuntimeID])
	if header.Shoot != live.Name || header.RuntimeID != id || header.Revision.Digest == "" {
		return Header{}, false
	}
	return header, true
}

// Of returns the header of the copy that counts for a Shoot, which may be nil.
func Of(live *gardener.Shoot) (header Header, found bool) {
	header, found = Stored(live)
	if !found || header.Superseded(live) {
		return Header{}, false
	}
	return header, true
}

// Superseded tells whether the Shoot shows a later write that left the copy as it was, such as one of the old operator.
func (h Header) Superseded(live *gardener.Shoot) bool {
	generation, applied := stampsOf(live)
	return generation != "" && generation != h.ShootGeneration || applied != "" && applied != h.AppliedDigest
}

func stampsOf(live *gardener.Shoot) (generation, applied string) {
	if text := live.Annotations[kimv1.AnnotationShootApplied]; text != "" {
		applied = digest([]byte(text))
	}
	return live.Annotations[kimv1.AnnotationShootGeneration], applied
}

// State is a digest of all that a Shoot says about its Runtime.
func State(live *gardener.Shoot) string {
	generation, applied := stampsOf(live)
	return digest(encode([]string{string(live.UID), generation, applied, headerText(live.Annotations[kimv1.AnnotationShootCopy])}))
}

// Next returns the header for a Shoot that is about to be written. knownSerial is the highest that the Runtime has seen.
func Next(rt *kimv1.Runtime, desired *gardener.Shoot, knownSerial int64, records Records) Header {
	content := ContentOf(rt)
	text := encode(content)
	next := Header{
		Shoot: desired.Name, RuntimeID: rt.ID(), Name: rt.Name, UID: rt.UID, Generation: rt.SpecGeneration(),
		Revision: RevisionOf(rt), SpecDigest: content.SpecDigest(), ContentDigest: digest(text), Records: records,
	}
	next.ShootGeneration, next.AppliedDigest = stampsOf(desired)
	if len(text) > roomOn(desired) {
		next.ConfigMaps = (len(text) + partSize - 1) / partSize
	}
	earlier, _ := Stored(desired)
	next.Serial = max(earlier.Serial, knownSerial)
	if earlier.Revision != next.Revision || earlier.UID != next.UID {
		next.Serial++
	}
	return next
}

// SameContent tells whether two copies are of one object, and would bring back the same Runtime.
func (h Header) SameContent(other Header) bool {
	return h.UID == other.UID && h.Revision == other.Revision && h.ContentDigest == other.ContentDigest &&
		h.SharedTenant == other.SharedTenant && h.SharedTenantUnknown == other.SharedTenantUnknown && slices.Equal(h.ServedRequests, other.ServedRequests)
}
