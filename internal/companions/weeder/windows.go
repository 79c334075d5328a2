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
	// services has those that have endpoints.
	services map[types.NamespacedName]*availability
	// open has an entry for each namespace with a window or a recent round.
	open map[string]*namespaceWindows
}

type namespaceWindows struct {
	ends map[string]time.Time
	// rounds are kept by owner and outlast a window. Otherwise a pod that depends on two Services would go twice
	// as often, and one that depends on a flapping Service in a tight loop.
	rounds map[types.UID]round
}

// A round is the deletion of the pods that an owner had at one moment. Any other pod of that owner is a replacement.
type round struct {
	pods  sets.Set[types.UID]
	began time.Time
	pause time.Duration
}

func newWindows(config Config, firstPause time.Duration) *windows {
	return &windows{config: config, firstPause: firstPause, services: map[types.NamespacedName]*availability{}, open: map[string]*namespaceWindows{}}
}

// observe takes in a change of one EndpointSlice, and says whether a window opened or ended with it.
func (w *windows) observe(service types.NamespacedName, slice string, count endpoints, now time.Time) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	known := w.availabilityOf(service)
	defer w.forgetIfEmpty(service)
	wasReady := known.total().ready > 0
	if recovered := known.update(slice, count); recovered {
		w.begin(service, now)
		return true
	}
	if here := w.open[service.Namespace]; here != nil && wasReady && known.total().ready == 0 {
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
	known := w.availabilityOf(service)
	defer w.forgetIfEmpty(service)
	known.update(slice, count)
	known.fewestReady = known.total().ready // The slices come in any order.
	// A time in the future comes from a wrong clock, and proves nothing.
	if recovered.After(now) || !now.Before(recovered.Add(w.config.WatchDuration)) {
		return false
	}
	w.begin(service, recovered)
	return true
}

func (w *windows) availabilityOf(service types.NamespacedName) *availability {
	if w.services[service] == nil {
		w.services[service] = &availability{slices: map[string]endpoints{}}
	}
	return w.services[service]
}

func (w *windows) forgetIfEmpty(service types.NamespacedName) {
	if len(w.services[service].slices) == 0 {
		delete(w.services, service)
	}
}

func (w *windows) begin(service types.NamespacedName, recovered time.Time) {
	if w.open[service.Namespace] == nil {
		w.open[service.Namespace] = &namespaceWindows{ends: map[string]time.Time{}, rounds: map[types.UID]round{}}
	}
	w.open[service.Namespace].ends[service.Name] = recovered.Add(w.config.WatchDuration)
}

// sweep forgets the windows of a namespace that have ended, and the rounds that can spare no pod any more.
// It returns the time until the next sweep has something to forget, or 0 if nothing is left.
func (w *windows) sweep(namespace string, now time.Time) time.Duration {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	here := w.open[namespace]
	if here == nil {
		return 0
	}
	expiryOf := func(r round) time.Time { return r.began.Add(max(w.config.WatchDuration, w.firstPause)) }
	maps.DeleteFunc(here.ends, func(_ string, end time.Time) bool { return !now.Before(end) })
	maps.DeleteFunc(here.rounds, func(_ types.UID, r round) bool { return !now.Before(expiryOf(r)) })
	expiries := slices.Collect(maps.Values(here.ends))
	for _, r := range here.rounds {
		expiries = append(expiries, expiryOf(r))
	}
	if len(expiries) == 0 {
		delete(w.open, namespace)
		return 0
	}
	return slices.MinFunc(expiries, time.Time.Compare).Sub(now)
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
	service, recovered := w.latestRecoveryFor(pod, here, now)
	if service == "" {
		return "", 0
	}

	last := here.rounds[owner(pod)]
	if last.pods.Has(pod.UID) {
		return service, 0
	}
	pause, nextPause := last.pause, 2*last.pause
	if recovered.After(last.began) {
		// After another outage, a replacement has a new reason to crash, so the doubling starts again.
		pause, nextPause = min(last.pause, w.firstPause), w.firstPause
	}
	if due := last.began.Add(pause); now.Before(due) {
		return "", due.Sub(now)
	}
	next := round{pods: sets.New(pod.UID), began: now, pause: nextPause}
	for i := range neighbours {
		if owner(&neighbours[i]) == owner(pod) {
			next.pods.Insert(neighbours[i].UID)
		}
	}
	here.rounds[owner(pod)] = next
	return service, 0
}

// latestRecoveryFor chooses among the Services with an open window that the pod depends on. The name is empty if there is none.
func (w *windows) latestRecoveryFor(pod *corev1.Pod, here *namespaceWindows, now time.Time) (service string, recovered time.Time) {
	latestEnd := now
	for _, name := range w.config.Services() {
		if end := here.ends[name]; end.After(latestEnd) && w.config.dependsOn(name, pod.Labels) {
			service, latestEnd = name, end
		}
	}
	return service, latestEnd.Add(-w.config.WatchDuration)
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
