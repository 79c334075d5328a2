package kimctl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/kube"
)

func (a *app) deletionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "deletions",
		Short: "List the deletions that are held or under way; confirm them, or release the brake",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.listDeletions(command.Context()) },
	}
	a.bindSelector(command)
	a.bindFormat(command)

	confirm, release := &request{app: a}, &request{app: a}
	command.AddCommand(
		confirm.onMany(&cobra.Command{
			Use:   "confirm",
			Short: "Let deletions go on that the brake holds",
			Long:  "Let deletions go on that the brake holds. The brake stays on for all others, and protection is not overridden.",
		}, guardTimeout, confirm.confirmDeletions),
		release.bind(&cobra.Command{
			Use:   "release",
			Short: "Release the brake",
			Long:  "Release the brake, and start its count afresh. The deletions that it holds go on, until they trip it again.",
			Args:  cobra.NoArgs,
			RunE:  func(command *cobra.Command, _ []string) error { return release.releaseBrake(command.Context()) },
		}, guardTimeout),
	)
	return command
}

// deletions is the report of the command of that name.
type deletions struct {
	Brake     deletion.Brake   `json:"brake"`
	Problem   string           `json:"brakeProblem,omitempty"`
	Deletions []deletedRuntime `json:"deletions"`

	now     time.Time
	program string
}

type deletedRuntime struct {
	Name    string    `json:"name"`
	Shoot   string    `json:"shoot"`
	Account string    `json:"globalAccount"`
	Plan    string    `json:"plan"`
	Purpose string    `json:"purpose"`
	Held    bool      `json:"held"`
	Reason  string    `json:"reason"`
	Since   time.Time `json:"since"`

	age string
}

// deletionsOf lists the held ones first, and the oldest first among equals.
func deletionsOf(deleted []kimv1.Runtime, now time.Time) []deletedRuntime {
	list := []deletedRuntime{}
	for _, rt := range deleted {
		list = append(list, deletedRuntime{
			Name: rt.Name, Shoot: rt.Spec.Shoot.Name, Account: rt.Labels[kimv1.LabelGlobalAccountID], Plan: rt.Labels[kimv1.LabelPlanName],
			Purpose: string(rt.Spec.Shoot.Purpose), Held: rt.DeletionHold() != "", Reason: cmp.Or(rt.DeletionHold(), rt.Verdict().Reason),
			Since: rt.DeletionTimestamp.UTC(), age: span(rt.DeletionTimestamp.Time, now),
		})
	}
	slices.SortStableFunc(list, func(a, b deletedRuntime) int {
		if a.Held != b.Held {
			return map[bool]int{true: -1, false: 1}[a.Held]
		}
		return a.Since.Compare(b.Since)
	})
	return list
}

func printDeletions(s *screen, list []deletedRuntime) {
	var rows [][]any
	for _, d := range list {
		reason := red.of(d.Reason)
		if d.Held {
			reason = yellow.of(d.Reason)
		}
		rows = append(rows, []any{d.Name, d.Shoot, d.Account, d.Plan, d.Purpose, d.age, reason})
	}
	s.table("RUNTIME SHOOT ACCOUNT PLAN PURPOSE AGE REASON", rows)
}

func (d *deletions) print(s *screen, _ bool) {
	held := len(slices.DeleteFunc(slices.Clone(d.Deletions), func(d deletedRuntime) bool { return !d.Held }))
	if len(d.Deletions) > 0 {
		printDeletions(s, d.Deletions)
		s.line("")
	}
	disputed := len(slices.DeleteFunc(slices.Clone(d.Deletions), func(d deletedRuntime) bool { return d.Reason != kimv1.ReasonConflict }))
	if s.write("%s held, %s under way", count(held, "deletion"), len(d.Deletions)-held-disputed); disputed > 0 {
		s.write(", %s stopped by a conflict", disputed)
	}
	s.line(".")
	switch {
	case d.Problem != "":
		s.line("The brake: %s.", d.Problem)
	case d.Brake.TrippedAt != nil:
		s.line("%s %s ago. It holds every deletion of a production cluster until '%s deletions release'.", red.of("The brake tripped"), span(d.Brake.TrippedAt.Time, d.now), d.program)
	default:
		s.line("The brake has not tripped, and has counted %s in the last hour.", count(len(d.Brake.Recent(d.now)), "deletion"))
	}
	if held > 0 {
		s.line("Next: '%s rescue' keeps a cluster. To delete it, run '%s deletions confirm' for %s, or '%s unprotect' for %s.",
			d.program, d.program, kimv1.ReasonDeletionHeld, d.program, kimv1.ReasonDeletionProtected)
	}
}

func (a *app) listDeletions(ctx context.Context) error {
	runtimes, err := a.runtimes(ctx, a.selector)
	if err != nil {
		return err
	}
	report := &deletions{now: time.Now(), program: a.name}
	report.Deletions = deletionsOf(where(runtimes, isDeleted), report.now)
	stored, err := kube.Find[corev1.ConfigMap](ctx, a.kcp, a.namespace, deletion.ConfigMapName)
	if err == nil {
		report.Brake, err = deletion.ReadBrake(ptr.Deref(stored, corev1.ConfigMap{}).Data)
	}
	if err != nil {
		report.Problem = err.Error()
	}
	return a.print(report)
}

func heldByBrake(rt *kimv1.Runtime) bool {
	return rt.DeletionHold() == kimv1.ReasonDeletionHeld && !rt.Protected()
}

func (r *request) confirmDeletions(ctx context.Context, names []string) error {
	targets, err := r.targets(ctx, names, func(rt *kimv1.Runtime) string {
		switch {
		case !isDeleted(rt):
			return "is not being deleted"
		case rt.Protected():
			return "is protected, which no confirmation overrides; run 'kimctl unprotect NAME' first"
		case !heldByBrake(rt):
			return "is not held by the brake"
		}
		return ""
	})
	if err != nil {
		return err
	}
	if len(targets) == 0 {
		r.out.line("Nothing to do: the brake holds none of these Runtimes.")
		return nil
	}
	printDeletions(r.out, deletionsOf(targets, time.Now()))
	r.out.line("%s. Gardener cannot take that back.", red.of("This deletes "+count(len(targets), "cluster")))
	if ok, err := r.proceed(ctx, true); !ok {
		return err
	}
	err = forEach(targets, func(rt *kimv1.Runtime) error {
		return client.IgnoreNotFound(r.editShown(ctx, rt, func() bool { return isDeleted(rt) }, func() {
			metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationConfirmDeletion, "true")
		}))
	})
	if err != nil {
		return err
	}
	return r.await(ctx, targets, func(rt *kimv1.Runtime) bool { return !heldByBrake(rt) })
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
	if r.out.line("Releasing the brake, and starting its count afresh."); len(held) > 0 {
		printDeletions(r.out, deletionsOf(held, time.Now()))
		r.out.line("%s, until they trip the brake again. Gardener cannot take that back.", red.of("This deletes "+count(len(held), "cluster")))
	}
	if ok, err := r.proceed(ctx, len(held) > 0); !ok {
		return err
	}
	if runtimes, err = r.runtimes(ctx, ""); err != nil {
		return err
	}
	for _, rt := range where(runtimes, heldByBrake) {
		if !slices.ContainsFunc(held, func(shown kimv1.Runtime) bool { return shown.UID == rt.UID }) {
			return fmt.Errorf("the deletion of %s has been held since the list was shown, so nothing was changed; run the command again", rt.Name)
		}
	}
	if err := kube.Edit(ctx, r.kcp, stored, func() { stored.Data = nil }); err != nil {
		return err
	}
	r.out.line("The brake is released.")
	return r.await(ctx, held, func(rt *kimv1.Runtime) bool {
		if !heldByBrake(rt) {
			return true
		}
		latest, err := kube.Find[corev1.ConfigMap](ctx, r.kcp, r.namespace, deletion.ConfigMapName)
		brake, damage := deletion.ReadBrake(ptr.Deref(latest, corev1.ConfigMap{}).Data)
		counted := slices.ContainsFunc(brake.Started, func(s deletion.Start) bool { return s.Shoot == rt.Spec.Shoot.Name })
		return err == nil && damage == nil && brake.TrippedAt != nil && !counted // The next poll tries again after an error.
	})
}
