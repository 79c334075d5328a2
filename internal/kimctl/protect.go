package kimctl

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

const guardTimeout = 10 * time.Minute

func isDeleted(rt *kimv1.Runtime) bool {
	return rt.DeletionTimestamp != nil
}

// judged tells whether the operator has decided about a deleted Runtime as it is now.
func judged(rt *kimv1.Runtime) bool {
	return current(rt) && rt.Summary().Reason != kimv1.ReasonNewGeneration
}

func (a *app) protectCommand() *cobra.Command {
	r := &request{app: a}
	return r.onMany(&cobra.Command{
		Use:   "protect",
		Short: "Keep clusters from being deleted, even if their Runtimes are",
		Long:  "Keep clusters from being deleted, even if their Runtimes are. This also stops a deletion that the operator has not yet\npassed on to Gardener. The command names each Runtime for which it came too late, and then exits with 1.",
	}, guardTimeout, r.protect)
}

func (r *request) protect(ctx context.Context, names []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	// Those that are about to lose their clusters go first.
	targets := slices.Concat(
		where(chosen, func(rt *kimv1.Runtime) bool {
			return isDeleted(rt) && (!rt.Protected() || !rt.DeletionWaits() || rt.Annotations[kimv1.AnnotationProtection] == protectedForRescue)
		}),
		where(chosen, func(rt *kimv1.Runtime) bool { return !isDeleted(rt) && !rt.Protected() }))
	if len(targets) == 0 {
		r.out.line("Nothing to do: %s protected already.", count(len(chosen), "Runtime"))
		return nil
	}
	r.out.line("Protecting %s: %s", count(len(targets), "Runtime"), r.namesOf(targets))
	if ok, err := r.proceed(ctx, false); !ok {
		return err
	}
	if err := forEach(targets, func(rt *kimv1.Runtime) error { return r.setProtection(ctx, rt, "true") }); err != nil {
		return err
	}
	r.out.line("The protection is set.")
	deleted := where(targets, isDeleted)
	if !r.wait && len(deleted) > 0 {
		r.out.line("Whether it came in time for %s is not known yet; see '%s deletions'.", count(len(deleted), "deleted Runtime"), r.name)
		return nil
	}
	return r.awaitProtection(ctx, deleted)
}

// setProtection does not read first, since every moment counts. A Runtime that has gone is left in rt as a deleted one.
func (a *app) setProtection(ctx context.Context, rt *kimv1.Runtime, value string) error {
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, kimv1.AnnotationProtection, value)
	err := a.kcp.Patch(ctx, rt, client.RawPatch(types.MergePatchType, patch))
	if apierrors.IsNotFound(err) {
		rt.DeletionTimestamp = new(metav1.Now())
		return nil
	}
	return err
}

// pastSaving tells whether Gardener has taken the request to delete the cluster.
func pastSaving(rt *kimv1.Runtime) bool {
	return rt.Deletion().Phase == kimv1.DeletionStarted
}

// protectionDecided tells whether the operator has said what comes of a deleted Runtime that is protected.
func protectionDecided(rt *kimv1.Runtime) bool {
	saved := rt.DeletionWaits() && rt.DeletionHold() == kimv1.ReasonDeletionProtected
	return saved || pastSaving(rt) || rt.Summary().Reason == kimv1.ReasonConflict || rt.Status.ShootLastOperation == nil && rt.Status.Shoot == nil && rt.DeletionWaits()
}

// awaitProtection names each Runtime for which the protection came too late.
func (r *request) awaitProtection(ctx context.Context, deleted []kimv1.Runtime) error {
	saved := map[string]bool{}
	err := r.await(ctx, deleted, func(rt *kimv1.Runtime) bool {
		saved[rt.Name] = protectionDecided(rt) && !pastSaving(rt)
		return protectionDecided(rt)
	})
	if err != nil || !r.wait {
		return err
	}
	return tooLateFor(where(deleted, func(rt *kimv1.Runtime) bool { return !saved[rt.Name] }))
}

// tooLateFor names all of them, however many they are: their customers have to be told.
func tooLateFor(lost []kimv1.Runtime) error {
	if len(lost) == 0 {
		return nil
	}
	names := make([]string, len(lost))
	for i := range lost {
		names[i] = lost[i].Name
	}
	return fmt.Errorf("too late for %s, whose deletion Gardener has begun or finished: %s", count(len(lost), "Runtime"), strings.Join(names, ", "))
}

func (a *app) unprotectCommand() *cobra.Command {
	r := &request{app: a}
	return r.onMany(&cobra.Command{
		Use:   "unprotect",
		Short: "Remove the deletion protection",
		Long:  "Remove the deletion protection. The deletion of a Runtime that is Terminating then goes on, so the command asks first.",
	}, guardTimeout, r.unprotect)
}

func (r *request) unprotect(ctx context.Context, names []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	targets := where(chosen, (*kimv1.Runtime).Protected)
	if len(targets) == 0 {
		r.out.line("Nothing to do: none of %s is protected.", count(len(chosen), "Runtime"))
		return nil
	}
	r.out.line("Removing the protection of %s: %s", count(len(targets), "Runtime"), r.namesOf(targets))
	deleted := where(targets, isDeleted)
	if len(deleted) > 0 {
		r.out.line("%s, unless the brake holds them. Gardener cannot take that back.", red.of("This deletes the clusters of "+count(len(deleted), "deleted Runtime")))
		printDeletions(r.out, deletionsOf(deleted, time.Now()))
	}
	if ok, err := r.proceed(ctx, len(deleted) > 0); !ok {
		return err
	}
	err = forEach(targets, func(rt *kimv1.Runtime) error {
		shown := isDeleted(rt)
		return client.IgnoreNotFound(r.editShown(ctx, rt, func() bool { return isDeleted(rt) == shown }, func() {
			// The operator remembers the protection of a deleted Runtime, and takes only this for its end.
			delete(rt.Annotations, kimv1.AnnotationProtection)
			if shown {
				metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationProtection, "false")
			}
		}))
	})
	if err != nil {
		return err
	}
	r.out.line("The protection is removed.")
	return r.await(ctx, deleted, func(rt *kimv1.Runtime) bool { return judged(rt) && rt.DeletionHold() != kimv1.ReasonDeletionProtected })
}
