package console

import (
	"errors"
	"slices"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

const (
	shiftParameter, usualShift = "since", "12h"
	// mostLines is for each list on the first page.
	mostLines = 40
)

type nowData struct {
	Total      int
	Figures    []figure
	Problems   few[problemLine]
	Exceptions few[view.Exception]
	Rollouts   few[rolloutSummary]
	// RolloutsRead is false if there may be rollouts that the page does not show.
	RolloutsRead bool
	Shift        string
	Shifts       []link
	Changes      few[link]
	Latest       []view.Entry
	Incomplete   int
	Notes        []string
}

// A figure is one of the counts at the top.
type figure struct {
	link
	Tone tone
}

type problemLine struct {
	view.Problem
	Link string
}

func nowPage(r *reports, at address) (page, error) {
	shift, err := at.choice(shiftParameter, usualShift, shifts)
	if err := errors.Join(err, at.only(shiftParameter)); err != nil {
		return page{}, err
	}
	overview, changes := r.overview(), r.changes[shift]()
	running := slices.DeleteFunc(slices.Clone(r.Rollouts), func(one kimv1.RuntimeRollout) bool { return one.Finished() })
	data := nowData{
		Total: overview.Total, Figures: figuresOf(r), Notes: overview.Notes,
		Problems: firstOf(convert(r.problems(), lineOf), mostLines), Exceptions: firstOf(overview.Exceptions, mostLines),
		Rollouts: firstOf(summariesOf(running), 5), RolloutsRead: r.RolloutsErr == nil,
		Shift: shift, Shifts: at.choices(shiftParameter, shift, shifts), Latest: changes.Latest, Incomplete: changes.Incomplete,
		Changes: firstOf(convert(changes.Groups, func(group view.Group) link {
			return link{Text: group.Title, Count: len(group.Runtimes), Link: groupLink(group) + "&" + shiftParameter + "=" + shift}
		}), mostLines),
	}
	return page{section: "Now", template: "now", title: "Now", data: data}, nil
}

func figuresOf(r *reports) []figure {
	overview, sick := r.overview(), 0
	for i := range r.Runtimes {
		if running := r.Runtimes[i].Status.Shoot; running != nil && running.Health.Sick() {
			sick++
		}
	}
	one := func(text string, count int, target string, ifAny tone) figure {
		if count == 0 {
			ifAny = idle
		}
		return figure{link{Text: text, Count: count, Link: target}, ifAny}
	}
	inState := func(state kimv1.State) figure {
		return one(string(state), overview.ByState[state], filterLink("state", string(state)), stateTone(state))
	}
	return []figure{
		one("Runtimes", overview.Total, "/fleet", calm), inState(kimv1.StateReady), one("Sick", sick, filterLink("health", "sick"), bad), inState(kimv1.StateFailed),
		inState(kimv1.StatePending), inState(kimv1.StateTerminating),
		one("Out of sync", overview.OutOfSync, filterLink("out-of-sync", "true"), calm), one("Suspended", overview.Suspended, filterLink("suspended", "true"), calm),
	}
}

// lineOf links a problem to the page that shows what its command would.
func lineOf(problem view.Problem) problemLine {
	line := problemLine{Problem: problem}
	switch next := problem.Next; {
	case next.Kind == view.ShowSeed:
		line.Link = seedLink(next.Subject)
	case next.Kind == view.ShowRollout:
		line.Link = rolloutLink(next.Subject)
	case next.Kind == view.ListDeletions:
		line.Link = "/deletions"
	case next.Kind == view.ListVersions || next.Kind == view.ListCalendars:
		line.Link = "/versions"
	case next.Kind == view.ShowWholeFleet:
		line.Link = "#exceptions"
	case len(problem.Runtimes) == 1:
		line.Link = runtimeLink(problem.Runtimes[0])
	default:
		line.Link = groupLink(problem.Group)
	}
	return line
}
