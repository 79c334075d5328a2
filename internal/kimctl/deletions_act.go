package kimctl

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/kube"
)

func heldByBrake(rt *kimv1.Runtime) bool {
	return rt.DeletionHold() == kimv1.ReasonDeletionHeld && !rt.Protected()
}

func awaitsConfirmation(rt *kimv1.Runtime) bool {
	return rt.DeletionWaits() && !rt.Protected()
}

func (r *request) confirmDeletions(ctx context.Context, names []string) error {
	targets, err := r.targets(ctx, names, func(rt *kimv1.Runtime) string {
		switch {
		case !isDeleted(rt):
			return "is not being deleted"
		case rt.Protected():
			return "is protected, which no confirmation overrides; run 'kimctl unprotect NAME' first"
		case !awaitsConfirmation(rt):
			return "is neither held nor delayed"
		}
		return ""
	})
	if err != nil {
		return err
	}
	if len(targets) == 0 {
		r.out.line("Nothing to do: none of these Runtimes waits for a confirmation.")
		return nil
	}
	printDeletions(r.out, deletionsOf(targets, time.Now()))
	r.out.line("%s. Gardener cannot take that back.", red.of("This deletes "+count(len(targets), "cluster")))
	if ok, err := r.proceed(ctx, true); !ok {
		return err
	}
	err = forEach(targets, func(rt *kimv1.Runtime) error {
		return client.IgnoreNotFound(r.editShown(ctx, rt, func() bool { return isDeleted(rt) && !rt.Protected() }, func() {
			metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationConfirmDeletion, rt.Confirmation())
		}))
	})
	if err != nil {
		return err
	}
	return r.await(ctx, targets, func(rt *kimv1.Runtime) bool { return !awaitsConfirmation(rt) })
}

func (r *request) releaseBrake(ctx context.Context) error {
	runtimes, err := r.runtimes(ctx, "")
	if err != nil {
		return err
	}
	stored, err := kube.Find[corev1.ConfigMap](ctx, r.kcp, r.namespace, deletion.ConfigMapName)
	if err != nil {
		return err
	}
	if brake, damage := deletion.ReadBrake(ptr.Deref(stored, corev1.ConfigMap{}).Data); damage == nil && brake.TrippedAt == nil {
		r.out.line("Nothing to do: the brake has not tripped.")
		return nil
	}
	held := where(runtimes, heldByBrake)
	if limit, _ := deletion.ReadLimit(stored.Data); limit > 0 && len(held) > limit {
		return fmt.Errorf("the brake holds %s, which is more than its limit of %d, so it stays on. Keep the clusters with '%[3]s rescue', or delete them with '%[3]s deletions confirm'; then release it",
			count(len(held), "deletion"), limit, r.name)
	}
	r.out.line("Releasing the brake, and starting its count afresh.")
	if len(held) > 0 {
		printDeletions(r.out, deletionsOf(held, time.Now()))
		r.out.line("%s. Gardener cannot take that back.", red.of("This deletes "+count(len(held), "cluster")))
	}
	if ok, err := r.proceed(ctx, len(held) > 0); !ok {
		return err
	}
	runtimes, err = r.runtimes(ctx, "")
	if err != nil {
		return err
	}
	for _, rt := range where(runtimes, heldByBrake) {
		if !slices.ContainsFunc(held, func(shown kimv1.Runtime) bool { return shown.UID == rt.UID }) {
			return fmt.Errorf("the deletion of %s has been held since the list was shown, so nothing was changed; run the command again", rt.Name)
		}
	}
	if err := kube.Edit(ctx, r.kcp, stored, func() { delete(stored.Data, deletion.BrakeKey) }); err != nil {
		return err
	}
	r.out.line("The brake is released.")
	return r.await(ctx, held, func(rt *kimv1.Runtime) bool {
		if !heldByBrake(rt) {
			return true
		}
		latest, err := kube.Find[corev1.ConfigMap](ctx, r.kcp, r.namespace, deletion.ConfigMapName)
		brake, damage := deletion.ReadBrake(ptr.Deref(latest, corev1.ConfigMap{}).Data)
		return err == nil && damage == nil && brake.TrippedAt != nil // The next poll tries again after an error.
	})
}
