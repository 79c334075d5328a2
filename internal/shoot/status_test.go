package shoot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// An observer derives a Runtime's status from a Shoot, as the controller does.
type observer struct {
	*WithT
	live   *gardener.Shoot
	status kimv1.RuntimeStatus
	now    time.Time
}

func newObserver(t *testing.T) *observer {
	o := &observer{WithT: NewWithT(t), live: &gardener.Shoot{}, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	o.live.Spec.Kubernetes.Version = "1.34.3"
	o.live.Status.Conditions = []gardener.Condition{{Type: gardener.ShootEveryNodeReady, Status: gardener.ConditionTrue}}
	o.operation(gardener.LastOperationTypeCreate, gardener.LastOperationStateSucceeded)
	return o
}

func (o *observer) look() (due time.Time) {
	live := o.live.DeepCopy()
	shoot.Slim(live)
	running, due := shoot.StatusOf(live, &o.status, o.now)
	o.status.Shoot, o.status.History, o.status.ShootLastOperation = running, shoot.HistoryOf(live, &o.status, o.now), live.Status.LastOperation
	return due
}

// operation is Gardener's report, a minute later.
func (o *observer) operation(kind gardener.LastOperationType, state gardener.LastOperationState) {
	o.now = o.now.Add(time.Minute)
	o.live.Status.ObservedGeneration = o.live.Generation
	o.live.Status.LastOperation = &gardener.LastOperation{Type: kind, State: state, LastUpdateTime: metav1.NewTime(o.now), Description: "words"}
	o.look()
}

func (o *observer) write(cause kimv1.Cause, changes string) {
	o.live.Generation++
	shoot.NoteChange(o.live, kimv1.Operation{StartTime: metav1.NewTime(o.now), Cause: cause, Changes: changes})
}

func (o *observer) history() (lines []string) {
	for _, entry := range o.status.History {
		line := fmt.Sprintf("%s %s: %s %s", entry.Cause, entry.Changes, entry.Result, entry.Message)
		if entry.EndTime != nil {
			line += fmt.Sprint(" ", entry.EndTime.Sub(entry.StartTime.Time))
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func TestFlappingHealthChangesTheStatusOnceIn30Seconds(t *testing.T) {
	o := newObserver(t)
	o.Expect(o.status.Shoot.Health).To(Equal(kimv1.HealthHealthy))
	var changes []time.Time
	for i := range 1000 {
		o.now = o.now.Add(700 * time.Millisecond)
		condition, before := &o.live.Status.Conditions[0], o.status.Shoot.Health
		condition.Status, condition.Message = []gardener.ConditionStatus{"False", "True", "Unknown"}[i%3], fmt.Sprint(i)
		if due := o.look(); o.status.Shoot.Health != before {
			o.Expect(len(changes) == 0 || o.now.Sub(changes[len(changes)-1]) >= 30*time.Second).To(BeTrue())
			changes = append(changes, o.now)
		} else if o.status.Shoot.Conditions[0].Status != condition.Status {
			o.Expect(due).To(BeTemporally("~", o.now.Add(16*time.Second), 16*time.Second), "a change that waits has a timer")
		}
	}
	o.Expect(len(changes)).To(BeNumerically(">", 20))
}

func TestANewMessageAloneIsAHeartbeat(t *testing.T) {
	o := newObserver(t)
	o.live.Status.Conditions[0] = gardener.Condition{Type: gardener.ShootEveryNodeReady, Status: "False", Message: "for 1m", Codes: []gardener.ErrorCode{gardener.ErrorProblematicWebhook}}
	o.look()
	before := o.status.Shoot.DeepCopy()
	o.Expect(before).To(And(HaveField("Health", kimv1.HealthUnhealthy), HaveField("CustomerError", true)))
	o.now, o.live.Status.Conditions[0].Message = o.now.Add(time.Hour), "for 61m"
	o.Expect(o.look()).To(BeZero())
	o.Expect(o.status.Shoot).To(Equal(before))
}

func TestOnlyWhatIsInTheClusterIsTheCustomersError(t *testing.T) {
	for code, theirs := range map[gardener.ErrorCode]bool{
		gardener.ErrorProblematicWebhook: true, gardener.ErrorCleanupClusterResources: true,
		gardener.ErrorInfraUnauthenticated: false, gardener.ErrorInfraQuotaExceeded: false, gardener.ErrorConfigurationProblem: false,
	} {
		o := newObserver(t)
		o.live.Status.LastErrors = []gardener.LastError{{Codes: []gardener.ErrorCode{code}}}
		o.look()
		o.Expect(o.status.Shoot.CustomerError).To(Equal(theirs), string(code))
	}
}

func TestAFalseConstraintShowsOnceUntilItGoes(t *testing.T) {
	o := newObserver(t)
	o.live.Status.Constraints = []gardener.Condition{{Type: "Met", Status: "True"}, {Type: "Violated", Status: "False", Message: "1 machine"}}
	o.look()
	o.live.Status.Constraints[1].Message = "2 machines"
	o.look()
	o.Expect(o.status.Shoot.Constraints).To(Equal([]kimv1.HealthCondition{{Type: "Violated", Status: "False", Message: "1 machine"}}))
	o.live.Status.Constraints = nil
	o.look()
	o.Expect(o.status.Shoot.Constraints).To(BeEmpty())
}

func TestARoutineReconcileChangesNoConstraint(t *testing.T) {
	slimmed := func(met, violated gardener.ConditionStatus) *gardener.Shoot {
		live := &gardener.Shoot{Status: gardener.ShootStatus{Constraints: []gardener.Condition{
			{Type: gardener.ShootHibernationPossible, Status: met, Reason: "NoProblematicWebhooks"},
			{Type: gardener.ShootCACertificateValiditiesAcceptable, Status: violated, Reason: "ExpiringCACertificates"},
			{Type: gardener.ShootMaintenancePreconditionsSatisfied, Status: "False", Reason: "ConstraintNotChecked"},
		}}}
		shoot.Slim(live)
		return live
	}
	g, atRest := NewWithT(t), slimmed("True", "False")
	g.Expect(atRest.Status.Constraints).To(ConsistOf(HaveField("Type", gardener.ShootCACertificateValiditiesAcceptable)))
	g.Expect(slimmed("Progressing", "Progressing")).To(Equal(atRest))
}

func TestAVersionRunsOnlyOnceItIsRolledOut(t *testing.T) {
	for _, confined := range []bool{false, true} {
		o := newObserver(t)
		o.live.Spec.Kubernetes.Version, o.live.Spec.Maintenance = "1.35.2", &gardener.Maintenance{ConfineSpecUpdateRollout: &confined}
		if !confined {
			o.live.Generation++
		}
		o.look()
		o.operation(gardener.LastOperationTypeReconcile, gardener.LastOperationStateFailed)
		o.Expect(o.status.Shoot.KubernetesVersion).To(Equal("1.34.3"))
		o.operation(gardener.LastOperationTypeReconcile, gardener.LastOperationStateSucceeded)
		o.Expect(o.status.Shoot.KubernetesVersion).To(Equal("1.35.2"))
	}
}

func TestTheHistoryTakesNothingThatWeCouldNotHaveWritten(t *testing.T) {
	o := newObserver(t)
	for _, text := range []string{
		`{`, `{"serial":7,"cause":"Spec"}`, `{"serial":7,"cause":"Spec","startTime":"2099-01-01T00:00:00Z"}`,
		`{"serial":7,"cause":"Bogus","startTime":"2030-01-01T00:00:00Z"}`, `{"serial":9223372036854775807,"cause":"Spec","startTime":"2030-01-01T00:00:00Z"}`,
	} {
		o.live.Annotations, o.live.Status.LastOperation = map[string]string{kimv1.AnnotationShootLastChange: text}, nil
		o.look()
		o.Expect(o.history()).To(BeEmpty(), text)
	}
	o.write(kimv1.CauseSpec, "a")
	o.live.Status.IsHibernated = true
	o.operation(gardener.LastOperationTypeReconcile, gardener.LastOperationStateSucceeded)
	o.Expect(o.history()).To(Equal([]string{"Gardener Hibernation: Succeeded", "Spec a: Succeeded 1m0s"}))
}

func TestWhatTheHistoryLists(t *testing.T) {
	const reconcile, succeeded, failed = gardener.LastOperationTypeReconcile, gardener.LastOperationStateSucceeded, gardener.LastOperationStateFailed
	o := newObserver(t)
	o.write(kimv1.CauseSpec, "a")
	o.operation(reconcile, gardener.LastOperationStateProcessing)
	o.write(kimv1.CauseForce, "b")
	o.operation(reconcile, failed)
	o.write(kimv1.CauseRetry, "c")
	o.operation(reconcile, succeeded)
	o.operation(reconcile, succeeded) // A routine one.
	o.live.Status.LastMaintenance = &gardener.LastMaintenance{TriggeredTime: metav1.NewTime(o.now), LastUpdateTime: new(metav1.NewTime(o.now)), State: succeeded, Description: "d"}
	o.operation(reconcile, succeeded)
	o.operation(reconcile, failed)
	o.look()
	o.operation(gardener.LastOperationTypeMigrate, gardener.LastOperationStateProcessing)
	o.operation(gardener.LastOperationTypeMigrate, succeeded)
	o.live.Status.IsHibernated = true
	o.operation(reconcile, succeeded)
	o.Expect(o.history()).To(Equal([]string{
		"Spec a: Superseded 1m0s", "Force b: Failed words 1m0s", "Retry c: Succeeded 1m0s", "Maintenance d: Succeeded 1m0s",
		"Gardener Reconcile: Failed words 0s", "Gardener Migrate: Succeeded 1m0s", "Gardener Hibernation: Succeeded",
	}))

	// What has been pushed out does not come back, although the Shoot still shows it.
	for range 25 {
		o.operation(reconcile, failed)
	}
	o.Expect(o.history()).To(And(HaveLen(20), HaveEach(HavePrefix("Gardener Reconcile"))))
	o.write(kimv1.CauseSpec, strings.Repeat("long ", 1000))
	o.look()
	o.Expect(len(o.status.History[19].Changes)).To(BeNumerically("<=", 300))
}

func TestDailyMaintenancePushesNothingOutOfTheHistory(t *testing.T) {
	o := newObserver(t)
	run := &gardener.LastMaintenance{State: gardener.LastOperationStateSucceeded, Description: "no changes required"}
	o.live.Status.LastMaintenance = run
	for day := range 60 {
		o.now = o.now.Add(24 * time.Hour)
		run.TriggeredTime = metav1.NewTime(o.now)
		switch day {
		case 5:
			run.Description, run.LastUpdateTime = "raised", new(metav1.NewTime(o.now))
		case 30:
			run.Description, run.State, run.FailureReason = "refused", gardener.LastOperationStateFailed, new("no version")
		case 55:
			run.Description, run.State, run.FailureReason = "Maintenance succeeded", gardener.LastOperationStateSucceeded, nil
		}
		o.operation(gardener.LastOperationTypeReconcile, gardener.LastOperationStateSucceeded)
	}
	o.Expect(o.history()).To(Equal([]string{"Maintenance raised: Succeeded 1m0s", "Maintenance refused: Failed no version"}))
}

func TestAClusterThatIsTakenDownOnPurposeIsNotSick(t *testing.T) {
	for kind, want := range map[gardener.LastOperationType]kimv1.Health{
		gardener.LastOperationTypeDelete: kimv1.HealthDeleting, gardener.LastOperationTypeMigrate: kimv1.HealthMigrating,
		gardener.LastOperationTypeRestore: kimv1.HealthMigrating, gardener.LastOperationTypeReconcile: kimv1.HealthUnknown,
	} {
		o := newObserver(t)
		o.live.Status.Conditions[0].Status = gardener.ConditionUnknown
		o.operation(kind, gardener.LastOperationStateProcessing)
		o.Expect(o.status.Shoot.Health).To(Equal(want), string(kind))
		o.Expect(want.Sick()).To(Equal(kind == gardener.LastOperationTypeReconcile))
	}
}

func TestHealthWaitsForTheCheckAfterASuccess(t *testing.T) {
	o := newObserver(t)
	o.live.Status.Conditions[0].Status = gardener.ConditionProgressing
	o.operation(gardener.LastOperationTypeReconcile, gardener.LastOperationStateSucceeded)
	o.Expect(o.status.Shoot.Health).To(Equal(kimv1.HealthHealthy))
	o.now = o.look()
	o.look()
	o.Expect(o.status.Shoot.Health).To(Equal(kimv1.HealthProgressing))
}
