package console

import (
	"reflect"
	"slices"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/view"
)

// mostFacts is for each list of a Runtime that its customer can make as long as they like.
const mostFacts = 50

type runtimeData struct {
	view.Description
	Listed      view.Listed
	Running     *kimv1.ShootStatus
	Differences *kimv1.Differences
	Logins      few[view.Login]
	Pools       few[view.Pool]
	// Timeline has the newest first.
	Timeline  []view.Entry
	Dashboard string
}

// StepTone is the tone of one of the Steps.
func (runtimeData) StepTone(step view.Step) tone {
	return map[view.StepState]tone{view.StepDone: calm, view.StepWaiting: busy, view.StepFailed: bad, view.StepNotReached: idle}[step.State]
}

// HasOwnAdvice is false for the finding whose advice is the Runtime's next step, so that the page does not say it twice.
func (d runtimeData) HasOwnAdvice(finding view.Finding) bool {
	return !reflect.DeepEqual(finding.Next, d.Next)
}

func (c *Console) runtimePage(r *reports, at address) (page, error) {
	p := page{section: "Fleet", template: "runtime", title: at.name}
	about, found := r.About(at.name)
	if !found {
		// Any other name of a Runtime works in a link too.
		return searchPage(r, at.with(searchParameter, at.name))
	}
	rt := about.Runtime
	data := runtimeData{Description: view.DescriptionOf(about), Listed: view.ListedOf(rt), Running: rt.Status.Shoot, Differences: rt.Status.Differences}
	data.Logins, data.Pools = firstOf(data.Access.Logins.Value, mostFacts/5), firstOf(data.Access.Pools.Value, mostFacts)
	data.Timeline = view.TimelineOf([]kimv1.Runtime{*rt}, view.HistoryQuery{}, r.Now).Entries(r.Now)
	slices.Reverse(data.Timeline)
	if c.Dashboard != nil && (rt.Status.Shoot != nil || rt.Status.ShootLastOperation != nil) {
		if namespace, err := c.projectNamespace(r); err == nil {
			data.Dashboard = c.Dashboard.JoinPath("namespace", namespace, "shoots", rt.Spec.Shoot.Name).String()
		} else {
			data.Notes = append(data.Notes, "There is no link to Gardener's dashboard without --gardener-project-name: "+err.Error())
		}
	}
	p.data = data
	return p, nil
}

func (c *Console) projectNamespace(r *reports) (string, error) {
	if c.Project != "" {
		return config.Gardener{ProjectName: c.Project}.Namespace(), nil
	}
	published, err := r.Configuration()
	if err != nil {
		return "", err
	}
	return published.Gardener.Namespace(), nil
}
