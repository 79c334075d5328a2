package cluster

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// AccessChanges names the administrators or the logins that have come or gone.
type AccessChanges struct {
	Added, Removed []string
	// Changed are logins with other settings.
	Changed []string
	Values  []kimv1.ValueChange
	// RemovedUnnamed counts those that were gone already, as after a crash between the removal and its record.
	RemovedUnnamed int
}

// written is what a connection has done to the access to its cluster.
type written struct {
	bound, unbound             []string
	addedLogins, removedLogins Logins
	// loginsInPlace were written, or found as they should be.
	loginsInPlace Logins
}

func (w *written) noteUnbound(subjects, kept []rbacv1.Subject) {
	for _, subject := range subjects {
		switch {
		case slices.Contains(kept, subject):
		case subject.Kind == rbacv1.UserKind:
			w.unbound = append(w.unbound, subject.Name)
		default:
			w.unbound = append(w.unbound, subject.Kind+" "+subject.Name)
		}
	}
}

// Changes says what a connection has done to the bindings. earlier is nil unless the cluster held just that before, and holds
// just these administrators now. It brings to light what was done by a sync whose record was lost.
func (a Administrators) Changes(c *Connection, earlier *Listed) AccessChanges {
	changes := AccessChanges{Added: slices.Clone(c.written.bound), Removed: slices.Clone(c.written.unbound)}
	if earlier != nil {
		changes.Added = append(changes.Added, slices.DeleteFunc(slices.Clone(a), func(user string) bool { return earlier.has(shoot.Hash(user)) })...)
		changes.RemovedUnnamed = earlier.countBeyond(slices.Concat(a.Listed(), Administrators(changes.Removed).Listed()))
	}
	return changes.sorted()
}

// Changes says what a connection has done to the providers, with earlier as for the administrators. A login that
// has only moved to another provider's name is no change.
func (l Logins) Changes(c *Connection, earlier *Listed) (changes AccessChanges) {
	added, removed := slices.Clone(c.written.addedLogins), Logins{}
	for _, login := range c.written.removedLogins {
		if i := slices.IndexFunc(added, func(other Login) bool { return other.sameAs(login) }); i >= 0 {
			added = slices.Delete(added, i, i+1)
		} else {
			removed = append(removed, login)
		}
	}
	for _, login := range removed {
		if i := slices.IndexFunc(added, login.mayBe); i >= 0 {
			changes.Changed = append(changes.Changed, login.name())
			changes.Values = append(changes.Values, shoot.NamingValues("login["+login.ClientID+"]", login.naming(), added[i].naming())...)
		} else {
			changes.Removed = append(changes.Removed, login.name())
		}
	}
	// The shared tenant in the cluster may be another than the listed one.
	if earlier != nil && !slices.ContainsFunc(*earlier, func(entry listedEntry) bool { return entry.how == sharedTenant }) {
		added = append(added, slices.DeleteFunc(slices.Clone(c.written.loginsInPlace), func(login Login) bool { return earlier.has(login.identity()) })...)
		var accounted Listed
		for _, login := range slices.Concat(l, removed) {
			accounted = append(accounted, listedEntry{who: login.identity()})
		}
		changes.RemovedUnnamed = earlier.countBeyond(accounted)
	}
	for _, login := range added {
		if !slices.ContainsFunc(removed, login.mayBe) {
			changes.Added = append(changes.Added, login.name())
		}
	}
	return changes.sorted()
}

func (l Login) name() string {
	return shoot.LoginName(l.IssuerURL, l.ClientID)
}

func (l Login) naming() kimv1.OIDCConfig {
	return kimv1.OIDCConfig{UsernameClaim: l.UsernameClaim, UsernamePrefix: l.UsernamePrefix, GroupsClaim: l.GroupsClaim, GroupsPrefix: l.GroupsPrefix}
}

// countBeyond counts the entries about somebody whom the other list lacks.
func (l Listed) countBeyond(other Listed) int {
	return len(slices.DeleteFunc(slices.Clone(l), func(entry listedEntry) bool { return other.has(entry.who) }))
}

func (c AccessChanges) sorted() AccessChanges {
	once := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	c.Added, c.Removed, c.Changed = once(c.Added), once(c.Removed), once(c.Changed)
	return c
}
