// Package restore decides whether a Runtime may be older than its cluster, as it is after KCP was restored from a backup. It is pure.
package restore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// maxRevisions bounds the record while the garden is down.
const maxRevisions = 32

// Observe returns the Runtime's record with its present revision. It needs no garden.
func Observe(rt *kimv1.Runtime) kimv1.CopyStatus {
	var record kimv1.CopyStatus
	switch stored := rt.Status.Copy; {
	case stored != nil && stored.UID == rt.UID:
		record = *stored.DeepCopy()
	case stored != nil:
		// The status comes from a backup. It vouches for nothing, since the spec may have been edited in the file.
		record.AheadOfCopy = len(stored.Revisions) > 1
	default:
		if rescued, found := rt.Rescued(); found && rescued.Copy != nil {
			record = *rescued.Copy
		}
	}
	record.UID = rt.UID
	if now := runtimecopy.RevisionOf(rt); len(record.Revisions) == 0 || latest(record) != now {
		record.Revisions = append(record.Revisions, now)
		record.Revisions = record.Revisions[max(0, len(record.Revisions)-maxRevisions):]
	}
	return record
}

func latest(record kimv1.CopyStatus) kimv1.Revision {
	return record.Revisions[len(record.Revisions)-1]
}

// Judge returns the record of a Runtime that owns the Shoot. The Runtime must change nothing while its Outdated is set.
func Judge(builder shoot.Builder, rt *kimv1.Runtime, live *gardener.Shoot) kimv1.CopyStatus {
	record, state := Observe(rt), runtimecopy.State(live)
	if record.ShootUID != live.UID {
		record.ShootUID, record.Serial = live.UID, 0
	}
	if token, set := rt.Annotations[kimv1.AnnotationAccept]; set && token == Token(rt, live) {
		record.Accepted = state
	} else if record.Accepted != state {
		record.Accepted = ""
	}

	header, hasCopy := runtimecopy.Of(live)
	switch {
	case hasCopy && rt.DeletionTimestamp != nil && header.UID != rt.UID && record.Serial > 0 && header.Serial > record.Serial:
		// It may well match its copy, which says nothing of a deletion.
		record.Outdated = "another object has taken its place since, as in a rescue"
	case record.Accepted != "", hasCopy && Matches(latest(record), header.Revision):
		record.Outdated = ""
	case record.Outdated != "":
		// Only the two cases above end a hold. Later edits overtake the generation, but bring back nothing that was lost.
	case hasCopy:
		record.Outdated = compareWithCopy(rt, record, header)
	default:
		record.Outdated = compareWithoutCopy(builder, rt, live)
	}

	if record.Outdated == "" && header.Serial > record.Serial {
		// No write of an earlier revision can land any more, since each is made under an optimistic lock.
		copied := slices.Index(record.Revisions, header.Revision)
		if copied < 0 {
			copied = len(record.Revisions) - 1
		}
		record.Serial, record.Revisions, record.AheadOfCopy = header.Serial, record.Revisions[copied:], false
	}
	return record
}

// Matches tells whether a Runtime asks for the same as its copy. It may be more careful.
func Matches(own, copied kimv1.Revision) bool {
	return own.Digest == copied.Digest && (own.Protected || !copied.Protected) && (own.Suspended || !copied.Suspended)
}

// compareWithCopy is empty if there is evidence that the Runtime has come from its copy by edits.
func compareWithCopy(rt *kimv1.Runtime, record kimv1.CopyStatus, header runtimecopy.Header) string {
	generation := rt.SpecGeneration()
	switch {
	case header.Serial <= record.Serial, slices.Contains(record.Revisions, header.Revision):
		return ""
	case header.Name != rt.Name:
		return "the garden's copy is of the Runtime " + header.Name
	case record.Serial > 0:
		return "the garden's copy has a change that this Runtime has never had"
	case header.UID != rt.UID:
		return "it is a new object, and differs from the garden's copy"
	// The status knows of no copy, as after an earlier release has written it, so the generations have to tell.
	case generation > header.Generation, generation == header.Generation && runtimecopy.ContentOf(rt).SpecDigest() == header.SpecDigest:
		return ""
	}
	return fmt.Sprintf("it differs from the garden's copy, which is of its generation %d", header.Generation)
}

// compareWithoutCopy is empty unless something speaks against the Runtime, or no fleet could be taken over without a person.
func compareWithoutCopy(builder shoot.Builder, rt *kimv1.Runtime, live *gardener.Shoot) string {
	const laterGeneration = "its Shoot has been given its generation %d"
	given := shoot.AppliedGeneration(live)
	if superseded, found := runtimecopy.Stored(live); found && superseded.UID == rt.UID &&
		given > rt.SpecGeneration() && strconv.FormatInt(given, 10) != superseded.ShootGeneration {
		return fmt.Sprintf(laterGeneration, given)
	}

	_, rescued := rt.Rescued()
	record, recorded := shoot.RecordOn(live)
	switch {
	case recorded && record.UID == rt.UID:
		if record.Generation > rt.SpecGeneration() {
			return fmt.Sprintf(laterGeneration, record.Generation)
		}
		if record.Generation == rt.SpecGeneration() && slices.Contains(builder.Unlike(rt, record), shoot.PartWorkers) {
			return "its Shoot has been given other pools in the same generation"
		}
	case rescued || shoot.Checkpoint(rt).Baseline != "":
	case rt.DeletionTimestamp != nil && !ownership.HasOwned(rt) && rt.Name != rt.ID():
		return "it has never been seen to own the Shoot, and may be a duplicate"
	case recorded:
		if parts := builder.Unlike(rt, record); len(parts) > 0 {
			return "it is a new object, and differs from its Shoot's last-applied record in: " + strings.Join(parts, ", ")
		}
	}
	return ""
}

// Token is the value of AnnotationAccept for a Runtime and a Shoot as they are. In a backup or in Git, it soon fits nothing.
func Token(rt *kimv1.Runtime, live *gardener.Shoot) string {
	return runtimecopy.RevisionOf(rt).Digest + "-" + runtimecopy.State(live)
}

// MayBeNewer says why a Runtime that is held may have changes which its copy lacks, or is empty.
func MayBeNewer(rt *kimv1.Runtime, header runtimecopy.Header) string {
	record := Observe(rt)
	edited := slices.ContainsFunc(record.Revisions, func(earlier kimv1.Revision) bool { return earlier.Digest != latest(record).Digest })
	// Without a serial, the record does not reach back to the restore.
	if record.Serial == 0 && header.UID == rt.UID {
		edited = edited || rt.SpecGeneration() >= header.Generation
	} else if record.Serial == 0 {
		edited = edited || rt.SpecGeneration() > 1
	}
	switch {
	case edited:
		return "the Runtime has been edited since it parted from its copy"
	case record.AheadOfCopy:
		return "the backup has changes that had not reached the garden"
	}
	return ""
}
