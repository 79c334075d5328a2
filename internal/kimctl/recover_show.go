package kimctl

import (
	"context"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// compareRuntimes lists how two versions of a Runtime differ in what a copy holds.
func compareRuntimes(from, to *kimv1.Runtime) []shoot.Change {
	return shoot.DiffOf("runtime", runtimecopy.ContentOf(from), runtimecopy.ContentOf(to))
}

func (r *recoverRequest) show(ctx context.Context, plan *recoveryPlan) error {
	var (
		created, changed, locked []kimv1.Runtime
		edits, undecided         differences
	)
	for _, one := range plan.recoveries {
		switch {
		case one.held == nil:
			created = append(created, *one.next)
			continue
		case r.take != sideRuntime:
			edits.add(one.next, compareRuntimes(one.held, one.next))
		case one.copied != nil:
			edits.add(one.next, compareRuntimes(one.copied, one.next))
		}
		changed = append(changed, *one.next)
		if len(cluster.AdministratorsOf(one.next)) == 0 && (one.copied == nil || len(cluster.AdministratorsOf(one.copied)) > 0) {
			locked = append(locked, *one.next)
		}
	}
	for _, one := range plan.undecided {
		undecided.add(one.held, compareRuntimes(one.held, one.copied))
	}

	if len(created) > 0 {
		r.out.line("Creating %s from the garden's copies: %s", count(len(created), "Runtime"), r.namesOf(created))
	}
	switch {
	case len(changed) == 0:
	case r.take == sideRuntime:
		r.out.line("Applying %s as in KCP: %s", count(len(changed), "Runtime"), r.namesOf(changed))
		r.out.line("Each cluster gets its Runtime's administrators and logins, and loses all others. From the copy (-) to the Runtime (+):\n")
	default:
		r.out.line("Bringing %s forward: %s", count(len(changed), "Runtime"), r.namesOf(changed))
		r.out.line("Protection stays, and so does the removal of access by an edit during the hold. From the Runtime now (-) to then (+):\n")
	}
	edits.printChanges(r.out, r.dryRun)
	if len(locked) > 0 {
		r.out.line("%s: %s", red.of("This removes the last administrator"), r.namesOf(locked))
	}
	if len(plan.undecided) > 0 {
		r.out.line("Either side of these may be the newer. From the Runtime (-) to its copy (+):\n")
		undecided.printChanges(r.out, r.dryRun)
	}
	plan.left.print(r.out, yellow.of("Left out"), true)
	if len(plan.recoveries) == 0 {
		r.out.line("Nothing to recover.")
		return nil
	}
	return r.showShoots(ctx, plan)
}

// showShoots prints what reaches the Shoots afterwards. On the copy's side, that is only an update which was owed before.
func (r *recoverRequest) showShoots(ctx context.Context, plan *recoveryPlan) error {
	runtimes := plan.runtimes()
	for i := range runtimes {
		if runtimes[i].UID == "" {
			runtimes[i].UID, runtimes[i].Generation = uidOfNew, 1
		}
	}
	preview, err := r.nextUpdates(ctx, runtimes)
	switch {
	case err != nil && r.take == sideRuntime:
		return err
	case err == nil && preview.Differing == 0 && len(preview.Failing) == 0:
		r.out.line("No Shoot changes.")
	default:
		r.showHarm(preview, err, true)
	}
	return nil
}

// uidOfNew stands for the UID that KCP would give a Runtime.
const uidOfNew = "new"
