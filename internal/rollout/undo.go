package rollout

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/shoot"
)

// The causes for which an undo leaves a cluster, or a part of it, as it is.
const (
	CauseNotRecorded = "the old values were not recorded"
	// CauseOwnUpdate is followed by the refusal. An update that a Runtime has Failed on goes along with any other, and must not hold up the rest.
	CauseOwnUpdate    = "it is Failed, and its next update is refused too: "
	causeChangedSince = "an image or a machine type has changed again since the rollout"
)

// ErrNotReached says that there is nothing to undo on any of the selected Runtimes.
var ErrNotReached = errors.New("no selected Runtime has a record of the rollout")

// IsByChoice tells whether an undo leaves a cluster because it needs nothing, or for what somebody has done to it on purpose.
func IsByChoice(cause string) bool {
	return cause == CauseNoNeed || strings.HasSuffix(cause, causeChangedSince) || strings.HasSuffix(cause, causeKept) || cause == causeDeleted || cause == causeSkipped
}

// ChangesMachines tells whether a rollout may have changed what an undo puts back.
func ChangesMachines(r *kimv1.RuntimeRollout) bool {
	change := r.Spec.Change
	return change.ImageVersion != "" || len(change.MachineTypes) > 0 || change.Undo != "" || hasField(r, shoot.ImageField) || hasField(r, shoot.MachineTypeField)
}

// ChangesKubernetes tells whether a rollout may have raised a version of Kubernetes.
func ChangesKubernetes(r *kimv1.RuntimeRollout) bool {
	return r.Spec.Change.KubernetesVersion+r.Spec.Change.PoolKubernetesVersion != "" || hasField(r, shoot.KubernetesVersionField) || hasField(r, shoot.PoolKubernetesVersionField)
}

// hasField tells whether a field is among those of a rollout of pending differences.
func hasField(r *kimv1.RuntimeRollout, field shoot.Fields) bool {
	return slices.ContainsFunc(r.Status.Fields, func(path string) bool { return strings.HasPrefix(path, field.Paths()[0]) })
}

// traces is what the rollout that is to be undone has left on one cluster.
type traces struct {
	reached, recorded bool
	machines          []kimv1.MachineChange
	// start is when its update began.
	start metav1.Time
}

// tracesOn asks the records first. A later rollout removes those, and then the history may still know.
func (c Change) tracesOn(rt *kimv1.Runtime, live *gardener.Shoot) (t traces) {
	records := []kimv1.RolloutRecord{kimv1.RolloutRecords(rt)[c.Undo]}
	if live != nil {
		records = append(records, kimv1.RolloutRecords(live)[c.Undo])
	}
	undone := ptr.Deref(c.undone, kimv1.RuntimeRollout{})
	for _, record := range records {
		// The name may have been used before, for another change.
		if record.UID == "" || c.undone != nil && record.Change != "" && record.Change != c.undoneDigest {
			continue
		}
		if record.MachinesRecorded {
			return traces{reached: true, recorded: true, machines: record.Machines, start: record.StartTime}
		}
		t.reached = true
	}
	for _, operation := range slices.Backward(rt.Status.Unpacked().History) {
		if operation.Rollout == c.Undo && (t.reached || !operation.StartTime.Before(&undone.CreationTimestamp)) {
			t.reached, t.start = true, operation.StartTime
			t.machines, t.recorded = machinesIn(operation)
			break
		}
	}
	return t
}

// Concerns is false for a Runtime that the rollout which is to be undone has not come to. The Shoot may be nil.
func (c Change) Concerns(rt *kimv1.Runtime, live *gardener.Shoot) bool {
	return c.Undo == "" || c.tracesOn(rt, live).reached
}

var machinePath = regexp.MustCompile(`^spec\.provider\.workers\[([^]]+)]\.machine\.(type|image\.name|image\.version)$`)

// machinesIn tells whether an entry of the history has the values of all images and machine types that it names.
func machinesIn(operation kimv1.Operation) (changes []kimv1.MachineChange, complete bool) {
	if strings.Contains(operation.Changes, "…") {
		return nil, false
	}
	for path := range strings.SplitSeq(operation.Changes, ", ") {
		match := machinePath.FindStringSubmatch(path)
		if match == nil {
			continue
		}
		var old, next string
		i := slices.IndexFunc(operation.Values, func(v kimv1.ValueChange) bool { return v.Field == path })
		if i < 0 || json.Unmarshal([]byte(operation.Values[i].Old), &old) != nil || json.Unmarshal([]byte(operation.Values[i].New), &next) != nil {
			return nil, false
		}
		if len(changes) == 0 || changes[len(changes)-1].Pool != match[1] {
			changes = append(changes, kimv1.MachineChange{Pool: match[1]})
		}
		change := &changes[len(changes)-1]
		switch match[2] {
		case "type":
			change.Old.Type, change.New.Type = old, next
		case "image.name":
			change.Old.ImageName, change.New.ImageName = old, next
		default:
			change.Old.ImageVersion, change.New.ImageVersion = old, next
		}
	}
	return changes, true
}

// broughtAgain tells whether a pool's field has a value because somebody has chosen that since, after it had gone. KEB
// writes an image with any update of a pool, so only a rollout or a new pool counts as the choice of an image.
func (c Change) broughtAgain(rt *kimv1.Runtime, since metav1.Time, pool string, value kimv1.Machine) bool {
	brings := func(change kimv1.MachineChange) bool {
		return change.Pool == pool && (value.Type != "" && change.New.Type == value.Type || value.ImageVersion != "" && change.New.ImageVersion == value.ImageVersion)
	}
	for name, record := range kimv1.RolloutRecords(rt) {
		if name != c.Undo && since.Before(&record.StartTime) && slices.ContainsFunc(record.Machines, brings) {
			return true
		}
	}
	for _, operation := range slices.Backward(rt.Status.Unpacked().History) {
		if operation.Rollout == c.Undo || operation.StartTime.Before(&since) {
			break
		}
		machines, _ := machinesIn(operation)
		chosen := operation.Cause == kimv1.CauseRollout || value.Type != ""
		if chosen && slices.ContainsFunc(machines, brings) || slices.Contains(strings.Split(operation.Changes, ", "), "spec.provider.workers["+pool+"]") {
			return true
		}
	}
	return false
}

// reversalOf also covers a Shoot that has its old value while the Runtime still asks for the new one, as after a
// rollback in the garden. The next forced update would bring the new one again.
func (c Change) reversalOf(rt *kimv1.Runtime, live *gardener.Shoot, kept shoot.Fields) (u upgrade) {
	t := c.tracesOn(rt, live)
	if t.reached && !t.recorded {
		u.left = CauseNotRecorded
	}
	for _, change := range t.machines {
		pool, asked := shoot.PoolOf(live, change.Pool), poolNamed(rt, change.Pool)
		if pool == nil || asked == nil {
			continue
		}
		next := poolUpgrade{live: *pool}
		if old, bad := change.Old.Type, change.New.Type; old != "" {
			// A type that the customer has chosen since wins, even before the Shoot has it.
			chosen := asked.Machine.Type != old && asked.Machine.Type != bad || c.broughtAgain(rt, t.start, pool.Name, kimv1.Machine{Type: bad})
			if u.putsBack(old, bad, pool.Machine.Type, asked.Machine.Type, chosen, kept.Overlap(shoot.MachineTypeField.OfPool(pool.Name))) {
				next.machineType = old
			}
		}
		if running, named := imageOf(pool.Machine), imageOf(asked.Machine); change.Old.ImageVersion != "" {
			old := kimv1.Image{Name: cmp.Or(change.Old.ImageName, running.Name), Version: change.Old.ImageVersion}
			bad := kimv1.Image{Name: cmp.Or(change.New.ImageName, running.Name), Version: change.New.ImageVersion}
			named.Name = cmp.Or(named.Name, bad.Name)
			text := func(image kimv1.Image) string { return image.Name + " " + image.Version }
			chosen := shoot.Above(named.Version, bad.Version) && named.Version != old.Version || c.broughtAgain(rt, t.start, pool.Name, kimv1.Machine{ImageVersion: bad.Version})
			if u.putsBack(text(old), text(bad), text(running), text(named), chosen, kept.Overlap(shoot.ImageField.OfPool(pool.Name))) {
				next.imageName, next.image = old.Name, old.Version
			}
		}
		u.add(next)
	}
	return u
}

// putsBack decides about one field, and notes why it is left.
func (u *upgrade) putsBack(old, bad, running, asked string, chosenSince, kept bool) bool {
	u.inAPool = u.inAPool || running == old
	switch {
	case running == old && asked != bad:
		return false
	case running != old && (running != bad || chosenSince):
		u.left = causeChangedSince
		return false
	case kept:
		u.left = causeKept
		return false
	}
	return true
}

// requestLowering has the Runtime controller write just these fields, which it otherwise does only when the spec has changed, and never downwards.
func (u upgrade) requestLowering(rt *kimv1.Runtime) {
	limits := kimv1.ForceLimits{Lower: u.machines()}
	for _, pool := range u.pools {
		if pool.image != "" {
			limits.Only = append(limits.Only, shoot.ImageField.OfPool(pool.live.Name).Paths()...)
		}
		if pool.machineType != "" {
			limits.Only = append(limits.Only, shoot.MachineTypeField.OfPool(pool.live.Name).Paths()...)
		}
	}
	// A forced update that the other rollout has asked for, and that is still to be made, is replaced.
	delete(rt.Annotations, kimv1.AnnotationForceConfiguration)
	requestForce(rt, limits)
}

func requestForce(rt *kimv1.Runtime, limits kimv1.ForceLimits) {
	metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForce, "true")
	delete(rt.Annotations, kimv1.AnnotationForceLimits)
	if len(limits.Only)+len(limits.Except) > 0 {
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForceLimits, encode(limits))
	}
}

// RaisedAgain says why Gardener would raise an image that an effect puts back, or is empty.
func (e Effect) RaisedAgain(live *gardener.Shoot, profiles []gardener.CloudProfile) string {
	for _, change := range e.Machines {
		pool := shoot.PoolOf(live, change.Pool)
		if pool == nil || !shoot.Above(change.Old.ImageVersion, change.New.ImageVersion) {
			continue
		}
		name := cmp.Or(change.New.ImageName, imageOf(pool.Machine).Name)
		if maintenance := live.Spec.Maintenance; maintenance != nil && maintenance.AutoUpdate != nil && ptr.Deref(maintenance.AutoUpdate.MachineImageVersion, false) {
			return fmt.Sprintf("the Shoot has spec.maintenance.autoUpdate.machineImageVersion, so Gardener raises %s %s in the next maintenance window", name, change.New.ImageVersion)
		}
		if profile := profileOf(live, profiles); profile != nil {
			version, _ := helper.FindMachineImageVersion(profile.Spec.MachineImages, name, change.New.ImageVersion)
			if expiry := inventory.OfferOf(version.ExpirableVersion).Expiry(); !expiry.IsZero() {
				return fmt.Sprintf("%s %s expires on %s, and Gardener then raises it by force", name, change.New.ImageVersion, expiry.UTC().Format(time.DateOnly))
			}
		}
	}
	return ""
}
