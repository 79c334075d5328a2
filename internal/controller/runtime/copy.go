package runtime

import (
	"context"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// nextCopy is the header of the Runtime's copy for a Shoot that is about to be written.
func (p *pass) nextCopy(desired *gardener.Shoot) runtimecopy.Header {
	return runtimecopy.Next(p.Runtime, desired, p.records.Copy.Serial, runtimecopy.Records{
		SharedTenant: p.records.Checkpoint.SharedTenant, SharedTenantSerial: p.records.Checkpoint.SharedTenantSerial,
		SharedTenantUnknown: p.records.Checkpoint.SharedTenant == "" && p.Runtime.UsesSharedTenant(),
		ServedRequests:      p.servedRequests(),
	})
}

// addCopy lets the copy ride on a write that happens anyway.
func (p *pass) addCopy(desired *gardener.Shoot) {
	if p.Runtime.Spec.Unreadable == "" {
		runtimecopy.Put(desired, p.nextCopy(desired), runtimecopy.ContentOf(p.Runtime))
	}
}

// keepCopy has the copy written on its own if no other write has brought it up to date. The pass does not wait for that.
func keepCopy(ctx context.Context, p *pass) error {
	if !p.mayCopy() {
		return status.ErrSkipped
	}
	desired := p.Live
	if p.generationToRecord != nil {
		desired = p.generationToRecord
	} else if p.Runtime.DeletionTimestamp == nil && p.Applied.CheckSize() == nil {
		desired = p.Builder.Stamp(p.Input)
	}
	next := p.nextCopy(desired)
	stored, found := runtimecopy.Of(p.Live)
	parts, err := p.Facts.CopyParts(ctx, p.Live.Name)
	if err != nil {
		return status.RetryGarden("reading the Runtime's copy", err)
	}
	request := copyRequest{header: next, state: runtimecopy.State(p.Live), stamps: map[string]string{}}
	switch {
	case !found || !stored.SameContent(next) || p.generationToRecord != nil:
		for _, key := range []string{kimv1.AnnotationShootRuntimeID, kimv1.AnnotationShootGeneration, kimv1.AnnotationShootApplied} {
			if value, set := desired.Annotations[key]; set {
				request.stamps[key] = value
			}
		}
	case !slices.Equal(namesOf(parts), stored.PartNames()):
		request.header, request.onlyParts = stored, true
	default:
		p.copier.forget(p.Runtime.Name)
		return status.ErrSkipped
	}

	// A change of the spec may be one of access, which a restore would undo until the garden knows of it.
	edited := found && (stored.Revision.Digest != next.Revision.Digest || stored.SharedTenant != next.SharedTenant) || len(p.records.Copy.Revisions) > 1 && !found
	if !edited && p.generationToRecord == nil && !p.mayCopyInBackground() {
		return status.ErrSkipped
	}
	if failure := p.copier.request(p.Runtime.Name, request, edited); failure != "" {
		return status.Warn(kimv1.ReasonGardenErr, "The garden's copy of the Runtime is not up to date: %s", failure)
	}
	return status.ErrSkipped
}

func (p *pass) mayCopy() bool {
	if p.Live == nil || p.Live.DeletionTimestamp != nil || p.Owner.Conflict != "" || p.outdated() != "" || p.Runtime.Spec.Unreadable != "" || p.tooLarge != nil {
		return false
	}
	// The Shoot's own write is about to be tried again, and brings the copy along.
	write := status.Worst(p.outcomes, status.Provisioned)
	return !p.unapplied || write.Severity != status.Busy && write.Reason != kimv1.ReasonGardenErr
}

func (p *pass) mayCopyInBackground() bool {
	if shoot.RetryWaitsForWrite(p.Live) {
		return false
	}
	// After a takeover, the look at the cluster's shared tenant comes first, or the copy would be written twice.
	_, tenantKnown := p.Builder.SharedTenant(p.Runtime, p.Live)
	logins, looked := p.Runtime.Status.InCluster[kimv1.TaskLogins]
	return tenantKnown || looked && logins.UID == p.Runtime.UID && (logins.LastError == nil || logins.LastError.Reason != kimv1.ReasonGrantsPending)
}

func namesOf(parts []corev1.ConfigMap) (names []string) {
	for _, part := range parts {
		names = append(names, part.Name)
	}
	slices.Sort(names)
	return names
}

// removeCopyParts runs once the Shoot is gone.
func removeCopyParts(ctx context.Context, p *pass) error {
	return status.RetryGarden("removing the Runtime's copy", p.copier.removeParts(ctx, p.Runtime.Spec.Shoot.Name, nil))
}

// withAnnotations returns a copy of a Shoot that has them.
func withAnnotations(live *gardener.Shoot, annotations map[string]string) *gardener.Shoot {
	desired := live.DeepCopy()
	for key, value := range annotations {
		metav1.SetMetaDataAnnotation(&desired.ObjectMeta, key, value)
	}
	return desired
}
