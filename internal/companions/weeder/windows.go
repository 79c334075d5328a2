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

// windows knows which Services have just become ready, and decides which pods go. It takes the time as a value.
type windows struct {
	config Config
	// firstPause is the time between the deletion of a pod and that of its replacement. It doubles each round.
	firstPause time.Duration

	mutex sync.Mutex
	// ready has the EndpointSlices with a ready endpoint, for each Service that has any.
	ready map[types.NamespacedName]sets.Set[string]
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
	return &windows{config: config, firstPause: firstPause, ready: map[types.NamespacedName]sets.Set[string]{}, open: map[string]*namespaceWindows{}}
}

// observe takes in the state of one EndpointSlice, and says whether the Service's readiness changed with it.
func (w *windows) observe(service types.NamespacedName, slice string, ready bool, now time.Time) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	known, wasReady := w.ready[service]
	switch {
	case ready && wasReady:
		known.Insert(slice)
	case ready:
		w.ready[service] = sets.New(slice)
		if w.open[service.Namespace] == nil {
			w.open[service.Namespace] = &namespaceWindows{ends: map[string]time.Time{}}
		}
		here := w.open[service.Namespace]
		// After another outage, replacements have a new reason to crash.
		here.ends[service.Name], here.rounds = now.Add(w.config.WatchDuration), map[types.UID]round{}
		return true
	case wasReady && known.Delete(slice).Len() == 0:
		delete(w.ready, service)
		if here := w.open[service.Namespace]; here != nil {
			delete(here.ends, service.Name)
		}
		return true
	}
	return false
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
