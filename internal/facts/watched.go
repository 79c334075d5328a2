package facts

import (
	"cmp"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// RecentHistory is how far back the histories in Watched.Runtimes are complete. Watched.About has a Runtime's whole history.
const RecentHistory = 24 * time.Hour

// Watched is what a Watcher knew at one moment. It never changes, so any number of readers may share it.
type Watched struct {
	// FleetFacts has no kubeconfigs and no Shoots. Its lists are in the order of their names.
	view.FleetFacts
	// RuntimesErr says why the Runtimes have never been read. The fleet is then unknown, and not empty.
	RuntimesErr error
	// Brake is the data of the ConfigMap kim-deletions.
	Brake    map[string]string
	BrakeErr error
	// Lost says why the facts may be out of date. They were current at LostAt.
	Lost   error
	LostAt time.Time

	// histories has the packed history of each of the Runtimes.
	histories        []string
	configuration    map[string]string
	configurationErr error
}

func (f *Watched) setHistoriesAside() {
	f.histories = make([]string, len(f.Runtimes))
	for i := range f.Runtimes {
		f.histories[i], f.Runtimes[i].Status.PackedHistory = f.Runtimes[i].Status.PackedHistory, ""
	}
}

func (f *Watched) readInventory(data map[string]string, err error) {
	if data == nil {
		f.InventoryErr = cmp.Or(err, ErrNoInventory)
		return
	}
	f.Inventory, f.InventoryErr = inventory.Read(data)
}

// Configuration is the one that the operator has published.
func (f *Watched) Configuration() (*config.Config, error) {
	published, err := config.ReadPublished(f.configuration)
	if published == nil || f.InventoryErr == nil && published.OperatorVersion != f.Inventory.OperatorVersion {
		return nil, cmp.Or(f.configurationErr, err, errors.New("the operator has not published its configuration"))
	}
	return &published.Config, nil
}

// About is like Gatherer.About without the garden and the kubeconfig, for the Runtime of exactly this name.
func (f *Watched) About(name string) (_ view.RuntimeFacts, found bool) {
	i, found := slices.BinarySearchFunc(f.Runtimes, name, func(rt kimv1.Runtime, name string) int { return cmp.Compare(rt.Name, name) })
	if !found {
		return view.RuntimeFacts{}, false
	}
	rt := f.Runtimes[i]
	rt.Status.PackedHistory, rt.Status.History, rt.Status.Events = f.histories[i], nil, nil
	rt.Unpack()
	about := view.RuntimeFacts{Runtime: &rt, Now: f.Now}
	if running := rt.Status.Shoot; running != nil && running.Seed != "" {
		about.Seed = f.Inventory.Seed(running.Seed)
		about.Note(noteNoSeed, f.InventoryErr)
	}
	if f.RolloutsErr == nil {
		about.Rollouts = f.Rollouts
	}
	about.Note(noteNoRollouts, f.RolloutsErr)
	if hasSharedLogins(&rt) {
		published, err := f.Configuration()
		setSharedLogins(&about, shoot.Builder{Config: cmp.Or(published, &config.Config{})})
		about.Note(noteNoSharedLogins, err)
	}
	return about, true
}

// slimForWatching drops what no report shows, and packs the history. The entries that reports about the whole fleet
// need stay beside the packed ones: those of the last day, and the operations of rollouts, which say who was a member.
func slimForWatching(rt *kimv1.Runtime) error {
	status, since := &rt.Status, time.Now().Add(-RecentHistory)
	operations, events := status.History, status.Events
	if err := status.PackHistory(); err != nil {
		return err
	}
	for _, o := range operations {
		if o.Result == "" || cmp.Or(o.EndTime, &o.StartTime).After(since) {
			status.History = append(status.History, o)
		} else if o.Rollout != "" {
			status.History = append(status.History, kimv1.Operation{StartTime: o.StartTime, Rollout: o.Rollout, Result: o.Result, Message: o.Message})
		}
	}
	status.Events = slices.DeleteFunc(events, func(e kimv1.HistoryEvent) bool { return e.Time.Time.Before(since) })
	status.Copy, status.ServedRequests, status.Editors = nil, nil, nil
	logins := status.InCluster[kimv1.TaskLogins]
	status.InCluster = nil
	if logins.SharedTenant != "" {
		status.InCluster = map[kimv1.Task]kimv1.TaskRecord{kimv1.TaskLogins: logins}
	}

	provider := &rt.Spec.Shoot.Provider
	for _, pools := range [][]kimv1.Worker{provider.Workers, provider.AdditionalWorkers} {
		for i, pool := range pools {
			pools[i] = kimv1.Worker{Name: pool.Name, Machine: pool.Machine, Minimum: pool.Minimum, Maximum: pool.Maximum, Zones: pool.Zones}
		}
	}
	delete(rt.Annotations, corev1.LastAppliedConfigAnnotation)
	rt.ManagedFields = []metav1.ManagedFieldsEntry{view.LastWriteOf(rt, "spec"), view.LastWriteOf(rt, "status")}
	// The decoder leaves spare room in each list.
	*rt = *rt.DeepCopy()
	return nil
}
