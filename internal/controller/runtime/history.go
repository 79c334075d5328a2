package runtime

import (
	"reflect"
	"slices"
	"sync"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/history"
	"github.com/kyma-project/kim/internal/shoot"
)

// noteOperation puts the history's entry on a Shoot that is about to be written.
func (p *pass) noteOperation(desired *gardener.Shoot, operation kimv1.Operation) *gardener.Shoot {
	operation.StartTime = metav1.NewTime(p.Clock.Now())
	shoot.NoteChange(desired, operation)
	return desired
}

// noteRequest is noteOperation for what a person has asked for by an annotation.
func (p *pass) noteRequest(desired *gardener.Shoot, request string, cause kimv1.Cause, changes string) *gardener.Shoot {
	return p.noteOperation(desired, kimv1.Operation{Cause: cause, Changes: changes, Author: history.AuthorOf(p.Runtime, request)})
}

// notePlan is noteOperation for a creation or an update.
func (p *pass) notePlan(plan shoot.Plan) {
	operation := kimv1.Operation{Cause: p.causeOf(plan), Overrides: plan.Overrides}
	switch operation.Cause {
	case "":
		return
	case kimv1.CauseCreate, kimv1.CauseSpec:
		operation.Author = history.AuthorOfSpec(p.Runtime)
	case kimv1.CauseForce:
		operation.Author = history.AuthorOf(p.Runtime, kimv1.AnnotationForce)
	case kimv1.CauseRollout:
		operation.Rollout = p.Runtime.UpdatingRollout()
	}
	operation.Changes, operation.Values = shoot.Summarize(plan.Changes)
	p.noteOperation(plan.Shoot, operation)
}

// causeOf is empty for a write that starts no operation, such as that of a label.
func (p *pass) causeOf(plan shoot.Plan) kimv1.Cause {
	switch {
	case p.Live == nil:
		return kimv1.CauseCreate
	case plan.Reload && len(plan.Changes) > 0:
		return kimv1.CauseReload
	case !plan.Operates:
		return ""
	case p.Runtime.InRollout():
		return kimv1.CauseRollout
	case p.Force:
		return kimv1.CauseForce
	}
	return kimv1.CauseSpec
}

// unreportedEdits are other people's edits of the Shoot that the status is yet to get.
func (p *pass) unreportedEdits() []kimv1.HistoryEvent {
	if p.Live == nil {
		return nil
	}
	if !p.memory.seenShoot {
		p.memory.seenShoot = true
		known := slices.Concat(p.Runtime.Status.Events, p.edits.of(p.Live.Name))
		if missed, found := shoot.MissedEdit(p.Live, &p.Runtime.Status, history.Latest(known, kimv1.EventShootEdit).Time); found {
			p.edits.add(p.Live.Name, missed)
		}
	}
	return p.edits.of(p.Live.Name)
}

// shootEdits holds other people's edits under the Shoot's name, from the watch until a pass has stored them.
type shootEdits struct {
	mu      sync.Mutex
	byShoot map[string][]kimv1.HistoryEvent
}

func (e *shootEdits) add(name string, edit kimv1.HistoryEvent) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.byShoot == nil {
		e.byShoot = map[string][]kimv1.HistoryEvent{}
	}
	e.byShoot[name] = history.Add(e.byShoot[name], edit)
}

func (e *shootEdits) of(name string) []kimv1.HistoryEvent {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.byShoot[name]
}

// forget leaves the edits that have come since the stored ones were read.
func (e *shootEdits) forget(name string, stored []kimv1.HistoryEvent) {
	e.mu.Lock()
	defer e.mu.Unlock()
	left := slices.DeleteFunc(slices.Clone(e.byShoot[name]), func(edit kimv1.HistoryEvent) bool {
		return slices.ContainsFunc(stored, func(other kimv1.HistoryEvent) bool { return reflect.DeepEqual(edit, other) })
	})
	if len(left) == 0 {
		delete(e.byShoot, name)
	} else {
		e.byShoot[name] = left
	}
}
