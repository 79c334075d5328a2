package facts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kube"
)

const (
	// pace is the least time between two Watched.
	pace = time.Second
	// refresh is the most, so that ages and deadlines move on in a fleet where nothing happens.
	refresh = 10 * time.Second
	// pingEvery is also how long a ping may take.
	pingEvery = 5 * time.Second
)

// A Watcher follows all that the role kim-viewer shows of the fleet. It reads no Secret, and nothing in the garden.
type Watcher struct {
	runtimes                        kube.Mirror[*kimv1.Runtime]
	rollouts                        kube.Mirror[*kimv1.RuntimeRollout]
	calendars                       kube.Mirror[*kimv1.RolloutCalendar]
	inventory, brake, configuration kube.Mirror[*corev1.ConfigMap]

	changed atomic.Bool
	// silence is set while KCP does not answer a ping.
	silence atomic.Pointer[kube.MirrorState]
}

// NewWatcher returns one that has read nothing yet.
func NewWatcher() *Watcher {
	w := &Watcher{}
	changed := func() { w.changed.Store(true) }
	configMap := func(name string) kube.Mirror[*corev1.ConfigMap] {
		return kube.Mirror[*corev1.ConfigMap]{Empty: &corev1.ConfigMap{}, List: &corev1.ConfigMapList{}, Fields: fields.OneTermEqualSelector("metadata.name", name).String(), Changed: changed}
	}
	w.runtimes = kube.Mirror[*kimv1.Runtime]{Empty: &kimv1.Runtime{}, List: &kimv1.RuntimeList{}, Slim: slimForWatching, Changed: changed}
	w.rollouts = kube.Mirror[*kimv1.RuntimeRollout]{Empty: &kimv1.RuntimeRollout{}, List: &kimv1.RuntimeRolloutList{}, Changed: changed}
	w.calendars = kube.Mirror[*kimv1.RolloutCalendar]{Empty: &kimv1.RolloutCalendar{}, List: &kimv1.RolloutCalendarList{}, Changed: changed}
	w.inventory, w.brake, w.configuration = configMap(inventory.ConfigMapName), configMap(deletion.ConfigMapName), configMap(config.PublishedName)
	return w
}

// Run watches until the context ends, and publishes what it knows after each change, at most once a second.
func (w *Watcher) Run(ctx context.Context, kcp *Viewer, publish func(*Watched)) {
	var running sync.WaitGroup
	defer running.Wait()
	for _, run := range []func(context.Context, client.WithWatch, string){w.runtimes.Run, w.rollouts.Run, w.calendars.Run, w.inventory.Run, w.brake.Run, w.configuration.Run} {
		running.Go(func() { run(ctx, kcp.client, kcp.namespace) })
	}
	running.Go(func() { w.keepPinging(ctx, kcp) })

	var published time.Time
	for tick := time.Tick(pace); ; {
		select {
		case <-ctx.Done():
			return
		case now := <-tick:
			if w.changed.Swap(false) || now.Sub(published) >= refresh {
				published = now
				publish(w.Latest())
			}
		}
	}
}

// keepPinging is needed because a watch on a server that hangs looks like one on a quiet fleet.
func (w *Watcher) keepPinging(ctx context.Context, kcp *Viewer) {
	answered := time.Now()
	for tick := time.Tick(pingEvery); ; {
		bounded, cancel := context.WithTimeout(ctx, pingEvery)
		err := kcp.ping(bounded)
		cancel()
		var silence *kube.MirrorState
		if err == nil {
			answered = time.Now()
		} else {
			silence = &kube.MirrorState{Err: err, LostAt: answered}
		}
		if w.silence.Swap(silence) != silence {
			w.changed.Store(true)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// Latest is what the Watcher knows now.
func (w *Watcher) Latest() *Watched {
	f := &Watched{}
	f.Now = time.Now()
	silence := w.silence.Load()
	if silence != nil {
		f.Lost, f.LostAt = silence.Err, silence.LostAt
	}
	missing := func(what string, state kube.MirrorState) error {
		if state.Filled && state.Err != nil && (f.Lost == nil || state.LostAt.Before(f.LostAt)) {
			f.Lost, f.LostAt = fmt.Errorf("watching %s: %w", what, state.Err), state.LostAt
		}
		if silence != nil {
			state.Err = cmp.Or(state.Err, silence.Err)
		}
		if err := state.Missing(); err != nil {
			return fmt.Errorf("reading %s: %w", what, err)
		}
		return nil
	}
	dataOf := func(name string, mirror *kube.Mirror[*corev1.ConfigMap]) (data map[string]string, _ error) {
		stored, state := mirror.Objects()
		if len(stored) > 0 {
			data = stored[0].Data
		}
		return data, missing("the ConfigMap "+name, state)
	}

	var state kube.MirrorState
	f.Runtimes, state = byName(&w.runtimes)
	f.RuntimesErr = missing("the Runtimes", state)
	f.setHistoriesAside()
	f.Rollouts, state = byName(&w.rollouts)
	f.RolloutsErr = missing("the RuntimeRollouts", state)
	f.Calendars, state = byName(&w.calendars)
	f.CalendarsErr = missing("the RolloutCalendars", state)
	f.Brake, f.BrakeErr = dataOf(deletion.ConfigMapName, &w.brake)
	f.readInventory(dataOf(inventory.ConfigMapName, &w.inventory))
	f.configuration, f.configurationErr = dataOf(config.PublishedName, &w.configuration)
	return f
}

// byName returns shallow copies, as the reports take them.
func byName[T any, P interface {
	*T
	client.Object
}](mirror *kube.Mirror[P]) ([]T, kube.MirrorState) {
	stored, state := mirror.Objects()
	slices.SortFunc(stored, func(a, b P) int { return cmp.Compare(a.GetName(), b.GetName()) })
	values := make([]T, len(stored))
	for i, object := range stored {
		values[i] = *object
	}
	return values, state
}
