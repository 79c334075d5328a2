package kimctl

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

const guardTimeout = 10 * time.Minute

func isDeleted(rt *kimv1.Runtime) bool {
	return rt.DeletionTimestamp != nil
}

// judged tells whether the operator has decided about a deleted Runtime as it is now.
func judged(rt *kimv1.Runtime) bool {
	return current(rt) && rt.Verdict().Reason != kimv1.ReasonNewGeneration
}

func (a *app) protectCommand() *cobra.Command {
	r := &request{app: a}
	return r.onMany(&cobra.Command{
		Use:   "protect",
		Short: "Keep clusters from being deleted, even if their Runtimes are",
		Long:  "Keep clusters from being deleted, even if their Runtimes are. This also stops a deletion that the operator has not yet\npassed on to Gardener.",
	}, guardTimeout, r.protect)
}

func (r *request) protect(ctx context.Context, names []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	unprotected := where(chosen, func(rt *kimv1.Runtime) bool { return !rt.Protected() })
	if len(unprotected) == 0 {
		r.out.line("Nothing to do: %s protected already.", count(len(chosen), "Runtime"))
		return nil
	}
	// Those that are about to lose their clusters go first.
	deleted := where(unprotected, isDeleted)
	targets := slices.Concat(deleted, where(unprotected, func(rt *kimv1.Runtime) bool { return !isDeleted(rt) }))
	r.out.line("Protecting %s: %s", count(len(targets), "Runtime"), r.namesOf(targets))
	if ok, err := r.proceed(ctx, false); !ok {
		return err
	}
	if err := forEach(targets, func(rt *kimv1.Runtime) error {
		return client.IgnoreNotFound(r.turnOn(ctx, rt, kimv1.AnnotationProtection))
	}); err != nil {
		return err
	}
	if r.out.line("The protection is set."); len(deleted) > 0 {
		r.out.line("It comes too late for a cluster that Gardener is deleting already (%s).", kimv1.ReasonShootDeleting)
	}
	return r.await(ctx, deleted, func(rt *kimv1.Runtime) bool { return judged(rt) && rt.DeletionHold() != kimv1.ReasonDeletionHeld })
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
		return client.IgnoreNotFound(r.editShown(ctx, rt, func() bool { return isDeleted(rt) == shown }, func() { delete(rt.Annotations, kimv1.AnnotationProtection) }))
	})
	if err != nil {
		return err
	}
	r.out.line("The protection is removed.")
	return r.await(ctx, deleted, func(rt *kimv1.Runtime) bool { return judged(rt) && rt.DeletionHold() != kimv1.ReasonDeletionProtected })
}
