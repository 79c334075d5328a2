package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// A Steering is a request to a rollout that exists. Apply and Done keep that rollout up to date.
type Steering struct {
	c       *Client
	subject *kimv1.RuntimeRollout
	apply   func(context.Context) error
	// answered is nil for a request that the operator answers with the rollout's generation.
	answered func() bool

	// SetsGoing says that updates may start because of the request.
	SetsGoing bool
	// Skipping are the Runtimes that it takes out of the rollout.
	Skipping []kimv1.Runtime
}

// steerBy makes each edit of the spec in a request of its own.
func (c *Client) steerBy(subject *kimv1.RuntimeRollout, setsGoing bool, edits ...func()) *Steering {
	return &Steering{c: c, subject: subject, SetsGoing: setsGoing, apply: func(ctx context.Context) error {
		for _, edit := range edits {
			if err := c.editWith(ctx, kube.Edit, subject, edit); err != nil {
				return err
			}
		}
		return nil
	}}
}

// PlanPause starts no further update. Those under way go on.
func (c *Client) PlanPause(subject *kimv1.RuntimeRollout, why Why) *Steering {
	return &Steering{c: c, subject: subject, apply: func(ctx context.Context) error {
		note, err := c.notes(ctx, why)(subject, kimv1.AnnotationPauseNote, subject.Spec.Paused)
		if err != nil {
			return err
		}
		return c.editWith(ctx, kube.Edit, subject, func() {
			subject.Spec.Paused = true
			metav1.SetMetaDataAnnotation(&subject.ObjectMeta, kimv1.AnnotationPauseNote, note)
		})
	}}
}

// PlanResume pauses a halted rollout first, since only an edit has the operator look again.
func (c *Client) PlanResume(subject *kimv1.RuntimeRollout) *Steering {
	pauseFirst := subject.Spec.Paused || subject.Status.Phase == kimv1.PhaseHalted
	return c.steerBy(subject, true, func() { subject.Spec.Paused = pauseFirst }, func() {
		subject.Spec.Paused = false
		delete(subject.Annotations, kimv1.AnnotationPauseNote)
	})
}

// PlanAbort ends a rollout for good.
func (c *Client) PlanAbort(subject *kimv1.RuntimeRollout) *Steering {
	return c.steerBy(subject, false, func() { subject.Spec.Aborted = true })
}

// PlanEmergency has a rollout disregard the calendars.
func (c *Client) PlanEmergency(subject *kimv1.RuntimeRollout, reason string) *Steering {
	return c.steerBy(subject, true, func() { subject.Spec.Emergency = reason })
}

// PlanRecheck has the failed Runtimes judged again.
func (c *Client) PlanRecheck(subject *kimv1.RuntimeRollout) (*Steering, error) {
	if subject.Status.Failed == 0 {
		return nil, fmt.Errorf("no Runtime has failed in %s", subject.Name)
	}
	return c.steerBy(subject, true, func() { subject.Spec.Recheck = time.Now().UTC().Format(time.RFC3339Nano) }), nil
}

// PlanApproval lets a stage begin.
func (c *Client) PlanApproval(subject *kimv1.RuntimeRollout, stage string) (*Steering, error) {
	if !slices.ContainsFunc(subject.Spec.Stages, func(s kimv1.RolloutStage) bool { return s.Name == stage }) {
		return nil, c.refuse("%s has no stage %s; see %s", subject.Name, strconv.Quote(stage), view.ShowRollout.On(subject.Name))
	}
	return c.steerBy(subject, true, func() {
		if !slices.Contains(subject.Spec.Approvals, stage) {
			subject.Spec.Approvals = append(subject.Spec.Approvals, stage)
		}
	}), nil
}

// InRollout returns those of some Runtimes that a rollout concerns.
func InRollout(subject *kimv1.RuntimeRollout, runtimes []kimv1.Runtime) []kimv1.Runtime {
	return view.Where(runtimes, rollout.NewObserver(subject, nil, time.Now()).Concerns)
}

// PlanSkip takes the chosen Runtimes out of a rollout, or only those of them that have failed in it.
func (c *Client) PlanSkip(subject *kimv1.RuntimeRollout, chosen []kimv1.Runtime, onlyFailed bool, why Why) (*Steering, error) {
	key, observer := kimv1.AnnotationSkipRolloutPrefix+subject.Name, rollout.NewObserver(subject, nil, time.Now())
	if outside := view.Where(chosen, func(rt *kimv1.Runtime) bool { return !observer.Concerns(rt) }); !onlyFailed && len(outside) > 0 {
		return nil, fmt.Errorf("%s is not in the RuntimeRollout %s", outside[0].Name, subject.Name)
	}
	listed := func(rt *kimv1.Runtime) bool {
		return slices.ContainsFunc(subject.Status.Failures, func(f kimv1.RolloutFailure) bool { return f.Runtime == rt.Name })
	}
	targets := view.Where(chosen, func(rt *kimv1.Runtime) bool {
		record := kimv1.RolloutRecords(rt)[subject.Name]
		return !onlyFailed || listed(rt) || record.UID == subject.UID && record.State == kimv1.RolloutFailed && rt.Annotations[key] != string(subject.UID)
	})
	if len(targets) == 0 && subject.Status.Failed > 0 {
		return nil, c.refuse("the Runtimes that failed have been deleted, and still count; run %s", view.RecheckRollout.On(subject.Name))
	}
	skipped := subject.Status.SkippedOnRequest + len(view.Where(targets, func(rt *kimv1.Runtime) bool {
		return rt.Annotations[key] == "" && observer.Selects(rt)
	}))
	return &Steering{
		c: c, subject: subject, SetsGoing: subject.Status.Phase == kimv1.PhaseHalted, Skipping: targets,
		apply: func(ctx context.Context) error {
			noteFor, noteKey := c.notes(ctx, why), kimv1.AnnotationSkipNotePrefix+subject.Name
			return forEach(targets, func(rt *kimv1.Runtime) error {
				note, err := noteFor(rt, noteKey, observer.SkipRequested(rt))
				if err != nil {
					return err
				}
				return c.edit(ctx, rt, func() {
					metav1.SetMetaDataAnnotation(&rt.ObjectMeta, key, string(subject.UID))
					metav1.SetMetaDataAnnotation(&rt.ObjectMeta, noteKey, note)
				})
			})
		},
		answered: func() bool {
			return subject.Finished() || subject.Status.SkippedOnRequest >= skipped && len(view.Where(targets, listed)) == 0
		},
	}, nil
}

// Preview has the updates that the rollout has not started yet.
func (s *Steering) Preview(ctx context.Context) Preview {
	runtimes, err := s.c.Facts.Runtimes(ctx, rollout.Selector(s.subject).String())
	if err != nil {
		return Preview{Err: err, MayChange: true}
	}
	others, listErr := s.c.Facts.Rollouts(ctx)
	all, err := s.c.gather(ctx, InRollout(s.subject, runtimes))
	if err := errors.Join(listErr, err); err != nil {
		return Preview{Err: err, MayChange: true}
	}
	result, change := &view.Differences{}, rollout.ChangeOf(s.subject, others, all.Builder)
	observer, skipping := rollout.NewObserver(s.subject, nil, time.Now()), sets.New(view.Names(s.Skipping)...)
	for _, found := range all.runtimes {
		if incomparable(found) != "" || skipping.Has(found.Runtime.Name) {
			continue
		}
		m := observer.Observe(found.Runtime, found.Live, change.Compare(found.Runtime, found.Live))
		if m.SkipRequested || m.Record != nil && m.Record.State == kimv1.RolloutDone {
			continue
		}
		assessment := change.Assess(found.Input, nil, time.Now())
		result.AddResult(found.Runtime, shoot.MarkByHand(found.Input, assessment.Changes), assessment.Err)
	}
	return Preview{Differences: result, MayChange: true}
}

// Apply makes the request.
func (s *Steering) Apply(ctx context.Context) error {
	return s.apply(ctx)
}

// Done tells whether the operator has answered.
func (s *Steering) Done(ctx context.Context) (bool, error) {
	latest, err := kube.Find[kimv1.RuntimeRollout](ctx, s.c.KCP, s.subject.Namespace, s.subject.Name)
	if latest == nil {
		return false, err
	}
	*s.subject = *latest
	return latest.Status.ObservedGeneration == latest.Generation && (s.answered == nil || s.answered()), nil
}
