package incluster

import (
	"errors"
	"fmt"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/ownership"
)

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// world is a Ready Runtime whose administrators are in place.
type world struct {
	rt            *kimv1.Runtime
	live          *gardener.Shoot
	owner         ownership.Decision
	hasKubeconfig bool
	outdated      bool
	task          Task
	timer         timer
}

func newWorld() *world {
	rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{UID: "runtime", Generation: 1, Annotations: map[string]string{}}}
	rt.Status = kimv1.RuntimeStatus{State: kimv1.StateReady, ObservedGeneration: 1, ProvisioningCompleted: true, InCluster: map[kimv1.Task]kimv1.TaskRecord{
		kimv1.TaskAdministrators: {UID: rt.UID, ShootUID: "shoot", Generation: 1, Hash: "first", Listed: first.Listed().String()},
	}}
	return &world{
		rt: rt, live: &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{UID: "shoot"}}, owner: ownership.Decision{Verdict: ownership.Ours}, hasKubeconfig: true,
		task:  Task{Name: kimv1.TaskAdministrators, Hash: "first", Listed: first.Listed(), Revoke: cluster.Administrators{}.Revoke},
		timer: timer{resyncAt: now.Add(time.Hour), retryAt: now.Add(time.Minute)},
	}
}

// sync says what a reconcile does, and stores the record that it would write if the cluster answered with err.
func (w *world) sync(err error) string {
	s, allowed := assess(ownership.Evidence{Claim: ownership.Claim{Runtime: w.rt, Shoot: w.live}}, w.owner, w.hasKubeconfig, w.outdated)
	if !allowed || len(s.due([]Task{w.task}, w.timer, now)) == 0 {
		return "nothing"
	}
	did, record := "record", s.record(w.task, err)
	if s.postponed == nil {
		did = "apply"
	} else if s.touches(w.task) {
		did = "revoke"
		if s.revocation(w.task).OnlyRemoved {
			did = "revoke what was removed"
		}
	}
	w.rt.Status.InCluster[w.task.Name] = record
	if record.LastError != nil {
		return did + ", " + record.LastError.Reason
	}
	return did
}

var first, second = cluster.Administrators{"first"}, cluster.Administrators{"second"}

func edit(w *world) {
	w.rt.Generation, w.task.Hash, w.task.Listed = w.rt.Generation+1, "second", second.Listed()
}
func editBack(w *world) {
	w.rt.Generation, w.task.Hash, w.task.Listed = w.rt.Generation+1, "first", first.Listed()
}
func outdate(w *world)    { w.outdated = true }
func suspend(w *world)    { w.rt.Annotations[kimv1.AnnotationSuspend] = "true" }
func hibernate(w *world)  { w.live.Status.IsHibernated = true }
func loseGarden(w *world) { w.live, w.owner = nil, ownership.Decision{} }
func takeOver(w *world)   { clear(w.rt.Status.InCluster) }

func terminate(w *world) {
	w.rt.Generation, w.rt.DeletionTimestamp = w.rt.Generation+1, &metav1.Time{Time: now}
}

func verdict(v ownership.Verdict) func(*world) {
	return func(w *world) { w.owner = ownership.Decision{Verdict: v, Conflict: "why"} }
}

func format2(w *world) {
	record := w.rt.Status.InCluster[w.task.Name]
	record.Listed = ""
	w.rt.Status.InCluster[w.task.Name] = record
}

func earlierRelease(record string) func(*world) {
	return func(w *world) {
		takeOver(w)
		w.rt.Status.Checkpoint = &kimv1.Checkpoint{UID: w.rt.UID, Cluster: map[string]string{"administrators": record}}
	}
}

func TestWhatIsDoneInACluster(t *testing.T) {
	type changes = []func(*world)
	for name, c := range map[string]struct {
		changes changes
		want    string
	}{
		"settled":                        {nil, "nothing"},
		"settled, without the garden":    {changes{loseGarden}, "nothing"},
		"at its resync":                  {changes{func(w *world) { w.timer.resyncAt = now }}, "apply"},
		"edited":                         {changes{edit}, "apply"},
		"a new generation alone":         {changes{editBack}, "apply"},
		"a new Shoot":                    {changes{func(w *world) { w.live.UID = "next" }}, "apply"},
		"restored with its status":       {changes{func(w *world) { w.rt.UID = "restored" }}, "apply"},
		"taken over":                     {changes{takeOver}, "apply"},
		"edited without the garden":      {changes{edit, loseGarden}, "revoke what was removed, GrantsPending"},
		"edited in a dispute":            {changes{edit, verdict(ownership.Disputed)}, "revoke what was removed, GrantsPending"},
		"edited with an old kubeconfig":  {changes{edit, func(w *world) { w.hasKubeconfig = false }}, "revoke, GrantsPending"},
		"edited with an unreadable spec": {changes{edit, func(w *world) { w.rt.Spec.Unreadable = "why" }}, "revoke, GrantsPending"},
		"edited, but another's":          {changes{edit, verdict(ownership.Anothers)}, "nothing"},
		"edited, but lost":               {changes{edit, verdict(ownership.Absent)}, "nothing"},
		"deleted":                        {changes{terminate}, "nothing"},
		"edited after its deletion":      {changes{terminate, edit}, "revoke, GrantsPending"},
		"edited while suspended":         {changes{suspend, edit}, "revoke, Suspended"},
		"suspended, other edit":          {changes{suspend, editBack}, "revoke"},
		"taken over while suspended":     {changes{takeOver, suspend}, "revoke"},
		"edited while hibernated":        {changes{hibernate, edit}, "record, Hibernated"},
		"hibernated, other edit":         {changes{hibernate, editBack}, "record"},
		"upgraded while hibernated":      {changes{earlierRelease("1/first"), hibernate}, "record"},
		"upgraded with a waiting change": {changes{earlierRelease("suspended"), suspend}, "revoke, Suspended"},
		"outdated":                       {changes{outdate}, "record, MayBeOutdated"},
		"outdated, as a new object":      {changes{takeOver, outdate}, "record, MayBeOutdated"},
		"outdated and edited":            {changes{outdate, edit}, "revoke what was removed, MayBeOutdated"},
		"restored without the garden":    {changes{takeOver, loseGarden}, "record, GrantsPending"},
		"resynced without the garden":    {changes{loseGarden, func(w *world) { w.timer.resyncAt = now }}, "record"},
		"edited in format 2, no garden":  {changes{format2, edit, loseGarden}, "revoke, GrantsPending"},
		"not built yet":                  {changes{takeOver, func(w *world) { w.rt.Status.ProvisioningCompleted, w.hasKubeconfig = false, false }}, "nothing"},
	} {
		g, w := NewWithT(t), newWorld()
		for _, change := range c.changes {
			change(w)
		}
		g.Expect(w.sync(nil)).To(Equal(c.want), name)
		w.timer.resyncAt = now.Add(time.Hour)
		g.Expect(w.sync(nil)).To(Equal("nothing"), name+", again")
	}
}

func TestWhatWasRevokedIsGrantedAgain(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	suspend(w)
	edit(w)
	g.Expect(w.sync(nil)).To(Equal("revoke, Suspended"))
	editBack(w)
	g.Expect(w.sync(nil)).To(Equal("revoke, Suspended"))
	clear(w.rt.Annotations)
	g.Expect(w.sync(nil)).To(Equal("apply"))
}

func TestAnOutageDoesNotMakeAChangeOfASuspension(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	suspend(w)
	editBack(w)
	g.Expect(w.sync(errors.New("no route"))).To(Equal("revoke, ClusterUnavailable"))
	g.Expect(w.sync(nil)).To(Equal("nothing"), "it backs off")
	w.timer.retryAt = now
	g.Expect(w.sync(nil)).To(Equal("revoke"))
}

func TestARequestDuringASyncIsNotLost(t *testing.T) {
	var running timer
	next := now.Add(time.Hour)
	running.requestSync()
	running.observe(1, next, false)
	seen := running
	running.requestSync()
	running.begin(seen, now, next)
	NewWithT(t).Expect(running.resyncAt).To(BeZero())
}

func TestResyncsSpreadOverThePeriod(t *testing.T) {
	perSlot := map[time.Duration]int{}
	for i := range 6000 {
		perSlot[nextResync(types.UID(fmt.Sprint("uid-", i)), time.Hour, now).Sub(now)/(10*time.Minute)]++
	}
	NewWithT(t).Expect(perSlot).To(And(HaveLen(6), HaveEach(BeNumerically("~", 1000, 150))))
}
