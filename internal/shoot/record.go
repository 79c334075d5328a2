package shoot

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
)

// Record says what a Shoot was last given. It is stored as JSON in an annotation of the Shoot.
type Record struct {
	// UID and Generation are the Runtime's.
	UID        types.UID `json:"uid"`
	Generation int64     `json:"generation"`
	// Parts holds the hash of each part's inputs.
	Parts map[string]string `json:"parts,omitempty"`
	// Pools holds, for each worker pool, the hash of each field that the Runtime sets.
	Pools map[string]map[string]string `json:"pools,omitempty"`
	// Unknown is set when an update is owed and nothing says what it changed: any input may have changed.
	Unknown bool `json:"unknown,omitempty"`
	// Login is the revision of the authentication ConfigMap that Gardener was asked to roll out.
	Login string `json:"login,omitempty"`
	// Operation counts the Gardener operations that the Runtime has had to wait for.
	Operation int64 `json:"operation,omitempty"`
	// Retries counts how often the latest of them was retried.
	Retries int `json:"retries,omitempty"`
	// WasProduction is set when the Runtime changes the purpose from production to another.
	WasProduction bool `json:"wasProduction,omitempty"`
}

func (r Record) String() string {
	return string(encode(r))
}

// maxRecordSize leaves room for other annotations, of the 256 KiB that an object may have.
const maxRecordSize = 200 << 10

// CheckSize refuses a record that does not fit in an annotation.
func (r Record) CheckSize() error {
	if size := len(r.String()); size > maxRecordSize {
		return invalid("spec.shoot.provider", "the pools have so many fields that the Shoot's annotation %s would take %d KiB, above the limit of %d KiB; remove some of their annotations or sysctls",
			kimv1.AnnotationShootApplied, size>>10, maxRecordSize>>10)
	}
	return nil
}

func (r Record) samePools(other Record) bool {
	return maps.EqualFunc(r.Pools, other.Pools, maps.Equal)
}

// covers tells whether a record has all the hashes of another.
func (r Record) covers(other Record) bool {
	return r.samePools(other) && maps.Equal(r.Parts, union(r.Parts, other.Parts))
}

func (r Record) equal(other Record) bool {
	sameHashes := maps.Equal(r.Parts, other.Parts) && r.samePools(other)
	r.Parts, r.Pools = other.Parts, other.Pools
	return sameHashes && reflect.DeepEqual(r, other)
}

// RuntimeID is the ID of the Runtime that a Shoot was made for, or empty.
func RuntimeID(live *gardener.Shoot) string {
	return cmp.Or(live.Annotations[kimv1.AnnotationShootRuntimeID], live.Annotations[kimv1.AnnotationShootLegacyRuntimeID])
}

// WrittenFor tells whether our last write to the Shoot was for this very Runtime object.
func WrittenFor(live *gardener.Shoot, rt *kimv1.Runtime) bool {
	record, ok := parseRecord(live.Annotations[kimv1.AnnotationShootApplied])
	return ok && record.UID == rt.UID
}

// Production tells whether a Runtime or its Shoot has, or has ever been given, the purpose production. An edit
// of the purpose is thus no way round the deletion brake.
func Production(in Input) bool {
	const production = gardener.ShootPurposeProduction
	says := func(text string) bool {
		record, _ := parseRecord(text)
		return record.WasProduction || record.Parts["purpose"] == Hash(production)
	}
	live := ptr.Deref(in.Live, gardener.Shoot{})
	return in.Runtime.Spec.Shoot.Purpose == production || ptr.Deref(live.Spec.Purpose, "") == production ||
		says(live.Annotations[kimv1.AnnotationShootApplied]) || says(in.Checkpoint().Baseline)
}

// AppliedGeneration is the Runtime generation that any operator last applied to the Shoot, or 0.
func AppliedGeneration(live *gardener.Shoot) int64 {
	if generation, err := strconv.ParseInt(live.Annotations[kimv1.AnnotationShootGeneration], 10, 64); err == nil {
		return generation
	}
	return 0
}

// RecordOn returns the Shoot's own last-applied record, unless the old operator has had the Shoot since.
func RecordOn(live *gardener.Shoot) (Record, bool) {
	record, found := parseRecord(live.Annotations[kimv1.AnnotationShootApplied])
	return record, found && record.Generation == AppliedGeneration(live)
}

func parseRecord(text string) (Record, bool) {
	var record Record
	if err := json.Unmarshal([]byte(text), &record); err != nil || record.UID == "" {
		return Record{}, false
	}
	return record, true
}

// firstParts are left out of a record while their inputs are empty, so never add to this list. A later part
// is always in it, and its absence shows that the record is older than the part.
var firstParts = []string{
	"accounts", "licence", "purpose", "euAccess", "failureTolerance", "version", "credentials", "login", "window", "zones",
	"filter", "dedicatedAudit", "auditPolicy", "acl", "aclOperators", "nvidia", "registryCache", "trustBundle",
}

// record hashes the Runtime's present inputs.
func (b *build) record() Record {
	next := b.Applied
	next.UID, next.Generation, next.Unknown = b.Runtime.UID, b.Runtime.Generation, false
	next.Parts, next.Pools = map[string]string{}, b.poolHashes()
	for _, p := range parts {
		if p.inputs == nil {
			continue
		}
		sum := b.Applied.Parts[p.name]
		if inputs := p.inputs(b); inputs != (unknownInputs{}) {
			sum = Hash(inputs)
		}
		if sum != "" || !slices.Contains(firstParts, p.name) {
			next.Parts[p.name] = sum
		}
	}
	return next
}

// Digest changes with the configuration and with the flags that bear on a Shoot.
func (b Builder) Digest() string {
	if b.PublishedDigest != "" {
		return b.PublishedDigest
	}
	fingerprint, err := config.Fingerprint(b.Config, b.Features)
	utilruntime.Must(err) // The configuration was decoded from JSON.
	return Hash(fingerprint)
}

// unknownInputs are inputs that cannot be read at the moment. They count as unchanged.
type unknownInputs struct{}

// Hash is a short digest of a value's JSON. It is empty for an empty value, so that leaving a field
// out and spelling out its zero are the same input.
func Hash(value any) string {
	text := encode(value)
	switch string(text) {
	case "null", "false", `""`, "[]", "{}":
		return ""
	}
	return digest(text)
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}
