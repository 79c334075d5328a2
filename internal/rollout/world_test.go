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
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

const (
	oldImage, newImage = "1.0.0", "2.0.0"
	oldType, newType   = "m6.large", "m7.large"

	nodes, observability = gardener.ShootEveryNodeReady, gardener.ShootObservabilityComponentsHealthy
)

var midnight = time.Date(2030, 1, 7, 0, 0, 0, 0, time.UTC)

// A world holds KCP, the garden and a clock. Its rollout raises the image of each cluster's pools.
type world struct {
	*WithT
	now     time.Time
	rollout *kimv1.RuntimeRollout
	// earlier are the rollouts that are over.
	earlier   []kimv1.RuntimeRollout
	calendars []kimv1.RolloutCalendar
	sites     []*site
	uids      int

	// gardenDown stops all requests, and watchLost only the news for the operator's cache.
	gardenDown, watchLost bool
	configuration         string
}

// A site is one customer's Runtime, Shoot and cluster.
type site struct {
	name string
	// runtime and shoot are nil once they are gone. cached is the Shoot as the operator has last seen it.
	runtime       *kimv1.Runtime
	shoot, cached *gardener.Shoot
	// applied is the spec that the Shoot was last given. outdated says that the Runtime has been restored from an older one.
	applied  *kimv1.RuntimeSpec
	outdated bool

	gardenlet
	// refusal is Gardener's answer to a dry run, and unwritable KCP's to a write.
	refusal, unwritable string
	// fields are those in which the Shoot differs, for a rollout of pending differences.
	fields []string
}

func poolWith(name, version string) gardener.Worker {
	return gardener.Worker{Name: name, Machine: gardener.Machine{Type: oldType, Image: &gardener.ShootMachineImage{Name: "linux", Version: &version}}}
}

func askFor(pool gardener.Worker) kimv1.Worker {
	return kimv1.Worker{Name: pool.Name, Machine: pool.Machine}
}

// newWorld takes the rest of a spec in YAML. All Runtimes are Ready, healthy and behind.
func newWorld(t *testing.T, size int, spec string) *world {
	w := &world{WithT: NewWithT(t), now: midnight}
	w.rollout = &kimv1.RuntimeRollout{ObjectMeta: w.newMeta("test")}
	w.Expect(yaml.UnmarshalStrict([]byte("{"+spec+"}"), &w.rollout.Spec)).To(Succeed())
	if !w.rollout.Spec.Change.PendingDifferences {
		w.rollout.Spec.Change.ImageVersion = newImage
	}
	for i := range size {
		s := &site{name: fmt.Sprintf("rt%05d", i)}
		s.runtime, s.shoot = &kimv1.Runtime{ObjectMeta: w.newMeta(s.name)}, &gardener.Shoot{ObjectMeta: w.newMeta(s.name)}
		s.runtime.Spec.Shoot.Name, s.runtime.Spec.Shoot.Provider.Workers = s.name, []kimv1.Worker{askFor(poolWith("main", oldImage))}
		s.shoot.Spec.Provider.Workers, s.applied = []gardener.Worker{poolWith("main", oldImage)}, s.runtime.Spec.DeepCopy()
		for _, conditionType := range shoot.HealthConditions {
			s.shoot.Status.Conditions = append(s.shoot.Status.Conditions, gardener.Condition{Type: conditionType})
		}
		w.sites = append(w.sites, s)
		w.settle(i)
	}
	return w
}

func (w *world) newMeta(name string) metav1.ObjectMeta {
	w.uids++
	return metav1.ObjectMeta{
		Name: name, UID: types.UID(fmt.Sprint("uid-", w.uids)), Generation: 1, CreationTimestamp: metav1.NewTime(w.now),
		Labels: map[string]string{}, Annotations: map[string]string{},
	}
}

// reached tells whether the change has come to the cluster, by the garden alone.
func (s *site) reached() bool {
	if s.shoot == nil {
		return false
	}
	machine := s.shoot.Spec.Provider.Workers[0].Machine
	return *machine.Image.Version == newImage || machine.Type == newType
}

// settle lets the Runtime controller and the gardenlet do all that they can for some sites, in no time.
func (w *world) settle(numbers ...int) {
	for _, i := range numbers {
		for range 4 {
			w.reconcileRuntime(w.sites[i])
			w.runGardenlet(w.sites[i])
		}
		w.reconcileRuntime(w.sites[i])
	}
}

func (w *world) watch(s *site) {
	if !w.gardenDown && !w.watchLost {
		s.cached = s.shoot.DeepCopy()
	}
}

// reconcileRuntime plays the Runtime controller.
func (w *world) reconcileRuntime(s *site) {
	w.watch(s)
	rt := s.runtime
	if rt == nil {
		return
	}
	owed := !slices.Equal(imagesOf(*s.applied), imagesOf(rt.Spec)) || rt.Requested(kimv1.AnnotationForce)
	switch {
	case rt.DeletionTimestamp != nil:
		w.deleteShoot(s)
	case s.outdated:
		w.setState(rt, kimv1.StatePending, kimv1.ReasonMayBeOutdated)
	case owed && rt.Suspended():
		w.setState(rt, kimv1.StatePending, kimv1.ReasonSuspended)
	case owed && w.gardenDown:
		w.setState(rt, kimv1.StatePending, kimv1.ReasonGardenErr)
	case owed:
		w.writeShoot(s)
		w.setState(rt, kimv1.StatePending, kimv1.ReasonShootUpdating)
	case shoot.Succeeded(s.cached) || rt.Settled():
		w.setState(rt, kimv1.StateReady, kimv1.ReasonReady)
	case shoot.Failed(s.cached):
		w.setState(rt, kimv1.StateFailed, kimv1.ReasonGardenerErr)
	default:
		w.setState(rt, kimv1.StatePending, kimv1.ReasonShootUpdating)
	}
}

func imagesOf(spec kimv1.RuntimeSpec) (images []string) {
	for _, pool := range spec.Shoot.Provider.Pools() {
		images = append(images, pool.Name+pool.Machine.Type+*pool.Machine.Image.Version)
	}
	return images
}

// writeShoot adds pools, raises images and changes machine types. Like the builder, it lowers an image only on request.
func (w *world) writeShoot(s *site) {
	pools, request := &s.shoot.Spec.Provider.Workers, s.runtime.Annotations[kimv1.AnnotationForceLimits]
	for _, asked := range s.runtime.Spec.DeepCopy().Shoot.Provider.Pools() {
		live := shoot.PoolOf(s.shoot, asked.Name)
		if live == nil {
			*pools = append(*pools, asked)
			continue
		}
		live.Machine.Type = asked.Machine.Type
		lowered := strings.Contains(request, fmt.Sprintf(`{"pool":%q,"old":{"imageVersion":%q}`, asked.Name, *live.Machine.Image.Version))
		if lowered || *asked.Machine.Image.Version > *live.Machine.Image.Version {
			live.Machine.Image = asked.Machine.Image
		}
	}
	w.copyRecords(s)
	if s.runtime.Requested(kimv1.AnnotationForce) {
		delete(s.runtime.Annotations, kimv1.AnnotationForce)
		delete(s.runtime.Annotations, kimv1.AnnotationForceLimits)
		s.fields = nil
	}
	s.shoot.Generation++
	s.applied, s.cached = s.runtime.Spec.DeepCopy(), s.shoot.DeepCopy()
}

func (w *world) deleteShoot(s *site) {
	w.setState(s.runtime, kimv1.StateTerminating, kimv1.ReasonShootDeleting)
	switch {
	case w.gardenDown:
	case s.shoot == nil:
		s.runtime = nil
	case s.shoot.DeletionTimestamp == nil:
		s.shoot.DeletionTimestamp = &metav1.Time{Time: w.now}
		s.shoot.Generation++
	}
}

func (w *world) setState(rt *kimv1.Runtime, state kimv1.State, reason string) {
	since := metav1.NewTime(w.now)
	if rt.Status.State == state {
		since = rt.Summary().LastTransitionTime
	}
	rt.Status = kimv1.RuntimeStatus{
		State: state, ObservedGeneration: rt.Generation, ProvisioningCompleted: true, History: rt.Status.History,
		Conditions: []metav1.Condition{{Type: kimv1.ConditionReady, Reason: reason, Message: "words", LastTransitionTime: since}},
	}
}

// What people and their tools do.

func (w *world) edit(change func(*kimv1.RuntimeRolloutSpec)) {
	change(&w.rollout.Spec)
	w.rollout.Generation++
}

func (w *world) resume() {
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Paused = false })
}

// restoreRollout makes a new object of the rollout. A backup has its annotations, and a file in Git has not.
func (w *world) restoreRollout(fromBackup bool) {
	restored := &kimv1.RuntimeRollout{ObjectMeta: w.newMeta(w.rollout.Name), Spec: w.rollout.Spec}
	if fromBackup {
		restored.Annotations = w.rollout.Annotations
	}
	w.rollout = restored
}

func (s *site) addPool(name string) {
	provider := &s.runtime.Spec.Shoot.Provider
	provider.AdditionalWorkers = append(provider.AdditionalWorkers, askFor(poolWith(name, oldImage)))
	s.runtime.Generation++
}

func (s *site) addPoolByHand(name string) {
	s.shoot.Spec.Provider.Workers = append(s.shoot.Spec.Provider.Workers, poolWith(name, oldImage))
	s.shoot.Generation++
}

// replacePool gives the cluster a new main pool on the old image, in the Runtime and in the Shoot.
func (w *world) replacePool(s *site) {
	s.runtime.Spec.Shoot.Provider.Workers[0], s.shoot.Spec.Provider.Workers[0] = askFor(poolWith("new", oldImage)), poolWith("new", oldImage)
	w.writeShoot(s)
}

// replace is 'kubectl replace', with a manifest from before the rollout or from now.
func (s *site) replace(withOldImage bool) {
	s.runtime.Annotations = map[string]string{}
	if main := &s.runtime.Spec.Shoot.Provider.Workers[0]; withOldImage && (*main.Machine.Image.Version != oldImage || main.Machine.Type != oldType) {
		*main = askFor(poolWith("main", oldImage))
		s.runtime.Generation++
	}
}

func (s *site) hibernate(enabled bool) {
	s.shoot.Spec.Hibernation = &gardener.Hibernation{Enabled: &enabled}
	s.shoot.Generation++
}

func (s *site) setWindow(begin, length time.Duration) {
	const layout = "150405-0700"
	window := &gardener.MaintenanceTimeWindow{Begin: midnight.Add(begin).Format(layout), End: midnight.Add(begin + length).Format(layout)}
	s.shoot.Spec.Maintenance = &gardener.Maintenance{TimeWindow: window}
}

func (w *world) delete(s *site) {
	s.runtime.DeletionTimestamp = &metav1.Time{Time: w.now}
	s.runtime.Generation++
}

func (w *world) wait(d time.Duration) {
	w.now = w.now.Add(d)
}

func (w *world) standing() string {
	ready := w.rollout.Summary()
	return fmt.Sprintf("%s %s: %s", w.rollout.Status.Phase, ready.Reason, ready.Message)
}
