package weeder

import (
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// windows knows which Services have just recovered, and decides which pods go. It takes the time as a value.
type windows struct {
	config Config
	// firstPause is the time between the deletion of a pod and that of its replacement. It doubles each round.
	firstPause time.Duration

	mutex sync.Mutex
	// slices has the EndpointSlices that have endpoints, by Service and name.
	slices map[types.NamespacedName]map[string]endpoints
	// open has an entry for each namespace with a window.
	open map[string]*namespaceWindows
}

type namespaceWindows struct {
	ends map[string]time.Time
	// rounds are kept by owner and not by window, or a pod that depends on two Services would go twice as often.
	rounds map[types.UID]round
}

// A round is the deletion of the pods that an owner had at one moment. Any other pod of that owner is a replacement.
type round struct {
	pods  sets.Set[types.UID]
	began time.Time
	pause time.Duration
}

func newWindows(config Config, firstPause time.Duration) *windows {
	return &windows{config: config, firstPause: firstPause, slices: map[types.NamespacedName]map[string]endpoints{}, open: map[string]*namespaceWindows{}}
}

// observe takes in a change of one EndpointSlice, and says whether a window opened or ended with it.
func (w *windows) observe(service types.NamespacedName, slice string, count endpoints, now time.Time) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	before := w.total(service)
	w.store(service, slice, count)
	after := w.total(service)
	if after.recoveredFrom(before) {
		w.begin(service, now)
		return true
	}
	if here := w.open[service.Namespace]; here != nil && before.ready > 0 && after.ready == 0 {
		delete(here.ends, service.Name)
		return true
	}
	return false
}

// observeAtStart takes in an EndpointSlice that was there before the weeder. It opens only what is left of
// the window of a past recovery, and says whether it did.
func (w *windows) observeAtStart(service types.NamespacedName, slice string, count endpoints, recovered, now time.Time) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.store(service, slice, count)
	// A time in the future comes from a wrong clock, and proves nothing.
	if recovered.After(now) || !now.Before(recovered.Add(w.config.WatchDuration)) {
		return false
	}
	w.begin(service, recovered)
	return true
}

func (w *windows) store(service types.NamespacedName, slice string, count endpoints) {
	if w.slices[service] == nil {
		w.slices[service] = map[string]endpoints{}
	}
	w.slices[service][slice] = count
	if count == (endpoints{}) {
		delete(w.slices[service], slice)
	}
	if len(w.slices[service]) == 0 {
		delete(w.slices, service)
	}
}

func (w *windows) total(service types.NamespacedName) (sum endpoints) {
	for _, count := range w.slices[service] {
		sum.ready += count.ready
		sum.unready += count.unready
	}
	return sum
}

func (w *windows) begin(service types.NamespacedName, recovered time.Time) {
	if w.open[service.Namespace] == nil {
		w.open[service.Namespace] = &namespaceWindows{ends: map[string]time.Time{}}
	}
	here := w.open[service.Namespace]
	// After another outage, replacements have a new reason to crash.
	here.ends[service.Name], here.rounds = recovered.Add(w.config.WatchDuration), map[types.UID]round{}
}

// sweep forgets the windows of a namespace that have ended. It returns the time until the next one ends, or 0 if none is open.
func (w *windows) sweep(namespace string, now time.Time) time.Duration {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	here := w.open[namespace]
	if here == nil {
		return 0
	}
	maps.DeleteFunc(here.ends, func(_ string, end time.Time) bool { return !now.Before(end) })
	if len(here.ends) == 0 {
		delete(w.open, namespace)
		return 0
	}
	return slices.MinFunc(slices.Collect(maps.Values(here.ends)), time.Time.Compare).Sub(now)
}

// judge returns the Service on whose account the pod goes now, or how long it is spared as a replacement, or neither.
// neighbours are all pods of its namespace.
func (w *windows) judge(pod *corev1.Pod, neighbours []corev1.Pod, now time.Time) (service string, spared time.Duration) {
	if !weed(pod) {
		return "", 0
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	here := w.open[pod.Namespace]
	if here == nil {
		return "", 0
	}
	services := w.config.Services()
	match := slices.IndexFunc(services, func(name string) bool { return now.Before(here.ends[name]) && w.config.dependsOn(name, pod.Labels) })
	if match < 0 {
		return "", 0
	}

	last := here.rounds[owner(pod)]
	if last.pods.Has(pod.UID) {
		return services[match], 0
	}
	if due := last.began.Add(last.pause); now.Before(due) {
		return "", due.Sub(now)
	}
	next := round{pods: sets.New(pod.UID), began: now, pause: max(w.firstPause, 2*last.pause)}
	for i := range neighbours {
		if owner(&neighbours[i]) == owner(pod) {
			next.pods.Insert(neighbours[i].UID)
		}
	}
	here.rounds[owner(pod)] = next
	return services[match], 0
}

// count says in how many namespaces a Service has an open window.
func (w *windows) count(service string, now time.Time) (n int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, here := range w.open {
		if now.Before(here.ends[service]) {
			n++
		}
	}
	return n
}
