package shoot

import (
	"cmp"
	"maps"
	"slices"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Checkpoint returns a copy of the Runtime's checkpoint, or an empty one if it has none of its own.
func Checkpoint(rt *kimv1.Runtime) *kimv1.Checkpoint {
	if checkpoint := rt.Status.Checkpoint; checkpoint != nil && checkpoint.UID == rt.UID {
		return checkpoint.DeepCopy()
	}
	return &kimv1.Checkpoint{UID: rt.UID}
}

// checkpointOrRescued is Checkpoint, or else the one that a rescued Runtime has brought along.
func checkpointOrRescued(rt *kimv1.Runtime) *kimv1.Checkpoint {
	own := Checkpoint(rt)
	rescued, found := rt.Rescued()
	if own.ShootUID != "" || !found {
		return own
	}
	rescued.UID, rescued.Cluster = rt.UID, nil
	rescued.FailedBeforeRestore = cmp.Or(own.FailedBeforeRestore, rescued.FailedBeforeRestore)
	return &rescued.Checkpoint
}

// Checkpoint is the Runtime's, without what it says of an earlier Shoot of the same name.
func (in Input) Checkpoint() *kimv1.Checkpoint {
	if in.Live == nil {
		return Checkpoint(in.Runtime)
	}
	checkpoint := checkpointOrRescued(in.Runtime)
	if checkpoint.ShootUID != "" && checkpoint.ShootUID != in.Live.UID {
		checkpoint = &kimv1.Checkpoint{UID: checkpoint.UID}
	}
	checkpoint.ShootUID, checkpoint.UnansweredCreate = in.Live.UID, nil
	return checkpoint
}

// Awaited tells whether the latest operation of ours has yet to be seen to succeed. The record may also
// be behind the checkpoint, after the garden was restored from a backup.
func (in Input) Awaited() bool {
	return in.Applied.Operation != in.Checkpoint().Operation
}

// LastApplied finds out what the live Shoot was last given. Unless the Shoot itself says all of that, the caller
// must keep the record in the checkpoint, as its baseline, until a write puts it on the Shoot.
func (b Builder) LastApplied(in Input) (record Record, baseline bool) {
	if in.Live == nil {
		return Record{}, false
	}
	record, onShoot := RecordOn(in.Live)
	kept, inStatus := parseRecord(in.Checkpoint().Baseline)
	switch {
	case onShoot && record.UID == in.Runtime.UID:
	case onShoot && inStatus && !kept.covers(record):
		// The baseline was made from another record, so the garden has been restored since.
		record, baseline = b.afterRestore(in, record), true
	case inStatus && kept.UID == in.Runtime.UID:
		record, baseline = kept, true
	case inStatus:
		record, baseline = b.afterRestore(in, kept), true
	case onShoot:
		record, baseline = b.afterRestore(in, record), true
	default:
		record, baseline = b.takeOver(in), true
	}

	// A part that is newer than the record counts as applied, or a new release would roll it over the fleet.
	for _, p := range parts {
		if _, known := record.Parts[p.name]; !known && p.inputs != nil && !slices.Contains(firstParts, p.name) {
			sum, known := kept.Parts[p.name]
			if !known {
				sum = b.start(in, false).record().Parts[p.name]
			}
			record.Parts, baseline = union(record.Parts, map[string]string{p.name: sum}), true
		}
	}
	return record, baseline
}

// Unlike names the parts in which a Runtime differs from a record. It leaves out those with inputs from outside the Runtime.
func (b Builder) Unlike(rt *kimv1.Runtime, record Record) (names []string) {
	now := b.start(Input{Runtime: rt, Applied: record, KeepCaches: true}, false).record()
	for _, p := range parts {
		// A record lacks the ACL if that feature was off when it was written.
		_, recorded := record.Parts[p.name]
		known := recorded || slices.Contains(firstParts, p.name) && p.name != acl.name
		if known && !p.reload && now.Parts[p.name] != record.Parts[p.name] {
			names = append(names, p.name)
		}
	}
	if !now.samePools(record) {
		names = append(names, PartWorkers)
	}
	return names
}

// afterRestore takes on the record of an earlier Runtime object with the same runtime ID, whose generations
// say nothing about this one's.
func (b Builder) afterRestore(in Input, record Record) Record {
	record.UID, record.Generation = in.Runtime.UID, 0
	in.Applied = record
	if now := b.start(in, false).record(); maps.Equal(now.Parts, record.Parts) && now.samePools(record) {
		record.Generation = in.Runtime.Generation
	}
	return record
}

// takeOver assumes that the current spec was applied to a Shoot without a record, unless there is evidence against that.
func (b Builder) takeOver(in Input) Record {
	rt, live := in.Runtime, in.Live
	in.Applied = Record{Operation: in.Checkpoint().Operation}
	record, applied := b.start(in, false).record(), AppliedGeneration(live)

	// Generations can be compared only if the old operator or we have worked on this very object.
	inherited := rt.Status.Checkpoint == nil && (rt.Status.ProvisioningCompleted || rt.Status.ShootLastOperation != nil)
	recordLost := rt.Status.Checkpoint != nil && rt.Status.Checkpoint.UID == rt.UID
	if inherited && applied > 0 && applied < rt.Generation || recordLost && applied != rt.Generation {
		record.Generation, record.Unknown = applied, true
	}
	// A Runtime that failed long ago stays Failed until it changes, and then starts afresh.
	unfinished := (inherited || recordLost) && !record.Unknown && rt.Status.State != kimv1.StateReady
	if !Succeeded(live) && (unfinished || !Built(live) && !rt.Status.ProvisioningCompleted) {
		record.Operation++
	}
	if Failed(live) {
		record.Retries = notOurs
	}
	return record
}
