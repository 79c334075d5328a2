package view

import (
	"cmp"
	"maps"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// Overview is the fleet at a glance.
type Overview struct {
	Concerns   []Concern                      `json:"-"`
	Total      int                            `json:"total"`
	ByState    map[kimv1.State]int            `json:"byState"`
	ByProvider map[string]map[kimv1.State]int `json:"byProvider"`
	// ByReason counts those that are not Ready.
	ByReason   map[string]int `json:"byReason"`
	OutOfSync  int            `json:"outOfSync"`
	Suspended  int            `json:"suspended"`
	Exceptions []Exception    `json:"exceptions"`
	NotReady   []NotReady     `json:"notReady"`
	Expiring   []Expiring     `json:"expiringKubeconfigs"`
	Orphans    []Orphan       `json:"shootsWithoutRuntime"`
	Notes      []string       `json:"notes,omitempty"`

	Now time.Time `json:"-"`
	// recoverable are the missing Runtimes of which the garden has a copy.
	recoverable []string
}

// NotReady is a Runtime in another state.
type NotReady struct {
	Name    string      `json:"name"`
	State   kimv1.State `json:"state"`
	Since   time.Time   `json:"since"`
	Reason  string      `json:"reason"`
	Message string      `json:"message"`
}

// Expiring is a kubeconfig that should have been replaced by now.
type Expiring struct {
	Name    string    `json:"name"`
	Expires time.Time `json:"expires,omitzero"`
	Problem string    `json:"problem,omitempty"`
}

// An Orphan is a Shoot without a Runtime.
type Orphan struct {
	Name      string    `json:"name"`
	RuntimeID string    `json:"runtimeID,omitempty"`
	Created   time.Time `json:"created"`
}

// FleetFacts are all that could be read about the fleet. Each error says why the fields before it are empty.
type FleetFacts struct {
	// Runtimes need only the fields of a brief Runtime.
	Runtimes []kimv1.Runtime

	// Kubeconfigs has what is known of each, by the name of its Secret. It is nil if nobody has looked.
	Kubeconfigs    map[string]kubeconfig.Stored
	KubeconfigsErr error
	// Shoots need only their metadata.
	Shoots       map[string]*gardener.Shoot
	ShootsErr    error
	Rollouts     []kimv1.RuntimeRollout
	RolloutsErr  error
	Calendars    []kimv1.RolloutCalendar
	CalendarsErr error
	Inventory    inventory.Inventory
	InventoryErr error

	Now time.Time
}

// OverviewOf notes what could not be checked.
func OverviewOf(f FleetFacts) *Overview {
	o := summarise(f.Runtimes, f.Now)
	o.Exceptions = ExceptionsOf(f.Runtimes, f.Rollouts, f.Now)
	o.findOrphans(f.Runtimes, f.Shoots)
	o.findConcerns(f.Runtimes, f.Rollouts, f.Inventory, CalendarsOf(f.Calendars, f.Runtimes, f.Inventory, f.Now).Overrun)
	if f.Kubeconfigs != nil && f.KubeconfigsErr == nil {
		o.findExpiring(f.Runtimes, f.Kubeconfigs)
	}
	note := func(what string, err error) {
		if err != nil {
			o.Notes = append(o.Notes, what+": "+err.Error())
		}
	}
	note("Kubeconfigs were not checked", f.KubeconfigsErr)
	note("Shoots without a Runtime were not looked for", f.ShootsErr)
	note("Rollouts were not checked", f.RolloutsErr)
	note("Calendars were not checked", f.CalendarsErr)
	note("Versions were not checked", f.InventoryErr)
	return o
}

func summarise(runtimes []kimv1.Runtime, now time.Time) *Overview {
	o := &Overview{
		Total: len(runtimes), ByState: map[kimv1.State]int{}, ByProvider: map[string]map[kimv1.State]int{}, ByReason: map[string]int{},
		Concerns: []Concern{}, NotReady: []NotReady{}, Expiring: []Expiring{}, Orphans: []Orphan{}, Now: now,
	}
	for i := range runtimes {
		rt := &runtimes[i]
		state, provider, summary := StateOf(rt), string(rt.Spec.Shoot.Provider.Type), rt.Summary()
		if o.ByProvider[provider] == nil {
			o.ByProvider[provider] = map[kimv1.State]int{}
		}
		o.ByState[state]++
		o.ByProvider[provider][state]++
		if meta.IsStatusConditionFalse(rt.Status.Conditions, kimv1.ConditionShootInSync) {
			o.OutOfSync++
		}
		if rt.Suspended() {
			o.Suspended++
		}
		if state != kimv1.StateReady {
			reason := cmp.Or(summary.Reason, reasonNotSeen)
			o.ByReason[reason]++
			o.NotReady = append(o.NotReady, NotReady{Name: rt.Name, State: state, Since: rt.StateSince().UTC(), Reason: reason, Message: summary.Message})
		}
	}
	slices.SortStableFunc(o.NotReady, func(a, b NotReady) int { return a.Since.Compare(b.Since) })
	return o
}

// findExpiring lists the kubeconfigs in the last eighth of their life. By default they are replaced with a fifth left.
func (o *Overview) findExpiring(runtimes []kimv1.Runtime, kubeconfigs map[string]kubeconfig.Stored) {
	for _, rt := range runtimes {
		target := kimv1.KubeconfigSecret(rt.ID())
		stored, found := kubeconfigs[target.Name]
		if !found {
			stored = kubeconfig.Inspect(nil, target.Key)
		}
		near := stored.Expires.Sub(o.Now) < stored.Expires.Sub(stored.Issued)/8
		if rt.Status.ProvisioningCompleted && rt.DeletionTimestamp == nil && (near || stored.Problem != "") {
			o.Expiring = append(o.Expiring, Expiring{Name: rt.Name, Expires: stored.Expires.UTC(), Problem: stored.Problem})
		}
	}
	slices.SortStableFunc(o.Expiring, func(a, b Expiring) int { return a.Expires.Compare(b.Expires) })
}

func (o *Overview) findOrphans(runtimes []kimv1.Runtime, shoots map[string]*gardener.Shoot) {
	owned := map[string]bool{}
	for i := range runtimes {
		if name := runtimes[i].Spec.Shoot.Name; ownership.Owns(&runtimes[i], shoots[name]) {
			owned[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(shoots)) {
		if !owned[name] {
			o.Orphans = append(o.Orphans, Orphan{Name: name, RuntimeID: shoot.RuntimeID(shoots[name]), Created: shoots[name].CreationTimestamp.UTC()})
			if header, found := runtimecopy.Stored(shoots[name]); found && shoots[name].DeletionTimestamp == nil {
				o.recoverable = append(o.recoverable, header.Name)
			}
		}
	}
}
