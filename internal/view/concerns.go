package view

import (
	"cmp"
	"fmt"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
)

// A Concern is something that needs a person now.
type Concern struct {
	What  string   `json:"what"`
	Names []string `json:"names"`
	// Next shows more.
	Next Action `json:"-"`
}

// findConcerns puts them in the order of their urgency. It comes after the orphans and the exceptions.
func (o *Overview) findConcerns(runtimes []kimv1.Runtime, rollouts []kimv1.RuntimeRollout, offered inventory.Inventory, inFreezes []string) {
	reasons := Causes{}
	for i := range runtimes {
		for _, reason := range reasonsOf(&runtimes[i]) {
			reasons.Add(reason, &runtimes[i])
		}
	}
	byReason := func(what, reason string) Concern { return Concern{what, reasons[reason], ListByReason.On(reason)} }
	where := func(isTrue func(*kimv1.Runtime) bool) []string { return Names(Where(runtimes, isTrue)) }
	failed := where(func(rt *kimv1.Runtime) bool { return rt.Status.State == kimv1.StateFailed })
	down := seedsDown(runtimes, offered)
	troubled := byReason("troubled Shoot operation", kimv1.ReasonGardenerErr)
	troubled.Names = slices.DeleteFunc(troubled.Names, sets.New(failed...).Has)

	for _, c := range []Concern{
		{"held deletion", where(func(rt *kimv1.Runtime) bool { return rt.DeletionHold() != "" }), Action{Kind: ListDeletions}},
		{"possibly outdated Runtime", where(IsOutdated), Action{Kind: PreviewRecovery}},
		{"missing Runtime", o.recoverable, Action{Kind: PreviewRecovery}},
		byReason("unfinished revocation", kimv1.ReasonAccessNotRevoked),
		{"unavailable Seed", down, ShowSeed.On(cmp.Or(down...))},
		{"sick cluster", where(func(rt *kimv1.Runtime) bool { return rt.Status.Shoot != nil && rt.Status.Shoot.Health.Sick() }), Action{Kind: ListSick}},
		{"Failed Runtime", failed, Action{Kind: ListFailed}},
		troubled,
		byReason("ignored Shoot", ReasonIgnored),
		{"halted rollout", rolloutsWhere(rollouts, func(r *kimv1.RuntimeRollout) bool { return r.Status.Phase == kimv1.PhaseHalted }), Action{Kind: ListRollouts}},
		{"unapproved rollout", rolloutsWhere(rollouts, func(r *kimv1.RuntimeRollout) bool { return r.Summary().Reason == kimv1.ReasonApproval }), Action{Kind: ListRollouts}},
		{"overdue exception", o.overdue(), Action{Kind: ShowWholeFleet}},
		byReason("overridden exception", kimv1.ReasonKeptFieldChanged),
		{"overrun freeze", inFreezes, Action{Kind: ListCalendars}},
		byReason("failed maintenance run", ReasonMaintenanceFailed),
		{"expiring version", o.expiringVersions(runtimes, offered), Action{Kind: ListVersions}},
		byReason("expiring cluster CA", string(gardener.ShootCACertificateValiditiesAcceptable)),
		byReason("pending manual node update", string(gardener.ShootManualInPlaceWorkersUpdated)),
	} {
		if len(c.Names) > 0 {
			o.Concerns = append(o.Concerns, c)
		}
	}
}

// seedsDown leaves out those that host none of the Runtimes.
func seedsDown(runtimes []kimv1.Runtime, offered inventory.Inventory) (names []string) {
	for _, host := range offered.Seeds {
		hosts := func(rt kimv1.Runtime) bool { return rt.Status.Shoot != nil && rt.Status.Shoot.Seed == host.Name }
		if host.Trouble() != "" && slices.ContainsFunc(runtimes, hosts) {
			names = append(names, host.Name)
		}
	}
	return names
}

func rolloutsWhere(rollouts []kimv1.RuntimeRollout, isTrue func(*kimv1.RuntimeRollout) bool) (names []string) {
	for i := range rollouts {
		if isTrue(&rollouts[i]) {
			names = append(names, rollouts[i].Name)
		}
	}
	return names
}

func (o *Overview) expiringVersions(runtimes []kimv1.Runtime, offered inventory.Inventory) (versions []string) {
	for _, usage := range offered.Usage(runtimes, o.Now) {
		if usage.Due(o.Now) {
			versions = append(versions, fmt.Sprintf("%s %s in %s", usage.Component, usage.Version.Version, usage.CloudProfile))
		}
	}
	return versions
}

func (o *Overview) overdue() (names []string) {
	for _, exception := range o.Exceptions {
		if exception.Overdue {
			names = append(names, exception.Subjects()...)
		}
	}
	return names
}
