package kimctl

import (
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/kyma-project/kim/internal/view"
)

// commands spell each action. NAME stands for its subject.
var commands = map[view.ActionKind]string{
	view.Describe:        "describe NAME",
	view.CheckAccess:     "check NAME",
	view.History:         "history NAME",
	view.Wait:            "wait NAME",
	view.Diff:            "diff NAME",
	view.JudgeSeeds:      "seeds NAME",
	view.Reconcile:       "reconcile NAME",
	view.ReconcileAsIs:   "reconcile --as-is NAME",
	view.Rotate:          "rotate NAME",
	view.Resume:          "resume NAME",
	view.Retry:           "retry NAME",
	view.Revoke:          "rotate --revoke NAME",
	view.Adopt:           "adopt NAME",
	view.PreviewAdoption: "adopt NAME --dry-run",
	view.Protect:         "protect NAME",
	view.Unprotect:       "unprotect NAME",
	view.ConfirmDeletion: "deletions confirm NAME",
	view.Unkeep:          "unkeep NAME",
	view.Rescue:          "rescue NAME",
	view.Recover:         "recover NAME",

	view.ShowRollout:    "rollouts NAME",
	view.WatchRollout:   "rollouts watch NAME",
	view.ResumeRollout:  "rollouts resume NAME",
	view.PauseRollout:   "rollouts pause NAME",
	view.ApproveRollout: "rollouts approve NAME",
	view.RecheckRollout: "rollouts recheck NAME",
	view.AbortRollout:   "rollouts abort NAME",
	view.UndoRollout:    "rollouts undo NAME",
	view.SkipFailed:     "rollouts skip NAME --failed",

	view.ListByReason: "get --status-reason NAME",
	view.ShowSeed:     "seeds --seed NAME",

	view.ShowFleet:       "status",
	view.ShowWholeFleet:  "status -o wide",
	view.ListSick:        "get --health sick",
	view.ListFailed:      "get --state Failed",
	view.ReleaseBrake:    "deletions release",
	view.ShowHistory:     "history",
	view.ListDeletions:   "deletions",
	view.ListRollouts:    "rollouts",
	view.ListCalendars:   "calendars",
	view.ListVersions:    "versions",
	view.PreviewRecovery: "recover --all --dry-run",
	view.Render:          "render",
	view.TryFile:         "diff -f FILE",
}

// commandFor is the command line of an action.
func (a *app) commandFor(action view.Action) string {
	return commandOf(a.name, action)
}

func commandOf(program string, action view.Action) string {
	subject := ""
	if action.Subject != "" {
		subject = " " + shellescape.Quote(action.Subject)
	}
	return program + " " + strings.Replace(commands[action.Kind], " NAME", subject, 1)
}

// quoted is commandFor within a sentence.
func (a *app) quoted(action view.Action) string {
	return "'" + a.commandFor(action) + "'"
}
