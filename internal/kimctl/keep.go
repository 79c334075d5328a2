package kimctl

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

const keepTimeout = 2 * time.Minute

func (a *app) keepCommand() *cobra.Command {
	r := &request{app: a}
	command := r.onMany(bindWhy(&cobra.Command{
		Use:   "keep",
		Short: "Keep a field of a Shoot as it is, through forced updates and rollouts",
		Long: `Keep a field of a Shoot as it is. No forced update and no rollout changes it, and it is not a difference. An edit of the
Runtime that changes the field still does. Who can reach a cluster can never be kept.

FIELD is a path as diff shows it, such as 'spec.provider.workers[batch].maximum', with * for all pools. Several have commas
between them. These names stand for paths: ` + strings.Join(keepableNames(), ", ") + ".",
	}, &r.why), keepTimeout, nil)
	command.Use += " FIELD --reason TEXT"
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 || len(args) == 1 && !r.all && !r.narrowed() {
			return errors.New("keep takes a NAME and a FIELD, such as image or maintenanceWindow")
		}
		names := args[:len(args)-1]
		if err := r.checkChoice("keep", names, r.all); err != nil {
			return err
		}
		if r.why.Reason == "" {
			return errors.New("keep needs --reason, since an exception outlasts a shift")
		}
		return r.keep(command.Context(), names, fieldsIn(args[len(args)-1]))
	}
	return command
}

func keepableNames() (names []string) {
	for _, name := range shoot.ShortFieldNames() {
		if _, err := shoot.ParseKept(name); err == nil {
			names = append(names, name)
		}
	}
	return names
}

func fieldsIn(text string) (fields []string) {
	for field := range strings.SplitSeq(text, ",") {
		fields = append(fields, strings.TrimSpace(field))
	}
	return fields
}

func (r *request) keep(ctx context.Context, names, fields []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	r.why.OnlyNew = len(names) == 0
	plan, err := r.client.PlanKeep(ctx, chosen, fields, r.why)
	if err != nil {
		return err
	}
	r.showExceptions(chosen, view.Kept)
	r.out.Line("Keeping %s on %s: %s", strings.Join(fields, ", "), view.Count(len(chosen), "Runtime"), r.namesOf(chosen))
	if plan.Versions {
		r.out.Line("Gardener's maintenance still raises a version that has expired, or that the Shoot lets it update. So does a newer one that KEB writes.")
	}
	if applied, err := r.apply(ctx, plan, len(names) == 0); !applied {
		return err
	}
	return r.await(ctx, view.Where(plan.Targets, (*kimv1.Runtime).Settled), plan.Done)
}

func (a *app) unkeepCommand() *cobra.Command {
	r := &request{app: a}
	command := r.onMany(&cobra.Command{
		Use:   "unkeep",
		Short: "End the exception for a field, or for all fields of a Runtime",
		Long:  "End the exception for a field, or for all fields of a Runtime. That changes no Shoot: the field shows as a difference again.",
	}, keepTimeout, nil)
	command.Use = "unkeep (NAME | --all | -l SELECTOR | FILTERS) [FIELD]"
	command.RunE = func(command *cobra.Command, args []string) error {
		var names, fields []string
		if !r.all && !r.narrowed() && len(args) > 0 {
			names, args = args[:1], args[1:]
		}
		if len(args) > 1 || r.checkChoice("unkeep", names, r.all) != nil {
			return errors.New("unkeep takes one NAME, or --all, -l or filters, and then a FIELD unless all are meant")
		}
		if len(args) == 1 {
			fields = fieldsIn(args[0])
		}
		return r.unkeep(command.Context(), names, fields)
	}
	return command
}

func (r *request) unkeep(ctx context.Context, names, fields []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	plan := r.client.PlanUnkeep(chosen, fields)
	r.showExceptions(chosen, view.Kept)
	if len(plan.Targets) == 0 && len(fields) > 0 {
		return errors.New("none of these Runtimes keeps exactly " + strings.Join(fields, " or "))
	}
	if len(plan.Targets) == 0 {
		r.out.Line("Nothing to do: no field is kept.")
		return nil
	}
	what := "all exceptions for fields"
	if len(fields) > 0 {
		what = "the exception for " + strings.Join(fields, ", ")
	}
	r.out.Line("Ending %s on %s: %s", what, view.Count(len(plan.Targets), "Runtime"), r.namesOf(plan.Targets))
	if applied, err := r.apply(ctx, plan, len(names) == 0); !applied {
		return err
	}
	return r.await(ctx, view.Where(plan.Targets, (*kimv1.Runtime).Settled), plan.Done)
}
