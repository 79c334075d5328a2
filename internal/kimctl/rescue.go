package kimctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A rescue replaces deleted Runtimes by living copies. It works on them as they are stored, so that no field is lost.
type rescue struct {
	request
	files rescueFiles
	kymas kymaCheck
	// left counts the deleted Runtimes that are left out, although their clusters still run.
	left int
	// waiting are those of them that could be rescued later, and whose deletion no guard holds until then.
	waiting []kimv1.Runtime

	mu sync.Mutex
	// lost are those for which the rescue has come too late.
	lost []kimv1.Runtime
}

func (a *app) rescueCommand() *cobra.Command {
	r := &rescue{request: request{app: a}}
	command := r.onMany(&cobra.Command{
		Use:   "rescue",
		Short: "Undo a deletion that has not reached Gardener",
		Long: `Undo a deletion that has not reached Gardener. The Shoot and the kubeconfig stay as they are.

Kubernetes cannot undo a deletion, so each Runtime is saved to a file, let go, and created again. This is for a
deletion by accident. One that KEB has begun cannot be cancelled, so a Runtime whose Kyma is gone is left out.
If the command is interrupted, run it again with the same --dir.

Exit code: 0 rescued, 2 a rescued Runtime is Failed, 4 timed out, 1 any other error, or a Runtime was left out or lost.`,
	}, defaultTimeout, r.run)
	command.Flags().StringVar(&r.files.dir, "dir", "kim-rescue", "The folder for the saved Runtimes")
	r.kymas.bind(command)
	return command
}

func (r *rescue) run(ctx context.Context, names []string) error {
	targets, err := r.find(ctx, names)
	if _, unknown := errors.AsType[*unknownName](err); unknown {
		return fmt.Errorf("%w, and the folder %s has no unfinished rescue of it; after an interruption, pass the same --dir. If its Shoot is still there, run '%s recover'", err, r.files.dir, r.name)
	}
	if err == nil {
		err = r.rescueAll(ctx, targets)
	}
	if err == nil && r.left > 0 {
		err = fmt.Errorf("%s left out", count(r.left, "deleted Runtime"))
	}
	return errors.Join(err, tooLateFor(r.lost))
}

func (r *rescue) rescueAll(ctx context.Context, targets []kimv1.Runtime) error {
	if len(r.waiting) > 0 {
		r.out.line("Protecting these until they can be rescued, since nothing else holds their deletion: %s", r.namesOf(r.waiting))
	}
	if len(targets) == 0 {
		r.out.line("Nothing to rescue.")
	} else {
		r.describe(ctx, targets)
	}
	if len(targets)+len(r.waiting) == 0 {
		return nil
	}
	if ok, err := r.proceed(ctx, len(targets) > 0); !ok {
		return err
	}
	if err := forEach(r.waiting, func(rt *kimv1.Runtime) error { return r.setProtection(ctx, rt, protectedForRescue) }); err != nil {
		return err
	}
	// Once more, since the question may have stood for a long time.
	fleet, err := r.runtimes(ctx, "")
	if err != nil {
		return err
	}
	r.kymas.read(ctx, r.app)
	rivals := claimantsOf(fleet)
	rescued := map[string]bool{}
	err = forEach(targets, func(rt *kimv1.Runtime) error {
		err := r.rescue(ctx, rt, rivals)
		r.mu.Lock()
		defer r.mu.Unlock()
		rescued[rt.Name] = err == nil
		if errors.Is(err, errTooLate) {
			r.lost = append(r.lost, *rt)
			return nil
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("%w\nThese are not rescued yet. After a transient error, run the command again with the same --dir", err)
	}
	targets = where(targets, func(rt *kimv1.Runtime) bool { return rescued[rt.Name] })
	if err := r.checkNewcomers(ctx, targets); err != nil {
		return err
	}
	return errors.Join(r.awaitProtection(ctx, r.waiting), r.await(ctx, targets, func(rt *kimv1.Runtime) bool { return atRest(rt) || isOutdated(rt) }))
}

func (r *rescue) describe(ctx context.Context, targets []kimv1.Runtime) {
	r.out.line("Rescuing %s: %s", count(len(targets), "Runtime"), r.namesOf(targets))
	r.out.line("Each is saved in %s, let go and created again. Its Shoot and its kubeconfig are not touched.", r.files.dir)
	r.out.line("%s. A KEB that is deprovisioning it then frees the cloud account\nand has it wiped, and nobody can cancel that. Rescue only what KEB has not deleted.", red.of("Each is NotFound for a moment"))
	// The generation that the cluster's tasks have last completed tells of an edit without the garden.
	applied := where(targets, func(rt *kimv1.Runtime) bool { return rt.Status.Copy == nil || rt.Status.Copy.Outdated == "" })
	edited := slices.ContainsFunc(applied, func(rt kimv1.Runtime) bool {
		return rt.Status.InCluster[kimv1.TaskInfo].Generation != rt.SpecGeneration() || rt.Requested(kimv1.AnnotationForce)
	})
	if edited {
		preview, err := r.nextUpdates(ctx, applied)
		r.showHarm(preview, err, true)
	}
	for _, rt := range applied {
		r.showLastAdministrator(&rt)
	}
	if len(applied) < len(targets) {
		r.out.line("A Runtime that may be older than its cluster stays held afterwards, until '%s recover'.", r.name)
	}
	if unheld := where(targets, func(rt *kimv1.Runtime) bool { return rt.DeletionHold() == "" }); len(unheld) > 0 {
		r.out.line("%s: %s. '%s protect' stops it.", red.of("Until the rescue, nothing holds the deletion of these"), r.namesOf(unheld), r.name)
	}
}

// checkNewcomers finds a Runtime of another name that somebody has created for the same Shoot meanwhile.
func (r *rescue) checkNewcomers(ctx context.Context, rescued []kimv1.Runtime) error {
	fleet, err := r.runtimes(ctx, "")
	rivals := claimantsOf(fleet)
	for i := range rescued {
		if rival := rivals.rivalOf(&rescued[i]); rival != "" {
			err = errors.Join(err, fmt.Errorf("%s is rescued, but somebody else has created the Runtime %s for its Shoot or its runtime ID meanwhile; see '%s describe %[1]s'", rescued[i].Name, rival, r.name))
		}
	}
	return err
}

// find returns the Runtimes whose rescue was interrupted, and the deleted ones that may still be saved.
func (r *rescue) find(ctx context.Context, names []string) ([]kimv1.Runtime, error) {
	selector, err := parseSelector(r.selector)
	if err != nil {
		return nil, err
	}
	unfinished, err := r.files.unfinished()
	if err != nil {
		return nil, err
	}
	targets := where(unfinished, func(rt *kimv1.Runtime) bool {
		return len(names) == 0 && selector.Matches(labels.Set(rt.Labels)) || slices.ContainsFunc(names, func(name string) bool { return goesBy(rt, name) })
	})
	rest := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(targets, func(rt kimv1.Runtime) bool { return goesBy(&rt, name) })
	})
	var chosen []kimv1.Runtime
	if len(names) == 0 {
		chosen, err = r.runtimes(ctx, r.selector)
	} else if len(rest) > 0 {
		chosen, err = r.chosen(ctx, rest)
	}
	if err != nil {
		return nil, err
	}
	fleet, err := r.runtimes(ctx, "")
	if err != nil {
		return nil, err
	}
	r.kymas.read(ctx, r.app)
	var left causes
	var unheld []kimv1.Runtime
	rivals := claimantsOf(fleet)
	for _, rt := range chosen {
		objection := strings.NewReplacer("kimctl", r.name, "NAME", rt.Name).Replace(r.objection(&rt, rivals))
		switch {
		case slices.ContainsFunc(targets, func(target kimv1.Runtime) bool { return target.Name == rt.Name }):
		case pastSaving(&rt):
			r.lost = append(r.lost, rt)
		case objection == "":
			targets = append(targets, rt)
		case isDeleted(&rt):
			r.left++
			if rt.DeletionHold() == "" && !rt.Protected() && !rt.DeletionConfirmed() {
				unheld = append(unheld, rt)
			}
			fallthrough
		case len(names) > 0:
			left.add(objection, &rt)
		}
	}
	left.print(r.out, yellow.of("Left out"), true)
	// What KEB deletes, a customer has most likely asked for.
	r.waiting = where(unheld, func(rt *kimv1.Runtime) bool { return r.kymas.objection(rt) == "" })
	if going := where(unheld, func(rt *kimv1.Runtime) bool { return r.kymas.objection(rt) != "" }); len(going) > 0 {
		r.out.line("%s: %s. '%s protect' stops it.", red.of("Nothing holds the deletion of these"), r.namesOf(going), r.name)
	}
	return targets, nil
}

func (r *rescue) objection(rt *kimv1.Runtime, rivals claimants) string {
	return cmp.Or(rescueObjection(rt), rivals.objection(rt), r.kymas.objection(rt))
}
