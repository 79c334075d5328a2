package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
)

func TestWhatARuntimesAnnotationsSay(t *testing.T) {
	const record, skip = kimv1.AnnotationRolloutPrefix + "test", kimv1.AnnotationSkipRolloutPrefix + "test"
	w := newWorld(t, 1, oneByOne)
	damaged := HaveField("Record.Message", HaveSuffix("cannot be read"))
	for _, c := range []struct {
		key, value string
		want       OmegaMatcher
	}{
		{record, `{"uid":"uid-1","stage":"all","state":"Done"}`, HaveField("Record.State", kimv1.RolloutDone)},
		{record, `{"uid":"earlier","stage":"gone","state":"Failed"}`, HaveField("Record", And(HaveField("State", kimv1.RolloutFailed), HaveField("Stage", "all")))},
		{record, `{"uid":"earlier","stage":"all","state":"Done"}`, HaveField("Record", BeNil())},
		{record, `{"uid":"earlier","change":"another","stage":"all","state":"Failed"}`, HaveField("Record", BeNil())},
		{record, `{"uid":"uid-1","stage":"all","state":"Updating","unhealthyBefore":["a","b","c","d","e"]}`, HaveField("Record.UnhealthyBefore", BeEmpty())},
		{record, `{"uid":"uid-1","stage":"all","sta`, damaged},
		{record, `{"uid":"uid-1","stage":"all","state":"failed"}`, damaged},
		{skip, "true", HaveField("SkipRequested", true)},
		{skip, "uid-1", HaveField("SkipRequested", true)},
		{skip, "earlier", HaveField("SkipRequested", false)},
	} {
		w.sites[0].runtime.Annotations = map[string]string{c.key: c.value}
		w.Expect(w.gather(false, nil).Fleet).To(ConsistOf(c.want), c.value)
	}
}

func TestOnlyAnOlderRolloutHoldsARuntimeBeforeItsSoak(t *testing.T) {
	w := newWorld(t, 2, `stages: [{name: all, soak: 1h}]`)
	w.expect("Progressing", 0, 1)
	w.settle(0)
	w.expect("Progressing")
	heldFrom := func(younger time.Duration) bool {
		other := &kimv1.RuntimeRollout{ObjectMeta: w.newMeta("other"), Spec: kimv1.RuntimeRolloutSpec{Stages: []kimv1.RolloutStage{{Name: "all"}}}}
		other.CreationTimestamp.Time = midnight.Add(younger)
		s := w.sites[0]
		s.runtime.CreationTimestamp.Time = midnight.Add(-time.Hour)
		m := rollout.NewObserver(other, []kimv1.RuntimeRollout{*w.rollout}, w.now).Observe(s.runtime, s.shoot, rollout.Effect{Behind: true})
		return len(rollout.Decide(other, rollout.Facts{Fleet: []rollout.Member{m}, Now: w.now}).DryRuns) == 0
	}
	w.Expect([]bool{heldFrom(time.Second), heldFrom(-time.Second)}).To(Equal([]bool{true, false}))
	w.settle(1)
	w.expect("Soak")
	w.Expect([]bool{heldFrom(time.Second), heldFrom(-time.Second)}).To(Equal([]bool{true, true}))
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Paused = true })
	w.wait(time.Hour)
	w.expect("Paused")
	w.Expect(heldFrom(time.Second)).To(BeFalse())
}
