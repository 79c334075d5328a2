package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
)

func TestWhatARuntimesAnnotationsSay(t *testing.T) {
	const record, skip = kimv1.AnnotationRolloutPrefix + "test", kimv1.AnnotationSkipRolloutPrefix + "test"
	w := newWorld(t, 0, `stages: [{name: all}]`)
	for _, c := range []struct {
		key, value string
		want       OmegaMatcher
	}{
		{record, `{"uid":"uid","stage":"all","state":"Done"}`, HaveField("Record.State", kimv1.RolloutDone)},
		{record, `{"uid":"earlier","stage":"gone","state":"Failed"}`, And(HaveField("Record", BeNil()), HaveField("Damaged", false))},
		{record, `{"uid":"uid","stage":"all","sta`, And(HaveField("Damaged", true), HaveField("SkipRequested", false))},
		{record, `{"uid":"uid","stage":"other","state":"Failed"}`, HaveField("Damaged", true)},
		{record, `{"uid":"uid","stage":"all","state":"failed"}`, HaveField("Damaged", true)},
		{skip, "true", HaveField("SkipRequested", true)},
		{skip, "uid", HaveField("SkipRequested", true)},
		{skip, "earlier", HaveField("SkipRequested", false)},
	} {
		rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{c.key: c.value}}}
		w.Expect(rollout.Observe(w.rollout, nil, rt, nil, midnight)).To(c.want, c.value)
	}
}

func TestOnlyAnOlderRolloutHoldsARuntimeBeforeItsSoak(t *testing.T) {
	w := newWorld(t, 2, `stages: [{name: all, soak: 1h}]`)
	w.step()
	rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{kimv1.AnnotationRolloutPrefix + "test": `{"uid":"uid","stage":"all","state":"Done"}`}}}
	heldFrom := func(younger time.Duration) bool {
		other := &kimv1.RuntimeRollout{ObjectMeta: metav1.ObjectMeta{Name: "other", UID: "other", CreationTimestamp: metav1.NewTime(midnight.Add(younger))}}
		return rollout.Observe(other, []kimv1.RuntimeRollout{*w.rollout}, rt, nil, w.now).Held
	}
	w.Expect([]bool{heldFrom(time.Second), heldFrom(-time.Second)}).To(Equal([]bool{true, false}))
	w.succeed(0, 1)
	w.expect("Soak")
	w.Expect([]bool{heldFrom(time.Second), heldFrom(-time.Second)}).To(Equal([]bool{true, true}))
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Paused = true })
	w.wait(time.Hour)
	w.expect("Paused")
	w.Expect(heldFrom(time.Second)).To(BeFalse())
}
