package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Problem is one cause that needs a person, with all the Runtimes that it hits. An outage is one Problem.
type Problem struct {
	// Group has no Runtimes if the problem is a rollout's or a calendar's.
	Group
	Detail string
	// Urgent is false for what can wait for the morning.
	Urgent bool
	Next   Action
}

// An outage of a Seed or a region is at least this many sick clusters, and half of those that are awake. The alerts have the same defaults.
const outageClusters = 3

// problemFinder sorts an overview's concerns by their causes.
type problemFinder struct {
	FleetFacts
	fleet    []*kimv1.Runtime
	problems []Problem
	// inOutage has the Runtimes whose sickness, and whose errors from Gardener, an outage explains.
	inOutage sets.Set[string]
}

// ProblemsOf has the concerns of the fleet's overview, by cause instead of by symptom. The most urgent come first.
func ProblemsOf(f FleetFacts, overview *Overview, versions Versions, brake deletion.Brake) []Problem {
	p := problemFinder{FleetFacts: f, fleet: pointersTo(f.Runtimes), inOutage: sets.New[string]()}
	p.addHolds(brake)
	for _, concern := range overview.Concerns {
		named := sets.New(concern.Names...)
		runtimes := those(p.fleet, func(rt *kimv1.Runtime) bool { return named.Has(rt.Name) })
		switch {
		case concern.Next.Kind == ListDeletions:
		case concern.Next.Kind == ShowSeed:
			p.addSeeds(concern.Names)
		case concern.Next.Kind == ListSick:
			p.addSick(runtimes)
		case concern.Next.Kind == ListFailed:
			p.addByError("Failed", runtimes, concern.Next)
		case concern.Next == ListByReason.On(kimv1.ReasonGardenerErr):
			p.addByError("Gardener's operation has errors", runtimes, concern.Next)
		case concern.Next.Kind == ListRollouts:
			p.addRollouts(concern)
		case concern.Next.Kind == ListVersions:
			p.addVersions(versions)
		default:
			p.addAsItIs(concern, runtimes)
		}
	}
	slices.SortStableFunc(p.problems, func(a, b Problem) int { return rank(b.Urgent) - rank(a.Urgent) })
	return p.problems
}

func rank(isTrue bool) int {
	if isTrue {
		return 1
	}
	return 0
}

func (p *problemFinder) add(title, detail string, urgent bool, runtimes []*kimv1.Runtime, next Action) {
	if len(runtimes) == 1 && slices.Contains([]ActionKind{ListSick, ListFailed, ListByReason}, next.Kind) {
		next = Describe.On(runtimes[0].Name)
	}
	group := Group{ID: groupID(ProblemGroups, title), Title: title, Runtimes: namesOf(runtimes)}
	p.problems = append(p.problems, Problem{Group: group, Detail: detail, Urgent: urgent, Next: next})
}

// addHolds has the brake even while it holds nothing, since it would hold KEB's next deletion.
func (p *problemFinder) addHolds(brake deletion.Brake) {
	for _, hold := range []struct{ reason, title string }{
		{kimv1.ReasonDeletionHeld, "The deletion brake has tripped"},
		{kimv1.ReasonDeletionProtected, "A protected Runtime was deleted"},
		{kimv1.ReasonDeletionUnconfirmed, "A deletion waits for a confirmation"},
	} {
		held := those(p.fleet, func(rt *kimv1.Runtime) bool { return rt.DeletionHold() == hold.reason })
		switch {
		case hold.reason == kimv1.ReasonDeletionHeld && brake.TrippedAt != nil:
			p.add(hold.title, "It holds every deletion, because "+brake.HoldsFor()+".", true, held, Action{Kind: ListDeletions})
		case len(held) > 0:
			p.add(hold.title, "The deletion is held, and the cluster goes on running until a person decides.", true, held, Action{Kind: ListDeletions})
		}
	}
}

func (p *problemFinder) addOutage(title, detail string, hit []*kimv1.Runtime, next Action) {
	p.add(title, detail, true, hit, next)
	p.inOutage.Insert(namesOf(hit)...)
}

func (p *problemFinder) addSeeds(names []string) {
	for _, name := range names {
		hosted := those(p.fleet, func(rt *kimv1.Runtime) bool { return runningOf(rt).Seed == name })
		detail := "No operation on its Shoots moves on, because " + p.Inventory.Seed(name).Trouble() + "."
		p.addOutage("The Seed "+name+" is unavailable", detail, hosted, ShowSeed.On(name))
	}
}

func (p *problemFinder) unexplained(rt *kimv1.Runtime) bool {
	return !p.inOutage.Has(rt.Name)
}

func seedOf(rt *kimv1.Runtime) string {
	return runningOf(rt).Seed
}

func regionOf(rt *kimv1.Runtime) string {
	return string(rt.Spec.Shoot.Provider.Type) + " " + rt.Spec.Shoot.Region
}

// addSick looks for outages of regions, then of Seeds, and groups the rest by their failing checks.
func (p *problemFinder) addSick(sick []*kimv1.Runtime) {
	outages := func(placeOf func(*kimv1.Runtime) string) [][]*kimv1.Runtime {
		awake := map[string]int{}
		for _, rt := range p.fleet {
			if health := runningOf(rt).Health; health.Sick() || health == kimv1.HealthHealthy || health == kimv1.HealthProgressing {
				awake[placeOf(rt)]++
			}
		}
		return slices.DeleteFunc(groupBy(those(sick, p.unexplained), placeOf), func(hit []*kimv1.Runtime) bool {
			return len(hit) < outageClusters || 2*len(hit) < awake[placeOf(hit[0])]
		})
	}
	for _, hit := range outages(regionOf) {
		if len(groupBy(hit, seedOf)) > 1 {
			p.addOutage("Most clusters in "+regionOf(hit[0])+" are sick", example(hit, symptomsOf), hit, Action{Kind: ListSick})
		}
	}
	for _, hit := range outages(seedOf) {
		p.addOutage("Most clusters on the Seed "+seedOf(hit[0])+" are sick", example(hit, symptomsOf), hit, ShowSeed.On(seedOf(hit[0])))
	}
	for _, alike := range largestFirst(groupBy(those(sick, p.unexplained), failingChecks)) {
		p.add("Sick: "+failingChecks(alike[0]), example(alike, symptomsOf), true, alike, Action{Kind: ListSick})
	}
}

func symptomsOf(rt *kimv1.Runtime) string {
	return shoot.Symptoms(runningOf(rt))
}

func failingChecks(rt *kimv1.Runtime) string {
	var failing []string
	for _, condition := range runningOf(rt).Conditions {
		if condition.Status == gardener.ConditionFalse {
			failing = append(failing, string(condition.Type))
		}
	}
	switch len(failing) {
	case 0:
		return "Gardener cannot check the cluster"
	case 1:
		return failing[0] + " is false"
	}
	return strings.Join(failing, ", ") + " are false"
}

// addByError groups by Gardener's error codes, or else by the Runtime's reason.
func (p *problemFinder) addByError(what string, runtimes []*kimv1.Runtime, next Action) {
	runtimes = those(runtimes, func(rt *kimv1.Runtime) bool {
		hasOwnCause := rt.Status.State == kimv1.StateFailed && rt.Summary().Reason != kimv1.ReasonGardenerErr
		return p.unexplained(rt) || hasOwnCause
	})
	titleOf := func(rt *kimv1.Runtime) string {
		cause := strings.Join(texts(shoot.ErrorCodes(notRunning, rt.Status.ShootLastErrors)), ", ")
		if reason := rt.Summary().Reason; rt.Status.State == kimv1.StateFailed && (cause == "" || reason != kimv1.ReasonGardenerErr) {
			cause = reason
		}
		return join(": ", what, cause)
	}
	messageOf := func(rt *kimv1.Runtime) string {
		if errs := rt.Status.ShootLastErrors; rt.Status.State != kimv1.StateFailed && len(errs) > 0 {
			return errs[0].Description
		}
		return rt.Summary().Message
	}
	for _, alike := range largestFirst(groupBy(runtimes, titleOf)) {
		p.add(titleOf(alike[0]), example(alike, messageOf), true, alike, next)
	}
}

func (p *problemFinder) addRollouts(concern Concern) {
	for i := range p.Rollouts {
		r := &p.Rollouts[i]
		if !slices.Contains(concern.Names, r.Name) {
			continue
		}
		halted, title := r.Status.Phase == kimv1.PhaseHalted, "The rollout "+r.Name+" waits for an approval"
		if halted {
			title = "The rollout " + r.Name + " is halted"
		}
		p.add(title, r.Summary().Message, halted, nil, ShowRollout.On(r.Name))
	}
}

// addVersions has one problem for a version, in however many CloudProfiles it expires.
func (p *problemFinder) addVersions(versions Versions) {
	due := slices.DeleteFunc(slices.Clone(versions.Versions), func(v VersionInUse) bool { return !v.Due(versions.Now) })
	nameOf := func(v VersionInUse) string { return v.Component + " " + v.Version.Version }
	for _, alike := range groupBy(due, nameOf) {
		var runtimes []*kimv1.Runtime
		var deadlines []string
		for _, v := range alike {
			runtimes, deadlines = append(runtimes, v.Runtimes...), append(deadlines, fmt.Sprintf("In %s: %s.", v.CloudProfile, v.ForcedUpgrade(versions.Now)))
		}
		p.add("Gardener will upgrade "+nameOf(alike[0])+" by force", strings.Join(deadlines, " "), false, runtimes, Action{Kind: ListVersions})
	}
}

// addAsItIs takes a concern that has one cause already. The names of rollouts and calendars in it become its detail.
func (p *problemFinder) addAsItIs(concern Concern, runtimes []*kimv1.Runtime) {
	if concern.Next.Kind == ListCalendars {
		runtimes = nil
	}
	others := sets.List(sets.New(concern.Names...).Delete(namesOf(runtimes)...))
	urgent := concern.Next.Kind == PreviewRecovery || concern.Next.Subject == kimv1.ReasonAccessNotRevoked
	detail := strings.Join(others, ", ")
	if urgent && len(runtimes) > 0 {
		detail = example(runtimes, func(rt *kimv1.Runtime) string { return rt.Summary().Message })
	}
	p.add(strings.ToUpper(concern.What[:1])+concern.What[1:], detail, urgent, runtimes, concern.Next)
}

func largestFirst(groups [][]*kimv1.Runtime) [][]*kimv1.Runtime {
	slices.SortStableFunc(groups, func(a, b []*kimv1.Runtime) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

// example is the message of the first Runtime.
func example(runtimes []*kimv1.Runtime, messageOf func(*kimv1.Runtime) string) string {
	if len(runtimes) == 1 {
		return messageOf(runtimes[0])
	}
	return "For example " + runtimes[0].Name + ": " + messageOf(runtimes[0])
}
