package history_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/history"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func turns(events []kimv1.HistoryEvent) (words []string) {
	for _, e := range events {
		words = append(words, e.Old+">"+e.New)
	}
	return words
}

func healthsAfter(events []kimv1.HistoryEvent, healths ...kimv1.Health) []kimv1.HistoryEvent {
	status := kimv1.RuntimeStatus{ProvisioningCompleted: true, Events: events}
	for _, health := range healths {
		next := status
		next.Shoot = &kimv1.ShootStatus{Health: health}
		next.Events = history.Add(next.Events, history.TurnOfHealth(&status, &next, now)...)
		status = next
	}
	return status.Events
}

func TestTurnsOfHealth(t *testing.T) {
	const healthy, progressing, unhealthy = kimv1.HealthHealthy, kimv1.HealthProgressing, kimv1.HealthUnhealthy
	for name, c := range map[string]struct {
		healths []kimv1.Health
		want    []string
	}{
		"a spell of Progressing":          {[]kimv1.Health{healthy, progressing, healthy}, nil},
		"sick when it was first seen":     {[]kimv1.Health{unhealthy, unhealthy}, nil},
		"recovered since then":            {[]kimv1.Health{unhealthy, healthy}, []string{"Unhealthy>Healthy"}},
		"by way of Progressing, and back": {[]kimv1.Health{healthy, progressing, unhealthy, progressing, healthy}, []string{">Unhealthy", "Unhealthy>Healthy"}},
		"still sick after a hibernation":  {[]kimv1.Health{healthy, unhealthy, kimv1.HealthHibernated, unhealthy}, []string{"Healthy>Unhealthy"}},
	} {
		NewWithT(t).Expect(turns(healthsAfter(nil, c.healths...))).To(Equal(c.want), name)
	}
}

func TestFlappingHealthPushesOutNothingElse(t *testing.T) {
	events := []kimv1.HistoryEvent{{Kind: kimv1.EventAdministrators, New: "eve"}}
	for range 100 {
		events = healthsAfter(events, kimv1.HealthHealthy, kimv1.HealthUnhealthy, kimv1.HealthHealthy)
	}
	g := NewWithT(t)
	g.Expect(events).To(HaveLen(1 + kimv1.MaxEventsOfAKind))
	g.Expect(events[0].New).To(Equal("eve"))
	g.Expect(events[kimv1.MaxEventsOfAKind].New).To(Equal("Healthy"))
}

func TestAHoldEndsOnlyWithEvidence(t *testing.T) {
	rt := &kimv1.Runtime{}
	see := func(reason, outdated string) {
		next := kimv1.RuntimeStatus{Copy: &kimv1.CopyStatus{Outdated: outdated}, Conditions: []metav1.Condition{{Type: kimv1.ConditionReady, Reason: reason}}}
		next.Events = history.Add(rt.Status.Events, history.TurnOfHold(rt, &next, now)...)
		rt.Status = next
	}
	see(kimv1.ReasonReady, "")
	see(kimv1.ReasonMayBeOutdated, "restored")
	see(kimv1.ReasonGardenErr, "restored")
	see(kimv1.ReasonMayBeOutdated, "restored")
	see(kimv1.ReasonReady, "")
	see(kimv1.ReasonReady, "")
	NewWithT(t).Expect(turns(rt.Status.Events)).To(Equal([]string{">MayBeOutdated", "MayBeOutdated>"}))
}

func TestAuthorsAreTheSameInTheCache(t *testing.T) {
	entry := func(manager string, second int, fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Manager: manager, Time: new(metav1.NewTime(now.Add(time.Duration(second) * time.Second))), FieldsV1: metav1.NewFieldsV1(fields)}
	}
	rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{
		entry("keb", 0, `{"f:spec":{".":{},"f:security":{"f:administrators":{}}}}`),
		entry("gitops", 1, `{"f:spec":{"f:shoot":{"f:kubernetes":{"f:kubeAPIServer":{"f:additionalOidcConfig":{}}}}}}`),
		entry("kubectl-edit", 1, `{"f:spec":{"f:shoot":{"f:purpose":{}}}}`),
		entry("kubectl-annotate", 2, fmt.Sprintf(`{"f:metadata":{"f:annotations":{"f:%s":{}}}}`, kimv1.AnnotationRetry)),
		entry("labeller", 3, `{"f:metadata":{"f:labels":{"f:a":{}}}}`),
		entry("broken", 4, `[`),
	}}}
	g := NewWithT(t)
	for range 2 {
		g.Expect(history.AuthorOfAccess(rt, kimv1.EventAdministrators).By).To(Equal("keb"))
		g.Expect(history.AuthorOfAccess(rt, kimv1.EventLogins).By).To(Equal("gitops"))
		g.Expect(history.AuthorOfSpec(rt).By).To(Equal("gitops or kubectl-edit"))
		g.Expect(history.AuthorOf(rt, kimv1.AnnotationRetry).By).To(Equal("kubectl-annotate"))
		g.Expect(history.AuthorOf(rt, kimv1.AnnotationForce).By).To(BeEmpty())
		g.Expect(history.SlimManagers(rt)).To(Succeed())
		g.Expect(rt.ManagedFields).To(HaveLen(4))
	}
	rt.Annotations = map[string]string{kimv1.AnnotationRequestNote: fmt.Sprintf(`{"annotation":%q,"by":"ada","reason":"INC-1"}`, kimv1.AnnotationRetry)}
	g.Expect(history.AuthorOf(rt, kimv1.AnnotationRetry)).To(Equal(kimv1.Author{By: "ada", Reason: "INC-1"}))
	g.Expect(history.AuthorOf(rt, kimv1.AnnotationForce)).To(BeZero())
}

func TestRepairsPushOutNobodyWhoWasGivenAccess(t *testing.T) {
	events := []kimv1.HistoryEvent{{Kind: kimv1.EventAdministrators, New: "eve"}}
	for range 100 {
		events = history.Add(events, kimv1.HistoryEvent{Kind: kimv1.EventAdministrators, New: "ada", Repair: true})
	}
	NewWithT(t).Expect(events).To(And(HaveLen(1+kimv1.MaxEventsOfAKind), ContainElement(HaveField("New", "eve"))))
}
