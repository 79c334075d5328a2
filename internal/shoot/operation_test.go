package shoot_test

import (
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyma-project/kim/internal/shoot"
)

func TestWhatAnOperationMeans(t *testing.T) {
	for _, c := range []struct {
		kind                     gardener.LastOperationType
		state                    gardener.LastOperationState
		observed                 int64
		succeeded, failed, built bool
	}{
		{"Create", "Pending", 0, false, false, false},
		{"Create", "Processing", 2, false, false, false},
		{"Create", "Error", 2, false, false, false},
		{"Create", "Aborted", 2, false, false, false},
		{"Create", "Failed", 2, false, true, false},
		{"Create", "Failed", 1, false, false, false},
		{"Create", "Succeeded", 2, true, false, true},
		{"Reconcile", "Succeeded", 1, false, false, true},
		{"Reconcile", "Failed", 2, false, true, true},
		{"Migrate", "Succeeded", 2, false, false, true},
		{"Restore", "Succeeded", 2, true, false, true},
	} {
		live := &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{Generation: 2}, Status: gardener.ShootStatus{
			ObservedGeneration: c.observed, LastOperation: &gardener.LastOperation{Type: c.kind, State: c.state},
		}}
		NewWithT(t).Expect([]bool{shoot.Succeeded(live), shoot.Failed(live), shoot.Built(live)}).To(Equal([]bool{c.succeeded, c.failed, c.built}), "%+v", c)
	}
}

func TestRetriesBackOffAndEnd(t *testing.T) {
	failedAt := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	quota, unauthorized := gardener.ErrorInfraQuotaExceeded, gardener.ErrorInfraUnauthorized
	for _, c := range []struct {
		codes   []gardener.ErrorCode
		retries int
		pause   time.Duration
	}{
		{[]gardener.ErrorCode{quota}, 0, 10 * time.Second},
		{[]gardener.ErrorCode{quota, gardener.ErrorInfraDependencies}, 4, 160 * time.Second},
		{[]gardener.ErrorCode{quota, gardener.ErrorInfraRateLimitsExceeded}, 0, 0},
		{[]gardener.ErrorCode{quota}, 5, 0},
		{[]gardener.ErrorCode{quota, unauthorized}, 0, 0},
		{nil, 0, 0},
	} {
		g := NewWithT(t)
		at, again := shoot.RetryAt(&gardener.Shoot{Status: gardener.ShootStatus{
			LastOperation: &gardener.LastOperation{LastUpdateTime: metav1.NewTime(failedAt)}, LastErrors: []gardener.LastError{{Codes: c.codes}},
		}}, shoot.Record{Retries: c.retries}, 10*time.Second)
		g.Expect(again).To(Equal(c.pause > 0), "%+v", c)
		if again {
			g.Expect(at.Sub(failedAt)).To(Equal(c.pause))
		}
	}
}
