package rollout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
)

var (
	midnight  = time.Date(2030, 1, 7, 0, 0, 0, 0, time.UTC)
	nodesDown = []gardener.ConditionType{gardener.ShootEveryNodeReady}
	behind    = rollout.Effect{Fields: []string{"spec.kubernetes.version"}}
)

// A world holds a rollout, a fleet and a clock, and plays the controller.
type world struct {
	*WithT
	rollout       *kimv1.RuntimeRollout
	fleet         []rollout.Member
	now           time.Time
	configuration string
}

func nameOf(i int) string {
	return fmt.Sprintf("rt%05d", i)
}

// newWorld takes a spec in YAML. All Runtimes are Ready, healthy and behind.
func newWorld(t *testing.T, size int, spec string) *world {
	w := &world{WithT: NewWithT(t), now: midnight, rollout: &kimv1.RuntimeRollout{}}
	w.rollout.ObjectMeta = metav1.ObjectMeta{Name: "test", UID: "uid", Generation: 1, CreationTimestamp: metav1.NewTime(midnight)}
	w.Expect(yaml.UnmarshalStrict([]byte("{"+spec+"}"), &w.rollout.Spec)).To(Succeed())
	for i := range size {
		w.fleet = append(w.fleet, rollout.Member{Name: nameOf(i), Labels: map[string]string{}, Generation: 1, Ready: true, Effect: behind})
	}
	return w
}

func (w *world) member(name string) *rollout.Member {
	i, found := slices.BinarySearchFunc(w.fleet, name, func(m rollout.Member, name string) int { return strings.Compare(m.Name, name) })
	if !found {
		return nil
	}
	return &w.fleet[i]
}

// carryOut makes the first writes of a decision, as a controller does that crashes after them.
func (w *world) carryOut(d rollout.Decision, writes int) (started []string) {
	next := func() bool { writes--; return writes >= 0 }
	for _, result := range d.Results {
		if next() {
			w.member(result.Name).Record = &result.Record
		}
	}
	if next() {
		w.rollout.Status = d.Status
	}
	for _, start := range d.Starts {
		if m := w.member(start.Name); next() {
			m.Record, m.Ready, m.Generation = &start.Record, false, start.Record.Generation
			started = append(started, m.Name)
		}
	}
	return started
}

func (w *world) decide() rollout.Decision {
	return rollout.Decide(w.rollout, w.fleet, w.configuration, w.now)
}

// step makes all writes, and returns the numbers of the Runtimes that were started.
func (w *world) step() []int {
	d, started := w.decide(), []int{}
	for _, name := range w.carryOut(d, len(d.Results)+1+len(d.Starts)) {
		var i int
		w.Expect(fmt.Sscanf(name, "rt%d", &i)).To(Equal(1))
		started = append(started, i)
	}
	return started
}

func (w *world) succeed(numbers ...int) {
	for _, i := range numbers {
		m := w.member(nameOf(i))
		m.Ready, m.Failed, m.Effect = true, false, rollout.Effect{}
	}
}

func (w *world) edit(change func(*kimv1.RuntimeRolloutSpec)) {
	change(&w.rollout.Spec)
	w.rollout.Generation++
}

func (w *world) wait(d time.Duration) {
	w.now = w.now.Add(d)
}

// expect takes a step that starts these Runtimes, and after which "Phase Reason: message" matches a pattern.
func (w *world) expect(verdict string, started ...int) {
	w.ExpectWithOffset(1, w.step()).To(HaveExactElements(started))
	ready := w.rollout.Verdict()
	w.ExpectWithOffset(1, fmt.Sprintf("%s %s: %s", w.rollout.Status.Phase, ready.Reason, ready.Message)).To(MatchRegexp(verdict))
}

// leftOut lists the causes with their counts.
func (w *world) leftOut() (causes []string) {
	for _, group := range w.rollout.Status.LeftOut {
		causes = append(causes, fmt.Sprint(group.Count, " ", group.Cause))
	}
	return causes
}
