package console

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/sheet"
	"github.com/kyma-project/kim/internal/view"
)

const (
	stageParameter, stateParameter = "stage", "state"
	rolloutsPerPage                = 15
)

type rolloutSummary struct {
	*kimv1.RuntimeRollout
	Change string
	Tone   tone
	Stages []stageBar
	Next   view.Advice
}

type stageBar struct {
	view.Stage
	Parts []barPart
}

// A barPart is the Runtimes of a stage in one state. Its place and its width are in percent.
type barPart struct {
	link
	Class        string
	Place, Width float64
}

// summariesOf puts those first that are not over, and then the newest.
func summariesOf(rollouts []kimv1.RuntimeRollout) []rolloutSummary {
	summaries := make([]rolloutSummary, len(rollouts))
	for i := range rollouts {
		summaries[i] = summaryOf(&rollouts[i])
	}
	slices.SortStableFunc(summaries, func(a, b rolloutSummary) int {
		switch {
		case a.Finished() == b.Finished():
			return b.CreationTimestamp.Compare(a.CreationTimestamp.Time)
		case a.Finished():
			return 1
		}
		return -1
	})
	return summaries
}

func summaryOf(r *kimv1.RuntimeRollout) rolloutSummary {
	summary := rolloutSummary{RuntimeRollout: r, Change: view.ChangeOf(r), Tone: busy, Next: view.NextForRollout(r)}
	switch {
	case r.Finished():
		summary.Tone = calm
	case r.Status.Phase == kimv1.PhaseHalted:
		summary.Tone = bad
	case r.Spec.Paused || r.Summary().Reason == kimv1.ReasonApproval:
		summary.Tone = warn
	}
	summary.Stages = convert(view.StagesOf(r), func(stage view.Stage) stageBar { return barOf(r, stage) })
	return summary
}

func barOf(r *kimv1.RuntimeRollout, stage view.Stage) stageBar {
	bar, place := stageBar{Stage: stage}, 0.0
	total := stage.Done + stage.Failed + stage.Updating + stage.Waiting
	for _, part := range []struct {
		state kimv1.RolloutState
		count int
	}{
		{kimv1.RolloutDone, stage.Done}, {kimv1.RolloutFailed, stage.Failed}, {kimv1.RolloutUpdating, stage.Updating}, {kimv1.RolloutWaiting, stage.Waiting}, {kimv1.RolloutSkipped, stage.Skipped},
	} {
		if part.count == 0 {
			continue
		}
		word := strings.ToLower(string(part.state))
		drawn := barPart{link: link{Text: word, Count: part.count, Link: membersLink(r, stage.Name, part.state)}, Class: word, Place: place}
		if part.state != kimv1.RolloutSkipped {
			drawn.Width = 100 * float64(part.count) / float64(total)
		}
		bar.Parts, place = append(bar.Parts, drawn), place+drawn.Width
	}
	return bar
}

// membersLink names the stage only for Runtimes that the rollout has come to. KCP has no record of the others' stage.
func membersLink(r *kimv1.RuntimeRollout, stage string, state kimv1.RolloutState) string {
	at := address{path: rolloutLink(r.Name), query: map[string][]string{stageParameter: {stage}}}
	if state == kimv1.RolloutWaiting || state == kimv1.RolloutSkipped {
		at = at.with(stageParameter)
	}
	switch {
	case r.Finished() && state == kimv1.RolloutUpdating:
		state = view.MemberStarted
	case r.Finished() && r.Status.Phase != kimv1.PhaseCompleted && (state == kimv1.RolloutWaiting || state == kimv1.RolloutSkipped):
		state = view.MemberNotStarted
	}
	return at.with(stateParameter, string(state)).String() + "#members"
}

type rolloutsData struct {
	Rollouts []rolloutSummary
	Pager    pager
}

func rolloutsPage(r *reports, at address) (page, error) {
	var data rolloutsData
	var err error
	data.Rollouts, data.Pager, err = onePage(at, summariesOf(r.Rollouts), rolloutsPerPage)
	return page{section: "Rollouts", template: "rollouts", title: "Rollouts", data: data}, cmp.Or(r.RolloutsErr, err, at.only(pageParameter))
}

type rolloutData struct {
	rolloutSummary
	Failures few[kimv1.RolloutFailure]
	// States has a link for each that a member is in, after one for all members.
	States  []link
	Stage   link
	Members []*view.Member
	Pager   pager
	Sheet   string
	// Unreached says that some members have no record yet.
	Unreached bool
}

// memberStates are in the order in which a page lists the members.
var memberStates = []kimv1.RolloutState{
	kimv1.RolloutFailed, kimv1.RolloutUpdating, view.MemberStarted, kimv1.RolloutDone, kimv1.RolloutWaiting, view.MemberNotStarted, kimv1.RolloutSkipped,
}

// membersAt returns those of the stage that an address asks for, and those of them in its state.
func membersAt(r *reports, at address) (inStage, chosen []*view.Member, err error) {
	if r.RolloutsErr != nil {
		return nil, nil, r.RolloutsErr
	}
	if r.rollout(at.name) == nil {
		return nil, nil, notFound("There is no such rollout", fmt.Sprintf("KCP has no RuntimeRollout %q. It may have been deleted.", at.name))
	}
	wanted, err := at.choice(stateParameter, "", convert(memberStates, func(s kimv1.RolloutState) string { return string(s) }))
	stage := at.query.Get(stageParameter)
	members := r.members[at.name]()
	for i := range members {
		if stage == "" || members[i].Stage == stage {
			inStage = append(inStage, &members[i])
		}
	}
	for _, state := range memberStates {
		for _, member := range inStage {
			if member.State == state && (wanted == "" || wanted == string(state)) {
				chosen = append(chosen, member)
			}
		}
	}
	return inStage, chosen, errors.Join(err, at.only(stageParameter, stateParameter, pageParameter))
}

func rolloutPage(r *reports, at address) (page, error) {
	p := page{section: "Rollouts", template: "rollout", title: "Rollout " + at.name}
	inStage, chosen, err := membersAt(r, at)
	if err != nil {
		return p, err
	}
	subject := r.rollout(at.name)
	data := rolloutData{
		rolloutSummary: summaryOf(subject), Failures: firstOf(subject.Status.Failures, 20), Sheet: at.at(at.path + "/members.csv").String(),
		Stage:  link{Text: at.query.Get(stageParameter), Link: at.with(stageParameter).String() + "#members"},
		States: []link{{Text: "All", Count: len(inStage), Link: at.with(stateParameter).String() + "#members", Chosen: !at.query.Has(stateParameter)}},
	}
	counts := map[kimv1.RolloutState]int{}
	for _, member := range inStage {
		counts[member.State]++
	}
	for _, state := range memberStates {
		if text := string(state); counts[state] > 0 {
			data.States = append(data.States, link{Text: text, Count: counts[state], Link: at.with(stateParameter, text).String() + "#members", Chosen: strings.EqualFold(at.query.Get(stateParameter), text)})
		}
	}
	data.Unreached = counts[kimv1.RolloutWaiting]+counts[view.MemberNotStarted] > 0
	data.Members, data.Pager, err = onePage(at, chosen, rowsPerPage)
	p.data = data
	return p, err
}

// MemberTone is the tone of a member's state.
func (rolloutData) MemberTone(state kimv1.RolloutState) tone {
	return cmp.Or(map[kimv1.RolloutState]tone{kimv1.RolloutFailed: bad, kimv1.RolloutUpdating: busy, kimv1.RolloutDone: calm}[state], idle)
}

func memberSheet(r *reports, at address) (spreadsheet, error) {
	_, chosen, err := membersAt(r, at)
	return spreadsheet{"members", rowsOf(sheet.MemberHeader, chosen, func(m *view.Member) []string { return sheet.Member(*m) })}, err
}
