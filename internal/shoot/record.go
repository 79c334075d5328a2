package shoot

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"reflect"
	"strconv"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Record says what a Shoot was last given. It is stored as JSON in an annotation of the Shoot.
type Record struct {
	// UID and Generation are the Runtime's.
	UID        types.UID `json:"uid"`
	Generation int64     `json:"generation"`
	// Parts holds the hash of each part's inputs, unless they are empty.
	Parts map[string]string `json:"parts,omitempty"`
	// Pools holds, for each worker pool, the hash of each field that the Runtime sets.
	Pools map[string]map[string]string `json:"pools,omitempty"`
	// Unknown is set when another operator had not finished an update: any input may have changed.
	Unknown bool `json:"unknown,omitempty"`
	// Login is the revision of the authentication ConfigMap that Gardener was asked to roll out.
	Login string `json:"login,omitempty"`
	// Operation counts the Gardener operations that the Runtime has had to wait for.
	Operation int64 `json:"operation,omitempty"`
	// Retries counts how often the latest of them was retried.
	Retries int `json:"retries,omitempty"`
}

func (r Record) String() string {
	return string(encode(r))
}

// Awaited tells whether the latest operation of ours has yet to be seen to succeed.
func (r Record) Awaited(rt *kimv1.Runtime) bool {
	return r.Operation > Checkpoint(rt).Operation
}

func (r Record) samePools(other Record) bool {
	return maps.EqualFunc(r.Pools, other.Pools, maps.Equal)
}

func (r Record) equal(other Record) bool {
	sameHashes := maps.Equal(r.Parts, other.Parts) && r.samePools(other)
	r.Parts, r.Pools = other.Parts, other.Pools
	return sameHashes && reflect.DeepEqual(r, other)
}

// Checkpoint returns a copy of the Runtime's checkpoint, or an empty one if it has none of its own.
func Checkpoint(rt *kimv1.Runtime) *kimv1.Checkpoint {
	if checkpoint := rt.Status.Checkpoint; checkpoint != nil && checkpoint.UID == rt.UID {
		return checkpoint.DeepCopy()
	}
	return &kimv1.Checkpoint{UID: rt.UID}
}

// RuntimeID is the ID of the Runtime that a Shoot was made for, or empty.
func RuntimeID(live *gardener.Shoot) string {
	return cmp.Or(live.Annotations[kimv1.AnnotationShootRuntimeID], live.Annotations[kimv1.AnnotationShootLegacyRuntimeID])
}

// WrittenFor tells whether our last write to the Shoot was for this very Runtime object.
func WrittenFor(live *gardener.Shoot, rt *kimv1.Runtime) bool {
	_, ok := parseRecord(live.Annotations[kimv1.AnnotationShootApplied], rt)
	return ok
}

// AppliedGeneration is the Runtime generation that any operator last applied to the Shoot, or 0.
func AppliedGeneration(live *gardener.Shoot) int64 {
	generation, _ := strconv.ParseInt(live.Annotations[kimv1.AnnotationShootGeneration], 10, 64)
	return generation
}

func parseRecord(text string, rt *kimv1.Runtime) (Record, bool) {
	var record Record
	return record, json.Unmarshal([]byte(text), &record) == nil && record.UID == rt.UID
}

// Recall finds out what the live Shoot was last given. When the Shoot itself does not say, the
// answer is a baseline, which the caller keeps in the Runtime's checkpoint: taking over a fleet
// then costs no write to the garden.
func (b Builder) Recall(in Input) (record Record, baseline bool) {
	rt := in.Runtime
	if in.Live == nil {
		return Record{Operation: Checkpoint(rt).Operation}, false
	}
	// The generations disagree when the old operator has had the Shoot in between.
	record, ok := parseRecord(in.Live.Annotations[kimv1.AnnotationShootApplied], rt)
	if ok && record.Generation == AppliedGeneration(in.Live) {
		return record, false
	}
	if record, ok = parseRecord(Checkpoint(rt).Baseline, rt); ok {
		return record, true
	}
	return b.adopt(in), true
}

// adopt makes a Runtime that was taken over, or restored from a backup, its own baseline.
func (b Builder) adopt(in Input) Record {
	rt, live := in.Runtime, in.Live
	record := b.start(in, false).record()
	record.Operation = Checkpoint(rt).Operation

	// Only a status that the old operator wrote for this very object is evidence of unfinished work.
	inherited := rt.Status.Checkpoint == nil && (rt.Status.ProvisioningCompleted || rt.Status.ShootLastOperation != nil)
	applied := AppliedGeneration(live)
	midUpdate := inherited && applied > 0 && applied < rt.Generation
	if midUpdate {
		record.Generation, record.Unknown = applied, true
	}
	// A Runtime that failed long ago keeps its verdict until it changes, and then starts afresh.
	unfinished := inherited && !midUpdate && rt.Status.State != kimv1.StateReady
	if !Succeeded(live) && (unfinished || !Built(live) && !rt.Status.ProvisioningCompleted) {
		record.Operation++
	}
	if Failed(live) {
		record.Retries = notOurs
	}
	return record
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
		if sum != "" {
			next.Parts[p.name] = sum
		}
	}
	return next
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
