package kimctl

import (
	"cmp"
	"maps"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// overview is the fleet at a glance.
type overview struct {
	Concerns   []concern                      `json:"needsAPerson"`
	Total      int                            `json:"total"`
	ByState    map[kimv1.State]int            `json:"byState"`
	ByProvider map[string]map[kimv1.State]int `json:"byProvider"`
	// ByReason counts those that are not Ready.
	ByReason  map[string]int `json:"byReason"`
	OutOfSync int            `json:"outOfSync"`
	Suspended int            `json:"suspended"`
	NotReady  []notReady     `json:"notReady"`
	Expiring  []expiring     `json:"expiringKubeconfigs"`
	Orphans   []orphan       `json:"shootsWithoutRuntime"`
	Notes     []string       `json:"notes,omitempty"`

	now time.Time
	// recoverable are the missing Runtimes of which the garden has a copy.
	recoverable []string
}

type notReady struct {
	Name    string      `json:"name"`
	State   kimv1.State `json:"state"`
	Since   time.Time   `json:"since"`
	Reason  string      `json:"reason"`
	Message string      `json:"message"`
}

type expiring struct {
	Name    string    `json:"name"`
	Expires time.Time `json:"expires,omitzero"`
	Problem string    `json:"problem,omitempty"`
}

type orphan struct {
	Name      string    `json:"name"`
	RuntimeID string    `json:"runtimeID,omitempty"`
	Created   time.Time `json:"created"`
}

func summarise(runtimes []kimv1.Runtime, now time.Time) *overview {
	o := &overview{
		Total: len(runtimes), ByState: map[kimv1.State]int{}, ByProvider: map[string]map[kimv1.State]int{}, ByReason: map[string]int{},
		Concerns: []concern{}, NotReady: []notReady{}, Expiring: []expiring{}, Orphans: []orphan{}, now: now,
	}
	for i := range runtimes {
		rt := &runtimes[i]
		state, provider, verdict := stateOf(rt), string(rt.Spec.Shoot.Provider.Type), rt.Summary()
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
			reason := cmp.Or(verdict.Reason, "NotSeenYet")
			o.ByReason[reason]++
			o.NotReady = append(o.NotReady, notReady{Name: rt.Name, State: state, Since: rt.StateSince().UTC(), Reason: reason, Message: verdict.Message})
		}
	}
	slices.SortStableFunc(o.NotReady, func(a, b notReady) int { return a.Since.Compare(b.Since) })
	return o
}

// findExpiring lists the kubeconfigs in the last eighth of their life. By default they are replaced with a fifth left.
func (o *overview) findExpiring(runtimes []kimv1.Runtime, secrets []corev1.Secret) {
	byName := map[string]*corev1.Secret{}
	for i := range secrets {
		byName[secrets[i].Name] = &secrets[i]
	}
	for _, rt := range runtimes {
		target := kimv1.KubeconfigSecret(rt.ID())
		stored := kubeconfig.Inspect(byName[target.Name], target.Key)
		near := stored.Expires.Sub(o.now) < stored.Expires.Sub(stored.Issued)/8
		if rt.Status.ProvisioningCompleted && rt.DeletionTimestamp == nil && (near || stored.Problem != "") {
			o.Expiring = append(o.Expiring, expiring{Name: rt.Name, Expires: stored.Expires.UTC(), Problem: stored.Problem})
		}
	}
	slices.SortStableFunc(o.Expiring, func(a, b expiring) int { return a.Expires.Compare(b.Expires) })
}

func (o *overview) findOrphans(runtimes []kimv1.Runtime, shoots map[string]*gardener.Shoot) {
	owned := map[string]bool{}
	for i := range runtimes {
		if name := runtimes[i].Spec.Shoot.Name; ownership.Owns(&runtimes[i], shoots[name]) {
			owned[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(shoots)) {
		if !owned[name] {
			o.Orphans = append(o.Orphans, orphan{Name: name, RuntimeID: shoot.RuntimeID(shoots[name]), Created: shoots[name].CreationTimestamp.UTC()})
			if header, found := runtimecopy.Stored(shoots[name]); found && shoots[name].DeletionTimestamp == nil {
				o.recoverable = append(o.recoverable, header.Name)
			}
		}
	}
}

func (o *overview) print(s *screen, wide bool) {
	s.line("%s, %s out of sync, %s suspended", bold.of(count(o.Total, "Runtime")), o.OutOfSync, o.Suspended)
	section := func(title, header string, rows [][]any) {
		if len(rows) == 0 {
			return
		}
		rows, rest := few(rows, 10, wide)
		s.line("\n%s", bold.of(title))
		s.table(header, rows)
		if rest != "" {
			s.line("%s", faint.of(rest))
		}
	}
	section("Needs a person now", "WHAT WHICH NEXT", rowsOf(o.Concerns, func(c concern) []any { return c.row(wide) }))
	states := func(title string, n map[kimv1.State]int) []any {
		return []any{title, n[kimv1.StateReady], n[kimv1.StatePending], n[kimv1.StateFailed], n[kimv1.StateTerminating]}
	}
	providers := rowsOf(slices.Sorted(maps.Keys(o.ByProvider)), func(provider string) []any { return states(provider, o.ByProvider[provider]) })
	if len(providers) > 1 {
		providers = append(providers, states("all", o.ByState))
	}
	section("By provider", "PROVIDER READY PENDING FAILED TERMINATING", providers)

	reasons := slices.SortedFunc(maps.Keys(o.ByReason), func(a, b string) int { return cmp.Or(o.ByReason[b]-o.ByReason[a], cmp.Compare(a, b)) })
	section("Not Ready, by reason", "REASON RUNTIMES", rowsOf(reasons, func(reason string) []any { return []any{reason, o.ByReason[reason]} }))
	section("Not Ready, longest first", "NAME STATE FOR REASON MESSAGE", rowsOf(o.NotReady, func(r notReady) []any {
		if letters := []rune(r.Message); len(letters) > 60 && !wide {
			r.Message = string(letters[:59]) + "…"
		}
		return []any{r.Name, paintState(r.State), span(r.Since, o.now), r.Reason, r.Message}
	}))
	section("Kubeconfigs near expiry", "NAME EXPIRES", rowsOf(o.Expiring, func(e expiring) []any {
		switch {
		case e.Problem != "":
			return []any{e.Name, red.of(e.Problem)}
		case e.Expires.Before(o.now):
			return []any{e.Name, red.of(span(e.Expires, o.now) + " ago")}
		}
		return []any{e.Name, "in " + span(o.now, e.Expires)}
	}))
	section("Shoots without a Runtime", "SHOOT RUNTIME-ID AGE", rowsOf(o.Orphans, func(s orphan) []any {
		return []any{s.Name, cmp.Or(s.RuntimeID, "<none>"), span(s.Created, o.now)}
	}))
	for _, note := range o.Notes {
		s.line("\n%s %s", faint.of("Note:"), note)
	}
}

func rowsOf[T any](items []T, row func(T) []any) (rows [][]any) {
	for _, item := range items {
		rows = append(rows, row(item))
	}
	return rows
}
