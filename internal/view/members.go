package view

import (
	"cmp"
	"slices"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

// The states of a member that no record has.
const (
	// MemberStarted had its update under way when the rollout was aborted, and MemberNotStarted had none.
	MemberStarted    kimv1.RolloutState = "Started"
	MemberNotStarted kimv1.RolloutState = "NotStarted"
)

// A Member is one Runtime of a rollout.
type Member struct {
	Account    string             `json:"globalAccount"`
	Subaccount string             `json:"subaccount"`
	Name       string             `json:"name"`
	Shoot      string             `json:"shoot"`
	Stage      string             `json:"stage,omitempty"`
	State      kimv1.RolloutState `json:"state"`
	// Start is when its update began. ExpectedStart is for one that waits, if the rollout goes on now and no approval is late.
	Start         time.Time `json:"start,omitzero"`
	ExpectedStart time.Time `json:"expectedStart,omitzero"`
	// Message says why it has failed, is skipped, or waits.
	Message string `json:"message,omitempty"`
}

// Reaches returns the test for the Runtimes that a rollout is about. An undo is about those only that the other rollout has come to.
func Reaches(r *kimv1.RuntimeRollout, all []kimv1.RuntimeRollout) func(*kimv1.Runtime) bool {
	observer, change := rollout.NewObserver(r, nil, time.Time{}), rollout.ChangeOf(r, all, shoot.Builder{Config: &config.Config{}})
	return func(rt *kimv1.Runtime) bool {
		return observer.Concerns(rt) && (change.Concerns(rt, nil) || hasRecord(r, rt))
	}
}

func hasRecord(r *kimv1.RuntimeRollout, rt *kimv1.Runtime) bool {
	_, recorded := rt.Annotations[kimv1.AnnotationRolloutPrefix+r.Name]
	return recorded
}

// MembersByStatus is MembersOf for a reader without the garden. It takes the operator's configuration, or an empty one.
func MembersByStatus(r *kimv1.RuntimeRollout, f FleetFacts, configuration *config.Config) []Member {
	runtimes, change := those(pointersTo(f.Runtimes), Reaches(r, f.Rollouts)), rollout.ChangeOf(r, f.Rollouts, shoot.Builder{Config: configuration})
	leftOut, observer := map[string]string{}, rollout.NewObserver(r, nil, f.Now)
	for _, rt := range runtimes {
		switch {
		// The status of today says nothing about what a Runtime needed while an earlier rollout ran.
		case r.Finished() || rt.CreationTimestamp.After(r.CreationTimestamp.Time) || hasRecord(r, rt):
		case change.NeedlessByStatus(rt):
			leftOut[rt.Name] = rollout.CauseNoNeed
		default:
			leftOut[rt.Name] = observer.ObstacleByStatus(rt)
		}
	}
	return membersOf(r, runtimes, nil, leftOut)
}

// MembersOf sorts by account. It takes the forecast and the causes of skips by the Runtimes' names, or nil if those are not known.
func MembersOf(r *kimv1.RuntimeRollout, runtimes []kimv1.Runtime, forecasts map[string]rollout.MemberForecast, leftOut map[string]string) []Member {
	return membersOf(r, pointersTo(runtimes), forecasts, leftOut)
}

func membersOf(r *kimv1.RuntimeRollout, runtimes []*kimv1.Runtime, forecasts map[string]rollout.MemberForecast, leftOut map[string]string) []Member {
	members, observer := make([]Member, 0, len(runtimes)), rollout.NewObserver(r, nil, time.Time{})
	for _, rt := range runtimes {
		forecast := forecasts[rt.Name]
		m := Member{
			Account: rt.Labels[kimv1.LabelGlobalAccountID], Subaccount: rt.Labels[kimv1.LabelSubaccountID], Name: rt.Name, Shoot: rt.Spec.Shoot.Name,
			Stage: forecast.Stage, State: kimv1.RolloutWaiting,
		}
		switch record := cmp.Or(forecast.Record, recordOf(r, rt)); {
		case observer.SkipRequested(rt):
			m.State, m.Message = kimv1.RolloutSkipped, "skipped on request"
		case record != nil:
			m.Stage, m.State, m.Start, m.Message = record.Stage, record.State, record.StartTime.UTC(), record.Message
		case leftOut[rt.Name] != "":
			m.State, m.Message = kimv1.RolloutSkipped, leftOut[rt.Name]
		case forecasts == nil && rt.CreationTimestamp.After(r.CreationTimestamp.Time):
			continue
		case r.Status.Phase == kimv1.PhaseCompleted:
			m.State, m.Message = kimv1.RolloutSkipped, "it needed no change, or was left out"
		case r.Finished():
			m.State = MemberNotStarted
		default:
			m.ExpectedStart, m.Message = forecast.Start.UTC().Truncate(time.Second), cmp.Or(waitsForPerson(r), forecast.Objection)
		}
		if r.Finished() && m.State == kimv1.RolloutUpdating {
			m.State = MemberStarted
		}
		members = append(members, m)
	}
	slices.SortFunc(members, func(a, b Member) int {
		return cmp.Or(cmp.Compare(a.Account, b.Account), cmp.Compare(a.Subaccount, b.Subaccount), cmp.Compare(a.Name, b.Name))
	})
	return members
}

func waitsForPerson(r *kimv1.RuntimeRollout) string {
	if r.Status.Phase == kimv1.PhaseHalted || r.Spec.Paused || r.Summary().Reason == kimv1.ReasonApproval {
		return "the rollout waits for a person, and the time assumes that it goes on now"
	}
	return ""
}

// recordOf asks the history too, since a later rollout removes the record.
func recordOf(r *kimv1.RuntimeRollout, rt *kimv1.Runtime) *kimv1.RolloutRecord {
	record, found := kimv1.RolloutRecords(rt)[r.Name]
	if found && record.State != kimv1.RolloutWaiting && (record.UID == r.UID || slices.Contains(r.Status.EarlierUIDs, record.UID)) {
		return &record
	}
	for _, operation := range slices.Backward(rt.Status.History) {
		if !found && operation.Rollout == r.Name && !operation.StartTime.Before(&r.CreationTimestamp) {
			states := map[string]kimv1.RolloutState{kimv1.ResultSucceeded: kimv1.RolloutDone, kimv1.ResultFailed: kimv1.RolloutFailed}
			return &kimv1.RolloutRecord{State: cmp.Or(states[operation.Result], MemberStarted), StartTime: operation.StartTime, Message: operation.Message}
		}
	}
	return nil
}
