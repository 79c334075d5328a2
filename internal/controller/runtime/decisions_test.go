package runtime

import (
	"context"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/status"
)

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func newPass() *pass {
	p := &pass{Reconciler: &Reconciler{Fleet: fleet.Fleet{Clock: clocktesting.NewFakePassiveClock(now)}}, memory: &memory{}, records: status.Records{Checkpoint: &kimv1.Checkpoint{}}}
	p.Runtime = &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Generation: 2}}
	return p
}

func TestARuntimeOutlivesAClusterThatMayRun(t *testing.T) {
	for name, c := range map[string]struct {
		verdict ownership.Verdict
		sent    time.Duration
		want    string
	}{
		"gone":                        {ownership.Absent, 0, ""},
		"another's":                   {ownership.Anothers, 0, ""},
		"disputed":                    {ownership.Disputed, 0, kimv1.ReasonConflict},
		"just asked for, unanswered":  {ownership.Absent, admissionTime - time.Second, kimv1.ReasonShootDeleting},
		"asked for long enough since": {ownership.Absent, admissionTime, ""},
	} {
		p := newPass()
		p.records.Deletion = &kimv1.DeletionStatus{Phase: kimv1.DeletionStarted}
		p.Owner.Verdict = c.verdict
		if c.sent > 0 {
			p.records.Checkpoint.UnansweredCreate = &metav1.Time{Time: now.Add(-c.sent)}
		}
		NewWithT(t).Expect(status.Of(p.awaitAbsence(t.Context())).Reason).To(Equal(c.want), name)
	}
}

func TestANewLeaderWaitsForAShootThatTheLastOneMayHaveAskedFor(t *testing.T) {
	g, p := NewWithT(t), newPass()
	p.Owner.Verdict, p.Login, p.records.Deletion, p.memory.deletionSeen = ownership.Absent, &corev1.ConfigMap{}, &kimv1.DeletionStatus{}, now
	g.Expect(p.awaitAbsence(t.Context())).To(MatchError(ContainSubstring("whether Gardener still creates the Shoot")))
	p.memory.seenAlive = true
	g.Expect(p.lastPossibleCreate()).To(BeZero(), "this leader knows of its own requests")
}

func TestAFailedDeletionWaitsForItsRetry(t *testing.T) {
	g, p := NewWithT(t), newPass()
	p.RetryDelay, p.Owner.Verdict = time.Minute, ownership.Ours
	p.records.Deletion = &kimv1.DeletionStatus{}
	p.Live = &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: &metav1.Time{Time: now}}}
	p.Live.Status.LastOperation = &gardener.LastOperation{State: gardener.LastOperationStateFailed, Description: "a volume is in use", LastUpdateTime: metav1.NewTime(now)}
	g.Expect(deleteShoot(t.Context(), p)).To(MatchError(ContainSubstring("a volume is in use")))
	g.Expect(p.finish(t.Context(), nil).RequeueAfter).To(Equal(time.Minute))
}

func TestALostRaceShowsOnlyIfItRepeats(t *testing.T) {
	race := step{run: func(context.Context, *pass) error {
		return status.Retry("Garden", "writing", apierrors.NewAlreadyExists(schema.GroupResource{}, "name"))
	}}
	for failures, want := range map[int]string{1: kimv1.ReasonNewGeneration, quietRaces: "Garden"} {
		p := newPass()
		p.memory.failures = failures
		NewWithT(t).Expect(p.runOne(t.Context(), race).Reason).To(Equal(want))
	}
}

func TestAnyAnnotationWakesTheController(t *testing.T) {
	for annotation, want := range map[string]int{"operator.kyma-project.io/of-a-later-release": 1, "example.org/note": 1, kimv1.AnnotationProvisioned: 0} {
		before, after := &kimv1.Runtime{}, &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{annotation: "true"}}}
		queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
		new(Reconciler).runtimeChanged(t.Context(), kube.Change[*kimv1.Runtime]{Before: before, After: after, Object: after}, queue)
		NewWithT(t).Expect(queue.Len()).To(Equal(want), annotation)
		queue.ShutDown()
	}
}
